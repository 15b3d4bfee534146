"""Guard polarity: which way a book's guards want each variable, which is what a player steers by."""

from collections import defaultdict

from bookc.compiler.proof.model.bit_layout import BitLayout
from bookc.compiler.proof.model.program import Claim, Program
from bookc.compiler.proof.model.terms import Term


class GuardPolarity:
    def __init__(self, program: Program, layout: BitLayout) -> None:
        self._arms = [claim for claim in program.claims.values() if claim.kind == "arm"]
        self._layout, slots = layout, program.slots
        tests = _tests({(goal, True) for arm in self._arms for _, goal in arm.goals if isinstance(goal, Term)})
        signs, flags = defaultdict[int, set[int]](set), set[tuple[int, bool]]()
        for test, wanted in tests:
            for slot in test.slots:
                if slots[slot].width > 1:
                    signs[slot].add(_sign_wanted(test) * (1 if wanted else -1))
                elif slots[slot].width and not slots[slot].per_visit:
                    flags.add((slot, wanted))
        self.prizes = layout.mask(slot for slot, wanted in flags if wanted)
        self.shutting = self.prizes & layout.mask(slot for slot, wanted in flags if not wanted)
        """The prizes that shut some ways as they open others."""
        self.counters = set(signs)
        self.hoarded = {slot: min(each) for slot, each in signs.items() if each in ({1}, {-1})}
        """The counters that guards only ever want high (1), or only low (-1)."""

    def arms_shut_by(self) -> dict[int, list[Claim]]:
        """For the mask of each prize, the arms that need it clear whatever else holds."""
        shut = defaultdict(list)
        for arm in self._arms:
            goal = arm.goals[0][1] if arm.goals else None
            for test, wanted in _tests({(goal, True)}, only_needed=True) if isinstance(goal, Term) else ():
                if not wanted and test.operator == "!=" and (prize := self._layout.mask(test.slots) & self.shutting):
                    shut[prize].append(arm)
        return shut


def _tests(conditions: set[tuple[Term, bool]], only_needed: bool = False) -> set[tuple[Term, bool]]:
    """Each comparison in the conditions, with whether it should pass for them to come out as wanted."""
    pending, visited, tests = list(conditions), set(), set()
    while pending:
        term, wanted = item = pending.pop()
        if item not in visited:
            visited.add(item)
            if term.operator not in ("and", "or", "not"):
                tests.add(item)
            elif not only_needed or term.operator != ("or" if wanted else "and"):
                pending += [(operand, wanted != (term.operator == "not")) for operand in term.operands]
    return tests


def _sign_wanted(test: Term) -> int:
    """1 if a comparison wants its counter high, -1 if low, and 0 if that is not plain."""
    operators = [operand.operator for operand in test.operands]
    way = {">": 1, ">=": 1, "<": -1, "<=": -1}.get(test.operator, 0)
    return way if operators == ["slot", "number"] else -way if operators == ["number", "slot"] else 0

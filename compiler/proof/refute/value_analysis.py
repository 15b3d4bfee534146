"""Value-set analysis: the values that each variable may have at each point, whatever the others have.

One pass down a long story refutes every claim that asks for a value too early, where a search would take one each.
"""

from collections.abc import Callable
from functools import cache, partial
from itertools import accumulate

from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.model.program import Claim, Goal, Program
from bookc.compiler.proof.model.terms import TRUE, Effect, Term
from bookc.compiler.proof.model.worklist import Worklist
from bookc.compiler.proof.refute.refutation import refute

_WIDEST = 5
"""A slot with more bits than this may have any value anywhere."""
_WIDEST_IN_A_CAMPAIGN = 10
"""The page that play is bound for is a slot."""
_REACHED = 1

_Values = int
"""`_REACHED`, and above it a bit for each value of each slot. 0 stands for no state at all."""
_Transfer = Callable[[_Values], _Values]


def refute_by_values(context: ProofContext, claims: list[Claim]) -> None:
    values = context.shared(ValueAnalysis)
    refute(context, [claim for claim in claims if not values.allow(claim)])


class ValueAnalysis:
    """Covers every playthrough."""

    def __init__(self, context: ProofContext) -> None:
        program, layout = context.program, context.layout
        self._layout, self._budget = layout, context.budget
        widest = _WIDEST_IN_A_CAMPAIGN if program.is_campaign else _WIDEST
        self._ranges = [range(slot.low, slot.high + 1) if slot.width <= widest else range(0) for slot in layout.slots]
        self._offsets = list(accumulate(map(len, self._ranges), initial=1))
        self._passing, self._storing = cache(self._test), cache(self._store)
        self._at = [0] * len(program.edges_from)
        self._spread(program, context.flow.height)

    def allow(self, claim: Claim) -> bool:
        self._budget.spend(2 * len(claim.goals))
        return any(map(self.may_meet, claim.goals))

    def may_meet(self, goal: Goal) -> bool:
        point, condition = goal
        return self.may_hold(point, condition if isinstance(condition, Term) else TRUE)

    def may_hold(self, point: int, condition: Term) -> bool:
        return bool(self._at[point] and self._passing(condition, True)(self._at[point]))

    def only_value(self, point: int, slot: int) -> int | None:
        held = (self._at[point] & self._field(slot)) >> self._offsets[slot]
        return self._ranges[slot][held.bit_length() - 1] if held.bit_count() == 1 else None

    def _spread(self, program: Program, height: dict[int, int]) -> None:
        at, start = self._at, program.start
        at[start] = _REACHED + sum(self._bit(index, slot.start) for index, slot in enumerate(program.slots))
        if program.is_campaign:
            # What outlasts a game would take a round of the whole book for each game that it takes to change.
            at[start] |= sum(self._field(index) for index, slot in enumerate(program.slots) if slot.per_campaign)
        pending = Worklist({point: -level for point, level in height.items()}, sweeps=program.is_campaign)
        pending.add(start)
        while pending:
            point = pending.pop()
            self._budget.spend(1 + len(program.edges_from[point]))
            for edge in program.edges_from[point]:
                values = at[point] if edge.guard is TRUE else self._passing(edge.guard, True)(at[point])
                for effect in edge.effects if values else ():
                    values = self._storing(effect)(values)
                if values & ~at[edge.target]:
                    at[edge.target] |= values
                    pending.add(edge.target)

    def _bit(self, slot: int, value: int) -> _Values:
        return 1 << self._offsets[slot] + self._ranges[slot].index(value) if self._ranges[slot] else 0

    def _field(self, slot: int) -> _Values:
        return (1 << self._offsets[slot + 1]) - (1 << self._offsets[slot])

    def _test(self, condition: Term, wanted: bool) -> _Transfer:
        """Keeps the values with which the condition may come out as wanted."""
        self._budget.spend(5)
        if condition.operator == "not":
            return self._passing(condition.operands[0], not wanted)
        if condition.operator in ("and", "or"):
            parts = [self._passing(operand, wanted) for operand in condition.operands]
            return partial(_through_all if (condition.operator == "and") == wanted else _through_any, parts)
        slot = min(condition.slots, default=0)
        if len(condition.slots) != 1 or not self._ranges[slot]:
            return lambda values: values
        passing = self._satisfying(condition, slot) ^ (0 if wanted else self._field(slot))
        kept = ~self._field(slot) | passing
        return lambda values: values & kept if values & passing else 0

    def _satisfying(self, comparison: Term, slot: int) -> _Values:
        left, right = comparison.operands
        if (comparison.operator, left.operator, right.operator) == ("==", "slot", "number"):
            return self._bit(slot, right.number) if right.number in self._ranges[slot] else 0
        holds, written = self._layout.function(comparison), partial(self._layout.written, 0, slot)
        return sum(self._bit(slot, value) for value in self._ranges[slot] if holds(written(value)))

    def _store(self, effect: Effect) -> _Transfer:
        (slot, value), layout = effect, self._layout
        field, span = self._field(slot), self._ranges[slot]
        if not field or value.slots - {slot}:
            return lambda values: values | field
        if value.operator == "number" and value.number in span:
            kept, stored = ~field, self._bit(slot, value.number)
            return lambda values: values & kept | stored
        self._budget.spend(5 * len(span))
        store = layout.store(effect)
        moves = [
            (self._bit(slot, old), self._bit(slot, layout.read(store(layout.written(0, slot, old)), slot)))
            for old in span
        ]
        moved = cache(lambda before: sum({new for old, new in moves if before & old}))
        return lambda values: values & ~field | moved(values & field)


def _through_all(parts: list[_Transfer], values: _Values) -> _Values:
    for part in parts:
        values = part(values)
    return values


def _through_any(parts: list[_Transfer], values: _Values) -> _Values:
    passed = 0
    for part in parts:
        passed |= part(values)
    return passed

"""The values that each variable may have at each point, whatever the others have.

One pass down a long story refutes every claim that asks for a value too early, where a search would take one each.
"""

from collections.abc import Callable
from functools import cache, partial
from heapq import heappop, heappush
from itertools import accumulate

from bookc.compiler.proof.budget import Budget
from bookc.compiler.proof.concrete import Layout
from bookc.compiler.proof.outline import Outline
from bookc.compiler.proof.program import Claim, Program
from bookc.compiler.proof.terms import TRUE, Effect, Term

_WIDEST = 5
"""A slot with more bits than this may have any value anywhere."""
_REACHED = 1

_Values = int
"""`_REACHED`, and above it a bit for each value of each slot. 0 stands for no state at all."""
_Transfer = Callable[[_Values], _Values]


class PossibleValues:
    """Covers every playthrough."""

    def __init__(self, program: Program, layout: Layout, outline: Outline, budget: Budget) -> None:
        self._layout, self._budget = layout, budget
        self._ranges = [range(slot.low, slot.high + 1) if slot.width <= _WIDEST else range(0) for slot in layout.slots]
        self._offsets = list(accumulate(map(len, self._ranges), initial=1))
        self._passing, self._storing = cache(self._test), cache(self._store)
        self._at = [0] * len(program.edges_from)
        self._spread(program, outline.height)

    def allow(self, claim: Claim) -> bool:
        self._budget.spend(2 * len(claim.goals))
        return any(
            self._at[point] and (not isinstance(condition, Term) or self._passing(condition, True)(self._at[point]))
            for point, condition in claim.goals
        )

    def _spread(self, program: Program, height: dict[int, int]) -> None:
        at, start = self._at, program.start
        at[start] = _REACHED + sum(self._bit(index, slot.start) for index, slot in enumerate(program.slots))
        pending, queued = [(-height[start], start)], {start}
        while pending:
            _, point = heappop(pending)
            queued.remove(point)
            self._budget.spend(1 + len(program.edges_from[point]))
            for edge in program.edges_from[point]:
                values = at[point] if edge.guard is TRUE else self._passing(edge.guard, True)(at[point])
                for effect in edge.effects if values else ():
                    values = self._storing(effect)(values)
                if values & ~at[edge.target]:
                    at[edge.target] |= values
                    if edge.target not in queued:
                        queued.add(edge.target)
                        heappush(pending, (-height[edge.target], edge.target))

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
        holds, written = self._layout.function(condition), partial(self._layout.written, 0, slot)
        passing = sum(self._bit(slot, value) for value in self._ranges[slot] if bool(holds(written(value))) == wanted)
        kept = ~self._field(slot) | passing
        return lambda values: values & kept if values & passing else 0

    def _store(self, effect: Effect) -> _Transfer:
        (slot, value), layout = effect, self._layout
        field, span = self._field(slot), self._ranges[slot]
        if not field or value.slots - {slot}:
            return lambda values: values | field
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

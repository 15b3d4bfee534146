"""Bounds on the counters that only once-only actions can move one way, such as a purse of small keys.

A decision diagram would have to count every combination of those actions. Adding up is enough: a counter is at least
its start plus all that was surely gained, capped at its top, less all that may have been spent. Spending that always
leaves a certain level needn't be counted, if the cap is that level.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bookc.compiler.proof.bdd.state_space import bits_in
from bookc.compiler.proof.estimate.counter_effects import CounterEffects, SignedCounter

_MOST_CAPS = 3


class CounterBound(NamedTuple):
    """The level is at least `min(start + gains, cap) - losses`, of the gains and losses whose lasting bits are set."""

    counter: SignedCounter
    start: int
    cap: float
    gains: Mapping[int, int]
    losses: Mapping[int, int]

    def least(self, surely_set: int, maybe_set: int, more: int = 0) -> int:
        gained = sum(amount for bit, amount in self.gains.items() if surely_set >> bit & 1) + more
        lost = sum(amount for bit, amount in self.losses.items() if maybe_set >> bit & 1)
        return int(min(self.start + gained, self.cap)) - lost


class Reserve(NamedTuple):
    gate: int
    bound: CounterBound
    """Holds, until the gate is passed, in every state that can still get out."""


def credited(amounts: Iterable[tuple[int, int, int]]) -> dict[int, int]:
    """Takes each step's lasting bits, its marks among them, and an amount. Returns the least that comes with each bit.

    No step sets two of the bits that are returned, so no amount is counted twice.
    """
    least, together, marks = dict[int, int](), defaultdict[int, int](int), 0
    for bits, its_marks, amount in amounts:
        marks |= its_marks
        for bit in bits_in(bits):
            least[bit], together[bit] = min(least.get(bit, amount), amount), together[bit] | bits
    credit, taken = {}, 0
    # A mark stands for every outcome of its action.
    for bit in sorted(least, key=lambda bit: not marks >> bit & 1):
        if least[bit] > 0 and not taken >> bit & 1:
            credit[bit], taken = least[bit], taken | together[bit]
    return credit


class CounterBounds:
    """Each holds in every state that play can be in."""

    def __init__(self, counting: CounterEffects) -> None:
        self.counting, self.space, self._steps = counting, counting.space, counting.graph.steps()
        self.all = [
            t for counter in counting.counters for cap in self._caps(counter) if (t := self._bound(counter, cap))
        ]
        self.counted = counting.layout.mask(bound.counter.slot for bound in self.all)

    def _caps(self, counter: SignedCounter) -> list[int]:
        """The top, and the levels that spending most often leaves at the least. None if nothing can be said."""
        levels, left = self.counting.levels(counter), Counter[int]()
        self.space.budget.spend(len(self._steps) // 2)
        for step in self._steps:
            lowest = min((new for old, new in self.counting.shifts(counter, step) if new < old), default=None)
            if lowest == levels[0] and next(self.counting.marks_of(step), None) is None:
                return []
            if lowest is not None and lowest > levels[0]:
                left[lowest] += 1
        return [levels[-1], *(level for level, _ in left.most_common(_MOST_CAPS))]

    def _bound(self, counter: SignedCounter, cap: int) -> CounterBound | None:
        counting, levels, losses, moves = self.counting, self.counting.levels(counter), defaultdict[int, int](int), []
        for step in self._steps:
            least, marks = 0, []
            if shifts := counting.shifts(counter, step):
                self.space.budget.spend(4 + len(shifts) // 8)
                rises = any(new > old for old, new in shifts)
                least = min((new - old for old, new in shifts if new < cap), default=len(levels) * rises)
                marks = list(counting.marks_of(step))
            if least < 0:
                if not marks:
                    return None
                losses[marks[0]] = max(losses[marks[0]], -least)
            moves.append((step.change.mask & counting.graph.lasting, sum(1 << mark for mark in marks), least))
        return CounterBound(counter, counting.level(counter, counting.layout.start), cap, credited(moves), losses)

"""Bounds on the counters that only once-only actions can move one way, such as a purse of small keys.

A decision diagram would have to count every combination of those actions. Adding up is enough: a counter is at least
its start plus all that was surely gained, capped at its top, less all that may have been spent. The same holds of its
distance from the top.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from bookc.compiler.proof import terms as t
from bookc.compiler.proof.reduce import Reduced
from bookc.compiler.proof.steps import Step
from bookc.compiler.proof.symbolic import Change, States, bits_in

_WIDEST = 10


class _Tally(NamedTuple):
    slot: int
    sign: int
    gains: dict[int, int]
    """By lasting bit: the least that a step gains as it sets that bit."""
    losses: dict[int, int]
    """Likewise the most that is lost. Every step that loses anything needs one of these clear, and sets it."""


class Tallies:
    def __init__(self, graph: Reduced) -> None:
        self.graph, self.space, self.layout = graph, graph.space, graph.space.layout
        self._steps = graph.steps()
        self._readings: dict[tuple[int, object], set[tuple[int, int]]] = {}
        """For a counter and a change to it: each value before and after."""
        counters = (index for index, slot in enumerate(self.layout.slots) if 1 < slot.width <= _WIDEST)
        self._all = [tally for slot in counters for sign in (1, -1) if (tally := self._tally(slot, sign))]
        self.counted = self.layout.mask(tally.slot for tally in self._all)
        self.gaining = sum({1 << bit for tally in self._all for bit in tally.gains})
        """The lasting bits that tighten some bound once they are set."""

    def bounds(self, named: int, surely_set: int, maybe_set: int) -> States:
        """What holds of the counters among the `named` bits, given what is known of the lasting ones."""
        holds = self.space.true
        for index, sign, gains, losses in self._all:
            if named & self.layout.mask([index]):
                self.space.budget.spend(len(gains) + len(losses))
                slot = self.layout.slots[index]
                gained = sum(amount for bit, amount in gains.items() if surely_set >> bit & 1)
                lost = sum(amount for bit, amount in losses.items() if maybe_set >> bit & 1)
                least = min(sign * slot.start + gained, max(sign * slot.low, sign * slot.high)) - lost
                bound = t.term(">=" if sign > 0 else "<=", (t.value_of(index), t.number(sign * least)))
                holds &= self.space.condition(bound)
        return holds

    def _tally(self, slot: int, sign: int) -> _Tally | None:
        mask, gains, losses = self.layout.mask([slot]), dict[int, int](), defaultdict[int, int](int)
        moves = []
        for step in self._steps:
            if step.change.reads(mask) & ~mask:
                return None
            moves.append(least := self._least_move(step.change, slot, sign) if step.change.mask & mask else 0)
            if least < 0:
                mark = next(self._marks_of(step), None)
                if mark is None:
                    return None
                losses[mark] = max(losses[mark], -least)
        for step, least in zip(self._steps, moves, strict=True):
            # Only one of the bits that a step sets gets the credit, so that no gain is counted twice.
            for position, bit in enumerate(bits_in(step.change.mask & self.graph.lasting)):
                gains[bit] = min(gains.get(bit, least), 0 if position else least)
        return _Tally(slot, sign, {bit: amount for bit, amount in gains.items() if amount > 0}, losses)

    def _least_move(self, change: Change, index: int, sign: int) -> int:
        """Over all the counter's values, leaving out those that the change takes to the end it is moving towards."""
        layout, slot, own = self.layout, self.layout.slots[index], change.only(self.layout.mask([index]))
        if (index, own.key) not in self._readings:
            # Slicing may leave a spare bit pattern in a counter, which reads as its top.
            values = range(slot.low, slot.low + (1 << slot.width))
            self.space.budget.spend(3 * len(values) * slot.width)
            pairs = ((old, layout.read(own.applied(layout.written(0, index, old)), index)) for old in values)
            self._readings[index, own.key] = {(min(old, slot.high), min(new, slot.high)) for old, new in pairs}
        end = slot.high if sign > 0 else slot.low
        moves = (sign * (new - old) for old, new in self._readings[index, own.key] if new != end)
        return min(moves, default=slot.high - slot.low)

    def _marks_of(self, step: Step) -> Iterator[int]:
        set_here = bits_in(step.change.mask & self.graph.lasting)
        return (bit for bit in set_here if not (step.guard & self.space.bit(bit)).satisfiable())

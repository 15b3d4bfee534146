"""What each step of a reduced graph does to a counter, value by value."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from bookc.compiler.proof.bdd.reduced_graph import Reduced
from bookc.compiler.proof.bdd.state_space import States, bits_in
from bookc.compiler.proof.bdd.symbolic_steps import Step
from bookc.compiler.proof.model import terms as t

_WIDEST = 10

Shifts = frozenset[tuple[int, int]]
"""Each level that a step may start from, with the level that it leaves."""


class Gauge(NamedTuple):
    """A counter read upwards or downwards, so that more is better. Its *level* is `sign` times its value."""

    slot: int
    sign: int


class Counting:
    def __init__(self, graph: Reduced) -> None:
        self.graph, self.space, self.layout = graph, graph.space, graph.space.layout
        self._allowed, self._shifts = cache(self._patterns_allowed), dict[object, Shifts]()
        self.is_wanted = cache(self._opens_a_guard)
        worked_out_from_others = {
            self.layout.slot_of_bit[bit]
            for bit, sources in graph.copied_from.items()
            if sources & ~self.layout.mask([self.layout.slot_of_bit[bit]])
        }
        self.gauges = [
            Gauge(index, sign)
            for index, slot in enumerate(self.layout.slots)
            if 1 < slot.width <= _WIDEST and index not in worked_out_from_others
            for sign in (1, -1)
        ]

    def bits(self, gauge: Gauge) -> int:
        return self.layout.mask([gauge.slot])

    def levels(self, gauge: Gauge) -> range:
        slot = self.layout.slots[gauge.slot]
        return range(slot.low, slot.high + 1) if gauge.sign > 0 else range(-slot.high, 1 - slot.low)

    def level(self, gauge: Gauge, state: int) -> int:
        # Slicing may leave a spare bit pattern in a counter, which reads as its top.
        return gauge.sign * min(self.layout.read(state, gauge.slot), self.layout.slots[gauge.slot].high)

    def at_least(self, gauge: Gauge, level: int) -> States:
        comparison = t.term(">=" if gauge.sign > 0 else "<=", (t.value_of(gauge.slot), t.number(gauge.sign * level)))
        return self.space.condition(comparison)

    def least_level(self, gauge: Gauge, states: States) -> int:
        """One above the top if there are no such states."""
        levels = (self.level(gauge, state) for state in self._allowed(gauge.slot, self._seen_by(gauge, states)))
        return min(levels, default=self.levels(gauge).stop)

    def shifts(self, gauge: Gauge, step: Step) -> Shifts:
        """Empty if the step doesn't write the counter."""
        if not step.change.mask & self.bits(gauge):
            return frozenset()
        own, guard = step.change.only(self.bits(gauge)), self._seen_by(gauge, step.guard)
        if (key := (gauge, own.key, guard)) not in self._shifts:
            states = self._allowed(gauge.slot, guard)
            self.space.budget.spend(3 * len(states) * own.mask.bit_count())
            self._shifts[key] = frozenset((self.level(gauge, s), self.level(gauge, own.applied(s))) for s in states)
        return self._shifts[key]

    def marks_of(self, step: Step) -> Iterator[int]:
        """The lasting bits that the step needs clear and sets, so that it is taken only once."""
        set_here = bits_in(step.change.mask & self.graph.lasting)
        return (bit for bit in set_here if not (step.guard & self.space.bit(bit)).satisfiable())

    def when_full(self, gauge: Gauge, states: States) -> States:
        """The states that would be among these if the level were at its top."""
        full = self.at_least(gauge, self.levels(gauge)[-1])
        return self.space.simplified(states & full, self.bits(gauge), 0)

    def _opens_a_guard(self, gauge: Gauge) -> bool:
        guards = dict.fromkeys(step.guard for step in self.graph.steps())
        testing = (guard for guard in guards if self.space.support(guard) & self.bits(gauge))
        return any((self.when_full(gauge, guard) & ~guard).satisfiable() for guard in testing)

    def _seen_by(self, gauge: Gauge, states: States) -> States:
        return self.space.simplified(states, self.space.support(states) & ~self.bits(gauge), 0)

    def _patterns_allowed(self, slot: int, states: States) -> list[int]:
        patterns = range(1 << self.layout.slots[slot].width)
        self.space.budget.spend(3 * len(patterns))
        placed = (pattern << self.layout.offsets[slot] for pattern in patterns)
        return [state for state in placed if self.space.contains(states, state)]

"""What each step of a reduced graph does to a counter, value by value."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from bookc.compiler.proof.bdd.reduced_graph import ReducedGraph
from bookc.compiler.proof.bdd.state_space import States, bits_in
from bookc.compiler.proof.bdd.symbolic_steps import SymbolicStep
from bookc.compiler.proof.model import terms as t

_WIDEST = 10

Shifts = frozenset[tuple[int, int]]
"""Each level that a step may start from, with the level that it leaves."""


class SignedCounter(NamedTuple):
    """A counter read upwards or downwards, so that more is better. Its *level* is `sign` times its value."""

    slot: int
    sign: int


class CounterEffects:
    def __init__(self, graph: ReducedGraph) -> None:
        self.graph, self.space, self.layout = graph, graph.space, graph.space.layout
        self._allowed, self._shifts = cache(self._patterns_allowed), dict[object, Shifts]()
        self.is_wanted = cache(self._opens_a_guard)
        worked_out_from_others = {
            self.layout.slot_of_bit[bit]
            for bit, sources in graph.copied_from.items()
            if sources & ~self.layout.mask([self.layout.slot_of_bit[bit]])
        }
        self.counters = [
            SignedCounter(index, sign)
            for index, slot in enumerate(self.layout.slots)
            if 1 < slot.width <= _WIDEST and index not in worked_out_from_others
            for sign in (1, -1)
        ]

    def bits(self, counter: SignedCounter) -> int:
        return self.layout.mask([counter.slot])

    def levels(self, counter: SignedCounter) -> range:
        slot = self.layout.slots[counter.slot]
        return range(slot.low, slot.high + 1) if counter.sign > 0 else range(-slot.high, 1 - slot.low)

    def level(self, counter: SignedCounter, state: int) -> int:
        # Slicing may leave a spare bit pattern in a counter, which reads as its top.
        return counter.sign * min(self.layout.read(state, counter.slot), self.layout.slots[counter.slot].high)

    def at_least(self, counter: SignedCounter, level: int) -> States:
        comparison = t.term(
            ">=" if counter.sign > 0 else "<=", (t.value_of(counter.slot), t.number(counter.sign * level))
        )
        return self.space.condition(comparison)

    def least_level(self, counter: SignedCounter, states: States) -> int:
        """One above the top if there are no such states."""
        levels = (self.level(counter, state) for state in self._allowed(counter.slot, self._seen_by(counter, states)))
        return min(levels, default=self.levels(counter).stop)

    def shifts(self, counter: SignedCounter, step: SymbolicStep) -> Shifts:
        """Empty if the step doesn't write the counter."""
        if not step.change.mask & self.bits(counter):
            return frozenset()
        own, guard = step.change.only(self.bits(counter)), self._seen_by(counter, step.guard)
        if (key := (counter, own.key, guard)) not in self._shifts:
            states = self._allowed(counter.slot, guard)
            self.space.budget.spend(3 * len(states) * own.mask.bit_count())
            self._shifts[key] = frozenset((self.level(counter, s), self.level(counter, own.applied(s))) for s in states)
        return self._shifts[key]

    def marks_of(self, step: SymbolicStep) -> Iterator[int]:
        """The lasting bits that the step needs clear and sets, so that it is taken only once."""
        set_here = bits_in(step.change.mask & self.graph.lasting)
        return (bit for bit in set_here if not (step.guard & self.space.bit(bit)).satisfiable())

    def when_full(self, counter: SignedCounter, states: States) -> States:
        """The states that would be among these if the level were at its top."""
        full = self.at_least(counter, self.levels(counter)[-1])
        return self.space.simplified(states & full, self.bits(counter), 0)

    def _opens_a_guard(self, counter: SignedCounter) -> bool:
        guards = dict.fromkeys(step.guard for step in self.graph.steps())
        testing = (guard for guard in guards if self.space.support(guard) & self.bits(counter))
        return any((self.when_full(counter, guard) & ~guard).satisfiable() for guard in testing)

    def _seen_by(self, counter: SignedCounter, states: States) -> States:
        return self.space.simplified(states, self.space.support(states) & ~self.bits(counter), 0)

    def _patterns_allowed(self, slot: int, states: States) -> list[int]:
        patterns = range(1 << self.layout.slots[slot].width)
        self.space.budget.spend(3 * len(patterns))
        placed = (pattern << self.layout.offsets[slot] for pattern in patterns)
        return [state for state in placed if self.space.contains(states, state)]

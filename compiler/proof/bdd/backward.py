"""Backward reachability over BDDs: the least fixpoint of the states from which some set can be reached."""

import heapq
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from bookc.compiler.proof.bdd.assumption import Assumption
from bookc.compiler.proof.bdd.state_space import Assignment, States
from bookc.compiler.proof.bdd.step_graph import StepGraph
from bookc.compiler.proof.bdd.symbolic_steps import IncomingSteps, SymbolicStep


class Abstraction(NamedTuple):
    """How much of the state a fixpoint sees."""

    visible: int = -1
    """A guard passes if any setting of the other bits would let it, so the sets are too large, never too small."""
    assumption: Assumption | None = None
    """The sets are right only for the states in which it holds."""
    within: Container[int] | None = None
    order: Mapping[int, int] = {}
    """Which vertices to settle first, in place of the order of their components."""
    left_alone: int = 0
    """No action that changes one of these bits is taken, so the sets are too small, never too large."""
    distrusted: int = 0
    """A guard passes only if it would however these bits were set, which also makes the sets too small."""
    only_if: Mapping[Assignment, States] = {}
    """A further guard on every step that makes one of these changes."""


EVERYTHING = Abstraction()


class BackwardFixpoint:
    def __init__(self, graph: StepGraph, seeds: Mapping[int, States], view: Abstraction = EVERYTHING) -> None:
        self.graph, self.space, self.view = graph, graph.space, view
        self.sets: dict[int, States] = defaultdict(lambda: self.space.false, seeds)
        self._guards: dict[States, tuple[States, int]] = {}
        self._costs: dict[int, int] = defaultdict(int)
        self.bits: dict[int, int] = defaultdict(int)
        """At least the bits that each set depends on."""
        self._pending: list[tuple[int, bool, int, int]] = []
        self._queued: set[tuple[int, bool]] = set()
        self._next_one_shot: dict[int, int] = defaultdict(int)
        self._turn = 0
        distinct = (states for states in dict.fromkeys(seeds.values()) if states.satisfiable())
        measures = {states: (self.space.support(states), self.space.cost(states)) for states in distinct}
        for vertex, states in seeds.items():
            if states in measures:
                self.bits[vertex], self._costs[vertex] = measures[states]
                self._queue(vertex)

    def complete(self) -> dict[int, States]:
        for _ in self.growth():
            pass
        return self.sets

    def growth(self) -> Iterator[SymbolicStep]:
        """Runs to the fixpoint, yielding each step just after it has added to the set at its source.

        Walking about and turning dials are exhausted after each once-only action and before the next. That keeps
        a set from ever recording which actions turned the dials.
        """
        within = self.view.within
        while self._pending:
            _, one_shots, _, vertex = heapq.heappop(self._pending)
            self._queued.remove((vertex, one_shots))
            ways = self.graph.ways_into(vertex)
            if one_shots:
                if step := self._first_to_grow(vertex, ways):
                    self._queue(vertex)
                    yield step
                continue
            self.space.budget.spend(3 + len(ways.repeating) // 4 + len(ways.from_elsewhere))
            index = idle = 0
            while idle < len(ways.repeating):
                step = ways.repeating[index]
                if step.change.mask & self.bits[vertex] and self._grow(step):
                    idle = 0
                    yield step
                else:
                    idle, index = idle + 1, (index + 1) % len(ways.repeating)
            for step in ways.from_elsewhere:
                if (within is None or step.source in within) and self._grow(step):
                    self._queue(step.source)
                    yield step

    def _first_to_grow(self, vertex: int, ways: IncomingSteps) -> SymbolicStep | None:
        steps, start, bits = ways.one_shot, self._next_one_shot[vertex], self.bits[vertex]
        self.space.budget.spend(2 + len(steps) // 4)
        changing = ways.one_shots_changing(bits)
        split = bisect_left(changing, start)
        for index in chain(changing[split:], changing[:split]):
            if self._grow(steps[index]):
                self._next_one_shot[vertex] = index + 1
                return steps[index]
        return None

    def _grow(self, step: SymbolicStep) -> bool:
        space, source, target = self.space, step.source, step.target
        old, earlier, bits = self.sets[source], self.sets[target], self.bits[target]
        if old.valid() or (source == target and step.change.mask & self.view.left_alone):
            return False
        if step.change.mask & bits:
            space.budget.spend(self._costs[target])
            earlier = step.change.before(earlier)
        if earlier == old:
            return False
        whole = step.guard & self.view.only_if[step.change] if step.change in self.view.only_if else step.guard
        guard, tested = self._guards.get(whole) or self._in_view(whole)
        space.budget.spend(self._costs[source] + self._costs[target])
        new = old | (earlier & guard)
        if new == old:
            return False
        self._costs[source] = self._costs[target] if new == self.sets[target] else space.cost(new)
        self.sets[source] = new
        self.bits[source] = 0 if new.valid() else self.bits[source] | bits | tested | step.change.reads(bits)
        return True

    def _in_view(self, guard: States) -> tuple[States, int]:
        seen = self.view.assumption.simplified(guard) if self.view.assumption else guard
        if hidden := self.space.support(seen) & ~self.view.visible:
            seen = self.space.simplified(seen, hidden, 0)
        if distrusted := self.space.support(seen) & self.view.distrusted:
            seen = ~self.space.simplified(~seen, distrusted, 0)
        self._guards[guard] = seen, self.space.support(seen)
        return self._guards[guard]

    def _queue(self, vertex: int) -> None:
        """Components are taken downstream first, so that nothing outside a loop is visited twice."""
        component = self.graph.component_of.get(vertex)
        if component is not None:
            for one_shots in (False, True) if self.graph.ways_into(vertex).one_shot else (False,):
                if (vertex, one_shots) not in self._queued:
                    self._queued.add((vertex, one_shots))
                    self._turn += 1
                    heapq.heappush(
                        self._pending, (self.view.order.get(vertex, component), one_shots, self._turn, vertex)
                    )

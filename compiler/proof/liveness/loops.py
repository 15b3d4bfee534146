"""What is known of each loop of a reduced graph, whichever way out is sought. Winning and finishing share it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from bookc.compiler.checks.graph import closure
from bookc.compiler.proof.bdd.assumption import reached
from bookc.compiler.proof.bdd.reduced_graph import ReducedGraph
from bookc.compiler.proof.bdd.state_space import States, bits_in
from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.estimate.counter_bounds import CounterBounds
from bookc.compiler.proof.estimate.counter_effects import CounterEffects, SignedCounter
from bookc.compiler.proof.liveness.landmarks import Clauses, Landmarks
from bookc.compiler.proof.refute.cegar import CegarSearch


class Lemma(NamedTuple):
    holds: bool
    assumes: Clauses
    bits: int
    """If it holds, those that its steps change. If not, those that tell the states which fall short."""
    lacking: tuple[SignedCounter, ...] = ()
    """The scarce counters that those states may have too little of."""


class Loop:
    def __init__(self, context: ProofContext, search: CegarSearch[ReducedGraph], vertices: Sequence[int]) -> None:
        self.context = context
        self.search, self.graph, self.space, inside = search, search.graph, search.space, dict.fromkeys(vertices)
        steps = (step for vertex in inside for step in self.graph.steps_from[vertex].values() if step.target in inside)
        self.steps = sorted(steps, key=lambda step: step.rank)
        self.written_with: dict[int, int] = defaultdict(int)
        for step in self.steps:
            for bit in bits_in(step.change.mask & ~self.graph.counting):
                self.written_with[bit] |= step.change.mask & ~self.graph.counting
        self.counting, self.landmarks = CounterEffects(self.graph), Landmarks(self.graph, inside)
        self.bounds = CounterBounds(self.counting)
        self.attempts: dict[Hashable, Lemma | None] = {}
        """By all that the outcome rests on. None where the share ran out."""
        self.can_be_spoilt = cache(self._can_be_spoilt)
        self._helpful = 0
        self._add_helpful(step.guard for step in self.steps)

    def milestones(self, exits: Iterable[States]) -> list[int]:
        """Each lasting bit that helps to open some guard or to fill a counter, and each choice between such bits.

        Those for earlier exits stay, so that each lemma assumes what it did before.
        """
        self._add_helpful(exits)
        milestones: dict[int, None] = {}
        for step in self.steps:
            milestones |= dict.fromkeys(1 << bit for bit in bits_in(step.change.mask & (self._helpful | self._gaining)))
            for mark in bits_in(step.change.mask & self.graph.lasting):
                outcomes = self.written_with[mark] & self._helpful
                if outcomes & ~step.change.mask and outcomes & step.change.mask:
                    milestones[outcomes] = None
        return list(milestones)

    def own_quest(self, milestone: int) -> int:
        """The milestone, the keys that it needs, and the bits that are set with either."""
        needed = milestone
        for bit in bits_in(milestone):
            for step in self.landmarks.setting[bit]:
                needed |= self.space.support(step.guard) & ~self.graph.lasting
        return self.with_companions(needed)

    def other_quests(self, milestone: int) -> int:
        """All but its own, those that fetch a key for one of its keys, and the sequels that its guards name."""
        own = self.own_quest(milestone)
        keys = closure(bits_in(own & ~self.graph.lasting), lambda key: list(bits_in(self._keys_for[key])))
        fetching = self.with_companions(sum(1 << key for key in keys))
        return self.graph.lasting & ~own & ~fetching & ~self.landmarks.sequels(milestone)

    def with_companions(self, mask: int) -> int:
        for bit in bits_in(mask):
            mask |= self.written_with[bit]
        return mask

    @cached_property
    def _keys_for(self) -> dict[int, int]:
        """For each bit that comes and goes, those like it that are tested where it is gained."""
        keys, passing = defaultdict[int, int](int), ~self.graph.lasting & ~self.graph.counting
        for step in self.steps:
            for bit in bits_in(step.change.mask & passing):
                if step.change.values[bit].valid():
                    keys[bit] |= self.space.support(step.guard) & passing
        return keys

    @cached_property
    def _gaining(self) -> int:
        bounds = (bound for bound in self.bounds.all if self.counting.is_wanted(bound.counter))
        return sum({1 << bit for bound in bounds for bit in bound.gains})

    def _add_helpful(self, guards: Iterable[States]) -> None:
        for guard in dict.fromkeys(guards):
            for bit in bits_in(self.space.support(guard) & self.graph.lasting & ~self._helpful):
                if (self.space.simplified(guard, 0, 1 << bit) & ~guard).satisfiable():
                    self._helpful |= 1 << bit

    def _can_be_spoilt(self, milestone: int, own: int) -> bool:
        """A quick look at the steps that change the `own` bits, wherever they are."""
        space, live, changing = self.space, reached(self.space, milestone), []
        space.budget.spend(len(self.steps) // 8)
        for step in self.steps:
            if step.change.mask & own:
                changing.append((space.simplified(step.guard, space.support(step.guard) & ~own, 0), step.change))
        while (more := live | space.union(guard & change.before(live) for guard, change in changing)) != live:
            live = more
        return any((live & guard & ~change.before(live)).satisfiable() for guard, change in changing)


class Loops:
    def __init__(self, context: ProofContext, graph: ReducedGraph) -> None:
        self.context, self.search = context, CegarSearch(graph, context.playthroughs)
        self._by_vertices: dict[tuple[int, ...], Loop] = {}

    def of(self, vertices: Iterable[int]) -> Loop:
        if (key := tuple(vertices)) not in self._by_vertices:
            self._by_vertices[key] = Loop(self.context, self.search, key)
        return self._by_vertices[key]

"""Where a large loop can be left, worked out one milestone at a time.

Taken whole, "can get out" must describe every combination of finished and unfinished quests, most of which play
can't bring about. Instead, each lasting flag gets a small lemma, in the order that walks first set them: from any
state that play can be in, with the earlier milestones set, this one can be set too. The last lemma is the way out.

A lemma that fails may show that some states are lost for good. The lemmas are then about the states that remain,
and once the last one holds, those are exactly the states that can get out.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from bookc.compiler.proof.assumption import Assumption, reached
from bookc.compiler.proof.backward import Backward, View
from bookc.compiler.proof.reduce import Reduced
from bookc.compiler.proof.relaxed import Relaxed, ways_to_avoid
from bookc.compiler.proof.search import Search
from bookc.compiler.proof.symbolic import States, bits_in

_ONE_LEMMA = 0.01
_REFINEMENTS = 3

_Sets = Mapping[int, States]


class _Lemma(NamedTuple):
    holds: bool
    assumes: frozenset[int]
    bits: int
    """If it holds, those that its steps change. If not, those that tell the states which fall short."""


class Milestones:
    """`exits` holds, for each vertex of the loop, the states that can leave it at once, to good purpose."""

    def __init__(self, search: Search[Reduced], exits: _Sets) -> None:
        self.search, self.graph, self.space, self.exits = search, search.graph, search.space, exits
        self.hopeful: _Sets = dict.fromkeys(exits, self.space.true)
        """Holds every reachable state that can get out."""
        steps = (step for vertex in exits for step in self.graph.steps_from[vertex].values() if step.target in exits)
        self._steps = sorted(steps, key=lambda step: step.rank)
        self._written_with: dict[int, int] = defaultdict(int)
        for step in self._steps:
            for bit in bits_in(step.change.mask & ~self.graph.counting):
                self._written_with[bit] |= step.change.mask & ~self.graph.counting
        self._lemmas: dict[int, _Lemma] = {}

    def ways_out(self) -> _Sets | None:
        """Exact for the states that play can be in. None if the lemmas don't settle it."""
        milestones, visible = self._in_order(), 0
        while True:
            assumed = self._chain(milestones)
            if assumed is None:
                continue
            last = self._lemma(self.exits, assumed, self.graph.lasting)
            if not last.holds:
                last = self._lemma(self.exits, assumed)
            if last.holds:
                # Slicing leaves some bits stale in the reduced graph, so a set that names one means nothing outside it.
                stale = self._named_by(self.hopeful) & self.graph.stale_at(next(iter(self.exits)))
                return None if stale else self.hopeful
            visible |= last.bits
            seeds = {v: self.space.simplified(s, self.space.support(s) & ~visible, 0) for v, s in self.exits.items()}
            if not self._narrow(seeds, visible):
                return None

    def _in_order(self) -> list[int]:
        """Each lasting bit that helps to open some guard, and each choice between such bits."""
        space, helpful = self.space, 0
        for guard in {*(step.guard for step in self._steps), *self.exits.values()}:
            for bit in bits_in(space.support(guard) & self.graph.lasting & ~helpful):
                if (space.simplified(guard, 0, 1 << bit) & ~guard).satisfiable():
                    helpful |= 1 << bit
        milestones: dict[int, None] = {}
        for step in self._steps:
            milestones |= dict.fromkeys(1 << bit for bit in bits_in(step.change.mask & helpful))
            for mark in bits_in(step.change.mask & self.graph.lasting):
                outcomes = self._written_with[mark] & helpful
                if outcomes & ~step.change.mask and outcomes & step.change.mask:
                    milestones[outcomes] = None
        return list(milestones)

    def _chain(self, milestones: list[int]) -> frozenset[int] | None:
        """The milestones that can always be reached. None if hope has narrowed, and the chain must begin again."""
        assumed: frozenset[int] = frozenset()
        for milestone in milestones:
            lemma = self._lemmas.get(milestone)
            if lemma is None or (lemma.holds and not lemma.assumes <= assumed):
                lemma = self._lemmas[milestone] = self._lemma_for(milestone, assumed)
                if not lemma.holds and self._give_up_on(milestone, lemma.bits):
                    return None
            if lemma.holds:
                assumed |= {milestone}
        return assumed

    def _lemma_for(self, milestone: int, assumed: frozenset[int]) -> _Lemma:
        """Going straight there is tried first, as a set that allows for every other quest on the way can be huge."""
        lemma, there = _Lemma(False, assumed, 0), reached(self.space, milestone)
        goal = {vertex: there & states for vertex, states in self.hopeful.items()}
        for left_alone in (self._other_quests(milestone), 0):
            with self.space.budget.at_most(_ONE_LEMMA):
                lemma = self._lemma(goal, assumed, left_alone)
            if lemma.holds:
                break
        return lemma

    def _other_quests(self, milestone: int) -> int:
        """The lasting bits that are set neither with the milestone nor with a key that it needs."""
        needed = milestone
        for step in self._steps:
            if step.change.mask & milestone:
                needed |= self.space.support(step.guard) & ~self.graph.lasting
        return self.graph.lasting & ~self._with_companions(needed)

    def _lemma(self, goal: _Sets, assumed: frozenset[int], left_alone: int = 0) -> _Lemma:
        assumption, changed = Assumption(self.space, assumed), 0
        seeds = {vertex: assumption.simplified(states) for vertex, states in goal.items()}
        backward = Backward(self.graph, seeds, View(assumption=assumption, within=self.exits, left_alone=left_alone))
        for step in backward.growth():
            changed |= step.change.mask
        short = {v: assumption.simplified(states & ~backward.sets[v]) for v, states in self.hopeful.items()}
        named = self._with_companions(self._named_by(short))
        # Of all that is assumed, what can matter is a milestone that came with one of these, as a key may.
        recalled = assumption.about(named)
        short = {vertex: left for vertex, states in short.items() if (left := states & recalled).satisfiable()}
        return _Lemma(False, assumed, named) if self._may_happen(short) else _Lemma(True, assumed, changed)

    def _named_by(self, sets: _Sets) -> int:
        named = 0
        for states in set(sets.values()):
            named |= self.space.support(states)
        return named

    def _with_companions(self, mask: int) -> int:
        for bit in bits_in(mask):
            mask |= self._written_with[bit]
        return mask

    def _may_happen(self, sets: _Sets) -> bool:
        outcome = self.search.find(sets, self._with_companions(self._named_by(sets)), _REFINEMENTS) if sets else "none"
        if outcome != "unsure":
            return outcome != "none"
        estimates = (Relaxed(self.graph, avoided) for avoided in ways_to_avoid(self.graph, sets.values()))
        return any(estimate.allows(vertex, states) for estimate in estimates for vertex, states in sets.items())

    def _give_up_on(self, milestone: int, visible: int) -> bool:
        """Narrows hope to the states that can still reach the milestone, or might get out without it."""
        space, without, goal = self.space, Relaxed(self.graph, milestone), reached(self.space, milestone)
        seeds = {
            vertex: space.true if without.allows(vertex, states) else goal for vertex, states in self.exits.items()
        }
        return self._narrow(seeds, visible | milestone)

    def _narrow(self, seeds: _Sets, visible: int) -> bool:
        """Keeps only the states that might reach the seeds, judging by the visible bits. True if that is news."""
        with self.space.budget.at_most(_ONE_LEMMA):
            sets = Backward(self.graph, seeds, View(self.search.closed(visible), within=self.exits)).complete()
            narrowed = {vertex: states & sets[vertex] for vertex, states in self.hopeful.items()}
            if narrowed != self.hopeful:
                # A lemma stands as it was if it has nothing to do with what is now lost.
                alike = len({sets[vertex] for vertex in self.exits}) == 1
                touched = self._named_by(sets)
                self._lemmas = {key: lemma for key, lemma in self._lemmas.items() if alike and not lemma.bits & touched}
                self.hopeful = narrowed
                return True
        return False

"""Where a large loop can be left, worked out one milestone at a time.

Taken whole, "can get out" must describe every combination of finished and unfinished quests, most of which play
can't bring about. Instead, each lasting flag gets a small lemma, in the order that walks first set them: from any
state that play can be in, with the earlier milestones set, this one can be set too. The last lemma is the way out.

A lemma that fails may show that some states are lost for good. The lemmas are then about the states that remain,
and once the last one holds, those are exactly the states that can get out.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from bookc.compiler.proof.assumption import Assumption, reached
from bookc.compiler.proof.backward import Backward, View
from bookc.compiler.proof.doors import doors_passed
from bookc.compiler.proof.reduce import Reduced
from bookc.compiler.proof.relaxed import Relaxed, ways_to_avoid
from bookc.compiler.proof.search import Search
from bookc.compiler.proof.symbolic import States, bits_in
from bookc.compiler.proof.tallies import Tallies

_ONE_LEMMA = 0.01
_WAY_HOME = 0.02
_ROUND_TRIPS = 0.15
_HOMES_TRIED = 3
_REFINEMENTS = 3
_WIDENINGS = 3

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
        self._home: int | None = None
        """A vertex that play can always come back to with hope intact. Lemmas then need hold only there."""
        self._tallies = Tallies(self.graph)

    def ways_out(self) -> _Sets | None:
        """Exact for the states that play can be in. None if the lemmas don't settle it."""
        milestones, visible, at_first = self._in_order(), 0, self.hopeful
        while True:
            home = self._way_home()
            if self._home is not None and home != self._home:
                self._lemmas.clear()
            self._home = home
            if home is None and self.hopeful is at_first and (sets := self._by_round_trips(milestones)):
                return sets
            assumed = self._chain(milestones)
            if assumed is None:
                continue
            last = self._lemma(self.exits, assumed, self.graph.lasting, home)
            if not last.holds:
                last = self._lemma(self.exits, assumed, 0, home)
            if last.holds:
                # Slicing leaves some bits stale in the reduced graph, so a set that names one means nothing outside it.
                stale = self._named_by(self.hopeful) & self.graph.stale_at(next(iter(self.exits)))
                return None if stale else self.hopeful
            visible |= last.bits
            for _ in range(_WIDENINGS):
                if self._narrow(self._exits_seen_by(visible), visible):
                    break
                visible |= self._tested_to_set(visible)
            else:
                return None

    def _exits_seen_by(self, visible: int) -> _Sets:
        return {v: self.space.simplified(s, self.space.support(s) & ~visible, 0) for v, s in self.exits.items()}

    def _tested_to_set(self, bits: int) -> int:
        """A lemma doesn't name the assumed milestones that shut its way, yet states are lost only when they are set."""
        return self._named_by(
            dict(enumerate(s.guard for s in self._steps if s.change.mask & bits & self.graph.lasting))
        )

    def _by_round_trips(self, milestones: list[int]) -> _Sets | None:
        """Where play can go astray: if it can always get out from one haven, it need only come there, or get out."""
        haven = max(self.exits, key=lambda vertex: len(self.graph.steps_from[vertex]))
        with self.space.budget.at_most(_ROUND_TRIPS):
            if self._gets_out_from(haven, milestones):
                return Backward(self.graph, {**self.exits, haven: self.space.true}, View(within=self.exits)).complete()
        return None

    def _gets_out_from(self, haven: int, milestones: list[int]) -> bool:
        """Each lemma brings play back to the haven. Walks need not have done so, and may have gone in another order."""
        assumed: frozenset[int] = frozenset()
        while not self._lemma(self.exits, assumed, self.graph.lasting, haven).holds:
            before = assumed
            for milestone in milestones:
                goal = {haven: reached(self.space, milestone)}
                if milestone not in assumed and self._lemma(goal, assumed, self._other_quests(milestone), haven).holds:
                    assumed |= {milestone}
            if assumed == before:
                return False
        return True

    def _way_home(self) -> int | None:
        """Tries the vertices that walks came to first."""
        early = dict.fromkeys([*(step.source for step in self._steps), *self.exits])
        with self.space.budget.at_most(_WAY_HOME):
            return next(filter(self._always_in_reach, list(early)[:_HOMES_TRIED]), None)
        return None

    def _always_in_reach(self, home: int) -> bool:
        view = View(within=self.exits, left_alone=self.graph.lasting)
        sets = Backward(self.graph, {home: self.hopeful[home]}, view).complete()
        astray = {v: left for v, states in self.hopeful.items() if (left := states & ~sets[v]).satisfiable()}
        return not any((states & self._doors_passed[vertex]).satisfiable() for vertex, states in astray.items())

    @cached_property
    def _doors_passed(self) -> _Sets:
        return doors_passed(self.graph, self.exits)

    def _in_order(self) -> list[int]:
        """Each lasting bit that helps to open some guard, and each choice between such bits."""
        space, helpful = self.space, self._tallies.gaining
        for guard in dict.fromkeys([*(step.guard for step in self._steps), *self.exits.values()]):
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
                lemma = self._lemma(goal, assumed, left_alone, self._home)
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

    def _lemma(self, goal: _Sets, assumed: frozenset[int], left_alone: int, home: int | None) -> _Lemma:
        assumption, changed = Assumption(self.space, assumed), 0
        seeds = {vertex: assumption.simplified(states) for vertex, states in goal.items()}
        # From home, the way leads only through doors that earlier milestones have opened.
        distrusted, starts = (0, list(self.exits)) if home is None else (left_alone, [home])
        view = View(assumption=assumption, within=self.exits, left_alone=left_alone, distrusted=distrusted)
        backward = Backward(self.graph, seeds, view)
        for step in backward.growth():
            changed |= step.change.mask
        short = {v: assumption.simplified(self.hopeful[v] & ~backward.sets[v]) for v in starts}
        named = self._with_companions(self._named_by(short))
        # Of all that is assumed, what can matter is a milestone that came with one of these, as a key may.
        recalled = assumption.about(named)
        short = {vertex: left for vertex, states in short.items() if (left := states & recalled).satisfiable()}
        return _Lemma(False, assumed, named) if self._may_happen(short, assumption) else _Lemma(True, assumed, changed)

    def _named_by(self, sets: _Sets) -> int:
        named = 0
        for states in sets.values():
            named |= self.space.support(states)
        return named

    def _with_companions(self, mask: int) -> int:
        for bit in bits_in(mask):
            mask |= self._written_with[bit]
        return mask

    def _may_happen(self, sets: _Sets, assumption: Assumption) -> bool:
        """Whether play might be in one of these states while the assumption holds."""
        named = self._named_by(sets)
        if not sets or (named & self._tallies.counted and not self._estimated_possible(sets, named, assumption)):
            return False
        outcome = self.search.find(sets, self._with_companions(named), _REFINEMENTS)
        return self._estimated_possible(sets, named, assumption) if outcome == "unsure" else outcome != "none"

    def _estimated_possible(self, sets: _Sets, named: int, assumption: Assumption) -> bool:
        for avoided in ways_to_avoid(self.graph, sets.values()):
            estimate = Relaxed(self.graph, avoided)
            bounds = self._tallies.bounds(named, assumption.certain, estimate.loose)
            if any(estimate.allows(vertex, states & bounds) for vertex, states in sets.items()):
                return True
        return False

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

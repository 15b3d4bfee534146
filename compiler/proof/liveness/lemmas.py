"""One step of the argument that a loop can be left: from any candidate, play can reach a goal that is a candidate.

A *candidate* is a state that isn't yet known to be dead.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

from bookc.compiler.proof.bdd.assumption import Assumption, reached
from bookc.compiler.proof.bdd.backward import Abstraction, BackwardFixpoint
from bookc.compiler.proof.bdd.state_space import Assignment, States
from bookc.compiler.proof.estimate.counter_effects import SignedCounter
from bookc.compiler.proof.estimate.delete_relaxation import DeleteRelaxation, ways_to_avoid
from bookc.compiler.proof.liveness.gain_matching import GainMatching
from bookc.compiler.proof.liveness.landmarks import Clauses
from bookc.compiler.proof.liveness.loops import Lemma, Loop
from bookc.compiler.proof.liveness.reserves import Reserves

_ONE_SEARCH = 0.005

Sets = Mapping[int, States]


class Lemmas:
    """`exits` holds, for each vertex of the loop, the states that can leave it at once, to good purpose."""

    def __init__(self, loop: Loop, exits: Sets) -> None:
        self.loop, self.search, self.graph, self.space, self.exits = loop, loop.search, loop.graph, loop.space, exits
        self.candidates: Sets = dict.fromkeys(exits, self.space.true)
        """Holds every reachable state that can get out. So do the reserves, which no lemma's steps break into."""
        self.home: int | None = None
        """A vertex that play can always come back to, as a candidate. Lemmas then need hold only there."""
        self.steps, self.counting, self.landmarks, self.bounds = loop.steps, loop.counting, loop.landmarks, loop.bounds
        self.reserves = Reserves(self.counting, self.landmarks, exits, self.steps)
        self._gain_matching = GainMatching(self.bounds, self.reserves, self.landmarks)
        limited = dict.fromkeys([*self.reserves.scarce, *(bound.counter for bound in self.bounds.all if bound.losses)])
        self.scarce = list(filter(self.counting.is_wanted, limited))
        self.known: dict[int | tuple[int, SignedCounter, int], Lemma] = {}
        """By milestone; or, for collecting a gain, by its bit, its counter and the level that is wanted."""

    def keep_only(self, stands: Callable[[Lemma], bool]) -> None:
        self.known = {key: lemma for key, lemma in self.known.items() if stands(lemma)}

    def forget_those_using(self, changes: Iterable[Assignment]) -> None:
        masks = {change.mask for change in changes}
        self.keep_only(lambda lemma: all(mask & ~lemma.bits for mask in masks))

    def having(self, milestone: int) -> Sets:
        there = reached(self.space, milestone)
        return {vertex: there & states for vertex, states in self.candidates.items()}

    def can_be_left(self, sets: Sets) -> bool:
        """Whether some step that changes what tells these states leads out of them."""
        named = self.named_by(sets)
        for step in self.steps:
            if step.change.mask & named:
                self.space.budget.spend(3 * self.space.cost(sets[step.target]))
                if (sets[step.source] & step.guard & ~step.change.before(sets[step.target])).satisfiable():
                    return True
        return False

    def may_be_outside(self, sets: Sets) -> bool:
        """Whether play might be in a candidate that is not among these."""
        outside = {vertex: states & ~sets[vertex] for vertex, states in self.candidates.items()}
        return self._may_happen(_within(outside, self.space.true))

    def round_trip(self, goal: Sets, assumed: Clauses, left_alone: int, haven: int) -> bool:
        """Whether the goal can be reached from a vertex that play can't always come back to."""
        assumption = Assumption(self.space, assumed)
        return not self._may_happen(self._falling_short(goal, assumption, left_alone, haven)[0])

    def attempt(self, milestone: int, assumed: Clauses, left_alone: int, hasty: bool, share: float) -> Lemma | None:
        """None if that share of the budget is too little."""
        given = (self.home, *self.candidates.values(), *self.reserves.states.values())
        if (key := (milestone, assumed, left_alone, hasty, share, given)) not in self.loop.attempts:
            lemma = None
            with self.space.budget.at_most(share):
                lemma = self.prove(milestone, self.having(milestone), assumed, left_alone, hasty)
            self.space.budget.spend(0)  # If it was the caller's share that ran out, nothing has been learnt.
            self.loop.attempts[key] = lemma
        return self.loop.attempts[key]

    def prove(self, gate: int, goal: Sets, assumed: Clauses, left_alone: int, hasty: bool = False) -> Lemma:
        """The goal must hold every candidate that is past the gate. If `hasty`, a lack ends the attempt."""
        assumption, lacking = Assumption(self.space, assumed), []
        short, changed, named = self._falling_short(goal, assumption, left_alone, self.home)
        for counter, level in list(self._levels_wanted(short)):
            collecting: list[Lemma] = []
            in_reach = partial(self._in_reach, counter, level, assumed, collecting)
            affords = partial(self._gain_matching.affords, counter, level, gate, assumed, in_reach)
            if self.loop.context.call("gain-matching", affords):
                # With the counter left in, a search for these states would have to count all that moves it.
                full = {vertex: self.counting.when_full(counter, states) for vertex, states in short.items()}
                short = _within(full, self.space.true)
                named &= ~self.counting.bits(counter)
                for lemma in collecting:
                    changed |= lemma.bits
            else:
                lacking.append(counter)
        if short and ((hasty and lacking) or self._may_happen(short)):
            return Lemma(False, assumed, named, tuple(lacking))
        return Lemma(True, assumed, changed)

    def _levels_wanted(self, short: Sets) -> Iterator[tuple[SignedCounter, int]]:
        """For each scarce counter that would help, the level beyond which more helps no further."""
        named = self.named_by(short) if self.scarce else 0
        for counter in self.scarce:
            if named & self.counting.bits(counter):
                levels = self.counting.levels(counter)
                enough = bisect_left(levels, True, key=partial(self._is_enough, short, counter))
                if 0 < enough < len(levels):
                    yield counter, levels[enough]

    def _is_enough(self, short: Sets, counter: SignedCounter, level: int) -> bool:
        for states in short.values():
            self.space.budget.spend(2 * self.space.cost(states))
            if (
                states & self.counting.at_least(counter, level) & ~self.counting.when_full(counter, states)
            ).satisfiable():
                return False
        return True

    def _in_reach(self, counter: SignedCounter, level: int, assumed: Clauses, used: list[Lemma], gain: int) -> bool:
        lemma = self.known.get(key := (gain, counter, level))
        if lemma is None or not (lemma.assumes <= assumed if lemma.holds else assumed <= lemma.assumes):
            assumption = Assumption(self.space, assumed | self.landmarks.in_all(gain))
            goal, others = self.having(1 << gain), self.loop.other_quests(1 << gain)
            short, changed, named = self._falling_short(goal, assumption, others, self.home)
            holds = not _within(short, ~self.counting.at_least(counter, level))
            lemma = self.known[key] = Lemma(holds, assumed, changed if holds else named)
        used += [lemma] * lemma.holds
        return lemma.holds

    def _falling_short(
        self, goal: Sets, assumption: Assumption, left_alone: int, home: int | None
    ) -> tuple[Sets, int, int]:
        """The states that can't reach the goal, the bits that the others change on the way, and those that tell."""
        seeds, changed = {vertex: assumption.simplified(states) for vertex, states in goal.items()}, 0
        # From home, the way leads only through doors that earlier milestones have opened.
        distrusted, starts = (0, list(self.exits)) if home is None else (left_alone, [home])
        view = Abstraction(-1, assumption, self.exits, {}, left_alone, distrusted, self.reserves.only_if)
        backward = BackwardFixpoint(self.graph, seeds, view)
        for step in backward.growth():
            changed |= step.change.mask
        short = {v: assumption.simplified(self.candidates[v] & ~backward.sets[v]) for v in starts}
        named = self.loop.with_companions(self.named_by(short))
        # Of all that is assumed, what can matter is a milestone that came with one of these, as a key may.
        return _within(short, assumption.about(named)), changed, named

    def named_by(self, sets: Sets) -> int:
        named = 0
        for states in sets.values():
            named |= self.space.support(states)
        return named

    def _may_happen(self, sets: Sets) -> bool:
        """Whether play might be in one of these states."""
        sets = _within(sets, self.landmarks.met(named := self.named_by(sets)))
        if not sets or (named & self.bounds.counted and not self._estimated_possible(sets)):
            return False
        refinements = self.loop.context.methods["milestone-lemmas"].options["refinements"]
        # It has a share of its own, as a lemma that is cut short can't even say what it lacked.
        with self.space.budget.at_most(_ONE_SEARCH):
            if (outcome := self.search.find(sets, self.loop.with_companions(named), refinements)) != "unsure":
                return outcome != "none"
        return self._estimated_possible(sets)

    def _estimated_possible(self, sets: Sets) -> bool:
        estimates = (DeleteRelaxation(self.graph, avoided) for avoided in ways_to_avoid(self.graph, sets.values()))
        return any(estimate.allows(vertex, states) for estimate in estimates for vertex, states in sets.items())


def _within(sets: Sets, condition: States) -> Sets:
    return {vertex: left for vertex, states in sets.items() if (left := states & condition).satisfiable()}

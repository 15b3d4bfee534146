"""Dead-end detection by projection: finds states that are lost for good, so that the lemmas are about the rest."""

from bookc.compiler.proof.bdd.assumption import reached
from bookc.compiler.proof.bdd.backward import Abstraction, BackwardFixpoint
from bookc.compiler.proof.liveness.lemmas import Lemmas, Sets

_ONE_NARROWING = 0.01
_WIDENINGS = 3
_BITS_OF_A_KEY = 4


class DeadStatePruning:
    def __init__(self, lemmas: Lemmas) -> None:
        self.lemmas, self.search, self.exits = lemmas, lemmas.search, lemmas.exits
        self.graph, self.space = lemmas.graph, lemmas.space
        self.thorough = False
        """Set once the cheap ways have failed."""
        self._telling = 0
        """The bits that have told, so far, which states can't get out."""

    def give_up_on(self, milestone: int, visible: int) -> bool:
        """Narrows the candidates to those that can still reach the milestone, or might get out without it."""
        return self._narrow(self._having_or_sparing(milestone), visible | milestone)

    def give_up_on_spoilt(self, unexamined: list[int]) -> bool:
        """Looks at each one's own quest alone, for a lost key or a failed only try.

        Those that lie behind such a loss fail too, but pruning by them would name every bit on the way.
        """
        narrowed = False
        while unexamined:
            own = self.lemmas.loop.own_quest(milestone := unexamined.pop()) & ~self.graph.counting
            narrowed |= self.lemmas.loop.can_be_spoilt(milestone, own) and self.give_up_on(milestone, own)
        return narrowed

    def ignoring_counters(self, milestones: list[int]) -> None:
        """A lost key or a failed only try is plain to see, even behind a gate that the lemmas never get past."""
        lemmas = self.lemmas
        for milestone in milestones:
            view = Abstraction(
                self.search.closed(lemmas.loop.own_quest(milestone) & ~self.graph.counting), within=self.exits
            )
            sets = BackwardFixpoint(self.graph, self._having_or_sparing(milestone), view).complete()
            # Most such sets rule out only states that no step leads to, and would swell the diagram for nothing.
            if lemmas.can_be_left(sets):
                lemmas.candidates = {vertex: states & sets[vertex] for vertex, states in lemmas.candidates.items()}

    def by_the_exits(self, visible: int) -> bool:
        """Narrows the candidates to those that might get out, bringing more bits into view while that is no news."""
        for _ in range(_WIDENINGS):
            self._telling |= visible
            if self._narrow(self._exits_seen_by(self._telling), self._telling):
                return True
            visible = self._tested_to_set(self._telling)
        self._telling |= visible
        return False

    def _having_or_sparing(self, milestone: int) -> Sets:
        space, without, goal = self.space, self.lemmas.landmarks.without(milestone), reached(self.space, milestone)
        return {vertex: space.true if without.allows(vertex, states) else goal for vertex, states in self.exits.items()}

    def _narrow(self, seeds: Sets, visible: int) -> bool:
        """Keeps only the states that might reach the seeds, judging by the visible bits. True if that is news."""
        lemmas = self.lemmas
        with self.space.budget.at_most(_ONE_NARROWING):
            sets = BackwardFixpoint(
                self.graph, seeds, Abstraction(self._cheaply(visible), within=self.exits)
            ).complete()
            narrowed = {vertex: states & sets[vertex] for vertex, states in lemmas.candidates.items()}
            if narrowed != lemmas.candidates and self._is_worth_pruning(sets):
                # A lemma stands as it was if it has nothing to do with what is now lost.
                alike = len({sets[vertex] for vertex in self.exits}) == 1
                touched = lemmas.named_by(sets)
                lemmas.keep_only(lambda lemma: alike and not lemma.bits & touched)
                lemmas.candidates = narrowed
                return True
        return False

    def _is_worth_pruning(self, sets: Sets) -> bool:
        """Each bit that the candidates name makes later lemmas dearer, so at first unreachable states are left in.

        Those of a key are not, as nothing else tells a lemma that a key once gained is still there.
        """
        named = self.lemmas.named_by(sets)
        of_a_key = named.bit_count() <= _BITS_OF_A_KEY and bool(named & ~self.graph.lasting)
        return of_a_key or self.thorough or self.lemmas.may_be_outside(sets)

    def _exits_seen_by(self, visible: int) -> Sets:
        hidden = ~self._cheaply(visible)
        return {v: self.space.simplified(s, self.space.support(s) & hidden, 0) for v, s in self.exits.items()}

    def _cheaply(self, visible: int) -> int:
        """Scarce tested are left to the reserves at first, as seeing one means counting all that moves it."""
        scarce = () if self.thorough else self.lemmas.scarce
        return self.search.closed(visible & ~self.space.layout.mask(counter.slot for counter in scarce))

    def _tested_to_set(self, bits: int) -> int:
        """A lemma doesn't name the assumed milestones that shut its way, yet states are lost only when they are set."""
        guards = (step.guard for step in self.lemmas.steps if step.change.mask & bits & self.graph.lasting)
        return self.lemmas.named_by(dict(enumerate(guards)))

"""Serializable subgoals: where a large loop can be left, worked out one milestone at a time.

Taken whole, "can get out" must describe every combination of finished and unfinished quests, most of which play
can't bring about. Instead, each lasting flag gets a small lemma, in the order that walks first set them: from any
state that play can be in, with the earlier milestones set, this one can be set too. The last lemma is the way out.

A lemma that fails may show that some states are lost for good. The lemmas are then about the states that remain,
and once the last one holds, those are exactly the states that can get out.
"""

from functools import partial, reduce
from operator import or_

from bookc.compiler.proof.bdd.assumption import reached
from bookc.compiler.proof.bdd.backward import Abstraction, BackwardFixpoint
from bookc.compiler.proof.bdd.state_space import bits_in
from bookc.compiler.proof.liveness.dead_states import DeadStatePruning
from bookc.compiler.proof.liveness.landmarks import Clauses, follows
from bookc.compiler.proof.liveness.lemmas import Lemmas, Sets
from bookc.compiler.proof.liveness.loops import Lemma, Loop
from bookc.compiler.proof.liveness.reserves import WAY_OUT
from bookc.compiler.proof.liveness.stale_bits import candidates_in_real_play

_ONE_LEMMA = 0.01
_FIRST_DETOURS = 0.001
_WAY_HOME = 0.02
_HOMES_TRIED = 3


class MilestoneLemmas:
    """`exits` holds, for each vertex of the loop, the states that can leave it at once, to good purpose."""

    def __init__(self, loop: Loop, exits: Sets) -> None:
        self.loop, self.graph, self.space, self.exits = loop, loop.graph, loop.space, exits
        self.lemmas = Lemmas(loop, exits)
        self.reserves, self._steps = self.lemmas.reserves, self.lemmas.steps
        self._failed: dict[int, Lemma] = {}
        self._pruning = DeadStatePruning(self.lemmas)

    def ways_out(self) -> Sets | None:
        """Exact for the states that play can be in. None if the lemmas don't settle it."""
        lemmas, pruning, at_first = self.lemmas, self._pruning, self.lemmas.candidates
        milestones = self.loop.milestones(self.exits.values())
        unexamined, call = list(reversed(milestones)), self.loop.context.call
        while True:
            home = self._way_home()
            if lemmas.home is not None and home != lemmas.home:
                lemmas.known.clear()
            lemmas.home = home
            untouched = lemmas.candidates is at_first and not self.reserves.kept
            if home is None and untouched and (sets := call("round-trips", partial(self._by_round_trips, milestones))):
                return sets
            if pruning.give_up_on_spoilt(unexamined):
                continue
            assumed = self._chain(milestones)
            if assumed is None:
                continue
            last = lemmas.prove(WAY_OUT, self.exits, assumed, self.graph.lasting)
            if self._keep_reserve(WAY_OUT, last):
                continue
            if (last := self._by_detours(last)).holds:
                return candidates_in_real_play(self.lemmas)
            if not pruning.by_the_exits(last.bits):
                if pruning.thorough:
                    return None
                pruning.thorough = True
                lemmas.keep_only(lambda lemma: lemma.holds)

    def _by_detours(self, last: Lemma) -> Lemma:
        """At first with no return to a choice that has been made, whose guard would bring its counters into view."""
        shares = (_ONE_LEMMA, 1) if self._pruning.thorough else (_FIRST_DETOURS, _FIRST_DETOURS)
        for left_alone, share in zip((reduce(or_, last.assumes, 0), 0), shares, strict=True):
            if not last.holds:
                with self.space.budget.at_most(share):
                    last = self.lemmas.prove(WAY_OUT, self.exits, last.assumes, left_alone)
        return last

    def within_reserves(self) -> Sets:
        """For when the lemmas have failed. The last gate on each counter tends to rule out the most."""
        for counter in self.reserves.scarce:
            if counter in self.lemmas.scarce:
                bits = self.lemmas.counting.bits(counter)
                testing = (step for step in reversed(self._steps) if self.space.support(step.guard) & bits)
                gates = [WAY_OUT, *(step.change.mask & self.graph.lasting for step in testing)]
                for gate in gates:
                    if self.reserves.keep_for(gate, counter) is not None:
                        break
        return candidates_in_real_play(self.lemmas)

    def ignoring_counters(self) -> Sets:
        self._pruning.ignoring_counters(self.loop.milestones(self.exits.values()))
        return candidates_in_real_play(self.lemmas)

    def _by_round_trips(self, milestones: list[int]) -> Sets | None:
        """Where play can go astray: if it can always get out from one haven, it need only come there, or get out."""
        haven = max(self.exits, key=lambda vertex: len(self.graph.steps_from[vertex]))
        if not self._gets_out_from(haven, milestones):
            return None
        seeds = {**self.exits, haven: self.space.true}
        return BackwardFixpoint(self.graph, seeds, Abstraction(within=self.exits)).complete()

    def _gets_out_from(self, haven: int, milestones: list[int]) -> bool:
        """Each lemma brings play back to the haven. Walks need not have done so, and may have gone in another order."""
        lemmas, assumed = self.lemmas, frozenset[int]()
        while not lemmas.round_trip(self.exits, assumed, self.graph.lasting, haven):
            before = assumed
            for milestone in milestones:
                goal = {haven: reached(self.space, milestone)}
                if milestone not in assumed and lemmas.round_trip(
                    goal, assumed, self.loop.other_quests(milestone), haven
                ):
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
        candidates = self.lemmas.candidates
        view = Abstraction(within=self.exits, left_alone=self.graph.lasting, only_if=self.reserves.only_if)
        sets = BackwardFixpoint(self.graph, {home: candidates[home]}, view).complete()
        astray = {v: left for v, states in candidates.items() if (left := states & ~sets[v]).satisfiable()}
        return not any(
            (states & self.lemmas.landmarks.doors[vertex]).satisfiable() for vertex, states in astray.items()
        )

    def _chain(self, milestones: list[int]) -> Clauses | None:
        """The milestones that can always be reached. None if the candidates have narrowed, and it must begin again."""
        self._failed.clear()
        assumed, left = frozenset[int](), milestones
        while True:
            before, left = self._easy_ones(left, assumed)
            if (further := self._hard_ones(left, before)) is None or further == before:
                return further
            assumed, left = further, [milestone for milestone in left if milestone not in further]

    def _hard_ones(self, left: list[int], assumed: Clauses) -> Clauses | None:
        """Gives way to the easy ones after any success, as a failure may be only for want of one of those."""
        missable, at_first = set[int](), assumed
        for milestone in left:
            lemma = self._standing(milestone, assumed)
            if lemma is None:
                lemma = self._straight_to(milestone, assumed)
                if self._keep_reserve(milestone, lemma):
                    return None
                if not lemma.holds and assumed != at_first:
                    return assumed
                if not lemma.holds and not self._lies_behind(milestone, missable):
                    lemma = self._by_any_way(milestone, lemma)
                self.lemmas.known[milestone] = lemma
                if not lemma.holds and self._pruning.give_up_on(milestone, lemma.bits):
                    return None
            if lemma.holds:
                assumed |= {milestone}
            else:
                missable.add(milestone)
        return assumed

    def _lies_behind(self, milestone: int, missable: set[int]) -> bool:
        """Then its lemma would prove one that has just failed."""
        return all(not missable.isdisjoint(self.lemmas.landmarks.in_all(bit)) for bit in bits_in(milestone))

    def _standing(self, milestone: int, assumed: Clauses) -> Lemma | None:
        lemma = self.lemmas.known.get(milestone)
        if lemma is None or lemma.holds:
            return lemma if lemma and lemma.assumes <= assumed else None
        return lemma if self._would_fail_again(milestone, lemma, assumed) else None

    def _would_fail_again(self, milestone: int, failed: Lemma, assumed: Clauses) -> bool:
        """A guess: so it would if nothing assumed since bears on it."""
        bearing = failed.bits | self.lemmas.landmarks.tested_for(self.loop.own_quest(milestone))
        return not failed.lacking and not any(each & bearing for each in assumed - failed.assumes)

    def _easy_ones(self, left: list[int], assumed: Clauses) -> tuple[Clauses, list[int]]:
        """Puts off each milestone that fails, as those that walks came to later may open the way or pay for it.

        Of those left, the ones that fail whatever play can afford come first, as they may be why the gates do.
        """
        while True:
            before, waiting, gates, failing, put_off = assumed, 0, 0, [], []
            for milestone in left:
                lemma = self._standing(milestone, assumed)
                if lemma is None and not self._waits_for(milestone, waiting, assumed):
                    lemma = self._likely_failure(milestone, assumed) or self._straight_to(
                        milestone, assumed, hasty=True
                    )
                if lemma and lemma.holds:
                    self.lemmas.known[milestone], assumed = lemma, assumed | {milestone}
                elif lemma is None or lemma is not self.lemmas.known.get(milestone):
                    waiting |= milestone
                    put_off.append(milestone)
                    if lemma and lemma.lacking:
                        gates |= milestone
                    elif lemma:
                        failing.append(milestone)
            left = put_off
            if assumed == before or not left:
                regardless = self.lemmas.landmarks.without(gates).loose
                return assumed, list(dict.fromkeys([each for each in failing if each & regardless] + left))

    def _waits_for(self, milestone: int, waiting: int, assumed: Clauses) -> bool:
        direct = self.lemmas.landmarks.direct
        return bool(waiting) and all(
            any(clause & waiting and not follows(clause, assumed) for clause in direct(bit))
            for bit in bits_in(milestone)
        )

    def _likely_failure(self, milestone: int, assumed: Clauses) -> Lemma | None:
        failed = self._failed.get(milestone)
        return failed if failed and self._would_fail_again(milestone, failed, assumed) else None

    def _straight_to(self, milestone: int, assumed: Clauses, hasty: bool = False) -> Lemma:
        """This is tried first, as a set that allows for every other quest on the way can be huge."""
        lemma = self._failed.get(milestone)
        if lemma is None or lemma.assumes != assumed or lemma.lacking:
            others = self.loop.other_quests(milestone)
            lemma = self.lemmas.attempt(milestone, assumed, others, hasty, _ONE_LEMMA) or Lemma(False, assumed, 0)
            if not lemma.holds:
                self._failed[milestone] = lemma
        return lemma

    def _by_any_way(self, milestone: int, failed: Lemma) -> Lemma:
        # Most lemmas that need other quests are false, so their share is small at first.
        share = _ONE_LEMMA if self._pruning.thorough else _FIRST_DETOURS
        return self.lemmas.attempt(milestone, failed.assumes, 0, False, share) or failed

    def _keep_reserve(self, gate: int, lemma: Lemma) -> bool:
        """Narrows the candidates to those with enough of what the lemma lacked. True if that is news."""
        for counter in lemma.lacking:
            restricted = self.loop.context.call("reserves", partial(self.reserves.keep_for, gate, counter))
            if restricted is not None:
                self.lemmas.forget_those_using(restricted)
                return True
        return False

"""Runs the proof's stages in order."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from bookc.compiler.checks.graph import StoryGraph
from bookc.compiler.proof.budget import Budget
from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.liveness.attractor import STOPS, WINS, Safety
from bookc.compiler.proof.liveness.live_states import (
    LiveStates,
    crossings,
    has_silent_loop,
    unwinnable_wait,
    ways_to_get_stuck,
)
from bookc.compiler.proof.model.flatten import flatten
from bookc.compiler.proof.model.program import Claim, Edge, Kind, Trace
from bookc.compiler.proof.model.terms import TRUE, Term
from bookc.compiler.proof.model.translate import Translator
from bookc.runtime.model import book as m

if TYPE_CHECKING:
    from bookc.compiler.proof.estimate.counter_effects import SignedCounter
    from bookc.compiler.proof.liveness.softlock_search import Shortfall

# Shares of the budget. Each stage leaves some for those after it, and passes on what it doesn't use.
_READING = 0.5
_WINNING = 0.35
_SHORTCUT = 0.05
_SQUANDERING = 0.1
_SABOTAGE = 0.12


class Prover:
    """The claims about one book, each shown, refuted or still open."""

    def __init__(self, translator: Translator, context: ProofContext) -> None:
        self.translator, self.context = translator, context
        self.book, self.budget = translator.book, context.budget
        self._safety = Safety(context)
        self.finishing: LiveStates | None = None
        self.cannot_finish = False
        self._if_always: dict[int, LiveStates] = {}
        self.soft_locks: list[Claim] | None = None
        """None until it is known where play can finish."""
        self.some_soft_locks: list[Claim] = []
        """Those that were found without knowing that."""
        self.shortfalls: dict[Claim, Shortfall] = {}
        self.scarce: list[SignedCounter] = []
        """If it isn't known where play can finish: the counters that are likely to be why."""
        self.unwinnable: Claim | None = None
        self._found_unwinnable: Claim | None = None
        self.goals_missed: Claim | None = None
        self._winnable_while = TRUE

    @staticmethod
    def prepare(graph: StoryGraph, budget: Budget) -> "Prover | None":
        """None if the book is too large even to lay out."""
        budget.fit(len(graph.book.entry_by_id), sum(page.map is not None for page in graph.book.pages))
        budget.doing = "laying out the book"
        with budget.at_most(_READING):
            translator = Translator(graph)
            return Prover(translator, ProofContext(flatten(translator, budget), budget))
        return None

    def claim(self, kind: Kind, about: object) -> Claim:
        """What no link leads to was never laid out, and so is refuted."""
        return self.context.program.claims.get((kind, about)) or Claim(kind, about, refuted=True)

    def claims(self, *kinds: Kind) -> list[Claim]:
        return [claim for claim in self.context.program.claims.values() if claim.kind in kinds]

    def decide(self, claims: Iterable[Claim]) -> None:
        self.budget.doing = "finding what can be read"
        with self.budget.at_most(_READING):
            self.context.decide(list(claims))

    def decide_everything(self, also: Iterable[Claim] = (), winnable_while: m.Condition | None = None) -> None:
        """With `winnable_while`, the book must be winnable wherever that holds, whether it promises to be or not."""
        context, budget = self.context, self.budget
        self.decide([*context.program.claims.values(), *ways_to_get_stuck(context), *also])
        promised = any(promise.never is None for promise in self.book.promises)
        if promised or winnable_while:
            budget.doing = "finding where the book can be won"
            with budget.at_most(_WINNING):
                winning = LiveStates(self._safety, WINS, context.program.last_resorts, self._find_unwinnable)
                if promised:
                    self.unwinnable = self._hopeless(winning, TRUE)
                if winnable_while:
                    self._winnable_while = self.translator.condition(winnable_while, None)
                    self.goals_missed = self._hopeless(winning, self._winnable_while)
                self._decide_by(winning, [claim for claim in (self.unwinnable, self.goals_missed) if claim])
        if self._found_unwinnable and (self.unwinnable is None or self.unwinnable.is_open):
            self.unwinnable = self._found_unwinnable
        budget.doing = "finding where the book can be finished"
        can_sabotage = not context.program.is_campaign
        with budget.leaving(_SABOTAGE * can_sabotage):
            self._decide_finishing()
        budget.doing = "playing to lose"
        if can_sabotage and promised and (self.unwinnable is None or self.unwinnable.is_open):
            with budget.at_most(_SABOTAGE / 2):
                self._sabotage_winning()
        if can_sabotage and (self.soft_locks is None or any(claim.is_open for claim in self.soft_locks)):
            with budget.at_most(_SABOTAGE):
                self._sabotage_finishing()

    def _decide_finishing(self) -> None:
        context = self.context
        if self.unwinnable and self.unwinnable.refuted and not has_silent_loop(context.program):
            # Wherever play waits it can be won, and it always comes to wait or to a stop.
            self.soft_locks = []
            return
        if self.asks and self._always_finishes(self.live_if_always(0)):
            self.soft_locks = []
            return
        self.finishing = LiveStates(self._safety, STOPS, context.program.last_resorts, self._find_soft_locks)
        self.cannot_finish = not self.finishing.hold(context.program.start, context.layout.start)
        self.soft_locks = crossings(self.finishing)
        self._decide_by(self.finishing, self.soft_locks)
        if (missed := self.goals_missed) and missed.goals and any(lock.shown_by for lock in self.soft_locks):
            assert isinstance(missed.about, LiveStates)
            self.goals_missed = unwinnable_wait(missed.about, self._winnable_while, self.finishing)
            context.decide([self.goals_missed])

    def _decide_by(self, live: LiveStates, claims: list[Claim]) -> None:
        self._squander(live, claims)
        self.context.decide(claims, watched=True)

    def _squander(self, live: LiveStates, claims: list[Claim]) -> None:
        self.context.playthroughs.watch(claims, self.context.holds)
        if live.reserves:
            from bookc.compiler.proof.explore.wasteful_play import WastefulPlayer

            with self.budget.at_most(_SQUANDERING):
                WastefulPlayer(live).show(claims)

    def _find_unwinnable(self, too_hopeful: LiveStates) -> None:
        """Where even these give no hope, there is none. But that they always do would prove nothing."""
        if not self._found_unwinnable and any(promise.never is None for promise in self.book.promises):
            claim = self._hopeless(too_hopeful, TRUE)
            self._squander(too_hopeful, [claim])
            self._found_unwinnable = claim if claim.shown_by else None

    def _find_soft_locks(self, too_hopeful: LiveStates) -> None:
        """A move that leaves even these is a soft-lock if some game does finish from just before it."""
        from bookc.compiler.proof.explore.wasteful_play import WastefulPlayer

        found, wasteful_player = self.some_soft_locks, WastefulPlayer(too_hopeful)

        def unreported(claims: list[Claim]) -> list[Claim]:
            reported = {claim.about for claim in found}
            return [claim for claim in claims if claim.about not in reported]

        claims = unreported(crossings(too_hopeful))
        # A game that finishes could finish from each of its steps.
        if claims and (game := wasteful_player.finished(self.context.playthroughs.origin)):
            for claim in claims:
                if trace := self.context.first_to_show(claim, game):
                    found.append(self._shown("soft-lock", claim.about, trace))
        self._squander(too_hopeful, claims := unreported(claims))
        for claim in claims:
            if (trace := claim.shown_by) and wasteful_player.can_finish(trace):
                found.append(self._shown("soft-lock", claim.about, trace))

    def _sabotage_winning(self) -> None:
        from bookc.compiler.proof.liveness.softlock_search import SoftLockSearch

        search = SoftLockSearch(self.context, WINS)
        if trace := search.hopeless_wait():
            self.unwinnable = self._shown("winnable", search, trace)

    def _sabotage_finishing(self) -> None:
        from bookc.compiler.proof.liveness.softlock_search import SoftLockSearch

        search = SoftLockSearch(self.context, STOPS)
        self.scarce = search.scarce()
        settled = {claim.about for claim in self.soft_locks or () if not claim.is_open}
        settled.update(claim.about for claim in self.some_soft_locks)
        for before, move, after in search.points_of_no_return(apart_from=settled):
            self.some_soft_locks.append(claim := self._shown("soft-lock", move, before))
            if shortfall := search.shortfall(before, after):
                self.shortfalls[claim] = shortfall

    def _shown(self, kind: Kind, about: object, trace: Trace) -> Claim:
        return Claim(kind, about, [(trace.point, self.context.space.just(trace.state))], shown_by=trace)

    @cached_property
    def asks(self) -> dict[int, list[Edge]]:
        """The answers to each question that is put to the table, by its point."""
        asks: dict[int, list[Edge]] = {}
        for edges in self.context.program.edges_from:
            for edge in edges:
                if edge.move and edge.move.kind == "table":
                    asks.setdefault(edge.source, []).append(edge)
        return asks

    def answer_if_always(self, extreme: int, point: int) -> Edge:
        # An `each` does come to an end.
        return self.asks[point][0 if point in self.context.program.rounds else extreme]

    def live_if_always(self, extreme: int) -> LiveStates:
        """Where play can finish if the table always gives its lowest answer (0), or its highest (-1)."""
        if extreme not in self._if_always:
            fixed = {self.answer_if_always(extreme, point) for point in self.asks}
            others = {edge for edges in self.asks.values() for edge in edges} - fixed
            self._if_always[extreme] = LiveStates(self._safety, STOPS, others | self.context.program.last_resorts)
        return self._if_always[extreme]

    def _always_finishes(self, live: LiveStates) -> bool:
        """If play can always finish even so, it can with a free choice of answers, and that needs no fixpoint."""
        if not live.hold(self.context.program.start, self.context.layout.start):
            return False
        claims = crossings(live)
        with self.budget.at_most(_SHORTCUT):
            self.context.decide(claims)
        return all(claim.refuted for claim in claims)

    def _hopeless(self, winning: LiveStates, applies: Term) -> Claim:
        origin = self.context.playthroughs.origin
        if not winning.hold(origin.point, origin.state):
            return Claim("winnable", winning, shown_by=origin)
        return unwinnable_wait(winning, applies)

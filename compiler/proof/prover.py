"""Asks the proof's questions in order: what can be read, where the book can be won, and where it can be finished."""

from collections.abc import Iterable
from functools import cached_property

from bookc.compiler.checks.graph import StoryGraph
from bookc.compiler.proof import scheduler
from bookc.compiler.proof.budget import Budget
from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.liveness.attractor import STOPS, WINS
from bookc.compiler.proof.liveness.claims import (
    crossings,
    has_silent_loop,
    unwinnable,
    unwinnable_wait,
    ways_to_get_stuck,
)
from bookc.compiler.proof.liveness.live_states import CertainLosses, LiveStates
from bookc.compiler.proof.model.flatten import Flattener
from bookc.compiler.proof.model.program import Claim, Edge, Kind
from bookc.compiler.proof.model.terms import TRUE
from bookc.compiler.proof.model.translate import Translator
from bookc.compiler.proof.schedule import Schedule
from bookc.runtime.model import book as m

# Shares of the budget. Each question leaves some for those after it, and passes on what it doesn't use.
_READING = 0.5
_WINNING = 0.35
_SHORTCUT = 0.05
_LOST_PLAY = 0.12


class Prover:
    """The claims about one book, each shown, refuted or still open."""

    def __init__(self, translator: Translator, context: ProofContext) -> None:
        self.translator, self.context = translator, context
        self.book, self.budget = translator.book, context.budget
        self.finishing: LiveStates | None = None
        self.cannot_finish = False
        self.soft_locks: list[Claim] | None = None
        """None until it is known where play can finish."""
        self.certain = CertainLosses("soft-lock")
        """The soft-locks that were found without knowing that."""
        self.unwinnable: Claim | None = None
        self.goals_missed: Claim | None = None
        self._if_always: dict[int, LiveStates] = {}
        self._winnable_while = TRUE

    @staticmethod
    def prepare(graph: StoryGraph, budget: Budget, schedule: Schedule) -> "Prover | None":
        """None if the book is too large even to lay out."""
        budget.fit(len(graph.book.entry_by_id), sum(page.map is not None for page in graph.book.pages))
        budget.doing = "laying out the book"
        with budget.at_most(_READING):
            translator = Translator(graph)
            program = _flattener_for(graph.book)(translator, budget).flattened()
            return Prover(translator, ProofContext(program, budget, schedule))
        return None

    def claim(self, kind: Kind, about: object) -> Claim:
        """What no link leads to was never laid out, and so is refuted."""
        return self.context.program.claims.get((kind, about)) or Claim(kind, about, refuted=True)

    def claims(self, *kinds: Kind) -> list[Claim]:
        return [claim for claim in self.context.program.claims.values() if claim.kind in kinds]

    def decide(self, claims: Iterable[Claim]) -> None:
        self.budget.doing = "finding what can be read"
        with self.budget.at_most(_READING):
            scheduler.decide(self.context, list(claims))

    def decide_everything(self, also: Iterable[Claim] = (), winnable_while: m.Condition | None = None) -> None:
        """With `winnable_while`, the book must be winnable wherever that holds, whether it promises to be or not."""
        context, budget, winning = self.context, self.budget, None
        self.decide([*context.program.claims.values(), *ways_to_get_stuck(context), *also])
        promised, waits = any(promise.never is None for promise in self.book.promises), CertainLosses("winnable")
        if promised or winnable_while:
            budget.doing = "finding where the book can be won"
            winning = LiveStates(context, WINS, context.program.last_resorts, waits if promised else None)
            with budget.at_most(_WINNING):
                self._decide_winning(winning.work_out(), promised, winnable_while)
        budget.doing = "finding where the book can be finished"
        with budget.leaving(0 if context.program.is_campaign else _LOST_PLAY):
            self._decide_finishing()
        budget.doing = "playing to lose"
        if winning and (self.unwinnable is None or self.unwinnable.is_open):
            with budget.at_most(_LOST_PLAY / 2):
                winning.play_to_lose()
            self.unwinnable = next(iter(waits.claims), self.unwinnable)
        if self.finishing and (self.soft_locks is None or any(claim.is_open for claim in self.soft_locks)):
            with budget.at_most(_LOST_PLAY):
                self.finishing.play_to_lose()

    def _decide_winning(self, winning: LiveStates, promised: bool, winnable_while: m.Condition | None) -> None:
        if promised:
            self.unwinnable = unwinnable(winning, TRUE)
        if winnable_while:
            self._winnable_while = self.translator.condition(winnable_while, None)
            self.goals_missed = unwinnable(winning, self._winnable_while)
        self._decide_leaving(winning, [claim for claim in (self.unwinnable, self.goals_missed) if claim])

    def _decide_finishing(self) -> None:
        context = self.context
        if self.unwinnable and self.unwinnable.refuted and not has_silent_loop(context.program):
            # Wherever play waits it can be won, and it always comes to wait or to a stop.
            self.soft_locks = []
            return
        if self.asks and self._always_finishes(self.live_if_always(0)):
            self.soft_locks = []
            return
        self.finishing = LiveStates(context, STOPS, context.program.last_resorts, self.certain)
        self.cannot_finish = not self.finishing.work_out().hold(context.program.start, context.layout.start)
        self.soft_locks = crossings(self.finishing)
        self._decide_leaving(self.finishing, self.soft_locks)
        if (missed := self.goals_missed) and missed.goals and any(lock.shown_by for lock in self.soft_locks):
            assert isinstance(missed.about, LiveStates)
            self.goals_missed = unwinnable_wait(missed.about, self._winnable_while, self.finishing)
            scheduler.decide(context, [self.goals_missed])

    def _decide_leaving(self, live: LiveStates, claims: list[Claim]) -> None:
        live.waste(claims)
        scheduler.decide(self.context, claims)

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
            without = {
                edge for edges in self.asks.values() for edge in edges
            } - fixed | self.context.program.last_resorts
            self._if_always[extreme] = LiveStates(self.context, STOPS, without).work_out()
        return self._if_always[extreme]

    def _always_finishes(self, live: LiveStates) -> bool:
        """If play can always finish even so, it can with a free choice of answers, and that needs no fixpoint."""
        if not live.hold(self.context.program.start, self.context.layout.start):
            return False
        claims = crossings(live)
        with self.budget.at_most(_SHORTCUT):
            scheduler.decide(self.context, claims)
        return all(claim.refuted for claim in claims)


def _flattener_for(book: m.Book) -> type[Flattener]:
    if book.board is None:
        return Flattener
    from bookc.compiler.proof.model.flatten_board import BoardFlattener  # It loads the interpreter.

    return BoardFlattener

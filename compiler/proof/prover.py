"""Runs the proof's stages in order."""

from collections.abc import Iterable
from functools import cached_property

from bookc.compiler.graph import StoryGraph
from bookc.compiler.proof.budget import Budget
from bookc.compiler.proof.engine import Engine
from bookc.compiler.proof.finishing import Prospects, crossings, has_silent_loop, hopeless_wait, ways_to_get_stuck
from bookc.compiler.proof.flatten import flatten
from bookc.compiler.proof.program import ENDED, STUCK, WON, Claim, Edge, Kind
from bookc.compiler.proof.terms import TRUE, Term
from bookc.compiler.proof.translate import Translator
from bookc.runtime import model as m

# Shares of the budget. Each stage leaves some for those after it, and passes on what it doesn't use.
_READING = 0.5
_WINNING = 0.35
_SHORTCUT = 0.05


class Proof:
    """The claims about one book, each shown, refuted or still open."""

    def __init__(self, translator: Translator, engine: Engine) -> None:
        self.translator, self.engine = translator, engine
        self.book, self.budget = translator.book, engine.budget
        self.finishing: Prospects | None = None
        self.cannot_finish = False
        self._if_always: dict[int, Prospects] = {}
        self.soft_locks: list[Claim] | None = None
        """None until it is known where play can finish."""
        self.unwinnable: Claim | None = None
        self.goals_missed: Claim | None = None

    @staticmethod
    def prepare(graph: StoryGraph, budget: Budget) -> "Proof | None":
        """None if the book is too large even to lay out."""
        budget.doing = "laying out the book"
        with budget.at_most(_READING):
            translator = Translator(graph)
            return Proof(translator, Engine(flatten(translator, budget), budget))
        return None

    def claim(self, kind: Kind, about: object) -> Claim:
        """What no link leads to was never laid out, and so is refuted."""
        return self.engine.program.claims.get((kind, about)) or Claim(kind, about, refuted=True)

    def claims(self, *kinds: Kind) -> list[Claim]:
        return [claim for claim in self.engine.program.claims.values() if claim.kind in kinds]

    def decide(self, claims: Iterable[Claim]) -> None:
        self.budget.doing = "finding what can be read"
        with self.budget.at_most(_READING):
            self.engine.decide(list(claims))

    def decide_everything(self, also: Iterable[Claim] = (), winnable_while: m.Condition | None = None) -> None:
        """With `winnable_while`, the book must be winnable wherever that holds, whether it promises to be or not."""
        engine, budget = self.engine, self.budget
        self.decide([*engine.program.claims.values(), *ways_to_get_stuck(engine), *also])
        promised = any(promise.never is None for promise in self.book.promises)
        if promised or winnable_while:
            budget.doing = "finding where the book can be won"
            with budget.at_most(_WINNING):
                winning = Prospects(engine, [WON], engine.program.last_resorts)
                if promised:
                    self.unwinnable = self._hopeless(winning, TRUE)
                if winnable_while:
                    self.goals_missed = self._hopeless(winning, self.translator.condition(winnable_while, None))
                engine.decide([claim for claim in (self.unwinnable, self.goals_missed) if claim])
        budget.doing = "finding where the book can be finished"
        with budget.at_most(1):
            if self.unwinnable and self.unwinnable.refuted and not has_silent_loop(engine.program):
                # Wherever play waits it can be won, and it always comes to wait or to a stop.
                self.soft_locks = []
                return
            if self.asks and self._always_finishes(self.prospects_if_always(0)):
                self.soft_locks = []
                return
            self.finishing = Prospects(engine, [WON, ENDED, STUCK], engine.program.last_resorts)
            self.cannot_finish = not self.finishing.hold(engine.program.start, engine.layout.start)
            self.soft_locks = crossings(self.finishing)
            engine.decide(self.soft_locks)

    @cached_property
    def asks(self) -> dict[int, list[Edge]]:
        """The answers to each question that is put to the table, by its point."""
        asks: dict[int, list[Edge]] = {}
        for edges in self.engine.program.edges_from:
            for edge in edges:
                if edge.move and edge.move.kind == "table":
                    asks.setdefault(edge.source, []).append(edge)
        return asks

    def answer_if_always(self, extreme: int, point: int) -> Edge:
        # An `each` does come to an end.
        return self.asks[point][0 if point in self.engine.program.rounds else extreme]

    def prospects_if_always(self, extreme: int) -> Prospects:
        """Where play can finish if the table always gives its lowest answer (0), or its highest (-1)."""
        if extreme not in self._if_always:
            fixed = {self.answer_if_always(extreme, point) for point in self.asks}
            others = {edge for edges in self.asks.values() for edge in edges} - fixed
            self._if_always[extreme] = Prospects(
                self.engine, [WON, ENDED, STUCK], others | self.engine.program.last_resorts
            )
        return self._if_always[extreme]

    def _always_finishes(self, prospects: Prospects) -> bool:
        """If play can always finish even so, it can with a free choice of answers, and that needs no fixpoint."""
        if not prospects.hold(self.engine.program.start, self.engine.layout.start):
            return False
        claims = crossings(prospects)
        with self.budget.at_most(_SHORTCUT):
            self.engine.decide(claims)
        return all(claim.refuted for claim in claims)

    def _hopeless(self, winning: Prospects, applies: Term) -> Claim:
        origin = self.engine.walker.origin
        if not winning.hold(origin.point, origin.state):
            return Claim("winnable", winning, shown_by=origin)
        return hopeless_wait(winning, applies)

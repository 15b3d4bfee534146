"""Decides claims: walks show what they can, and searches settle the rest."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from bookc.compiler.proof.budget import Budget
from bookc.compiler.proof.concrete import Layout
from bookc.compiler.proof.program import Claim, Edge, Program, StateSet, Trace
from bookc.compiler.proof.terms import Term
from bookc.compiler.proof.walks import Walker

if TYPE_CHECKING:
    from bookc.compiler.proof.search import Search
    from bookc.compiler.proof.symbolic import Space

_ONE_QUESTION = 0.25
_KNOWN_AT_A_VERTEX = 8


class Engine:
    def __init__(self, program: Program, budget: Budget) -> None:
        self.program, self.budget = program, budget
        self.layout = Layout(program.slots)
        self.walker = Walker(program, self.layout, budget)
        self.dead_edges: set[Edge] = set()
        self._possible: set[int] | None = None

    @cached_property
    def space(self) -> "Space":
        # Many books are settled by walks alone, and never load the decision diagrams.
        from bookc.compiler.proof.ordering import bit_order
        from bookc.compiler.proof.symbolic import Space

        return Space(self.layout, bit_order(self.program, self.layout), self.budget)

    def holds(self, condition: Term | StateSet, state: int) -> bool:
        if isinstance(condition, Term):
            return bool(self.layout.function(condition)(state))
        self.budget.spend(10)
        return self.space.contains(self.space.condition(condition), state)

    def possible_points(self) -> set[int]:
        """Those that no refuted claim has cut off from the start."""
        if self._possible is None:
            self.budget.spend(len(self.program.edges_from))
            possible, pending = {self.program.start}, [self.program.start]
            while pending:
                for edge in self.program.edges_from[pending.pop()]:
                    if edge.target not in possible and edge not in self.dead_edges:
                        possible.add(edge.target)
                        pending.append(edge.target)
            self._possible = possible
        return self._possible

    def decide(self, claims: Sequence[Claim], together: bool = False) -> None:
        """Shows or refutes each claim, or leaves it open when its share of the budget runs out.

        Claims about the same variables share a search; `together` makes them all share one.
        """
        self.walker.watch(claims, self.holds)
        if not self.walker.known:
            self.walker.adopt(self.walker.origin)
        if open_claims := self._still_open(claims):
            with self.budget.at_most(_ONE_QUESTION):
                self.walker.wander(patience=50 + 3 * len(self.program.edges_from))
            if open_claims := self._still_open(open_claims):
                self._search_for(open_claims, together)

    def _still_open(self, claims: Sequence[Claim]) -> list[Claim]:
        open_claims = [claim for claim in claims if claim.is_open]
        self.budget.spend(len(claims))
        possible = self.possible_points() if open_claims else set()
        for claim in open_claims:
            claim.refuted = not any(point in possible for point, _ in claim.goals)
        return [claim for claim in open_claims if claim.is_open]

    def _search_for(self, claims: list[Claim], together: bool) -> None:
        from bookc.compiler.proof.reduce import Reduced
        from bookc.compiler.proof.search import Search

        possible, vertex = self.possible_points(), {claim: -index for index, claim in enumerate(claims, 1)}
        targets = {vertex[claim]: [goal for goal in claim.goals if goal[0] in possible] for claim in claims}
        search = Search(Reduced(self.program, self.space, targets, possible, self.dead_edges))
        known = _Known(search, self.walker)
        while claims:
            # What lies behind a dead arm then falls without a search of its own.
            nearest = [
                claim for claim in claims if any(point in self.walker.known for point, _ in claim.goals)
            ] or claims
            batches = defaultdict(list)
            for claim in nearest:
                batches[together or search.named_by(vertex[claim])].append(claim)
            for batch in batches.values():
                with self.budget.at_most(_ONE_QUESTION):
                    self._settle(batch, vertex, search, known)
            tried = set(nearest)
            claims = self._still_open([claim for claim in claims if claim not in tried])

    def _settle(self, batch: list[Claim], vertex: dict[Claim, int], search: "Search", known: "_Known") -> None:
        while batch := [claim for claim in batch if claim.is_open]:
            trace = search.find([vertex[claim] for claim in batch], known.by_vertex())
            if trace is None:
                for claim in batch:
                    claim.refuted = True
                    if claim.edges:
                        self.dead_edges.update(claim.edges)
                        self._possible = None
            else:
                self.walker.adopt(trace)
                assert not all(claim.is_open for claim in batch)
                self.walker.wander(patience=100)


class _Known:
    """The walker's playthroughs by the vertices of a reduced graph, where a search may meet them."""

    def __init__(self, search: "Search", walker: Walker) -> None:
        self.graph, self.walker = search.graph, walker
        self._by_vertex: dict[int, list[Trace]] = defaultdict(list)
        self._taken_in = 0

    def by_vertex(self) -> dict[int, list[Trace]]:
        for trace in self.walker.discoveries[self._taken_in :]:
            if (vertex := self.graph.vertex_of(trace.point)) is not None:
                kept = self._by_vertex[vertex]
                # The first stays, as at the start's vertex it is the start itself.
                if len(kept) == _KNOWN_AT_A_VERTEX:
                    del kept[1]
                kept.append(trace)
        self._taken_in = len(self.walker.discoveries)
        return self._by_vertex

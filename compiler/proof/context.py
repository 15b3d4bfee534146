"""Decides claims: walks show what they can, and searches settle the rest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce
from operator import and_, or_
from typing import TYPE_CHECKING

from bookc.compiler.checks.graph import closure
from bookc.compiler.proof.budget import Budget
from bookc.compiler.proof.explore.beam_sweep import sweep
from bookc.compiler.proof.explore.greedy_play import GreedyPlayer
from bookc.compiler.proof.model.bit_layout import BitLayout
from bookc.compiler.proof.model.control_flow import ControlFlow
from bookc.compiler.proof.model.playthroughs import Playthroughs
from bookc.compiler.proof.model.program import Claim, Edge, Program, StateSet, Trace
from bookc.compiler.proof.model.terms import Term
from bookc.compiler.proof.refute.value_analysis import ValueAnalysis

if TYPE_CHECKING:
    from bookc.compiler.proof.bdd.reduced_graph import ReducedGraph
    from bookc.compiler.proof.bdd.state_space import StateSpace
    from bookc.compiler.proof.bdd.step_graph import StepGraph, Targets, UnreducedGraph
    from bookc.compiler.proof.campaign.methods import Campaign
    from bookc.compiler.proof.refute.cegar import CegarSearch

_FIRST_WALKS = 0.15
_WORTH_OF_A_CLAIM = 30_000
_SWEEPING_AN_EDGE = 400
_SWEEPING_AGAIN = 40
_LEFT_BY_A_GOOD_SWEEP = 0.75
_REDUCING_AN_EDGE = 50
_UNREDUCED_QUESTIONS = 6

Batch = dict[Claim, int]
"""Claims, each with the target that stands for it."""


class ProofContext:
    def __init__(self, program: Program, budget: Budget) -> None:
        self.program, self.budget = program, budget
        self.layout = BitLayout(program.slots)
        self.playthroughs = Playthroughs(program, self.layout, budget)
        self.flow = ControlFlow(program)
        self._has_walked = False
        self.dead_edges: set[Edge] = set()
        self._possible: set[int] | None = None

    @cached_property
    def space(self) -> "StateSpace":
        # Many books are settled by walks alone, and never load the decision diagrams.
        from bookc.compiler.proof.bdd.state_space import StateSpace
        from bookc.compiler.proof.bdd.variable_order import bit_order

        return StateSpace(self.layout, bit_order(self.program, self.layout), self.budget)

    def holds(self, condition: Term | StateSet, state: int) -> bool:
        if isinstance(condition, Term):
            return bool(self.layout.function(condition)(state))
        self.budget.spend(10)
        return self.space.contains(self.space.condition(condition), state)

    def first_to_show(self, claim: Claim, trace: Trace) -> Trace | None:
        """The earliest step of a playthrough that meets one of the claim's goals."""
        goals = defaultdict(list)
        for point, condition in claim.goals:
            goals[point].append(condition)
        steps = trace.steps()
        return next((s for s in steps if any(self.holds(goal, s.state) for goal in goals.get(s.point, ()))), None)

    def possible_points(self) -> set[int]:
        """Those that no refuted claim has cut off from the start."""
        if self._possible is None:
            self.budget.spend(len(self.program.edges_from))
            edges_from, dead = self.program.edges_from, self.dead_edges
            self._possible = closure(
                [self.program.start], lambda point: [edge.target for edge in edges_from[point] if edge not in dead]
            )
        return self._possible

    @property
    def unreduced_allowance(self) -> int:
        """One question may cost about as much in the program as it stands as reducing the program would."""
        return _REDUCING_AN_EDGE * self.flow.edge_count

    def unreduced(self, targets: "Targets") -> "UnreducedGraph":
        from bookc.compiler.proof.bdd.step_graph import UnreducedGraph

        return UnreducedGraph(self.flow, self.space, targets, self.dead_edges)

    def search_for(self, targets: "Targets") -> "CegarSearch[ReducedGraph]":
        from bookc.compiler.proof.bdd.reduced_graph import ReducedGraph
        from bookc.compiler.proof.refute.cegar import CegarSearch

        possible, edges_from = self.possible_points(), self.program.edges_from
        cut_off = {edge for point, edges in enumerate(edges_from) if point not in possible for edge in edges}
        kept = {target: [goal for goal in goals if goal[0] in possible] for target, goals in targets.items()}
        return CegarSearch(ReducedGraph(self.flow, self.space, kept, self.dead_edges | cut_off), self.playthroughs)

    def decide(self, claims: Sequence[Claim], watched: bool = False) -> None:
        """Shows or refutes each claim, or leaves it open when its share of the budget runs out."""
        if self.program.is_campaign:
            claims, self._has_walked = self.modular.decide(claims), True
        elif not watched:
            self.playthroughs.watch(claims, self.holds)
        if not self._has_walked:
            self._has_walked = True
            with self.budget.at_most(_FIRST_WALKS):
                self._walk([claim for claim in self.still_open(claims) if claim.kind in ("entry", "arm")])
        if claims := self.still_open(claims):
            with self.budget.at_most_work(_UNREDUCED_QUESTIONS * self.unreduced_allowance):
                self._search_unreduced(claims)
        if claims := self.still_open(claims):
            from bookc.compiler.proof.scheduler import settle

            settle(self, claims)

    @cached_property
    def modular(self) -> "Campaign":
        from bookc.compiler.proof.campaign.methods import Campaign

        return Campaign(self)

    def _search_unreduced(self, claims: list[Claim]) -> None:
        """Stops at the first question that proves hard, since the program must then be reduced anyway."""
        from bookc.compiler.proof.refute.cegar import CegarSearch

        vertex = targets_for(claims)
        search = CegarSearch(self.unreduced({vertex[claim]: claim.goals for claim in claims}), self.playthroughs)
        for named, batch in self.batches(vertex, search.graph):
            with self.budget.at_most_work(self.unreduced_allowance):
                self.search(batch, named, search)
            if any(claim.is_open for claim in batch):
                return

    def batches(self, vertex: Batch, graph: "StepGraph") -> Iterator[tuple[int, Batch]]:
        """Claims about the same bits share a search."""
        claims = [claim for claim in vertex if claim.is_open]
        while claims:
            # What lies behind a dead arm then falls without a search of its own.
            nearest = [
                claim for claim in claims if any(point in self.playthroughs.known for point, _ in claim.goals)
            ] or claims
            batches: dict[int, Batch] = defaultdict(dict)
            for claim in nearest:
                # A promise has a goal wherever play waits, and what those share is what it is about.
                named = [self.space.support(step.guard) for step in graph.ways_into(vertex[claim]).from_elsewhere]
                batches[reduce(and_, named or [0]) or reduce(or_, named, 0)][claim] = vertex[claim]
            yield from batches.items()
            tried = set(nearest)
            claims = self.still_open([claim for claim in claims if claim not in tried])

    @cached_property
    def greedy_player(self) -> GreedyPlayer:
        return GreedyPlayer(self.playthroughs)

    def _walk(self, claims: list[Claim]) -> None:
        """Plays on while that shows enough claims, and enough are left, to be cheaper than searching for them."""
        if self.flow.runs_one_way:
            self.playthroughs.read_through()
            if any(claim.is_open for claim in claims):
                # Even for a few claims, as a search that meets a varied crowd nearby needn't go far.
                self._sweep(claims)
            if not self._worth(_SWEEPING_AN_EDGE, [claim for claim in claims if claim.is_open]):
                return
        self.playthroughs.remember(self.playthroughs.origin)
        while claims := [claim for claim in claims if claim.is_open]:
            spent = self.budget.spent
            self.greedy_player.play()
            self.playthroughs.wander(patience=200)
            left = [claim for claim in claims if claim.is_open]
            if self._worth(_SWEEPING_AN_EDGE, left):
                self._sweep(left)
            shown = sum(not claim.is_open for claim in claims)
            if min(shown, len(claims) - shown) * _WORTH_OF_A_CLAIM < self.budget.spent - spent:
                break

    def _sweep(self, claims: list[Claim]) -> None:
        """What the first crowd misses is mostly false. A crowd that is chosen for the rest does better."""
        sweep(self.playthroughs, self.flow, claims)
        if self._worth(_SWEEPING_AGAIN, claims := self.still_open(claims)):
            with self.budget.at_most_work(_SWEEPING_AN_EDGE * self.flow.edge_count):
                self.refute([claim for claim in claims if not self.possible_values.allow(claim)])
        while self._worth(_SWEEPING_AGAIN, claims := self.still_open(claims)):
            sweep(self.playthroughs, self.flow, claims)
            if sum(claim.is_open for claim in claims) > _LEFT_BY_A_GOOD_SWEEP * len(claims):
                break

    def _worth(self, work_an_edge: int, claims: list[Claim]) -> bool:
        """In a long book a search may have far to go, so each claim that a walk shows saves more."""
        edges = self.flow.edge_count
        return len(claims) * max(_WORTH_OF_A_CLAIM, edges) > work_an_edge * edges

    @cached_property
    def possible_values(self) -> ValueAnalysis:
        return ValueAnalysis(self.program, self.layout, self.flow, self.budget)

    def still_open(self, claims: Sequence[Claim]) -> list[Claim]:
        open_claims = [claim for claim in claims if claim.is_open]
        self.budget.spend(len(claims))
        possible = self.possible_points() if open_claims else set()
        for claim in open_claims:
            claim.refuted = not any(point in possible for point, _ in claim.goals)
        return [claim for claim in open_claims if claim.is_open]

    def search(self, batch: Batch, named: int, search: "CegarSearch[StepGraph]", rounds: int = 0) -> None:
        """With `rounds`, gives up after that many refinements."""
        while batch := {claim: vertex for claim, vertex in batch.items() if claim.is_open}:
            way = search.find(dict.fromkeys(batch.values(), self.space.true), named, rounds)
            if way == "unsure":
                break
            if way == "none":
                self.refute(batch)
            else:
                self.playthroughs.adopt(search.played(way), since=way.origin)
                assert not all(claim.is_open for claim in batch)

    def refute(self, claims: Iterable[Claim]) -> None:
        for claim in claims:
            claim.refuted = True
            self.rule_out(claim.edges)

    def rule_out(self, edges: Sequence[Edge]) -> None:
        """Play never takes these."""
        if not self.dead_edges.issuperset(edges):
            self.dead_edges.update(edges)
            self._possible = None


def targets_for(claims: Iterable[Claim]) -> Batch:
    return {claim: -index for index, claim in enumerate(claims, 1)}

"""The claims that walks and short searches leave, settled on the reduced graph by ever costlier methods."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from itertools import product

from bookc.compiler.proof.context import Batch, ProofContext, targets_for
from bookc.compiler.proof.estimate.delete_relaxation import DeleteRelaxation, is_spoilt, reached_in_turn, ways_to_avoid
from bookc.compiler.proof.estimate.ground_actions import GroundActions, PlanNode
from bookc.compiler.proof.estimate.numeric_relaxation import NumericRelaxation
from bookc.compiler.proof.explore.planner import Planner, PlanSearch
from bookc.compiler.proof.model.program import Claim
from bookc.compiler.proof.refute.cegar import StepPath
from bookc.compiler.proof.refute.mutexes import Mutexes

# Shares of the budget.
_GLANCE = 0.005
_FIRST_PLAN = 0.012
_ONE_GAME = 0.04
_ONE_QUESTION = 0.25

_FIRST_REFINEMENTS = 3
_CLAIMS_WORTH_A_GAME = 40

_Method = Callable[["_Reduction", Batch, int], None]


def settle(context: ProofContext, claims: Sequence[Claim]) -> None:
    """Each method is tried on every claim before the next is, so that one hard claim can't starve the easy ones."""
    reduction, avoided_in_vain = None, set[int]()
    for method in (_Reduction.cheaply, _Reduction.with_care, _Reduction.at_length, _Reduction.at_any_cost):
        tried = set[Claim]()
        while not tried.issuperset(claims := context.still_open(claims)):
            reduction = reduction or _Reduction(context, claims, avoided_in_vain)
            if not reduction.try_each(method, tried):
                reduction = None


class _Reduction:
    def __init__(self, context: ProofContext, claims: Sequence[Claim], avoided_in_vain: set[int]) -> None:
        self.context, self.budget, self._avoided_in_vain = context, context.budget, avoided_in_vain
        spent, vertex = self.budget.spent, targets_for(claims)
        self.search = context.search_for({vertex[claim]: claim.goals for claim in claims})
        self.graph = self.search.graph
        possible = DeleteRelaxation(self.graph, avoided=0).vertices
        context.refute(claim for claim in claims if vertex[claim] not in possible)
        causes_first = sorted((claim for claim in claims if claim.is_open), key=lambda claim: possible[vertex[claim]])
        self._vertex = {claim: vertex[claim] for claim in causes_first}
        self._cost = self.budget.spent - spent
        self._has_paired = self._is_stocked = False
        self._stock: PlanNode | None = None
        self._plans: dict[tuple[Claim, bool], PlanSearch] = {}
        self._failures = {
            (self._by_stocking_up, _FIRST_PLAN): 0,
            (self._by_games, _ONE_GAME): 0,
            (self._by_plan, _FIRST_PLAN): 0,
        }
        """For each way to look for a playthrough, with its share: how often it has failed since it last worked."""
        self._avoiding: dict[Claim, list[int]] = {}
        self._reached = cache(lambda avoided: DeleteRelaxation(self.graph, avoided).vertices)
        self._reached_closely = cache(partial(reached_in_turn, self.graph))

    def try_each(self, method: _Method, tried: set[Claim]) -> bool:
        """False if it stops early, as so much has gone on dead arms that the graph is best reduced without them."""
        budget, dead_edges, refuting = self.budget, self.context.dead_edges, 0
        untried = {claim: vertex for claim, vertex in self._vertex.items() if claim not in tried}
        for named, batch in self.context.batches(untried, self.graph):
            spent, dead = budget.spent, len(dead_edges)
            tried.update(batch)
            with budget.at_most(_ONE_QUESTION):
                method(self, batch, named)
            refuting += budget.spent - spent if len(dead_edges) > dead else 0
            if refuting > self._cost:
                return False
        return True

    def cheaply(self, batch: Batch, named: int) -> None:
        with self.budget.at_most(_GLANCE):
            self.context.search(batch, named, self.search, _FIRST_REFINEMENTS)
        if not self._has_paired and any(claim.is_open for claim in batch):
            self._has_paired = True
            with self.budget.at_most(_ONE_GAME):
                possible = Mutexes(self.graph).at
                self.context.refute(c for c, vertex in self._vertex.items() if c.is_open and vertex not in possible)
        for claim in batch:
            self._by_what_is_avoided(claim)
            # In a book where a method fails it mostly goes on failing, so the one that has done best comes first.
            for (method, share), failures in sorted(self._failures.items(), key=lambda pair: pair[1]):
                if claim.is_open:
                    with self.budget.at_most(share * 0.5**failures):
                        method(claim)
                    self._failures[method, share] = failures + 1 if claim.is_open else 0

    def with_care(self, batch: Batch, named: int) -> None:
        with self.budget.at_most(_GLANCE):
            self.context.search(batch, named, self.search)
        self._by_plans(batch, _FIRST_PLAN)
        for claim in batch:
            self._by_games(claim)

    def at_length(self, batch: Batch, named: int) -> None:
        with self.budget.at_most(_ONE_GAME):
            self.context.search(batch, named, self.search)
        self._by_plans(batch, _ONE_GAME)

    def at_any_cost(self, batch: Batch, named: int) -> None:
        self.context.search(batch, named, self.search)

    def _by_what_is_avoided(self, claim: Claim) -> None:
        if claim.is_open and not self._ways_to_avoid(claim):
            self.context.refute([claim])

    def _ways_to_avoid(self, claim: Claim) -> list[int]:
        """If a claim needs a lasting flag clear, only playthroughs that never set it can show the claim."""
        if claim not in self._avoiding:
            vertex = self._vertex[claim]
            cases = ways_to_avoid(self.graph, [step.guard for step in self.graph.steps_into[vertex].values()])
            possible = [avoided for avoided in cases if vertex in self._reached(avoided)]
            with self.budget.at_most(_GLANCE):
                possible = [avoided for avoided in possible if vertex in self._reached_closely(avoided)]
            self._avoiding[claim] = possible
        return self._avoiding[claim]

    def _by_games(self, claim: Claim) -> None:
        for avoided in self._ways_to_avoid(claim) if claim.is_open else ():
            if claim.is_open and avoided not in self._avoided_in_vain:
                for spoils in (None, partial(is_spoilt, self.graph, self._vertex[claim], avoided)):
                    with self.budget.at_most(_GLANCE if self.context.flow.runs_one_way else _ONE_GAME):
                        self.context.greedy_player.play(avoided, claim, spoils)
                self.budget.spend(0)  # A game that was cut short by the caller's share wasn't played in vain.
                if claim.is_open:
                    self._avoided_in_vain.add(avoided)

    @cached_property
    def _relaxation(self) -> NumericRelaxation:
        return NumericRelaxation(GroundActions(self.graph))

    def _by_plans(self, batch: Batch, share: float) -> None:
        for claim, method in product(batch, (self._by_stocking_up, self._by_plan)):
            with self.budget.at_most(share):
                method(claim)

    def _by_stocking_up(self, claim: Claim) -> None:
        self._by_plan(claim, stocked=True)

    def _by_plan(self, claim: Claim, stocked: bool = False) -> None:
        if claim.is_open:
            if (claim, stocked) not in self._plans:
                planner = Planner(self._relaxation, self._vertex[claim])
                if not planner.estimate(planner.start).reaches_target:
                    self.context.refute([claim])
                    return
                self._plans[claim, stocked] = PlanSearch(planner, self._stocked(planner) if stocked else planner.start)
            if node := self._plans[claim, stocked].found():
                playthroughs = self.context.playthroughs
                playthroughs.adopt(
                    trace := self.search.played(StepPath(playthroughs.origin, node.steps())), since=playthroughs.origin
                )
                # A gate that took a plan to pass often has much behind it.
                if sum(each.is_open for each in self._vertex) >= _CLAIMS_WORTH_A_GAME:
                    self.context.greedy_player.play(origin=trace)

    def _stocked(self, planner: Planner) -> PlanNode:
        """The same for every claim, so each round is kept, even if the share then runs out."""
        self._stock = self._stock or planner.start
        while not self._is_stocked:
            earlier, self._stock = self._stock, planner.stocked_up(self._stock)
            self._is_stocked = self._stock is earlier
        return self._stock

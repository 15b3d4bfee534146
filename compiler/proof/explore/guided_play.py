"""Looks for a playthrough that shows one claim, with the relaxations of the reduced graph for a guide."""

from functools import partial

from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.estimate.delete_relaxation import is_spoilt
from bookc.compiler.proof.explore.greedy_play import GreedyPlayer
from bookc.compiler.proof.explore.planner import Planner, PlanSearch
from bookc.compiler.proof.model.program import Claim

# Shares of the budget.
_GAME_OF_A_STORY = 0.005
_GAME_OF_A_WORLD = 0.04

_CLAIMS_WORTH_A_GAME = 40


class _Progress:
    """What has been tried on one reduced graph."""

    def __init__(self, _context: ProofContext) -> None:
        self.plans: dict[Claim, PlanSearch] = {}
        self.avoided_in_vain: set[int] = set()


def plan(context: ProofContext, claims: list[Claim]) -> None:
    """A plan that is cut short is taken up again at its next try."""
    (claim,), reduced, progress = claims, context.reduced, context.shared(_Progress, per_graph=True)
    if claim not in progress.plans:
        planner = Planner(reduced.relaxation, reduced.targets[claim])
        progress.plans[claim] = PlanSearch(planner, planner.start)
    if node := progress.plans[claim].found():
        origin = context.playthroughs.origin
        context.playthroughs.adopt(trace := reduced.graph.played(origin, node.steps()), since=origin)
        # A gate that took a plan to pass often has much behind it.
        if sum(each.is_open for each in reduced.targets) >= _CLAIMS_WORTH_A_GAME:
            context.shared(GreedyPlayer).play(origin=trace)


def play(context: ProofContext, claims: list[Claim], again: bool = False) -> None:
    """Greedy games that leave clear what the claim needs clear. The second looks ahead before it shuts any way.

    Games differ by chance, so it can be worth playing `again` what has been played in vain.
    """
    (claim,), reduced, progress = claims, context.reduced, context.shared(_Progress, per_graph=True)
    for avoided in reduced.ways_to_avoid(claim):
        if claim.is_open and (again or avoided not in progress.avoided_in_vain):
            for spoils in (None, partial(is_spoilt, reduced.graph, reduced.targets[claim], avoided)):
                with context.budget.at_most(_GAME_OF_A_STORY if context.flow.runs_one_way else _GAME_OF_A_WORLD):
                    context.shared(GreedyPlayer).play(avoided, claim, spoils)
            context.budget.spend(0)  # A game that was cut short by the caller's share wasn't played in vain.
            if claim.is_open:
                progress.avoided_in_vain.add(avoided)

"""The methods that prove a campaign in parts, as the schedule calls them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from bookc.compiler.proof.campaign.coreachability import Coreachable
from bookc.compiler.proof.campaign.invariants import Invariants
from bookc.compiler.proof.campaign.localization import Localization
from bookc.compiler.proof.campaign.parts import PartGraph, Parts
from bookc.compiler.proof.campaign.subgoals import Subgoals
from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.explore.policies import repeat
from bookc.compiler.proof.liveness.attractor import WINS
from bookc.compiler.proof.liveness.live_states import LiveStates
from bookc.compiler.proof.model.program import Claim, Goal, MoveLabel, Trace
from bookc.compiler.proof.model.terms import TRUE
from bookc.compiler.proof.refute.refutation import refute, rule_out, still_open
from bookc.compiler.proof.refute.value_analysis import ValueAnalysis

_MOSTLY_TRUE = ("entry", "arm", "probe")
_MOSTLY_FALSE = ("soft-lock", "lemma")


class _Campaign:
    """A campaign's parts, and the searches over them that its methods share."""

    def __init__(self, context: ProofContext) -> None:
        self.values = values = context.shared(ValueAnalysis)
        edges = (edge for edges in context.program.edges_from for edge in edges)
        rule_out(context, [edge for edge in edges if not values.may_hold(edge.source, edge.guard)])
        self.parts = Parts(context)
        self.every_way, self.usual_ways = PartGraph(self.parts), PartGraph(self.parts, context.program.last_resorts)
        self.localization = Localization(self.parts)
        self.invariants = Invariants(self.localization, self.every_way)
        self.subgoals = Subgoals(self.usual_ways, self.invariants)


def prune_by_values(context: ProofContext, claims: list[Claim]) -> None:
    """Drops each goal that the value analysis rules out, and refutes the claims that are left with none."""
    values = context.shared(_Campaign).values
    for claim in claims:
        context.budget.spend(len(claim.goals))
        claim.goals = list(filter(values.may_meet, claim.goals))
    refute(context, (claim for claim in claims if not claim.goals))


def play_by_subgoals(context: ProofContext, _claims: list[Claim]) -> None:
    """Shows most claims, and leaves playthroughs everywhere for the searches to meet."""
    playthroughs, subgoals = context.playthroughs, context.shared(_Campaign).subgoals
    playthroughs.remember(playthroughs.origin)
    for since, trace in subgoals.playthrough():
        _adopt_for_any_party(context, trace, since)
        playthroughs.between_games += [trace] * (trace.point == context.program.start)


def _adopt_for_any_party(context: ProofContext, trace: Trace, since: Trace) -> None:
    """The frame demands the same of each number of players, and the same last game mostly meets that."""
    context.playthroughs.adopt(trace, since)
    moves: list[MoveLabel] = []
    while trace.edge and trace.before:
        move, trace = trace.edge.move, trace.before
        if move and move.kind == "setup":
            for other in context.program.edges_from[trace.point]:
                if other.move and other.move != move:
                    repeat(context.playthroughs, trace, [other.move, *reversed(moves)])
            return
        moves += [move] if move else []


def localize(context: ProofContext, claims: list[Claim], share_of_each: float, few_slots: int) -> None:
    """A search starts by seeing the slots that its goals name, if there are no more than `few_slots`."""
    campaign = context.shared(_Campaign)
    while claims := still_open(context, claims):
        nearest = context.playthroughs.nearest(claims)
        for batch in _batches(campaign.parts, nearest):
            while batch := [claim for claim in batch if claim.is_open]:
                with context.budget.at_most(share_of_each):
                    _search(context, batch, few_slots)
                if all(claim.is_open for claim in batch):
                    break
        tried = set(nearest)
        claims = [claim for claim in claims if claim not in tried]


def _batches(parts: Parts, claims: Sequence[Claim]) -> Iterable[list[Claim]]:
    """Those of one part that are likely to be false share a search. Any that it leaves have one each."""
    together = defaultdict(list)
    for claim in claims:
        if claim.kind in _MOSTLY_FALSE:
            together[parts.holding.get(claim.goals[0][0])].append(claim)
    return [*(batch for batch in together.values() if len(batch) > 1), *([claim] for claim in claims)]


def _search(context: ProofContext, claims: list[Claim], few_slots: int) -> None:
    """Shows one of the claims, or refutes them all."""
    campaign, depth, way = context.shared(_Campaign), context.flow.depth, None
    goals = [goal for claim in claims for goal in claim.goals]
    if claims[0].kind in _MOSTLY_TRUE:
        # The nearest goal mostly does, and with no last resort, which leads everywhere and names much.
        nearest = min(goals, key=lambda goal: depth.get(goal[0], len(depth)))
        way = campaign.localization.find([nearest], campaign.usual_ways, likely=True, few_slots=few_slots)
    if not (way := way or campaign.localization.find(goals, campaign.every_way, likely=False, few_slots=few_slots)):
        refute(context, claims)
    elif claims[0].kind == "probe":
        _adopt_for_any_party(context, way[1], since=way[0])
    else:
        context.playthroughs.adopt(way[1], since=way[0])


def find_live_states(context: ProofContext, live: LiveStates) -> None:
    campaign = context.shared(_Campaign)
    goals: list[Goal] = [(cut, TRUE) for cut in sorted(campaign.parts.cuts & live.sure)]
    if live.ends == WINS:
        # Some states in which a game can begin and the campaign be won. The search for the rest goes on from them.
        winning = context.call("subgoal-lemmas", campaign.subgoals.winning)
        goals.append((context.program.start, context.space.false if winning is None else winning))
    coreachable = Coreachable(PartGraph(campaign.parts, live.without), goals, campaign.invariants)
    live.settle(coreachable.sets(sorted(live.doubtful)))

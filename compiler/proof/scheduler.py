"""Runs the schedule's methods on claims, until each is settled or the methods run out."""

from collections import Counter
from collections.abc import Sequence

from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.model.program import Claim
from bookc.compiler.proof.refute.batches import batches, targets_for
from bookc.compiler.proof.refute.refutation import still_open
from bookc.compiler.proof.schedule import WORTH_OF_A_CLAIM, Phase, Stage, Try


def tries_at(context: ProofContext, stage: Stage) -> list[Try]:
    return [attempt for phase in context.schedule.at(stage, context.program.is_campaign) for attempt in phase.tries]


def decide(context: ProofContext, claims: Sequence[Claim]) -> None:
    """Shows or refutes each claim, or leaves it open when the budget runs out."""
    if context.program.is_campaign:
        # No verdict on a board book rests on whether an `if` can be skipped.
        claims = [claim for claim in claims if claim.kind != "skip"]
    is_first, context.has_decided = not context.has_decided, True
    for attempt in tries_at(context, "pruning"):
        context.run(attempt, [claim for claim in claims if claim.is_open])
    claims = still_open(context, claims)
    context.playthroughs.watch(claims, context.holds)
    for phase in context.schedule.at("claims", context.program.is_campaign):
        if claims and (is_first or not phase.once):
            dead_edges = len(context.dead_edges)
            with context.budget.at_most(phase.share):
                _run_phase(context, phase, claims)
            claims = _left(context, claims, dead_edges)
    if claims:
        _decide_on_reduced_graphs(context, claims)


def _run_phase(context: ProofContext, phase: Phase, claims: list[Claim]) -> None:
    claims = [claim for claim in claims if (not phase.kinds or claim.kind in phase.kinds) and claim.is_open]
    goes_on = phase.when(context.flow, claims)
    while goes_on:
        spent, given = context.budget.spent, len(claims)
        for attempt in phase.tries:
            if claims and attempt.when(context.flow, claims):
                dead_edges = len(context.dead_edges)
                context.run(attempt, claims)
                claims = _left(context, claims, dead_edges)
        # Another round is likely to settle no more than this one did, and can't settle more than are left.
        saving = min(given - len(claims), len(claims)) * WORTH_OF_A_CLAIM
        goes_on = phase.repeats and saving > context.budget.spent - spent


def _left(context: ProofContext, claims: list[Claim], dead_edges_before: int) -> list[Claim]:
    if len(context.dead_edges) > dead_edges_before:
        return still_open(context, claims)
    return [claim for claim in claims if claim.is_open]


def _decide_on_reduced_graphs(context: ProofContext, claims: list[Claim]) -> None:
    graph = None
    for phase in context.schedule.at("batches", context.program.is_campaign):
        tried = set[Claim]()
        while not tried.issuperset(claims := still_open(context, claims)):
            graph = graph or _GraphInUse(context, claims)
            if not graph.try_each_batch(phase, tried):
                graph = None


class _GraphInUse:
    def __init__(self, context: ProofContext, claims: list[Claim]) -> None:
        from bookc.compiler.proof.estimate.reduced_claims import ReducedClaims

        self._context, spent, targets = context, context.budget.spent, targets_for(claims)
        graph = context.reduced_for({target: claim.goals for claim, target in targets.items()})
        self._reduced = context.reduced = ReducedClaims(graph, targets)
        for attempt in tries_at(context, "new graph"):
            context.run(attempt, claims)
        self._cost = context.budget.spent - spent
        self._failures = Counter[Try]()

    def try_each_batch(self, phase: Phase, tried: set[Claim]) -> bool:
        """False if it stops early, as so much has gone on dead arms that the graph is best reduced without them."""
        budget, dead_edges, refuting = self._context.budget, self._context.dead_edges, 0
        untried = {claim: target for claim, target in self._reduced.targets.items() if claim not in tried}
        for batch in batches(self._context, untried, self._reduced.graph):
            spent, dead = budget.spent, len(dead_edges)
            tried.update(batch)
            with budget.at_most(phase.share):
                for attempt in phase.tries:
                    for claims in [[claim] for claim in batch] if attempt.each else [batch]:
                        self._try(attempt, [claim for claim in claims if claim.is_open])
            refuting += budget.spent - spent if len(dead_edges) > dead else 0
            if refuting > self._cost:
                return False
        return True

    def _try(self, attempt: Try, claims: list[Claim]) -> None:
        if claims and attempt.when(self._context.flow, claims):
            self._context.run(attempt, claims, self._failures[attempt])
            failed = attempt.backs_off and all(claim.is_open for claim in claims)
            self._failures[attempt] = self._failures[attempt] + 1 if failed else 0

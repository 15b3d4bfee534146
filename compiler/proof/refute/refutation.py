"""The one way to refute a claim. import-linter keeps `explore/` from importing it."""

from collections.abc import Iterable, Sequence

from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.model.program import Claim, Edge


def refute(context: ProofContext, claims: Iterable[Claim]) -> None:
    """No playthrough meets these claims, and so none takes their edges."""
    for claim in claims:
        claim.refuted, claim.settled_by = True, context.budget.method
        rule_out(context, claim.edges)


def rule_out(context: ProofContext, edges: Iterable[Edge]) -> None:
    """Play never takes these."""
    context.dead_edges.update(edges)


def still_open(context: ProofContext, claims: Sequence[Claim]) -> list[Claim]:
    """Those that are left once all that dead edges cut off from the start are refuted."""
    open_claims = [claim for claim in claims if claim.is_open]
    context.budget.spend(len(claims))
    possible = context.possible_points() if open_claims else set()
    for claim in open_claims:
        for point, _ in claim.goals:
            if point in possible:
                break
        else:
            claim.refuted, claim.settled_by = True, "control-flow"
    return [claim for claim in open_claims if not claim.refuted]

"""Groups claims, so that those about the same bits share a search."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from operator import and_, or_
from typing import TYPE_CHECKING

from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.model.program import Claim
from bookc.compiler.proof.refute.refutation import still_open

if TYPE_CHECKING:
    from bookc.compiler.proof.bdd.step_graph import StepGraph


def targets_for(claims: Iterable[Claim]) -> dict[Claim, int]:
    """The vertex that is to stand for each."""
    return {claim: -index for index, claim in enumerate(claims, 1)}


def named_by(graph: "StepGraph", target: int) -> int:
    """The bits that a claim is about. A promise has a goal wherever play waits, and is about what those share."""
    named = [graph.space.support(step.guard) for step in graph.ways_into(target).from_elsewhere]
    return reduce(and_, named or [0]) or reduce(or_, named, 0)


def batches(context: ProofContext, targets: Mapping[Claim, int], graph: "StepGraph") -> Iterator[list[Claim]]:
    claims = [claim for claim in targets if claim.is_open]
    while claims:
        nearest, by_bits = context.playthroughs.nearest(claims), defaultdict(list)
        for claim in nearest:
            by_bits[named_by(graph, targets[claim])].append(claim)
        yield from by_bits.values()
        tried = set(nearest)
        claims = still_open(context, [claim for claim in claims if claim not in tried])

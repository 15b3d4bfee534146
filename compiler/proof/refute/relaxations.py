"""Refutes the claims that even a relaxation of play can't come to."""

from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.model.program import Claim
from bookc.compiler.proof.refute.refutation import refute


def refute_by_delete_relaxation(context: ProofContext, claims: list[Claim]) -> None:
    reduced = context.reduced
    refute(context, (claim for claim in claims if reduced.targets[claim] not in reduced.reached(0)))


def refute_by_avoided_flags(context: ProofContext, claims: list[Claim]) -> None:
    """If a claim needs a lasting flag clear, the relaxation may take no step that sets it."""
    refute(context, (claim for claim in claims if not context.reduced.ways_to_avoid(claim)))


def refute_flow_sensitively(context: ProofContext, claims: list[Claim]) -> None:
    """The same, by the costlier relaxation. It also spares guided play the cases that it rules out."""
    reduced = context.reduced
    for claim in claims:
        cases, target = reduced.ways_to_avoid(claim), reduced.targets[claim]
        cases[:] = [avoided for avoided in cases if target in reduced.reached_flow_sensitively(avoided)]
    refute_by_avoided_flags(context, claims)

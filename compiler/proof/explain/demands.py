"""Whether the book meets what its game's frame demands."""

from dataclasses import replace

from bookc.compiler.demands import Demand, Demands
from bookc.compiler.proof.model import terms as t
from bookc.compiler.proof.model.program import ENDED, WON, Claim, Goal
from bookc.compiler.proof.prover import Prover
from bookc.dsl.diagnostic import Diagnostic, Label
from bookc.dsl.wording import listing

DemandClaims = dict[Demand, dict[int, Claim]]
"""Each demand's claim for each player count."""


def claims_for(proof: Prover, demands: Demands) -> DemandClaims:
    if not demands.each:
        return {}
    slot = proof.translator.variables[demands.players]
    counts = range(proof.translator.slots[slot].low, proof.translator.slots[slot].high + 1)
    return {
        demand: {count: _claim(proof, demand, t.term("==", (t.value_of(slot), t.number(count)))) for count in counts}
        for demand in demands.each
    }


def unmet(claims: DemandClaims) -> tuple[list[Diagnostic], list[Label]]:
    """The demands that are not met, and those left undecided."""
    faults, undecided = [], []
    for demand, by_count in claims.items():
        fault, failing = demand.otherwise, [str(count) for count, claim in by_count.items() if claim.refuted]
        if failing:
            when = f", with {listing(failing, 'or')} players" if len(failing) < len(by_count) else ""
            faults.append(replace(fault, message=fault.message + when))
        elif any(claim.is_open for claim in by_count.values()):
            undecided.append(Label(fault.at, "whether " + fault.message.replace("can't", "can")))
    return faults, undecided


def _claim(proof: Prover, demand: Demand, players: t.Term) -> Claim:
    holds = t.all_of([proof.translator.condition(demand.condition, None), players])
    if demand.entry is None:
        points = [*(point for point, _ in proof.context.program.waits), WON, ENDED]
    else:
        points = [point for point, _ in proof.claim("entry", proof.book.entry_by_id[demand.entry]).goals]
    goals: list[Goal] = [(point, holds) for point in points]
    return Claim("probe", None, goals)

"""Shows the faults that are certain when the lemmas fail, by sets of live states that are too large.

A state outside such sets is dead. But that play stays inside them would prove nothing.
"""

from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.explore.wasteful_play import WastefulPlayer
from bookc.compiler.proof.liveness.claims import crossings, unwinnable
from bookc.compiler.proof.liveness.coreachability import Coreachabilities
from bookc.compiler.proof.liveness.live_states import CertainLosses, LiveStates
from bookc.compiler.proof.model.program import Claim, Trace
from bookc.compiler.proof.model.terms import TRUE


def show_below_reserves(context: ProofContext, live: LiveStates) -> None:
    if (lemmas := context.shared(Coreachabilities).unsettled(live.ends)) and live.losses and live.losses.wants_more:
        _show(live.rough(lemmas.graph, lemmas.quick_sets), live.losses)


def show_ignoring_counters(context: ProofContext, live: LiveStates) -> None:
    if (lemmas := context.shared(Coreachabilities).unsettled(live.ends)) and live.losses and live.losses.wants_more:
        _show(live.rough(lemmas.graph, lemmas.without_counters()), live.losses)


def _show(rough: LiveStates, losses: CertainLosses) -> None:
    if losses.kind == "soft-lock":
        _show_soft_locks(rough, losses)
    else:
        rough.waste([claim := unwinnable(rough, TRUE)])
        losses.claims += [claim] if claim.shown_by else []


def _show_soft_locks(rough: LiveStates, losses: CertainLosses) -> None:
    """A move that leaves even these sets is a soft-lock if some game does finish from just before it."""
    context, player = rough.context, WastefulPlayer(rough.context, rough)

    def unreported(claims: list[Claim]) -> list[Claim]:
        reported = {claim.about for claim in losses.claims}
        return [claim for claim in claims if claim.about not in reported]

    def finished(trace: Trace) -> Trace | None:
        game = player.finished(trace)
        if game:
            context.playthroughs.replay_onward(trace, game, rough.sure)
        return game

    claims = unreported(crossings(rough))
    # A game that finishes could finish from each of its steps.
    if claims and (game := finished(context.playthroughs.origin)):
        for claim in claims:
            if trace := context.first_to_show(claim, game):
                losses.add(context, claim.about, trace)
    rough.waste(claims := unreported(claims))
    for claim in claims:
        if (trace := claim.shown_by) and finished(trace):
            losses.add(context, claim.about, trace)

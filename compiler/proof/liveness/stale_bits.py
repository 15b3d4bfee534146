"""The candidates that a loop's lemmas leave, as sets that hold of real play as well as of the reduced graph."""

from bookc.compiler.proof.bdd.backward import Abstraction, BackwardFixpoint
from bookc.compiler.proof.liveness.lemmas import Lemmas, Sets


def candidates_in_real_play(lemmas: Lemmas) -> Sets:
    """Holds every reachable state that can get out."""
    space, in_hand = lemmas.space, lemmas.space.true
    for states in lemmas.reserves.states.values():
        space.cost(in_hand := in_hand & states)
    space.budget.spend(len(lemmas.exits) * space.cost(in_hand))
    live = {vertex: states & in_hand for vertex, states in lemmas.candidates.items()}
    # Slicing leaves some bits stale in the reduced graph, so a set that names one means nothing outside it.
    stale, reserved = lemmas.graph.stale_in(list(live)), lemmas.named_by(lemmas.reserves.states)
    unfit = [
        vertex for vertex, states in lemmas.candidates.items() if (space.support(states) | reserved) & stale[vertex]
    ]
    return {**live, **_afresh(lemmas, live, unfit)}


def _afresh(lemmas: Lemmas, live: Sets, vertices: list[int]) -> Sets:
    """The sets at these vertices, worked out from those at the rest."""
    space, seeds = lemmas.space, {vertex: lemmas.exits[vertex] for vertex in vertices}
    for step in lemmas.steps:
        if step.source in seeds and step.target not in seeds:
            space.budget.spend(3 * space.cost(live[step.target]))
            seeds[step.source] |= step.guard & step.change.before(live[step.target])
    return BackwardFixpoint(lemmas.graph, seeds, Abstraction(within=seeds)).complete()

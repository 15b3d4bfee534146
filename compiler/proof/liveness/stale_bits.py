"""The hope that a loop's lemmas have come to, as sets that hold of real play too."""

from bookc.compiler.proof.bdd.backward import Backward, View
from bookc.compiler.proof.liveness.lemmas import Lemmas, Sets


def hope_of(lemmas: Lemmas) -> Sets:
    """Holds every reachable state that can get out."""
    space, in_hand = lemmas.space, lemmas.space.true
    for states in lemmas.reserves.states.values():
        space.cost(in_hand := in_hand & states)
    space.budget.spend(len(lemmas.exits) * space.cost(in_hand))
    hope = {vertex: states & in_hand for vertex, states in lemmas.hopeful.items()}
    # Slicing leaves some bits stale in the reduced graph, so a set that names one means nothing outside it.
    stale, reserved = lemmas.graph.stale_in(list(hope)), lemmas.named_by(lemmas.reserves.states)
    unfit = [vertex for vertex, states in lemmas.hopeful.items() if (space.support(states) | reserved) & stale[vertex]]
    return {**hope, **_afresh(lemmas, hope, unfit)}


def _afresh(lemmas: Lemmas, hope: Sets, vertices: list[int]) -> Sets:
    """The hope at these vertices, worked out from that at the rest."""
    space, seeds = lemmas.space, {vertex: lemmas.exits[vertex] for vertex in vertices}
    for step in lemmas.steps:
        if step.source in seeds and step.target not in seeds:
            space.budget.spend(3 * space.cost(hope[step.target]))
            seeds[step.source] |= step.guard & step.change.before(hope[step.target])
    return Backward(lemmas.graph, seeds, View(within=seeds)).complete()

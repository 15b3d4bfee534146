"""The states from which a target can be reached, one component at a time, downstream first."""

from collections import defaultdict
from collections.abc import Mapping

from bookc.compiler.proof.backward import Backward, View
from bookc.compiler.proof.milestones import Milestones
from bookc.compiler.proof.reduce import Reduced
from bookc.compiler.proof.search import Search
from bookc.compiler.proof.symbolic import States

_PLAIN_ATTEMPT = 0.004
_MILESTONES = 0.25


def ways_out(search: Search[Reduced], target: int) -> Mapping[int, States]:
    """Exact for the states that play can be in."""
    graph, space = search.graph, search.space
    sets = defaultdict(lambda: space.false, {target: space.true})
    for index, component in enumerate(graph.components):
        if component != [target]:
            exits = {
                vertex: space.union(
                    step.guard & step.change.before(sets[step.target])
                    for step in graph.steps_from[vertex].values()
                    if graph.component_of[step.target] != index
                )
                for vertex in component
            }
            sets.update(_out_of_loop(search, exits))
    return sets


def _out_of_loop(search: Search[Reduced], exits: Mapping[int, States]) -> Mapping[int, States]:
    budget = search.space.budget
    with budget.at_most(_PLAIN_ATTEMPT):
        return Backward(search.graph, exits, View(within=exits)).complete()
    with budget.at_most(_MILESTONES):
        if sets := Milestones(search, exits).ways_out():
            return sets
    return Backward(search.graph, exits, View(within=exits)).complete()

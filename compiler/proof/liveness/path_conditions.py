"""Path conditions: what must have been opened for play to stand at each vertex of a loop."""

from collections import deque
from collections.abc import Collection

from bookc.compiler.proof.bdd.reduced_graph import ReducedGraph
from bookc.compiler.proof.bdd.state_space import States, bits_in


def doors_passed(graph: ReducedGraph, loop: Collection[int]) -> dict[int, States]:
    """Conditions on lasting bits that hold whenever play is there: some way in had all its guards open."""
    space = graph.space
    entrances = [
        vertex
        for vertex in loop
        if vertex == graph.start_vertex or any(step.source not in loop for step in graph.arriving_at(vertex))
    ]
    passed = dict.fromkeys(loop, space.false) | dict.fromkeys(entrances, space.true)
    pending = deque(entrances)
    while pending:
        source = pending.popleft()
        for step in graph.steps_from[source].values():
            if step.target != source and step.target in loop:
                space.budget.spend(2 * space.cost(passed[source]))
                grown = passed[step.target] | (passed[source] & ever_since(graph, step.guard))
                if grown != passed[step.target]:
                    passed[step.target] = grown
                    if step.target not in pending:
                        pending.append(step.target)
    return passed


def ever_since(graph: ReducedGraph, guard: States) -> States:
    """What stays true once a guard has been open: more lasting bits may be set, and the others be anything."""
    space = graph.space
    since = space.simplified(guard, space.support(guard) & ~graph.lasting, 0)
    for bit in bits_in(space.support(since)):
        since |= space.simplified(since & ~space.bit(bit), 1 << bit, 0)
    return since

"""The attractor of some ends: the points from which play can come to one whatever its state."""

from collections.abc import Sequence, Set

from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.model.program import ENDED, STUCK, WON, Edge, Goal
from bookc.compiler.proof.model.terms import TRUE

Ends = tuple[int, ...]
WINS: Ends = (WON,)
STOPS: Ends = (WON, ENDED, STUCK)


def surely_reaching(context: ProofContext, ends: Sequence[int], without: Set[Edge]) -> set[int]:
    """Points that lead to one of `ends` in any state: by an edge that is always open, or by every edge."""
    sure, pending, into = set(ends), list(ends), context.flow.edges_into
    dead, edges_from = context.dead_edges, context.program.edges_from

    def always_open(edge: Edge) -> bool:
        """Nearly any action is once-only, but the mark of one that ends the book is never set while it is offered."""
        if edge.guard is TRUE or not edge.move:
            return edge.guard is TRUE
        return edge.guard.slots.isdisjoint(context.flow.changing) and context.layout.is_open(edge, context.layout.start)

    unsure_edges = [*map(len, edges_from)]
    for point in {edge.source for edge in dead}:
        unsure_edges[point] -= len(dead.intersection(edges_from[point]))
    while pending:
        for edge in into[pending.pop()]:
            if edge in dead or edge in without:
                continue
            unsure_edges[edge.source] -= 1
            if edge.source not in sure and (always_open(edge) or not unsure_edges[edge.source]):
                sure.add(edge.source)
                pending.append(edge.source)
    return sure


def frontier(context: ProofContext, sure: Set[int]) -> list[Goal]:
    """The sure points that a graph needs for its target to stand for them all."""
    doubtful = context.possible_points() - sure
    onward = {edge.target for point in doubtful for edge in context.program.edges_from[point]}
    return [(point, TRUE) for point in sorted((onward | context.flow.leading_to(doubtful)) & sure)]

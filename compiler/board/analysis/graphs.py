"""Cycles in a graph that is given by its edges."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

_Node = TypeVar("_Node", bound=Hashable)


def strong_components(edges: Iterable[tuple[_Node, _Node]]) -> dict[_Node, int]:
    """Two nodes get the same number if each leads to the other."""
    import networkx as nx

    graph: nx.DiGraph[_Node] = nx.DiGraph(list(edges))
    components = nx.strongly_connected_components(graph)
    return {node: number for number, component in enumerate(components) for node in component}

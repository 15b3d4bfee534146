"""The book's links as a networkx graph, with conditions ignored."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from bookc.runtime import model as m
from bookc.runtime import tree

Vertex = m.Entry | m.Page
"""A page stands for its table: every entry leads to its page, and the page to wherever its actions link."""

# networkx takes longer to import than a small book takes to compile, so it waits until there is a fault to analyse.
if TYPE_CHECKING:
    import networkx as nx

_V = TypeVar("_V")
Links: TypeAlias = "nx.DiGraph[Vertex]"


class StoryGraph:
    def __init__(self, book: m.Book) -> None:
        self.book = book
        self.statements = {routine: list(tree.statements(routine.body)) for routine, _ in tree.routines(book)}
        """Every statement of each entry and action, at any depth."""
        self.links_from = {
            routine: [statement for statement in statements if isinstance(statement, m.Link)]
            for routine, statements in self.statements.items()
        }
        edges: list[tuple[Vertex, Vertex]] = []
        for routine, page in tree.routines(book):
            source = routine if isinstance(routine, m.Entry) else page
            assert source is not None
            if page is not None and source is not page:
                edges.append((source, page))
            edges += [(source, book.entry_by_id[link.entry]) for link in self.links_from[routine]]
            if book.board:
                endings = (s for s in self.statements[routine] if isinstance(s, m.End))
                edges += [(source, book.entry_by_id[ending.then]) for ending in endings if ending.then]
        edges += [(page, book.entry_by_id[page.upkeep]) for page in book.pages if page.upkeep]
        self._edges = edges

    @cached_property
    def links(self) -> Links:
        import networkx as nx

        links: Links = nx.DiGraph()
        links.add_nodes_from(self.book.entry_by_id.values())
        links.add_edges_from(self._edges)
        return links

    def reached_from(self, entry: m.Entry) -> set[Vertex]:
        return reachable(self._edges, entry)


def reachable(edges: Iterable[tuple[_V, _V]], start: _V) -> set[_V]:
    onward = defaultdict(list)
    for source, target in edges:
        onward[source].append(target)
    found, pending = {start}, [start]
    while pending:
        fresh = set(onward[pending.pop()]) - found
        found |= fresh
        pending += fresh
    return found

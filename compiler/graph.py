"""The book's links as a networkx graph, with conditions ignored."""

from typing import TYPE_CHECKING

import networkx as nx

from bookc.runtime import model as m
from bookc.runtime import tree

Vertex = m.Entry | m.Page
"""A page stands for its table: every entry leads to its page, and the page to wherever its actions link."""

if TYPE_CHECKING:
    Links = nx.DiGraph[Vertex]
else:
    Links = nx.DiGraph


class StoryGraph:
    def __init__(self, book: m.Book) -> None:
        self.book = book
        self.statements = {routine: list(tree.statements(routine.body)) for routine, _ in tree.routines(book)}
        """Every statement of each entry and action, at any depth."""
        self.links_from = {
            routine: [statement for statement in statements if isinstance(statement, m.Link)]
            for routine, statements in self.statements.items()
        }
        self.links: Links = nx.DiGraph()
        self.links.add_nodes_from(book.entry_by_id.values())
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
        self.links.add_edges_from(edges)

    def reached_from(self, entry: m.Entry) -> set[Vertex]:
        return {entry} | nx.descendants(self.links, entry)

"""The book's links as a networkx graph, with conditions ignored."""

from typing import TYPE_CHECKING, TypeAlias

from bookc.runtime import model as m
from bookc.runtime import tree

Vertex = m.Entry | m.Page
"""A page stands for its table: every entry leads to its page, and the page to wherever its actions link."""

# networkx is imported where it is used, so that it moves into the memory that the syntax trees have left.
if TYPE_CHECKING:
    import networkx as nx

Links: TypeAlias = "nx.DiGraph[Vertex]"


class StoryGraph:
    def __init__(self, book: m.Book) -> None:
        import networkx as nx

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
        import networkx as nx

        return {entry} | nx.descendants(self.links, entry)

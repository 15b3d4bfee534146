"""The book's links as a graph, with conditions ignored."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar

from bookc.runtime.model import book as m
from bookc.runtime.model import tree

Vertex = m.Entry | m.Page
"""A page stands for its table: every entry leads to its page, and the page to wherever its actions link."""

# networkx takes longer to import than a small book takes to compile, so it waits until there is a fault to analyse.
if TYPE_CHECKING:
    import networkx as nx

_V = TypeVar("_V")
Links: TypeAlias = "nx.DiGraph[Vertex]"


class _Outline(NamedTuple):
    statements: list[m.Statement]
    links: list[m.Link]
    reads: list[m.Link]
    targets: list[str]
    """The entries that play can go to from it."""


def _outline(routine: tree.Routine) -> _Outline:
    statements = list(tree.statements(routine.body))
    links = [statement for statement in statements if type(statement) is m.Link]
    afterwards = [statement.then for statement in statements if type(statement) is m.End and statement.then]
    reads = [link for link in links if link.verb == "read"]
    return _Outline(statements, links, reads, [link.entry for link in links] + afterwards)


class StoryGraph:
    """An `earlier` graph spares walking the entries and actions that its book shares with this one."""

    def __init__(self, book: m.Book, earlier: "StoryGraph | None" = None) -> None:
        self.book = book
        known = earlier._outlines if earlier else {}
        self._outlines: dict[tree.Routine, _Outline] = {
            routine: known.get(routine) or _outline(routine) for routine, _ in tree.routines(book)
        }
        self.statements = {routine: outline.statements for routine, outline in self._outlines.items()}
        """Every statement of each entry and action, at any depth."""
        self.links_from = {routine: outline.links for routine, outline in self._outlines.items()}

    def reads(self) -> list[tuple[tree.Routine, m.Link]]:
        return [(routine, link) for routine, outline in self._outlines.items() for link in outline.reads]

    def reached_from(self, entry: str) -> Container[str | m.Page]:
        """The ids of the entries that this one leads to, and its own."""
        onward: dict[str | m.Page, Sequence[str | m.Page]] = {
            id: self._outlines[each].targets for id, each in self.book.entry_by_id.items()
        }
        for page in self.book.pages:
            if targets := self._from_the_table(page):
                onward[page] = targets
                for each in page.entries:
                    onward[each.id] = [*onward[each.id], page]
        reached: set[str | m.Page] = closure([entry], onward.__getitem__)
        return reached

    def _from_the_table(self, page: m.Page) -> list[str]:
        targets = [target for action in page.actions for target in self._outlines[action].targets]
        return [*targets, page.upkeep] if page.upkeep else targets

    def successors(self, vertex: Vertex) -> list[Vertex]:
        entries = self.book.entry_by_id
        if isinstance(vertex, m.Page):
            return [entries[target] for target in self._from_the_table(vertex)]
        page = self.book.page_of.get(vertex.id)
        following: list[Vertex] = [page] if page else []
        following += map(entries.__getitem__, self._outlines[vertex].targets)
        return following

    def within_visit(self, starts: Iterable[m.Entry]) -> set[m.Entry]:
        """These entries, and all that they lead to by `goto` and `read`."""
        entries = self.book.entry_by_id
        return closure(
            starts, lambda one: [entries[link.entry] for link in self.links_from[one] if link.verb != "turn"]
        )

    def among(self, vertices: Collection[Vertex]) -> Links:
        import networkx as nx

        links: Links = nx.DiGraph()
        links.add_nodes_from(vertices)
        links.add_edges_from((one, other) for one in vertices for other in self.successors(one) if other in links)
        return links


def closure(starts: Iterable[_V], successors: Callable[[_V], Iterable[_V]]) -> set[_V]:
    """The `starts`, and all that they lead to."""
    found = set(starts)
    pending = list(found)
    while pending:
        for vertex in successors(pending.pop()):
            if vertex not in found:
                found.add(vertex)
                pending.append(vertex)
    return found


def reachable(edges: Iterable[tuple[_V, _V]], start: _V) -> set[_V]:
    onward = defaultdict(list)
    for source, target in edges:
        onward[source].append(target)
    return closure([start], onward.__getitem__)

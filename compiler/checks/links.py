"""Checks that need only the links."""

from collections.abc import Iterable, Iterator

from bookc.compiler.checks.graph import StoryGraph, Vertex, closure
from bookc.dsl.diagnostic import Code, Diagnostic, Location, label
from bookc.dsl.wording import counted, names
from bookc.runtime.model import book as m
from bookc.runtime.text import bare

UNREACHABLE_ENTRY = Code(
    "unreachable-entry",
    "error",
    meaning="""
        No chain of `goto`, `read` and `turn to` leads from the start to this entry, so nobody will ever
        read it. Entries that only it leads to are listed in the same message.
    """,
    example="""
        page hall
          entry start: end win
          entry cellar: end loss
    """,
    fix="Link to it from somewhere that players reach, or remove it.",
)


def unreachable_entries(graph: StoryGraph) -> list[m.Entry]:
    reached = graph.reached_from(graph.book.start)
    return [entry for id, entry in graph.book.entry_by_id.items() if id not in reached]


def report_unreachable(graph: StoryGraph, entries: list[m.Entry]) -> Iterator[Diagnostic]:
    if not entries:
        return
    page_of, lost = graph.book.page_of, set(entries)
    reached_pages = {page for page in graph.book.pages if not lost.issuperset(page.entries)}
    for root, followers in grouped(graph, _roots(graph, lost), lost):
        page = page_of.get(root.id)
        if page is None:
            link = f"read {root.id}"
        elif page not in reached_pages:
            link = f"turn to {page.id if bare(root.id).lower() == 'start' else root.id}"
        else:
            link = f"goto {bare(root.id)}"
        yield UNREACHABLE_ENTRY.at(
            root.at,
            f"nothing leads to `{root.id}`, so nobody will ever read it",
            help=f"{also_lost(followers)}Add `{link}` where players should come to it, or remove it.",
            covers=tuple(Location(*entry.at) for entry in followers),
        )


def _roots(graph: StoryGraph, lost: set[m.Entry]) -> list[m.Entry]:
    """Each lost entry that nothing links to, and the first of each circle of them that nothing else links to."""
    # A page that play does reach links to nothing lost, so taking in every such page is harmless.
    page_of = graph.book.page_of
    vertices: set[Vertex] = {*lost, *(page_of[entry.id] for entry in lost if entry.id in page_of)}
    onward = {vertex: vertices.intersection(graph.successors(vertex)) for vertex in vertices}
    roots = list(lost.difference(*onward.values()))
    if behind_circles := vertices - closure(list[Vertex](roots), onward.__getitem__):
        import networkx as nx

        components = nx.condensation(graph.among(behind_circles))
        sources = (components.nodes[index]["members"] for index, degree in components.in_degree() if degree == 0)
        roots += [min(lost.intersection(members), key=_first_read) for members in sources]
    return roots


def _first_read(entry: m.Entry) -> m.Place:
    return entry.at


def grouped(graph: StoryGraph, roots: Iterable[m.Entry], lost: set[m.Entry]) -> Iterator[tuple[m.Entry, list[m.Entry]]]:
    """Each root with the lost entries that follow from it. An entry goes with the first root to reach it."""
    ordered = sorted(roots, key=_first_read)
    claimed: set[Vertex] = set(ordered)
    for root in ordered:
        followers, pending = [], list[Vertex]([root])
        while pending:
            for vertex in graph.successors(pending.pop()):
                if vertex not in claimed and (vertex in lost or isinstance(vertex, m.Page)):
                    claimed.add(vertex)
                    pending.append(vertex)
                    if isinstance(vertex, m.Entry):
                        followers.append(vertex)
        # What the compiler made is no concern of the writer's, so the first written entry speaks for the group.
        written = [entry for entry in (root, *sorted(followers, key=_first_read)) if not entry.at.made]
        if written:
            yield written[0], written[1:]


def also_lost(followers: list[m.Entry]) -> str:
    if not followers:
        return ""
    more = counted(len(followers), "more entry is", "more entries are")
    return f"{more} lost with it: {names(entry.id for entry in followers)}. "


READ_CYCLE = Code(
    "read-cycle",
    "error",
    meaning="""
        `read` comes back afterwards, so players keep a finger on the entry they left. If the entry they
        read can lead back to that one by `goto` or `read`, they run out of fingers. A `turn to` drops every
        pending `read`, so a circle through one is fine.
    """,
    example="""
        page hall
          entry start: read echo
          entry echo: goto start
    """,
    fix="Use `goto` if there is no need to come back, or let the entry that was read simply run out.",
    blocking=True,
)


def read_cycles(graph: StoryGraph) -> Iterator[Diagnostic]:
    entries, reads = graph.book.entry_by_id, graph.reads()
    # Only a `read` that is met while another is pending can be part of a circle.
    while_reading = graph.within_visit(entries[link.entry] for _, link in reads)
    nested = [(entry, link) for entry, link in reads if entry in while_reading and isinstance(entry, m.Entry)]
    if not nested:
        return
    import networkx as nx

    def links_of(sources: Iterable[m.Entry]) -> "nx.DiGraph[str]":
        links = ((entry, link) for entry in sources for link in graph.links_from[entry] if link.verb != "turn")
        return nx.DiGraph([(entry.id, link.entry, {"at": link.at}) for entry, link in links])

    circles = nx.strongly_connected_components(links_of(while_reading))
    component = {id: index for index, ids in enumerate(circles) for id in ids}
    closed = [(entry, link) for entry, link in nested if component[entry.id] == component[link.entry]]
    within_visit, reported = links_of(entries.values() if closed else ()), set()
    for entry, link in closed:
        if component[entry.id] not in reported:
            reported.add(component[entry.id])
            way_back = nx.shortest_path(within_visit, link.entry, entry.id)
            closing = (
                [label(within_visit.edges[way_back[-2], entry.id]["at"], "and this leads back")] if way_back[1:] else []
            )
            yield READ_CYCLE.at(
                link.at,
                f"this `read` can lead back to `{entry.id}` before it has come back",
                related=tuple(closing),
                help=f"The circle runs through {names(way_back)}. Use `goto` if there is no need to come back.",
            )

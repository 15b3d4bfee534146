"""Checks that need only the links."""

from collections.abc import Iterable, Iterator

from bookc.compiler.graph import Links, StoryGraph, Vertex
from bookc.compiler.symbols import bare
from bookc.dsl.diagnostic import Code, Diagnostic, Location, label
from bookc.dsl.wording import counted, names
from bookc.runtime import model as m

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
    reached = graph.reached_from(graph.book.entry_by_id[graph.book.start])
    return [entry for entry in graph.book.entry_by_id.values() if entry not in reached]


def report_unreachable(graph: StoryGraph, entries: list[m.Entry]) -> Iterator[Diagnostic]:
    if not entries:
        return
    import networkx as nx

    page_of = graph.book.page_of
    lost = set(entries)
    # A page that play does reach links to nothing lost, so taking in every such page is harmless.
    among_lost = graph.links.subgraph(lost | {page_of[entry.id] for entry in entries if entry.id in page_of})
    components = nx.condensation(among_lost)
    sources = (components.nodes[index]["members"] for index, degree in components.in_degree() if degree == 0)
    roots = [min((entry for entry in members if entry in lost), key=_first_read) for members in sources]
    reached_pages = {page for page in graph.book.pages if not lost.issuperset(page.entries)}
    for root, followers in grouped(among_lost, roots, lost):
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


def _first_read(entry: m.Entry) -> m.Place:
    return entry.at


def grouped(links: Links, roots: Iterable[m.Entry], lost: set[m.Entry]) -> Iterator[tuple[m.Entry, list[m.Entry]]]:
    """Each root with the lost entries that follow from it. An entry goes with the first root to reach it."""
    ordered = sorted(roots, key=_first_read)
    claimed: set[Vertex] = set(ordered)
    for root in ordered:
        followers, pending = [], list[Vertex]([root])
        while pending:
            for vertex in links.successors(pending.pop()):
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
    entries = graph.book.entry_by_id
    links = [(entry, link) for entry in entries.values() for link in graph.links_from[entry] if link.verb != "turn"]
    if all(link.verb == "goto" for _, link in links):
        return
    import networkx as nx

    within_visit: nx.DiGraph[str] = nx.DiGraph([(entry.id, link.entry, {"at": link.at}) for entry, link in links])
    component = {id: index for index, ids in enumerate(nx.strongly_connected_components(within_visit)) for id in ids}
    reported = set()
    for entry, link in links:
        if link.verb == "read" and component[entry.id] == component[link.entry] and component[entry.id] not in reported:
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

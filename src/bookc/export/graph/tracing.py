"""Follows a compiled book's links, with conditions ignored, and undoes the expansion of a board book's triggers."""

from collections import defaultdict
from typing import NamedTuple

from bookc.compiler.board.compile import shown
from bookc.compiler.checks.flow import Flow
from bookc.compiler.checks.graph import StoryGraph, reachable
from bookc.dsl.diagnostic import Location
from bookc.export.graph import frames
from bookc.export.graph.chart import Chart, ChartEdge, ChartNode, ChartPassage, Kind, Verb, joined
from bookc.export.graph.passages import runs_of
from bookc.export.graph.sources import Sources
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.text import bare

_CAPTION = 80


class _Way(NamedTuple):
    """How the walk came to a statement."""

    node: ChartNode
    labels: tuple[str, ...] = ()
    arms: tuple[Location, ...] = ()
    folded: tuple[str, ...] = ()
    """The compiler's entries that it is in the middle of."""
    table: ChartNode | None = None
    """Where its triggers are heard, if not at `node`."""

    @property
    def label(self) -> str:
        return joined(*self.labels)


def trace(book: m.Book, sources: Sources) -> Chart:
    return _Tracer(book, sources).chart()


class _Tracer:
    def __init__(self, book: m.Book, sources: Sources) -> None:
        self.book, self.sources, self.flow = book, sources, Flow(StoryGraph(book))
        self.live_links = {link for exits in self.flow.exits.values() for link in exits.links}
        self.pages: dict[str, ChartNode] = {}
        self.nodes: dict[str, ChartNode] = {}
        self.edges: dict[object, ChartEdge] = {}
        self.tables: dict[str, ChartNode] = {}
        self.by_line: dict[tuple[str, int], ChartNode] = {}
        self.heard_from: dict[ChartNode, dict[ChartNode, str]] = defaultdict(dict)
        """For each trigger and action: where it can fire, and on what condition."""
        self.walked: set[m.Branch] = set()
        self.next_games: set[ChartNode] = set()

    def chart(self) -> Chart:
        book, written = self.book, [page for page in self.book.pages if not page.at.made]
        for page in written:
            at = self.sources.locate(page.at)
            self.pages[page.id] = ChartNode(page.id, "page", page.title or bare(page.id), at=at)
            self.tables[page.id] = self._add(f"{page.id}/", "table", "At the table", page.id)
        drawn = {entry: node for entry in book.entry_by_id.values() if (node := self._entry(entry))}
        for entry, node in drawn.items():
            self._walk(entry.body, _Way(node))
        for page in written:
            self._offers(page)
        self._place_triggers()
        for ending in sorted(self.next_games, key=lambda node: node.id):
            self._join(ending, self.nodes[frames.SETUP], "rules", "next game")
        self._return_to_tables(written)
        self._settle_endings()
        for node in self.nodes.values():
            node.caption = node.caption or _opening(node)
        return Chart(book.title, self.nodes[book.start], self.pages, [*self.nodes.values()], [*self.edges.values()])

    def _add(
        self, id: str, kind: Kind, title: str, page: str | None = None, at: Location | None = None, caption: str = ""
    ) -> ChartNode:
        node = self.nodes.setdefault(id, ChartNode(id, kind, title, page, at, caption))
        if at and kind in ("entry", "action", "trigger"):
            self.by_line[at.file, at.line] = node
        return node

    def _join(self, source: ChartNode, target: ChartNode, verb: Verb, label: str = "") -> None:
        self.edges.setdefault((source, target, verb, label), ChartEdge(source, target, verb, label))

    def _entry(self, entry: m.Entry) -> ChartNode | None:
        page = self.book.page_of.get(entry.id)
        if not entry.at.made:
            return self._add(
                entry.id, "entry", bare(entry.id), page.id if page else None, self.sources.locate(entry.at)
            )
        is_nexus = page is not None and page.at.made and page.title is not None
        named = frames.NEXUS if is_nexus else frames.NAMED.get(entry.id)
        return named and self._add(entry.id, "frame", named[0], caption=named[1])

    def _any_map(self) -> ChartNode:
        return self._add("@map", "frame", frames.ANY_MAP[0], caption=frames.ANY_MAP[1])

    def _offers(self, page: m.Page) -> None:
        table = self.tables[page.id]
        for offer in page.actions:
            if not self.book.board:
                self._walk(offer.body, _Way(self._listener(offer.at, table, "", offer.label)))
            elif offer.last_resort:
                self._walk(offer.body, _Way(self._any_map(), (offer.label,)))
            else:
                action = offer.label if offer.event and not offer.reports else ""
                # What the frame adds to an event, such as the Prime's fall, follows from the page's trigger for it.
                own = None if offer.at.made else self._listener(offer.at, table, "", action)
                self._walk(offer.body, _Way(own, table=table) if own else _Way(table, (offer.label,)), action)
        if page.upkeep:
            self._walk(self.book.entry_by_id[page.upkeep].body, _Way(table, folded=(page.upkeep,)))

    def _listener(self, place: m.Place, heard_at: ChartNode, label: str, action: str) -> ChartNode:
        """An action or a trigger is one node, on however many pages it listens."""
        at = self.sources.locate(place)
        node = self.by_line.get((at.file, at.line))
        if node is None:
            declaration = self.sources.declaration(at) if self.book.board else "page"
            on_page = declaration.split()[0].lower() in ("page", "extend")
            page, title = heard_at.page if on_page else None, action or self.sources.words(place)
            id = f"{page or '@cards'}/{title}"
            while id in self.nodes:
                id += "'"
            node = self._add(id, "action" if action else "trigger", title, page, at, "" if on_page else declaration)
        self.heard_from[node].setdefault(heard_at, label if heard_at.kind == "frame" else "")
        return node

    def _walk(self, block: m.Block, way: _Way, action: str = "") -> None:
        for statement in block:
            if isinstance(statement, m.Prose):
                self._tell(way, ChartPassage(way.label, list(runs_of(statement.parts, self.sources))))
            elif isinstance(statement, m.Link):
                self._link(statement, way)
            elif isinstance(statement, m.End):
                self._end(statement, way)
            elif isinstance(statement, m.Depart) and way.node.kind == "frame" and self._may_be_diverted(way.node):
                way = way._replace(labels=(*way.labels, "if no trigger turns the page"))
            for arm in tree.arms(statement):
                if not _is_trigger(arm):
                    self._walk(arm.body, self._into(statement, arm, way), action)
                    continue
                assert isinstance(arm, m.Branch)
                listener = self._listener(arm.at, way.table or way.node, way.label, action)
                if arm not in self.walked:
                    self.walked.add(arm)
                    self._walk(arm.body, _Way(listener))

    def _tell(self, way: _Way, passage: ChartPassage) -> None:
        # What a folded entry reads, such as every demon's clues, is not this node's prose.
        if not way.folded:
            way.node.passages.append(passage)

    def _into(self, statement: m.Statement, arm: tree.AnyArm, way: _Way) -> _Way:
        way, at = way._replace(labels=(*way.labels, self._label(statement, arm))), self.sources.locate(arm.at)
        if not arm.at.made:
            return way._replace(arms=(*way.arms, at))
        # A diagnostic places the frame's option for a comazone or a location on the line that it was made for.
        has_own_line = isinstance(arm, m.Offer) and arm.at != self.book.entry_by_id[self.book.start].at
        return way._replace(arms=(*way.arms, shown(at))) if has_own_line else way

    def _label(self, statement: m.Statement, arm: tree.AnyArm) -> str:
        if isinstance(arm, m.Offer) and isinstance(statement, m.Choose):
            if statement.key == frames.JOURNEYS and arm.condition and not arm.last_resort:
                near = [self.pages[atom.value].title for atom in tree.atoms(arm.condition) if isinstance(atom, m.Is)]
                return f"from {', '.join(near) or 'nowhere'}"
            return arm.label if statement.kind == "choose" else ""
        if arm.at.made:
            asked = arm.condition if isinstance(arm, m.Branch) else None
            if not isinstance(asked, m.Is):
                return ""
            return frames.CONDITIONS.get(bare(asked.variable).lstrip("@"), "").format(bare(asked.value))
        if isinstance(statement, m.Test):
            return f"{self.sources.words(arm.at)} {self.sources.words(statement.at).partition(' ')[2]}"
        if isinstance(statement, m.Roll):
            return f"{self.sources.words(arm.at)} on {statement.dice}d{statement.sides}"
        if isinstance(statement, m.Riddle):
            return f"answer “{arm.text}”" if isinstance(arm, m.Answer) else "a wrong answer"
        return self.sources.words(arm.at)

    def _link(self, link: m.Link, way: _Way) -> None:
        if target := self.nodes.get(link.entry):
            self._arrive(way, target, link.verb, cut_off=not link.at.made and link not in self.live_links)
        elif link.entry not in way.folded:
            self._walk(self.book.entry_by_id[link.entry].body, way._replace(folded=(*way.folded, link.entry)))

    def _end(self, end: m.End, way: _Way) -> None:
        kind: Kind = end.result or "end"
        # Endings with no title have nothing in common, and one node for them all would tangle the drawing.
        id = f"@{kind}/{end.title}" if end.title else f"@{kind}//{way.node.page or way.node.id}"
        title = end.title or {"win": "A win", "loss": "A loss", "end": "The end"}[kind]
        ending = self._add(id, kind, title, at=None if end.at.made else self.sources.locate(end.at))
        self._arrive(way, ending, "end")
        if end.then:
            self.next_games.add(ending)

    def _arrive(self, way: _Way, target: ChartNode, verb: Verb, cut_off: bool = False) -> None:
        source, label = way.node, way.label
        edge = ChartEdge(source, target, verb, label, way.arms, dead=cut_off)
        self.edges.setdefault((source, target, verb, label, way.arms, cut_off), edge)

    def _may_be_diverted(self, node: ChartNode) -> bool:
        return any(node in self.heard_from.get(edge.source, ()) for edge in self.edges.values())

    def _place_triggers(self) -> None:
        leading = {edge.source for edge in self.edges.values()}
        maps = {self.tables[page.id] for page in self.book.pages if page.map}
        for node, heard in self.heard_from.items():
            assert node.at is not None
            above = self.sources.above(node.at) if self.book.board else []
            # An encounter's triggers follow from whatever begins it.
            if begun_by := next(filter(None, (self.by_line.get((node.at.file, line)) for line in above)), None):
                heard = {begun_by: ""}
            elif node.page is None and node in leading and len(maps) > 1 and maps <= heard.keys():
                heard = {self._any_map(): ""} | {at: label for at, label in heard.items() if at not in maps}
            if node.page is None and node not in leading:
                node.page = self.pages.setdefault("@cards", ChartNode("@cards", "page", frames.CARDS)).id
                heard = {at: label for at, label in heard.items() if at.kind != "table"}
            for source, label in heard.items():
                self._join(source, node, "offer", label)

    def _return_to_tables(self, pages: list[m.Page]) -> None:
        """Joins each entry that can run out to its page's actions. One that is only `read` goes back instead."""
        gotos = [(edge.source, edge.target) for edge in self.edges.values() if edge.verb in ("goto", "offer")]
        start = self.nodes[self.book.start]
        roots = [edge.target for edge in self.edges.values() if edge.verb == "turn"] + [*self.tables.values()]
        unread = reachable([*gotos, *((start, root) for root in roots)], start)
        offered: dict[ChartNode, list[ChartEdge]] = defaultdict(list)
        for edge in self.edges.values():
            offered[edge.source].append(edge)
        for page in pages:
            table = self.tables[page.id]
            idle = [self.nodes[entry.id] for entry in page.entries if not entry.at.made and self._runs_out(entry)]
            idle = [node for node in idle if node in unread] or [self.nodes[entry.id] for entry in page.entries[:1]]
            if len(idle) == 1 or not offered[table]:
                del self.nodes[table.id]
                for edge in offered[table]:
                    edge.source = idle[0]
            else:
                for node in idle:
                    self._join(node, table, "offer")

    def _runs_out(self, entry: m.Entry) -> bool:
        exits = self.flow.exits[entry]
        shared = (link.entry for link in exits.links if link.verb == "goto" and link.entry not in self.book.page_of)
        return exits.runs_out or any(id in self.flow.returning for id in shared)

    def _settle_endings(self) -> None:
        """An ending that only one page leads to belongs on it."""
        pages: dict[ChartNode, set[str | None]] = defaultdict(set)
        for edge in self.edges.values():
            if edge.verb == "end":
                pages[edge.target].add(edge.source.page)
        for ending, (page, *others) in pages.items():
            ending.page = None if others else page


def _is_trigger(arm: tree.AnyArm) -> bool:
    """The expansion leaves each as a branch at its written place, around a scene."""
    return isinstance(arm, m.Branch) and not arm.at.made and any(isinstance(each, m.Scene) for each in arm.body)


def _opening(node: ChartNode) -> str:
    runs = node.passages[0].runs if node.passages and node.kind != "frame" else []
    words = " ".join("".join(run.text for run in runs).split())
    return words if len(words) <= _CAPTION else f"{words[:_CAPTION].rsplit(' ', 1)[0]}…"

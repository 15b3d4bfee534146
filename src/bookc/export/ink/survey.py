"""What must be known of the whole book before any of it is written as ink."""

from collections import Counter
from collections.abc import Iterator

import networkx as nx

from bookc.runtime.model import book as m
from bookc.runtime.model import tree


class InkSurvey:
    def __init__(self, book: m.Book) -> None:
        self._book = book
        self.scene_uses: Counter[m.Scene] = Counter()
        self.marks: dict[str, m.Offer] = {}
        """The offer of each `once`, by its key."""
        self.remembered: set[str] = set()
        """The entries that a `seen` or a `first time` asks about."""
        for routine, _ in tree.routines(book):
            self._look_through(routine)
        self._turners = self._entries_that_may_turn()
        self.looping = self._entries_that_may_loop()

    def may_turn(self, block: m.Block) -> bool:
        """Whether whatever read this block must be ready to be dropped."""
        return any(
            _turns(statement) or (isinstance(statement, m.Link) and statement.entry in self._turners)
            for statement in tree.statements(block)
        )

    def _look_through(self, routine: tree.Routine) -> None:
        offers = [routine] if isinstance(routine, m.Offer) else []
        conditions = [offer.condition for offer in offers if offer.condition]
        for statement in tree.statements(routine.body):
            conditions += _conditions(statement)
            if isinstance(statement, m.Scene):
                self.scene_uses[statement] += 1
            elif isinstance(statement, m.Choose):
                offers += statement.options
        self.marks |= {offer.once.key: offer for offer in offers if offer.once}
        for atom in (atom for condition in conditions for atom in tree.atoms(condition)):
            if isinstance(atom, m.Seen):
                self.remembered.add(atom.entry)
            elif isinstance(atom, m.FirstTime) and isinstance(routine, m.Entry):
                self.remembered.add(routine.id)

    def _entries_that_may_turn(self) -> set[str]:
        turning = object()
        leads: nx.DiGraph[object] = nx.DiGraph()
        leads.add_node(turning)
        for entry in self._book.entry_by_id.values():
            for statement in tree.statements(entry.body):
                if _turns(statement):
                    leads.add_edge(entry.id, turning)
                elif isinstance(statement, m.Link):
                    leads.add_edge(entry.id, statement.entry)
        return {str(id) for id in nx.ancestors(leads, turning)}

    def _entries_that_may_loop(self) -> set[str]:
        """Those on a cycle that needn't ask anything, with conditions ignored."""
        leads: nx.DiGraph[str] = nx.DiGraph()
        for entry in self._book.entry_by_id.values():
            reached: set[str] = set()
            self._reach_silently(entry.body, reached)
            page = self._book.page_of.get(entry.id)
            if page and page.upkeep and page.upkeep != entry.id:
                reached.add(page.upkeep)
            leads.add_edges_from((entry.id, target) for target in reached)
        rings = (ring for ring in nx.strongly_connected_components(leads) if len(ring) > 1)
        return {id for ring in rings for id in ring} | set(nx.nodes_with_selfloops(leads))

    def _reach_silently(self, block: m.Block, reached: set[str]) -> None:
        """Adds the entries that play may begin before it asks anything."""
        for statement in block:
            if isinstance(statement, m.Link):
                reached.add(statement.entry)
            elif isinstance(statement, m.End) and statement.then:
                reached.add(statement.then)
            elif isinstance(statement, m.Depart):
                reached.update(destinations(self._book))
            elif _always_asks(statement):
                return
            arms = tree.arms(statement)
            if isinstance(statement, m.Choose) and statement.kind != "draw":
                arms = arms[len(statement.options) :]
            for arm in arms:
                self._reach_silently(arm.body, reached)


def destinations(book: m.Book) -> tuple[str, ...]:
    """The entries that a deferred turn may record."""
    recorded = book.variable_by_id.get(m.DESTINATION)
    return recorded.values[1:] if isinstance(recorded, m.State) else ()


def uses_first_time(block: m.Block) -> bool:
    conditions = (condition for statement in tree.statements(block) for condition in _conditions(statement))
    return any(isinstance(atom, m.FirstTime) for condition in conditions for atom in tree.atoms(condition))


def _turns(statement: m.Statement) -> bool:
    if isinstance(statement, m.Link):
        return statement.verb == "turn"
    return isinstance(statement, m.Depart) or (isinstance(statement, m.End) and statement.then is not None)


def _always_asks(statement: m.Statement) -> bool:
    if isinstance(statement, m.Choose):
        return statement.kind != "draw" and (
            not statement.otherwise or any(map(tree.always_offered, statement.options))
        )
    if isinstance(statement, m.Roll):
        return not statement.secret
    return isinstance(statement, m.Test | m.Riddle) or (isinstance(statement, m.Each) and statement.asks)


def _conditions(statement: m.Statement) -> Iterator[m.Condition]:
    """Those that play tests; it ignores an `assert`."""
    if isinstance(statement, m.If):
        yield from (branch.condition for branch in statement.branches)
    elif isinstance(statement, m.Choose):
        yield from (option.condition for option in statement.options if option.condition)
    elif isinstance(statement, m.Prose):
        yield from (part.condition for part in tree.prose_parts(statement.parts) if isinstance(part, m.Either))

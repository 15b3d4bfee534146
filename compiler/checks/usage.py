"""Where each variable is tested, shown and changed."""

from collections import defaultdict
from collections.abc import Iterable

from bookc.compiler.checks.graph import StoryGraph
from bookc.runtime.messages import labels
from bookc.runtime.model import book as m
from bookc.runtime.model import tree

Write = m.Put | m.Store | m.Offer
"""An offer writes the counter that it costs."""


class Usage:
    """An `earlier` usage spares walking the entries and actions that its book shares with this one."""

    def __init__(self, graph: StoryGraph, earlier: "Usage | None" = None) -> None:
        self.tests: dict[str, list[m.Place]] = defaultdict(list)
        """The conditions that decide play or prose. An `assert` or a `promise` only mentions a name."""
        self.writes: dict[str, list[Write]] = defaultdict(list)
        self.mentioned: set[str] = set()
        known = earlier._uses if earlier else {}
        self._uses: dict[tree.Routine, _Uses] = {
            routine: known.get(routine) or _Uses(routine, statements)
            for routine, statements in graph.statements.items()
        }
        for uses in self._uses.values():
            for variable, at in uses.tests:
                self.tests[variable].append(at)
            for variable, write in uses.writes:
                self.writes[variable].append(write)
            self.mentioned.update(uses.mentioned)
        for page in graph.book.pages:
            if page.parts:
                self.mentioned.update(labels.variables_in(page.parts))
        for promise in graph.book.promises:
            if promise.never:
                self.mentioned.update(tree.variables_in(promise.never))
        self.mentioned.update(self.tests, self.writes)


class _Uses:
    """Those of one entry or action."""

    __slots__ = ("mentioned", "tests", "writes")

    def __init__(self, routine: tree.Routine, statements: list[m.Statement]) -> None:
        self.tests: list[tuple[str, m.Place]] = []
        self.writes: list[tuple[str, Write]] = []
        self.mentioned: list[str] = []
        if isinstance(routine, m.Offer):
            self._offers([routine])
        for statement in statements:
            self._statement(statement)

    def _statement(self, statement: m.Statement) -> None:
        if isinstance(statement, m.Link):
            return
        if isinstance(statement, m.Prose):
            for part in tree.prose_parts(statement.parts):
                if isinstance(part, m.Show):
                    self.mentioned.append(part.variable)
                else:
                    self._condition(part.condition)
        elif isinstance(statement, (m.Put, m.Store)):
            self.writes.append((statement.variable, statement))
            if isinstance(statement, m.Store):
                self.mentioned.extend(tree.counters_in(statement.value))
        elif isinstance(statement, m.Choose):
            self._offers(statement.options)
        elif isinstance(statement, m.If):
            for branch in statement.branches:
                self._condition(branch.condition)
        elif isinstance(statement, m.Test):
            self.mentioned.extend(tree.counters_in(statement.difficulty))
        elif isinstance(statement, (m.End, m.Note, m.Picture, m.Riddle)):
            self.mentioned.extend(labels.variables_in(statement.parts))
        elif isinstance(statement, m.Assert):
            self.mentioned.extend(tree.variables_in(statement.condition))
        elif isinstance(statement, m.Do):
            for step in tree.statements(statement.steps):
                for branch in step.branches if isinstance(step, m.If) else ():
                    self._condition(branch.condition)

    def _offers(self, offers: Iterable[m.Offer]) -> None:
        for offer in offers:
            if offer.parts:
                self.mentioned.extend(labels.variables_in(offer.parts))
            if offer.cost:
                self.writes.append((offer.cost.variable, offer))
            if offer.condition:
                self._condition(offer.condition)

    def _condition(self, condition: m.Condition) -> None:
        for atom in tree.atoms(condition):
            for variable in tree.variables_in(atom):
                self.tests.append((variable, atom.at))

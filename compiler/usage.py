"""Where each variable is tested, shown and changed."""

from collections import defaultdict
from collections.abc import Iterable

from bookc.compiler.graph import StoryGraph
from bookc.runtime import model as m
from bookc.runtime import tree

Write = m.Put | m.Store | m.Offer
"""An offer writes the counter that it costs."""


class Usage:
    def __init__(self, graph: StoryGraph) -> None:
        self.tests: dict[str, list[m.Place]] = defaultdict(list)
        """The conditions that decide play or prose. An `assert` or a `promise` only mentions a name."""
        self.writes: dict[str, list[Write]] = defaultdict(list)
        self.mentioned: set[str] = set()
        for promise in graph.book.promises:
            if promise.never:
                self.mentioned.update(tree.variables_in(promise.never))
        for routine, statements in graph.statements.items():
            if isinstance(routine, m.Offer):
                self._offers([routine])
            for statement in statements:
                self._statement(statement)
        self.mentioned.update(self.tests, self.writes)

    def _statement(self, statement: m.Statement) -> None:
        if isinstance(statement, m.Prose):
            for part in tree.prose_parts(statement.parts):
                if isinstance(part, m.Show):
                    self.mentioned.add(part.variable)
                else:
                    self._condition(part.condition)
        elif isinstance(statement, m.Put | m.Store):
            self.writes[statement.variable].append(statement)
            if isinstance(statement, m.Store):
                self.mentioned.update(tree.counters_in(statement.value))
        elif isinstance(statement, m.Choose):
            self._offers(statement.options)
        elif isinstance(statement, m.If):
            for branch in statement.branches:
                self._condition(branch.condition)
        elif isinstance(statement, m.Test):
            self.mentioned.update(tree.counters_in(statement.difficulty))
        elif isinstance(statement, m.Assert):
            self.mentioned.update(tree.variables_in(statement.condition))

    def _offers(self, offers: Iterable[m.Offer]) -> None:
        for offer in offers:
            if offer.cost:
                self.writes[offer.cost.variable].append(offer)
            if offer.condition:
                self._condition(offer.condition)

    def _condition(self, condition: m.Condition) -> None:
        for atom in tree.atoms(condition):
            for variable in tree.variables_in(atom):
                self.tests[variable].append(atom.at)

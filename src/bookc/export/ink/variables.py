"""The story's memory as ink variables, and the functions that end each lifetime."""

from typing import NamedTuple

from bookc.export.ink.escaping import Ink, string
from bookc.export.ink.names import Names
from bookc.export.ink.survey import InkSurvey
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import ENDS_WITH, Held, starting_value
from bookc.runtime.text import quoted


class Declared(NamedTuple):
    name: Ink
    starts: Ink
    lasts: m.Lifetime
    meaning: str
    at: m.Place


class Expiry(NamedTuple):
    lifetime: m.Lifetime
    variables: list[Declared]


def literal(value: Held) -> Ink:
    return string(value) if isinstance(value, str) else Ink(str(value).lower())


class Variables:
    def __init__(self, book: m.Book, survey: InkSurvey, names: Names) -> None:
        self._book, self._survey, self._names = book, survey, names
        self._used: set[str] = set()
        self.titled: dict[m.State, str] = {}
        """The states whose values are shown by their titles, each with the name of the function that gives those."""
        self._expired: dict[m.Lifetime, None] = {}
        self._lifetimes = {variable.lasts for variable in book.variables}
        self._lifetimes |= {offer.once.per for offer in survey.marks.values() if offer.once}
        if survey.remembered:
            self._lifetimes.add("game")
        # Engines read variables by name, so the writer's own have the first pick.
        for variable in sorted(book.variables, key=lambda variable: variable.at.made):
            self._name(variable)

    def __getitem__(self, id: str) -> str:
        self._used.add(id)
        return self._name(self._book.variable_by_id[id])

    def shown(self, id: str) -> Ink:
        """Its value as players read it."""
        variable = self._book.variable_by_id[id]
        if not (isinstance(variable, m.State) and variable.value_titles):
            return Ink(f"{{{self[id]}}}")
        function = self.titled.setdefault(variable, self._names.of(("title", id), f"title of {id}", "title"))
        return Ink(f"{{{function}({self[id]})}}")

    def _name(self, variable: m.Variable) -> str:
        text = f"asked {variable.id}" if variable.lasts == "guess" else variable.id
        return self._names.of(variable, text, "var")

    def compared_to_start(self, id: str, comparator: m.Comparator) -> str:
        return f"{self[id]} {comparator} {literal(starting_value(self._book.variable_by_id[id]))}"

    def seen(self, entry: str) -> str:
        return self._names.of(("seen", entry), f"seen {entry}", "var")

    def spent(self, once: m.Once) -> str:
        return self._names.of(("spent", once.key), f"spent {self._survey.marks[once.key].label.lower()}", "spent")

    def expire(self, lifetime: m.Lifetime) -> list[str]:
        """The line that ends a lifetime, unless nothing lasts so long."""
        if self._lifetimes.isdisjoint(ENDS_WITH[lifetime]):
            return []
        self._expired[lifetime] = None
        return [f"~ expire_{lifetime}()"]

    def declared(self) -> list[Declared]:
        """Call it last. What the table keeps, and what the frame never needed, is left out."""
        kept = self._book.board.table_keeps if self._book.board else ()
        found = [
            Declared(Ink(self._name(each)), literal(starting_value(each)), each.lasts, _meaning(each), each.at)
            for each in self._book.variables
            if each.id in self._used or not (each.at.made or each.id in kept)
        ]
        clear = literal(False)
        for offer in self._survey.marks.values():
            assert offer.once is not None
            meaning = f"{quoted(offer.label)} was taken"
            found.append(Declared(Ink(self.spent(offer.once)), clear, offer.once.per, meaning, offer.at))
        for entry in self._book.entry_by_id.values():
            if entry.id in self._survey.remembered:
                found.append(Declared(Ink(self.seen(entry.id)), clear, "game", f"{entry.id} was begun", entry.at))
        return found

    def expiries(self, declared: list[Declared]) -> list[Expiry]:
        return [
            Expiry(lifetime, [each for each in declared if each.lasts in ENDS_WITH[lifetime]])
            for lifetime in self._expired
        ]


def _meaning(variable: m.Variable) -> str:
    match variable:
        case m.Counter():
            return f"counter {variable.id} {variable.low}..{variable.high}"
        case m.State():
            return f"state {variable.id}: {', '.join(variable.values)}"
        case m.Item():
            return f"item {variable.id} {quoted(variable.title)}"
    return f"flag {variable.id}"

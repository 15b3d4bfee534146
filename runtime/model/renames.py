"""Finds what a save's names are called today, by the book's `renamed` lines.

An id is looked up outright. A key, a label or an id that the compiler made is text with names among its words, and a
name may be spelt like a keyword. So text is never rewritten: it is matched against the texts that the book has today.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from bookc.runtime.model import book as m
from bookc.runtime.model import lookup
from bookc.runtime.model.hidden_ids import is_hidden
from bookc.runtime.model.memory import Held
from bookc.runtime.text import bare, fold, spoken

_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|[^ -/:-@\[-^`{-~·∕꞉]+|.')
"""A label, a word or a sign. The last three signs are `hidden_id`'s."""
_SHOWN = re.compile(r"(\{ ?)(?:([^ {}.]+)(\.))?([^ {}.]+)( ?\})")


class _Substitution(NamedTuple):
    old: list[str]
    new: list[str]
    kind: str
    page: str
    """The only page on which the old name could be written, if there was one."""


def _tokens(text: str) -> list[str]:
    """A label is one token, but for the names that it shows."""
    return [piece for token in _TOKEN.findall(fold(text)) for piece in _SHOWN.split(token) if piece]


class Renames:
    """Each method gives back what it was given if it finds nothing better. `saved` are the save's variables."""

    def __init__(self, book: m.Book, saved: Collection[str]) -> None:
        self.book = book
        self._ids: dict[tuple[str, str, str], str] = {
            (each.kind, each.state, fold(each.old)): each.new for each in book.renames
        }
        self._variables = lookup.by_fold(book.variable_by_id)
        # A game's own variable has an `@` only while the writer is using its name.
        names = {each.id.removeprefix("@"): each.id for each in book.variables if each.at.made and " " not in each.id}
        self._builtins = {f"@{name}" if f"@{name}" in saved else name: id for name, id in names.items()}
        self._substitutions: dict[str, list[_Substitution]] = {}
        for each in book.renames:
            page = "" if each.kind == "entry" else fold((each.state or each.old).rpartition(".")[0])
            for spell in (bare, spoken):
                if old := _tokens(spell(each.old)):
                    found = _Substitution(old, _tokens(spell(each.new)), each.kind, page)
                    self._substitutions.setdefault(old[0], []).append(found)

    def page(self, id: str) -> str:
        return self._ids.get(("page", "", fold(id)), id)

    def card(self, id: str) -> str:
        return self._ids.get(("card", "", fold(id)), id)

    def entry(self, id: str) -> str:
        return self._owned("entry", id)

    def space(self, id: str) -> str:
        return self._owned("space", id)

    def _owned(self, kind: str, id: str) -> str:
        for mark, rename in ((".", self.page), ("/", self.card)):
            owner, found, name = id.partition(mark)
            id = rename(owner) + mark + name if found else id
        return self._ids.get((kind, "", fold(id)), id)

    def variable_id(self, id: str) -> str:
        return self.card(self._owned("variable", id))

    def variable(self, id: str) -> m.Variable | None:
        variables = self.book.variable_by_id
        if id in self._builtins:
            return variables[self._builtins[id]]
        if is_hidden(id):
            page, dot, name = id.rpartition(".")
            return variables.get(self._match(self.page(page) + dot, name, self._variables, self.page(page)) or "")
        found = variables.get(self._variables.get(fold(self.variable_id(id)), ""))
        return None if found is None or found.at.made else found

    def value(self, variable: m.Variable, value: Held) -> Held:
        """The compiler's states hold the ids of entries, pages and cards, or a guess at a writer's state."""
        if not (isinstance(variable, m.State) and isinstance(value, str)):
            return value
        known = lookup.by_fold(variable.values)
        meant = [value, self._ids.get(("value", variable.id, fold(value)), value)]
        if variable.lasts == "guess":
            meant.append(self._match("", value, known, variable.id.rpartition(".")[0]) or value)
        elif variable.at.made:
            meant += [self.entry(value), self.page(value), self.card(value)]
        return next((known[fold(each)] for each in meant if fold(each) in known), value)

    def key(self, key: str, known: Mapping[str, str]) -> str:
        """For a key that begins with the entry, page or card that it is in. `known` are today's, by folded form."""
        owner, slash, rest = key.partition("/")
        page = self.page(owner.partition(".")[0])
        owners = dict.fromkeys((owner, self.entry(owner), self.page(owner), self.card(owner)))
        found = (self._match(each + slash, rest, known, page, entries=True) for each in owners)
        return next(filter(None, found), key)

    def text(self, text: str, known: Iterable[str], page: str) -> str:
        """For a label or a query, as it was written on a page."""
        return self._match("", text, lookup.by_fold(known), page) or text

    def mentioned_in(self, text: str) -> bool:
        return not self._substitutions.keys().isdisjoint(_tokens(text.replace('"', " ")))

    def _match(self, prefix: str, text: str, known: Mapping[str, str], page: str, entries: bool = False) -> str | None:
        """Rather than guess between two matches, finds none."""
        if (same := known.get(fold(prefix + text))) is not None:
            return same
        prefix, old, pages = fold(prefix), _tokens(text), ("", fold(page))
        usable = {
            word: [
                each for each in self._substitutions[word] if each.page in pages and (entries or each.kind != "entry")
            ]
            for word in self._substitutions.keys() & old
        }
        found = [
            today
            for folded, today in (known.items() if usable else ())
            if folded.startswith(prefix) and _aligns(old, _tokens(folded[len(prefix) :]), usable)
        ]
        return found[0] if len(found) == 1 else None


def _aligns(old: list[str], new: list[str], substitutions: Mapping[str, list[_Substitution]]) -> bool:
    """Whether some of the substitutions turn one text into the other."""
    reached: dict[int, set[int]] = {0: {0}}
    for index, token in enumerate(old):
        for place in reached.pop(index, ()):
            for before, after in (([token], [token]), *((each.old, each.new) for each in substitutions.get(token, ()))):
                if old[index : index + len(before)] == before and new[place : place + len(after)] == after:
                    reached.setdefault(index + len(before), set()).add(place + len(after))
    return len(new) in reached.get(len(old), ())

"""Makes a story book that incremental.py has patched together into the one that a cold compile gives.

What was kept from earlier runs has the lasting line numbers of dsl/document.py, and the numbers for print that it had
then.
"""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

from bookc.compiler.lowering.lower import is_number, numbers_for
from bookc.runtime.model import book as m
from bookc.runtime.text import bare, fold
from bookc.runtime.walkthroughs.script_steps import Walkthrough

_Declared = TypeVar("_Declared", m.Page, m.Entry, m.Variable, m.Promise, Walkthrough)
_PLACELESS = frozenset({str, int, bool, type(None), m.Cost, m.Once})


class Placer:
    """A declaration that has neither changed nor moved since the last book isn't copied again."""

    def __init__(self, true_line: Callable[[str, int], int]) -> None:
        self._true_line = true_line
        self._copies: dict[tuple[int, int], tuple[Any, Any]] = {}
        """Each original is kept beside its copy, so that its id isn't given to another."""

    def placed(self, book: m.Book, walkthroughs: tuple[Walkthrough, ...]) -> tuple[m.Book, tuple[Walkthrough, ...]]:
        known, self._copies = self._copies, {}

        def copy(declared: _Declared) -> _Declared:
            lines = self._true_line(declared.at.file, declared.at.line) - declared.at.line
            key = id(declared), lines
            self._copies[key] = known.get(key) or (declared, _moved(declared, lines))
            made: _Declared = self._copies[key][1]
            return made

        shared, pages = _renumbered(tuple(map(copy, book.shared)), tuple(map(copy, book.pages)))
        variables = tuple([copy(variable) for variable in book.variables])
        return (
            replace(book, variables=variables, shared=shared, pages=pages, promises=tuple(map(copy, book.promises))),
            tuple(map(copy, walkthroughs)),
        )


def _moved(node: Any, lines: int) -> Any:
    kind: type = type(node)
    if kind is m.Place:
        return tuple.__new__(m.Place, (node[0], node[1] + lines, node[2], node[3]))
    if isinstance(node, tuple):
        return tuple.__new__(kind, [part if type(part) in _PLACELESS else _moved(part, lines) for part in node])
    return kind(*[part if type(part) in _PLACELESS else _moved(part, lines) for part in _parts_of(kind)(node)])


@cache
def _parts_of(kind: type) -> Callable[[Any], tuple[Any, ...]]:
    names = [field.name for field in fields(kind)]
    return attrgetter(*names) if len(names) > 1 else lambda node: (getattr(node, names[0]),)


def _renumbered(
    shared: tuple[m.Entry, ...], pages: tuple[m.Page, ...]
) -> tuple[tuple[m.Entry, ...], tuple[m.Page, ...]]:
    """As `lower_pages` numbers them."""
    names = (fold(bare(entry.id)) for page in pages for entry in page.entries) if shared else ()
    shared = _numbered(shared, {int(name) for name in names if is_number(name)})
    taken, renumbered = {entry.number for entry in shared}, []
    for page, number in zip(pages, numbers_for([page.id for page in pages], taken=()), strict=True):
        entries = _numbered(page.entries, taken)
        is_right = (number, entries) == (page.number, page.entries)
        renumbered.append(page if is_right else replace(page, number=number, entries=entries))
    return shared, tuple(renumbered)


def _numbered(entries: tuple[m.Entry, ...], taken: set[int]) -> tuple[m.Entry, ...]:
    numbered = zip(entries, numbers_for([bare(entry.id) for entry in entries], taken), strict=True)
    return tuple([entry if entry.number == number else replace(entry, number=number) for entry, number in numbered])

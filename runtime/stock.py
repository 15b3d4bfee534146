"""What is the same in every play of a book, made once. Events and questions are immutable, so games can share them."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar
from weakref import WeakKeyDictionary

from bookc.runtime import events as e
from bookc.runtime import model as m
from bookc.runtime import prose
from bookc.runtime.state import ENDS_WITH, Held, starting_value
from bookc.runtime.text import fold

_Key = TypeVar("_Key")
_Made = TypeVar("_Made")

_MOST_KEPT = 1 << 16
"""Of the things that a book can give rise to without bound."""


class _OnDemand(dict[_Key, _Made]):
    def __init__(self, make: Callable[[_Key], _Made]) -> None:
        self._make = make

    def __missing__(self, key: _Key) -> _Made:
        made = self[key] = self._make(key)
        return made


class Stock:
    """An event is None where players are told nothing, as of what the compiler made."""

    def __init__(self, book: m.Book) -> None:
        # Nothing here may refer to the book itself, or it would never be freed.
        variables, by_id = book.variables, book.variable_by_id
        self.starts: dict[m.Lifetime, dict[str, Held]] = _OnDemand(
            lambda lifetime: {v.id: starting_value(v) for v in variables if v.lasts in ENDS_WITH[lifetime]}
        )
        """The variables that are reset when a lifetime ends, with their starting values."""
        self.paragraphs = _OnDemand(prose.unchanging)
        self.beginnings = _OnDemand(_beginning)
        self.openings = _OnDemand(_opening)
        self.question = lru_cache(_MOST_KEPT)(_question)
        self.change: Callable[[str, Held], e.Changed | None] = lru_cache(_MOST_KEPT, typed=True)(
            lambda variable, value: None if by_id[variable].at.made else e.Changed(variable, value)
        )


_STOCKS: WeakKeyDictionary[m.Book, Stock] = WeakKeyDictionary()


def stock_of(book: m.Book) -> Stock:
    return _STOCKS.get(book) or _STOCKS.setdefault(book, Stock(book))


def _beginning(entry: m.Entry) -> e.EntryBegun | None:
    return None if entry.at.made else e.EntryBegun(entry.id)


def _opening(page: m.Page) -> e.PageOpened | None:
    return e.PageOpened(page.id, page.title) if page.title or not page.at.made else None


def _question(asking: m.Choose | m.Page, *offers: m.Offer) -> e.Question:
    labels, costs = tuple([offer.label for offer in offers]), tuple([offer.cost for offer in offers])
    if isinstance(asking, m.Page):
        return e.Question("action", fold(asking.id), "", labels, costs)
    return e.Question(asking.kind, asking.key, "", labels, costs)

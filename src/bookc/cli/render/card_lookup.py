"""Finds a card by what a player typed."""

from bookc.dsl.wording import listing
from bookc.runtime.errors import BookcError
from bookc.runtime.model import book as m
from bookc.runtime.model.lookup import suggestion
from bookc.runtime.text import fold, spoken

_MOST_NAMED = 8


def find_cards(book: m.Book, name: str) -> list[m.Card]:
    """Those of that name or title, or else the one whose title holds it."""
    wanted, cards = fold(name.replace("_", " ")), book.card_by_id.values()
    if not wanted:
        raise BookcError("name a card, as in `card NAME`; part of its title will do")
    if exact := [card for card in cards if wanted in (fold(card.title), fold(spoken(card.id)))]:
        return exact
    near = [card for card in cards if wanted in fold(card.title)]
    if not near:
        raise BookcError(f"there is no card `{name}`{suggestion(name, (card.title for card in cards))}")
    if len(near) > _MOST_NAMED:
        raise BookcError(f"{len(near)} cards have `{name}` in their titles, so type more of it")
    if len(near) > 1:
        raise BookcError(f"several cards fit: {listing([card.title for card in near])}")
    return near

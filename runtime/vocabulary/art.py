"""The pictures that a book's `art` lines name."""

from collections.abc import Iterator

from bookc.runtime.model import book as m
from bookc.runtime.vocabulary.properties import ART


def art_of(holder: m.Map | m.Card) -> m.Picture | None:
    if isinstance(holder, m.Map):
        return m.Picture(holder.art, "", holder.art_at or holder.at) if holder.art or holder.art_at else None
    phrase = holder.its(ART)
    return m.Picture(phrase.name("path"), "", phrase.at) if phrase else None


def all_maps(book: m.Book) -> list[m.Map]:
    return [*(page.map for page in book.pages if page.map), *(book.board.travel if book.board else ())]


def all_art(book: m.Book) -> Iterator[m.Picture]:
    holders: list[m.Map | m.Card] = [*all_maps(book), *book.card_by_id.values()]
    return filter(None, map(art_of, holders))

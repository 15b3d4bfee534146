"""A table as a set of facts, by which a bot tells whether anything has changed, or is new."""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import lru_cache

from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Held, Memory
from bookc.runtime.table.state.pieces import Hero
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.vocabulary.chains import is_bookkeeping

Facts = frozenset[Hashable]


def facts_of(table: AnyTable) -> Facts:
    """The variables, borders, pieces and held cards. Not where the party stands, nor its wounds, dice or hands."""
    changed = table.story.memory.values.items() - _starting_values(table.book).items()
    values = [each for each in changed if not is_bookkeeping(each[0])]
    counted = [(piece, nth) for piece, count in Counter(_pieces(table)).items() for nth in range(count)]
    return frozenset([*values, *counted])


def _pieces(table: AnyTable) -> Iterator[Hashable]:
    yield from (("aside", place, each) for place, each in enumerate(table.state.aside))
    # Every field is looked through, so that a game's own kinds of piece count too.
    for name, pile in vars(table.state).items():
        if isinstance(pile, dict) and pile is not table.state.spent:
            yield from ((name, key, value) for key, value in pile.items() if isinstance(value, Hashable))
        for piece in pile if isinstance(pile, list) else ():
            if isinstance(piece, Hero):
                yield from ((piece.serial, held.card) for held in piece.held)
            elif card := getattr(piece, "card", None):
                yield name, card, getattr(piece, "space", None), getattr(piece, "wounds", 0)
                yield from ((card, held.card) for held in getattr(piece, "held", ()))
            yield from ((piece.serial, "carries", token.card) for token in getattr(piece, "carried", ()))


@lru_cache(maxsize=4)
def _starting_values(book: m.Book) -> dict[str, Held]:
    return Memory.fresh(book).values

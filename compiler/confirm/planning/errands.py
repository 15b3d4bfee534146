"""Where the cards and dials that a way turns on can be had. A route knows nothing of them, as the table keeps them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bookc.compiler.confirm.planning.aims import names_in
from bookc.compiler.confirm.planning.marks import Mark
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.registry import GAMES
from bookc.runtime.table.state.book_index import BookIndex
from bookc.runtime.text import bare, fold
from bookc.runtime.vocabulary.kinds import effect_row


class Want(NamedTuple):
    name: str
    sign: int
    """1 to have the card, or more of the dial; -1 to be without it, or have less."""


def wants_of_ask(book: m.Book, ask: m.Ask, sign: int) -> Iterator[Want]:
    """For its answer to be yes or higher, or with a `sign` of -1, no or lower."""
    if isinstance(ask.query, m.Phrase) and ask.query.row == v.directions.COLONY_LOST:
        yield from (Want(dial, -sign) for dial in GAMES[book.rules].vital_dials if sign > 0)
    else:
        yield from (Want(name, sign) for name in names_in(ask.query))


def wants_of_step(book: m.Book, arm: object) -> Iterator[Want]:
    """What the rules themselves ask of a step, though no line of the book says so."""
    if not isinstance(arm, m.Offer):
        return
    if is_a_ride(arm):
        garage = fold(str(BookIndex.of(book).settings["travel_structure"]))
        cards = [
            card.id for card in book.card_by_id.values() if card.kind == "vehicle" or fold(bare(card.id)) == garage
        ]
        yield from (Want(name, 1) for name in (*cards, "batteries", "scrap"))
    elif arm.label == "campaign lost":
        yield from (Want(dial, -1) for dial in GAMES[book.rules].vital_dials)
    elif arm.event:
        yield from [Want("time", 1)] * (arm.event.row == v.events.CALAMITY)
        yield from (Want(name, 1) for name in names_in(arm.event))


@lru_cache(maxsize=4096)
def is_a_ride(arm: object) -> bool:
    body = arm.body if isinstance(arm, m.Offer) else ()
    return any(isinstance(each, m.Do) and each.effect.row == v.directions.RIDE for each in body)


def enough_for_a_ride(book: m.Book) -> dict[str, int]:
    costs = [its.number("cost") or 0 for card in book.card_by_id.values() if (its := card.its(v.properties.REPAIR))]
    return {"batteries": BookIndex.of(book).setting("travel_batteries"), "scrap": max(costs, default=0)}


def sources_in(book: m.Book) -> dict[Want, list[Mark]]:
    sources: dict[Want, dict[Mark, None]] = defaultdict(dict)
    for routine, _ in tree.routines(book):
        holder = Mark("entry", routine.id) if isinstance(routine, m.Entry) and not routine.at.made else None
        for mark, effect in _effects_in(routine.body, holder):
            verb = effect.name("verb")
            signs = (
                [-1]
                if effect_row(effect).takes_away or verb in ("lower", "clear")
                else [1, -1]
                if verb == "set"
                else [1]
            )
            for name in [effect.name("variable")] if verb else names_in(effect):
                sources.update({Want(name, sign): sources[Want(name, sign)] | {mark: None} for sign in signs})
    for page in book.pages:
        for name in (name for feature in page.features for name in names_in(feature)):
            sources[Want(name, 1)][Mark("page left", page.id)] = None
    # An enemy's loot, or what a discovery gives, comes with that card.
    for card in book.card_by_id.values():
        for name in (name for feature in card.features for name in names_in(feature.phrase)):
            sources[Want(name, 1)] |= sources[Want(card.id, 1)]
    return {want: list(marks) for want, marks in sources.items()}


def _effects_in(block: m.Block, holder: Mark | None) -> Iterator[tuple[Mark, m.Phrase]]:
    for statement in block:
        if isinstance(statement, m.Do) and holder:
            yield holder, statement.effect
            yield from _effects_in(statement.steps, holder)
        inner = Mark("trigger", statement.at) if isinstance(statement, m.Scene) else holder
        for arm in tree.arms(statement):
            yield from _effects_in(arm.body, inner)

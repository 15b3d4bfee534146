"""The cards to cut out."""

import re
from collections.abc import Iterable, Iterator

from bookc.compiler.board.draft import is_story_card
from bookc.export.job import Loss
from bookc.export.pdf.board import BoardBook, OwnCard
from bookc.export.pdf.manuscript import Json, Line, Spans, case, do, indented, joined, plain, strong
from bookc.export.pdf.writer import Setting, Writer
from bookc.export.pieces.illustration import Illustrator, symbol
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import spoken
from bookc.runtime.vocabulary.rows import card_kinds

MOST_COPIES = 100
_STATS = (
    v.properties.LIFE,
    v.properties.DEFENSE,
    v.properties.COMMUNICATE,
    v.properties.RANGE,
    v.properties.COST,
    v.properties.REPAIR,
    v.properties.ALLOWANCE,
)
_UNPRINTED = (v.properties.ART, v.properties.TAGS, v.properties.COPIES, v.properties.CLUE, v.properties.ENDING, *_STATS)
_ON_A_CARD = Setting(None)
_SHUFFLED_WITH = {"demon": "enemy"}
_DECK_GLYPHS = {
    "item": "bag", "enemy": "claws", "status": "spiral", "environment": "cloud", "token": "coin", "figure": "flag",
    "border": "door", "comazone": "moon", "avatar": "hat", "totem": "medal", "sheet": "badge", "mission": "flag",
    "character": "glove", "ability": "bolt", "influence": "heart", "encounter": "eye", "discovery": "compass",
    "vehicle": "wagon", "structure": "house", "vital sign": "heart",
}  # fmt: skip


def cards_of(writer: Writer) -> list[Json]:
    if not isinstance(writer, BoardBook):
        items = (item for item in writer.book.variables if isinstance(item, m.Item))
        draw = Illustrator().draw
        return [_face("item", item.id, item.title) | {"art": draw("item", item.title)} for item in items]
    kinds, pictures = card_kinds(), pictures_of(writer)
    in_order = sorted(writer.draft.cards.values(), key=lambda card: kinds.index(card.kind))
    cards = [_card(writer, card) | {"art": pictures[card.id]} for card in in_order]
    cards += [_face("seal", "", "") | seal for seal in writer.seal_cards()]
    return cards + [_own_card(writer, card) for card in writer.own_cards()]


def backs_of(cards: Iterable[Json]) -> Json:
    """A back is drawn from its deck's name and nothing else, so it can't tell one card from another."""
    decks = dict.fromkeys(str(card["deck"]) for card in cards)
    return {deck: symbol(_DECK_GLYPHS.get(deck, "star"), "white") for deck in decks}


def pictures_of(writer: BoardBook) -> dict[str, Json]:
    """By each card's id: the writer's `art`, or else one that bookc draws."""
    illustrator, pictures = Illustrator(), dict[str, Json]()
    for card in writer.draft.cards.values():
        hints = [
            species.name("species") if (species := card.its(v.properties.SPECIES)) else "",
            *reversed(_tags(card)),
            slot.name("slot") if (slot := card.its(v.properties.SLOT)) else "",
        ]
        pictures[card.id] = illustrator.draw(card.kind, card.title, [spoken(hint) for hint in hints], _prose(card))
        if art := card.its(v.properties.ART):
            file = m.Picture(art.name("path"), card.title, art.at)
            pictures[card.id] = {"file": file, "tint": pictures[card.id]["tint"]}
    return pictures


def _prose(card: m.Card) -> str:
    """Only what is printed on its face, since a picture drawn from a clue would give that away."""
    paragraphs = (statement for statement in card.text if isinstance(statement, m.Prose))
    return " ".join(_words(paragraph.parts) for paragraph in paragraphs)


def _words(parts: Iterable[m.Part]) -> str:
    said = (_words(part.parts) if isinstance(part, m.Styled) else part for part in parts)
    return "".join(each if isinstance(each, str) else " " for each in said)


def copies_of(writer: Writer, card: m.Card) -> int:
    copies = (its.number("copies") or 0) if (its := card.its(v.properties.COPIES)) else 1
    return capped(writer, copies, card.title, card.at)


def capped(writer: Writer, copies: int, title: str, at: m.Place) -> int:
    if copies > MOST_COPIES:
        writer.losses.append(Loss(at, f"only {MOST_COPIES} of the {copies} copies of {title} are printed"))
    return min(copies, MOST_COPIES)


def _own_card(writer: BoardBook, card: OwnCard) -> Json:
    id = f"{card.title} {card.sign}" if card.sign.isdigit() else card.title
    return _face(card.kind, id.lower(), card.title) | {
        "tags": card.tags,
        "sign": card.sign,
        "suit": card.suit,
        "art": symbol(card.glyph, card.suit),
        "lines": [plain(card.says)] if card.says else [],
        "copies": capped(writer, card.copies, card.title, writer.draft.at),
    }


def _face(kind: str, id: str, title: str) -> Json:
    named = {"kind": kind, "id": id, "deck": _SHUFFLED_WITH.get(kind, kind), "title": title}
    return named | {"tags": "", "stats": [], "lines": [], "fields": [], "copies": 1, "art": None}


def _tags(card: m.Card) -> list[str]:
    return [tag for feature in card.having(v.properties.TAGS) for tag in feature.phrase.names("tags")]


def _card(writer: BoardBook, card: m.Card) -> Json:
    stats = [(row.name, its.arguments[0].value) for row in _STATS if (its := card.its(row))]
    own = (variable for variable in writer.draft.variables if variable.id.rpartition("/")[0] == card.id)
    return _face(card.kind, card.id, card.title) | {
        "tags": " · ".join(map(spoken, _tags(card))),
        "stats": [
            [name, f"+{value.value}" if (card.kind, name) == ("avatar", "life") else str(value.value)]
            for name, value in stats
            if isinstance(value, m.Number)
        ],
        "lines": [*writer.lines(card.text, _ON_A_CARD), *card_rules(writer, card, is_story_card(card))],
        "fields": [writer.record.field_for(each) | {"lasts": each.lasts} for each in own if not is_story_card(card)],
        "copies": copies_of(writer, card),
    }


def card_rules(writer: BoardBook, holder: m.Card | m.Feature, run_by_the_book: bool) -> Iterator[Line]:
    """A story card's triggers and setup are entries of the book, which says when to read them."""
    facts: list[Spans] = []
    rest: list[Line] = []
    for feature in holder.features:
        phrase = feature.phrase
        if phrase.row in _UNPRINTED:
            continue
        said = writer.words.feature(phrase)
        if phrase.row is v.properties.SETUP:
            rest += [] if run_by_the_book else writer.lines(feature.body, _ON_A_CARD)
        elif phrase.row in (v.properties.ACTION, v.properties.POWERED):
            head, colon, details = str(said[0]).rpartition(":")
            details = re.sub(r" (?=\d)", "\u00a0", details)
            under = [do(own)] if (own := phrase.name("says")) else card_rules(writer, feature, run_by_the_book)
            rest += [
                Line("ask", [strong(head + colon), details]),
                *indented([*writer.lines(feature.body, _ON_A_CARD), *under]),
            ]
        elif phrase.row is v.properties.GOAL:
            rest += case([strong("Goal:")], [Line("do", [phrase.name("goal")])], "ask")
        elif said and phrase.row.kind == "rule":
            rest.append(Line("do", said))
        elif said:
            facts.append(said)
    yield from [plain(*joined(facts, " "))] if facts else []
    yield from rest
    for trigger in () if run_by_the_book else holder.triggers:
        yield from writer.trigger_on_a_card(
            trigger, of_an_action=isinstance(holder, m.Feature) and holder.phrase.row == v.properties.ACTION
        )

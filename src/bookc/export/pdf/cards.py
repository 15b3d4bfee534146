"""The cards to cut out."""

import re
from collections.abc import Iterator

from bookc.compiler.board.draft import is_story_card
from bookc.export.job import Loss
from bookc.export.pdf.board import BoardBook, OwnCard
from bookc.export.pdf.manuscript import Json, Line, Spans, case, do, indented, joined, plain, strong
from bookc.export.pdf.writer import Setting, Writer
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
_UNPRINTED = (v.properties.TAGS, v.properties.COPIES, v.properties.CLUE, v.properties.ENDING, *_STATS)
_ON_A_CARD = Setting(None)


def cards_of(writer: Writer) -> list[Json]:
    if not isinstance(writer, BoardBook):
        return [_face("item", item.title) for item in writer.book.variables if isinstance(item, m.Item)]
    kinds = card_kinds()
    cards = [_card(writer, card) for card in sorted(writer.draft.cards.values(), key=lambda c: kinds.index(c.kind))]
    cards += [_face("seal", "") | seal for seal in writer.seal_cards()]
    cards += [_face("chits", token.title) for token in writer.draft.of_kind("token")]
    return cards + [_own_card(writer, card) for card in writer.own_cards()]


def _own_card(writer: BoardBook, card: OwnCard) -> Json:
    return _face(card.kind, card.title) | {
        "tags": card.tags,
        "sign": card.sign,
        "suit": card.suit,
        "lines": [plain(card.says)] if card.says else [],
        "copies": _capped(writer, card.copies, card.title, writer.draft.at),
    }


def _capped(writer: Writer, copies: int, title: str, at: m.Place) -> int:
    if copies > MOST_COPIES:
        writer.losses.append(Loss(at, f"only {MOST_COPIES} of the {copies} copies of {title} are printed"))
    return min(copies, MOST_COPIES)


def _face(kind: str, title: str) -> Json:
    return {"kind": kind, "title": title, "tags": "", "stats": [], "lines": [], "fields": [], "copies": 1}


def _card(writer: BoardBook, card: m.Card) -> Json:
    copies = (its.number("copies") or 0) if (its := card.its(v.properties.COPIES)) else 1
    stats = [(row.name, its.arguments[0].value) for row in _STATS if (its := card.its(row))]
    own = (variable for variable in writer.draft.variables if variable.id.rpartition("/")[0] == card.id)
    return _face(card.kind, card.title) | {
        "tags": " · ".join(
            spoken(tag) for feature in card.having(v.properties.TAGS) for tag in feature.phrase.names("tags")
        ),
        "stats": [
            [name, f"+{value.value}" if (card.kind, name) == ("avatar", "life") else str(value.value)]
            for name, value in stats
            if isinstance(value, m.Number)
        ],
        "lines": [*writer.lines(card.text, _ON_A_CARD), *_rules(writer, card, is_story_card(card))],
        "fields": [writer.record.field_for(each) | {"lasts": each.lasts} for each in own if not is_story_card(card)],
        "copies": _capped(writer, copies, card.title, card.at),
    }


def _rules(writer: BoardBook, holder: m.Card | m.Feature, run_by_the_book: bool) -> Iterator[Line]:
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
            under = [do(own)] if (own := phrase.name("says")) else _rules(writer, feature, run_by_the_book)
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

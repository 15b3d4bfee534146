"""The cards to cut out."""

import re
from collections.abc import Iterator

from bookc.compiler.board.draft import is_story_card
from bookc.export.job import Loss
from bookc.export.pdf.board import BoardBook
from bookc.export.pdf.manuscript import Json, Line, Spans, case, indented, joined, plain, strong
from bookc.export.pdf.writer import Setting, Writer
from bookc.games.comanauts.printed_book import ComanautsBook
from bookc.runtime.model import book as m
from bookc.runtime.text import spoken
from bookc.runtime.vocabulary.properties import CARDS

MOST_COPIES = 100
_STATS = ("life", "defense", "communicate", "range", "cost", "repair", "allowance")
_UNPRINTED = ("tags", "copies", "clue", "ending", *_STATS)
_ON_A_CARD = Setting(None)
_VITAL_SIGNS = {
    "Stable": ("~", "green", "Nothing happens."),
    "Critical": ("!", "red", "If it is the first on this page, read the page's entry for it."),
    "Flatline": ("—", "black", "The game is lost."),
}
_SUITS = {
    "Strength": "red",
    "Agility": "green",
    "Resistance": "blue",
    "Instinct": "yellow",
    "Heroic": "white",
    "Threat": "black",
}


def cards_of(writer: Writer) -> list[Json]:
    if not isinstance(writer, BoardBook):
        return [_face("item", item.title) for item in writer.book.variables if isinstance(item, m.Item)]
    kinds = list(CARDS)
    cards = [_card(writer, card) for card in sorted(writer.draft.cards.values(), key=lambda c: kinds.index(c.kind))]
    if isinstance(writer, ComanautsBook):
        for demon, zone in writer.zone_of.items():
            seal = _face("seal", writer.draft.cards[demon].title)
            cards.append(seal | {"tags": zone.title, "code": writer.seals.codes[demon]})
    cards += [_face("chits", token.title) for token in writer.draft.of_kind("token")]
    return cards + list(_decks_of_the_rules(writer))


def _decks_of_the_rules(writer: BoardBook) -> Iterator[Json]:
    """The cards that no book writes, in the numbers that this one sets."""
    draft = writer.draft

    def deck(kind: str, title: str, copies: int, sign: str, suit: str, says: str = "") -> Json:
        lines = [plain(says)] if says else []
        return _face(kind, title) | {
            "sign": sign,
            "suit": suit,
            "lines": lines,
            "copies": _capped(writer, copies, title, draft.at),
        }

    if draft.rules == "comanauts":
        for title, (sign, suit, says) in _VITAL_SIGNS.items():
            yield deck("vital sign", title, draft.setting(f"{title.lower()}_signs"), sign, suit, says)
        return
    values = draft.settings["card_values"]
    for title, suit in _SUITS.items():
        for value in values if isinstance(values, tuple) else (values,):
            yield deck("action", title, 1, str(value), suit) | {"tags": suit}
    says = "Discard this, and roll the black die against the page's calamity."
    yield deck("action", "Calamity", draft.setting("calamity_cards"), "!", "black", says)


def _capped(writer: Writer, copies: int, title: str, at: m.Place) -> int:
    if copies > MOST_COPIES:
        writer.losses.append(Loss(at, f"only {MOST_COPIES} of the {copies} copies of {title} are printed"))
    return min(copies, MOST_COPIES)


def _face(kind: str, title: str) -> Json:
    return {"kind": kind, "title": title, "tags": "", "stats": [], "lines": [], "fields": [], "copies": 1}


def _card(writer: BoardBook, card: m.Card) -> Json:
    copies = (its.number("copies") or 0) if (its := card.its("copies")) else 1
    stats = [(name, its.arguments[0].value) for name in _STATS if (its := card.its(name))]
    own = (variable for variable in writer.draft.variables if variable.id.rpartition("/")[0] == card.id)
    return _face(card.kind, card.title) | {
        "tags": " · ".join(spoken(tag) for feature in card.having("tags") for tag in feature.phrase.names("tags")),
        "stats": [
            [name, f"+{value.value}" if (card.kind, name) == ("avatar", "life") else str(value.value)]
            for name, value in stats
            if isinstance(value, m.Number)
        ],
        "lines": [*writer.lines(card.text, _ON_A_CARD), *_rules(writer, card, is_story_card(card))],
        "fields": [writer.record.field_for(v) | {"lasts": v.lasts} for v in own if not is_story_card(card)],
        "copies": _capped(writer, copies, card.title, card.at),
    }


def _rules(writer: BoardBook, holder: m.Card | m.Feature, run_by_the_book: bool) -> Iterator[Line]:
    """A story card's triggers and setup are entries of the book, which says when to read them."""
    facts: list[Spans] = []
    rest: list[Line] = []
    for feature in holder.features:
        phrase = feature.phrase
        name = phrase.row.removeprefix("property ")
        if name in _UNPRINTED:
            continue
        said = writer.words.feature(phrase)
        if name == "setup":
            rest += [] if run_by_the_book else writer.lines(feature.body, _ON_A_CARD)
        elif name in ("action", "powered"):
            head, colon, details = str(said[0]).rpartition(":")
            details = re.sub(r" (?=\d)", "\u00a0", details)
            rest += [Line("ask", [strong(head + colon), details]), *indented(_rules(writer, feature, run_by_the_book))]
        elif name == "goal":
            rest += case([strong("Goal:")], [Line("do", [phrase.name("goal")])], "ask")
        elif said and phrase.row.startswith("rule "):
            rest.append(Line("do", said))
        elif said:
            facts.append(said)
    yield from [plain(*joined(facts, " "))] if facts else []
    yield from rest
    for trigger in () if run_by_the_book else holder.triggers:
        yield from writer.trigger_on_a_card(
            trigger, of_an_action=isinstance(holder, m.Feature) and holder.phrase.row == "property action"
        )

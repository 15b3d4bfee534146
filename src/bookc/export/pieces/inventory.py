"""The standees, tokens and mats of a book, as the templates are given them."""

from bookc.export.pdf.board import BoardBook
from bookc.export.pdf.cards import capped, copies_of, pictures_of
from bookc.export.pdf.manuscript import Json
from bookc.export.pdf.writer import Writer
from bookc.export.pieces.illustration import symbol
from bookc.export.pieces.kit import Token
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m

_OF_A_TOKEN, _OF_A_SWARM, _OF_A_FIGURE = 12, 8, 4
_STANDING = ("avatar", "character", "enemy", "demon", "figure")


def pieces_of(writer: Writer) -> dict[str, list[Json]]:
    if not isinstance(writer, BoardBook):
        return {"standees": [], "tokens": [], "mats": []}
    kit, draft, pictures = writer.kit(), writer.draft, pictures_of(writer)
    standing = sorted(draft.of_kind(*_STANDING), key=lambda card: _STANDING.index(card.kind))
    return {
        "standees": [
            *(_of_a_card(card, pictures[card.id], _standees(writer, card)) for card in standing),
            *(_of_the_rules(writer, each, "marker") for each in kit.standees),
        ],
        "tokens": [
            *(_of_the_rules(writer, each, "die") for each in kit.dice if each.copies),
            *(_of_the_rules(writer, each, "rules") for each in kit.tokens if each.copies),
            *(_of_a_card(card, pictures[card.id], _OF_A_TOKEN) for card in draft.of_kind("token")),
        ],
        "mats": [mat._asdict() | {"rows": [[area._asdict() for area in row] for row in mat.rows]} for mat in kit.mats],
    }


def _standees(writer: BoardBook, card: m.Card) -> int:
    if card.its(v.properties.SWARM):
        return _OF_A_SWARM
    return _OF_A_FIGURE if card.kind == "figure" else copies_of(writer, card)


def _of_a_card(card: m.Card, art: Json, copies: int) -> Json:
    named = {"id": card.id, "kind": card.kind, "title": card.title}
    return named | {"copies": copies, "sign": "", "reverse": None, "art": art}


def _of_the_rules(writer: BoardBook, token: Token, kind: str) -> Json:
    names = (token.title, token.sign, token.reverse.title if token.reverse else "")
    return {
        "id": " ".join(filter(None, names)).lower(),
        "kind": kind,
        "title": token.title,
        "copies": capped(writer, token.copies, token.title, writer.draft.at),
        "sign": token.sign,
        "reverse": token.reverse and _of_the_rules(writer, token.reverse, kind),
        "art": symbol(token.glyph, token.suit),
    }

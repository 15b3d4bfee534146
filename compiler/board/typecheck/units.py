"""Gathers the cards of a book and its packs."""

from collections.abc import Sequence
from typing import NamedTuple

from bookc.compiler.board.draft import Draft
from bookc.compiler.lowering import declarations
from bookc.compiler.lowering.declarations import WrittenPage
from bookc.compiler.lowering.mentions import Symbol
from bookc.compiler.lowering.statements import having
from bookc.compiler.lowering.symbols import DeclaredCard, Namespace, Scope, Symbols
from bookc.dsl import syntax as s
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row
from bookc.runtime.text import fold
from bookc.runtime.vocabulary.kinds import CardKind
from bookc.runtime.vocabulary.rows import ROWS


class WrittenCard(NamedTuple):
    scope: Scope
    node: s.Node
    card: DeclaredCard


class Unit(NamedTuple):
    """The book, or one pack."""

    pack: str
    symbols: Symbols
    top: list[tuple[Scope, s.Node]]
    pages: list[WrittenPage]
    cards: list[WrittenCard]

    def phrases(self, row: Row) -> list[tuple[Scope, s.Node, s.Phrase]]:
        return [
            (scope, node, node.head)
            for scope, node in self.top
            if isinstance(node.head, s.Phrase) and node.head.row == row.id
        ]


def says(node: s.Node, property: Row) -> s.Phrase | None:
    return next((phrase for _, phrase in having(node.children, s.Phrase) if phrase.row == property.id), None)


def declare_unit(draft: Draft, symbols: Symbols, pack: str, files: Sequence[s.File], damaged: bool) -> Unit:
    symbols.top.prefix = f"{pack}:" if pack else ""
    symbols.attributes = {name: name for name in draft.game.attributes}
    symbols.lifetimes += draft.game.lifetimes
    pages = declarations.declare(symbols, files, damaged)
    top = [(Scope(symbols, file.name, symbols.top), node) for file in files for node in file.nodes]
    unit = Unit(pack, symbols, top, pages, [])
    for scope, node in top:
        if isinstance(node.head, s.Phrase) and isinstance(row := ROWS[node.head.row], CardKind):
            _declare_card(draft, unit, scope, node, node.head, row)
    for written in unit.cards:
        declarations.declare_members(
            written.scope, [node for node in written.node.children if isinstance(node.head, s.Variable)]
        )
    for namespace in (symbols.top, *symbols.pages.values(), *(written.scope.home for written in unit.cards)):
        draft.variables += namespace.variables.values()
    return unit


def _declare_card(draft: Draft, unit: Unit, scope: Scope, node: s.Node, header: s.Phrase, row: CardKind) -> None:
    symbols, name, title, kind = unit.symbols, header.get("name"), header.get("title"), row.name
    key, at = fold(name.text), scope.place(node.line, name.span)
    card = DeclaredCard(
        symbols.top.qualified(name.text), kind, title.text if title else name.text.replace("_", " "), at
    )
    scope.note(node.line, name, Symbol("card", symbols.cards.get(key, card).id), kind)
    if rival := symbols.cards.get(key) or symbols.top.variables.get(key):
        symbols.duplicate(f"`{name.text}` is already declared", at, rival.at)
        symbols.doubtful.add(key)
        return
    symbols.cards[key] = card
    if not draft.game.has(row):
        symbols.doubtful.add(key)
    if kind in ("item", "totem", "discovery", "vehicle", "structure", "environment"):
        symbols.top.variables[key] = m.Item(card.id, card.title, draft.game.items_last, at)
        if kind != "discovery" and not says(node, v.properties.QUEST):
            draft.table_keeps[card.id] = None
            draft.mentioned.add(card.id)
    symbols.card_homes.append(Namespace(prefix=f"{card.id}/"))
    unit.cards.append(WrittenCard(scope._replace(home=symbols.card_homes[-1], on_card=True), node, card))


def let_pack_see(pack: Symbols, book: Symbols) -> None:
    pack.top.variables = book.top.variables | pack.top.variables
    pack.top.entries = book.top.entries | pack.top.entries
    pack.pages = book.pages | pack.pages
    pack.card_homes += book.card_homes
    pack.cards = book.cards | pack.cards


def tags_in(units: Sequence[Unit]) -> dict[str, str]:
    listed = (says(written.node, v.properties.TAGS) for unit in units for written in unit.cards)
    return {fold(word.text): fold(word.text) for phrase in listed if phrase for word in phrase.get("tags").items}


def likes_in(units: Sequence[Unit]) -> dict[str, str]:
    """Each of the book's own kinds of border, with the kind that it is like."""
    kinds = (written for unit in units for written in unit.cards if written.card.kind == "border")
    return {
        written.card.id: fold(like.get("like").text) if (like := says(written.node, v.properties.LIKE)) else "open"
        for written in kinds
    }

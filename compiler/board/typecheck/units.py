"""Gathers the cards of a book and its packs, and adds what the rules bring."""

from collections.abc import Sequence
from typing import NamedTuple

from bookc.compiler.board.draft import Draft, made
from bookc.compiler.lowering import declarations
from bookc.compiler.lowering.declarations import WrittenPage
from bookc.compiler.lowering.mentions import Symbol
from bookc.compiler.lowering.statements import having
from bookc.compiler.lowering.symbols import Declared, DeclaredCard, Namespace, Scope, Symbols
from bookc.dsl import syntax as s
from bookc.runtime.model import book as m
from bookc.runtime.text import fold
from bookc.runtime.vocabulary.properties import CARDS

NONE = "@none"
MOST_TABLE_VALUES = 100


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

    def phrases(self, row: str) -> list[tuple[Scope, s.Node, s.Phrase]]:
        return [
            (scope, node, node.head)
            for scope, node in self.top
            if isinstance(node.head, s.Phrase) and node.head.row == row
        ]


def says(node: s.Node, property: str) -> s.Phrase | None:
    return next((phrase for _, phrase in having(node.children, s.Phrase) if phrase.row == f"property {property}"), None)


def declare_unit(draft: Draft, symbols: Symbols, pack: str, files: Sequence[s.File], damaged: bool) -> Unit:
    symbols.top.prefix = f"{pack}:" if pack else ""
    symbols.attributes = {name: name for name in draft.game.attributes}
    symbols.lifetimes += ("turn", "comazone") if draft.rules == "comanauts" else ("turn",)
    pages = declarations.declare(symbols, files, damaged)
    top = [(Scope(symbols, file.name, symbols.top), node) for file in files for node in file.nodes]
    unit = Unit(pack, symbols, top, pages, [])
    for scope, node in top:
        if isinstance(node.head, s.Phrase) and (kind := node.head.row.removeprefix("declaration ")) in CARDS:
            _declare_card(draft, unit, scope, node, node.head, kind)
    for written in unit.cards:
        declarations.declare_members(
            written.scope, [node for node in written.node.children if isinstance(node.head, s.Variable)]
        )
    for namespace in (symbols.top, *symbols.pages.values(), *(written.scope.home for written in unit.cards)):
        draft.variables += namespace.variables.values()
    return unit


def _declare_card(draft: Draft, unit: Unit, scope: Scope, node: s.Node, header: s.Phrase, kind: str) -> None:
    symbols, name, title = unit.symbols, header.get("name"), header.get("title")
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
    if draft.rules not in CARDS[kind]:
        symbols.doubtful.add(key)
    if kind in ("item", "totem", "discovery", "vehicle", "structure", "environment"):
        lasts: m.Lifetime = "campaign" if draft.rules == "aftermath" else "game"
        symbols.top.variables[key] = m.Item(card.id, card.title, lasts, at)
        if kind != "discovery" and not says(node, "quest"):
            draft.table_keeps[card.id] = None
            draft.mentioned.add(card.id)
    symbols.card_homes.append(Namespace(prefix=f"{card.id}/"))
    unit.cards.append(WrittenCard(scope._replace(home=symbols.card_homes[-1], on_card=True), node, card))


def declare_builtins(draft: Draft, units: Sequence[Unit]) -> None:
    """A book's own name beats each of these, which then goes by an id that no writer can spell."""
    symbols, at, game = units[0].symbols, made(draft.at), draft.game

    def id_for(name: str) -> str:
        return f"@{name}" if name in symbols.top.variables or name in symbols.cards else name

    def ids(kind: str) -> tuple[str, ...]:
        return tuple(written.card.id for unit in units for written in unit.cards if written.card.kind == kind)

    top = min(draft.setting("dial_top"), MOST_TABLE_VALUES) if draft.rules == "aftermath" else 20
    builtins: dict[str, m.Variable] = {
        "players": m.Counter(id_for("players"), game.players[0], game.players[-1], game.players[0], "game", at),
        "situation": m.State(id_for("situation"), ("safe", "hostile"), "visit", at),
        **{name: m.Counter(id_for(name), 0, top, 0, "campaign", at) for name in (*game.dials, *game.purses)},
    }
    draft.table_keeps |= {builtins[name].id: None for name in (*game.dials, *game.purses)}
    if draft.rules == "comanauts":
        builtins["prime"] = m.State(id_for("prime"), (NONE, *ids("demon")), "game", at)
        builtins["comazone"] = m.State(id_for("comazone"), (NONE, *ids("comazone")), "game", at)
        builtins["insight"] = m.Counter(id_for("insight"), 0, 3 * draft.setting("insight_per_clue"), 0, "game", at)
        draft.nexus = "@nexus" if "nexus" in symbols.pages else "nexus"
        nexus = Namespace(Declared(draft.nexus, at), {"start": Declared(f"{draft.nexus}.start", at)})
        symbols.pages.setdefault("nexus", nexus)
    else:
        builtins["mission"] = m.State(id_for("mission"), (NONE, *ids("mission")), "game", at)
        builtins["allowance"] = m.Counter(id_for("allowance"), 0, top, 0, "game", at)
        builtins["clue"] = m.Counter(id_for("clue"), 0, top, 0, "campaign", at)
    draft.builtins = builtins
    draft.variables += builtins.values()
    symbols.top.variables |= {name: variable for name, variable in builtins.items() if variable.id == name}


def let_pack_see(pack: Symbols, book: Symbols) -> None:
    pack.top.variables = book.top.variables | pack.top.variables
    pack.top.entries = book.top.entries | pack.top.entries
    pack.pages = book.pages | pack.pages
    pack.card_homes += book.card_homes
    pack.cards = book.cards | pack.cards


def tags_in(units: Sequence[Unit]) -> dict[str, str]:
    listed = (says(written.node, "tags") for unit in units for written in unit.cards)
    return {fold(word.text): fold(word.text) for phrase in listed if phrase for word in phrase.get("tags").items}

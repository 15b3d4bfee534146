"""A board book's header, and those of its packs."""

from collections.abc import Sequence

from bookc.compiler.board.draft import Draft
from bookc.compiler.board.typecheck.units import Unit, says
from bookc.compiler.lowering.statements import having
from bookc.compiler.lowering.symbols import Scope, Symbols
from bookc.dsl import syntax as s
from bookc.dsl.mistake import SYNTAX
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.registry import CARD_SETTINGS
from bookc.runtime.text import fold, quoted

_AT_LEAST_ONE = ("nexus_size", "clues_per_demon", "insight_per_clue", "goal_target", "dial_top", "enemy_slots")
_LARGEST_SETTING = 100


def read_settings(draft: Draft, scope: Scope, header: s.Node) -> None:
    draft.settings = dict(draft.game.settings)
    first: dict[str, m.Place] = {}
    for node, phrase in having(header.children, s.Phrase):
        if phrase.row == v.properties.SETTING.id:
            at, name = scope.place(node.line, node.span), fold(phrase.get("name").text)
            if first.setdefault(name, at) != at:
                scope.symbols.duplicate(f"the header already sets `{name}`", at, first[name], "Keep one of the two.")
            _read_setting(draft, scope, node, phrase)


def _read_setting(draft: Draft, scope: Scope, node: s.Node, phrase: s.Phrase) -> None:
    name, choice, numbers = phrase.get("name"), phrase.get("choice"), phrase.get("numbers")
    key, said = fold(name.text), fold(choice.text) if choice and not numbers else ""
    usual = draft.game.settings.get(key)
    if usual is None:
        scope.unknown(node.line, name, f"these rules have no setting `{name.text}`", draft.settings)
    elif isinstance(usual, tuple) and numbers and not choice:
        draft.settings[key] = tuple(number.value for number in numbers.items)
    elif isinstance(usual, str) and said and (key in CARD_SETTINGS or said in draft.game.dials):
        draft.settings[key] = said
    elif isinstance(usual, int) and said.isdecimal() and (key in _AT_LEAST_ONE) <= int(said) <= _LARGEST_SETTING:
        draft.settings[key] = int(said)
    else:
        example = f": {', '.join(map(str, usual))}" if isinstance(usual, tuple) else f" {usual}"
        number = f"a number from {int(key in _AT_LEAST_ONE)} to {_LARGEST_SETTING}"
        wanted = "a list of numbers" if isinstance(usual, tuple) else "a dial" if isinstance(usual, str) else number
        wanted = f"the name of a {CARD_SETTINGS[key]}" if key in CARD_SETTINGS else wanted
        scope.mismatch(node.line, node.span, f"`{key}` takes {wanted}", f"By the rules it is `setting {key}{example}`.")


def check_named_cards(draft: Draft, scope: Scope, header: s.Node) -> None:
    """For the settings that name a card, once the cards are declared."""
    for node, phrase in having(header.children, s.Phrase):
        key = fold(phrase.get("name").text) if phrase.row == v.properties.SETTING.id else ""
        if key in CARD_SETTINGS and key in draft.settings and (choice := phrase.get("choice")):
            fitting = [name for name, card in scope.symbols.cards.items() if card.kind == CARD_SETTINGS[key]]
            if fold(choice.text) not in fitting:
                scope.unknown(node.line, choice, f"there is no {CARD_SETTINGS[key]} `{choice.text}`", fitting)


def pack_name(symbols: Symbols, files: Sequence[s.File], taken: Sequence[str]) -> str:
    headers = [
        (file, node, head)
        for file in files
        for node, head in having(file.nodes, s.Phrase)
        if head.row == v.declarations.PACK.id
    ]
    if len(headers) != 1:
        file, node = (headers[1][0].name, headers[1][1]) if headers else (files[0].name, None)
        at = (file, node.line, *node.span) if node else (file, 1, 1, 1)
        symbols.diagnostics.append(
            SYNTAX.at(at, "a pack has exactly one header", help='It looks like `pack rookery "The Rookery"`.')
        )
        return f"pack{len(taken)}"
    file_of, node, head = headers[0]
    name: str = head.get("name").text
    if fold(name) in map(fold, taken):
        Scope(symbols, file_of.name, symbols.top).mismatch(node.line, node.span, f"another pack is called `{name}` too")
    return name


def check_headers(draft: Draft, unit: Unit) -> None:
    for scope, node, _ in unit.phrases(v.declarations.PACK):
        book = says(node, v.properties.FOR)
        if not unit.pack:
            scope.mismatch(
                node.line,
                node.span,
                "a pack can't be part of its book",
                "Give it a folder of its own, and name that with --with.",
            )
        elif book is None or fold(book.get("book").text) != fold(draft.title):
            scope.mismatch(
                node.line,
                node.span,
                f"this pack doesn't say that it is for {quoted(draft.title)}",
                f"Write `for {quoted(draft.title)}` under it.",
            )
    for scope, node in unit.top:
        if isinstance(node.head, s.Header) and scope.place(node.line, node.span) != draft.at:
            unit.symbols.duplicate(
                "this book already has a header", scope.place(node.line, node.span), draft.at, "Keep one."
            )

"""Resolves the names of a book and its packs, however broken they are."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

from bookc.compiler.board.dialect import dialect_of
from bookc.compiler.board.game_compiler import compiler_for
from bookc.compiler.board.named_rules.expansion import expand_uses
from bookc.compiler.board.named_rules.rules import NamedRule
from bookc.compiler.board.typecheck.lower import declarations_in, lower_board
from bookc.compiler.board.typecheck.mentions import note_word
from bookc.compiler.lowering.declarations import page_name
from bookc.compiler.lowering.mentions import Mention
from bookc.compiler.lowering.renames import Declarations, FormerNames
from bookc.compiler.lowering.symbols import Scope, Symbols
from bookc.compiler.names.in_rules import as_typed
from bookc.compiler.names.moves import MoveNames
from bookc.dsl import syntax as s
from bookc.dsl.document import Outline
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import fold


class Resolution:
    """It doesn't change with later edits. Its lines have lasting numbers, which each file's outline can make true."""

    def __init__(
        self,
        rules: str | None,
        units: Sequence[tuple[Symbols, Sequence[Outline]]],
        declared: Declarations,
        named_rules: Mapping[str, Mapping[str, NamedRule]],
    ) -> None:
        """`units` are the book and each pack, just after lowering."""
        self._declared, book = declared, units[0][0]
        assert book.mentions is not None
        self.named_rules = named_rules
        """Those that each file can use."""
        self.mentions, self.faults = book.mentions, list(book.diagnostics)
        self.outlines = {outline.name: outline for _, outlines in units for outline in outlines}
        self._symbols = {outline.name: symbols for symbols, outlines in units for outline in outlines}
        if any(isinstance(node.head, s.Renamed) for _, node in self._top()):
            self.former_names.note()
        moves = MoveNames(self.mentions, dialect_of(rules) if rules else None, self._sees(book))
        for scope, node in self._top():
            if isinstance(node.head, s.Phrase) and node.head.row == v.declarations.PACK.id:
                note_word(scope, node.line, node.head.get("name"), "pack")
            for step in node.children if isinstance(node.head, s.Walkthrough) else ():
                line = self.outlines[scope.file].text_of(step.line) if rules else ""
                moves.note(scope._replace(in_walkthrough=True), step, line)

    @cached_property
    def former_names(self) -> FormerNames:
        return FormerNames(self._declared, self._top())

    def scope(self, file: str, top: s.Node | None = None) -> Scope:
        """That of the lines under a file's top-level line, or else of its top level."""
        symbols, head = self._symbols[file], top.head if top else None
        scope, page = Scope(symbols, file, symbols.top), page_name(top) if top else None
        if isinstance(head, s.Phrase) and head.row == v.declarations.EXTEND.id:
            page = head.get("page")
        elif top and (card := next((each for each in symbols.cards.values() if each.at[:2] == (file, top.line)), None)):
            homes = (home for home in symbols.card_homes if home.prefix == f"{card.id}/")
            return scope._replace(home=next(homes), on_card=True)
        return scope._replace(home=symbols.pages.get(fold(page.text), symbols.top)) if page else scope

    def _top(self) -> Iterator[tuple[Scope, s.Node]]:
        for name, outline in self.outlines.items():
            scope = self.scope(name)
            yield from ((scope, node) for node in outline.nodes)

    def _sees(self, book: Symbols) -> Callable[[str, str], bool]:
        def sees(file: str, other: str) -> bool:
            return self._symbols.get(other) is book or self._symbols.get(other) is self._symbols[file]

        return sees


def of_a_story(symbols: Symbols, book: m.Book, outlines: Sequence[Outline]) -> Resolution:
    entries = chain(book.shared, (entry for page in book.pages for entry in page.entries))
    return Resolution(None, [(symbols, outlines)], Declarations(book.pages, entries, book.variables), {})


def of_a_board_book(rules: str, units: Sequence[Sequence[Outline]]) -> Resolution:
    mentions: list[Mention] = []
    made: list[Symbols] = []

    def recording(**shared: Any) -> Symbols:
        made.append(Symbols(mentions=mentions, **shared))
        return made[-1]

    heads = [node.head for outline in units[0] for node in outline.nodes]
    if not any(isinstance(head, s.Header) for head in heads):
        # The header is broken, or this is a pack without its book. Either way, a stand-in lets lowering go on.
        phrases = [head for head in heads if isinstance(head, s.Phrase)]
        if any(phrase.row == v.declarations.PACK.id for phrase in phrases):
            pages = (s.Page(phrase.get("page"), None) for phrase in phrases if phrase.row == v.declarations.EXTEND.id)
            units = [[_stand_in(*pages)], *units]
        else:
            units = [[_stand_in(), *units[0]], *units[1:]]
    uses = expand_uses([[outline.file for outline in unit] for unit in units], dialect_of(rules))
    book, *packs = uses.units
    draft = lower_board(rules, compiler_for(rules).builtins, book, packs, damaged=True, new_symbols=recording).draft
    outlines = {outline.name: outline for outline in chain(*units)}
    mentions[:] = as_typed([mention for mention in mentions if mention.at.file], uses, outlines)
    made[0].diagnostics[:] = uses.origins.placed([*uses.problems, *made[0].diagnostics], blocking=True)
    named_rules = {outline.name: seen for unit, seen in zip(units, uses.visible, strict=True) for outline in unit}
    return Resolution(rules, list(zip(made, units, strict=True)), declarations_in(draft), named_rules)


def _stand_in(*pages: s.Page) -> Outline:
    heads: list[s.Head] = [s.Header(s.Word("", (1, 1))), *pages]
    return Outline("", tuple(s.Node(1, (1, 1), head, ()) for head in heads))

"""Resolves and types a board book and its packs."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from bookc.compiler.board.draft import Draft, DraftPage, event_of, label_of
from bookc.compiler.board.typecheck import header, secrets
from bookc.compiler.board.typecheck.builtins import Builtins, declare_builtins
from bookc.compiler.board.typecheck.look import choose_palettes
from bookc.compiler.board.typecheck.maps import borders_in_words, lower_map
from bookc.compiler.board.typecheck.own_words import fold_own_words
from bookc.compiler.board.typecheck.phrases import Phrases
from bookc.compiler.board.typecheck.units import Unit, WrittenCard, declare_unit, let_pack_see, likes_in, says, tags_in
from bookc.compiler.board.typecheck.validate import validate
from bookc.compiler.lowering import declarations
from bookc.compiler.lowering.expressions import Expressions
from bookc.compiler.lowering.labels import lower_label, refuse_values
from bookc.compiler.lowering.lower import check_titles, lower_entries, numbers_for
from bookc.compiler.lowering.renames import Declarations, lower_renames
from bookc.compiler.lowering.statements import check_labels, having
from bookc.compiler.lowering.symbols import Namespace, Scope, Symbols
from bookc.compiler.lowering.walkthroughs import lower_steps
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Diagnostic
from bookc.dsl.mistake import SYNTAX
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import fold
from bookc.runtime.walkthroughs.script_steps import Walkthrough

_ON_A_PAGE = (s.Entry, s.Flag, s.Counter, s.State, s.Allow)


class Typed(NamedTuple):
    draft: Draft
    """Not to be expanded if there was any error."""
    walkthroughs: tuple[Walkthrough, ...]
    diagnostics: list[Diagnostic]


def lower_board(
    rules: str,
    builtins: Callable[[Builtins], None],
    files: Sequence[s.File],
    packs: Sequence[Sequence[s.File]],
    damaged: bool,
    new_symbols: Callable[..., Symbols] = Symbols,
) -> Typed:
    symbols = new_symbols()
    found = next(((file, node, head) for file in files for node, head in having(file.nodes, s.Header)), None)
    if found is None:
        problems = [] if damaged else [SYNTAX.at((files[0].name, 1, 1, 1), "there is no `book` header")]
        return Typed(Draft(rules, m.Place(files[0].name, 1, 1, 1)), (), problems)
    scope, node = Scope(symbols, found[0].name, symbols.top), found[1]
    draft = Draft(rules, scope.place(node.line, node.span), found[2].title.text)
    header.read_settings(draft, scope, node)
    units = [declare_unit(draft, symbols, "", files, damaged)]
    header.check_named_cards(draft, scope, node)
    for pack in packs:
        draft.packs.append(header.pack_name(symbols, pack, draft.packs))
        own = new_symbols(doubtful=symbols.doubtful, diagnostics=symbols.diagnostics)
        units.append(declare_unit(draft, own, draft.packs[-1], pack, damaged))
    declare_builtins(draft, units, builtins)
    phrases = Phrases(draft, tags_in(units), likes_in(units))
    for unit in units:
        if unit.pack:
            let_pack_see(unit.symbols, symbols)
        unit.symbols.phrases = phrases
    lowering = _Lowering(draft, phrases, units)
    lowering.header(scope, node, "book")
    for unit in units:
        header.check_headers(draft, unit)
        lowering.unit(unit)
    choose_palettes(draft)
    draft.renames = lower_renames([unit.top for unit in units], declarations_in(draft))
    for demon in draft.of_kind("demon"):
        draft.cards[demon.id] = replace(demon, code=_code(draft, demon.id))
    if not symbols.diagnostics and not damaged:
        symbols.diagnostics += validate(draft, phrases)
        symbols.diagnostics += fold_own_words(draft, phrases)
        symbols.diagnostics += secrets.misuses(draft)
    draft.mentioned.update(*(unit.symbols.used for unit in units))
    return Typed(draft, tuple(lowering.walkthroughs), symbols.diagnostics)


def declarations_in(draft: Draft) -> Declarations:
    return Declarations(
        draft.pages,
        [*draft.shared, *(entry for page in draft.pages for entry in page.entries)],
        [variable for variable in draft.variables if not variable.at.made],
        [space for page in draft.pages if page.map for space in page.map.spaces],
        draft.cards.values(),
    )


def _code(draft: Draft, demon: str) -> str:
    """It is printed on clues, so it depends only on the book's title and on the first name that the demon had."""
    first = next((rename.old for rename in draft.renames if (rename.kind, rename.new) == ("card", demon)), demon)
    taken = {card.code for card in draft.cards.values()}
    code = int.from_bytes(hashlib.sha256(fold(f"{draft.title} {first}").encode()).digest()[:8])
    while str(1_000_000 + code % 9_000_000) in taken:
        code += 1
    return str(1_000_000 + code % 9_000_000)


class _Lowering:
    def __init__(self, draft: Draft, phrases: Phrases, units: Sequence[Unit]) -> None:
        self.draft, self.phrases = draft, phrases
        self.walkthroughs: list[Walkthrough] = []
        self._card_homes = {written.card.id: written.scope.home for unit in units for written in unit.cards}

    def header(self, scope: Scope, node: s.Node, holder: str) -> None:
        owner = scope.home.prefix.rstrip(":") or "book"
        features, triggers = self.phrases.members(scope, node.children, holder, owner)
        self.draft.features += [feature.phrase for feature in features]
        self.draft.triggers += [(owner, trigger) for trigger in triggers]
        self.phrases.refuse_others(
            scope, node.children, "this header", (s.Allow, s.Rules, s.Start) if holder == "book" else (s.Allow,)
        )
        for child, start in having(node.children, s.Start) if holder == "book" else ():
            self.draft.start = scope.destination(child.line, start.target)
        said = any(isinstance(child.head, s.Start | s.Broken) for child in node.children)
        if holder == "book" and self.draft.game.needs_a_start and not said:
            message, help = (
                "this book doesn't say where its first game starts",
                "Indent a line such as `start colony` under it.",
            )
            scope.symbols.diagnostics.append(SYNTAX.at(self.draft.at, message, help=help))

    def unit(self, unit: Unit) -> None:
        draft = self.draft
        check_titles(unit.top)
        for scope, node, phrase in unit.phrases(v.declarations.PACK) if unit.pack else ():
            refuse_values(scope, node.line, phrase.get("title"), "a pack's title")
            self.header(scope, node, "pack")
        given = (
            int(key)
            for page in unit.symbols.pages.values()
            for key in page.entries
            if key.isdecimal() and len(key) < 10
        )
        draft.shared += lower_entries(unit.top, [*given, *(entry.number for entry in draft.shared)])
        ids = [written.scope.home.page.id for written in unit.pages if written.scope.home.page]
        for written, number in zip(unit.pages, numbers_for(ids, [page.number for page in draft.pages]), strict=True):
            self._page(written.scope, written.node, number)
        for scope, node, phrase in unit.phrases(v.declarations.EXTEND):
            self._extend(scope, node, phrase)
        for card in unit.cards:
            self._card(card)
        for scope, node, phrase in unit.phrases(v.declarations.TRAVEL):
            title = self.phrases.phrase(scope, node.line, phrase).name("title") or None
            draft.travel.append(
                lower_map(self.phrases, scope, node, scope.home.qualified(phrase.get("name").text), title)
            )
        for scope, node in unit.top:
            head, at = node.head, scope.place(node.line, node.span)
            if isinstance(head, s.Promise):
                draft.promises.append(m.Promise(head.never and Expressions(scope, node.line).condition(head.never), at))
            elif isinstance(head, s.Walkthrough):
                self.walkthroughs.append(Walkthrough(head.title.text, lower_steps(scope, node.children), at))

    def _page(self, scope: Scope, node: s.Node, number: int) -> None:
        assert scope.home.page is not None
        id, at = scope.home.page
        maps = [child for child, phrase in having(node.children, s.Phrase) if phrase.row == v.properties.MAP.id]
        if self.draft.game.has(v.properties.IN):
            self._see_comazone(scope, node, at, has_map=bool(maps))
        for extra in maps[1:]:
            scope.symbols.duplicate(
                "this page already has a map",
                scope.place(extra.line, extra.span),
                scope.place(maps[0].line, maps[0].span),
            )
        title = node.head.title if isinstance(node.head, s.Page) else None
        page = DraftPage(
            id, number, title and title.text, at, lower_map(self.phrases, scope, maps[0], id, None) if maps else None
        )
        page.features += borders_in_words(page.map) if page.map else []
        page.parts = lower_label(scope, node.line, title)
        self.draft.pages.append(page)
        self._add_members(page, scope, node)

    def _see_comazone(self, scope: Scope, node: s.Node, at: m.Place, has_map: bool) -> None:
        inside, cards = says(node, v.properties.IN), scope.symbols.cards
        comazone = cards.get(fold(inside.get("comazone").text)) if inside else None
        if comazone and comazone.kind == "comazone":
            scope.home.variables = self._card_homes[comazone.id].variables | scope.home.variables
            return
        damaged = any(isinstance(child.head, s.Broken) for child in node.children)
        if has_map and not inside and not damaged:
            help = "Indent `in` and the comazone's name under it."
            scope.mismatch(at.line, at[2:], "a map page must say which comazone it is `in`", help)
        if has_map or inside or damaged:
            # That it can't see its comazone's variables is the same mistake.
            homes = (self._card_homes[card.id] for card in cards.values() if card.kind == "comazone")
            scope.symbols.doubtful.update(name for home in homes for name in home.variables)

    def _extend(self, outside: Scope, node: s.Node, phrase: s.Phrase) -> None:
        base = outside.page(node.line, phrase.get("page"))
        page = next((page for page in self.draft.pages if base and base.page and page.id == base.page.id), None)
        if base is None or page is None:
            if base:
                outside.mismatch(node.line, node.span, "the frame's own pages can't be extended")
            return
        # A pack may reuse the names of the book's page, but neither may repeat its own.
        prefix = outside.home.prefix
        home = base if base.prefix == prefix else Namespace(base.page, prefix=prefix, spaces=base.spaces)
        outside.symbols.pages[fold(phrase.get("page").text)] = home
        scope, before = outside._replace(home=home), set(home.variables)
        declarations.declare_members(scope, node.children)
        self.draft.variables += [variable for key, variable in home.variables.items() if key not in before]
        home.variables, home.entries = base.variables | home.variables, base.entries | home.entries
        for child, member in having(node.children, s.Phrase):
            if member.row in (v.properties.MAP.id, v.properties.IN.id, v.properties.PALETTE.id):
                outside.mismatch(
                    child.line, child.span, "`extend` only adds to a page, and this would replace part of it"
                )
        self._add_members(page, scope, node)

    def _add_members(self, page: DraftPage, scope: Scope, node: s.Node) -> None:
        features, triggers = self.phrases.members(scope, node.children, "page", page.id)
        self.phrases.refuse_others(scope, node.children, "a page", _ON_A_PAGE)
        page.features += [feature.phrase for feature in features]
        page.triggers += triggers
        taken = [entry.number for entry in (*self.draft.shared, *page.entries)]
        page.entries += lower_entries([(scope, child) for child in node.children], taken)
        actions = [trigger for trigger in triggers if event_of(trigger).row == v.events.ACTION]
        check_labels(
            scope, [(t.at.line, s.Word(label_of(t), t.at[2:])) for t in actions], "this page already has the action"
        )

    def _card(self, written: WrittenCard) -> None:
        scope, node, (id, kind, title, at) = written
        assert isinstance(node.head, s.Phrase)
        if not self.draft.game.has(self.phrases.phrase(scope, node.line, node.head).row):
            return
        features, triggers = self.phrases.members(scope, node.children, kind, id)
        self.phrases.refuse_others(scope, node.children, "a card", (s.Paragraph, s.Flag, s.Counter, s.State, s.Allow))
        text = self.phrases.prose(scope, node.children)
        self.draft.cards[id] = m.Card(kind, id, title, text, tuple(features), tuple(triggers), at)

"""Finds the names in walkthroughs' moves, which to the rest of the compiler are free text.

A move repeats a label, a trigger's header or a question. It means what is on the page that is then open, so each name
is given every meaning that it has on any page, and only playing can tell which holds.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property

from bookc.compiler.board.typecheck.mentions import NAME_SLOTS, WORD_SLOTS, words_in
from bookc.compiler.lowering.mentions import Mention, Symbol
from bookc.compiler.lowering.symbols import Scope
from bookc.compiler.names.visible import meaning_in_slot, values_of
from bookc.dsl import syntax as s
from bookc.dsl.mistake import Mistake
from bookc.dsl.parsing.labels import names_in
from bookc.dsl.parsing.phrases import parse_phrase
from bookc.dsl.patterns import REPORT, Blank, Dialect, flattened
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import fold

_OF_A_PAGE = {
    "member": ("picked", "space"),
    "thing": ("variable",),
    **{kind: (kind,) for kind in ("space", "task", "picked", "variable")},
}
"""For each kind of blank, what it may name that the top level can't see."""

_REPORTED = {
    row.id for row in (v.moves.TABLE, v.moves.TABLE_NUMBER, v.moves.ACTION, v.moves.TASK, v.moves.EVENT, v.moves.ROLL)
}


class MoveNames:
    def __init__(self, mentions: list[Mention], dialect: Dialect | None, sees: Callable[[str, str], bool]) -> None:
        """`sees` says whether a file's names may stand for what another declares."""
        self._mentions, self._dialect, self._sees = mentions, dialect, sees
        self._written = len(mentions)
        """How many are the book's own, and not of its moves."""

    def note(self, scope: Scope, node: s.Node, line: str) -> None:
        """For a line of a walkthrough."""
        match node.head:
            case s.Move("choose" | "do", s.Word() as label) | s.ExpectEnd(_, s.Word() as label):
                self._label(scope, node.line, label)
            case s.Phrase(v.moves.DRAW.id) as move:
                card = scope.symbols.cards.get(fold(move.get("drawn").text))
                scope.note(node.line, move.get("drawn"), Symbol("card", card.id) if card else None)
            case s.Phrase(row) as move if self._dialect and row in _REPORTED:
                with suppress(Mistake):
                    report = parse_phrase(self._dialect, REPORT, line[: move.span[1] - 1], move.span[0] - 1)
                    if report and isinstance(about := report.head.get("about"), s.Reference):
                        self._state_is(scope, node.line, about, move.get("answer"))
                    elif report:
                        self._within(scope, node.line, report.head)
                    elif task := move.get("task"):
                        self._name(scope, node.line, task, "task")

    @cached_property
    def _by_name(self) -> dict[str, list[Mention]]:
        found: dict[str, list[Mention]] = defaultdict(list)
        for mention in self._mentions[: self._written]:
            if mention.declares or mention.label:
                found[fold(mention.text)].append(mention)
        return found

    def _namesakes(self, scope: Scope, word: s.Word) -> list[Mention]:
        return [each for each in self._by_name.get(fold(word.text), ()) if self._sees(scope.file, each.at.file)]

    def _add(self, scope: Scope, line: int, word: s.Word, meanings: Sequence[Symbol]) -> None:
        self._mentions.append(Mention(scope.place(line, word.span), word.text, tuple(dict.fromkeys(meanings))))

    def _label(self, scope: Scope, line: int, label: s.Word) -> None:
        """Its braces are only text, unless it quotes a label that shows values."""
        for word in (word for name in names_in(label) for word in (name.page, name.name) if word):
            if quoted := [each for each in self._namesakes(scope, word) if each.label == fold(label.text)]:
                self._add(scope, line, word, [symbol for each in quoted for symbol in each.meanings])

    def _within(self, scope: Scope, line: int, part: object) -> None:
        match part:
            case s.Compare(_, s.Reference() as left, s.Reference(None, right)):
                if not self._state_is(scope, line, left, right):
                    self._name(scope, line, right, "variable")
            case s.Compare(_, s.Reference() as left, s.Number(value, span)):
                self._state_is(scope, line, left, s.Word(str(value), span))
            case s.Reference():
                self._variable(scope, line, part)
            case s.Phrase():
                self._blanks(scope, line, part)
                self._within(scope, line, part.filled)
            case tuple():
                for inner in part:
                    self._within(scope, line, inner)

    def _blanks(self, scope: Scope, line: int, phrase: s.Phrase) -> None:
        assert self._dialect is not None
        pieces = flattened(self._dialect.patterns[phrase.row].pieces)
        kinds = {piece.slot: piece.kind for piece in pieces if isinstance(piece, Blank)}
        for slot, _, word in words_in(phrase):
            kind = WORD_SLOTS.get((phrase.row, slot)) or kinds[slot]
            if kind in NAME_SLOTS or kind in _OF_A_PAGE:
                self._name(scope, line, word, kind)
            elif kind == "label":
                self._label(scope, line, word)

    def _variable(self, scope: Scope, line: int, name: s.Reference) -> Sequence[Symbol]:
        if name.page is None:
            return self._name(scope, line, name.name, "variable")
        scope.referenced_variable(line, name, "")
        return self._mentions[-1].meanings

    def _state_is(self, scope: Scope, line: int, name: s.Reference, value: s.Word) -> bool:
        """Returns whether `value` is one of its values."""
        meanings, key = self._variable(scope, line, name), fold(name.name.text)
        variables = [scope.visible(key), *scope.symbols.page_variables.get(key, ())]
        states = (each for each in variables if isinstance(each, m.State) and scope.symbol_of(each) in meanings)
        values = (each for state in states for each in values_of(scope, state))
        if found := [symbol for text, symbol in values if fold(text) == fold(value.text)]:
            self._add(scope, line, value, found)
        return bool(found)

    def _name(self, scope: Scope, line: int, word: s.Word, kind: str) -> Sequence[Symbol]:
        shared = meaning_in_slot(scope, word.text, kind) if kind in NAME_SLOTS else None
        if kind == "variable" and (variable := scope.visible(word.text)):
            shared = scope.symbol_of(variable)
        declared = (each.meanings[0] for each in self._namesakes(scope, word) if each.declares)
        meanings = [symbol for symbol in declared if symbol.kind in _OF_A_PAGE.get(kind, ())]
        if shared and not (meanings and shared.kind == "builtin"):
            # Only a space or a picked name can hide what the top level declares.
            meanings = [*meanings, shared] if kind == "member" else [shared]
        self._add(scope, line, word, meanings)
        return meanings

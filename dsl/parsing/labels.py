"""Finds the `{names}` in a label. Any other braces are text, and `\\{` is a brace."""

import re
from typing import NamedTuple

from bookc.dsl import syntax as s
from bookc.dsl.parsing.grammar import RESERVED
from bookc.dsl.parsing.tokens import LABEL_ESCAPE, Lexeme, is_name_character

_NAME = r"[^\s{}.\\]++"
_PIECE = re.compile(rf"{LABEL_ESCAPE}|\\[{{}}]|\{{\s*+(?:(?P<page>{_NAME})\.)?(?P<name>{_NAME})\s*+\}}")


class Braced(NamedTuple):
    """`{coins}`"""

    name: s.Reference
    written: str
    is_doubled: bool
    """As in `{{ x }}`, which may be another language's."""


class EscapedLabel(s.Word):
    """One with both a brace and a backslash, so that its text doesn't tell where its names are."""

    parts: tuple[str | Braced, ...]


def label_word(lexeme: Lexeme) -> s.Word:
    if not lexeme.key:
        return s.new(s.Word, (lexeme.text, lexeme.span))
    text, parts = _read(lexeme.key[1:-1], lexeme.span[0] + 1)
    word = EscapedLabel(text, lexeme.span)
    word.parts = parts
    return word


def label_parts(label: s.Word) -> tuple[str | Braced, ...]:
    """Its text and its names, in order; nothing if it holds no name."""
    if "{" not in label.text:
        return ()
    return label.parts if isinstance(label, EscapedLabel) else _read(label.text, label.span[0] + 1)[1]


def names_in(label: s.Word) -> list[s.Reference]:
    return [part.name for part in label_parts(label) if isinstance(part, Braced)]


def _read(written: str, column: int) -> tuple[str, tuple[str | Braced, ...]]:
    """The label's text, and its parts. `column` is that of the first character after the quote."""
    parts: list[str | Braced] = []
    text, pending, position, opened = "", "", 0, False
    for piece in _PIECE.finditer(written):
        between, position = written[position : piece.start()], piece.end()
        pending += between
        if piece[0][0] == "\\":
            # A `}` needs no escape, but writers give it one to match.
            opened = opened or piece[0] == "\\{"
            pending += piece[0][1] if opened or piece[0] != "\\}" else piece[0]
        elif reference := _reference(piece, column):
            parts += [pending, Braced(reference, piece[0], between.endswith("{"))]
            text, pending = text + pending + piece[0], ""
        else:
            pending += piece[0]
    pending += written[position:]
    return text + pending, tuple([part for part in (*parts, pending) if part]) if parts else ()


def _reference(braces: re.Match[str], column: int) -> s.Reference | None:
    def word(group: str) -> s.Word:
        return s.Word(braces[group], (column + braces.start(group), column + braces.end(group)))

    name, page = word("name"), word("page") if braces["page"] else None
    if name.text.isdecimal() or name.text.lower() in RESERVED:
        return None
    if not all(map(is_name_character, (braces["page"] or "") + name.text)):
        return None
    return s.Reference(page, name, ((page or name).span[0], name.span[1]))

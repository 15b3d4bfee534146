"""Spells one command canonically: its spacing, its keywords' case, its signs and its quotes."""

import re
from collections.abc import Iterator

from bookc.dsl import syntax as s
from bookc.dsl.parsing.grammar import RESERVED
from bookc.dsl.parsing.tokens import Lexeme, scan

_NOTHING_BEFORE = {",", ":", ")", "}", ".", ".."}
_NOTHING_AFTER = {"(", "{", ".", ".."}
_NEEDS_CARE_IN_A_LABEL = set('"“”„«»「」＂\\')
_PLAIN = re.compile(r'[a-z]++(?: [a-z0-9_]++(?:\.[a-z0-9_]++)?| "[^"\\]*+")*+')
"""Most commands are only small words and simple labels, a space apart, and so are canonical as they stand."""


def spelt(line: str, node: s.Node) -> str:
    """The command that `node` was parsed from, without its indentation or whatever follows it on the line."""
    if isinstance(node.head, s.Cells):
        return " ".join(["|", *(letter.text for letter in node.head.letters)])
    if plain := _PLAIN.fullmatch(line, node.span[0] - 1, node.span[1] - 1):
        return plain[0]
    parts = list(_parts(node.head))
    lexemes = _lexemes(line, node.span)
    # A phrase goes into the compiled book as it is spelt, so only its spacing may change.
    verbatim = [part.span for part in parts if isinstance(part, s.Word | s.Phrase)]
    text, previous, joined = "", None, True
    for lexeme in lexemes:
        is_hyphen = lexeme.key == "-" and _is_hyphen(lexeme, node.head, parts)
        if not (joined or is_hyphen or lexeme.key in _NOTHING_BEFORE):
            text += " "
        text += _spelling(line, lexeme, any(start <= lexeme.span[0] < end for start, end in verbatim))
        joined = is_hyphen or lexeme.key in _NOTHING_AFTER or _is_prefix(lexeme, previous, parts)
        previous = lexeme
    return text


def _lexemes(line: str, span: s.Span) -> list[Lexeme]:
    command, lexemes = line[: span[1] - 1], list[Lexeme]()
    while more := scan(command, lexemes[-1].span[1] - 1 if lexemes else span[0] - 1):
        lexemes += more
    return lexemes


def _parts(part: object) -> Iterator[object]:
    if isinstance(part, tuple):
        yield part
        for inner in part:
            yield from _parts(inner)


def _spelling(line: str, lexeme: Lexeme, verbatim: bool) -> str:
    if lexeme.kind == "label":
        as_written = line[lexeme.span[0] - 1 : lexeme.span[1] - 1]
        return as_written if _NEEDS_CARE_IN_A_LABEL & set(lexeme.text) else f'"{lexeme.text}"'
    if verbatim or not (lexeme.kind == "sign" or lexeme.text.isascii()):
        return lexeme.text
    return lexeme.key


def _is_hyphen(dash: Lexeme, head: s.Head, parts: list[object]) -> bool:
    """As in `allow dead-end` and `turn to 100-23`."""
    return isinstance(head, s.Allow | s.Renamed) or any(
        isinstance(part, s.Reference) and part.page and part.page.span[0] < dash.span[0] < part.name.span[0]
        for part in parts
    )


def _is_prefix(sign: Lexeme, previous: Lexeme | None, parts: list[object]) -> bool:
    """As in `bonus +1` and `set debt to -coins`."""
    if sign.key not in ("+", "-"):
        return False
    if previous and (previous.key in RESERVED or (previous.kind == "sign" and previous.key != ")")):
        return True
    if sign in parts:  # What a `use` gives is parsed only in the rule, so its signs stay as they are joined.
        return any(isinstance(part, Lexeme) and part.span[0] == sign.span[1] for part in parts)
    sums = [part.span for part in parts if isinstance(part, s.Number | s.Sum)]
    if sign.key == "+" and not any(start < sign.span[0] < end for start, end in sums):
        return True
    return any(start == sign.span[0] for start, _ in sums)

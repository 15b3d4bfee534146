"""Fills the blanks in one line of a rule."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import groupby
from typing import Literal, NamedTuple

from bookc.compiler.board.named_rules.sentences import Argument
from bookc.dsl import syntax as s
from bookc.dsl.mistake import Mistake
from bookc.dsl.parsing.lines import Unexpected
from bookc.dsl.parsing.phrases import parse_board_condition
from bookc.dsl.parsing.tokens import PROSE_MARKS, Lexeme, scan
from bookc.dsl.patterns import Dialect
from bookc.runtime.text import fold

Setting = Literal["command", "label", "prose"]
Title = Callable[[str], str | None]
"""What players call the thing of this name; None for a variable, whose value is shown."""

_BLANK = re.compile(r"\\.|\{\s*(?:(first|last)\s+of\s+)?([^\s{}.:|\\]+)\s*\}", re.IGNORECASE)
_IN_A_CONDITION = re.compile(r"(?<!\\)\{\s*if\b[^:{}]*\Z", re.IGNORECASE)
_COMPOUND = (s.Junction, s.Not, s.Compare, s.Sum, s.Product)


class Blank(NamedTuple):
    name: str
    part: str
    """`first` or `last` of a list, or nothing for all of it."""
    setting: Setting
    start: int
    end: int


class Piece(NamedTuple):
    """A stretch of a filled line."""

    text: str
    written: s.Span
    """Where it is in the rule's line, or where its blank is."""
    given: Lexeme | None = None
    """The word of the `use` that it repeats."""
    fills_a_blank: bool = False


class _Scanned(NamedTuple):
    masked: str
    """The line, with a plain word in the place of each blank."""
    lexemes: list[Lexeme]
    end: int
    """Of its commands."""
    has_prose: bool


def _scanned(text: str) -> _Scanned:
    masked = _BLANK.sub(lambda each: "_" * len(each[0]) if each[2] else each[0], text)
    lexemes, position = list[Lexeme](), 0
    try:
        while masked[position:].lstrip()[:1] not in PROSE_MARKS and (more := scan(masked, position)):
            lexemes += more
            position = more[-1].span[1] - 1
    except Mistake:  # The parser reports it, once the line is filled.
        position = len(text)
    return _Scanned(masked, lexemes, position, masked[position:].lstrip()[:1] in tuple(PROSE_MARKS))


def words_in(text: str) -> Iterator[tuple[str, str]]:
    """Each label of a rule's line, and its prose, as they are written."""
    _, lexemes, end, has_prose = _scanned(text)
    yield from (("label", text[each.span[0] : each.span[1] - 2]) for each in lexemes if each.kind == "label")
    yield from [("prose", text[end:].lstrip()[1:].strip())] * has_prose


def blanks_in(text: str) -> Iterator[Blank]:
    """In prose and labels, some of these may turn out to be variables."""
    masked, lexemes, position, has_prose = _scanned(text)
    for each in (found for found in _BLANK.finditer(text) if found[2]):
        holder = next((lexeme for lexeme in lexemes if lexeme.span[0] <= each.start() + 1 < lexeme.span[1]), None)
        setting: Setting = "label" if holder and holder.kind == "label" else "command"
        if each.start() >= position:
            if not has_prose:
                return
            setting = "command" if _IN_A_CONDITION.search(masked, position, each.start()) else "prose"
        yield Blank(each[2], (each[1] or "").lower(), setting, each.start(), each.end())


def filled(line: s.Node, arguments: Mapping[str, Argument], title: Title, dialect: Dialect) -> list[Piece]:
    assert isinstance(line.head, s.Template)
    text, column, position, pieces = line.head.text, line.span[0], 0, list[Piece]()
    for blank in blanks_in(text):
        if (argument := arguments.get(fold(blank.name))) is None:
            continue
        if blank.part:
            argument = _items(argument)[0 if blank.part == "first" else -1]
        pieces.append(Piece(text[position : blank.start], (column + position, column + blank.start)))
        where, position = (column + blank.start, column + blank.end), blank.end
        spelt = _as_a_command(argument, dialect) if blank.setting == "command" else _as_text(argument, blank, title)
        pieces += [Piece(written, where, given, fills_a_blank=True) for written, given in spelt]
    return [*pieces, Piece(text[position:], (column + position, line.span[1]))]


def _items(argument: Argument) -> list[Argument]:
    runs = groupby(argument, lambda lexeme: lexeme.key == ",")
    return [tuple(run) for is_comma, run in runs if not is_comma] or [argument]


def _as_a_command(argument: Argument, dialect: Dialect) -> Iterator[tuple[str, Lexeme | None]]:
    """A sum or a condition stays whole, whatever stands around its blank."""
    bracketed = False
    with suppress(Mistake, Unexpected):
        is_signed = len(argument) == 2 and argument[1].kind == "number"
        bracketed = not is_signed and isinstance(parse_board_condition(dialect, list(argument)).head, _COMPOUND)
    yield "(" * bracketed, None
    for index, lexeme in enumerate(argument):
        yield " " * bool(index), None
        yield _label(lexeme) if lexeme.kind == "label" else lexeme.text, lexeme
    yield ")" * bracketed, None


def _label(lexeme: Lexeme) -> str:
    return lexeme.key or f'"{_in_a_label(lexeme.text)}"'


def _in_a_label(text: str) -> str:
    return re.sub(r"""["“”„«»\\]""", r"\\\g<0>", text)


def _as_text(argument: Argument, blank: Blank, title: Title) -> Iterator[tuple[str, Lexeme | None]]:
    for index, lexeme in enumerate(argument):
        yield " " * (index and lexeme.key != "," and argument[index - 1].key not in ("-", "+")), None
        text = title(lexeme.text) if lexeme.kind == "word" else lexeme.text
        if text is None:
            yield from (("{", None), (lexeme.text, lexeme), ("}", None))
        elif blank.setting == "prose":
            yield re.sub(r"[\\*{}|]", r"\\\g<0>", text), None
        else:
            yield re.sub(r"\{", r"\\{", _in_a_label(text)), None

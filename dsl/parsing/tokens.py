"""Cuts a command into words, numbers, labels and signs."""

import re
import unicodedata
from typing import Any, Literal, NamedTuple

from bookc.dsl import limits
from bookc.dsl.mistake import Mistake
from bookc.dsl.syntax import Span, new


class Lexeme(NamedTuple):
    kind: Literal["word", "number", "label", "sign"]
    text: str
    """As written; a label without its quotes and escapes."""
    key: str
    """The spelling by which a keyword or a sign is recognised.

    Empty for a label, unless it holds both a brace and a backslash: then it is the label as written, for labels.py.
    """
    span: Span


PROSE_MARKS = ">＞"
LABEL_ESCAPE = r"""\\(["“”„«»\\])"""
_PLAIN = re.compile(
    r"""[ \t]*+(?:
        (?P<number>[0-9]++(?![A-Za-z_]|[^\x00-\x7f]))
      | (?P<word>[A-Za-z0-9_]++(?![^\x00-\x7f]))
      | (?P<label>"[^"\\]*+")(?![^\x00-\x7f])
      | (?P<sign>\.\.|[<>=!]=|[-+*().,:<>=])
    )""",
    re.VERBOSE,
)
_SIGN_LOOKALIKES = {"−": "-", "–": "-", "×": "*", "≤": "<=", "≥": ">=", "≠": "!=", "、": ","}
_CLOSING_QUOTES = {'"': '"', "“": "”", "”": "”", "„": "“”", "«": "»", "»": "«", "「": "」", "＂": "＂"}
_JOINERS = "\u200c\u200d"
_GAP = re.compile(r"[\s\u200b\u200e\u200f\u2060]+")
_QUOTES_WITHIN_QUOTES = 5


def is_name_character(character: str) -> bool:
    return character == "_" or character in _JOINERS or unicodedata.category(character)[0] in "LMN"


def scan(text: str, position: int) -> list[Lexeme]:
    """The lexemes from `position` up to a comment, or through the next colon, after which prose may follow."""
    lexemes: list[Lexeme] = []
    while position < len(text):
        if plain := _PLAIN.match(text, position):
            kind: Any = plain.lastgroup
            written, position = plain[kind], plain.end()
            span = (position - len(written) + 1, position + 1)
            written, key = (written[1:-1], "") if kind == "label" else (written, written.lower())
            lexeme = new(Lexeme, (kind, written, key, span))
        elif gap := _GAP.match(text, position):
            position = gap.end()
            continue
        elif text[position] in "#＃":
            break
        elif text[position] in "{}" and lexemes and lexemes[0].key == "rule":
            key, position = text[position], position + 1
            lexeme = Lexeme("sign", key, key, (position, position + 1))
        else:
            lexeme = _unusual_lexeme(text, position)
            key, position = lexeme.key, lexeme.span[1] - 1
        lexemes.append(lexeme)
        if position > limits.COMMAND_CHARACTERS:
            raise _too_long(lexemes[0].span)
        if key == ":":
            break
    return lexemes


def _too_long(span: Span) -> Mistake:
    message = f"this command is longer than the limit of {limits.COMMAND_CHARACTERS:,} characters"
    return Mistake(span, message, "Split it into several. Prose, after `>`, may be any length.")


def _unusual_lexeme(text: str, start: int) -> Lexeme:
    character = text[start]
    if character in _CLOSING_QUOTES:
        return _label(text, start)
    if is_name_character(character):
        end = start
        while end < min(len(text), start + limits.COMMAND_CHARACTERS + 1) and is_name_character(text[end]):
            end += 1
        word = text[start:end]
        key = unicodedata.normalize("NFKC", word).casefold()
        return Lexeme("number" if word.isdecimal() else "word", word, key, (start + 1, end + 1))
    span = (start + 1, start + 2)
    sign = _SIGN_LOOKALIKES.get(character) or unicodedata.normalize("NFKC", character)
    known = _PLAIN.fullmatch(sign)
    if known and known.lastgroup == "sign":
        return Lexeme("sign", character, sign, span)
    raise _stray(character, span)


def _label(text: str, start: int) -> Lexeme:
    # Autocorrect often curls only one quote of a pair, so any double quote closes as a last resort.
    opening = text[start]
    end = _closing(text, start, _CLOSING_QUOTES[opening]) or _closing(text, start, '"”“')
    if end is None and len(text) > limits.COMMAND_CHARACTERS:
        raise _too_long((start + 1, len(text) + 1))
    if end is None:
        raise Mistake(
            (start + 1, len(text.rstrip()) + 1),
            "this label's quotes are never closed",
            'End it with `"` on the same line. For a quote inside a label, write `\\"`.',
        )
    written = text[start : end + 1]
    key = written if "{" in written and "\\" in written else ""
    return Lexeme("label", re.sub(LABEL_ESCAPE, r"\1", written[1:-1]), key, (start + 1, end + 2))


def _closing(text: str, start: int, closers: str) -> int | None:
    """Where the label that opens at `start` closes, stepping over escapes and nested curly quotes."""
    depth, position = 0, start + 1
    while position < min(len(text), limits.COMMAND_CHARACTERS) and depth <= _QUOTES_WITHIN_QUOTES:
        character = text[position]
        if character == "\\":
            position += 1
        elif character in closers:
            if depth == 0:
                return position
            depth -= 1
        elif character == text[start]:
            depth += 1
        position += 1
    return None


_STRAY_HELP = {
    "'‘’`": 'Labels take double quotes, as in "Open the door". A name can\'t hold an apostrophe.',
    "&": "Write `and`.",
    "|": "Write `or`.",
    "!": "Write `not`.",
    "/": "A comment begins with `#`. To divide, write `half of coins rounded down`.",
    "…": "A range has two dots, as in `0..5`.",
    ";": "Each command has a line of its own.",
}


def _stray(character: str, span: Span) -> Mistake:
    shown = f"`{character}`" if character.isprintable() else f"an invisible character (U+{ord(character):04X})"
    help = next((help for characters, help in _STRAY_HELP.items() if character in characters), "")
    return Mistake(span, f"{shown} has no meaning in a command", help)

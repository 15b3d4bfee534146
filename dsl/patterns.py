"""The board's vocabulary as this package sees it: patterns of words and blanks, handed in by the compiler."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

REPORT = "report"
"""The kind, and the context, of the patterns that say what the free text of a walkthrough's move can be."""
KINDS_IN = {
    "top": ("declaration", "use"),
    "header": ("property", "rule", "trigger", "use"),
    "page": ("property", "rule", "trigger", "use"),
    "card": ("property", "rule", "trigger", "use"),
    "map": ("property",),
    "block": ("effect", "use"),
    "use": ("outcome",),
    "walkthrough": ("move",),
    REPORT: (REPORT,),
}
"""The kinds of row that make a whole line, by where it stands."""
LINE_KINDS = tuple(dict.fromkeys(kind for kinds in KINDS_IN.values() for kind in kinds))
OPERAND_KINDS = ("query", "value")
"""Those that stand in a condition or a sum."""
PART_KINDS = ("event", "force", "group", "filter")
"""Those that fill another row's blank, outermost first."""
_KINDS = (*LINE_KINDS, *OPERAND_KINDS, *PART_KINDS)


class Words(NamedTuple):
    """One of these, and nothing to remember."""

    choices: tuple[str, ...]


class Blank(NamedTuple):
    slot: str
    kind: str
    listing: str
    """`,` for a list with commas, `*` for one without, or nothing."""

    @property
    def choices(self) -> tuple[str, ...]:
        """The only words that fit, if it is a choice."""
        return tuple(self.kind.lstrip("=").split("|")) if "|" in self.kind or self.kind[0] == "=" else ()


class Optional(NamedTuple):
    pieces: tuple["Piece", ...]


Piece = Words | Blank | Optional


class Pattern(NamedTuple):
    row: str
    kind: str
    pieces: tuple[Piece, ...]
    shown: str
    """As a message spells it."""
    opens: str
    has_colon: bool


def pattern(row: str, kind: str, written: str, opens: str) -> Pattern:
    nested: list[list[Piece]] = [[]]
    for token in re.findall(r"[\[\]]|\{[^}]*\}|[^\s\[\]]+", written):
        if token == "[":
            nested.append([])
        elif token == "]":
            inner = nested.pop()
            nested[-1].append(Optional(tuple(inner)))
        elif blank := re.fullmatch(r"\{(\w+):(.+?)([,*]?)\}", token):
            nested[-1].append(Blank(*blank.groups()))
        else:
            nested[-1].append(Words(tuple(token.split("|"))))
    return Pattern(row, kind, tuple(nested[0]), spelling(written), opens, bool(re.search(r"[ \[]:", written)))


def spelling(written: str) -> str:
    """A pattern for people: blanks in capitals, and choices as they are typed."""

    def blank(match: re.Match[str]) -> str:
        slot, kind, listing = match.groups()
        shown = {"label": '"TEXT"', "word": slot.upper(), "number": "N", "point": "X Y", "lexemes": "..."}
        named = shown.get(kind, kind.upper())
        return (kind.lstrip("=") if "|" in kind or kind[0] == "=" else named) + {",": ", ...", "*": "...", "": ""}[
            listing
        ]

    return re.sub(r"\{(\w+):(.+?)([,*]?)\}", blank, written).replace(" :", ":").replace(" [,", "[,")


class Dialect:
    """The patterns of one rule set. Where two of a kind fit a line, the earlier wins."""

    def __init__(self, patterns: Iterable[Pattern]) -> None:
        ranked = sorted(patterns, key=lambda each: _KINDS.index(each.kind))
        self.patterns = {each.row: each for each in ranked}
        """By row, in the order of preference."""
        written = (each for each in ranked if each.kind != REPORT)
        self.keywords = {word for each in written for word in keywords_in(each.pieces)}

    def standing_in(self, context: str) -> list[Pattern]:
        return [each for each in self.patterns.values() if each.kind in KINDS_IN.get(context, ())]

    def first_words(self, context: str) -> set[str]:
        firsts = (each.pieces[0] for each in self.standing_in(context))
        return {word for first in firsts if isinstance(first, Words) for word in first.choices}


def flattened(pieces: Iterable[Piece]) -> Iterator[Words | Blank]:
    for piece in pieces:
        if isinstance(piece, Optional):
            yield from flattened(piece.pieces)
        else:
            yield piece


def keywords_in(pieces: Iterable[Piece]) -> Iterator[str]:
    return (word for piece in flattened(pieces) for word in piece.choices if word.isalpha())

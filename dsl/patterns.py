"""The board's vocabulary as this package sees it: patterns of words and blanks, handed in by the compiler."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple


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
        named = {"label": '"TEXT"', "word": slot.upper(), "number": "N"}.get(kind, kind.upper())
        return (kind.lstrip("=") if "|" in kind or kind[0] == "=" else named) + {",": ", ...", "*": "...", "": ""}[
            listing
        ]

    return re.sub(r"\{(\w+):(.+?)([,*]?)\}", blank, written).replace(" :", ":").replace(" [,", "[,")


class Dialect:
    """The patterns of one rule set, by the kind of row."""

    def __init__(self, patterns: Iterable[Pattern]) -> None:
        self.patterns: dict[str, list[Pattern]] = defaultdict(list)
        for each in patterns:
            self.patterns[each.kind].append(each)
        self.opens = {each.row: each.opens for patterns in self.patterns.values() for each in patterns}
        every = (each for patterns in self.patterns.values() for each in patterns)
        self.keywords = {word for each in every for word in _keywords(each.pieces) if word.isalpha()}
        firsts = (each.pieces[0] for patterns in self.patterns.values() for each in patterns)
        self._openings = {word for first in firsts if isinstance(first, Words) for word in first.choices}
        self._by_opening: dict[tuple[str, str], list[Pattern]] = {}

    def opening_with(self, kind: str, word: str) -> list[Pattern]:
        """The patterns of a kind, in order, but for those that must begin with some other word."""
        key = kind, word if word in self._openings else ""
        if key not in self._by_opening:
            self._by_opening[key] = [
                each
                for each in self.patterns[kind]
                if not isinstance(each.pieces[0], Words) or word in each.pieces[0].choices
            ]
        return self._by_opening[key]


def _keywords(pieces: Iterable[Piece]) -> Iterator[str]:
    for piece in pieces:
        if isinstance(piece, Optional):
            yield from _keywords(piece.pieces)
        else:
            yield from piece.choices

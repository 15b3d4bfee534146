"""What may come next after the beginning of a line."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from bookc.dsl.parsing.grammar import RESERVED
from bookc.dsl.parsing.tokens import Lexeme
from bookc.dsl.patterns import KINDS_IN, Blank, Optional, Piece, Words, pattern, spelling
from bookc.lsp import story_rows
from bookc.runtime.vocabulary.row import Row, Rules
from bookc.runtime.vocabulary.rows import WRITTEN

# The vocabulary calls these plain words, since the compiler checks them in its own way.
_NARROWED = {
    "property setting": {"{name:word}": "{name:setting}", "{choice:word}": "{choice:setting_value}"},
    "property space": {"{name:word}": "{name:location}"},
    "property border": {":word}": ":map_space}"},
    "property sight": {":word}": ":map_space}"},
    "property tags": {":word,}": ":new_tag,}"},
    "property class": {":word}": ":class}"},
    "effect open task": {":word}": ":task}"},
}
_ONLY_IN_STORIES = ("on ", "attributes ", "item ")
_MOST_LEXEMES = 60


class Form(NamedTuple):
    pieces: tuple[Piece, ...]
    shown: str
    meaning: str
    holders: tuple[str, ...] = ()
    """What it may stand under, if not anything."""


class Keyword(NamedTuple):
    text: str
    form: Form | None
    """If the keyword begins one."""


class Wanted(NamedTuple):
    keywords: list[Keyword]
    kinds: list[str]
    """Of names and labels."""


def form_of(written: str, meaning: str = "", holders: tuple[str, ...] = ()) -> Form:
    return Form(pattern("", "", written, "").pieces, _shown(written), meaning, holders)


def _shown(written: str) -> str:
    plain = {
        "destination": "page", "own_entry": "entry", "any_entry": "entry", "held": "item", "state_value": "value",
        "action_label": "label", "option_label": "label", "answer_label": "label",
    }  # fmt: skip
    for kind, usual in plain.items():
        written = written.replace(f":{kind}}}", f":{usual}}}")
    return spelling(written).replace(" .. ", "..").replace(" [.. ", "[..")


def meaning_of(row: Row) -> str:
    said = row.says and f"The narrator says: {spelling(row.says.replace('}', ':word}'))}"
    return " ".join(filter(None, (row.meaning, said)))


def _board_form(row: Row) -> Form:
    written = row.pattern
    for old, new in _NARROWED.get(row.id, {}).items():
        written = written.replace(old, new)
    return Form(form_of(written).pieces, spelling(row.pattern), meaning_of(row), row.on)


@cache
def _parts(rules: Rules | None) -> dict[str, list[Form]]:
    parts: dict[str, list[Form]] = defaultdict(list, query=[], board_value=[])
    for kind, patterns in story_rows.PARTS.items():
        parts[kind] = [form_of(written) for written in patterns]
    for row in WRITTEN:
        if rules in row.rules:
            parts["board_value" if row.kind == "value" else row.kind].append(_board_form(row))
    return dict(parts)


@cache
def line_forms(rules: Rules | None, context: str) -> list[Form]:
    story = [
        form_of(row.pattern, row.meaning)
        for row in story_rows.LINES
        if context in row.contexts and not (rules and row.pattern.startswith(_ONLY_IN_STORIES))
    ]
    if rules is None:
        return story
    if context == "walkthrough":
        return story + [form_of(*move) for move in story_rows.BOARD_MOVES.items()]
    return story + [form for kind in KINDS_IN.get(context, ()) for form in _parts(rules)[kind]]


def wanted_after(
    lexemes: Sequence[Lexeme], forms: Iterable[Form], rules: Rules | None, fits: Callable[[str, int], bool]
) -> Wanted:
    """`fits` says whether the lexeme at an index is a name of some kind."""
    reader = _Reader(lexemes, _parts(rules), fits)
    for form in forms if len(lexemes) <= _MOST_LEXEMES else ():
        reader.form(form, 0)
    return reader.wanted


class _Reader:
    """Follows every reading of the lexemes at once. Each method gives the indexes at which its part can end."""

    def __init__(
        self, lexemes: Sequence[Lexeme], parts: dict[str, list[Form]], fits: Callable[[str, int], bool]
    ) -> None:
        self.lexemes, self.parts, self.fits = lexemes, parts, fits
        self.wanted = Wanted([], [])
        self._ends: dict[tuple[str, int], set[int]] = {}

    def form(self, form: Form, start: int) -> set[int]:
        return self._pieces(form.pieces, {start}, form if start == len(self.lexemes) else None)

    def _pieces(self, pieces: Iterable[Piece], starts: set[int], begun: Form | None) -> set[int]:
        for piece in pieces:
            starts = {end for start in starts for end in self._piece(piece, start, begun)}
        return starts

    def _piece(self, piece: Piece, index: int, begun: Form | None) -> set[int]:
        if isinstance(piece, Optional):
            return {index} | self._pieces(piece.pieces, {index}, begun)
        if isinstance(piece, Words) or not piece.listing:
            return self._one(piece, index, begun)
        ends, latest = {index} if piece.listing == "*" else set(), self._one(piece, index, begun)
        while latest := latest - ends:
            ends |= latest
            starts = self._pieces([Words((",",))], latest, None) if piece.listing == "," else latest
            latest = {end for start in starts for end in self._one(piece, start, None)}
        return ends

    def _one(self, piece: Words | Blank, index: int, begun: Form | None) -> set[int]:
        if isinstance(piece, Blank) and not piece.choices:
            if (piece.kind, index) not in self._ends:
                self._ends[piece.kind, index] = self._blank(piece.kind, index)
            return self._ends[piece.kind, index]
        if index == len(self.lexemes):
            self.wanted.keywords.extend(Keyword(word, begun) for word in piece.choices if word.isalpha())
            return set()
        return {index + 1} if self.lexemes[index].key in piece.choices else set()

    def _blank(self, kind: str, index: int) -> set[int]:
        if kind in self.parts:
            return {end for form in self.parts[kind] for end in self.form(form, index)}
        if index == len(self.lexemes):
            self.wanted.kinds.append(kind)
            return set()
        lexeme = self.lexemes[index]
        if kind.endswith("label"):
            return {index + 1} if lexeme.kind == "label" else set()
        if kind == "number":
            digits = index + (lexeme.key in ("+", "-"))
            return {digits + 1} if digits < len(self.lexemes) and self.lexemes[digits].kind == "number" else set()
        is_name = lexeme.kind in ("word", "number") and lexeme.key not in RESERVED
        return {index + 1} if is_name and (kind == "word" or self.fits(kind, index)) else set()

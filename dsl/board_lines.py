"""One line of a board book: a phrase of the vocabulary, a row of a map, or a line of the story language."""

import re
import unicodedata
from contextlib import suppress
from functools import partial
from itertools import pairwise

from bookc.dsl import syntax as s
from bookc.dsl.errors.rejected_board_lines import BoardComplaints, declared_words, here
from bookc.dsl.errors.rejected_lines import Complaint
from bookc.dsl.mistake import Mistake
from bookc.dsl.parsing.grammar import story_context
from bookc.dsl.parsing.lines import Parsed, Unexpected, parse_line, parses
from bookc.dsl.parsing.phrases import parse_board_condition, parse_phrase, parse_story_line
from bookc.dsl.patterns import Dialect

BLANK_CELL = "this row leaves room for a cell here, but has none"
BLANK_CELL_HELP = "Write `.` for an empty cell, or space the cells evenly."
_OF_A_MAP = (
    "property space",
    "property border",
    "property sight",
    "property canvas",
    "property shape",
    "property touch",
)


class BoardLines:
    here = staticmethod(here)

    def __init__(self, dialect: Dialect) -> None:
        self.dialect, self.parse_condition = dialect, partial(parse_board_condition, dialect)

    def opens(self, phrase: s.Phrase) -> str | None:
        return self.dialect.patterns[phrase.row].opens or None

    def parse(self, context: str, text: str, start: int, has_block: bool = False) -> Parsed | Complaint:
        if text[start] == "|" and context in ("map", "page"):
            return _cells(text, start) if context == "map" else _outside_a_map(text, start, "a row of a grid")
        if context == "header" and parses("header", text, start):
            return parse_line("header", text, start)  # Its `start` is the book's, and no comazone's.
        with suppress(Mistake):
            if parsed := parse_phrase(self.dialect, context, text, start):
                if context != "map" and parsed.head.row in _OF_A_MAP:
                    return _outside_a_map(text, start, f"`{parsed.head.row.split()[1]}`")
                return parsed
        try:
            return parse_story_line(self.dialect, story_context(context), text, start)
        except (Mistake, Unexpected) as error:
            return BoardComplaints(self.dialect).about(context, text, start, error, has_block)


def _outside_a_map(text: str, start: int, what: str) -> Complaint:
    span = (start + 1, len(text.rstrip()) + 1)
    mistake = Mistake(span, f"{what} can stand only in a map", "Indent it under a `map` line.")
    return Complaint(mistake, s.Broken("", declared_words(text, start)), "misplaced map")


def _cells(text: str, start: int) -> Parsed | Complaint:
    written = text[: text.find("#", start)] if "#" in text[start:] else text
    cells = re.compile(r"[^\s|]").finditer(written, start)
    letters = tuple(s.Word(cell[0], (cell.start() + 1, cell.end() + 1)) for cell in cells)
    starts = [letter.span[0] for letter in letters]
    steps = [_width(written[one - 1 : other - 1]) for one, other in pairwise(starts)]
    least = min(steps, default=0)
    for step, (one, other) in zip(steps, pairwise(starts), strict=True):
        if step >= 2 * least:
            return Complaint(Mistake((one + 1, other), BLANK_CELL, BLANK_CELL_HELP), s.Broken("", ()))
    return Parsed(s.Cells(letters), (start + 1, len(written.rstrip()) + 1), None)


def _width(cell: str) -> int:
    """On the screen, of a letter and what parts it from the next."""
    return 8 * cell.count("\t") or sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in cell)

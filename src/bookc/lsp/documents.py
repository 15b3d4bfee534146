"""A file as the editor sees it, and how the editor's positions and the compiler's correspond.

The compiler counts characters of normalized text from 1. An editor counts code units of the text as written, from 0.
pygls' own documents won't do: they also end lines at U+2028 and form feeds, and copy the file line by line at each key.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, islice

from lsprotocol import types

from bookc.dsl.source import Source, from_text
from bookc.dsl.syntax import Span

Units = Callable[[str], int]
"""The length of some text, as the editor counts it."""

_LINE_END = re.compile(r"\r\n|\r|\n")
_new_marks = count()


@dataclass(frozen=True, eq=False)
class Document:
    """One state of a file. An edit makes another."""

    uri: str
    lines: list[str]
    marks: list[int]
    """A number for each line, which goes with it wherever it moves, until it is itself edited."""
    units: Units
    version: int | None = None
    """None unless the editor has it open."""
    line_end: str = "\n"
    touched: tuple[str, ...] = ()
    """The lines that the last edit took out or put in."""

    @classmethod
    def of(cls, uri: str, text: str, units: Units) -> "Document":
        return cls(uri, [], [], units).with_text(text)

    @cached_property
    def text(self) -> str:
        return "\n".join(self.lines)

    @cached_property
    def source(self) -> Source:
        return from_text(self.uri, self.text)

    def with_text(self, text: str) -> "Document":
        end = _LINE_END.search(text)
        return replace(self._spliced(0, len(self.lines), _LINE_END.split(text)), line_end=end[0] if end else "\n")

    def edited(self, where: types.Range, text: str) -> "Document":
        (first, start), (last, end) = self._raw(where.start), self._raw(where.end)
        return self._spliced(
            first, last + 1, _LINE_END.split(self.lines[first][:start] + text + self.lines[last][end:])
        )

    def _spliced(self, start: int, end: int, new: list[str]) -> "Document":
        low, high = 0, len(new)
        while start < end and low < high and self.lines[start] == new[low]:
            start, low = start + 1, low + 1
        while start < end and low < high and self.lines[end - 1] == new[high - 1]:
            end, high = end - 1, high - 1
        return replace(
            self,
            lines=self.lines[:start] + new[low:high] + self.lines[end:],
            marks=self.marks[:start] + list(islice(_new_marks, high - low)) + self.marks[end:],
            touched=(*self.lines[start:end], *new[low:high]),
        )

    def line_now(self, earlier: "Document", number: int) -> int | None:
        """Where a line of an earlier state has gone. None if it has been edited since."""
        try:
            return self.marks.index(earlier.marks[number - 1]) + 1
        except (ValueError, IndexError):
            return None

    def line(self, number: int) -> str:
        """As the compiler reads it."""
        return _normalized(self.lines[number - 1]) if 0 < number <= len(self.lines) else ""

    def place(self, position: types.Position) -> tuple[int, int]:
        """The compiler's line and column."""
        index, offset = self._raw(position)
        return index + 1, len(_normalized(self.lines[index][:offset])) + 1

    def position(self, line: int, column: int) -> types.Position:
        index = min(max(line, 1), len(self.lines)) - 1
        written = self.lines[index]
        if written.isascii():
            return types.Position(index, min(max(column - 1, 0), len(written)))
        fitting = bisect_right(range(len(written) + 1), column - 1, key=lambda end: len(_normalized(written[:end])))
        return types.Position(index, self.units(written[: max(fitting - 1, 0)]))

    def range(self, line: int, span: Span) -> types.Range:
        return types.Range(self.position(line, span[0]), self.position(line, max(span)))

    def end_of(self, line: int) -> types.Position:
        return self.position(line, len(self.line(line)) + 1)

    def edit(self, where: types.Range, text: str) -> types.TextEdit:
        return types.TextEdit(where, text.replace("\n", self.line_end))

    def _raw(self, position: types.Position) -> tuple[int, int]:
        """Indexes into `lines`. A position past the end of a line, or of the file, means that end."""
        if position.line >= len(self.lines):
            return len(self.lines) - 1, len(self.lines[-1])
        written = self.lines[position.line]
        fitting = bisect_right(range(len(written) + 1), position.character, key=lambda end: self.units(written[:end]))
        return position.line, fitting - 1


def _normalized(written: str) -> str:
    return written if written.isascii() else unicodedata.normalize("NFC", written.replace("\ufeff", ""))

"""Changes some lines of a file, and leaves every other byte as it was saved."""

import os
import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from bookc.dsl import limits
from bookc.dsl.source import Source, decode, from_text
from bookc.files import FileError, read_bytes, write_atomically
from bookc.studio.desk import Outdated

_LINE_END = re.compile(r"(\r\r\n|\r\n|\r|\n)")

Replacements = Mapping[int, Sequence[str]]
"""By a line's number, the lines that take its place."""


class Change(NamedTuple):
    path: Path
    before: bytes
    after: bytes


class SavedFile:
    def __init__(self, path: Path, data: bytes | None = None) -> None:
        self.path = path
        self.data = read_bytes(path, limits.FILE_BYTES) if data is None else data
        self.source: Source = decode(path.name, self.data)
        if self.source.problem:
            raise FileError(f"{path.name} can't be read: {self.source.problem.message}")
        text = self.data.decode(self.source.encoding)
        self._opening, self._closing = "\ufeff" * text.startswith("\ufeff"), "\x1a" * text.endswith("\x1a")
        parts = _LINE_END.split(text.removeprefix(self._opening).removesuffix(self._closing))
        self.lines, self._ends = parts[::2], [*parts[1::2], ""]

    def index_of(self, line: int, column: int) -> int:
        """Where in `lines` a column of the compiler's is."""
        return self.source.as_saved(line, column)[1] - 1

    def changed(self, replacements: Replacements) -> Change:
        if self._text({}).encode(self.source.encoding, "replace") != self.data:
            raise self._needs_utf8("can't be written again byte for byte")
        text = self._text(replacements)
        try:
            data = text.encode(self.source.encoding)
        except UnicodeEncodeError as error:
            raise self._needs_utf8(f"can't hold {text[error.start]!r}") from None
        if decode("", data).text != from_text("", text).text:
            raise self._needs_utf8("would be misread with these letters in it")
        return Change(self.path, self.data, data)

    def _text(self, replacements: Replacements) -> str:
        usual, pieces = self._ends[0] or "\n", []
        for number, (line, end) in enumerate(zip(self.lines, self._ends, strict=True), 1):
            if lines := replacements.get(number, [line]):
                pieces.append((end or usual).join(lines) + end)
        return self._opening + "".join(pieces) + self._closing

    def _needs_utf8(self, why: str) -> FileError:
        return FileError(f"{self.path.name} is saved as {self.source.encoding}, which {why}; save it as UTF-8 first")


def reverted(change: Change) -> Change:
    """Takes a change back, and keeps what has been edited since in other lines."""
    now = SavedFile(change.path)
    if now.data == change.after:
        return Change(change.path, change.after, change.before)
    before, after = SavedFile(change.path, change.before).lines, SavedFile(change.path, change.after).lines
    kept = SequenceMatcher(None, after, now.lines).get_matching_blocks()
    replacements: dict[int, list[str]] = {}
    for tag, start, end, old_start, old_end in SequenceMatcher(None, after, before).get_opcodes():
        if tag == "equal":
            continue
        lines = before[old_start:old_end]
        if start == end:
            # Lines that were taken out go back beside the one that they stood by.
            start, end, lines = (start - 1, end, [after[start - 1], *lines]) if start else (0, 1, [*lines, after[0]])
        shift = next((there - here for here, there, size in kept if here <= start and end <= here + size), None)
        if shift is None:
            raise Outdated(f"the lines that this save wrote in {change.path.name} have been edited since")
        replacements |= {index + shift + 1: [] for index in range(start, end)} | {start + shift + 1: lines}
    return now.changed(replacements)


def check_inside(path: Path, folders: Sequence[Path]) -> None:
    real = Path(os.path.realpath(path))
    if not any(real.is_relative_to(os.path.realpath(folder)) for folder in folders):
        raise FileError(f"this would change {real}, which is outside the book's folder")


def write_all(changes: Sequence[Change]) -> None:
    """All of them or none, and none if a file is no longer as it was read."""
    written: list[Change] = []
    try:
        for change in changes:
            if read_bytes(change.path, limits.FILE_BYTES) != change.before:
                raise Outdated(f"{change.path.name} was saved by another program just now; try again")
            write_atomically(change.path, change.after)
            written.append(change)
    except (FileError, Outdated):
        for change in written:
            write_atomically(change.path, reverted(change).after)
        raise

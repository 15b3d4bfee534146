"""`bookc fmt`."""

import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from bookc.cli.render.excerpts import Excerpts
from bookc.cli.render.terminal import Terminal
from bookc.dsl import limits
from bookc.dsl.formatting.layout import Unformattable, formatted
from bookc.dsl.formatting.saved_text import Saved, as_saved, written_lines
from bookc.dsl.mistake import SYNTAX
from bookc.dsl.patterns import Dialect
from bookc.dsl.source import Source, decode, from_text
from bookc.dsl.wording import counted, listing
from bookc.files import FileError, read_bytes, write_atomically
from bookc.lsp.workspace import Family, dialect_for, families_under, family_of, has_header, own_files, with_sources
from bookc.project import Project
from bookc.runtime.persistence import book_json

_DIFF_COLORS = {"+": "green", "-": "red", "@": "cyan"}
_TRIMMED_SPACE = re.compile(r">[ \t]*\xa0|[^\s][ \t]*\xa0[ \t]*(?:[\r\n]|$)")


class _Change(NamedTuple):
    path: Path
    before: bytes
    after: bytes
    lines_before: list[str]
    lines_after: list[str]
    source: Source


class _Run:
    def __init__(self, write: bool, diff: bool) -> None:
        self.write, self.diff = write, diff
        self.terminal, self.errors = Terminal(), Terminal(sys.stderr)
        self.tally: Counter[str] = Counter()
        self.status = 0

    def project(self, project: Project, paths: list[Path], dialect: Dialect | None) -> None:
        changes = [change for path in paths if (change := self._change(path, dialect))]
        laid_out = with_sources(project, {change.path: change.source for change in changes})
        if changes and _placeless(laid_out) != _placeless(project):
            for change in changes:
                self._leave(f"{_shown(change.path)} is left alone: laying it out would change the compiled book.", 1)
            return
        for change in changes:
            try:
                self._apply(change)
            except FileError as error:
                self._leave(f"error: {error}", 2)

    def _change(self, path: Path, dialect: Dialect | None) -> _Change | None:
        data, name = read_bytes(path, limits.FILE_BYTES), _shown(path)
        source = decode(name, data)
        try:
            change = _laid_out(path, source, data, dialect)
        except Unformattable as error:
            Excerpts(self.errors, {name: source.text}).diagnostics(error.problems)
            self._leave(f"{name} is left alone.", 1)
            return None
        self.tally["same"] += change is None
        return change

    def _apply(self, change: _Change) -> None:
        name = _shown(change.path)
        if self.write:
            if read_bytes(change.path, limits.FILE_BYTES) != change.before:
                raise FileError(f"{name} was saved while it was being laid out, so it is left alone")
            write_atomically(change.path, change.after)
        else:
            self.status = max(self.status, 1)
        self.tally["changed"] += 1
        self.terminal.say(f"{'Formatted' if self.write else 'Would format'} {name}")
        if self.diff:
            lines = list(unified_diff(change.lines_before, change.lines_after, name, name, lineterm=""))
            for line in lines or ["Only line ends or invisible marks differ."]:
                self.terminal.say(line, *filter(None, [_DIFF_COLORS.get(line[0])]))

    def _leave(self, reason: str, status: int) -> None:
        self.errors.say(reason, "bold", "red")
        self.tally["left"] += 1
        self.status = max(self.status, status)


def fmt(paths: Sequence[Path], write: bool, diff: bool) -> int:
    run = _Run(write, diff)
    for family, wanted in _families(paths):
        for project in family:
            run.project(project, [file.path for file in own_files(project) if file.path in wanted], dialect_for(family))
    outcomes = {"changed": "formatted" if write else "to format", "same": "already canonical", "left": "left alone"}
    told = [f"{counted(run.tally[key], 'file')} {words}" for key, words in outcomes.items() if run.tally[key]]
    run.terminal.say(f"{listing(told)}.", "bold")
    return run.status


def _families(paths: Sequence[Path]) -> list[tuple[Family, set[Path]]]:
    """Each book that is concerned, with those of its files that were asked for. A file is read by its book's rules."""
    found: list[tuple[Family, set[Path]]] = []
    homes: dict[Path, set[Path]] = {}
    for file, known in (each for path in paths for each in _files_under(path)):
        if file not in homes:
            family = known or family_of(file, [], {})
            found.append((family, set()))
            homes = {own.path: found[-1][1] for project in family for own in own_files(project)} | homes
        homes[file].add(file)
    return found


def _files_under(path: Path) -> Iterator[tuple[Path, Family | None]]:
    """Each file, and its book if that is whole under `path`."""
    if not path.is_dir():
        read_bytes(path, 0)  # So that a missing file is named as it was given.
    for family in families_under(Path(os.path.abspath(path)), {}):  # noqa: PTH100 (links are not to be followed)
        is_whole = path.is_dir() and has_header(family)
        yield from ((file.path, family if is_whole else None) for project in family for file in own_files(project))


def _laid_out(path: Path, source: Source, data: bytes, dialect: Dialect | None) -> _Change | None:
    if source.problem:
        raise Unformattable([source.problem])
    saved = as_saved(source, data)
    text = formatted(source.name, saved.text, dialect)
    try:
        after = saved.encoded(text)
    except UnicodeEncodeError:
        raise _needs_utf8(source, "once laid out, this file couldn't be saved in its encoding") from None
    if after == data:
        return None
    if _may_lose_bytes(saved, data):
        raise _needs_utf8(source, "this file's encoding is a guess, and laying it out could lose a character")
    # An encoding with no mark is told by the mix of bytes, which has changed.
    again = decode(source.name, after)
    if again != from_text(source.name, text):
        raise _needs_utf8(source, "once laid out, this file's encoding could no longer be told")
    return _Change(path, data, after, written_lines(saved.text), written_lines(text), again)


def _may_lose_bytes(saved: Saved, data: bytes) -> bool:
    """What was read as a non-breaking space, and would be trimmed, is a letter in other encodings."""
    if saved.encoding.startswith("utf"):
        return False
    return bool(_TRIMMED_SPACE.search(saved.text)) or saved.text.encode(saved.encoding, "replace") != data


def _needs_utf8(source: Source, reason: str) -> Unformattable:
    return Unformattable([SYNTAX.at((source.name, 1, 1, 1), reason, help="Save it as UTF-8.")])


def _placeless(project: Project) -> object:
    book = project.check().book
    return book and json.loads(book_json.dumps(book), object_hook=lambda node: node | {"at": None})


def _shown(path: Path) -> str:
    return (path.relative_to(Path.cwd()) if Path.cwd() in path.parents else path).as_posix()

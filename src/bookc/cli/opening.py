"""What `play` and `simulate` take alike: a book from its source or compiled, and `--set`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from bookc.cli.render.terminal import Terminal
from bookc.files import read_compiled
from bookc.runtime.errors import BookcError
from bookc.runtime.model.book import Book

if TYPE_CHECKING:
    from bookc.project import Project


def is_compiled(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def sources_of(path: Path, packs: Sequence[Path]) -> list["Project"]:
    """What no output may replace. A compiled book has none."""
    if is_compiled(path):
        return []
    from bookc.project import find_book

    return [find_book(path).with_packs(packs)]


def open_book(path: Path, packs: Sequence[Path], mention_loose_ends: bool = False) -> Book | None:
    """None if it doesn't compile, once the reasons have been shown."""
    if is_compiled(path):
        if packs:
            raise BookcError(f"{path} is compiled already, so no pack can be added; give --with to `bookc build`")
        return read_compiled(path)
    from bookc.cli.checking import show
    from bookc.project import find_book

    project, terminal = find_book(path).with_packs(packs), Terminal(sys.stderr)
    report = project.check()
    if report.book is None:
        show(terminal, project, report)
    elif report.errors and mention_loose_ends:
        terminal.say("This draft has loose ends; `bookc check` lists them.\n", "yellow")
    return report.book


def values_in(settings: Sequence[str]) -> dict[str, str]:
    """A name with no value sets a flag."""
    return {name: value if equals else "yes" for name, equals, value in (each.partition("=") for each in settings)}

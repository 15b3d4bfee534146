"""One reading of a book's files, and what compiling them gave."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from bookc.compiler.pipeline import Report
from bookc.export.folder import folder_of, relative_name
from bookc.export.web.narration import narration
from bookc.project import Buffers, Project, find_book
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.vocabulary.art import all_art
from bookc.runtime.walkthroughs.script_steps import Walkthrough

Json = dict[str, Any]


class Subject(NamedTuple):
    """The paths that the studio was opened on. They are absolute, as the working folder may come and go."""

    path: Path
    packs: Sequence[Path] = ()

    def read(self, buffers: Buffers | None = None) -> Project:
        return find_book(self.path, buffers or {}).with_packs(self.packs, buffers or {})


@dataclass(eq=False)
class Build:
    number: int
    project: Project
    report: Report
    """The quick check's, until the proof's verdicts take its place."""

    @property
    def book(self) -> m.Book:
        assert self.report.book is not None
        return self.report.book

    @cached_property
    def names(self) -> dict[str, str]:
        """What the studio calls each file, by the path that diagnostics give it."""
        return {path: relative_name(path, self.project) for path in self.project.texts}

    @cached_property
    def lines(self) -> dict[str, list[str]]:
        return {self.names[path]: text.split("\n") for path, text in self.project.texts.items()}

    @cached_property
    def pages(self) -> dict[str, m.Page]:
        return {page.id: page for page in self.book.pages}

    @cached_property
    def narration(self) -> Json:
        board = self.book.board
        return narration(self.book, board) if board else {"cards": [], "pages": [], "rules": [], "journeys": []}

    @cached_property
    def statements(self) -> list[tuple[m.Statement, str | None]]:
        """Each with its page, if it is on one and not on a card."""
        blocks = [(routine.body, page.id if page else None) for routine, page in tree.routines(self.book)]
        blocks += [(page.arrival, page.id) for page in self.book.pages]
        holders: list[m.Card | m.Feature] = list(self.book.card_by_id.values())
        while holders:
            holder = holders.pop()
            blocks += [(holder.text if isinstance(holder, m.Card) else holder.body, None)]
            blocks += [(trigger.body, None) for trigger in holder.triggers]
            holders += holder.features
        return [(statement, page) for block, page in blocks for statement in tree.statements(block)]

    @cached_property
    def pictures(self) -> list[m.Picture]:
        """Those that the book names, which play shows by their numbers."""
        shown = (statement for statement, _ in self.statements if isinstance(statement, m.Picture))
        return [*shown, *all_art(self.book)]

    def pictures_saved_at(self) -> list[int | None]:
        return [_saved_at(folder_of(self.project.holder_of(each.at)) / each.path) for each in self.pictures]

    @cached_property
    def walkthroughs(self) -> dict[str, Walkthrough]:
        """By a key that lasts through edits. A pack's may have the same title as one of the book's."""
        found: dict[str, Walkthrough] = {}
        for script in self.report.walkthroughs:
            found[next(key for n in count() if (key := f"{n} {script.title}") not in found)] = script
        return found

    def picture_number(self, path: str, description: str) -> int | None:
        """A book and its pack may each have a file at the same path."""
        at_path = [(n, each) for n, each in enumerate(self.pictures) if each.path == path]
        alike = [n for n, each in at_path if each.description == description]
        return next(iter(alike or [n for n, each in at_path if each.parts]), None)

    def spot(self, located: tuple[str, int, int, int]) -> Json:
        """A diagnostic's location, as the page asks for its source."""
        return {"build": self.number, "file": self.names[located[0]], "line": located[1]}

    def place(self, compiled: tuple[str, int, int, int]) -> Json:
        return self.spot(self.project.locate(compiled))


def _saved_at(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except (OSError, ValueError):
        return None

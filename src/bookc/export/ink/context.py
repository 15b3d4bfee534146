"""What every part of one export shares."""

from pathlib import PurePosixPath
from typing import NamedTuple

from bookc.export.ink.escaping import Ink, comment, line, tag
from bookc.export.ink.expressions import Expressions
from bookc.export.ink.losses import Losses
from bookc.export.ink.names import Names
from bookc.export.ink.prose import Markup
from bookc.export.ink.survey import InkSurvey
from bookc.export.ink.variables import Variables
from bookc.export.job import Job
from bookc.runtime.model import book as m

INDENT = "    "


class Knot(NamedTuple):
    name: str
    lines: list[str]


def indented(lines: list[str]) -> list[str]:
    return [INDENT + line for line in lines]


class Context:
    def __init__(self, job: Job, markup: Markup) -> None:
        self.project, self.book, self.markup = job.project, job.book, markup
        self.needs: set[str] = set()
        """The parts of the machinery that the book uses."""
        self.names, self.survey, self.losses = Names(), InkSurvey(job.book), Losses(job.book)
        self.variables = Variables(job.book, self.survey, self.names)
        self.expressions = Expressions(job.book, self.variables, self.losses, self.needs)
        self.scenes: dict[tuple[m.Scene, bool], Knot] = {}
        """By whether they are told if it is the `first time`."""
        self.questions: dict[tuple[str, str], Knot] = {}
        """For the table, by variable and wording."""
        for page in job.book.pages:
            self.page_name(page)
        for entry in job.book.entry_by_id.values():
            self.entry_path(entry.id)

    def page_name(self, page: m.Page) -> str:
        return self.names.of(page, page.id, "page")

    def entry_path(self, id: str) -> str:
        entry, page = self.book.entry_by_id[id], self.book.page_of.get(id)
        if page is None:
            return self.names.of(entry, id, "entry")
        knot = self.page_name(page)
        return f"{knot}.{self.names.of(entry, id.removeprefix(f'{page.id}.'), 'entry', knot)}"

    def turn_to(self, id: str) -> str:
        return f"-> turn_to(-> {self.page_name(self.book.page_of[id])}, -> {self.entry_path(id)})"

    def place(self, at: m.Place) -> str:
        """The same wherever the book is kept."""
        holder = self.project.holder_of(at)
        if holder is self.project:
            return f"{at.file}:{at.line}"
        inside = PurePosixPath(*PurePosixPath(at.file).parts[1:])
        return f"{holder.path.resolve().name}/{inside}:{at.line}" if holder.path.is_dir() else f"{inside}:{at.line}"

    def origin(self, at: m.Place) -> Ink:
        return comment("from the rules" if at.made else self.place(at))

    def label(self, written: str | None, parts: m.LabelParts) -> list[str]:
        """Pieces of text, and of ink that shows its values."""
        return [part if isinstance(part, str) else self._shown(part.variable) for part in parts] or [written or ""]

    def _shown(self, id: str) -> str:
        variable = self.book.variable_by_id[id]
        return variable.title if isinstance(variable, m.Item) else self.variables.shown(id)

    def say(self, pieces: list[str], at: m.Place, kind: str, value: str | None = None) -> list[str]:
        """A line with the tag that says what it is. With no text there is none, lest the tag fall to the next line."""
        self.losses.check_spacing("".join(pieces), at)
        return [f"{text} {tag(kind, value)}"] if (text := line(pieces)) else []

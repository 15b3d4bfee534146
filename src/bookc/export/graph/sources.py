"""The writer's own lines. A board book's compiled conditions and triggers are no longer spelt as they were written."""

from bookc.dsl.diagnostic import Location
from bookc.dsl.parsing.outline import SourceLine, outline, rows_of
from bookc.export.folder import relative_name
from bookc.project import Project
from bookc.runtime.model import book as m


class Sources:
    def __init__(self, project: Project) -> None:
        self.locate = project.locate
        self.names = {file: relative_name(file, project) for file in project.texts}
        self._texts = project.texts
        self._rows: dict[str, dict[int, tuple[SourceLine, ...]]] = {}
        self._lines = {file: text.split("\n") for file, text in project.texts.items()}

    def located(self, at: Location) -> Location:
        """A report names the files of a diagnostic's `covers` as the compiled book does."""
        return at if at.file in self._lines else self.locate(at)

    def words(self, place: m.Place) -> str:
        at = self.locate(place)
        return self._lines[at.file][at.line - 1][at.column - 1 : at.end - 1]

    def block(self, at: Location) -> list[str]:
        """A line, and all that is indented under it."""
        last = self._rows_in(at.file)[at.line][-1]
        while last.children:
            last = last.children[-1]
        return self._lines[at.file][at.line - 1 : last.number]

    def above(self, at: Location) -> list[int]:
        """The numbers of the lines that a place stands under, nearest first."""
        return [row.number for row in reversed(self._rows_in(at.file).get(at.line, ())[:-1])]

    def declaration(self, at: Location) -> str:
        """The unindented line that a place stands under."""
        return self._lines[at.file][[at.line, *self.above(at)][-1] - 1]

    def _rows_in(self, file: str) -> dict[int, tuple[SourceLine, ...]]:
        """By each line's number, the rows that lead down to it."""
        if file not in self._rows:
            found = self._rows[file] = {}
            pending: list[tuple[SourceLine, ...]] = [(row,) for row in outline(file, rows_of(self._texts[file]))[0]]
            while pending:
                way = pending.pop()
                found[way[-1].number] = way
                pending += ((*way, child) for child in way[-1].children)
        return self._rows[file]

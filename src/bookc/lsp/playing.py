"""Compiles a book and plays its walkthroughs, to learn what only play can tell."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bookc.compiler.incremental import Checker
from bookc.compiler.pipeline import Report
from bookc.project import Project
from bookc.runtime import events, walkthrough
from bookc.runtime.game import Game
from bookc.runtime.model import Book
from bookc.runtime.text import bare, fold


class Played(NamedTuple):
    report: Report
    pages: dict[tuple[Path, int], str]
    """The page on which each line of a walkthrough is played, by its file and line, as far as each passes."""


class _Watched(Game):
    last_answered_on = ""

    def answer(self, answer: str | int | None = None) -> tuple[events.Event, ...]:
        self.last_answered_on = self.page
        return super().answer(answer)


def played(project: Project, checker: Checker) -> Played:
    report, pages = project.recheck(checker), dict[tuple[Path, int], str]()
    for script in report.walkthroughs:
        if report.book and project.concerns(script.at):
            path = Path(project.locate(script.at).file)
            pages |= {(path, line): page for line, page in _steps_passed(report.book, script)}
    return Played(report, pages)


def _steps_passed(book: Book, script: walkthrough.Walkthrough) -> Iterator[tuple[int, str]]:
    game = _Watched(book, seed=0, draws_by_hand=True)
    for step in script.steps:
        if walkthrough.run(script._replace(steps=(step,)), game):
            return
        yield step.at.line, fold(bare(game.last_answered_on if isinstance(step, walkthrough.Move) else game.page))

"""Compiles a book and plays its walkthroughs, to learn what only play can tell."""

from pathlib import Path
from typing import Any, NamedTuple, cast

from bookc.compiler.incremental import Checker
from bookc.compiler.pipeline import Report
from bookc.project import Project
from bookc.runtime.model.book import Book
from bookc.runtime.session.game import Game
from bookc.runtime.text import bare, fold
from bookc.runtime.walkthroughs import runner, script_steps


class Played(NamedTuple):
    report: Report
    pages: dict[tuple[Path, int], str]
    """The page on which each line of a walkthrough is played, by its file and line, as far as each passes."""


def played(project: Project, checker: Checker) -> Played:
    report, pages = project.recheck(checker), dict[tuple[Path, int], str]()
    for script in report.walkthroughs:
        if report.book and project.concerns(script.at):
            path = Path(project.locate(script.at).file)
            pages |= {(path, line): fold(bare(page)) for line, page in _steps_passed(report.book, script).items()}
    return Played(report, pages)


def _steps_passed(book: Book, script: script_steps.Walkthrough) -> dict[int, str]:
    run = runner.run(script, book)
    pages = {made.step.at.line: made.page for made in run.made}
    moves = [made for made in run.made if isinstance(made.step, script_steps.ScriptedMove)]
    if isinstance(run.game, Game):
        pages |= {made.step.at.line: run.answers[made.answers - 1].page for made in moves}
    else:
        # One decision can take the story through several pages, and the narrator knows where each move was heard.
        told = (
            script_steps.ScriptedMove(cast(Any, kind), answer, script.at, about)
            for kind, answer, about in run.game.table.moves
        )
        heard = runner.run(script._replace(steps=tuple(told)), book)
        where = {count: heard.answers[made.answers - 1].page for count, made in enumerate(heard.made, 1)}
        pages |= {made.step.at.line: where.get(made.told, made.page) for made in moves}
    if run.failure:
        pages.pop(run.failure.at.line, None)
    return pages

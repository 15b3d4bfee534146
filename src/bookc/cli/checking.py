"""`bookc check` and `bookc build`."""

import gc
import sys
from collections.abc import Sequence
from pathlib import Path

from bookc.cli import MOST_EFFORT, formats
from bookc.cli.excerpts import Excerpts
from bookc.cli.progress import proof_progress
from bookc.cli.terminal import Terminal
from bookc.compiler.pipeline import Report
from bookc.dsl.wording import counted, listing
from bookc.files import FileError, write_atomically
from bookc.project import Project, Shelf, find_book, find_shelf, read_file
from bookc.runtime import codec
from bookc.runtime.text import quoted

_UNDECIDED_SHOWN = 10


def shelf_under(paths: Sequence[Path], packs: Sequence[Path]) -> Shelf:
    shelf = find_shelf(paths, packs)
    for pack in shelf.strays:
        reason = (
            f"its book, {quoted(pack.title)}, isn't here" if pack.title else "it doesn't say which book it is `for`"
        )
        Terminal(sys.stderr).say(f"The pack {pack.path} is left out: {reason}.", "yellow")
    return shelf


def check(paths: Sequence[Path], strict: bool, format: str, effort: int, packs: Sequence[Path]) -> int:
    terminal, reports, shelf = Terminal(), list[Report](), shelf_under(paths, packs)
    for project in shelf.projects:
        if reports:
            gc.collect()  # The last proof holds memory that this one may need.
        with proof_progress() as progress:
            report = project.check(effort, progress)
        reports.append(report)
        if format == "json":
            terminal.json(formats.as_json(project.subject, report))
        elif format == "github":
            for annotation in formats.as_github(report):
                terminal.say(annotation)
            terminal.say(f"Checked {_summary(project, report)}")
        elif format == "text":
            show(terminal, project, report, effort)
    if format == "sarif":
        terminal.json(formats.as_sarif(reports), indent=2)
    doubts = shelf.strays or any(report.diagnostics or report.proof == "partial" for report in reports)
    return int(any(report.errors for report in reports) or (strict and bool(doubts)))


def build(path: Path, output: Path, packs: Sequence[Path]) -> int:
    project = find_book(path).with_packs(packs)
    if output.suffix.lower() == ".book" or any(output.resolve() == file.path.resolve() for file in project.files):
        raise FileError(f"the compiled book would overwrite a source, {output}; name a .json file")
    report, terminal = project.check(), Terminal(sys.stderr)
    Excerpts(terminal, project.texts).diagnostics(report.diagnostics)
    if report.book is None:
        terminal.say(f"Nothing was built: {_tally(report)}.", "bold", "red")
        return 1
    write_atomically(output, codec.dumps(report.book))
    loose_ends = f", with {_tally(report)}" if report.diagnostics else ""
    terminal.say(f"Built {output}: {counted(len(report.book.written_entries), 'entry', 'entries')}{loose_ends}.")
    return 0


def show(terminal: Terminal, project: Project, report: Report, effort: int = 1) -> None:
    Excerpts(terminal, project.texts).diagnostics(report.diagnostics)
    if report.undecided:
        _show_undecided(terminal, report, effort)
    color = "red" if report.errors else "yellow" if report.diagnostics or report.undecided else "green"
    terminal.say(_summary(project, report), "bold", color)
    if report.book is None and project.path.is_file():
        _point_to_folder(terminal, project)


def more_effort(effort: int) -> str:
    simplify = "give each counter that conditions test a narrow range, and ways up and down that are always open"
    if effort == MOST_EFFORT:
        return f"To make the proof smaller, {simplify}."
    return f"Try --effort {min(effort * 4, MOST_EFFORT)}, or {simplify}."


def _show_undecided(terminal: Terminal, report: Report, effort: int) -> None:
    terminal.say("The proof ran out of budget. It didn't decide:", "bold", "yellow")
    for at, question in report.undecided[:_UNDECIDED_SHOWN]:
        terminal.say(f"  {at.file}:{at.line}: {question}")
    if more := len(report.undecided[_UNDECIDED_SHOWN:]):
        terminal.say(f"  and {more:,} more, which --format json lists")
    terminal.say(f"  {more_effort(effort)}\n")


def _point_to_folder(terminal: Terminal, project: Project) -> None:
    """One file of a folder book can't be checked alone, and the errors don't say so themselves."""
    folder = project.path.parent
    try:
        headers = [read_file(path).source.has_header for path in folder.glob("*.book")]
    except FileError:
        return
    if len(headers) > 1 and sum(headers) == 1:
        terminal.say(f"This file seems to be part of a larger book. If so, name its folder instead: {folder}")


def _summary(project: Project, report: Report) -> str:
    if report.book is None:
        return f"{project.name}: {_tally(report)}."
    entries = counted(len(report.book.written_entries), "entry", "entries")
    if report.proof == "complete" and not report.diagnostics:
        return f"{project.name}: no problems in {entries}, proved over every playthrough."
    proof = f"partial, with {counted(len(report.undecided), 'question')} open" if report.undecided else report.proof
    return f"{project.name}: {_tally(report)} found in {entries}. The proof is {proof}."


def _tally(report: Report) -> str:
    errors = len(report.errors)
    amounts = [(errors, "error"), (len(report.diagnostics) - errors, "warning")]
    return listing([counted(number, noun) for number, noun in amounts if number]) or "nothing"

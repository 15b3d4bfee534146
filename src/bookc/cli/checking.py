"""`bookc check` and `bookc build`."""

import gc
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bookc.cli import MOST_EFFORT
from bookc.cli.outputs import COMPILED_BOOK, Output
from bookc.cli.render import report_formats
from bookc.cli.render.excerpts import Excerpts
from bookc.cli.render.progress import proof_progress
from bookc.cli.render.terminal import Terminal
from bookc.compiler.confirm.planning.marks import Kind
from bookc.compiler.confirm.tally import PlayTally
from bookc.compiler.pipeline import Report
from bookc.dsl.diagnostic import Label
from bookc.dsl.wording import counted, listing
from bookc.files import FileError
from bookc.project import Project, find_book, find_shelf, read_file
from bookc.runtime.persistence import book_json

_UNDECIDED_SHOWN = 10


def check(paths: Sequence[Path], strict: bool, format: str, effort: int, packs: Sequence[Path]) -> int:
    terminal, shelf = Terminal(), find_shelf(paths, packs)
    statuses, findings, told = set[int](), list[report_formats.Finding](), set[object]()
    for project in (*shelf.projects, *shelf.strays):
        if statuses:
            gc.collect()  # The last proof holds memory that this one may need.
        with proof_progress() as progress:
            report = shelf.report_on(project) if project.is_pack else project.check(effort, progress)
        statuses.add(report.status(strict))
        # A book is checked again with each of its packs, and its own faults need telling only once.
        news = _not_yet_told(report, told)
        if format == "json":
            terminal.json(report_formats.as_json(project, report))
        elif format == "text":
            show(terminal, project, report, effort, news)
        else:
            findings += report_formats.findings(project, news)
        if format == "github":
            terminal.say(f"Checked {_summary(project, report)}")
    if format == "sarif":
        terminal.json(report_formats.as_sarif(findings), indent=2)
    elif format == "github":
        for line in report_formats.as_github(findings):
            terminal.say(line)
    return min(statuses - {0}, default=0)


def _not_yet_told(report: Report, told: set[object]) -> Report:
    diagnostics = tuple(each for each in report.diagnostics if (each.code, each.at, each.message) not in told)
    undecided = tuple(question for question in report.undecided if question not in told)
    told.update(undecided, ((each.code, each.at, each.message) for each in diagnostics))
    return replace(report, diagnostics=diagnostics, undecided=undecided)


def build(path: Path, file: Path, packs: Sequence[Path], force: bool) -> int:
    project = find_book(path).with_packs(packs)
    output = Output(file, COMPILED_BOOK, [project], force)
    report, terminal = project.check(), Terminal(sys.stderr)
    Excerpts(terminal, project.texts).diagnostics(report.diagnostics)
    if report.book is None:
        terminal.say(f"Nothing was built: {_tally(report)}.", "bold", "red")
        return 1
    output.write(book_json.dumps(report.book))
    loose_ends = f", with {_tally(report)}" if report.diagnostics else ""
    terminal.say(f"Built {file}: {counted(len(report.book.written_entries), 'entry', 'entries')}{loose_ends}.")
    return 0


def show(terminal: Terminal, project: Project, report: Report, effort: int = 1, news: Report | None = None) -> None:
    """`news` is the part of the report to spell out, if not all of it."""
    news = news or report
    Excerpts(terminal, project.texts).diagnostics(news.diagnostics)
    if news.unaccepted:
        _show_undecided(terminal, news.unaccepted, effort)
    color = "red" if report.status() else "yellow" if report.diagnostics or report.undecided else "green"
    terminal.say(_summary(project, report), "bold", color)
    if report.book is None and project.path.is_file() and not project.is_pack:
        _point_to_folder(terminal, project)


def more_effort(effort: int) -> str:
    simplify = "give each counter that conditions test a narrow range, and ways up and down that are always open"
    if effort == MOST_EFFORT:
        return f"To make the proof smaller, {simplify}."
    return f"Try --effort {min(effort * 4, MOST_EFFORT)}, or {simplify}."


def _show_undecided(terminal: Terminal, questions: Sequence[Label], effort: int) -> None:
    heading = terminal.styled("error[undecided]", "bold", "red")
    terminal.write(heading, terminal.styled(": the proof ran out of budget. It didn't decide:", "bold"))
    for at, question in questions[:_UNDECIDED_SHOWN]:
        terminal.say(f"  {at.file}:{at.line}: {question}")
    if more := len(questions[_UNDECIDED_SHOWN:]):
        terminal.say(f"  and {more:,} more, which --format json lists")
    terminal.say(f"  {more_effort(effort)}")
    terminal.say('  To accept the risk, write `allow undecided "Your reason"`. More: bookc explain undecided\n')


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
    if report.proof == "complete" and not report.diagnostics and report.played:
        proved = f"{project.name}: no problems in {entries}. The story is proved over every playthrough."
        return f"{proved} {_played(report.played)} A table that is played into a corner isn't ruled out."
    if report.proof == "complete" and not report.diagnostics:
        return f"{project.name}: no problems in {entries}, proved over every playthrough."
    proof = f"partial, with {counted(len(report.undecided), 'question')} open" if report.undecided else report.proof
    if report.accepted:
        proof += f", {f'{len(report.accepted):,} of ' if report.unaccepted else ''}which the book allows"
    played = f" {_played(report.played)}" if report.played else ""
    if report.book and report.book.board and not report.played and report.proof != "skipped":
        played = " No games were played."
    return f"{project.name}: {_tally(report)} found in {entries}. The proof is {proof}.{played}"


def _played(tally: PlayTally) -> str:
    def number(kind: Kind, noun: str, nouns: str = "") -> list[str]:
        return [counted(tally.confirmed[kind], noun, nouns)] if kind in tally.confirmed else []

    wins = [f"{each} won" for each in number("sticker", "comazone")]
    wins += [f"{tally.confirmed[kind]:,} left" for kind in tally.confirmed if kind == "comazone left"]
    wins += [f"{each} completed" for each in number("mission done", "mission")] + ["the book won"] * (
        "won" in tally.confirmed
    )
    read = listing([*number("entry", "entry", "entries"), *number("trigger", "trigger")])
    parts = [f"{listing(wins)}, with {counted(tally.players[0], 'player')} and with {tally.players[1]}"] * bool(wins)
    parts += [f"{each} met" for each in number("goal done", "goal")] + [f"{read} read"] * bool(read)
    rest = f" Neither proved nor confirmed: {tally.unconfirmed:,} more." if tally.unconfirmed else ""
    return f"Confirmed by play: {'; '.join(parts) or 'nothing'}.{rest}"


def _tally(report: Report) -> str:
    errors = len(report.errors)
    amounts = [(errors, "error"), (len(report.diagnostics) - errors, "warning")]
    return listing([counted(number, noun) for number, noun in amounts if number]) or "nothing"

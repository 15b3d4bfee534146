"""`bookc why`: a way to an entry, or the reason that there is none."""

from collections.abc import Sequence
from pathlib import Path

from bookc.cli.checking import more_effort, show
from bookc.cli.render.excerpts import Excerpts
from bookc.cli.render.progress import proof_progress
from bookc.cli.render.terminal import Terminal
from bookc.compiler.proof.budget import Budget
from bookc.compiler.proof.explain.verdicts import way_to
from bookc.dsl.diagnostic import Diagnostic, Location
from bookc.project import find_book
from bookc.runtime.model.lookup import find_entry, without_pack
from bookc.runtime.text import quoted


def why(path: Path, name: str, effort: int, packs: Sequence[Path]) -> int:
    project, terminal = find_book(path).with_packs(packs), Terminal()
    report = project.check(effort=0)
    if report.book is None:
        show(terminal, project, report)
        return 1
    entry = find_entry(report.book, name)
    with proof_progress() as progress:
        way = way_to(report.book, entry, Budget(effort, progress))
    if isinstance(way, Diagnostic):
        if way.at != Location(*entry.at):
            terminal.say(f"No playthrough reads `{entry.id}`, as only unread entries lead to it. It starts here:\n")
    elif report.book.board:
        from bookc.compiler.confirm.why import game_or_reason

        way = game_or_reason(report.book, entry, report.walkthroughs, effort)
    if way is None:
        terminal.say(f"The proof ran out of budget before deciding `{entry.id}`. {more_effort(effort)}", "yellow")
        return 3
    if isinstance(way, Diagnostic):
        Excerpts(terminal, project.texts).diagnostics([project.located(way)])
        return 1
    # A walkthrough, so that it can be saved for `bookc play --walkthrough` or `bookc test`.
    terminal.say(f"walkthrough {quoted(f'the way to {entry.id}')}", "bold")
    for move in way or ["# It is read before the first move."]:
        terminal.say(f"  {move}")
    terminal.say(f"  expect seen {without_pack(entry.id)}")
    return 0

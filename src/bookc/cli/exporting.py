"""`bookc export`."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

from bookc.cli.excerpts import Excerpts
from bookc.cli.terminal import Terminal
from bookc.cli.writing import find_source, spare_pictures, spare_sources, warn_of
from bookc.dsl.wording import counted
from bookc.export.job import Exported, Job, Print
from bookc.export.limits import within_limits
from bookc.files import write_atomically
from bookc.runtime.errors import BookcError

_SUFFIXES = {"web": ".html", "pdf": ".pdf", "ink": ".ink", "text": ".txt"}
_WRITERS = {"web": "web.page", "pdf": "pdf.document", "ink": "ink.script", "text": "text"}


def refuse_unless_pdf(target: str, options: Sequence[str]) -> None:
    if options and target != "pdf":
        raise BookcError(f"{options[0]} is for `export pdf`")


def export(target: str, path: Path, output: Path | None, packs: Sequence[Path], printing: Print, strict: bool) -> int:
    project, terminal = find_source(path, packs), Terminal(sys.stderr)
    output = output or Path("cards" if printing.cards else "book").with_suffix(_SUFFIXES[target])
    spare_sources(output, project)
    report = project.check()
    Excerpts(terminal, project.texts).diagnostics(report.diagnostics)
    if report.book is None:
        terminal.say(f"Nothing was exported: {counted(len(report.errors), 'error')}.", "bold", "red")
        return 1
    spare_pictures(output, project, report.book)
    write = import_module(f"bookc.export.{_WRITERS[target]}").export
    job = Job(project, report.book, printing, output.suffix.lower())
    exported: Exported = within_limits(project, target, partial(write, job))
    warn_of(exported.losses, project, terminal)
    if strict and exported.losses:
        terminal.say("Nothing was exported: --strict allows no warning.", "bold", "red")
        return 1
    write_atomically(output, exported.content)
    terminal.say(f"Exported {output}.")
    return 0

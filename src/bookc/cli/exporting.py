"""`bookc export`."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from bookc.cli import checking, outputs
from bookc.cli.render.excerpts import Excerpts
from bookc.cli.render.progress import proof_progress
from bookc.cli.render.terminal import Terminal
from bookc.cli.writing import find_source, warn_of
from bookc.dsl.wording import counted
from bookc.export.job import Job, Print
from bookc.export.limits import within_limits
from bookc.runtime.errors import BookcError

_SUFFIXES = {"web": ".html", "pdf": ".pdf", "ink": ".ink", "text": ".txt"}
_WRITERS = {"web": "web.page", "pdf": "pdf.document", "ink": "ink.script", "text": "text", "images": "images"}
_FOR_IMAGES_TOO = ("--seed", "--bleed")


def refuse_unless_pdf(target: str, options: Sequence[str]) -> None:
    refused = [option for option in options if target != "images" or option not in _FOR_IMAGES_TOO]
    if refused and target != "pdf":
        also = " and `export images`" if refused[0] in _FOR_IMAGES_TOO else ""
        raise BookcError(f"{refused[0]} is for `export pdf`{also}")


class ExportOptions(NamedTuple):
    output: Path | None
    printing: Print
    strict: bool
    effort: int
    """Of the proof, which only `strict` runs."""
    force: bool


def export(target: str, path: Path, packs: Sequence[Path], options: ExportOptions) -> int:
    project, terminal, printing = find_source(path, packs), Terminal(sys.stderr), options.printing
    output: outputs.Output | outputs.Folder
    if target == "images":
        file = options.output or Path("images")
        output = outputs.Folder(file, outputs.IMAGE, [project], options.force)
    else:
        file = options.output or Path("cards" if printing.cards else "book").with_suffix(_SUFFIXES[target])
        output = outputs.Output(file, _kind(target, file, printing), [project], options.force)
    with proof_progress() as progress:
        report = project.check(options.effort if options.strict else 0, progress)
    if options.strict and (status := report.status(strict=True)):
        checking.show(terminal, project, report, options.effort)
        terminal.say("Nothing was exported: --strict wants a book that passes `bookc check --strict`.", "bold", "red")
        return status
    Excerpts(terminal, project.texts).diagnostics(report.diagnostics)
    if report.book is None:
        terminal.say(f"Nothing was exported: {counted(len(report.errors), 'error')}.", "bold", "red")
        return 1
    write = import_module(f"bookc.export.{_WRITERS[target]}").export
    job = Job(project, report.book, printing, file.suffix.lower())
    # Images are drawn by the templates for print, and filling in their pixels takes far longer than a PDF.
    templates, slower = ("pdf", 5) if target == "images" else (target, 1)
    exported = within_limits(project, templates, partial(write, job), slower)
    warn_of(exported.losses, project, terminal)
    if options.strict and exported.losses:
        terminal.say("Nothing was exported: --strict allows no warning.", "bold", "red")
        return 1
    output.write(exported.content)
    count = f"{counted(len(exported.content), 'image')} to " if target == "images" else ""
    terminal.say(f"Exported {count}{file}.")
    return 0


def _kind(target: str, file: Path, printing: Print) -> outputs.Kind:
    web = outputs.WEB_MODULE if file.suffix.lower() in (".mjs", ".js") else outputs.WEB_PAGE
    pdf = outputs.PDF_CARDS if printing.cards else outputs.PDF_BOOK
    return {"web": web, "pdf": pdf, "ink": outputs.INK, "text": outputs.TEXT}[target]

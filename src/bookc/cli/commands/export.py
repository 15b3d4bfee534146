"""`bookc export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bookc.cli.commands.shared import Effort, Force, OneBook, Packs, refusals
from bookc.runtime.errors import BookcError


class Target(StrEnum):
    web = "web"
    pdf = "pdf"
    ink = "ink"
    text = "text"
    images = "images"


class Paper(StrEnum):
    a4 = "a4"
    letter = "letter"


def export(
    target: Annotated[
        Target,
        typer.Argument(
            metavar="FORMAT",
            help="A page to play, a book to print, a script for game engines, the prose alone, or a folder of PNGs.",
            case_sensitive=False,
        ),
    ],
    path: OneBook = Path(),
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Where to write it; by default, book.html or the like. For images, a folder.",
        ),
    ] = None,
    packs: Packs = None,
    paper: Annotated[
        Paper | None, typer.Option(help="For pdf: the paper's size; by default, a4.", case_sensitive=False)
    ] = None,
    shuffle: Annotated[
        bool,
        typer.Option(
            "--shuffle", help="For pdf: renumber pages and entries, so that what comes next isn't printed next."
        ),
    ] = False,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="For pdf and images: another shuffle, and other secret codes.")
    ] = None,
    cards: Annotated[
        bool, typer.Option("--cards", help="For pdf: write the cards to cut out, instead of the book.")
    ] = False,
    bleed: Annotated[
        bool, typer.Option("--bleed", help="For pdf and images: add 3 mm around each sheet or card, to be trimmed.")
    ] = False,
    only_packs: Annotated[
        bool, typer.Option("--only-packs", help="For pdf: print only what the packs add to a book that you have.")
    ] = False,
    strict: Annotated[
        bool,
        typer.Option(
            "--strict", help="Write nothing unless the book passes `check --strict` and the format carries it all."
        ),
    ] = False,
    effort: Effort = None,
    force: Force = False,
) -> None:
    """Write a book for the web, for print, for ink, for proofreading or as images."""
    from bookc.cli import exporting
    from bookc.export.job import Print

    with refusals():
        printing = Print(paper.value if paper else "a4", shuffle, seed or 0, cards, bleed, only_packs)
        for_print = {"--paper": paper, "--shuffle": shuffle, "--seed": seed is not None, "--cards": cards}
        for_print |= {"--bleed": bleed, "--only-packs": only_packs}
        exporting.refuse_unless_pdf(target.value, [option for option, given in for_print.items() if given])
        if only_packs and not packs:
            raise BookcError("--only-packs needs a pack to print; name it with --with")
        if effort and not strict:
            raise BookcError("--effort is for the proof, which an export runs only with --strict")
        options = exporting.ExportOptions(output, printing, strict, effort or 1, force)
        raise typer.Exit(exporting.export(target.value, path, packs or [], options))

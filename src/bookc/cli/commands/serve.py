"""`bookc serve`."""

from pathlib import Path
from typing import Annotated

import typer

from bookc.cli.commands.shared import Effort, OneBook, Packs, proof_effort, refusals


def serve(
    path: OneBook = Path(),
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="Listen on this port; by default, the first free from 8420."),
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Don't open a browser.")] = False,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Roll the first game's dice from this seed.")] = None,
    players: Annotated[int | None, typer.Option(metavar="N", help="Set the first game up for N players.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Skip the proof.")] = False,
    effort: Effort = None,
    packs: Packs = None,
) -> None:
    """Open the studio: play a book as you write it."""
    from bookc.cli import serving

    with refusals():
        budget = proof_effort(quick, effort)
        serving.serve(path, packs or [], serving.ServeOptions(port, not no_open, seed, players, budget))

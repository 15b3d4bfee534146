"""`bookc fmt`."""

from pathlib import Path
from typing import Annotated

import typer

from bookc.cli.commands.shared import Books, refusals


def fmt(
    paths: Books = None,
    check: Annotated[bool, typer.Option("--check", help="Write nothing, and fail if a file would change.")] = False,
    diff: Annotated[bool, typer.Option("--diff", help="As --check, and show the changes.")] = False,
) -> None:
    """Lay sources out in the one canonical way."""
    from bookc.cli import formatting

    with refusals():
        raise typer.Exit(formatting.fmt(paths or [Path()], write=not (check or diff), diff=diff))

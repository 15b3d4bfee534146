"""`bookc lsp`."""

from typing import Annotated

import typer

from bookc.cli.commands.shared import Effort, proof_effort, refusals


def lsp(
    quick: Annotated[bool, typer.Option("--quick", help="Skip the proof when a file is saved.")] = False,
    effort: Effort = None,
    stdio: Annotated[bool, typer.Option("--stdio", help="Does nothing: some editors always pass it.")] = False,
) -> None:
    """Serve an editor, by the Language Server Protocol on standard input and output."""
    from bookc.lsp.server import serve

    with refusals():
        budget = proof_effort(quick, effort)
        raise typer.Exit(serve(budget))

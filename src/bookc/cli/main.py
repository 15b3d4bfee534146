"""The command line."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import typer

from bookc import __version__
from bookc.cli.commands import books, export, fmt, graph, lsp, play, serve, simulate
from bookc.cli.commands.shared import refusals, refuse
from bookc.cli.render.terminal import Terminal, writing_to

_COMMANDS = (
    books.new, books.check, play.play, books.test, books.build, export.export, graph.graph, serve.serve,
    simulate.simulate, fmt.fmt, books.why, books.explain, lsp.lsp,
)  # fmt: skip


def _version(asked: bool) -> None:
    if asked:
        Terminal().say(f"bookc {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def _app(commands: Iterable[Callable[..., None]], completion: bool) -> typer.Typer:
    made = typer.Typer(
        help="Write, prove and play Adventure Books.",
        callback=_options,
        no_args_is_help=True,
        add_completion=completion,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for command in commands:
        made.command()(command)
    return made


app = _app(_COMMANDS, completion=True)


def main() -> None:
    output_is_closed = sys.stdout is None
    # Python has None for a stream that was closed before it started.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115 (it lasts as long as the process)
    if output_is_closed and sys.argv[1:2] != ["build"]:
        refuse("can't write the output: standard output is closed", 2)
    # A character that the terminal can't show, or that isn't text, must not end the run.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    if sys.argv[1:2] in (["build"], ["check"]):
        # These keep nearly all that they make, so collecting as they go, or as Python exits, only costs time.
        gc.disable()
        atexit.register(gc.freeze)
    # Typer builds a parser for every command that it is given, so when one is named it gets only that.
    named = [command for command in _COMMANDS if [command.__name__] == sys.argv[1:2]]
    chosen = _app(named, completion=False) if named else app
    # Each command has refusals of its own. These are for --help and --version.
    with refusals(), writing_to(sys.stdout):
        chosen(prog_name="bookc")

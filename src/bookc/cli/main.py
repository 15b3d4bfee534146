"""The command line. Each command imports what it needs, so that none waits for another's libraries."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from bookc import __version__
from bookc.cli import MOST_EFFORT
from bookc.cli.terminal import Terminal, writing_to
from bookc.files import FileError
from bookc.runtime.errors import BookcError, FormatError

app = typer.Typer(
    help="Write, prove and play Adventure Books.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

OneBook = Annotated[Path, typer.Argument(help="A .book file, or a book's folder.")]
Books = Annotated[
    list[Path] | None, typer.Argument(metavar="[PATH]...", help="Files or folders; by default, this folder.")
]
Packs = Annotated[list[Path] | None, typer.Option("--with", metavar="PACK", help="Add this pack to the book.")]
Effort = Annotated[
    int | None, typer.Option(metavar="N", min=1, max=MOST_EFFORT, help="Give the proof N times its usual budget.")
]


class Format(StrEnum):
    text = "text"
    json = "json"
    sarif = "sarif"
    github = "github"


class Rules(StrEnum):
    story = "story"
    comanauts = "comanauts"
    aftermath = "aftermath"


@contextmanager
def _refusals() -> Iterator[None]:
    """A damaged file is an error like any other (1). Anything else refused is a wrong call (2)."""
    try:
        yield
    except BookcError as error:
        _refuse(str(error), 1 if isinstance(error, FormatError) else 2)
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
        _refuse(f"can't use {error.filename}: {reason}" if error.filename else reason, 2)


def _refuse(reason: str, status: int) -> NoReturn:
    terminal = Terminal(sys.stderr)
    # If standard error is what failed, the status is all that can be given.
    with suppress(FileError):
        terminal.write(terminal.styled("error", "bold", "red"), terminal.styled(f": {reason}"))
    raise SystemExit(status)


def _version(asked: bool) -> None:
    if asked:
        Terminal().say(f"bookc {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


@app.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    rules: Annotated[Rules, typer.Option(help="The game that the book is for.")] = Rules.story,
) -> None:
    """Start a book."""
    from bookc.cli import starter

    with _refusals():
        starter.new(folder, rules.value)


@app.command()
def check(
    paths: Books = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings and on a partial proof too.")] = False,
    quick: Annotated[bool, typer.Option("--quick", help="Skip the proof.")] = False,
    effort: Effort = None,
    packs: Packs = None,
    format: Annotated[Format, typer.Option(help="How to print what is found.")] = Format.text,
) -> None:
    """Find the mistakes in every book under the paths, over every playthrough."""
    from bookc.cli import checking

    with _refusals():
        if quick and effort:
            raise BookcError("--quick skips the proof, and --effort gives it more budget; use one or the other")
        raise typer.Exit(checking.check(paths or [Path()], strict, format, 0 if quick else effort or 1, packs or []))


@app.command()
def play(
    path: Annotated[Path, typer.Argument(help="A .book file, a book's folder, or a compiled book.json.")] = Path(),
    seed: Annotated[int | None, typer.Option(metavar="N", help="Roll the same dice every time.")] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Resume from this file, and save after every move.")
    ] = None,
    start: Annotated[str | None, typer.Option("--from", metavar="PAGE.ENTRY", help="Start here instead.")] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Start with this value.")
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add the play to this file, as a walkthrough.")
    ] = None,
    walkthrough: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Make this file's moves first, and play on from there.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Speak JSON lines, for another frontend.")] = False,
    narrator: Annotated[
        bool, typer.Option("--narrator", help="Narrate a board book, while you roll and move at the table.")
    ] = False,
    players: Annotated[int | None, typer.Option(metavar="N", help="Set each board game up for N players.")] = None,
    packs: Packs = None,
) -> None:
    """Play a book."""
    from bookc.cli import playing

    with _refusals():
        options = playing.Options(
            seed, save, start, settings or [], record, walkthrough, as_json, narrator, players, packs or []
        )
        raise typer.Exit(playing.play(path, options))


@app.command()
def test(
    paths: Books = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the results as JUnit XML.")] = None,
    packs: Packs = None,
) -> None:
    """Run the walkthroughs of every book under the paths."""
    from bookc.cli import testing

    with _refusals():
        raise typer.Exit(testing.test(paths or [Path()], junit, packs or []))


@app.command()
def build(
    path: OneBook = Path(),
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write it.")] = Path(
        "book.json"
    ),
    packs: Packs = None,
) -> None:
    """Compile a book to JSON."""
    from bookc.cli import checking

    with _refusals():
        raise typer.Exit(checking.build(path, output, packs or []))


@app.command()
def why(
    path: Annotated[
        str, typer.Argument(metavar="[PATH]", help="A .book file or a book's folder; by default, this one.")
    ],
    entry: Annotated[str | None, typer.Argument(metavar="PAGE.ENTRY", help="The entry to reach.")] = None,
    effort: Effort = None,
    packs: Packs = None,
) -> None:
    """Show a way to reach an entry, or the reason that there is none."""
    from bookc.cli.why import why

    with _refusals():
        if entry is None and (Path(path).is_file() or Path(path).name != path):
            raise BookcError(f"name the entry to reach too, as in: bookc why {path} page.entry")
        book, wanted = (Path(path), entry) if entry else (Path(), path)
        raise typer.Exit(why(book, wanted, effort or 1, packs or []))


@app.command()
def explain(
    code: Annotated[str | None, typer.Argument(help="Such as soft-lock. With none, lists them.")] = None,
) -> None:
    """Say what a diagnostic means and how to fix it."""
    from bookc.cli import explaining

    with _refusals():
        explaining.explain(code)


def main() -> None:
    output_is_closed = sys.stdout is None
    # Python has None for a stream that was closed before it started.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115 (it lasts as long as the process)
    if output_is_closed and sys.argv[1:2] != ["build"]:
        _refuse("can't write the output: standard output is closed", 2)
    # A character that the terminal can't show, or that isn't text, must not end the run.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    if sys.argv[1:2] in (["build"], ["check"]):
        # These keep nearly all that they make, so collecting as they go, or as Python exits, only costs time.
        gc.disable()
        atexit.register(gc.freeze)
    # Each command has refusals of its own. These are for --help and --version.
    with _refusals(), writing_to(sys.stdout):
        app(prog_name="bookc")

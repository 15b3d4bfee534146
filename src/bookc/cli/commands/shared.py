"""The options that several commands take, and how any command refuses a call."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from bookc.cli import MOST_EFFORT
from bookc.cli.render.terminal import Terminal
from bookc.files import FileError
from bookc.runtime.errors import BookcError, FormatError

OneBook = Annotated[Path, typer.Argument(help="A .book file, or a book's folder.")]
Books = Annotated[
    list[Path] | None, typer.Argument(metavar="[PATH]...", help="Files or folders; by default, this folder.")
]
Packs = Annotated[list[Path] | None, typer.Option("--with", metavar="PACK", help="Add this pack to the book.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that bookc didn't write in this format.")]
Effort = Annotated[
    int | None, typer.Option(metavar="N", min=1, max=MOST_EFFORT, help="Give the proof N times its usual budget.")
]


def proof_effort(quick: bool, effort: int | None) -> int:
    """0 skips the proof."""
    if quick and effort:
        raise BookcError("--quick skips the proof, and --effort gives it more budget; use one or the other")
    return 0 if quick else effort or 1


@contextmanager
def refusals() -> Iterator[None]:
    """A damaged file is an error like any other (1). Anything else refused is a wrong call (2)."""
    try:
        yield
    except BookcError as error:
        refuse(str(error), 1 if isinstance(error, FormatError) else 2)
    except MemoryError:
        refuse("bookc ran out of memory", 2)
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
        refuse(f"can't use {error.filename}: {reason}" if error.filename else reason, 2)


def refuse(reason: str, status: int) -> NoReturn:
    terminal = Terminal(sys.stderr)
    # If standard error is what failed, the status is all that can be given.
    with suppress(FileError):
        terminal.write(terminal.styled("error", "bold", "red"), terminal.styled(f": {reason}"))
    raise SystemExit(status)

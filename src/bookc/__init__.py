"""Write, prove and play Adventure Books. docs/api.md describes the public names, which are these alone."""

from collections.abc import Sequence
from importlib import import_module
from os import PathLike
from typing import TYPE_CHECKING

from bookc.runtime import games as _shipped_games  # noqa: F401 (importing them registers them)
from bookc.runtime.errors import BookcError, FormatError, IllegalAnswer
from bookc.runtime.model.book import Book

if TYPE_CHECKING:
    from bookc.compiler.pipeline import Report
    from bookc.runtime.session.engine import Engine
    from bookc.runtime.session.game import Game
    from bookc.simulation.simulating import simulate

__version__ = "0.1.0"
__all__ = [
    "Book",
    "BookcError",
    "Engine",
    "FormatError",
    "Game",
    "IllegalAnswer",
    "check",
    "compile",
    "load",
    "simulate",
]

# The compiler is imported on first use, so that a program which only plays never pays for it.
# The players are too, so that one which only compiles never pays for them.
_ON_FIRST_USE = {
    "Game": "bookc.runtime.session.game",
    "Engine": "bookc.runtime.session.engine",
    "simulate": "bookc.simulation.simulating",
}


def __getattr__(name: str) -> object:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module 'bookc' has no attribute {name!r}")
    return getattr(import_module(_ON_FIRST_USE[name]), name)


def check(path: str | PathLike[str], *, effort: int = 1, packs: Sequence[str | PathLike[str]] = ()) -> "Report":
    """Checks the book in a `.book` file or a folder, as `bookc check` does. An `effort` of 0 skips the proof."""
    from bookc.project import find_book

    return find_book(path).with_packs(packs).check(effort)


def compile(path: str | PathLike[str], *, packs: Sequence[str | PathLike[str]] = ()) -> Book:
    """Compiles a `.book` file or a folder. Raises BookcError, listing any errors of syntax, names or types."""
    from bookc.project import find_book

    report = find_book(path).with_packs(packs).check()
    if report.book is None:
        raise BookcError(
            "\n".join(f"{e.at.file}:{e.at.line}:{e.at.column}: {e.code}: {e.message}" for e in report.errors)
        )
    return report.book


def load(path: str | PathLike[str]) -> Book:
    """Opens a book compiled by `bookc build`. Raises FormatError if it is damaged or from a newer bookc."""
    from bookc.files import read_compiled

    return read_compiled(path)

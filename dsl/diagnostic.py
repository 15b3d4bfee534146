"""What bookc tells a writer, as data. The edges render it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]


class Location(NamedTuple):
    """Part of one line. Lines and columns count characters from 1; `end` is the column just past it."""

    file: str
    line: int
    column: int
    end: int


class Label(NamedTuple):
    """A further place that helps to explain a diagnostic."""

    at: Location
    text: str


@dataclass(frozen=True, slots=True)
class Diagnostic:
    code: str
    severity: Severity
    at: Location
    message: str
    label: str = ""
    related: tuple[Label, ...] = ()
    help: str = ""
    witness: tuple[str, ...] | None = None
    """The moves that bring the fault about, as walkthrough lines."""
    covers: tuple[Location, ...] = ()
    """Where the faults stand that were folded into this message."""


@dataclass(frozen=True, slots=True)
class Code:
    """One kind of diagnostic, with the text for `bookc explain` and the manual.

    `example` is a book, which starts at `hall` if it has no header; a test checks that it gives this code.
    """

    name: str
    severity: Severity
    meaning: str
    example: str
    fix: str
    blocking: bool = False
    """The book has no meaning until this is mended, so it can't be built, played or proved."""

    def at(
        self,
        place: tuple[str, int, int, int],
        message: str,
        *,
        label: str = "",
        related: tuple[Label, ...] = (),
        help: str = "",
        witness: tuple[str, ...] | None = None,
        covers: tuple[Location, ...] = (),
    ) -> Diagnostic:
        return Diagnostic(self.name, self.severity, Location(*place), message, label, related, help, witness, covers)


def label(place: tuple[str, int, int, int], text: str) -> Label:
    return Label(Location(*place), text)

"""What every format is given, and gives back."""

from typing import NamedTuple

from bookc.project import Project
from bookc.runtime.errors import FormatError
from bookc.runtime.model import book as m


class ExportError(FormatError):
    """Something in the book's folder, such as a picture or a template, can't be used."""


class Print(NamedTuple):
    paper: str = "a4"
    shuffle: bool = False
    seed: int = 0
    cards: bool = False
    bleed: bool = False
    only_packs: bool = False


class Job(NamedTuple):
    project: Project
    book: m.Book
    printing: Print = Print()
    suffix: str = ""
    """Of the file to be written, in lower case, for a format that has several forms."""


class Loss(NamedTuple):
    """Something that the format can't carry."""

    at: m.Place | None
    message: str


class Exported(NamedTuple):
    content: str | bytes
    losses: tuple[Loss, ...] = ()

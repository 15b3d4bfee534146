"""What `bookc export` and `bookc graph` share: the book that they read, and warnings of what the format loses."""

from collections.abc import Sequence
from pathlib import Path

from bookc.cli.render.terminal import Terminal
from bookc.export.job import Loss
from bookc.project import Project, find_book
from bookc.runtime.errors import BookcError


def find_source(path: Path, packs: Sequence[Path]) -> Project:
    if path.suffix.lower() == ".json" and path.is_file():
        raise BookcError(f"{path} is compiled, and this needs the book's source; name its .book file or folder")
    return find_book(path).with_packs(packs)


def warn_of(losses: Sequence[Loss], project: Project, terminal: Terminal) -> None:
    for at, message in losses:
        where = f"{(place := project.locate(at)).file}:{place.line}: " if at else ""
        terminal.write(terminal.styled("warning", "bold", "yellow"), terminal.styled(f": {where}{message}"))

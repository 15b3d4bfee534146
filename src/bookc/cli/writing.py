"""What `bookc export` and `bookc graph` share: the book that they read, and the file that they write."""

import os
from collections.abc import Sequence
from pathlib import Path

from bookc.cli.terminal import Terminal
from bookc.export.folder import OVERRIDES, folder_of, path_of, pictures_in
from bookc.export.job import Loss
from bookc.files import FileError, trouble_with
from bookc.project import Project, find_book
from bookc.runtime import model as m
from bookc.runtime.errors import BookcError


def find_source(path: Path, packs: Sequence[Path]) -> Project:
    if path.suffix.lower() == ".json" and path.is_file():
        raise BookcError(f"{path} is compiled, and this needs the book's source; name its .book file or folder")
    return find_book(path).with_packs(packs)


def spare_sources(output: Path, project: Project) -> None:
    written = _real(output)
    sources = [source for unit in (project, *project.packs) for source in unit.identity]
    if ".book" in (output.suffix.lower(), written.suffix.lower()) or written in sources:
        raise FileError(f"this would overwrite a source, {output}; name another file")
    if written.is_relative_to(_real(folder_of(project) / OVERRIDES)):
        raise FileError(f"{output} is among the book's templates; write it somewhere else")


def spare_pictures(output: Path, project: Project, book: m.Book) -> None:
    if os.path.lexists(output) and _real(output) in (_real(path_of(project, each)) for each in pictures_in(book)):
        raise FileError(f"this would overwrite one of the book's pictures, {output}; name another file")


def _real(path: Path) -> Path:
    with trouble_with(path, "write"):
        return Path(os.path.realpath(path))


def warn_of(losses: Sequence[Loss], project: Project, terminal: Terminal) -> None:
    for at, message in losses:
        where = f"{(place := project.locate(at)).file}:{place.line}: " if at else ""
        terminal.write(terminal.styled("warning", "bold", "yellow"), terminal.styled(f": {where}{message}"))

"""Reads the files that a book names, and only from inside its own folder."""

import os
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from bookc.export.job import ExportError
from bookc.files import FileError, read_bytes
from bookc.project import Project
from bookc.runtime import model as m

OVERRIDES = "templates"
MOST_BYTES = 20 * 1024 * 1024
_SIGNATURES = {b"\x89PNG\r\n\x1a\n": "image/png", b"\xff\xd8\xff": "image/jpeg", b"GIF8": "image/gif"}


class Picture(NamedTuple):
    media_type: str
    data: bytes


def folder_of(project: Project) -> Path:
    return project.path if project.path.is_dir() else project.path.parent


def relative_name(path: str, project: Project) -> str:
    """From the book's folder, so that what is handed round says nothing of the writer's machine."""
    try:
        return Path(os.path.relpath(path, folder_of(project))).as_posix()
    except ValueError:  # A pack on another drive.
        return path


def pictures_in(book: m.Book) -> Iterator[m.Picture]:
    pending: list[object] = [book]
    while pending:
        node = pending.pop()
        if isinstance(node, m.Picture):
            yield node
        elif type(node) is tuple:
            pending += node
        elif is_dataclass(node):
            pending += (getattr(node, field.name) for field in fields(node))


def path_of(project: Project, picture: m.Picture) -> Path:
    return folder_of(project.holder_of(picture.at)).joinpath(*PureWindowsPath(picture.path).parts)


def read_inside(folder: Path, name: str) -> bytes:
    """Raises FileError for a path that leaves the folder, whether by `..`, by being absolute or by a link."""
    written = PureWindowsPath(name)  # Either slash parts a path, so that a book means the same everywhere.
    if "\0" in name or written.anchor:
        raise FileError("its path must start from the book's folder")
    try:
        path = folder.joinpath(*written.parts).resolve()
    except (OSError, RuntimeError):
        raise FileError("its path can't be followed") from None
    if not path.is_relative_to(folder.resolve()):
        raise FileError("it is outside the book's folder")
    data = read_bytes(path, MOST_BYTES)
    if len(data) > MOST_BYTES:
        raise FileError(f"it is larger than {MOST_BYTES >> 20} MiB")
    return data


def read_picture(project: Project, picture: m.Picture) -> Picture:
    """A pack's picture is found from the pack's folder."""
    try:
        data = read_inside(folder_of(project.holder_of(picture.at)), picture.path)
        return Picture(_media_type(data), data)
    except FileError as error:
        at = project.locate(picture.at)
        raise ExportError(f"{at.file}:{at.line}: the picture `{picture.path}` can't be used: {error}") from None


def _media_type(data: bytes) -> str:
    for signature, media_type in _SIGNATURES.items():
        if data.startswith(signature):
            return media_type
    if data[:4] == b"RIFF" and data[8:12] == b"WEBP":
        return "image/webp"
    if b"<svg" in data[:4096]:
        return "image/svg+xml"
    raise FileError("it isn't a PNG, JPEG, GIF, WebP or SVG image")

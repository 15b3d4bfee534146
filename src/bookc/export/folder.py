"""Reads the files that a book names, and only from inside its own folder."""

import os
from pathlib import Path
from typing import NamedTuple

from bookc.assets import read_inside as read_inside
from bookc.assets import sound_media_type
from bookc.export.job import ExportError
from bookc.files import FileError
from bookc.project import OVERRIDES as OVERRIDES
from bookc.project import Project
from bookc.runtime.model import book as m


class Picture(NamedTuple):
    media_type: str
    data: bytes


def folder_of(project: Project) -> Path:
    return project.folder


def relative_name(path: str, project: Project) -> str:
    """From the book's folder, so that what is handed round says nothing of the writer's machine."""
    try:
        return Path(os.path.relpath(path, folder_of(project))).as_posix()
    except ValueError:  # A pack on another drive.
        return path


def read_picture(project: Project, picture: m.Picture) -> Picture:
    """A pack's picture is found from the pack's folder."""
    try:
        data = read_inside(folder_of(project.holder_of(picture.at)), picture.path)
        return Picture(sound_media_type(data), data)
    except FileError as error:
        at = project.locate(picture.at)
        raise ExportError(f"{at.file}:{at.line}: the picture `{picture.path}` can't be used: {error}") from None

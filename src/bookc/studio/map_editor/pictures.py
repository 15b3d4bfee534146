"""The pictures in a book's folder that a map may be drawn over."""

import os
import re
import unicodedata
from base64 import b64decode
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path, PureWindowsPath

from bookc import assets
from bookc.files import FileError, read_bytes, write_atomically
from bookc.project import SKIPPED_FOLDERS
from bookc.studio.map_editor.saved_files import check_inside

MOST_LISTED = 200
FOLDER = "art"
_MOST_FOLDERS = 2_000
_LONGEST_NAME = 60
_SUFFIXES = {
    "image/png": ".png",
    "image/jpeg": ".jpg",
    "image/gif": ".gif",
    "image/webp": ".webp",
    "image/svg+xml": ".svg",
}
_OF_A_PICTURE = (*_SUFFIXES.values(), ".jpeg")


def listed(folder: Path) -> list[str]:
    return list(islice(_pictures_in(folder), MOST_LISTED))


def _pictures_in(folder: Path) -> Iterator[str]:
    for parent, folders, files in islice(os.walk(folder), _MOST_FOLDERS):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in SKIPPED_FOLDERS)
        for name in sorted(files):
            if name.lower().endswith(_OF_A_PICTURE) and not name.startswith("."):
                yield unicodedata.normalize("NFC", Path(parent, name).relative_to(folder).as_posix())


def read(folder: Path, name: str) -> tuple[str, bytes]:
    """Its media type and its bytes."""
    try:
        if not name.lower().endswith(_OF_A_PICTURE):
            raise FileError("its name doesn't end as a picture's does")
        data = assets.read_inside(folder, name)
        return assets.media_type(data), data
    except FileError as error:
        raise FileError(f"the picture `{name}` can't be used: {error}") from None


def bring_in(folder: Path, name: str, base64: str) -> str:
    """Copies a picture into the book's folder, over no other file, and gives its path there."""
    try:
        data = b64decode(base64, validate=True)
        if len(data) > assets.MOST_BYTES:
            raise FileError(f"it is larger than {assets.MOST_BYTES >> 20} MiB")
        suffix = _SUFFIXES[assets.sound_media_type(data)]
    except (FileError, ValueError) as error:
        raise FileError(f"`{name[:_LONGEST_NAME]}` can't be used: {error}") from None
    stem = re.sub(r"\W+", "-", unicodedata.normalize("NFC", PureWindowsPath(name).stem))[:_LONGEST_NAME]
    stem = stem.strip("-").lower() or "map"
    paths = (folder / FOLDER / f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    path = next(path for path in paths if not os.path.lexists(path) or _holds(path, data))
    check_inside(path, [folder])
    if not path.exists():
        write_atomically(path, data)
    return path.relative_to(folder).as_posix()


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and not path.is_symlink() and read_bytes(path, len(data)) == data

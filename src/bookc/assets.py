"""Finds the files that a book names, such as its pictures, in the same way on every system."""

import os
import unicodedata
import warnings
from functools import lru_cache
from io import BytesIO
from pathlib import Path, PureWindowsPath
from xml.parsers import expat

from bookc.dsl.wording import nearest
from bookc.files import FileError, read_bytes

MOST_BYTES = 20 * 1024 * 1024
MOST_PIXELS = 50_000_000
"""A sheet of A4 at 600 dots to the inch has 35 million."""
_SIGNATURES = {b"\x89PNG\r\n\x1a\n": "image/png", b"\xff\xd8\xff": "image/jpeg", b"GIF8": "image/gif"}
_OPENING_BYTES = 4096


class MissingFile(FileError):
    def __init__(self, meant: str | None) -> None:
        super().__init__("there is no such file" + (f"; did you mean `{meant}`?" if meant else ""))


def find_inside(folder: Path, name: str) -> Path:
    """Either slash parts a path, and accents match however they are stored. Case counts, as it does on Linux.

    Raises FileError for a path that leaves the folder, whether by `..`, by being absolute or by a link.
    """
    written = PureWindowsPath(name)
    if "\0" in name or written.anchor:
        raise FileError("its path must start from the book's folder")
    path, exact = folder, True
    for part in map(_composed, written.parts):
        stored = {"..": ".."} | {_composed(child): child for child in _children(path)}
        meant = part if part in stored else nearest(part, sorted(stored))
        if meant is None:
            _inside(folder, folder.joinpath(*written.parts))
            raise MissingFile(None)
        path, exact = path / stored[meant], exact and meant == part
    found = _inside(folder, path)
    if not exact:
        raise MissingFile(_composed(path.relative_to(folder).as_posix()))
    return found


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _children(folder: Path) -> list[str]:
    try:
        return [child.name for child in folder.iterdir()]
    except OSError:
        return []


def _inside(folder: Path, path: Path) -> Path:
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(os.path.realpath(folder)):
        raise FileError("it is outside the book's folder")
    return real


def read_inside(folder: Path, name: str) -> bytes:
    return _read(find_inside(folder, name), MOST_BYTES)


def check_picture(folder: Path, name: str) -> None:
    """Raises FileError if no export could use it."""
    path = find_inside(folder, name)
    _read(path, 1)
    saved = path.stat()
    _check_file(path, (saved.st_ino, saved.st_size, saved.st_mtime_ns))


@lru_cache(maxsize=4096)
def _check_file(path: Path, version: tuple[int, ...]) -> None:
    """An editor checks the book at every keystroke, so a sound file is decoded only once for each `version`."""
    sound_media_type(_read(path, MOST_BYTES))


def sound_media_type(data: bytes) -> str:
    """Raises FileError unless the whole picture can be decoded."""
    kind = media_type(data)
    if kind == "image/svg+xml":
        _check_svg(data)
    else:
        _check_raster(data)
    return kind


def _check_svg(data: bytes) -> None:
    try:
        expat.ParserCreate().Parse(data, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise FileError(f"it is damaged ({error}); save it again") from None


def _check_raster(data: bytes) -> None:
    from PIL import Image

    too_large = FileError(f"it has more than {MOST_PIXELS // 1_000_000} million pixels; save a smaller copy")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(BytesIO(data)) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            image.load()
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise FileError("it is damaged or cut short; save it again") from None


def _read(path: Path, amount: int) -> bytes:
    data = read_bytes(path, amount)
    if path.stat().st_size > MOST_BYTES:
        raise FileError(f"it is larger than {MOST_BYTES >> 20} MiB")
    return data


def media_type(data: bytes) -> str:
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            return kind
    if data[:4] == b"RIFF" and data[8:12] == b"WEBP":
        return "image/webp"
    if b"<svg" in data[:_OPENING_BYTES]:
        return "image/svg+xml"
    raise FileError("it isn't a PNG, JPEG, GIF, WebP or SVG image")

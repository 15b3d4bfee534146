"""Reading and writing files, with failures worded for the person who named them."""

import os
import re
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from bookc.runtime.errors import BookcError, FormatError
from bookc.runtime.model.book import Book
from bookc.runtime.persistence import book_json

JSON_BYTES = 512 * 1024 * 1024
_DRAFT = re.compile(r"\.bookc-[a-z0-9_]{8}")
_ABANDONED_AFTER_SECONDS = 60


class FileError(BookcError):
    """A path that doesn't hold what the call needs, or can't be read or written."""


@contextmanager
def trouble_with(path: Path, doing: str) -> Iterator[None]:
    if "\0" in str(path):
        raise FileError(f"can't {doing} {str(path)!r}: a path can't hold a NUL")
    try:
        yield
    except OSError as error:
        raise FileError(f"can't {doing} {path}: {(error.strerror or str(error)).lower()}") from None


@contextmanager
def stored_in(path: Path) -> Iterator[None]:
    """Names the file in any FormatError."""
    try:
        yield
    except FormatError as error:
        raise FormatError(f"{path}: {error}") from None


def read_bytes(path: Path, limit: int) -> bytes:
    """Reads at most one byte past `limit`, so that the caller can refuse a huge file quickly."""
    with trouble_with(path, "read"):
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise FileError(f"can't read {path}: it isn't a file")
        with path.open("rb") as file:
            return file.read(min(status.st_size, limit) + 1)


def read_json_bytes(path: Path) -> bytes:
    with trouble_with(path, "read"):
        if path.stat().st_size > JSON_BYTES:
            raise FormatError(f"this file is larger than the limit of {JSON_BYTES >> 20} MiB")
    return read_bytes(path, JSON_BYTES)


def read_compiled(path: str | os.PathLike[str]) -> Book:
    with stored_in(Path(path)):
        return book_json.loads(read_json_bytes(Path(path)))


def check_writable(path: Path) -> None:
    """Fails now, for a file that will only be written once someone has put work into it."""
    with trouble_with(path, "write"):
        if path.is_dir():
            raise IsADirectoryError("it is a folder")
        if path.is_file() or not path.exists():
            target = Path(os.path.realpath(path))
            _check_way_to(target)
            with _draft_in(next(parent for parent in target.parents if parent.exists())):
                pass


def _check_way_to(target: Path) -> None:
    if blocker := next((parent for parent in target.parents if parent.is_file()), None):
        raise FileError(f"can't write {target}: {blocker} is a file, not a folder")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError("it is read-only")


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    """An ordinary new file, so that it has the folder's rights. A rename is atomic only within one file system."""
    _remove_abandoned_drafts(folder)
    draft = folder / f".bookc-{os.urandom(4).hex()}"
    draft.touch(exist_ok=False)
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@cache
def _remove_abandoned_drafts(folder: Path) -> None:
    """A write that was killed leaves its draft, or a folder that holds it. Once a run is often enough to look."""
    for path in folder.glob(".bookc-*"):
        with suppress(OSError):
            old = time.time() - path.lstat().st_mtime > _ABANDONED_AFTER_SECONDS
            if old and _DRAFT.fullmatch(path.name) and not path.is_symlink():
                if path.is_dir():
                    (path / "draft").unlink(missing_ok=True)
                    path.rmdir()
                else:
                    path.unlink()


def write_atomically(path: Path, content: str | bytes) -> None:
    """After a failure or a crash, the file is either as it was or complete. An output goes through `Output`."""
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    with trouble_with(path, "write"):
        if path.exists() and not path.is_file():
            # A device or a pipe, such as /dev/stdout, must not be replaced.
            path.write_bytes(data)
            return
        target = Path(os.path.realpath(path))
        _check_way_to(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        with _draft_in(target.parent) as draft:
            with draft.open("wb") as file:
                if target.exists():
                    draft.chmod(stat.S_IMODE(target.stat().st_mode))
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)

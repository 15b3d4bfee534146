"""A save's file: who has it, the copies kept beside it, and where a game with no --save is kept."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import typer
from filelock import FileLock, Timeout

from bookc.files import FileError, check_writable, read_json_bytes, trouble_with, write_atomically
from bookc.runtime.errors import BookcError
from bookc.runtime.text import fold


@contextmanager
def held(save: Path, advice: str = "stop that one first, or name another file") -> Iterator[None]:
    """Keeps any other play off the save. The system lets go of the lock if this one is killed."""
    with trouble_with(save, "write"):
        if save.exists() and not save.is_file():
            raise FileError(f"can't read {save}: it isn't a file")
    check_writable(save)
    real = Path(os.path.realpath(save))
    name = real.with_name(f".bookc-{_digest(Path(real.name))}.lock")
    lock = FileLock(name, timeout=0)
    with trouble_with(save, "write"):
        real.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise FileError(f"another `bookc play` is using {save}; {advice}") from None
    try:
        yield
    finally:
        with suppress(OSError):
            name.unlink()
        lock.release()


def keep_copy(save: Path) -> Path:
    """The save's bytes as they now are, beside it. Asking twice makes one copy."""
    data = read_json_bytes(save)
    for number in count(1):
        copy = save.with_name(f"{save.stem}.old{number}{save.suffix}")
        if not os.path.lexists(copy):
            write_atomically(copy, data)
        if copy.is_file() and read_json_bytes(copy) == data:
            return copy
    raise AssertionError


def set_aside(save: Path) -> Path:
    kept = keep_copy(save)
    with trouble_with(save, "remove"):
        save.unlink()
    return kept


def move(save: Path, to: Path) -> None:
    with trouble_with(save, "rename"):
        save.rename(to)


def autosave_for(book: Path, suffix: str) -> Path:
    """Kept with the user's settings, so that playing leaves nothing in a book's folder."""
    where = book.resolve()
    return Path(typer.get_app_dir("bookc"), f"{where.stem}-{_digest(where)}{suffix}.json")


def last_autosave(book: Path, title: str, suffix: str) -> Path | None:
    """The latest under any name for this book; or else, as it may have moved, the latest with its title."""
    own, where = autosave_for(book, suffix), book.resolve()
    other_names = where.glob("*.[bB][oO][oO][kK]") if where.is_dir() else [where.parent]
    aliases = (autosave_for(name, suffix) for name in other_names)
    saves = [own] * own.exists() + [save for save in aliases if _is_of(save, title)]
    saves = saves or [save for save in own.parent.glob(f"*-{'[0-9a-f]' * 12}{suffix}.json") if _is_of(save, title)]
    return max(saves, key=lambda save: save.stat().st_mtime_ns, default=None)


def _is_of(save: Path, title: str) -> bool:
    try:
        document = json.loads(read_json_bytes(save))
        return fold(document.get("story", document)["book"]) == fold(title)
    except (BookcError, ValueError, LookupError, TypeError, AttributeError):
        return False


def _digest(path: Path) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:12]

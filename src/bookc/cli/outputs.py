"""The one way in which a command writes an output: it replaces only what bookc wrote there in the same format.

Each output is stamped with its kind and a checksum, in a comment, so that this holds on any machine and with any
template, and so that a file which someone has since edited is told from one that can be made again.
"""

import os
import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bookc.files import JSON_BYTES, FileError, check_writable, read_bytes, trouble_with, write_atomically

if TYPE_CHECKING:
    from bookc.project import Project


class Kind(NamedTuple):
    name: str
    comment: str | None
    """A comment in this format, with `%s` for its text. JSON has none."""
    opening: bytes | None
    """A pattern for the start of such a file, which tells one that has no stamp."""


_MARKUP = "<!-- %s -->"
COMPILED_BOOK = Kind("compiled book", None, rb'\A\W*format"\s*:\s*"bookc-book"')
SAVE = Kind("save", None, rb'"format"\s*:\s*"bookc-(table-)?save"')
WEB_PAGE = Kind("web page", _MARKUP, rb'<meta name="generator" content="bookc">')
WEB_MODULE = Kind("web module", "// %s", rb"\A// .* and its player, exported by bookc\.")
PDF_BOOK = Kind("printed book", "%% %s", None)
PDF_CARDS = Kind("set of cards", "%% %s", None)
IMAGE = Kind("image", "%s", None)
INK = Kind("ink script", "// %s", rb"\A//.*\s+// Exported by bookc\.")
TEXT = Kind("proofreading text", "== %s ==", rb"\A== .+ ==\s+.+\.book:\d+: ")
GRAPH_PAGE = Kind(
    "graph page",
    _MARKUP,
    rb'initial-scale=1">\s+<link rel="icon" href="data:,">\s+<title>.*\s+<style>(?s:.*)id="verdict"',
)
GRAPH_DOT = Kind("DOT graph", "// %s", rb"\Adigraph book \{\s+graph \[label=.*The proof (is|was) ")
GRAPH_MERMAID = Kind("Mermaid graph", "%%%% %s", rb"\Aflowchart LR\s+about\[.*The proof (is|was) ")
PLAYTEST = Kind("playtest report", _MARKUP, rb"""style-src 'unsafe-inline'">\s+<title>.*: playtest</title>""")
JUNIT = Kind("test report", _MARKUP, rb'\A<\?xml .*\s+<testsuites>\s+<testsuite name=(?s:.*)\.book" line="')

_STAMP = re.compile(rb"([a-zA-Z ]{1,20}), checksum ([0-9a-f]{8})\.[^\n]*\n?")
_STAMP_OPENS = b"Written by bookc: "
_OPENING_BYTES = 64 * 1024
_PNG_OPENS, _PNG_ENDS = b"\x89PNG", b"\0\0\0\0IEND\xaeB`\x82"
_PNG_COMMENT = b"tEXtComment\0"


@dataclass(frozen=True)
class Output:
    """Making one checks it, so a command that does so first refuses before it has done any work."""

    path: Path
    kind: Kind
    books: Sequence["Project"] = ()
    force: bool = False

    def __post_init__(self) -> None:
        self._check()
        check_writable(self.path)

    def write(self, content: str | bytes) -> None:
        self._check()
        data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
        write_atomically(self.path, data if _is_a_stream(self.path) else _stamped(data, self.kind))

    def _check(self) -> None:
        path = self.path
        with trouble_with(path, "write"):
            for book in self.books:
                _spare_sources(path, book)
            if ".book" in (path.suffix.lower(), _real(path).suffix.lower()) and not self.force:
                raise FileError(f"this would overwrite a source, or make one: {path}; name another file")
            reason = why_not_replaced(path, self.kind)
            if reason:
                for book in self.books:
                    _spare_pictures(path, book)
            if reason and not self.force:
                raise FileError(f"{path} {reason}, so it was left alone; name another file, or give --force")


@dataclass(frozen=True)
class Folder:
    """Several outputs of one kind. If any may not be replaced, none is written. Other files there are left alone."""

    path: Path
    kind: Kind
    books: Sequence["Project"] = ()
    force: bool = False

    def __post_init__(self) -> None:
        with trouble_with(self.path, "write"):
            if self.path.exists() and not self.path.is_dir():
                raise FileError(f"{self.path} is a file, not a folder; name a folder")
            if any(_real(self.path).is_relative_to(_real(book.templates)) for book in self.books):
                raise FileError(f"{self.path} is among the book's templates; write it somewhere else")

    def write(self, files: Mapping[str, bytes]) -> None:
        # A writer may have taken an earlier export as art, so a stamp doesn't settle it.
        pictures = {_real(picture) for book in self.books for picture in book.picture_files()}
        for path in (self.path / name for name in files):
            with trouble_with(path, "write"):
                if path.is_symlink():
                    raise FileError(f"{path} is a link, which may lead out of the folder; remove it")
                if _real(path) in pictures:
                    raise FileError(f"this would overwrite one of the book's pictures, {path}; name another folder")
        checked = [Output(self.path / name, self.kind, self.books, self.force) for name in files]
        for output, content in zip(checked, files.values(), strict=True):
            output.write(content)


def check_addition(path: Path, books: Sequence["Project"], force: bool) -> None:
    """A recording is added to a source, or to a file of walkthroughs. Anything else is someone's own."""
    with trouble_with(path, "write"):
        if path.suffix.lower() == ".book" or not path.is_file():
            return
        for book in books:
            _spare_pictures(path, book)
        data = read_bytes(path, _OPENING_BYTES)
    if data.strip() and not force and not re.search(rb"(?im)^\W*walkthrough\s*[^\w\s]", data):
        raise FileError(f"{path} holds no walkthroughs, so it was left alone; name a .book file, or give --force")


def why_not_replaced(path: Path, kind: Kind) -> str | None:
    """None if nothing would be lost."""
    if not path.is_file() or not (data := read_bytes(path, JSON_BYTES)):
        return None
    before, opens, rest = data.rpartition(_STAMP_OPENS)
    if kind.comment and opens and (stamp := _STAMP.match(rest)):
        if stamp[1].decode() != kind.name:
            return f"holds bookc's {stamp[1].decode()}, not its {kind.name}"
        if data.startswith(_PNG_OPENS):
            # The chunk has four bytes of length before it, and four of CRC after.
            unstamped = before[: -len(_PNG_COMMENT) - 4] + rest[stamp.end() + 4 :]
        else:
            unstamped = before[: before.rfind(b"\n") + 1] + rest[stamp.end() :]
        return None if _checksum(unstamped) == stamp[2].decode() else "has been changed since bookc wrote it"
    if kind.opening and re.search(kind.opening, data[:_OPENING_BYTES]):
        return None
    if SAVE.opening and re.search(SAVE.opening, data[:_OPENING_BYTES]):
        return "holds a saved game"
    return f"already exists, and isn't bookc's {kind.name}"


def _stamped(data: bytes, kind: Kind) -> bytes:
    if kind.comment is None:
        return data
    if data.startswith(_PNG_OPENS):
        chunk = _PNG_COMMENT + _stamp(data, kind.name).encode() + b"\n"
        framed = (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
        return data.removesuffix(_PNG_ENDS) + framed + _PNG_ENDS
    if data.startswith(b"%PDF"):
        # Readers look for this keyword from the end, and no offset counts what stands after the last object.
        at = data.rindex(b"startxref")
    else:
        data += b"" if data.endswith(b"\n") else b"\n"
        at = len(data)
    return data[:at] + (kind.comment % _stamp(data, kind.name)).encode() + b"\n" + data[at:]


def _stamp(data: bytes, kind: str) -> str:
    return f"{_STAMP_OPENS.decode()}{kind}, checksum {_checksum(data)}."


def _checksum(data: bytes) -> str:
    """Git may change a file's line ends, and that is no edit."""
    return format(zlib.crc32(data.replace(b"\r", b"")), "08x")


def _is_a_stream(path: Path) -> bool:
    return path.exists() and not path.is_file()


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _is_the_same(path: Path, other: Path) -> bool:
    return _real(path) == _real(other) or (path.exists() and other.exists() and path.samefile(other))


def _spare_sources(path: Path, book: "Project") -> None:
    for unit in (book, *book.packs):
        would_join = path.suffix.lower() == ".book" and unit.path.is_dir() and _real(unit.path) in _real(path).parents
        if would_join or any(_is_the_same(path, file.path) for file in unit.files):
            raise FileError(f"this would overwrite a source, {path}; name another file")
    if _real(path).is_relative_to(_real(book.templates)):
        raise FileError(f"{path} is among the book's templates; write it somewhere else")


def _spare_pictures(path: Path, book: "Project") -> None:
    if any(_is_the_same(path, picture) for picture in book.picture_files()):
        raise FileError(f"this would overwrite one of the book's pictures, {path}; name another file")

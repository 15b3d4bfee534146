"""The books that the editor has a file of open, with their unsaved text."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes, urlparse

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path

from bookc.compiler.incremental import Checker
from bookc.dsl import limits
from bookc.dsl.formatting.layout import Formatter
from bookc.dsl.formatting.saved_text import as_saved
from bookc.dsl.source import decode
from bookc.files import FileError, read_bytes
from bookc.lsp import workspace
from bookc.lsp.documents import Document, Units
from bookc.lsp.names.index import Checkers, Names
from bookc.project import Project

_MAY_REGROUP = re.compile(r"\s*(?:book|ｂｏｏｋ|pack|for)\b", re.IGNORECASE)
_Stamp = tuple[int, int] | None


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A book and its packs at one moment. It never changes, so another thread can check it."""

    grouped: workspace.Family
    """With the texts that they had when the folders were last read."""
    documents: dict[Path, Document]
    checkers: Checkers
    """Shared by all snapshots."""
    formatters: dict[Path, Formatter]
    """Shared likewise, by file."""

    @cached_property
    def family(self) -> workspace.Family:
        unreadable = {
            file.path for project in self.grouped for file in workspace.own_files(project) if file.source.problem
        }
        sources = {
            path: document.source
            for path, document in self.documents.items()
            if document.version is not None or path not in unreadable
        }
        return [workspace.with_sources(project, sources) for project in self.grouped]

    @cached_property
    def names(self) -> Names:
        return Names(self.family, self.checkers)

    @property
    def in_use(self) -> list[Project]:
        """The book if a file of its own is open, and likewise each pack."""
        return [
            project
            for project in self.family
            if any(self.documents[file.path].version is not None for file in workspace.own_files(project))
        ]

    def location(self, path: Path, line: int, span: tuple[int, int]) -> types.Location:
        return types.Location(self.documents[path].uri, self.documents[path].range(line, span))


def path_of(uri: str) -> Path:
    """A buffer that is no file, such as an untitled one, gets a relative path, and is a book by itself."""
    on_disk = to_fs_path(uri) if urlparse(uri).scheme == "file" else None
    if on_disk and "\ufffd" in on_disk and os.name == "posix":
        # pygls takes every name for UTF-8, here and in making a URI.
        on_disk = os.fsdecode(unquote_to_bytes(urlparse(uri).path))
    return Path(on_disk or quote(uri, safe=""))


def _uri_of(path: Path) -> str:
    try:
        return from_fs_path(str(path)) or ""
    except UnicodeEncodeError:
        return path.as_uri()


class OpenBooks:
    def __init__(self, roots: Iterable[Path], units: Units) -> None:
        self.roots, self._units = list(roots), units
        self.books: list[Snapshot] = []
        """The one that was last edited is first."""
        self._documents: dict[Path, Document] = {}
        self._stamps: dict[Path, _Stamp] = {}
        """Of the files that aren't open, as they were read."""
        self.checkers: Checkers = defaultdict(partial(Checker, for_an_editor=True))
        self._formatters: dict[Path, Formatter] = {}

    def book_of(self, path: Path) -> Snapshot | None:
        return next((book for book in self.books if path in book.documents), None)

    def open(self, uri: str, text: str, version: int) -> None:
        path = path_of(uri)
        known = self._documents.get(path) or Document.of(uri, "", self._units)
        self._documents[path] = replace(known.with_text(text), uri=uri, version=version)
        self._stamps.pop(path, None)
        self.regroup()

    def change(self, uri: str, changes: Sequence[types.TextDocumentContentChangeEvent], version: int) -> None:
        path = path_of(uri)
        document, regroups = self._documents.get(path), False
        if document is None:
            return
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                document = document.edited(change.range, change.text)
            else:
                document = document.with_text(change.text)
            regroups = regroups or any(map(_MAY_REGROUP.match, document.touched))
        self._documents[path] = replace(document, version=version)
        holders = [book for book in self.books if path in book.documents]
        edited = [replace(book, documents=book.documents | {path: self._documents[path]}) for book in holders]
        self.books = edited + [book for book in self.books if book not in holders]
        if regroups or self.is_behind_the_disk():
            self.regroup()

    def close(self, uri: str) -> None:
        if document := self._documents.get(path_of(uri)):
            self._documents[path_of(uri)] = replace(document, version=None)
            self.regroup()

    def is_behind_the_disk(self) -> bool:
        """Not every editor says when a file that it hasn't open changes."""
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())

    def regroup(self) -> None:
        """Reads the folders again."""
        opened = {path: document for path, document in self._documents.items() if document.version is not None}
        buffers = {path: document.text for path, document in opened.items() if path.is_absolute()}
        books: list[Snapshot] = []
        for path, document in opened.items():
            if not any(path in book.documents for book in books):
                is_file = path.is_absolute()
                family = (
                    workspace.family_of(path, self.roots, buffers)
                    if is_file
                    else [workspace.alone(path, document.source)]
                )
                books.append(self._snapshot(family))
        self.books = books
        self._documents = {path: document for book in books for path, document in book.documents.items()}
        for closed in self._formatters.keys() - opened.keys():
            del self._formatters[closed]
        self._stamps = {path: stamp for path, stamp in self._stamps.items() if path in self._documents}

    def _snapshot(self, family: workspace.Family) -> Snapshot:
        documents = {path: self._document(path) for paths in _shape(family) for path in paths}
        same = (book for book in self.books if book.documents == documents and _shape(book.grouped) == _shape(family))
        return next(same, None) or Snapshot(family, documents, self.checkers, self._formatters)

    def _document(self, path: Path) -> Document:
        known, stamp = self._documents.get(path), _stamp(path)
        if known and (known.version is not None or (path in self._stamps and self._stamps[path] == stamp)):
            return known
        self._stamps[path] = stamp
        known = known or Document.of(_uri_of(path), "", self._units)
        self._documents[path] = known.with_text(_text_on_disk(path))
        return self._documents[path]


def _shape(family: workspace.Family) -> list[list[Path]]:
    return [[file.path for file in workspace.own_files(project)] for project in family]


def _stamp(path: Path) -> _Stamp:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


def _text_on_disk(path: Path) -> str:
    """As an editor would show it. Nothing, if it can't be read; checking the book says why."""
    with suppress(FileError):
        data = read_bytes(path, limits.FILE_BYTES)
        if not (source := decode(path.name, data)).problem:
            return as_saved(source, data).text.removeprefix("\ufeff")
    return ""

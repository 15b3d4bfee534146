"""Keeps the editor's list of problems up to date: the quick check at every edit, and the proof at every save."""

import asyncio
import gc
import logging
import uuid
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from bookc.dsl.diagnostic import Diagnostic
from bookc.lsp.diagnostics import problems
from bookc.lsp.open_books import OpenBooks, Snapshot
from bookc.project import Project
from bookc.proving import Proof, prove
from bookc.runtime.errors import BookcError

_log = logging.getLogger(__name__)


class _Proved(NamedTuple):
    book: Snapshot
    proof: Proof


class _Proving(NamedTuple):
    book: Snapshot
    task: asyncio.Task[None]


class Reporter:
    """Everything is kept by a project's `subject`: the book, or the pack that it is checked with."""

    def __init__(self, server: LanguageServer, open_books: OpenBooks, effort: int) -> None:
        self._server, self._open_books, self._effort = server, open_books, effort
        self._checkers = open_books.checkers
        self._quick: dict[Snapshot, dict[Path, tuple[Diagnostic, ...]]] = {}
        self._proved: dict[Path, _Proved] = {}
        self._proving: dict[Path, _Proving] = {}
        self._one_proof = asyncio.Lock()
        self._published: dict[str, tuple[int | None, list[types.Diagnostic]]] = {}
        self._checking: asyncio.Task[None] | None = None

    def check(self) -> None:
        """Edits that arrive while a check is running are checked together, after it."""
        if self._checking is None or self._checking.done():
            self._checking = asyncio.create_task(self._catch_up())

    async def settled(self) -> None:
        if self._checking:
            await asyncio.shield(self._checking)

    def prove(self) -> None:
        """Starts the proof of whatever has changed since its last, in place of any that is under way."""
        for book in self._open_books.books if self._effort else ():
            for project in book.in_use:
                earlier = self._proving.get(project.subject)
                if project.is_pack or (earlier and _same_text(project, earlier.book, book)):
                    continue
                if earlier:
                    earlier.task.cancel()
                self._proving[project.subject] = _Proving(book, asyncio.create_task(self._prove(book, project)))

    async def stop(self) -> None:
        """Returns once nothing more will be sent, and no proof's process is left."""
        for proving in self._proving.values():
            proving.task.cancel()
        async with self._one_proof:
            await self.settled()

    def found_in(self, book: Snapshot) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        for project in book.in_use if book in self._quick else ():
            quick, proved = self._quick[book].get(project.subject, ()), self._proved.get(project.subject)
            if proved and _same_text(project, proved.book, book):
                found += [*proved.proof.diagnostics, *map(problems.undecided, proved.proof.undecided)]
                continue
            found += quick
            said = {(each.code, each.at) for each in quick}
            for old in proved.proof.beyond_quick if proved else ():
                assert proved is not None
                moved = problems.carried(old, proved.book.documents, book.documents)
                found += [each for each in moved if (each.code, each.at) not in said]
        return list({(each.code, each.at, each.message): each for each in found}.values())

    async def _catch_up(self) -> None:
        while book := next((book for book in self._open_books.books if book not in self._quick), None):
            try:
                found = await asyncio.to_thread(self._diagnose, book)
            except Exception as error:
                _log.exception("The check failed")
                self._say(f"bookc couldn't check this book: {error!r}")
                found = {}
            self._quick = {other: known for other, known in self._quick.items() if other in self._open_books.books}
            self._quick[book] = found
            self._publish(book)
        self._forget_closed()

    def _diagnose(self, book: Snapshot) -> dict[Path, tuple[Diagnostic, ...]]:
        return {project.subject: self._diagnose_one(book, project) for project in book.in_use}

    def _diagnose_one(self, book: Snapshot, project: Project) -> tuple[Diagnostic, ...]:
        if project.is_pack:
            return problems.of_a_stray_pack(book, project)
        if checker := self._checkers.get(project.subject):
            return project.diagnose(checker)
        found = project.diagnose(self._checkers[project.subject])
        # What the checker keeps would otherwise be traversed again and again, each time as a pause in typing.
        gc.collect()
        gc.freeze()
        return found

    async def _prove(self, book: Snapshot, project: Project) -> None:
        try:
            async with self._one_proof, self._progress(f"Proving {project.subject.name}"):
                self._proved[project.subject] = _Proved(book, await prove(project, self._effort))
        except (BookcError, OSError) as error:
            self._proved.pop(project.subject, None)
            self._say(str(error))
        for current in self._open_books.books:
            self._publish(current)

    @asynccontextmanager
    async def _progress(self, title: str) -> AsyncIterator[None]:
        window, progress, token = self._server.client_capabilities.window, self._server.work_done_progress, ""
        if window and window.work_done_progress:
            with suppress(JsonRpcException):
                # Shielded, since pygls can't take an answer to a request that it has cancelled.
                await asyncio.shield(progress.create_async(wanted := str(uuid.uuid4())))
                token = wanted
                progress.begin(token, types.WorkDoneProgressBegin(title))
        try:
            yield
        finally:
            if token:
                progress.end(token, types.WorkDoneProgressEnd())
                progress.tokens.pop(token, None)

    def _publish(self, book: Snapshot) -> None:
        """Nothing is said of a text that has been edited since."""
        if book not in self._open_books.books or book not in self._quick:
            return
        by_file: dict[Path, list[types.Diagnostic]] = {path: [] for path in book.documents}
        for found in self.found_in(book):
            by_file[Path(found.at.file)].append(problems.for_the_editor(book, found))
        for path, shown in by_file.items():
            self._send(book.documents[path].uri, book.documents[path].version, shown)

    def _send(self, uri: str, version: int | None, shown: list[types.Diagnostic]) -> None:
        if self._published.get(uri, (None, [])) != (version, shown):
            self._published[uri] = version, shown
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, shown, version))

    def _forget_closed(self) -> None:
        books = self._open_books.books
        for uri in self._published.keys() - {each.uri for book in books for each in book.documents.values()}:
            self._send(uri, None, [])
            self._published.pop(uri, None)
        in_use = {project.subject for book in books for project in book.in_use}
        # A pack's names are resolved by its book's checker.
        for subject in self._checkers.keys() - in_use - {book.grouped[0].subject for book in books}:
            del self._checkers[subject]
        for subject in {*self._proved, *self._proving} - in_use:
            self._proved.pop(subject, None)
            if proving := self._proving.pop(subject, None):
                proving.task.cancel()

    def _say(self, message: str) -> None:
        self._server.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))


def _same_text(project: Project, then: Snapshot, now: Snapshot) -> bool:
    def texts(book: Snapshot) -> list[tuple[Path, list[str]]]:
        same: Iterable[Project] = (other for other in book.grouped if other.subject == project.subject)
        paths = (file.path for other in same for unit in (other, *other.packs) for file in unit.files)
        return [(path, book.documents[path].lines) for path in paths]

    return texts(then) == texts(now)

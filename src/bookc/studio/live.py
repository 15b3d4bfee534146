"""Keeps a desk in step with the files, and its pages in step with it."""

import asyncio
import secrets
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

from bookc.proving import Proof, prove
from bookc.runtime.errors import BookcError
from bookc.runtime.model.lookup import find_entry
from bookc.studio import watching
from bookc.studio.builds import Build, Json
from bookc.studio.desk import Desk
from bookc.studio.map_editor.editor import MapEditor
from bookc.studio.tours import Way
from bookc.studio.ways import find_way

_T = TypeVar("_T")
_LONGEST_WAIT_SECONDS = 25


class Live:
    """All work on the desk is done in one thread, in turn. Only proofs and searches run apart."""

    def __init__(self, desk: Desk, effort: int, on_state: Callable[[Json], None] = lambda _: None) -> None:
        self.desk, self._effort, self._on_state = desk, effort, on_state
        self.maps = MapEditor(desk.subject)
        self._worker = ThreadPoolExecutor(1)
        self._run, self._versions = secrets.token_hex(4), 0
        self.state: Json = {"run": self._run, "version": 0}
        """`run` tells a page that was left open that this is another studio."""
        self._changed, self._stop = asyncio.Event(), threading.Event()
        self._checking: asyncio.Task[None] | None = None
        self._searching: asyncio.Task[tuple[str, ...]] | None = None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        following = asyncio.create_task(self._follow())
        try:
            yield
        finally:
            self.stop()
            await following
            await self._stop_checking()
            self._worker.shutdown(wait=False, cancel_futures=True)

    def stop(self) -> None:
        """Lets go of every page that is waiting for news."""
        self._stop.set()
        self._changed.set()
        if self._searching:
            self._searching.cancel()

    async def look(self, work: Callable[[], _T]) -> _T:
        return await asyncio.get_running_loop().run_in_executor(self._worker, work)

    async def change(self, work: Callable[[], _T]) -> _T:
        result, state = await self.look(lambda: (work(), self.desk.state()))
        self._publish(state)
        return result

    async def tour_the_way_to(self, name: str) -> bool:
        """False if another search took its place."""
        build = await self.look(lambda: self.desk.playable)
        entry = find_entry(build.book, name).id
        if self._searching:
            self._searching.cancel()
        self._searching = search = asyncio.create_task(find_way(build.project, entry, max(self._effort, 1)))
        await asyncio.wait([search])
        if search.cancelled():
            return False
        way = Way(entry, search.result())
        await self.change(lambda: self.desk.tour_way(way))
        return True

    async def state_after(self, run: str, version: int) -> Json:
        """Waits, if there is nothing newer yet."""
        if (run == self._run and version == self._versions) or not self._versions:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _LONGEST_WAIT_SECONDS)
        return self.state

    def _publish(self, state: Json) -> None:
        if self.state | state == self.state:
            return
        self._versions += 1
        self.state = state | {"run": self._run, "version": self._versions}
        if not self._stop.is_set():
            self._changed.set()
            self._changed = asyncio.Event()
        self._on_state(self.state)

    async def _follow(self) -> None:
        subject = self.desk.subject
        changes = watching.changes([subject.path, *subject.packs], self._stop)
        while await asyncio.to_thread(next, changes, False):
            try:
                is_new = await self.change(self.desk.reread)
            except Exception as error:
                self._failed(error)
                continue
            if is_new:
                await self._stop_checking()
                self._checking = asyncio.create_task(self._check())

    def _failed(self, error: Exception) -> None:
        """A fault of bookc's own, which the next save may well get past."""
        self.desk.trouble = own_fault(error)
        self._publish({"path": self.desk.subject.path.as_posix()} | self.state | {"trouble": self.desk.trouble})

    async def _stop_checking(self) -> None:
        if self._checking:
            self._checking.cancel()
            await asyncio.wait([self._checking])

    async def _check(self) -> None:
        desk = self.desk
        try:
            async with asyncio.TaskGroup() as checks:
                if desk.needs_proof:
                    checks.create_task(self._prove(desk.playable))
                while await self.look(desk.try_a_walkthrough):
                    pass
                await self.change(lambda: None)
        except ExceptionGroup as group:
            self._failed(group.exceptions[0])

    async def _prove(self, build: Build) -> None:
        proof: Proof | str
        try:
            proof = await prove(build.project, self._effort)
        except (BookcError, OSError) as error:
            proof = str(error)
        await self.change(lambda: self.desk.take_proof(build, proof))


def own_fault(error: Exception) -> str:
    return f"bookc itself failed here, through no fault of the book's ({type(error).__name__}: {error})"

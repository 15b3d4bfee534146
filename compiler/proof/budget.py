"""The proof's allowance, counted in work rather than seconds so that every machine gives the same verdict."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bookc.compiler.proof.memory import OutOfMemory, can_allocate

Progress = Callable[[str, float], None]
"""Told now and then what the proof is doing, and what share of its work is spent."""

# One unit is very roughly a microsecond.
WORK = 60_000_000
POINTS = 400_000
DIAGRAM_NODES = 6_000_000
_ENTRIES_ALLOWED_FOR = 10_000
_MAPS_ALLOWED_FOR = 20
"""A book with more of either gets more work and more points, in proportion."""
_REPORT_EVERY = 200_000


class Exhausted(Exception):
    """The work or the memory allowed for this question has run out."""


class Budget:
    def __init__(self, effort: int, progress: Progress | None = None) -> None:
        self.effort = effort
        self.total, self.points = WORK * effort, POINTS * effort
        self.spent = 0
        self.doing = ""
        self.method = ""
        """The one that is spending."""
        self.spent_by = Counter[str]()
        """A method's work includes that of those which it calls."""
        self.headroom = 0
        """Bytes that must stay free for the decision diagrams."""
        self.short_of_memory = False
        """The diagrams were given fewer nodes than are allowed."""
        self._limit = self.total
        self._progress = progress
        self._next_report = _REPORT_EVERY

    def fit(self, entries: int, maps: int = 0) -> None:
        """Called before any work is spent."""
        scale = self.effort * max(1.0, entries / _ENTRIES_ALLOWED_FOR, maps / _MAPS_ALLOWED_FOR)
        self.total = self._limit = int(WORK * scale)
        self.points = int(POINTS * scale)

    def spend(self, work: int) -> None:
        self.spent += work
        if self.spent > self._limit:
            raise Exhausted
        if self.spent > self._next_report:
            self._next_report = self.spent + _REPORT_EVERY
            if self.headroom and not can_allocate(self.headroom):
                raise OutOfMemory
            if self._progress:
                self._progress(self.doing, min(1.0, self.spent / self.total))

    @contextmanager
    def charging(self, method: str) -> Iterator[None]:
        outer, spent, self.method = self.method, self.spent, method
        try:
            yield
        finally:
            self.method = outer
            self.spent_by[method] += self.spent - spent

    @contextmanager
    def at_most(self, share: float) -> Iterator[None]:
        """Gives up on the block after this share of the whole, so that one hard question can't starve the rest."""
        with self.at_most_work(int(self.total * share)):
            yield

    @contextmanager
    def leaving(self, share: float) -> Iterator[None]:
        """Gives up on the block in time to leave this share for what follows."""
        with self.at_most_work(self._limit - self.spent - int(self.total * share)):
            yield

    @contextmanager
    def at_most_work(self, work: int) -> Iterator[None]:
        try:
            with self._until(min(self._limit, self.spent + work)):
                yield
        except Exhausted:
            pass
        except MemoryError as error:
            # OxiDD raises a subclass when its nodes are used up. Only that limit is the same on every machine.
            if type(error) is MemoryError or self.short_of_memory:
                raise OutOfMemory from None

    @contextmanager
    def extra(self, share: float) -> Iterator[None]:
        """A fresh allowance for work that only improves a message, which is wanted even after a partial proof."""
        with self._until(self.spent + int(self.total * share)):
            yield

    @contextmanager
    def _until(self, limit: int) -> Iterator[None]:
        outer, self._limit = self._limit, limit
        try:
            yield
        finally:
            self._limit = outer

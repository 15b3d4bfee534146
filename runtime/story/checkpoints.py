"""The moments from which play can be taken up again."""

from typing import NamedTuple

from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Held, Memory


class Checkpoint(NamedTuple):
    """A moment when nothing is half read: about to begin `entry`, or at the table if that is None."""

    page: m.Page
    entry: m.Entry | None
    memory: Memory


class Trail:
    """The way back to the latest checkpoint.

    Few checkpoints are ever asked for, and copying the memory at each would cost more than all the play between them.
    So the interpreter notes here what it changes, and the checkpoint is worked out from the memory on demand.
    What anyone else writes to the memory therefore counts as having been there at the checkpoint.
    """

    __slots__ = ("_entry", "_page", "_spent", "_worked_out", "answers", "first_seen", "overwritten")

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.restart(*checkpoint)
        self._worked_out: Checkpoint | None = checkpoint

    def restart(self, page: m.Page, entry: m.Entry | None, memory: Memory) -> None:
        self._page, self._entry, self._spent, self._worked_out = page, entry, memory.spent.copy(), None
        self.overwritten: dict[str, Held] = {}
        """What each variable that has changed held at the checkpoint."""
        self.first_seen: list[str] = []
        self.answers = 0
        """How many have been given since."""

    def checkpoint(self, now: Memory) -> Checkpoint:
        if self._worked_out is None:
            memory = Memory(now.values | self.overwritten, now.seen.difference(self.first_seen), self._spent)
            self._worked_out = Checkpoint(self._page, self._entry, memory)
        return self._worked_out

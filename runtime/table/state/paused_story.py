"""The story's interpreter, made to wait while the table carries out each effect."""

from typing import NamedTuple

from bookc.runtime.model import book as m
from bookc.runtime.model.tree import AnyArm
from bookc.runtime.story.checkpoints import Checkpoint
from bookc.runtime.story.interpreter import Interpreter
from bookc.runtime.story.questions import Asking, Each
from bookc.runtime.story.steps import Read, Scene, Step
from bookc.runtime.table.state.book_index import BookIndex

_NOWHERE = m.Place("", 1, 1, 0)
_WAITING = m.Ask("", "", "", _NOWHERE)
"""Stands as the question while the story waits for the table."""


class Turned(NamedTuple):
    left: m.Page
    was_hostile: bool
    opened: m.Page


class ArmTaken(NamedTuple):
    asking: Asking | None
    arm: AnyArm | None


Heard = ArmTaken | Turned | m.Do | m.Scene
"""What the story has done, for whoever keeps its `log`."""


class PausedStory(Interpreter):
    def __init__(self, book: m.Book, checkpoint: Checkpoint) -> None:
        self.index = BookIndex.of(book)
        self.waits_for: m.Do | m.Each | Turned | None = None
        self.detour: str | None = None
        """An entry to turn to instead, when the story next turns the page."""
        self.log: list[Heard] | None = None
        self._paused_at: Step | None = None
        super().__init__(book, checkpoint)
        if self.at_the_table and checkpoint.entry is None:
            # The page was opened before the checkpoint, and players have been told so.
            self.events.clear()

    @property
    def hostile(self) -> bool:
        return self.memory.values[self.index.builtins["situation"]] == "hostile"

    @property
    def at_the_table(self) -> bool:
        return self.asking is self.page

    @property
    def leaving(self) -> bool:
        return self.memory.values[m.DESTINATION] in self.book.page_of

    @property
    def asks_again(self) -> bool:
        """Whether an `each` has just run its arm, and asks for another."""
        return isinstance(self.waiting, Each) and self.waiting.is_again

    def take(self, arm: AnyArm | None) -> None:
        self.note(ArmTaken(self.asking, arm))
        super().take(arm)

    def call(self, call: Read | Scene) -> None:
        if isinstance(call, Scene):
            self.note(call.statement)
        super().call(call)

    def note(self, heard: Heard) -> None:
        if self.log is not None:
            self.log.append(heard)

    def go_on(self) -> None:
        self.waits_for = self.asking = None
        if self._paused_at:
            self._run(self._paused_at)

    def leave_to_the_table(self, job: m.Do | m.Each, then: Step) -> Step | None:
        self.expire("guess")
        if isinstance(job, m.Do):
            self.note(job)
        if job in self.index.left_to_the_table:
            return then
        self._wait_for(job, then)
        return None

    def turn_to(self, id: str) -> None:
        id, self.detour = self.detour or id, None
        self.note(turned := Turned(self.page, self.hostile, self.book.page_of[id]))
        self._wait_for(turned, super().turn_to(id))

    def _wait_for(self, job: m.Do | m.Each | Turned, then: Step | None) -> None:
        self.waits_for, self.asking, self._paused_at = job, _WAITING, then

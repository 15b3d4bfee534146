"""The story's interpreter, made to wait while the table carries out each effect."""

from typing import Any, NamedTuple

from bookc.runtime import model as m
from bookc.runtime.interpreter import Checkpoint, Interpreter
from bookc.runtime.table.library import Library

_NOWHERE = m.Place("", 1, 1, 0)
_WAITING = m.Ask("", "", "", _NOWHERE)
"""Stands as the question while the story waits for the table."""


class Turned(NamedTuple):
    left: m.Page
    was_hostile: bool


class Teller(Interpreter):
    def __init__(self, book: m.Book, checkpoint: Checkpoint) -> None:
        self.library = Library.of(book)
        self.waits_for: m.Do | m.Each | Turned | None = None
        self.detour: str | None = None
        """An entry to turn to instead, when the story next turns the page."""
        super().__init__(book, checkpoint)
        if self.at_the_table and checkpoint.entry is None:
            # The page was opened before the checkpoint, and players have been told so.
            self.events.clear()

    @property
    def hostile(self) -> bool:
        return self.memory.values[self.library.builtins["situation"]] == "hostile"

    @property
    def at_the_table(self) -> bool:
        return self.asking is self.page

    @property
    def leaving(self) -> bool:
        return self.memory.values[m.DESTINATION] in self.book.page_of

    @property
    def reading(self) -> object:
        """Tells one reading of a block from the next."""
        return self._readings[-1]

    def go_on(self) -> None:
        self.waits_for = self.asking = None
        self._run()

    def _wait_for(self, job: m.Do | m.Each | Turned) -> None:
        self.waits_for, self.asking = job, _WAITING

    def _execute_for_the_board(self, statement: m.Statement, reading: Any) -> None:
        if not isinstance(statement, m.Do | m.Each):
            super()._execute_for_the_board(statement, reading)
            return
        self._expire("guess")
        if isinstance(statement, m.Each):
            self._enter(statement.arm)
        if statement not in self.library.left_to_the_table:
            self._wait_for(statement)

    def _turn_to(self, id: str) -> None:
        turned = Turned(self.page, self.hostile)
        id, self.detour = self.detour or id, None
        super()._turn_to(id)
        self._wait_for(turned)

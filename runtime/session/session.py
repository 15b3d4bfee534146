"""What every play of a book has, whether it is narrated or by the full rules: the loop, undo, and resuming a save.

Undo and resuming are both replays. A subclass says how far back it can go, and gives one answer again.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Generic, TypeVar

from bookc.runtime.messages import events as e
from bookc.runtime.messages import labels
from bookc.runtime.messages.notices import ANY_RENAME
from bookc.runtime.model import book as m
from bookc.runtime.model import lookup
from bookc.runtime.model.memory import Held
from bookc.runtime.model.renames import Renames
from bookc.runtime.story.interpreter import Interpreter
from bookc.runtime.table.state.decisions import Decision
from bookc.runtime.text import fold

Q = TypeVar("Q", e.Question, Decision)
E = TypeVar("E")
"""The events that it has beside the story's."""
A = TypeVar("A")
"""An answer, as its saves hold one."""


class Session(ABC, Generic[Q, E, A]):
    book: m.Book
    events: tuple[e.Event | E, ...]
    """What happened since the last answer."""
    question: Q | None
    asked: Q | None
    """The `question`, with its answers as they were written. For bookc's own use; it isn't part of the API."""
    notices: tuple[str, ...] = ()

    @property
    @abstractmethod
    def story(self) -> Interpreter:
        """For bookc's own bots and checks, and only to be read. It isn't part of the API."""

    @property
    def page(self) -> str:
        return self.story.page.id

    @property
    def open_values(self) -> Mapping[str, Held]:
        """The story's variables that players may be shown."""
        return {id: value for id, value in self.story.memory.values.items() if lookup.is_open(self.book, id)}

    @property
    def seen(self) -> frozenset[str]:
        """The ids of the entries begun so far."""
        return frozenset(self.story.memory.seen)

    @property
    def ending(self) -> e.Ending | None:
        return e.ending_in(self.events)

    @property
    def stuck(self) -> e.Stuck | None:
        return e.stuck_in(self.events)

    def as_written(self, answer: str) -> str:
        """One of the question's answers with its `{names}` in place of their values, which play doesn't change."""
        return _respelt(answer, self.question, self.asked)

    def as_shown(self, answer: str) -> str:
        return _respelt(answer, self.asked, self.question)

    def undo(self) -> bool:
        """Takes back the last answer, if there is one. A resumed game goes back only as far as its save reaches."""
        kept = self._answers_before_the_last()
        if kept is not None:
            self._go_back(kept)
        return kept is not None

    @abstractmethod
    def save(self) -> str:
        """The last place from which play can be taken up, and the answers since, as JSON text."""

    def _catch_up(self, answers: Iterable[A], waiting_at: str, renames: Renames) -> str | None:
        """Replays a save's answers. If they no longer lead where they did, takes them all back, and says so."""
        problem = next(filter(None, (self._replay(answer, renames) for answer in answers)), None)
        if problem is None and not self._is_at(waiting_at, renames):
            problem = "play no longer comes to the place where it was saved"
        if problem:
            self._go_back(0)
        opened = self.story.page_opened()
        if opened and not any(isinstance(event, e.PageOpened) for event in self.events):
            self.events = (opened, *self.events)
        return problem and f"The book has changed since this save{self._where_play_resumes(problem)} {ANY_RENAME}"

    def _is_at(self, saved: str, renames: Renames) -> bool:
        now = self._waiting_at()
        if self.question and self.question.kind == "table":
            return renames.text(saved, [now], self.page) == now
        return renames.key(saved, {fold(now): now}) == now

    @abstractmethod
    def _waiting_at(self) -> str:
        """Names the question, or how play is over."""

    @abstractmethod
    def _answers_before_the_last(self) -> int | None:
        """How many came before the last that a player gave, if there is one."""

    @abstractmethod
    def _go_back(self, answers: int) -> None:
        """To where play stood after this many."""

    @abstractmethod
    def _replay(self, then: A, renames: Renames) -> str | None:
        """Gives a saved answer again, or says why it can't."""

    @abstractmethod
    def _where_play_resumes(self, problem: str) -> str:
        """Ends the notice for a save whose answers had to be dropped."""


def _respelt(answer: str, among: Q | None, spellings: Q | None) -> str:
    if among is spellings or among is None or spellings is None:
        return answer
    return labels.respelt(answer, among.answers, spellings.answers)

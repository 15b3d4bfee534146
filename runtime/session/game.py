"""One narrated play of a book."""

import random
from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Never

from bookc.runtime import dice, limits
from bookc.runtime.errors import BookcError, IllegalAnswer
from bookc.runtime.messages import events as e
from bookc.runtime.messages import labels
from bookc.runtime.messages.notices import written
from bookc.runtime.model import book as m
from bookc.runtime.model import lookup
from bookc.runtime.model.memory import Held, Memory
from bookc.runtime.model.renames import Renames
from bookc.runtime.persistence import saves
from bookc.runtime.persistence.saves import SavedAnswer
from bookc.runtime.session.history import History
from bookc.runtime.session.session import Session
from bookc.runtime.story.checkpoints import Checkpoint
from bookc.runtime.story.interpreter import Interpreter
from bookc.runtime.story.linker import linked_book
from bookc.runtime.story.moves import holds_names, move_line
from bookc.runtime.story.questions import as_shown
from bookc.runtime.text import fold, quoted

_LONGEST_GUESS = 200


class Game(Session[e.Question, Never, SavedAnswer]):
    """Read `events`, show `question`, call `answer`; repeat until `question` is None.

    `start` names the entry to begin at instead of the book's own, and `values` overrides variables. Secret
    draws and rolls are made by chance, unless `draws_by_hand` has them asked like any other question.
    """

    def __init__(
        self,
        book: m.Book,
        *,
        seed: int | None = None,
        start: str | None = None,
        values: Mapping[str, Held] | None = None,
        draws_by_hand: bool = False,
    ) -> None:
        entry = book.entry_by_id[book.start] if start is None else lookup.find_entry(book, start)
        if entry.id not in book.page_of:
            raise BookcError(f"`{entry.id}` is a shared entry; play must start on a page")
        memory = Memory(linked_book(book).starts["campaign"].copy())
        for name, value in (values or {}).items():
            variable = lookup.find_variable(book, name)
            memory.values[variable.id] = lookup.read_value(variable, value)
        chance = random.getrandbits(32) if seed is None else seed % 2**32
        self._open(book, Checkpoint(book.page_of[entry.id], entry, memory), chance, None if start or values else ())
        self._draws_by_hand = draws_by_hand
        self._draw()

    @classmethod
    def resume(cls, book: m.Book, save: str | bytes) -> "Game":
        """Opens what `save()` returned. `notices` says what, if anything, edits to the book have cost."""
        saved, renames, _, notices = saves.loads(book, save)
        game = cls.__new__(cls)
        game._open(book, saved.checkpoint, saved.chance, saved.earlier_moves)
        if restarted := game._catch_up(saved.answers, saved.waiting_at, renames):
            notices.append(restarted)
        else:
            memory = game._interpreter.memory
            entries = (memory.seen - saved.checkpoint.memory.seen) ^ saved.begun
            notices += saves.drift(book, saved.values, memory, entries)
        game.notices = tuple(dict.fromkeys(notices))
        game._draw()
        return game

    @property
    def story(self) -> Interpreter:
        return self._interpreter

    @property
    def values(self) -> Mapping[str, Held]:
        """Every variable by its id, as of now."""
        return MappingProxyType(self._interpreter.memory.values.copy())

    @property
    def read(self) -> frozenset[str]:
        """Like `seen`, but of the writer's own entries, and in every game played here."""
        return self._history.read

    @property
    def moves(self) -> tuple[str, ...] | None:
        """The play so far as walkthrough lines, or None if it didn't begin at the book's own start."""
        return self._moves_before(len(self._answers))

    def answer(self, answer: str | int | None = None) -> tuple[e.Event, ...]:
        """Answers `question` and returns the new `events`. For a roll, None has the game roll the dice."""
        chance = self._chance
        if answer is None and isinstance(asking := self._interpreter.asking, m.Roll):
            chance, faces = dice.roll(chance, asking.dice, asking.sides)
            answer = sum(faces)
        self._play(self._legal(answer), chance)
        if self.question is not None and self.question.kind == "draw":
            self._draw()
        return self.events

    def fork(self) -> "Game":
        """An independent game that stands where this one does. Its undo goes back only to the last checkpoint."""
        since, twin = self._answers_before_checkpoint, Game.__new__(Game)
        twin._open(self.book, self._interpreter.checkpoint, self._chance_before(since), self._moves_before(since))
        twin._draws_by_hand = self._draws_by_hand
        for answered in self._answers[since:]:
            twin._play(answered.answer, answered.chance)
        twin._forked = (*self._forked, *self._answers[:since])
        return twin

    def answers_since(self, earlier: "Game") -> list[str | int]:
        """What was answered since this game was forked from the other."""
        return [then.answer for then in (*self._forked, *self._answers)[len(earlier._forked) + len(earlier._answers) :]]

    def leave_draws_to_chance(self) -> None:
        """Ends `draws_by_hand`, and makes any draw that is waiting."""
        self._draws_by_hand = False
        self._draw()

    def _draw(self) -> None:
        while self.question is not None and self.question.kind == "draw" and not self._draws_by_hand:
            if isinstance(asking := self._interpreter.asking, m.Roll):
                chance, faces = dice.roll(self._chance, asking.dice, asking.sides)
                self._play(sum(faces), chance)
            else:
                chance, (face,) = dice.roll(self._chance, 1, len(self.question.answers))
                self._play(self.question.answers[face - 1], chance)

    @property
    def _answers(self) -> list[SavedAnswer]:
        return self._history.answers

    @property
    def _answers_before_checkpoint(self) -> int:
        return len(self._answers) - self._interpreter.trail.answers

    def _chance_before(self, count: int) -> int:
        return self._answers[count - 1].chance if count else self._first_chance

    def _answers_before_the_last(self) -> int | None:
        own = [index for index, then in enumerate(self._answers) if then.kind != "draw" or self._draws_by_hand]
        return own[-1] if own else None

    def _go_back(self, answers: int) -> None:
        kept = self._answers[:answers]
        self._rewind()
        for answered in kept:
            self._play(answered.answer, answered.chance)

    def save(self) -> str:
        since = self._answers_before_checkpoint
        return saves.dumps(
            self.book,
            saves.Save(
                checkpoint=self._interpreter.checkpoint,
                chance=self._chance_before(since),
                earlier_moves=self._moves_before(since),
                answers=tuple(self._answers[since:]),
                waiting_at=self._waiting_at(),
                values=self._interpreter.memory.values,
                begun=frozenset(self._interpreter.memory.seen - self._interpreter.checkpoint.memory.seen),
            ),
        )

    def _open(self, book: m.Book, origin: Checkpoint, chance: int, earlier_moves: tuple[str, ...] | None) -> None:
        self.book = book
        self._draws_by_hand = False
        self._forked: tuple[SavedAnswer, ...] = ()
        self._origin, self._first_chance, self._earlier_moves = origin, chance, earlier_moves
        self._rewind()

    def _rewind(self) -> None:
        self._interpreter = Interpreter(self.book, self._origin)
        self._chance = self._first_chance
        self._history = History()
        self._setting_up = 0
        self._listen(())

    def _listen(self, earlier: tuple[e.Event, ...]) -> None:
        """Takes over what the interpreter has to tell, and to ask."""
        story = self._interpreter
        events, waiting = story.events, story.waiting
        question = waiting.question(story) if waiting else None
        if question and type(story.asking) is m.Roll and story.asking.secret:
            question = replace(question, kind="draw")
        if self.book.board is not None and question is not None:
            events = [replace(event, goes_on=True) if isinstance(event, e.Ending) else event for event in events]
        self.events, self.asked = earlier + tuple(events), question
        self.question = as_shown(question, story) if waiting and waiting.shows_values and question else question
        self._history.told += events

    def _legal(self, answer: str | int | None) -> str | int:
        """The answer as the book spells it."""
        question = self.asked
        if question is None or self.question is None:
            raise IllegalAnswer("the game is over")
        if type(answer) is str and answer in question.answers:
            return answer
        if question.kind == "riddle":
            if isinstance(answer, str):
                return answer
            raise IllegalAnswer("a riddle's answer is text")
        if isinstance(answer, str | int) and not isinstance(answer, bool):
            if question is not self.question:
                answer = labels.respelt(answer, self.question.answers, question.answers)
            if answer in question.answers:
                return answer
            for legal in question.answers:
                if fold(str(legal)) == fold(str(answer)):
                    return legal
        if question.kind == "table" and isinstance(question.answers[0], int):
            raise IllegalAnswer(f"the answer is a number from {question.answers[0]} to {question.answers[-1]}")
        if isinstance(self._interpreter.asking, m.Roll):
            raise IllegalAnswer(f"{question.prompt} totals {question.answers[0]} to {question.answers[-1]}")
        offered = (quoted(str(legal)) for legal in self.question.answers)
        raise IllegalAnswer(f"the answers on offer are {', '.join(offered)}")

    def _play(self, answer: str | int, chance: int) -> None:
        interpreter, question = self._interpreter, self.question
        assert question is not None
        arm, kind = interpreter.arm_for(answer), question.kind
        # A draw is no move of the players', so what they were reading stays in view.
        earlier = self.events if kind == "draw" else self._dice_behind(answer, chance) if kind == "roll" else ()
        self._setting_up = self._setting_up + 1 if kind in ("draw", "setup") else 0
        interpreter.take(arm)
        self._chance = chance
        self._history.noted += question, answer, arm, chance
        self._listen(earlier)
        if self._setting_up > limits.DRAWS_IN_A_ROW and isinstance(interpreter.asking, m.Choose | m.Roll):
            stuck = e.Stuck("loop", f"play has made {limits.DRAWS_IN_A_ROW:,} draws in a row", interpreter.asking.at)
            self.events, self.question, self.asked = (stuck,), None, None

    def _dice_behind(self, answer: str | int, chance: int) -> tuple[e.Rolled, ...]:
        """The game's own roll, if it made one. It is worked out again so that a replay shows it too."""
        asking = self._interpreter.asking
        if not isinstance(asking, m.Roll) or chance == self._chance:
            return ()
        _, faces = dice.roll(self._chance, asking.dice, asking.sides)
        return (e.Rolled(faces, sum(faces)),) if sum(faces) == answer else ()

    def _replay(self, then: SavedAnswer, renames: Renames) -> str | None:
        move = "a draw" if then.kind == "draw" else f"`{move_line(then.kind, then.answer, then.question)}`"
        kind, question, answer = "action" if then.kind == "event" else then.kind, self.asked, then.answer
        if question is None or question.kind != kind or not self._is_at(then.question, renames):
            return f"the question that {move} answered is no longer asked there"
        if isinstance(answer, str) and holds_names(then.kind, question.id, answer):
            answer = renames.text(answer, map(str, question.answers), self.page)
        try:
            self._play(self._legal(answer), then.chance)
        except IllegalAnswer:
            return f"{move} is no longer on offer"
        return f"{move} now leads elsewhere" if self._answers[-1].arm != then.arm else None

    def _where_play_resumes(self, problem: str) -> str:
        page, entry, _ = self._origin
        where = f"`{written(entry.id)}`" if entry else f"the table on page `{written(page.id)}`"
        return f": {problem}. Play resumes from its checkpoint{'' if page.at.made else f', at {where}'}."

    def _waiting_at(self) -> str:
        if self.question is not None:
            return self.question.id
        return f"end {self.ending.result or ''}".strip() if self.ending else "stuck"

    def _moves_before(self, count: int) -> tuple[str, ...] | None:
        if self._earlier_moves is None:
            return None
        return (*self._earlier_moves, *map(_recorded, self._answers[:count]))


def _recorded(then: SavedAnswer) -> str:
    """A player may type anything at a riddle, and the line must still compile."""
    if then.kind != "riddle":
        return move_line(then.kind, then.answer, then.question)
    said = " ".join(str(then.answer).split())
    return move_line(then.kind, said if then.arm or (said.isprintable() and len(said) <= _LONGEST_GUESS) else "")

"""One play of a board book by the full rules, through the same loop as a `Game`."""

import pickle
import random
from collections.abc import Generator, Iterator, Mapping
from itertools import chain
from types import MappingProxyType
from typing import Any, NamedTuple

from bookc.runtime.errors import BookcError, FormatError, IllegalAnswer
from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.model import lookup
from bookc.runtime.model.memory import Held, Memory
from bookc.runtime.model.renames import Renames
from bookc.runtime.persistence import saves
from bookc.runtime.registry import GAMES, load
from bookc.runtime.session.session import Session
from bookc.runtime.story.checkpoints import Checkpoint
from bookc.runtime.story.interpreter import Interpreter
from bookc.runtime.story.moves import holds_names, move_line
from bookc.runtime.table import starting_values, turns
from bookc.runtime.table.persistence import audit, table_saves
from bookc.runtime.table.persistence.table_saves import SavedDecision
from bookc.runtime.table.scripting import reporting
from bookc.runtime.table.state import evaluate
from bookc.runtime.table.state.context import Context
from bookc.runtime.table.state.decisions import Decision, Played
from bookc.runtime.table.state.record import Drawn, Fate, Outcomes, lines_of
from bookc.runtime.table.state.table import MOST_STEPS_UNASKED, AnyTable, GoesRound, Opening, StoryAnswer
from bookc.runtime.table.view import view
from bookc.runtime.text import fold, quoted

_MOST_TOLD_OF_A_LOOP = 40
_CHANCE = "@chance"
"""Among a save's answers, it marks an outcome."""
_UNORDERED = ("bag", "deck", "encounters")
"""Secret piles that are drawn from at random, so that their order says nothing."""


class _Snapshot(NamedTuple):
    """Taken before each turn. The table is pickled only as the quickest way to copy it; no file holds that."""

    story: Checkpoint
    table: bytes
    moves: int
    answers: int
    recorded: int


class Engine(Session[Decision, Played, SavedDecision]):
    """Read `events`, show `view()` and `question`, call `answer`; repeat until `question` is None.

    `start` names a page to begin at, once the game is set up, and `values` overrides variables and dials. `fate`
    is for bookc's own replays, and isn't part of the API.
    """

    _earlier_record: tuple[str, ...] | None

    def __init__(
        self,
        book: m.Book,
        *,
        seed: int | None = None,
        players: int | None = None,
        start: str | None = None,
        values: Mapping[str, Held] | None = None,
        fate: Fate | None = None,
    ) -> None:
        rules, opening = table_class(book), _opening(book, players, start, values or {})
        secrets = rules.SECRETS(chance=random.getrandbits(32) if seed is None else seed % 2**32)
        story = Checkpoint(book.page_of[book.start], book.entry_by_id[book.start], Memory.fresh(book))
        steered = {lookup.builtin(book, name) for name in ("prime", "comazone")}
        self._open(book, opening, None if start or opening.values.keys() - steered else ())
        self._earlier_record = self._earlier_moves
        table = rules(book, story, rules.STATE(), secrets, opening)
        table.fate = fate
        self._go(table)

    @classmethod
    def resume(cls, book: m.Book, save: str | bytes, *, players: int | None = None) -> "Engine":
        """Opens what `save()` returned. `notices` says what, if anything, edits to the book have cost."""
        rules = table_class(book)
        saved, renames, notices = table_saves.loads(book, rules, save)
        engine = cls.__new__(cls)
        engine._open(book, _still_valid(book, saved.opening), saved.moves)
        table = rules(book, saved.story, saved.state, saved.secrets, engine._opening)
        notices += audit.mend(table)
        for fault in audit.faults(table):
            raise FormatError(f"this save is damaged: {fault}")
        if outcomes := [then.answer for then in saved.answers if then.question == _CHANCE]:
            table.fate = Outcomes(outcomes, lambda name, today: renames.text(name, today, table.story.page.id))
        engine._go(table)
        answers = (then for then in saved.answers if then.question != _CHANCE)
        restarted, table.fate = engine._catch_up(answers, saved.waiting_at, renames), None
        notices += [restarted] if restarted else saves.drift(book, saved.values, table.story.memory)
        if players is not None:
            engine._opening = engine._table.opening = engine._opening._replace(players=_opening(book, players).players)
        engine.notices = tuple(dict.fromkeys(notices))
        return engine

    @property
    def table(self) -> AnyTable:
        """For bookc's own bots and checks. It holds the secrets, and isn't part of the API: frontends use `view()`."""
        return self._table

    @property
    def story(self) -> Interpreter:
        return self._table.story

    @property
    def values(self) -> Mapping[str, Held]:
        """Every variable of the book's own and of its rules, secrets too, whether the story or the table keeps it."""
        table = self._table
        return MappingProxyType(
            {id: evaluate.read(table, id, Context()) for id in table.index.variables if id not in table.index.asks}
        )

    @property
    def moves(self) -> tuple[str, ...] | None:
        """What the story has been told, as the lines of a walkthrough; None if play didn't begin at its start."""
        return self._lines(self._table.moves)

    @property
    def record(self) -> tuple[str, ...] | None:
        """`moves`, with every decision and outcome among them; None too if the game was resumed from a save."""
        if self._earlier_record is None:
            return None
        return (*self._earlier_record, *self._record_before(len(self._snapshots) - 1), *self._record_of(-1))

    def take_record_from(self, earlier: "Engine") -> bool:
        """Gives a resumed game its `record`, if the other came to the turn that it was saved in. Not in the API."""
        moves = self._earlier_moves
        if moves is None or earlier._earlier_record != () or (earlier.moves or ())[: len(moves)] != moves:
            return False
        position = self._position(self._snapshots[0])
        for turn, shot in enumerate(earlier._snapshots):
            if shot.moves == len(moves) and earlier._position(shot) == position:
                self._earlier_record = tuple(earlier._record_before(turn))
                return True
        return False

    def view(self) -> dict[str, Any]:
        """All that the players can see, as JSON values."""
        return view(self._table)

    def answer(self, answer: str, fate: Fate | None = None) -> tuple[e.Event | Played, ...]:
        """Answers `question` with an option's label, and returns the new `events`. `fate` lasts for this answer."""
        question = self.question
        if question is None:
            raise IllegalAnswer("the game is over")
        label = self.as_written(_legal(question, self.as_shown(answer)))
        self._history.append(SavedDecision(question.id, label))
        if fate:
            self._table.fate = fate
        self._advance(label)
        if fate:
            self._table.fate = None
        return self.events

    def save(self) -> str:
        shot = self._snapshots[-1]
        state, secrets = pickle.loads(shot.table)
        moves, answers = self._lines(self._table.moves[: shot.moves]), tuple(self._history[shot.answers :])
        # The generator wouldn't give a recorded game's outcomes again.
        answers = (*(SavedDecision(_CHANCE, outcome) for outcome in self._forced_since(shot)), *answers)
        values = self._table.story.memory.values
        save = table_saves.TableSave(
            shot.story, moves, state, secrets, self._opening, answers, self._waiting_at(), values
        )
        return table_saves.dumps(self.book, save)

    def _open(self, book: m.Book, opening: Opening, earlier_moves: tuple[str, ...] | None) -> None:
        self.book, self._opening, self._earlier_moves = book, opening, earlier_moves
        self._earlier_record = None
        self._record_by_turn: list[tuple[str, ...]] = []
        """Of turns that are over, so that a long game isn't written out afresh at each move."""
        self._history: list[SavedDecision] = []
        self._snapshots: list[_Snapshot] = []

    def _go(self, table: AnyTable) -> None:
        self._table, self._play = table, self._turns(table)
        self._advance(None)

    def _turns(self, table: AnyTable) -> Generator[Decision, Any, None]:
        try:
            while True:
                copy = pickle.dumps((table.state, table.secrets), pickle.HIGHEST_PROTOCOL)
                lengths = len(table.moves), len(self._history), len(table.record)
                self._snapshots.append(_Snapshot(table.story.checkpoint, copy, *lengths))
                yield from turns.step(table)
        except reporting.StoryOver:
            return
        except GoesRound as loop:
            message = f"the rules made {MOST_STEPS_UNASKED:,} steps without a question; triggers may set each other off"
            del table.events[_MOST_TOLD_OF_A_LOOP:]
            table.events.append(e.Stuck("loop", message, loop.at))

    def _advance(self, answer: str | None) -> None:
        try:
            self.asked = self._play.send(answer)
            self.question = self.asked.as_shown()
        except StopIteration:
            self.question = self.asked = None
        self.events, self._table.events = tuple(self._table.events), []

    def _answers_before_the_last(self) -> int | None:
        return len(self._history) - 1 if self._history else None

    def _go_back(self, answers: int) -> None:
        # From before the answer that led to the question, so that its events are told again.
        snapshot = max((index for index, shot in enumerate(self._snapshots) if shot.answers < answers), default=0)
        shot, moves, record = self._snapshots[snapshot], self._table.moves, self._table.record
        again = self._history[shot.answers : answers]
        outcomes = self._forced_since(shot)
        del self._snapshots[snapshot:], self._record_by_turn[snapshot:], self._history[shot.answers :]
        state, secrets = pickle.loads(shot.table)
        table = type(self._table)(self.book, shot.story, state, secrets, self._opening)
        table.moves, table.record = moves[: shot.moves], record[: shot.recorded]
        table.fate = Outcomes(outcomes) if outcomes else None
        self._go(table)
        for answered in again:
            self.answer(answered.answer)
        table.fate = None

    def _forced_since(self, shot: _Snapshot) -> list[str]:
        """Every outcome since then, or none if the generator would give them all again."""
        drawn = [each for each in self._table.record[shot.recorded :] if isinstance(each, Drawn)]
        return [each.outcome for each in drawn] if any(each.forced for each in drawn) else []

    def _record_before(self, turn: int) -> Iterator[str]:
        self._record_by_turn += map(self._record_of, range(len(self._record_by_turn), turn))
        return chain.from_iterable(self._record_by_turn[:turn])

    def _record_of(self, turn: int) -> tuple[str, ...]:
        """Turn -1 is the one being played."""
        shot, table = self._snapshots[turn], self._table
        until = self._snapshots[turn + 1] if turn >= 0 else None
        record = table.record[shot.recorded : until and until.recorded]
        moves = [move_line(*move) for move in table.moves[shot.moves : until and until.moves]]
        return tuple(lines_of([each._replace(told=each.told - shot.moves) for each in record], moves))

    def _position(self, shot: _Snapshot) -> str:
        """All that a save holds of a turn's start, but for the generator."""
        state, secrets = pickle.loads(shot.table)
        secrets.chance = 0
        for pile in _UNORDERED:
            getattr(secrets, pile, []).sort()
        return table_saves.dumps(
            self.book, table_saves.TableSave(shot.story, None, state, secrets, Opening(), (), "", {})
        )

    def _replay(self, then: SavedDecision, renames: Renames) -> str | None:
        question, answer = self.asked, then.answer
        if question is None or not self._is_at(then.question, renames):
            return "a decision is no longer asked"
        if answer not in question.answers and (
            question.kind == "decision" or holds_names(question.kind, question.id, answer)
        ):
            answer = renames.text(answer, question.answers, self.page)
        if question.options and answer not in question.answers:
            return "an answer is no longer on offer"
        self.answer(answer)
        return None

    def _where_play_resumes(self, problem: str) -> str:
        return ", so play resumes from the start of that turn."

    def _waiting_at(self) -> str:
        return self.question.id if self.question else "end" if self.ending else "stuck"

    def _lines(self, moves: list[StoryAnswer]) -> tuple[str, ...] | None:
        return None if self._earlier_moves is None else (*self._earlier_moves, *(move_line(*move) for move in moves))


def table_class(book: m.Book) -> type[AnyTable]:
    if book.rules not in GAMES:
        raise BookcError("a story book has no rules to run; play it with a `Game`")
    table: type[AnyTable] = load(GAMES[book.rules].table)
    return table


def _opening(book: m.Book, players: int | None, start: str | None = None, values: Mapping[str, Held] = {}) -> Opening:
    if players is not None:
        GAMES[book.rules].check_players(players)
    entry = lookup.find_entry(book, start) if start else None
    if entry and (entry.id not in book.page_of or entry.at.made):
        raise BookcError(f"`{entry.id}` isn't on one of the book's pages, so play can't start there")
    variables = {lookup.find_variable(book, name): value for name, value in values.items()}
    for variable in variables:
        if variable.id == lookup.builtin(book, "players"):
            raise BookcError("the number of players is given on its own, not as a value")
    given = {variable.id: lookup.read_value(variable, value) for variable, value in variables.items()}
    for variable in variables:
        starting_values.check_value(book, variable, given[variable.id], book.page_of[entry.id] if entry else None)
    return Opening(players, entry.id if entry else None, given)


def _still_valid(book: m.Book, opening: Opening) -> Opening:
    try:
        return _opening(book, *opening)
    except BookcError:
        return Opening()


def _legal(question: Decision, answer: object) -> str:
    if question.kind == "riddle":
        if isinstance(answer, str):
            return answer
        raise IllegalAnswer("a riddle's answer is text")
    for option in question.options:
        if option.label == answer:
            return option.label
    for label in question.answers:
        if isinstance(answer, str) and fold(label) == fold(answer):
            return label
    raise IllegalAnswer("the answers on offer are " + ", ".join(map(quoted, question.answers)))

"""Games as the search holds them: a turn at a time, from positions that it can go back to."""

import pickle
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from bookc.compiler.confirm.planning.marks import WON, Mark, is_the_nexus, mark_of
from bookc.runtime import vocabulary as v
from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Memory
from bookc.runtime.session.engine import table_class
from bookc.runtime.story.checkpoints import Checkpoint
from bookc.runtime.table import turns
from bookc.runtime.table.scripting.reporting import StoryOver
from bookc.runtime.table.state.decisions import Decision
from bookc.runtime.table.state.paused_story import ArmTaken, Heard, Turned
from bookc.runtime.table.state.record import Decided, Drawn, Fate, Outcomes
from bookc.runtime.table.state.table import AnyTable, GoesRound, Opening
from bookc.runtime.text import fold

_MOST_DECISIONS = 400
"""In one turn. Only a book that keeps asking in a circle has more."""


@dataclass(slots=True, eq=False)
class SearchTurn:
    """A game, by its latest turn."""

    before: "SearchTurn | None"
    record: tuple[Decided | Drawn, ...]
    page: m.Page
    """Where it began."""
    turned: bool

    def game(self) -> list["SearchTurn"]:
        turns, turn = [self], self
        while turn.before:
            turns.append(turn := turn.before)
        return turns[::-1]


@dataclass(slots=True, eq=False)
class Position:
    """A game between two turns."""

    story: Checkpoint
    pieces: bytes
    game: SearchTurn | None
    players: int
    """The figures on the table, or that will be."""
    holdings: Mapping[str, int] = field(default_factory=dict)
    """Each card that the party has, and each dial, by what it is worth."""

    @staticmethod
    def opening(book: m.Book, players: int) -> "Position":
        rules = table_class(book)
        story = Checkpoint(book.page_of[book.start], book.entry_by_id[book.start], Memory.fresh(book))
        return Position(story, pickle.dumps((rules.STATE(), rules.SECRETS())), None, players)

    @staticmethod
    def of(table: AnyTable, game: SearchTurn) -> "Position":
        pieces = pickle.dumps((table.state, table.secrets), pickle.HIGHEST_PROTOCOL)
        return Position(table.story.checkpoint, pieces, game, len(table.state.heroes))

    def table(self, book: m.Book) -> AnyTable:
        state, secrets = pickle.loads(self.pieces)
        table = table_class(book)(book, self.story, state, secrets, Opening())
        table.story.log = []
        return table


class Seat(Fate, Protocol):
    """Whoever plays a turn."""

    def answer(self, decision: Decision) -> str | None:
        """None gives the turn up."""


class PlayedTurn(NamedTuple):
    turn: SearchTurn
    log: list[Heard]
    marks: list[Mark]
    over: bool
    """The game can't go on from here."""


def play_turn(table: AnyTable, before: SearchTurn | None, seat: Seat) -> PlayedTurn:
    """The table is left ready for the next, but for its `events`, which tell of this one."""
    page, inside = table.story.page, _comazone(table)
    table.events, table.moves, table.reported, table.record, table.fate = [], [], [], [], seat
    play, over = turns.step(table), True
    try:
        decision = next(play)
        for _ in range(_MOST_DECISIONS):
            if (answer := seat.answer(decision)) is None:
                break
            decision = play.send(answer)
    except StopIteration:
        over = False
    except (StoryOver, GoesRound):
        pass
    log, table.story.log = table.story.log or [], []
    turn = SearchTurn(before, tuple(table.record), page, any(isinstance(heard, Turned) for heard in log))
    return PlayedTurn(turn, log, _marks(table, log, inside), over)


def _comazone(table: AnyTable) -> str:
    variable = table.index.builtins.get("comazone")
    return str(table.story.memory.values[variable]) if variable and not table.story.page.at.made else ""


def _marks(table: AnyTable, log: Sequence[Heard], inside: str) -> list[Mark]:
    marks, resorted = list[Mark](), False
    for heard in log:
        if isinstance(heard, m.Scene):
            marks.append(Mark("trigger", heard.at))
        elif isinstance(heard, ArmTaken):
            resorted |= isinstance(heard.arm, m.Offer) and heard.arm.last_resort
        elif isinstance(heard, m.Do):
            marks += filter(None, [mark_of(heard.effect)])
            inside = heard.effect.name("comazone") if heard.effect.row == v.directions.ENTER else inside
        else:
            marks += [Mark("page left", heard.left.id)] * (heard.opened is not heard.left and not resorted)
            if inside in table.index.facts and is_the_nexus(heard.opened):
                prime = table.story.memory.values[table.index.builtins["prime"]]
                marks += [Mark("comazone left", inside)] * (table.index.facts[inside].name(v.properties.DEMON) != prime)
            inside, resorted = "" if heard.opened.at.made else inside, False
    for event in table.events:
        if isinstance(event, e.EntryBegun):
            marks.append(Mark("entry", event.entry))
        elif isinstance(event, e.Ending) and not event.goes_on:
            marks += [WON] * (event.result == "win") + [Mark("page left", table.story.page.id)] * (not resorted)
    return marks


class GameScript:
    """Makes the decisions of an earlier game, with its outcomes. Where they don't fit, the `understudy` plays."""

    def __init__(self, strides: Iterable[tuple[str | None, Iterable[str]]]) -> None:
        """Each answer has the outcomes that follow it. The first, which is None, has those before any."""
        self._strides = deque(strides)
        self._outcomes = Outcomes(self._strides.popleft()[1])
        self.understudy: Seat | None = None

    @staticmethod
    def of(record: Iterable[Decided | Drawn]) -> "GameScript":
        strides: list[tuple[str | None, list[str]]] = [(None, [])]
        for each in record:
            if isinstance(each, Decided):
                strides.append((each.answer, []))
            else:
                strides[-1][1].append(each.outcome)
        return GameScript(strides)

    @property
    def is_done(self) -> bool:
        return not self._strides

    def pick(self, what: str, outcomes: Sequence[str]) -> int | None:
        picked = self._outcomes.pick(what, outcomes)
        return self.understudy.pick(what, outcomes) if picked is None and self.understudy else picked

    def answer(self, decision: Decision) -> str | None:
        if self._strides:
            answer, outcomes = self._strides[0]
            fitting = (label for label in decision.answers if label == answer or fold(label) == fold(answer or ""))
            if (label := next(fitting, None) if decision.options else answer) is not None:
                self._strides.popleft()
                self._outcomes = Outcomes(outcomes)
                return label
            # A question that the earlier game wasn't asked needn't end it, but a different turn does.
            if decision.id == "action" or decision.kind != "decision":
                self._strides.clear()
        return self.understudy.answer(decision) if self.understudy else None

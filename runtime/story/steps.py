"""What each statement does. A block runs as a chain of steps, each of which carries itself out and returns the next.

There is a step for each statement and for the end of each block, so a place in an entry is a single step, and play
keeps no stack of open blocks. A step holds only what is known before play, and every game of a book shares it.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from bookc.runtime.messages import events as e
from bookc.runtime.messages import prose
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Held, clamped
from bookc.runtime.story.loops import JUMPS_BEFORE_WATCHING

if TYPE_CHECKING:
    from bookc.runtime.story.interpreter import Interpreter
    from bookc.runtime.story.linker import LinkedBook


class Step:
    __slots__ = ()

    def run(self, play: Interpreter) -> Step | None:
        """The next step, or None if play waits or is over."""
        raise NotImplementedError


# Telling


@dataclass(slots=True, eq=False, repr=False)
class Tell(Step):
    """A statement that always comes to the same event."""

    event: e.Event
    then: Step

    def run(self, play: Interpreter) -> Step:
        play.events.append(self.event)
        return self.then


@dataclass(slots=True, eq=False, repr=False)
class Render(Step):
    paragraph: m.Prose
    then: Step

    def run(self, play: Interpreter) -> Step:
        if rendered := prose.render(self.paragraph, play.book, play.memory, play.first_time):
            play.events.append(rendered)
        return self.then


@dataclass(slots=True, eq=False, repr=False)
class Fill(Step):
    """A note or a picture whose label shows values."""

    statement: m.Note | m.Picture
    then: Step

    def run(self, play: Interpreter) -> Step:
        play.events.append(event_of(self.statement, play.filled(self.statement.parts)))
        return self.then


def event_of(statement: m.Note | m.Picture, shown: str = "") -> e.Direction | e.Image:
    if isinstance(statement, m.Note):
        return e.Direction(shown or statement.text)
    return e.Image(statement.path, shown or statement.description)


@dataclass(slots=True, eq=False, repr=False)
class Direct(Step):
    """An effect, or an `each` that leaves it to the players to go through its members."""

    job: m.Do | m.Each
    then: Step

    def run(self, play: Interpreter) -> Step | None:
        return play.leave_to_the_table(self.job, self.then)


# Remembering


@dataclass(slots=True, eq=False, repr=False)
class Put(Step):
    variable: str
    value: Held
    then: Step

    def run(self, play: Interpreter) -> Step:
        play.assign(self.variable, self.value)
        return self.then


@dataclass(slots=True, eq=False, repr=False)
class Store(Step):
    statement: m.Store
    counter: m.Counter
    then: Step

    def run(self, play: Interpreter) -> Step:
        verb, counter = self.statement.verb, self.counter
        value = play.memory.number(self.statement.value)
        if verb != "set":
            value = int(play.memory.values[counter.id]) + (value if verb == "raise" else -value)
        play.assign(counter.id, clamped(counter, value))
        return self.then


@dataclass(slots=True, eq=False, repr=False)
class Expire(Step):
    lifetime: m.Lifetime
    then: Step

    def run(self, play: Interpreter) -> Step:
        play.expire(self.lifetime)
        return self.then


@dataclass(slots=True, eq=False, repr=False)
class Assert(Step):
    statement: m.Assert
    then: Step

    def run(self, play: Interpreter) -> Step:
        if not play.memory.holds(self.statement.condition, play.first_time):
            play.false_assertions += (self.statement,)
        return self.then


# Going elsewhere


@dataclass(slots=True, eq=False, repr=False)
class If(Step):
    branches: tuple[tuple[m.Condition, Step], ...]
    otherwise: Step

    def run(self, play: Interpreter) -> Step:
        for condition, body in self.branches:
            if play.memory.holds(condition, play.first_time):
                return body
        return self.otherwise


@dataclass(slots=True, eq=False, repr=False)
class Leave(Step):
    """The end of a block, or a `stop`. It only counts toward the limit on steps, as in every frontend."""

    then: Step

    def run(self, play: Interpreter) -> Step:
        return self.then


class Start(Step):
    """The way into an entry. Run as a step, it is every `goto` that leads there."""

    __slots__ = ("_beginning", "_body", "entry", "id")

    def __init__(self, entry: m.Entry) -> None:
        self.entry, self.id = entry, entry.id
        self._beginning = None if entry.at.made else e.EntryBegun(entry.id)
        self._body: Step | None = None

    def run(self, play: Interpreter) -> Step | None:
        body, watch = self.begin(play), play.watch
        watch.jumps += 1
        if watch.jumps >= JUMPS_BEFORE_WATCHING and watch.repeats(self.id, (play.chain, play.first_time), play.memory):
            play.stop_looping(for_ever=True)
            return None
        watch.lap.append(self.id)
        return body

    def begin(self, play: Interpreter) -> Step:
        id, seen = self.id, play.memory.seen
        play.routine = self.entry
        play.first_time = id not in seen
        if play.first_time:
            seen.add(id)
            play.trail.first_seen.append(id)
        if self._beginning:
            play.events.append(self._beginning)
        return self._body or self.body(play.linked)

    def body(self, linked: LinkedBook) -> Step:
        """Linked only when play gets here, so that a game pays for the entries that it reads."""
        if self._body is None:
            self._body = linked.link(self.entry.body, RUN_OUT)
        return self._body


@dataclass(slots=True, eq=False, repr=False)
class Read(Step):
    start: Start
    then: Step

    def run(self, play: Interpreter) -> Step:
        play.call(self)
        # It isn't watched as a jump is, since a cycle of reads doesn't compile.
        play.watch.lap.append(self.start.id)
        return self.start.begin(play)


@dataclass(slots=True, eq=False, repr=False)
class Scene(Step):
    statement: m.Scene
    body: Step
    then: Step

    def run(self, play: Interpreter) -> Step:
        play.call(self)
        return self.body


class _RunOut(Step):
    """Follows the last block of an entry, an action or a scene."""

    __slots__ = ()

    def run(self, play: Interpreter) -> Step | None:
        if play.callers:
            return play.come_back()
        upkeep = play.page.upkeep
        if upkeep is None or play.routine is play.book.entry_by_id[upkeep]:
            return play.linked.tables[play.page].run(play)
        return play.linked.entries[upkeep].begin(play)


RUN_OUT = _RunOut()


@dataclass(slots=True, eq=False, repr=False)
class Turn(Step):
    entry: str
    at_once: bool

    def run(self, play: Interpreter) -> Step | None:
        if self.at_once or not play.page.defers:
            return play.turn_to(self.entry)
        if play.memory.values[m.DESTINATION] not in play.book.page_of:
            play.assign(m.DESTINATION, self.entry)
        while play.callers and type(play.callers[-1].call) is not Scene:
            play.come_back()
        return RUN_OUT


@dataclass(slots=True, eq=False, repr=False)
class Depart(Step):
    then: Step

    def run(self, play: Interpreter) -> Step | None:
        destination = str(play.memory.values[m.DESTINATION])
        return play.turn_to(destination) if destination in play.book.page_of else self.then


@dataclass(slots=True, eq=False, repr=False)
class End(Step):
    statement: m.End

    def run(self, play: Interpreter) -> Step | None:
        end = self.statement
        play.finish(e.Ending(end.result, play.filled(end.parts) or end.title))
        play.ended_by, play.at_the_ending = end, play.memory.copy()
        return play.turn_to(end.then) if end.then else None

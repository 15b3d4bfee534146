"""The oracle's interpreter, extended to the nodes that only board books hold."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bookc.runtime.model import book as m
from tests.compiler.proof.differential.play import Moment, Move, Play, Reading, Rules, Stretch, initial

BOARD_NODES = (m.Do, m.Ask, m.Each, m.Scene, m.Expire, m.Depart, m.Phrase)
ALSO_ENDS = {"visit": ("guess", "turn"), "game": ("guess", "turn", "visit", "comazone")}


class Turning(NamedTuple):
    left: m.Page
    opened: m.Page
    values: dict


@dataclass
class BoardStretch(Stretch):
    effects: list[m.Phrase] = field(default_factory=list)
    turnings: list[Turning] = field(default_factory=list)
    game_endings: list[Moment] = field(default_factory=list)
    """The endings after which the campaign went on."""


class BoardRules(Rules):
    def __init__(self, book, watched=()):
        """`watched` names the variables that the caller will look at."""
        super().__init__(book)
        readers = m.IsSet | m.Has | m.Is | m.Count | m.Cost | m.Ask
        read = {node.variable for node in self.nodes if isinstance(node, readers)} | {m.DESTINATION, *watched}
        # A variable that nothing reads, which `players` often is, would only multiply the states.
        self.unread = {variable.id: initial(variable) for variable in book.variables if variable.id not in read}
        self.resets = {
            lifetime: {v.id: initial(v) for v in book.variables if v.lasts in (lifetime, *ALSO_ENDS.get(lifetime, ()))}
            for lifetime in ("guess", "turn", "visit", "comazone", "game")
        }

    def play(self, moment):
        return _BoardPlay(self, moment)


class _BoardPlay(Play):
    def __init__(self, rules, moment):
        super().__init__(rules, moment)
        self.rules, self.stretch = rules, BoardStretch()

    def moment(self):
        self.values |= self.rules.unread
        return super().moment()

    def execute(self, statement):
        match statement:
            case m.Do():
                self.stretch.effects.append(statement.effect)
                self.expire("guess")
            case m.Ask():
                return self.ask_the_table(statement)
            case m.Each(asks=True):
                again = (statement,) if statement.over.row.id == "effect each" else ()
                return self.ask(
                    [
                        Move(f"table {statement.key} is no", None, statement.at),
                        Move(f"table {statement.key} is yes", statement.arm, statement.arm.at, then=again),
                    ]
                )
            case m.Each():
                self.expire("guess")
                self.take(statement.arm)
            case m.Scene():
                self.readings.append(self.readings[-1]._replace(left=(), is_scene=True))
                self.take(statement.arm)
            case m.Expire():
                self.expire(statement.lifetime)
            case m.Depart():
                if self.is_leaving():
                    self.turn_to(self.values[m.DESTINATION])
            case m.Link(verb="goto"):
                replaced = self.readings.pop()
                self.begin(statement.entry)
                self.readings[-1] = self.readings[-1]._replace(is_scene=replaced.is_scene)
            case m.Link(verb="turn", at_once=False) if self.page.defers:
                self.defer(statement.entry)
            case m.End() if statement.then:
                self.stretch.game_endings.append(self.moment())
                self.turn_to(statement.then)
            case m.Choose(kind="draw") if moves := self.offered("draw", statement.options):
                return self.ask([move._replace(text=f"draw {move.arm.label}") for move in moves])
            case _:
                return super().execute(statement)
        return None

    def ask_the_table(self, ask):
        guess = self.book.variable_by_id[ask.variable]
        unasked, *answers = range(guess.low, guess.high + 1) if isinstance(guess, m.Counter) else guess.values
        if self.values[guess.id] != unasked:
            return None
        return self.ask([Move(f"table {ask.key} is {each}", None, ask.at, guess=(guess.id, each)) for each in answers])

    def make(self, move):
        if move.guess:
            self.values.update([move.guess])
        if move.text.startswith("table ") and move.arm:
            # What was said of one member of a group says nothing of the next.
            self.expire("guess")
        if move.then:
            self.readings[-1] = self.readings[-1]._replace(left=move.then + self.readings[-1].left)
        super().make(move)

    def offered(self, verb, offers):
        moves = super().offered(verb, offers)
        return [move._replace(text=move.arm.label) if move.arm.reports else move for move in moves]

    def run_out(self, reading):
        if self.page.upkeep and reading.of is not self.book.entry_by_id[self.page.upkeep]:
            self.begin(self.page.upkeep)
            return None
        # Whatever players report next is an event, which no guess outlives.
        self.expire("guess")
        return super().run_out(reading)

    def is_leaving(self):
        return self.values[m.DESTINATION] != initial(self.book.variable_by_id[m.DESTINATION])

    def defer(self, destination):
        if not self.is_leaving():
            self.values[m.DESTINATION] = destination
        scene = max((depth for depth, reading in enumerate(self.readings) if reading.is_scene), default=0)
        self.readings[scene:] = [self.readings[scene]._replace(left=())]

    def turn_to(self, id):
        self.stretch.turnings.append(Turning(self.page, self.book.page_of[id], dict(self.values)))
        self.page, self.readings = self.book.page_of[id], []
        self.expire("visit")
        self.begin(id)
        [entry] = self.readings
        self.readings = [Reading(entry.of, entry.first_time, self.page.arrival + entry.left)]

    def expire(self, lifetime):
        self.values |= self.rules.resets[lifetime]
        ended = (lifetime, *ALSO_ENDS.get(lifetime, ()))
        self.spent = frozenset(mark for mark in self.spent if mark.per not in ended)
        if lifetime == "game":
            self.seen = frozenset()

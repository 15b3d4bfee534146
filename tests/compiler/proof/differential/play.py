"""An interpreter of compiled books that shares no code with the product's, and is written to be plain, not fast."""

import math
import operator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from bookc.runtime.model import book as m
from tests.compiler.proof.differential.written import everything_in

COMPARE = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
WRONG_ANSWER = 'answer ""'


class Reading(NamedTuple):
    """An entry or action under way, with the statements it has left."""

    of: m.Entry | m.Offer
    first_time: bool
    left: m.Block
    is_scene: bool = False


class Moment(NamedTuple):
    """Everything that the rest of play depends on."""

    page: m.Page
    readings: tuple[Reading, ...]
    values: tuple
    spent: frozenset[m.Once]
    seen: frozenset[str]


class Move(NamedTuple):
    """An answer, as a walkthrough line. `arm` is None where the writer wrote none for it."""

    text: str
    arm: m.Offer | m.Arm | m.Totals | m.Answer | None
    at: m.Place
    guess: tuple[str, str | int] | None = None
    """The variable that keeps an answer from the table, and that answer."""
    then: m.Block = ()
    """What follows the arm."""


class Halt(NamedTuple):
    """Where play came to rest: `wait`, `win`, `loss`, `end` (neither), `dead-end`, or `loop` if it never does."""

    kind: str
    moment: Moment | None = None
    moves: tuple[Move, ...] = ()
    at: m.Place | None = None

    @property
    def is_ending(self):
        return self.kind in ("win", "loss", "end")


@dataclass
class Stretch:
    """What happened from one answer, or the start, until play came to rest."""

    halt: Halt | None = None
    entered: set = field(default_factory=set)
    """The entries begun and the arms taken."""
    false_asserts: set[m.Assert] = field(default_factory=set)


def initial(variable):
    match variable:
        case m.Counter():
            return variable.starts
        case m.State():
            return variable.values[0]
    return False


class Rules:
    def __init__(self, book):
        self.book, self.nodes = book, list(everything_in((*book.shared, *book.pages, *book.promises)))
        # Remembering the other entries too would multiply the states, and no condition could tell.
        self.remembered = {node.entry for node in self.nodes if isinstance(node, m.Seen)} | {
            entry.id
            for entry in book.entry_by_id.values()
            if any(isinstance(node, m.FirstTime) for node in everything_in(entry))
        }

    def play(self, moment):
        return Play(self, moment)

    def start(self):
        values = tuple(initial(variable) for variable in self.book.variables)
        play = self.play(Moment(self.book.page_of[self.book.start], (), values, frozenset(), frozenset()))
        play.begin(self.book.start)
        return play.run()

    def answer(self, halt, move):
        play = self.play(halt.moment)
        play.make(move)
        return play.run()

    def holds(self, condition, moment):
        return self.play(moment).holds(condition)


class Play:
    def __init__(self, rules, moment):
        self.book, self.remembered = rules.book, rules.remembered
        self.page, self.readings = moment.page, list(moment.readings)
        self.values = dict(zip(self.book.variable_by_id, moment.values, strict=True))
        self.spent, self.seen = moment.spent, moment.seen
        self.stretch = Stretch()

    def moment(self):
        return Moment(self.page, tuple(self.readings), tuple(self.values.values()), self.spent, self.seen)

    def run(self):
        passed = set()
        while self.stretch.halt is None:
            left = self.readings[-1].left
            # Every loop holds a jump.
            if left and isinstance(left[0], m.Link | m.Depart):
                if (moment := self.moment()) in passed:
                    self.stretch.halt = Halt("loop")
                    break
                passed.add(moment)
            self.stretch.halt = self.step()
        return self.stretch

    def step(self):
        reading = self.readings[-1]
        if reading.left:
            self.readings[-1] = Reading(reading.of, reading.first_time, reading.left[1:], reading.is_scene)
            return self.execute(reading.left[0])
        self.readings.pop()
        return None if self.readings else self.run_out(reading)

    def run_out(self, reading):
        return self.ask(self.offered("do", self.page.actions)) or Halt("dead-end", at=reading.of.at)

    def execute(self, statement):
        match statement:
            case m.Prose():
                self.tell(statement.parts)
            case m.Put():
                self.values[statement.variable] = statement.value
            case m.Store():
                counter = self.book.variable_by_id[statement.variable]
                old, amount = self.values[counter.id], self.value(statement.value)
                new = {"set": amount, "raise": old + amount, "lower": old - amount}[statement.verb]
                self.values[counter.id] = max(counter.low, min(counter.high, new))
            case m.If():
                true = (branch for branch in statement.branches if self.holds(branch.condition))
                self.take(next(true, statement.otherwise))
            case m.Choose():
                moves = self.offered("choose", statement.options)
                if moves or statement.otherwise is None:
                    return self.ask(moves) or Halt("dead-end", at=statement.at)
                self.take(statement.otherwise)
            case m.Test():
                arms = {"pass": statement.passed, "fail": statement.failed}
                return self.ask([Move(text, arm, (arm or statement).at) for text, arm in arms.items()])
            case m.Roll():
                arms = {total: arm for arm in statement.arms for total in range(arm.low, arm.high + 1)}
                return self.ask([Move(f"roll {total}", arm, arm.at) for total, arm in arms.items()])
            case m.Riddle():
                right = [Move(f'answer "{answer.text}"', answer, answer.at) for answer in statement.answers]
                return self.ask(
                    [*right, Move(WRONG_ANSWER, statement.otherwise, (statement.otherwise or statement).at)]
                )
            case m.Link(verb="read"):
                self.begin(statement.entry)
            case m.Link(verb="goto"):
                self.readings.pop()
                self.begin(statement.entry)
            case m.Link(verb="turn"):
                self.turn_to(statement.entry)
            case m.Stop():
                self.readings[-1] = self.readings[-1]._replace(left=())
            case m.End():
                return Halt(statement.result or "end", self.moment())
            case m.Assert():
                if not self.holds(statement.condition):
                    self.stretch.false_asserts.add(statement)
            case m.Note() | m.Picture() | m.Cue():
                pass
            case _:
                raise NotImplementedError(statement)
        return None

    def begin(self, id):
        entry = self.book.entry_by_id[id]
        self.stretch.entered.add(entry)
        self.readings.append(Reading(entry, id not in self.seen, entry.body))
        self.seen |= {id} & self.remembered

    def turn_to(self, id):
        self.page, self.readings = self.book.page_of[id], []
        self.values |= {variable.id: initial(variable) for variable in self.book.variables if variable.lasts == "visit"}
        self.spent = frozenset(mark for mark in self.spent if mark.per != "visit")
        self.begin(id)

    def take(self, arm):
        if arm is not None:
            self.stretch.entered.add(arm)
            self.readings[-1] = self.readings[-1]._replace(left=arm.body + self.readings[-1].left)

    def tell(self, parts):
        for part in parts:
            if isinstance(part, m.Styled):
                self.tell(part.parts)
            elif isinstance(part, m.Either) and (arm := part.then if self.holds(part.condition) else part.otherwise):
                self.stretch.entered.add(arm)
                self.tell(arm.parts)

    # Questions

    def ask(self, moves):
        return Halt("wait", self.moment(), tuple(moves)) if moves else None

    def offered(self, verb, offers):
        return [
            Move(f'{verb} "{offer.label}"', offer, offer.at)
            for offer in offers
            if offer.once not in self.spent
            and (offer.cost is None or self.can_pay(offer.cost))
            and (offer.condition is None or self.holds(offer.condition))
        ]

    def can_pay(self, cost):
        return self.values[cost.variable] - cost.amount >= self.book.variable_by_id[cost.variable].low

    def make(self, move):
        arm = move.arm
        if isinstance(arm, m.Offer) and arm.cost:
            self.values[arm.cost.variable] -= arm.cost.amount
        if isinstance(arm, m.Offer) and arm.once:
            self.spent |= {arm.once}
        if arm in self.page.actions:
            self.readings.append(Reading(arm, False, ()))
        self.take(arm)

    # Expressions

    def value(self, value):
        match value:
            case m.Number():
                return value.value
            case m.Count():
                return self.values[value.variable]
            case m.Sum():
                return sum(self.value(term) for term in value.terms)
            case m.Times():
                return value.factor * self.value(value.value)
            case m.Half():
                return {"up": math.ceil, "down": math.floor}[value.rounded](Fraction(self.value(value.value), 2))
        raise NotImplementedError(value)

    def holds(self, condition):
        match condition:
            case m.IsSet() | m.Has():
                return self.values[condition.variable]
            case m.Is():
                return self.values[condition.variable] == condition.value
            case m.Seen():
                return condition.entry in self.seen
            case m.FirstTime():
                return self.readings[-1].first_time
            case m.Compare():
                return COMPARE[condition.comparator](self.value(condition.left), self.value(condition.right))
            case m.Not():
                return not self.holds(condition.condition)
            case m.All():
                return all(self.holds(part) for part in condition.conditions)
            case m.AnyOf():
                return any(self.holds(part) for part in condition.conditions)
        raise NotImplementedError(condition)

"""The steps at which play waits: what each asks, and where its answers lead."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from bookc.runtime import vocabulary as v
from bookc.runtime.messages import events as e
from bookc.runtime.messages import labels, wording
from bookc.runtime.model import book as m
from bookc.runtime.model import titles
from bookc.runtime.model.memory import Held
from bookc.runtime.model.tree import AnyArm, name_of
from bookc.runtime.story.steps import Step
from bookc.runtime.text import fold, squeeze

if TYPE_CHECKING:
    from bookc.runtime.story.interpreter import Interpreter

Asking = m.Choose | m.Test | m.Roll | m.Riddle | m.Ask | m.Each | m.Page
"""Where play waits. A page stands for its table."""
Arms = dict[AnyArm | None, Step]
"""The first step of each arm. None leads on below the statement."""


class Wait(Step):
    __slots__ = ()
    asking: Asking
    arms: Arms
    shows_values: bool = False
    """Whether the label of any answer does, or any answer has a title."""

    def run(self, play: Interpreter) -> Step | None:
        play.waiting, play.asking = self, self.asking
        return None

    def question(self, play: Interpreter) -> e.Question:
        raise NotImplementedError

    def arm_for(self, play: Interpreter, answer: str | int) -> AnyArm | None:
        """Where a legal answer leads; None if no arm is written for it."""
        raise NotImplementedError


class _Offering(Wait):
    __slots__ = ()

    def arm_for(self, play: Interpreter, answer: str | int) -> m.Offer:
        for offer in play.offers:
            if offer.label == answer:
                return offer
        raise AssertionError(f"{answer!r} is no legal answer")


@dataclass(slots=True, eq=False, repr=False)
class Choose(_Offering):
    asking: m.Choose
    arms: Arms
    options: tuple[m.Offer, ...]
    can_narrow: bool
    whole: e.Question
    """The question while every option is on offer."""
    shows_values: bool

    def run(self, play: Interpreter) -> Step | None:
        play.offers = play.on_offer(self.options, play.first_time) if self.can_narrow else self.options
        if play.offers:
            play.waiting, play.asking = self, self.asking
            return None
        if self.asking.otherwise:
            return self.arms[self.asking.otherwise]
        assert play.routine is not None
        message = f"a `choose` in {name_of(play.routine)} has no option left to offer"
        play.finish(e.Stuck("dead-end", message, self.asking.at))
        return None

    def question(self, play: Interpreter) -> e.Question:
        return self.whole if play.offers == self.options else play.linked.questions[self.asking, play.offers]


@dataclass(slots=True, eq=False, repr=False)
class AtTable(_Offering):
    asking: m.Page
    arms: Arms
    shows_values: bool

    def run(self, play: Interpreter) -> Step | None:
        page, ran_out = self.asking, play.routine
        play.offers = play.on_offer(page.actions, False)
        if play.offers:
            play.waiting, play.asking, play.routine, play.first_time = self, page, None, False
            play.trail.restart(page, None, play.memory)
        else:
            cause = f"{name_of(ran_out)} ran out, and " if ran_out else ""
            message = f"{cause}page `{page.id}` has no action left to offer"
            play.finish(e.Stuck("dead-end", message, (ran_out or page).at))
        return None

    def question(self, play: Interpreter) -> e.Question:
        offers = play.offers
        question = play.linked.questions[self.asking, offers]
        if play.book.board is None:
            return question
        words = tuple([_word(offer.event, play) if offer.event else offer.label for offer in offers])
        reports, last_resorts = tuple([each.reports for each in offers]), tuple([each.last_resort for each in offers])
        return e.Question("action", question.id, "", question.answers, question.costs, words, reports, last_resorts)


@dataclass(slots=True, eq=False, repr=False)
class Pay(Step):
    """What an offer takes. It is part of answering, so it runs the next step itself, and isn't counted as one."""

    offer: m.Offer
    then: Step

    def run(self, play: Interpreter) -> Step | None:
        if cost := self.offer.cost:
            play.assign(cost.variable, int(play.memory.values[cost.variable]) - cost.amount)
        if once := self.offer.once:
            play.memory.spent[once.key] = once.per
        return self.then.run(play)


@dataclass(slots=True, eq=False, repr=False)
class Act(Step):
    """Leaves the table for one of its actions. Like `Pay`, it is part of answering."""

    action: m.Offer
    body: Step

    def run(self, play: Interpreter) -> Step | None:
        play.expire("guess")
        play.routine = self.action
        return self.body.run(play)


@dataclass(slots=True, eq=False, repr=False)
class Test(Wait):
    asking: m.Test
    arms: Arms

    def question(self, play: Interpreter) -> e.Question:
        test = self.asking
        prompt = f"{'opposed ' * test.opposed}{test.attribute} {play.memory.number(test.difficulty)}"
        prompt += f", by {_word(test.by, play)}" if test.by else ""
        return e.Question("test", test.key, prompt, ("pass", "fail"))

    def arm_for(self, play: Interpreter, answer: str | int) -> m.Arm | None:
        return self.asking.passed if answer == "pass" else self.asking.failed


@dataclass(slots=True, eq=False, repr=False)
class Roll(Wait):
    asking: m.Roll
    arms: Arms

    def question(self, play: Interpreter) -> e.Question:
        roll = self.asking
        totals = tuple(range(roll.dice, roll.dice * roll.sides + 1))
        return e.Question("roll", roll.key, f"{roll.dice}d{roll.sides}", totals)

    def arm_for(self, play: Interpreter, answer: str | int) -> m.Totals:
        return next(arm for arm in self.asking.arms if arm.low <= int(answer) <= arm.high)


@dataclass(slots=True, eq=False, repr=False)
class Riddle(Wait):
    asking: m.Riddle
    arms: Arms

    def question(self, play: Interpreter) -> e.Question:
        return e.Question("riddle", self.asking.key, play.filled(self.asking.parts) or self.asking.prompt, ())

    def arm_for(self, play: Interpreter, answer: str | int) -> m.Answer | m.Arm | None:
        said = squeeze(str(answer))
        return next((arm for arm in self.asking.answers if squeeze(arm.text) == said), self.asking.otherwise)


@dataclass(slots=True, eq=False, repr=False)
class Ask(Wait):
    asking: m.Ask
    arms: Arms
    no_guess: Held
    guesses: dict[str | int, m.Arm]
    """For each answer, an arm that stores it."""
    shows_values: bool

    def run(self, play: Interpreter) -> Step | None:
        return Wait.run(self, play) if play.memory.values[self.asking.variable] == self.no_guess else self.arms[None]

    def question(self, play: Interpreter) -> e.Question:
        answers = table_answers(play.book.variable_by_id[self.asking.variable])
        return e.Question("table", self.asking.key, wording.question(self.asking, play.book), answers)

    def arm_for(self, play: Interpreter, answer: str | int) -> m.Arm:
        return self.guesses[answer]


@dataclass(slots=True, eq=False, repr=False)
class Each(Wait):
    asking: m.Each
    arms: Arms
    yes: m.Arm
    is_again: bool
    """Its arm has just run, and it asks for another."""

    def question(self, play: Interpreter) -> e.Question:
        over = self.asking.over
        prompt = f"{_word(over, play)} Is there {'another' if over.row is v.effects.EACH else 'one'}?"
        return e.Question("table", self.asking.key, prompt, ("no", "yes"))

    def arm_for(self, play: Interpreter, answer: str | int) -> m.Arm | None:
        return self.yes if answer == "yes" else None


def offering(asking: m.Choose | m.Page, offers: tuple[m.Offer, ...]) -> e.Question:
    labels, costs = tuple([offer.label for offer in offers]), tuple([offer.cost for offer in offers])
    if isinstance(asking, m.Page):
        return e.Question("action", fold(asking.id), "", labels, costs)
    return e.Question(asking.kind, asking.key, "", labels, costs)


def as_shown(question: e.Question, play: Interpreter) -> e.Question:
    """With the values in the labels of `play.offers`, or the titles of the values that the table is asked for."""
    if isinstance(play.asking, m.Ask):
        guess, names = play.book.variable_by_id[play.asking.variable], [str(each) for each in question.answers]
        return replace(question, answers=labels.distinct(names, [titles.given_to_value(guess, each) for each in names]))
    written = [offer.label for offer in play.offers]
    shown = labels.distinct(written, [play.filled(offer.parts) for offer in play.offers])
    # An action's words begin with its label.
    words = tuple(
        [said.replace(old, new, 1) for said, old, new in zip(question.happenings, written, shown, strict=False)]
    )
    return replace(question, answers=shown, happenings=words)


def table_answers(guess: m.Variable) -> tuple[str, ...] | tuple[int, ...]:
    if isinstance(guess, m.Counter):
        return tuple(range(guess.low + 1, guess.high + 1))
    return guess.values[1:] if isinstance(guess, m.State) else ()


def guessed(ask: m.Ask, answer: str | int) -> m.Put | m.Store:
    if isinstance(answer, str):
        return m.Put(ask.variable, answer, ask.at)
    return m.Store("set", ask.variable, m.Number(answer), ask.at)


def _word(phrase: m.Phrase, play: Interpreter) -> str:
    return wording.word(phrase, play.book, play.memory)

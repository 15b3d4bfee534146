"""Walks the compiled book from one question to the next."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from bookc.runtime import events as e
from bookc.runtime import limits, prose, tree
from bookc.runtime import model as m
from bookc.runtime.board import wording
from bookc.runtime.loops import JUMPS_BEFORE_WATCHING, LoopWatch
from bookc.runtime.state import ENDS_WITH, Held, Memory, clamped, starting_value
from bookc.runtime.stock import stock_of
from bookc.runtime.text import squeeze
from bookc.runtime.tree import name_of as name_of

Asking = m.Choose | m.Test | m.Roll | m.Riddle | m.Ask | m.Each | m.Page
"""Where play waits. A page stands for its table."""

EACH = "effect each"


class Checkpoint(NamedTuple):
    """A moment when nothing is half read: about to begin `entry`, or at the table if that is None."""

    page: m.Page
    entry: m.Entry | None
    memory: Memory


_Mark = tuple[m.Page, m.Entry | None, dict[str, Held], dict[str, m.Lifetime]]
"""A checkpoint, but for the entries seen."""


@dataclass(slots=True)
class _Reading:
    routine: tree.Routine
    first_time: bool
    blocks: list[Iterator[m.Statement]]
    """What is left of each open block, innermost last."""
    pending_reads: int
    """Stands for the whole chain of readings that wait for this one, so that two chains compare at once."""
    is_scene: bool = False


class Interpreter:
    def __init__(self, book: m.Book, checkpoint: Checkpoint) -> None:
        self.book = book
        self.page = checkpoint.page
        self.memory = checkpoint.memory.copy()
        self.events: list[e.Event] = []
        self.asking: Asking | None = None
        self.offers: list[m.Offer] = []
        self.false_assertions: list[m.Assert] = []
        """Since the last answer. Play ignores them; the proof checks its witnesses against them."""
        self.at_the_ending: Memory | None = None
        """As things stood at the latest ending, before a campaign went on."""
        self.checkpoints_passed = 0
        self._checkpoint: Checkpoint | _Mark = checkpoint
        self._seen_since_checkpoint: list[str] = []
        self._stock = stock_of(book)
        self._readings: list[_Reading] = []
        self._chains: dict[tuple[int, m.Link | m.Scene, bool], int] = {}
        self._watch = LoopWatch()
        self._announce_page()
        if checkpoint.entry is None:
            self._return_to_table(None)
        else:
            self._arrive(checkpoint.entry)
            self._run()

    @property
    def checkpoint(self) -> Checkpoint:
        """The latest. The entries seen by then are worked out on demand, as copying them costs more than a turn."""
        if not isinstance(self._checkpoint, Checkpoint):
            page, entry, values, spent = self._checkpoint
            seen = self.memory.seen.difference(self._seen_since_checkpoint)
            self._checkpoint = Checkpoint(page, entry, Memory(values, seen, spent))
        return self._checkpoint

    def _pass_checkpoint(self, entry: m.Entry | None) -> None:
        self._checkpoint = self.page, entry, self.memory.values.copy(), self.memory.spent.copy()
        self._seen_since_checkpoint = []
        self.checkpoints_passed += 1

    def question(self) -> e.Question | None:
        asking = self.asking
        if type(asking) is m.Choose:
            return self._stock.question(asking, *self.offers)
        match asking:
            case m.Page():
                question = self._stock.question(asking, *self.offers)
                if self.book.board is None:
                    return question
                return e.Question("action", question.id, "", question.answers, question.costs, *self._happenings())
            case m.Test():
                prompt = f"{'opposed ' * asking.opposed}{asking.attribute} {self.memory.number(asking.difficulty)}"
                prompt += f", by {self._word(asking.by)}" if asking.by else ""
                return e.Question("test", asking.key, prompt, ("pass", "fail"))
            case m.Roll():
                totals = tuple(range(asking.dice, asking.dice * asking.sides + 1))
                return e.Question("roll", asking.key, f"{asking.dice}d{asking.sides}", totals)
            case m.Riddle():
                return e.Question("riddle", asking.key, asking.prompt, ())
            case m.Ask():
                answers = table_answers(self.book.variable_by_id[asking.variable])
                return e.Question("table", asking.key, wording.question(asking, self.book), answers)
            case m.Each():
                prompt = f"{self._word(asking.over)} Is there {'another' if asking.over.row == EACH else 'one'}?"
                return e.Question("table", asking.key, prompt, ("no", "yes"))
        return None

    def _happenings(self) -> tuple[tuple[str, ...], tuple[bool, ...]]:
        words = [self._word(offer.event) if offer.event else offer.label for offer in self.offers]
        return tuple(words), tuple([offer.reports for offer in self.offers])

    def _word(self, phrase: m.Phrase) -> str:
        return wording.word(phrase, self.book, self.memory)

    def arm_for(self, answer: str | int) -> tree.AnyArm | None:
        """Where a legal answer leads; None if no arm is written for it."""
        asking = self.asking
        if type(asking) is m.Choose or type(asking) is m.Page:
            for offer in self.offers:
                if offer.label == answer:
                    return offer
        match asking:
            case m.Test():
                return asking.passed if answer == "pass" else asking.failed
            case m.Roll():
                return next(arm for arm in asking.arms if arm.low <= int(answer) <= arm.high)
            case m.Riddle():
                said = squeeze(str(answer))
                return next((arm for arm in asking.answers if squeeze(arm.text) == said), asking.otherwise)
            case m.Ask():
                return m.Arm((guessed(asking, answer),), asking.at)
            case m.Each():
                forget = m.Expire("guess", asking.at)  # The answers so far were about someone else.
                again = (asking,) if asking.over.row == EACH else ()
                return m.Arm((forget, *asking.arm.body, *again), asking.at) if answer == "yes" else None
        raise AssertionError(f"{answer!r} is no legal answer")

    def take(self, arm: tree.AnyArm | None) -> None:
        """Answers the pending question, and plays on to the next."""
        asked, self.asking, self.events, self.false_assertions = self.asking, None, [], []
        self._watch.jumps, self._watch.lap = 0, {}
        if type(arm) is m.Offer:
            if arm.cost:
                self._assign(arm.cost.variable, int(self.memory.values[arm.cost.variable]) - arm.cost.amount)
            if arm.once:
                self.memory.spent[arm.once.key] = arm.once.per
            if type(asked) is m.Page:
                self._expire("guess")
                self._readings.append(_Reading(arm, False, [], 0))
        self._enter(arm)
        self._run()

    def _run(self) -> None:
        """The commonest statements are told apart here, where that is cheapest."""
        readings, steps = self._readings, limits.STEPS_WITHOUT_A_QUESTION
        while self.asking is None and readings:
            if (steps := steps - 1) < 0:
                self._stop_looping(for_ever=False)
            elif not (reading := readings[-1]).blocks:
                readings.pop()
                if not readings:
                    self._run_out(reading.routine)
            elif (statement := next(reading.blocks[-1], None)) is None:
                reading.blocks.pop()
            elif type(statement) is m.Prose:
                if paragraph := self._stock.paragraphs[statement] or prose.render(
                    statement, self.book, self.memory, reading.first_time
                ):
                    self.events.append(paragraph)
            elif type(statement) is m.Link:
                self._follow(statement, reading)
            elif type(statement) is m.Choose:
                self._choose(statement, reading)
            elif type(statement) is m.Put:
                self._assign(statement.variable, statement.value)
            elif type(statement) is m.Store:
                self._store(statement)
            else:
                self._execute(statement, reading)

    def _choose(self, choose: m.Choose, reading: _Reading) -> None:
        self.offers = self._on_offer(choose.options, reading.first_time)
        if self.offers:
            self.asking = choose
        elif choose.otherwise:
            self._enter(choose.otherwise)
        else:
            message = f"a `choose` in {name_of(reading.routine)} has no option left to offer"
            self._finish(e.Stuck("dead-end", message, choose.at))

    def _execute(self, statement: m.Statement, reading: _Reading) -> None:
        memory, first_time = self.memory, reading.first_time
        match statement:
            case m.If():
                holding = (branch for branch in statement.branches if memory.holds(branch.condition, first_time))
                self._enter(next(holding, statement.otherwise))
            case m.Test() | m.Roll() | m.Riddle() | m.Each(asks=True):
                self.asking = statement
            case m.Stop():
                reading.blocks.clear()
            case m.End():
                self._finish(e.Ending(statement.result, statement.title))
                self.at_the_ending = memory.copy()
                if statement.then:
                    self._turn_to(statement.then)
            case m.Assert():
                if not memory.holds(statement.condition, first_time):
                    self.false_assertions.append(statement)
            case m.Note():
                self.events.append(e.Direction(statement.text))
            case m.Picture():
                self.events.append(e.Image(statement.path, statement.description))
            case m.Cue():
                self.events.append(e.Signal(statement.name))
            case _:
                self._execute_for_the_board(statement, reading)

    def _execute_for_the_board(self, statement: m.Statement, reading: _Reading) -> None:
        match statement:
            case m.Do():
                self._direct(statement.effect)
            case m.Each():
                self._direct(statement.over)
                self._enter(statement.arm)
            case m.Ask():
                if self.memory.values[statement.variable] == starting_value(
                    self.book.variable_by_id[statement.variable]
                ):
                    self.asking = statement
            case m.Scene():
                chain = self._chain(reading, statement)
                self._readings.append(
                    _Reading(reading.routine, reading.first_time, [iter(statement.arm.body)], chain, True)
                )
            case m.Expire():
                self._expire(statement.lifetime)
            case m.Depart() if (destination := str(self.memory.values[m.DESTINATION])) in self.book.page_of:
                self._turn_to(destination)

    def _direct(self, effect: m.Phrase) -> None:
        self.events.append(e.Effect(effect.row, wording.sentence(effect, self.book, self.memory)))
        self._expire("guess")

    def _enter(self, arm: tree.AnyArm | None) -> None:
        if arm is not None:
            self._readings[-1].blocks.append(iter(arm.body))

    def _store(self, statement: m.Store) -> None:
        counter = self.book.variable_by_id[statement.variable]
        assert isinstance(counter, m.Counter)
        value = self.memory.number(statement.value)
        if statement.verb != "set":
            value = int(self.memory.values[counter.id]) + (value if statement.verb == "raise" else -value)
        self._assign(counter.id, clamped(counter, value))

    def _assign(self, variable: str, value: Held) -> None:
        if self.memory.values[variable] != value:
            self.memory.values[variable] = value
            if change := self._stock.change(variable, value):
                self.events.append(change)

    def _on_offer(self, offers: tuple[m.Offer, ...], first_time: bool) -> list[m.Offer]:
        memory, open_offers = self.memory, []
        for offer in offers:
            if (offer.once and offer.once.key in memory.spent) or (offer.cost and not self._can_pay(offer.cost)):
                continue
            if offer.condition is None or memory.holds(offer.condition, first_time):
                open_offers.append(offer)
        return open_offers

    def _can_pay(self, cost: m.Cost) -> bool:
        counter = self.book.variable_by_id[cost.variable]
        assert isinstance(counter, m.Counter)
        return int(self.memory.values[counter.id]) - cost.amount >= counter.low

    def _follow(self, link: m.Link, reading: _Reading) -> None:
        entry = self.book.entry_by_id[link.entry]
        if link.verb == "read":
            self._begin(entry, self._chain(reading, link))
            # Only a jump can close a loop, since a cycle of reads doesn't compile.
            self._watch.lap[entry.id] = None
        elif link.verb == "goto":
            self._readings.pop()
            self._begin(entry, reading.pending_reads, reading.is_scene)
            self._watch_for_loop(entry)
        elif self.page.defers and not link.at_once:
            if self.memory.values[m.DESTINATION] not in self.book.page_of:
                self.memory.values[m.DESTINATION] = entry.id
            while len(self._readings) > 1 and not self._readings[-1].is_scene:
                self._readings.pop()
            self._readings[-1].blocks.clear()
        else:
            self._turn_to(entry.id)

    def _chain(self, reading: _Reading, call: m.Link | m.Scene) -> int:
        return self._chains.setdefault((reading.pending_reads, call, reading.first_time), len(self._chains) + 1)

    def _watch_for_loop(self, entry: m.Entry) -> None:
        watch = self._watch
        watch.jumps += 1
        if watch.jumps >= JUMPS_BEFORE_WATCHING:
            begun = self._readings[-1]
            if watch.repeats(entry.id, (begun.pending_reads, begun.first_time), self.memory):
                self._stop_looping(for_ever=True)
                return
        watch.lap[entry.id] = None

    def _turn_to(self, id: str) -> None:
        entry = self.book.entry_by_id[id]
        self._readings.clear()
        self.page = self.book.page_of[id]
        self._announce_page()
        self._expire("visit")
        self._pass_checkpoint(entry)
        self._arrive(entry)
        self._watch_for_loop(entry)

    def _announce_page(self) -> None:
        if opening := self._stock.openings[self.page]:
            self.events.append(opening)

    def _expire(self, lifetime: m.Lifetime) -> None:
        ended = ENDS_WITH[lifetime]
        values = self.memory.values
        for variable, value in self._stock.starts[lifetime].items():
            if values[variable] != value:
                self._assign(variable, value)
        if self.memory.spent and lifetime != "guess":
            self.memory.spent = {key: per for key, per in self.memory.spent.items() if per not in ended}
        if "game" in ended:
            self._checkpoint = self.checkpoint  # It can't be worked out once what was seen is forgotten.
            self.memory.seen = set()

    def _arrive(self, entry: m.Entry) -> None:
        self._begin(entry, 0)
        self._readings[-1].blocks.append(iter(self.page.arrival))

    def _begin(self, entry: m.Entry, pending_reads: int, is_scene: bool = False) -> None:
        first_time = entry.id not in self.memory.seen
        self._readings.append(_Reading(entry, first_time, [iter(entry.body)], pending_reads, is_scene))
        if first_time:
            self.memory.seen.add(entry.id)
            self._seen_since_checkpoint.append(entry.id)
        if beginning := self._stock.beginnings[entry]:
            self.events.append(beginning)

    def _run_out(self, routine: tree.Routine) -> None:
        upkeep = self.book.entry_by_id.get(self.page.upkeep or "")
        if upkeep is None or routine is upkeep:
            self._return_to_table(routine)
        else:
            self._begin(upkeep, 0)

    def _return_to_table(self, ran_out: tree.Routine | None) -> None:
        self.offers = self._on_offer(self.page.actions, False)
        if self.offers:
            self.asking = self.page
            self._pass_checkpoint(None)
        else:
            cause = f"{name_of(ran_out)} ran out, and " if ran_out else ""
            message = f"{cause}page `{self.page.id}` has no action left to offer"
            self._finish(e.Stuck("dead-end", message, (ran_out or self.page).at))

    def _stop_looping(self, for_ever: bool) -> None:
        # Players need to read the loop once, not every lap that it took to notice.
        begun: set[str] = set()
        for index, event in enumerate(self.events):
            if isinstance(event, e.EntryBegun):
                if event.entry in begun and event.entry in self._watch.lap:
                    del self.events[index:]
                    break
                begun.add(event.entry)
        self._finish(e.Stuck("loop", self._watch.message(for_ever), self._readings[-1].routine.at))

    def _finish(self, event: e.Ending | e.Stuck) -> None:
        self._readings.clear()
        self.events.append(event)


def table_answers(guess: m.Variable) -> tuple[str, ...] | tuple[int, ...]:
    if isinstance(guess, m.Counter):
        return tuple(range(guess.low + 1, guess.high + 1))
    return guess.values[1:] if isinstance(guess, m.State) else ()


def guessed(ask: m.Ask, answer: str | int) -> m.Put | m.Store:
    if isinstance(answer, str):
        return m.Put(ask.variable, answer, ask.at)
    return m.Store("set", ask.variable, m.Number(answer), ask.at)

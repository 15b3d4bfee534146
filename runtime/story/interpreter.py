"""Runs the compiled book from one question to the next."""

from typing import NamedTuple

from bookc.runtime import limits
from bookc.runtime.messages import events as e
from bookc.runtime.messages import labels, wording
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.memory import ENDS_WITH, Held, Memory
from bookc.runtime.story.checkpoints import Checkpoint, Trail
from bookc.runtime.story.linker import linked_book, opening
from bookc.runtime.story.loops import LoopWatch
from bookc.runtime.story.questions import Asking, Wait
from bookc.runtime.story.steps import Read, Scene, Step


class Caller(NamedTuple):
    """A reading that waits for a `read` or a scene to run out."""

    routine: tree.Routine | None
    first_time: bool
    call: Read | Scene
    chain: int
    """Stands for this caller and all that wait for it, so that two chains compare at once."""


class Interpreter:
    """The state of one play, and the moves that its steps are made of. steps.py and questions.py have the steps."""

    def __init__(self, book: m.Book, checkpoint: Checkpoint) -> None:
        self.book, self.linked = book, linked_book(book)
        self.page = checkpoint.page
        self.memory = checkpoint.memory.copy()
        self.trail = Trail(checkpoint)
        self.events: list[e.Event] = []
        self.waiting: Wait | None = None
        self.asking: Asking | None = None
        """What `waiting` was made from."""
        self.offers: tuple[m.Offer, ...] = ()
        self.false_assertions: tuple[m.Assert, ...] = ()
        """Since the last answer. Play ignores them; the proof checks its witnesses against them."""
        self.ended_by: m.End | None = None
        """The latest ending, as it was written."""
        self.at_the_ending: Memory | None = None
        """As things stood at the latest ending, before a campaign went on."""
        self.routine: tree.Routine | None = None
        """What is being read; None at the table, and when play is over."""
        self.first_time = False
        self.callers: list[Caller] = []
        self.watch = LoopWatch()
        self._chains: dict[tuple[int, Step, bool], int] = {}
        self._allowance = range(limits.STEPS_WITHOUT_A_QUESTION)
        if opened := self.page_opened():
            self.events.append(opened)
        if checkpoint.entry is None:
            self.linked.tables[self.page].run(self)
        else:
            arrival = self.linked.arrivals[checkpoint.entry.id]
            arrival.start.begin(self)
            self._run(arrival.first)

    # For whoever answers

    @property
    def checkpoint(self) -> Checkpoint:
        """The latest."""
        return self.trail.checkpoint(self.memory)

    def page_opened(self) -> e.PageOpened | None:
        """With its title as it reads now."""
        page = self.page
        return e.PageOpened(page.id, self.filled(page.parts)) if page.parts else opening(page)

    def question(self) -> e.Question | None:
        """Its answers are the labels as they were written."""
        return self.waiting.question(self) if self.waiting else None

    def arm_for(self, answer: str | int) -> tree.AnyArm | None:
        """Where a legal answer leads; None if no arm is written for it."""
        assert self.waiting is not None
        return self.waiting.arm_for(self, answer)

    def take(self, arm: tree.AnyArm | None) -> None:
        """Answers the pending question, and plays on to the next."""
        waiting, watch = self.waiting, self.watch
        assert waiting is not None
        self.waiting = self.asking = None
        self.events, self.false_assertions = [], ()
        watch.jumps, watch.lap = 0, []
        self.trail.answers += 1
        self._run(waiting.arms[arm])

    def _run(self, step: Step) -> None:
        for _ in self._allowance:
            if (following := step.run(self)) is None:
                return
            step = following
        self.stop_looping(for_ever=False)

    # For the steps

    def filled(self, parts: m.LabelParts) -> str:
        return labels.filled(parts, self.book, self.memory.values)

    def assign(self, variable: str, value: Held) -> None:
        values = self.memory.values
        if (before := values[variable]) != value:
            values[variable] = value
            self.trail.overwritten.setdefault(variable, before)
            if change := self.linked.changes[variable, value]:
                self.events.append(change)

    def expire(self, lifetime: m.Lifetime) -> None:
        ended = ENDS_WITH[lifetime]
        values = self.memory.values
        for variable, value in self.linked.starts[lifetime].items():
            if values[variable] != value:
                self.assign(variable, value)
        if self.memory.spent and lifetime != "guess":
            self.memory.spent = {key: per for key, per in self.memory.spent.items() if per not in ended}
        if "game" in ended:
            self.trail.checkpoint(self.memory)  # It can't be worked out once what was seen is forgotten.
            self.memory.seen = set()

    def on_offer(self, offers: tuple[m.Offer, ...], first_time: bool) -> tuple[m.Offer, ...]:
        memory, open_offers = self.memory, []
        for offer in offers:
            if (offer.once and offer.once.key in memory.spent) or (offer.cost and not self._can_pay(offer.cost)):
                continue
            if offer.condition is None or memory.holds(offer.condition, first_time):
                open_offers.append(offer)
        return tuple(open_offers)

    def _can_pay(self, cost: m.Cost) -> bool:
        counter = self.book.variable_by_id[cost.variable]
        assert isinstance(counter, m.Counter)
        return int(self.memory.values[counter.id]) - cost.amount >= counter.low

    def leave_to_the_table(self, job: m.Do | m.Each, then: Step) -> Step | None:
        self._direct(job.effect if isinstance(job, m.Do) else job.over)
        self.expire("guess")
        return then

    def _direct(self, effect: m.Phrase) -> None:
        if said := wording.sentence(effect, self.book, self.memory):
            self.events.append(e.Effect(effect.row.id, said))

    @property
    def chain(self) -> int:
        return self.callers[-1].chain if self.callers else 0

    def call(self, call: Read | Scene) -> None:
        chain = self._chains.setdefault((self.chain, call, self.first_time), len(self._chains) + 1)
        self.callers.append(Caller(self.routine, self.first_time, call, chain))

    def come_back(self) -> Step:
        self.routine, self.first_time, call, _ = self.callers.pop()
        return call.then

    def turn_to(self, id: str) -> Step | None:
        arrival = self.linked.arrivals[id]
        self.callers.clear()
        self.page = arrival.page
        told = len(self.events)
        self.expire("visit")
        # The page is told of first, but its title shows what the new visit begins with.
        if opened := self.page_opened() if arrival.page.parts else arrival.opening:
            self.events.insert(told, opened)
        self.trail.restart(arrival.page, arrival.start.entry, self.memory)
        return arrival.first if arrival.start.run(self) else None

    def stop_looping(self, for_ever: bool) -> None:
        # Players need to read the loop once, not every lap that it took to notice.
        begun, lap = set[str](), set(self.watch.lap)
        for index, event in enumerate(self.events):
            if isinstance(event, e.EntryBegun):
                if event.entry in begun and event.entry in lap:
                    del self.events[index:]
                    break
                begun.add(event.entry)
        assert self.routine is not None
        self.finish(e.Stuck("loop", self.watch.message(for_ever), self.routine.at))

    def finish(self, event: e.Ending | e.Stuck) -> None:
        self.callers.clear()
        self.routine, self.first_time = None, False
        self.events.append(event)

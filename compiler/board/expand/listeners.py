"""A story's trigger as core statements."""

from dataclasses import dataclass, replace
from functools import cached_property

from bookc.compiler.board.draft import event_of, label_of, runs_mid_test
from bookc.compiler.board.expand.builder import Builder
from bookc.compiler.board.expand.rewrite import Rewriter
from bookc.compiler.demands import FIRED
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row


@dataclass(eq=False)
class Listener:
    """One that listens on many pages is the same nodes on each, so the proof judges its arms once, over all."""

    trigger: m.Trigger
    rewriter: Rewriter
    key: str
    """Names its `once` mark, in saves too."""
    active: m.Condition | None = None
    """When its card or its encounter is in play."""
    owner: str = ""
    """Its card's id, if it is a card's."""

    @property
    def event(self) -> m.Phrase:
        return event_of(self.trigger)

    @property
    def label(self) -> str:
        return label_of(self.trigger)

    @cached_property
    def _make(self) -> Builder:
        return Builder(self.trigger.at)

    @cached_property
    def _mark(self) -> str | None:
        if runs_mid_test(self.trigger):
            return None
        return self.trigger.per and self.rewriter.story.hidden.flag(
            FIRED + self.key, self.trigger.per, self.rewriter.page, self.trigger.at
        )

    def _table_mark(self, row: Row) -> list[m.Phrase]:
        """The table keeps the `once` of a trigger that it runs."""
        if self._mark or not self.trigger.per:
            return []
        phrase = self._make.phrase(row, mark=f"{self.rewriter.page}/{self.key}", per=self.trigger.per)
        return [replace(phrase, text=f"{row.name} {self.key}".replace("'", " again"))]

    @cached_property
    def earlier_critical(self) -> str | None:
        """A flag, for a trigger that could miss a visit's first Critical and so be left to hear of a later one."""
        header = self.trigger.header
        may_miss = self.active or self.trigger.per != "visit" or any(map(header.get, ("if", "optional", "paid")))
        if self.event.row is not v.events.CRITICAL or header.get("repeat") or not may_miss:
            return None
        return self.rewriter.story.hidden.flag("critical revealed", "visit")

    @cached_property
    def listening(self) -> m.Condition:
        flags = filter(None, (self._mark, self.earlier_critical))
        return self._make.all_of([self.active, *map(self._make.is_clear, flags)])

    @cached_property
    def _story_cost(self) -> m.Cost | None:
        story, paid = self.rewriter.story, self.trigger.header.name("paid")
        is_the_storys = isinstance(story.variables.get(paid), m.Counter) and paid not in story.draft.table_keeps
        return m.Cost(self.trigger.header.number("cost") or 0, paid) if is_the_storys else None

    @cached_property
    def _condition(self) -> m.Condition:
        written, cost = self.trigger.header.get("if"), self._story_cost
        assert written is None or isinstance(written, m.Condition)
        payable = self.rewriter.payable(cost, self._make) if cost else None
        return self._make.all_of([*self._table_mark(v.directions.UNUSED), written, payable])

    @cached_property
    def could_fire(self) -> m.Condition:
        """As far as the story knows, and may let on."""
        guesses = self.rewriter.guesses
        if guesses.reads_a_secret(self._condition):
            return self.listening
        return self._make.all_of([self.listening, guesses.at_best(self._condition)])

    @property
    def _way_to_pay(self) -> Row:
        """A plain `lose` knows no colors, and sets off no `on spend`."""
        story, paid = self.rewriter.story, self.trigger.header.name("paid")
        color, kind = v.hands.color_and_kind(paid)
        is_of_the_hand = kind and paid not in story.variables and paid not in story.draft.cards
        is_told_apart = color or v.events.SPEND in story.draft.rows_used
        return v.directions.PAY if is_of_the_hand and is_told_apart else v.effects.LOSE

    @cached_property
    def _body(self) -> m.Block:
        header, make = self.trigger.header, self._make
        paying = (
            [make.direct(self._way_to_pay, amount=header.get("cost"), thing=header.name("paid"))]
            if header.get("paid")
            else []
        )
        marking = [make.put(self._mark)] if self._mark else []
        marking += [m.Do(phrase, make.at) for phrase in self._table_mark(v.directions.USE_UP)]
        return (*marking, *self.rewriter.block((*paying, *self.rewriter.draft.told(self.trigger))))

    @cached_property
    def statements(self) -> m.Block:
        """Runs it, if it is due."""
        make, body, header = self._make, self._body, self.trigger.header
        if self.event.row != v.events.ACTION and (header.get("optional") or header.get("paid")):
            offer = make.direct(v.directions.OFFER, cost=header.get("cost"), paid=header.name("paid"))
            body = (
                offer,
                make.choose(
                    f"{self.rewriter.page}/{self.key}", [make.offer("Yes", None, *body), make.offer("No", None)]
                ),
            )
        asks, condition = self.rewriter.asked(self._condition, self.listening)
        branch = m.Branch(
            make.all_of([self.listening, condition]), (m.Scene(make.arm(*body), make.at),), self.trigger.at
        )
        return (*asks, m.If((branch,), None, make.at))

    def action(self, within_reach: m.Condition) -> m.Offer:
        """Offered while the story's part of its condition holds. The table's part is asked once it is taken."""
        condition = self._make.all_of([self.listening, self.rewriter.guesses.at_best(self._condition), within_reach])
        paid = [argument for argument in self.trigger.header.arguments if argument.name in ("cost", "paid")]
        event = replace(self.event, arguments=(*self.event.arguments, *paid))
        # Written on a page, it is judged as this offer; on every page, as the one branch that they share.
        at = self.trigger.at if self.rewriter.map_state else self._make.at
        return m.Offer(self.label, None, None, condition, self.statements, at, event)

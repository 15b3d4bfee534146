"""Keeps a page's offers in the order of a turn, so that neither its start nor its end can be passed over."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from bookc.compiler.board.draft import DraftPage
from bookc.compiler.board.expand.builder import Builder, is_true
from bookc.compiler.board.expand.causes import kind_of
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.vocabulary.chains import DUE, ENDING, PHASES, TURN, TURN_END, TURN_START, UNDER_WAY, UNTRACKED

if TYPE_CHECKING:
    from bookc.compiler.board.expand.chains import ReportedEvent
    from bookc.compiler.board.expand.story import Story

_IN_A_TURN = (
    "action", "task", "threat", "totem", "search", "scavenge", "communicate", "repair", "nest", "act", "round end",
)  # fmt: skip
"""No effect brings these about."""
_ON_ARRIVING = ("reach", "objective", "insight")
_AT_ANY_TIME = ("gain", "lose", "inner child", "failure", "campaign lost", "game lost", "test", "roll", "draw", "spend")
"""The rules can bring these about ahead of a turn's start, as a page opens, a figure comes back or a body tests."""


class TurnOrder:
    """A page that has no trigger for a turn's start, and only plain ones for its end, keeps no track of turns."""

    def __init__(self, story: "Story", page: DraftPage, reports: list["ReportedEvent"]) -> None:
        self.story, self.page, self.make = story, page, Builder(page.at)
        self._starts = [each for each in reports if each.kind == TURN_START]
        self._ends = [each for each in reports if each.kind == TURN_END and each.label != TURN_END]
        self._plain_end = next((each for each in reports if each.label == TURN_END), None)
        self.is_kept = bool(self._starts or self._ends)
        if self.is_kept:
            story.hidden.variables.setdefault(TURN, m.State(TURN, PHASES, "visit", story.hidden.at))

    def enter(self, phase: str) -> list[m.Statement]:
        return [self.make.put(TURN, phase)] if self.is_kept else []

    def arrival(self) -> list[m.Statement]:
        return self.enter(DUE) if self._starts else []

    def next_turn(self) -> list[m.Statement]:
        return self.enter(DUE if self._starts else UNTRACKED)

    def calm(self) -> list[m.Statement]:
        """For the top of a report that the rules make only when nothing else is waiting to be reported."""
        return [self.make.put(self.story.causes.stirred, False)] if self._starts else []

    def upkeep(self, announced: m.Condition | None) -> list[m.Statement]:
        """Nobody has to report a start at which no trigger could fire."""
        make = self.make
        could_fire = make.any_of(
            [*(each.matters for each in self._starts if each.listeners), *filter(None, [announced])]
        )
        if not self._starts or is_true(could_fire):
            return []
        return [make.when(make.all_of([make.equals(TURN, DUE), make.negation(could_fire)]), *self.enter(UNTRACKED))]

    def gated(self, offer: m.Offer, kind: str, is_paused: m.Condition | None) -> m.Offer:
        if not self.is_kept:
            return offer
        make, condition = self.make, offer.condition
        if offer.label == TURN_END:
            condition = self._end_matters()
        gate = self._gate(offer, kind)
        if gate and is_paused and kind in (TURN_START, TURN_END):
            gate = make.any_of([gate, is_paused])
        if offer.label == TURN_START:
            return replace(offer, condition=make.any_of([make.equals(TURN, DUE), make.all_of([condition, gate])]))
        return replace(offer, condition=make.all_of([condition, gate])) if gate or offer.label == TURN_END else offer

    def _end_matters(self) -> m.Condition:
        assert self._plain_end is not None
        reasons = [each.condition for each in (self._plain_end, *self._ends)]
        return self.make.any_of([*reasons, *([self.make.equals(TURN, ENDING)] if self._ends else [])])

    @cached_property
    def _in_a_turn(self) -> tuple[str, ...]:
        draft = self.story.draft
        moves = self.story.causes.moves_anywhere or any(
            do.effect.row in v.effects.MOVES for do in draft.effects_on(self.page)
        )
        return *_IN_A_TURN, *(() if moves else _ON_ARRIVING), *(() if draft.game.leaves_one_by_one else ("exit",))

    def _gate(self, offer: m.Offer, kind: str) -> m.Condition | None:
        make, causes = self.make, self.story.causes
        has_started = make.differs(TURN, DUE) if self._starts else None
        goes_on = make.differs(TURN, ENDING) if self._ends else None
        if kind == TURN_START:
            owes_its_end = make.all_of([make.equals(TURN, UNDER_WAY), self._end_matters()])
            return make.all_of([goes_on, make.negation(owes_its_end)])
        if offer.label == TURN_END:
            return has_started
        if kind in (TURN_END, *self._in_a_turn):
            return make.all_of([has_started, goes_on])
        if has_started is None or kind in _AT_ANY_TIME or causes.cards_stir:
            return None
        return make.any_of([has_started, make.is_set(causes.stirred)])


def kind_reported_by(offer: m.Offer) -> str:
    assert offer.event is not None
    return kind_of(offer.event.phrases("event")[0] if offer.event.row == v.directions.BEFORE else offer.event)

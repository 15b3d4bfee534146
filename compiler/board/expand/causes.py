"""Which events a body can bring about while it runs, and the flags by which the story remembers that one has.

The story hears of such an event only afterwards, so its `before` triggers may have missed it.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from bookc.compiler.board.draft import event_of, is_story_card, runs_mid_test
from bookc.compiler.board.expand.builder import Builder
from bookc.compiler.board.expand.overlap import Cards
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.row import Row
from bookc.runtime.vocabulary.chains import STIRRED, TURN_START
from bookc.runtime.vocabulary.kinds import effect_row

if TYPE_CHECKING:
    from bookc.compiler.board.expand.story import Story

_HANDING_OVER = (*v.effects.GAINING, v.effects.BECOMES, v.effects.LOSE, v.effects.LOSES)
_OF_FIGURES = ("attack", "hit", "defeat", "move")
_COMES_OF: dict[Row, list[str]] = {
    v.events.ROLL: ["test"],
    v.events.DRAW: ["test", "gain"],
    v.events.CLARITY_ROLL: ["gain"],
}
"""A test between turns draws a hand for itself."""
_OF_THE_PARTY, _OF_ENEMIES = "the party", "enemies"


class Caused(NamedTuple):
    event: str
    side: str = ""
    """Whom it befalls, if that is a figure."""


def kind_of(event: m.Phrase) -> str:
    return event.row.name


def is_before(trigger: m.Trigger) -> bool:
    return bool(trigger.header.get("before"))


def cancels(body: m.Block) -> bool:
    return any(isinstance(each, m.Do) and each.effect.row == v.effects.CANCEL for each in tree.statements(body))


class Causes:
    def __init__(self, story: "Story") -> None:
        self.story, self.draft, self.overlap = story, story.draft, story.overlap
        ordinary = [card for card in self.draft.cards.values() if not is_story_card(card)]
        self.card_triggers = [trigger for card in ordinary for trigger in tree.triggers_of(card)]
        self._ordinary = ordinary
        triggers = list(self.draft.story_triggers())
        self._ahead = [
            trigger for trigger in (*triggers, *self.card_triggers) if is_before(trigger) or runs_mid_test(trigger)
        ]
        heard = {kind_of(event_of(trigger)) for trigger in triggers if not is_before(trigger)}
        heard |= {"defeat"} if self.draft.of_kind("demon") else set()
        self._watched = {
            caused
            for trigger in filter(is_before, triggers)
            if not runs_mid_test(trigger)
            for caused in self.heard_by(event_of(trigger))
            if caused.event in heard
        }
        self._has_turn_starts = any(kind_of(event_of(trigger)) == TURN_START for trigger in triggers)
        self._may_cancel = any(cancels(trigger.body) for trigger in triggers)

    # Flags

    def doubt(self, caused: Caused) -> str:
        """Set once such an event may be reported whose `before` triggers have had their turn, or have missed it."""
        return self.story.hidden.flag(" ".join(filter(None, ("doubt of", *caused, "?"))), "visit")

    @property
    def stirred(self) -> str:
        return self.story.hidden.flag(STIRRED, "visit")

    @cached_property
    def cancelled(self) -> str | None:
        return self.story.hidden.flag("event cancelled ?", "visit") if self._may_cancel else None

    def noted(self, statement: m.Do) -> list[m.Statement]:
        """What goes ahead of one of the story's effects."""
        make, effect = Builder(statement.at), statement.effect
        if effect.row == v.effects.CANCEL and self.cancelled:
            return [make.put(self.cancelled)]
        flags = [self.doubt(each) for each in sorted(self._watched and self._watched & self.of_effects([effect]))]
        flags += [self.stirred] if self._has_turn_starts and self.may_set_something_off(effect) else []
        return list(map(make.put, flags))

    # Analysis

    def heard_by(self, event: m.Phrase) -> list[Caused]:
        kinds = _COMES_OF.get(event.row, [kind_of(event)])
        return self._befalling(kinds, self.overlap.cards_in(event, "whom"))

    def _befalling(self, events: Iterable[str], cards: Cards) -> list[Caused]:
        sides = {_OF_THE_PARTY: self.overlap.party, _OF_ENEMIES: self.overlap.enemies, "figures": self.overlap.others}
        return [
            Caused(event, side)
            for event in events
            for side in ([side for side in sides if cards & sides[side]] if event in _OF_FIGURES else [""])
        ]

    def of_trigger(self, trigger: m.Trigger) -> set[Caused]:
        return self.of_effects(effects_of(trigger))

    def of_effects(self, effects: list[m.Phrase]) -> set[Caused]:
        """With all that `before` triggers may then do."""
        found, waiting, pending = set[Caused](), list(self._ahead), list(effects)
        if any(effect.row == v.effects.ENCOUNTER_CARD for effect in effects):
            blocks = (block for card in self.draft.of_kind("encounter") for block in tree.blocks_of(card))
            pending += (effect for block in blocks for effect in effects_in(block))
        while pending:
            if new := set(self._of_effect(pending.pop())) - found:
                found |= new
                roused = [trigger for trigger in waiting if new.intersection(self.heard_by(event_of(trigger)))]
                waiting = [trigger for trigger in waiting if trigger not in roused]
                pending += (effect for trigger in roused for effect in effects_of(trigger))
        return found

    def _of_effect(self, effect: m.Phrase) -> list[Caused]:
        overlap, events = self.overlap, effect_row(effect).causes
        if effect.row in (v.effects.LOSE, v.effects.LOSES) and effect.name("thing").removeprefix("@") != "life":
            events = ("gain", "lose")
        names = [group.name("what") for slot in ("who", "whom") for group in effect.phrases(slot)] or ["active"]
        # A place stands for those of the party who are on it.
        cards = overlap.maybe_named(names[0]) | (overlap.party if overlap.is_a_place(names[0]) else set())
        # Whatever moves may carry anyone.
        has_riders = effect.row in v.effects.MOVES and any(card.its(v.properties.CARRIES) for card in self._ordinary)
        return self._befalling(events, overlap.maybe_named("this") if has_riders else cards)

    @cached_property
    def card_effects(self) -> list[m.Phrase]:
        return [effect for card in self._ordinary for block in tree.blocks_of(card) for effect in effects_in(block)]

    @cached_property
    def cards_stir(self) -> bool:
        """Whether the table's triggers can cause an event between a page's opening or a turn's end, and a start."""
        early = (TURN_START, "hostile", "cleared", "gain", "lose", "test", "spend")
        triggers = [trigger for trigger in self.card_triggers if kind_of(event_of(trigger)) in early]
        triggers += filter(runs_mid_test, self._ahead)
        return any(self.may_set_something_off(effect) for trigger in triggers for effect in effects_of(trigger))

    def may_set_something_off(self, effect: m.Phrase) -> bool:
        """Anything but a gain or a loss, which may be reported at any time."""
        if effect.row in (v.effects.ENCOUNTER, v.effects.ENCOUNTER_DEMON):
            return bool(effect.phrases("rules"))
        if effect.row is v.effects.ADD_THREAT:
            return v.events.THREAT_PLACED in self.draft.rows_used
        if effect.row not in _HANDING_OVER:
            return not effect_row(effect).inert
        thing = effect.name("thing") or effect.name("status")
        if any(kind_of(event_of(trigger)) in ("gain", "lose") for trigger in self._ahead):
            return True
        if card := self.draft.cards.get(thing):
            return any(
                each.phrase.row == v.standing_rules.BONUS and each.phrase.name("to") == "life" for each in card.features
            )
        return thing not in self.story.variables

    @cached_property
    def moves_anywhere(self) -> bool:
        effects = (*self.card_effects, *(each.effect for each in self.story.effects_anywhere))
        return any(effect.row in v.effects.MOVES for effect in effects)


def effects_in(block: m.Block) -> list[m.Phrase]:
    """With one for each test."""
    doing = (each for each in tree.statements(block) if isinstance(each, m.Do | m.Test))
    return [each.effect if isinstance(each, m.Do) else Builder(each.at).phrase(v.effects.TEST) for each in doing]


def effects_of(trigger: m.Trigger) -> list[m.Phrase]:
    paid = trigger.header.name("paid")
    return [*([Builder(trigger.at).phrase(v.effects.LOSE, thing=paid)] if paid else []), *effects_in(trigger.body)]

"""Whether an encounter is running, and who is in it as far as any trigger cares."""

from typing import TYPE_CHECKING

from bookc.compiler.board.draft import event_of, named
from bookc.compiler.board.expand.builder import Builder
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import fold

if TYPE_CHECKING:
    from bookc.compiler.board.expand.story import Story


class Encounters:
    def __init__(self, story: "Story") -> None:
        self.story, self.draft, self.hidden = story, story.draft, story.hidden
        self.running = self.hidden.flag("encounter running", "visit")
        self.situation = self.draft.builtins["situation"].id
        events = (event_of(trigger) for trigger in self.draft.story_triggers())
        defeated = {named(event.get("whom")) for event in events if event.row == v.events.DEFEAT}
        self.watched = [
            card.id for card in self.draft.of_kind("enemy", "demon") if card.id in defeated or card.kind == "demon"
        ]
        self._sites: dict[m.Do, str] = {}

    def site(self, encounter: m.Do) -> str:
        """The flag that keeps an encounter's own triggers listening."""
        if encounter not in self._sites:
            name = f"in {fold(encounter.effect.text)}"
            while self.hidden.flag(name, "visit") in self._sites.values():
                name += "'"
            self._sites[encounter] = self.hidden.flag(name, "visit")
        return self._sites[encounter]

    def present(self, enemy: str) -> str:
        return self.hidden.flag(f"{enemy} in play", "visit")

    def standing(self, enemy: str) -> str:
        """Set from an encounter that surely holds the enemy until its defeat is reported."""
        return self.hidden.flag(f"{enemy} undefeated", "visit")

    def surely_in(self, effect: m.Phrase) -> list[str]:
        return [
            enemy
            for enemy in (effect.name("demon"), *(force.name("enemy") for force in effect.phrases("forces")))
            if enemy in self.watched
        ]

    def maybe_in(self, effect: m.Phrase) -> list[str]:
        tags = {force.name("tag") for force in effect.phrases("forces")}
        anyone = effect.row in (v.effects.ENCOUNTER_HUNT, v.effects.ENCOUNTER_CARD)

        def could_come(card: m.Card) -> bool:
            listed = card.its(v.properties.TAGS)
            return card.kind == "enemy" and (anyone or bool(listed and tags.intersection(listed.names("tags"))))

        return list(
            dict.fromkeys([*self.surely_in(effect), *(id for id in self.watched if could_come(self.draft.cards[id]))])
        )

    def begin(self, encounter: m.Do) -> list[m.Statement]:
        effect, make = encounter.effect, Builder(encounter.at)
        # A drawn card may be either, and players report it if it is hostile.
        hostile = not effect.get("safe") and effect.row != v.effects.ENCOUNTER_CARD
        flags = [self.running, *map(self.present, self.maybe_in(effect))]
        flags += [self.site(encounter)] if encounter in self.draft.encounter_triggers else []
        flags += map(self.standing, self.surely_in(effect) if hostile else ())
        return [
            *self.story.frame.effect(encounter),
            *map(make.put, flags),
            *(self.turn_hostile(make) if hostile else []),
        ]

    def turn_hostile(self, make: Builder) -> list[m.Statement]:
        raised = self.story.raise_event("hostile", make)
        return [
            *([make.when(make.equals(self.situation, "safe"), *raised)] if raised else []),
            make.put(self.situation, "hostile"),
        ]

    def provoke(self, statement: m.Do) -> m.Statement:
        make = Builder(statement.at)
        return make.when(make.is_set(self.running), statement, *self.turn_hostile(make))

"""A turn of Comanauts, and the game's part in what the shared rules do."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from bookc.runtime import vocabulary as v
from bookc.runtime.games.comanauts import actions, audit, bag, effects, encounters, rolls, vitals
from bookc.runtime.games.comanauts.pieces import Avatar, Dream, DreamSecrets, DreamTable
from bookc.runtime.model.memory import Held as Value
from bookc.runtime.table import turns
from bookc.runtime.table.rules import activation, combat, copies, enemies, hands, inventory, movement
from bookc.runtime.table.scripting import reporting
from bookc.runtime.table.state import modifiers
from bookc.runtime.table.state.attempts import Attempt, Part
from bookc.runtime.table.state.context import ActiveScript, Context, Happening, SkillTest
from bookc.runtime.table.state.decisions import Play
from bookc.runtime.table.state.paused_story import PausedStory
from bookc.runtime.table.state.pieces import Figure, Foe, Token


class ComanautsTable(DreamTable):
    STATE, SECRETS = Dream, DreamSecrets
    EFFECTS, QUERIES = effects.EFFECTS, effects.QUERIES

    def take_turn(self) -> Play[None]:
        avatar = self.active
        if avatar.down:
            yield from movement.rejoin(self, avatar)
            vitals.update_suspicion(self, avatar)
        yield from turns.begin(self, avatar)
        if not avatar.down:
            yield from bag.draw(self, avatar, self.setting("dice_drawn") + modifiers.bonus(self, avatar, "dice"))
            yield from self.settle()
            yield from turns.perform_actions(self, avatar, partial(actions.actions, self, avatar))
        bag.discard(self, avatar.hand)
        yield from self._check_threat()
        yield from turns.end(self, avatar)

    def _check_threat(self) -> Play[None]:
        state = self.state
        self.old_threat = len(state.threat)
        if self.story.hostile:
            if len(state.threat) < self.enemy_cards:
                return
        elif len(state.threat) < self.setting("threat_limit"):
            return
        else:
            self.say("threat", "The threat track is full.", None, "full", len(state.threat))
            self.happen(Happening("threat"))
            yield from self.settle()
        if self.story.hostile:
            yield from self._enemy_turn()
        self.discard_old_threat()
        bag.rebag(self, state.discards)

    def _enemy_turn(self) -> Play[None]:
        state = self.state
        self.say("enemy turn", "The enemies act.")
        for foe in list(state.foes):
            if combat.is_up(self, foe):
                if self.old_threat:
                    self.old_threat -= 1
                    state.discards.append(state.threat.pop(self.old_threat))
                yield from activation.activate(self, foe, self.roll("enemy action"))

    def open_page(self) -> Play[None]:
        state = self.state
        state.tokens += [Token("search", self.serial(), space) for space in self.terrain.marked("search")]
        for avatar in state.heroes:
            if avatar.down:
                avatar.down = False
                vitals.update_suspicion(self, avatar)
            yield from movement.set_down(self, avatar, movement.starts(self))

    def leave_page(self, was_hostile: bool) -> None:
        for foe in list(self.state.foes):
            enemies.remove(self, foe)
        self.leave_text_page()
        if self.state.in_turn:
            turns.pass_on(self)

    def leave_text_page(self) -> None:
        state = self.state
        copies.strip(self, state.shared)
        bag.rebag_all_but_stored(self)
        state.child, state.critical_here, state.fallen = None, False, []

    def step(self, play: Play[None]) -> Play[None]:
        try:
            yield from play
        except vitals.Lost:
            if not (self.story.at_the_table and self.story.page.map):
                self._take_the_story_back()
            self.last_table = None
            self.due.clear()
            copies.strip(self, self.state.loose)
            yield from reporting.tell(self, "game lost")

    def _take_the_story_back(self) -> None:
        """It can hear of a loss only at a map's table, so the body that it is halfway through is undone."""
        assert self.last_table is not None
        checkpoint, moves = self.last_table
        log, self.story = self.story.log, PausedStory(self.book, checkpoint)
        self.story.log = log
        del self.moves[moves:]

    def attend(self) -> Play[bool]:
        if self.state.loss and (yield from reporting.tell(self, "game lost")):
            return True
        if self.state.totems_owed:
            yield from effects.grant_totem(self)
            return True
        return encounters.admit_a_waiting_demon(self)

    def game_over(self) -> None:
        super().game_over()
        self.state.loss, self.state.totems_owed, self.last_table = None, 0, None

    def take_test(self, hero: Avatar, test: SkillTest) -> Play[bool]:
        return rolls.take_test(self, hero, test)

    def can_try(self, hero: Avatar, attribute: str, purpose: str = "") -> bool:
        return rolls.can_try(self, hero, attribute, purpose)

    def defend(self, hero: Avatar, strength: int, attack: Happening) -> Play[bool]:
        return rolls.defend(self, hero, strength, attack)

    def hand_of(self, hero: Avatar) -> list[Part]:
        return rolls.hand_of(hero)

    def discard_from_hand(self, hero: Avatar, part: Part) -> None:
        rolls.discard(self, hero, part)

    def throw(self, color: str = "") -> Part:
        return Part(color or "extra", self.roll("own roll"))

    def take_back(self, attempt: Attempt, part: Part) -> Play[bool]:
        yield from ()
        return rolls.take_back(self, self.state.heroes[attempt.hero.serial], attempt, part.spent)

    def falls_outright(self, figure: Figure) -> bool:
        return not encounters.is_prime(self, figure.card)

    def full_life(self, hero: Avatar) -> int:
        return self.setting("starting_life") + self.facts(hero).number(v.properties.LIFE)

    def fall(self, hero: Avatar) -> Play[None]:
        return vitals.enter_morass(self, hero)

    def foe_defeated(self, foe: Foe, victor: Avatar) -> Play[None]:
        if encounters.is_prime(self, foe.card):
            yield from encounters.win(self, foe, victor)
            return
        if self.index.kind(foe.card) == "enemy":
            self.state.fallen.append(foe.card)
        for thing in list(enemies.loot_of(self, foe)):
            if not victor.down and not self.index.is_the_storys(thing):
                yield from inventory.gain(self, victor, thing, 1, Context())

    def may_remove(self, foe: Foe) -> bool:
        return not encounters.must_be_defeated(self, foe.card)

    def look_around(self, hero: Avatar) -> None:
        bag.meet_child(self, hero)

    def sources(self) -> Iterator[ActiveScript]:
        for avatar in self.standing:
            if avatar.sheet:
                yield ActiveScript(self.index.facts[avatar.sheet].script, avatar, None, avatar.sheet)

    def marks(self, figure: Figure) -> Sequence[str]:
        if not isinstance(figure, Avatar):
            return ()
        return (figure.sheet or "", *["suspicious"] * figure.suspicious)

    def is_counted(self, card: str, holder: Figure | None) -> bool:
        sheet = holder.sheet if isinstance(holder, Avatar) else None
        is_its_own = sheet is not None and card in self.index.facts[sheet].names(v.properties.STARTS_WITH, "cards")
        return not is_its_own and super().is_counted(card, holder)

    def _whose_clarity(self, variable: str, context: Context) -> Avatar | None:
        if variable != self.index.builtins["clarity"] or not self.state.heroes:
            return None
        if isinstance(context.bearer, Avatar):
            return context.bearer
        happening = context.happening
        if happening and happening.attempt and happening.event in v.events.OF_A_HAND:
            return self.state.heroes[happening.attempt.hero.serial]
        return self.active

    def read(self, variable: str, context: Context) -> Value | None:
        return avatar.clarity if (avatar := self._whose_clarity(variable, context)) else None

    def write(self, variable: str, value: Value, context: Context) -> Value | None:
        if (avatar := self._whose_clarity(variable, context)) is None:
            return value
        avatar.clarity = max(0, int(value))
        return None

    def owner_of(self, variable: str, context: Context) -> Figure | None:
        return self._whose_clarity(variable, context)

    def supply_held(self, hero: Avatar, supply: str) -> int:
        if supply == "life":
            return modifiers.life(self, hero) - hero.wounds
        return len(rolls.usable(hero)) if supply == "dice" else hero.suspicious

    def change_supply(self, hero: Avatar, supply: str, amount: int) -> Play[None]:
        if supply == "suspicious":
            hero.suspicious = amount > 0
            self.say("suspicious", f"{self.name(hero)} is {'now' if amount > 0 else 'no longer'} suspicious.", hero)
        elif supply == "life":
            combat.heal(self, hero, amount)
            yield from combat.wound(self, hero, -amount, False, None)
        elif amount > 0:
            if self.terrain.map and not hero.down:
                yield from bag.draw(self, hero, amount)
        else:
            yield from hands.lose(self, hero, supply, -amount)

    def add_threat(self, amount: int) -> None:
        bag.add_threat(self, amount)

    def extras(self) -> dict[str, Any]:
        values = self.story.memory.values
        return {
            "bag": len(self.secrets.bag),
            "signs_left": len(self.secrets.signs),
            "reserves_left": [len(reserves) for reserves in self.secrets.reserves],
            "nexus": effects.nexus(self),
            "insight": values[self.index.builtins["insight"]],
        }

    def miscounts(self) -> Iterator[str]:
        return audit.miscounts(self)

    def mend(self) -> Iterator[str]:
        return audit.mend(self)

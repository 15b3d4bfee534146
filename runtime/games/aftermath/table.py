"""A turn of Aftermath, and the game's part in what the shared rules do."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, ClassVar

from bookc.runtime import vocabulary as v
from bookc.runtime.games.aftermath import (
    actions,
    audit,
    campaign,
    colony,
    deck,
    encounters,
    exits,
    items,
    nesting,
    reveals,
    rewards,
    scavenging,
    skill_tests,
)
from bookc.runtime.games.aftermath.pieces import WHITE, Character, Colony, ColonySecrets, ColonyTable, color, parts_of
from bookc.runtime.model import book as m
from bookc.runtime.model.hidden_ids import hidden_id
from bookc.runtime.model.memory import Held as Value
from bookc.runtime.model.row import Row
from bookc.runtime.registry import CARD_SETTINGS
from bookc.runtime.table import turns
from bookc.runtime.table.rules import activation, attempts, copies, enemies, equipment, hands, inventory, movement
from bookc.runtime.table.scripting import hand_rows, item_effects, reporting, roll_rows
from bookc.runtime.table.scripting.effects import announce
from bookc.runtime.table.state import groups, modifiers
from bookc.runtime.table.state.attempts import Attempt, Part
from bookc.runtime.table.state.context import ActiveScript, Context, Effect, Happening, Query, SkillTest
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.pieces import Figure, Foe, Held, Token
from bookc.runtime.text import bare, fold

_USUAL_LIFE = 3
_SUCCESS = "@frame.success"
"""The destination that `mission succeeds` records."""
_TOO_EASILY_NOTICED = ("big", "noisy")


def _ride(table: ColonyTable, effect: m.Phrase, context: Context) -> None:
    colony.pay(table, "batteries", effect.number("batteries") or 0)
    colony.pay(table, "travel_dial", effect.number("time") or 0)


def _mission_cards(table: ColonyTable, effect: m.Phrase, context: Context) -> Play[None]:
    """They don't wait for the story's body to end, since the Colony Phase is part of it."""
    occurrence = table.happen(Happening(v.events.MISSION_END.name))
    while occurrence.cards:
        yield from occurrence.next_card()


class AftermathTable(ColonyTable):
    STATE, SECRETS = Colony, ColonySecrets
    EFFECTS: ClassVar[Mapping[Row, Effect]] = {
        v.directions.SET_UP: campaign.set_up,
        v.effects.ENCOUNTER: encounters.encounter,
        v.effects.ENCOUNTER_HUNT: encounters.encounter_hunt,
        v.effects.ENCOUNTER_CARD: encounters.encounter_card,
        v.effects.DISCOVER: rewards.discover,
        v.effects.GAIN: rewards.gain,
        v.effects.GAINS: rewards.gain,
        v.effects.LOSE: rewards.lose,
        v.effects.LOSES: rewards.lose,
        v.effects.BANISH: rewards.banish,
        v.directions.COLONY_PHASE: colony.colony_phase,
        v.directions.INFINITE_LIVES: colony.infinite_lives,
        v.directions.RIDE: _ride,
        v.directions.MISSION_CARDS: _mission_cards,
        v.effects.BREAK: items.break_cards,
        v.effects.BREAK_ITEMS: items.break_items,
        v.effects.RAISE_CAP: colony.raise_cap,
        **roll_rows.EFFECTS,
        **hand_rows.EFFECTS,
        **reveals.EFFECTS,
        **item_effects.EFFECTS,
        **dict.fromkeys((v.directions.BEGIN_MISSION, v.directions.MISSION_DONE, v.directions.GOAL_DONE), announce),
    }
    QUERIES: ClassVar[Mapping[Row, Query]] = {
        v.directions.COLONY_LOST: lambda table, query, context: table.state.ruined,
        **roll_rows.QUERIES,
        **hand_rows.QUERIES,
    }

    def take_turn(self) -> Play[None]:
        hero = self.active
        if hero.down and not self.story.hostile:
            yield from self._come_back(hero)
        if is_skipped := hero.space is None:
            self.count_step(self.story.page.at)
            if not self.story.leaving:
                turns.pass_on(self)
                return
        yield from turns.begin(self, hero)
        nests = self.nests_on_leaving = self._nest_was_offered = False
        if hero.space is not None:
            yield from deck.refill(self, hero)
            ending = yield from turns.perform_actions(self, hero, partial(actions.actions, self, hero), self._nesting)
            nests = ending == "nest" or (hero.space is None and self.nests_on_leaving)
        # A turn that ends by a defeat, or before it is safe, had no nest among its endings.
        was_offered = is_skipped or (self._nest_was_offered and not hero.down)
        yield from self._check_threat()
        if (nests or not was_offered) and nesting.can_nest(self) and (nests or (yield from nesting.is_wanted(self))):
            yield from nesting.nest(self)
        yield from turns.end(self, hero)

    def _nesting(self) -> list[Option]:
        self._nest_was_offered = nesting.can_nest(self)
        return [Option("End turn, and nest", "nest")] if self._nest_was_offered else []

    def sits_out(self, hero: Character) -> bool:
        return hero.exited or (hero.down and self.story.hostile)

    def _check_threat(self) -> Play[None]:
        state = self.state
        self.old_threat = len(state.threat)
        if self.story.hostile:
            if state.foes and len(state.threat) >= self.enemy_cards:
                yield from self._enemy_turn()
        elif len(state.threat) >= self.setting("threat_limit"):
            self.say("threat", "The threat track is full.", None, "full", len(state.threat))
            self.happen(Happening("threat"))
            yield from self.settle()
            if not self.story.hostile:
                self.discard_old_threat()

    def _enemy_turn(self) -> Play[None]:
        """Each enemy keeps the threat card that it had as the turn began, even if those above it fall."""
        state = self.state
        self.say("enemy turn", "The enemies act.")
        in_slots = [[foe for foe in state.foes if foe.slot == slot] for slot in range(self.enemy_cards)]
        for foes, card in zip(in_slots, list(state.threat), strict=False):
            for foe in foes:
                yield from activation.activate(self, foe, skill_tests.total([card]))
            if card in state.threat[: self.old_threat]:
                self.old_threat -= 1
                state.threat.remove(card)
                state.discards.append(card)
        self.discard_old_threat()

    def open_page(self) -> Play[None]:
        state, page = self.state, self.story.page.id
        if page not in state.visited:
            state.visited.append(page)
            placed = (scavenging.new_token(self, space) for space in self.terrain.marked("scavenge"))
            state.tokens += [token for token in placed if token]
        for hero in self.standing:
            yield from movement.set_down(self, hero, movement.starts(self))
        yield from self._all_come_back()
        yield from rewards.catch_up(self)

    def _all_come_back(self) -> Play[None]:
        for hero in [hero for hero in self.state.heroes if hero.down]:
            yield from self._come_back(hero)

    def _come_back(self, hero: Character) -> Play[None]:
        yield from movement.rejoin(self, hero)
        if status := self._card_for("defeat_status"):
            yield from inventory.gain_card(self, hero, status)

    def _card_for(self, setting: str) -> str | None:
        name = fold(str(self.index.settings[setting]))
        return next((id for id in self.index.of_kind(CARD_SETTINGS[setting]) if fold(bare(id)) == name), None)

    def leave_page(self, was_hostile: bool) -> None:
        state = self.state
        state.active = state.bookkeeper = (state.bookkeeper + 1) % len(state.heroes)
        encounters.shake_off(self, was_hostile)
        deck.clear_track(self)
        self.abandon_task()
        state.exit, state.calamity_resolved = None, False
        for hero in state.heroes:
            hero.exited = False

    def attend(self) -> Play[bool]:
        state = self.state
        self.close_ranks()
        if self.terrain.map is None:
            return False
        story = self.story.memory.values
        if (
            state.ruined
            and not story[hidden_id("campaign lost")]
            and (yield from reporting.tell(self, "campaign lost"))
        ):
            return True
        if state.routed:
            state.routed = False
            if story[m.DESTINATION] != _SUCCESS and not (yield from reporting.tell(self, "failure")):
                yield from self._all_come_back()
            return True
        return state.exit is not None and (yield from exits.attend(self))

    def game_over(self) -> None:
        super().game_over()
        campaign.put_away(self)

    def figures_for(self, players: int) -> int:
        return max(2, players)

    def other_seatings(self) -> Mapping[str, int]:
        return {"2 players, with two characters each": 4}

    def may_choose(self, option: m.Offer) -> bool:
        rides = [each.effect for each in option.body if isinstance(each, m.Do) and each.effect.row == v.directions.RIDE]
        if not rides:
            return True
        built = [held.card for held in self.state.shared]
        return (
            self._card_for("travel_structure") in built
            and any(self.index.kind(card) == "vehicle" for card in built)
            and colony.can_pay(self, "batteries", rides[0].number("batteries") or 0)
            and colony.can_pay(self, "travel_dial", rides[0].number("time") or 0)
        )

    def take_test(self, hero: Character, test: SkillTest) -> Play[bool]:
        return skill_tests.take_test(self, hero, test)

    def can_try(self, hero: Character, attribute: str, purpose: str = "") -> bool:
        return skill_tests.can_try(self, hero, attribute, purpose)

    def defend(self, hero: Character, strength: int, attack: Happening) -> Play[bool]:
        key = attempts.key_of_defense(attack)
        test = SkillTest(None, strength, "the test to defend", key, "defense", True, True, attack)
        return skill_tests.take_test(self, hero, test)

    def hand_of(self, hero: Character) -> list[Part]:
        return parts_of(sorted(hero.hand))

    def discard_from_hand(self, hero: Character, part: Part) -> None:
        deck.discard(self, hero, [part.spent])

    def throw(self, color: str = "") -> Part:
        return skill_tests.throw(self, color or WHITE)

    def take_back(self, attempt: Attempt, part: Part) -> Play[bool]:
        return deck.take_back(self, self.state.heroes[attempt.hero.serial], part.spent)

    def full_life(self, hero: Character) -> int:
        return self.facts(hero).number(v.properties.LIFE, otherwise=_USUAL_LIFE)

    def wounds(self, figure: Figure) -> int:
        return figure.wounds + (figure.toxic if isinstance(figure, Character) else 0)

    def wound(self, figure: Figure, amount: int, toxic: bool) -> None:
        if toxic and isinstance(figure, Character):
            figure.toxic += amount
        else:
            figure.wounds += amount

    def spare(self, figure: Figure, most_wounds: int) -> None:
        if isinstance(figure, Character):
            figure.toxic = min(figure.toxic, most_wounds)
            most_wounds -= figure.toxic
        super().spare(figure, most_wounds)

    def fall(self, hero: Character) -> Play[None]:
        hero.down, hero.exited, hero.space, hero.wounds, hero.toxic = True, False, None, 0, 0
        copies.strip(self, hero.held, "status", "token")
        colony.turn(self, "defeat_dial", 1)
        if not self.standing:
            self.state.routed = True
            self.say("loss", "Every character is defeated.", None, "defeat")
        yield from ()

    def foe_defeated(self, foe: Foe, victor: Character) -> Play[None]:
        loot = list(enemies.loot_of(self, foe)) if foe.gives_loot else []
        self.close_ranks()
        for thing in loot:
            yield from scavenging.award(self, victor, thing)

    def is_hidden(self, hero: Character) -> bool:
        if hero.space is None or "hiding" not in self.terrain.spaces[hero.space].markers:
            return False
        noticed = any(groups.has(self, hero, tag, Context()) for tag in _TOO_EASILY_NOTICED)
        return not noticed and "hide" not in modifiers.forbidden(self, hero)

    def sources(self) -> Iterator[ActiveScript]:
        cards = self.index.facts
        for hero in self.standing:
            for held in hero.held:
                if (blocks := cards[held.card].powered_blocks) and held.equipped:
                    for index, block in enumerate(blocks):
                        if not items.lacking(held, blocks, index):
                            yield ActiveScript(block.script, hero, held)
        for held in self.state.stores:
            if cards[held.card].slot == "colony":
                yield ActiveScript(cards[held.card].script, None, held)

    def write(self, variable: str, value: Value, context: Context) -> Value | None:
        if variable not in map(self.dial, self.index.game.dials):
            return value
        level = max(0, min(int(value), self.top_of(variable)))
        if level == 0 and variable in map(self.dial, self.index.game.vital_dials) and not self.state.ruined:
            self.state.ruined = True
            self.say("loss", f"The colony's {self.index.title_of(variable)} is gone.", None, bare(variable).lstrip("@"))
        return level

    def activation_cost(self, source: ActiveScript) -> int:
        is_ability = isinstance(source.this, Held) and self.index.kind(source.this.card) == "ability"
        return self.index.facts[source.this.card].number(v.properties.COST) if is_ability and source.this else 0

    def can_activate(self, hero: Character, cost: int) -> bool:
        return skill_tests.total([card for card in hero.hand if color(card) == WHITE]) >= cost

    def activate(self, hero: Character, cost: int) -> Play[None]:
        if cost:
            yield from skill_tests.pay_in_white(self, hero, cost)

    def supply_held(self, hero: Character, supply: str) -> int:
        if supply == "battery":
            return colony.level(self, "batteries")
        return len(hero.hand if supply == "cards" else self._items(hero, supply))

    def _items(self, hero: Character, supply: str) -> list[Held]:
        pile = self.state.broken if supply == "broken_item" else hero.held
        return [held for held in pile if equipment.is_item(self, held)]

    def change_supply(self, hero: Character, supply: str, amount: int) -> Play[None]:
        if supply == "battery":
            colony.turn(self, "batteries", amount)
        elif supply == "cards" and amount > 0:
            yield from deck.draw(self, hero, amount, in_danger=self.terrain.map is not None)
        elif supply == "cards":
            yield from hands.lose(self, hero, supply, -amount)
        elif amount > 0:
            for _ in range(min(amount, len(self.secrets.items) or 1)):
                yield from scavenging.draw_item(self, hero, broken=supply == "broken_item")
        else:
            yield from self._lose_items(hero, supply, -amount)

    def _lose_items(self, hero: Character, supply: str, count: int) -> Play[None]:
        if not (held_now := self.supply_held(hero, supply)):
            lacking = "The party has no broken item" if supply == "broken_item" else f"{self.name(hero)} has no item"
            self.say("none left", f"{lacking} to lose.", hero)
        for _ in range(min(count, held_now)):
            if supply == "broken_item":
                self.state.broken.remove(held := self.draw_from(self._items(hero, supply), "loss"))
                copies.release(self, held)
                self.say("lose", f"The party loses {self.name(held)}, which was broken.", None, held.card)
            elif own := self._items(hero, supply):
                yield from inventory.lose_card(self, hero, self.draw_from(own, "loss"))

    def add_threat(self, amount: int) -> None:
        if self.terrain.map:
            deck.add_threat(self, amount)

    def new_token(self, card: str, space: str) -> Token | None:
        return scavenging.new_token(self, space) if card == "scavenge" else super().new_token(card, space)

    def is_counted(self, card: str, holder: Figure | None) -> bool:
        """Counting a card that has run out makes the supply refuse it."""
        return super().is_counted(card, holder) or rewards.has_run_out(self, card)

    def take_card(self, card: str) -> bool:
        if super().take_card(card):
            return True
        in_the_deck = card in self.secrets.items
        if in_the_deck:
            self.secrets.items.remove(card)
        return in_the_deck

    def put_back(self, card: str) -> None:
        if self.index.kind(card) == "item":
            self.secrets.items.append(card)
        else:
            super().put_back(card)

    def released(self, held: Held) -> None:
        still_held = any(own.card == held.card for hero in self.state.heroes for own in hero.held)
        if held.card in self.state.granted and not still_held:
            self.state.granted.remove(held.card)

    def stow(self, held: Held) -> bool:
        state, kind = self.state, self.index.kind(held.card)
        if kind in rewards.PERSONAL and not held.starting:
            return rewards.grant(self, held)
        if colony.stays_at_home(self, held):
            state.stores.append(held)
        elif kind in ("vehicle", "structure"):
            (state.broken if colony.repair_cost(self, held) else state.shared).append(held)
        else:
            return super().stow(held)
        return True

    def party_cards(self) -> list[list[Held]]:
        """What is broken isn't had."""
        return [self.state.shared, self.state.stores]

    def cards_elsewhere(self) -> Iterator[str]:
        yield from (*self.secrets.items, *(hunter.card for hunter in self.state.hunt))
        yield from (held.card for held in self.state.broken if held.counted)
        yield from (card for card in self.state.banished if card in self.index.copies)

    def forget_elsewhere(self, card: str) -> bool:
        state = self.state
        piles: list[tuple[list[Any], object]] = [(self.secrets.items, card), (state.banished, card)]
        piles += [(state.hunt, hunter) for hunter in state.hunt if hunter.card == card]
        piles += [(state.broken, held) for held in state.broken if held.card == card and held.counted]
        for pile, each in piles:
            if each in pile:
                pile.remove(each)
                return True
        return False

    def refund(self, held: Held) -> str:
        cost = colony.repair_cost(self, held)
        return f"for {colony.price(self, 'repair_dial', cost)}" if cost else ""

    def decline(self, held: Held) -> None:
        colony.pay(self, "repair_dial", -colony.repair_cost(self, held))

    def extras(self) -> dict[str, Any]:
        story, index = self.story.memory.values, self.index
        return {
            "dials": {name: colony.level(self, name) for name in (*index.game.dials, *index.game.purses)}
            | {"clue": story[index.builtins["clue"]]},
            "allowance": story[index.builtins["allowance"]],
            "location": story.get(hidden_id("location")),
            "deck": len(self.secrets.deck),
            "items_left": len(self.secrets.items),
            "goals": [id for id in index.of_kind("character") if story.get(hidden_id(f"goal of {id} complete"))],
        }

    def miscounts(self) -> Iterator[str]:
        return audit.miscounts(self)

    def mend(self) -> Iterator[str]:
        return audit.mend(self)

    def is_off_the_map(self, hero: Character) -> bool:
        return hero.down or hero.exited

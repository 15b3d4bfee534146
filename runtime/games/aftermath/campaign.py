"""Setting a game up, and putting it away."""

from collections import Counter

from bookc.runtime import vocabulary as v
from bookc.runtime.games.aftermath import colony, deck, encounters, rewards, scavenging
from bookc.runtime.games.aftermath.pieces import Character, ColonyTable
from bookc.runtime.model import book as m
from bookc.runtime.table.rules import copies, equipment, inventory
from bookc.runtime.table.state.book_index import STAND_IN
from bookc.runtime.table.state.context import Context
from bookc.runtime.table.state.decisions import Option, Play


def set_up(table: ColonyTable, effect: m.Phrase, context: Context) -> Play[None]:
    state, secrets, index = table.state, table.secrets, table.index
    if not state.games:
        secrets.supply = dict(index.copies)
    for dial in index.game.dials if not state.games else ["time"]:
        state.values[table.dial(dial)] = min(table.setting(f"starting_{dial}"), table.top_of(table.dial(dial)))
    state.games += 1
    state.heroes, state.visited, state.discards, state.encounter_discards = [], [], [], []
    state.added_encounters, state.played = [], []
    state.active = state.bookkeeper = state.turns = 0
    secrets.deck = list(deck.all_cards(table).elements())
    secrets.encounters = list(encounters.all_encounter_cards(table).elements())
    secrets.prizes = scavenging.fresh_prizes(table)
    _make_item_deck(table)
    # Set aside meanwhile, as a character may also start with one of them.
    granted, state.granted = state.granted, []
    yield from _choose_characters(table)
    rewards.hand_back(table, granted)
    yield from colony.outfit(table)


def _make_item_deck(table: ColonyTable) -> None:
    """Starting items stay out of it, and so does whatever a discovery has yet to give."""
    index, supply = table.index, table.secrets.supply
    for card in table.secrets.items:
        supply[card] += 1
    starting = [
        card for id in index.of_kind("character") for card in index.facts[id].names(v.properties.STARTS_WITH, "cards")
    ]
    undiscovered = [id for id in index.of_kind("discovery") if id not in table.state.unpacked]
    unfound = [card for id in undiscovered for card in index.facts[id].names(v.properties.GIVES, "cards")]
    items = [card for card in supply if index.kind(card) == "item" and card not in unfound]
    table.secrets.items = [card for card in items for _ in range(supply[card] - starting.count(card))]
    for card in table.secrets.items:
        supply[card] -= 1
    table.shuffle(table.secrets.items, "item")


def _choose_characters(table: ColonyTable) -> Play[None]:
    index, free = table.index, table.index.of_kind("character")
    for seat in range(table.players):
        choices = [(Option(index.title_of(card), "character", card=card), card) for card in free or [STAND_IN]]
        card = yield from table.ask("character", f"Who is character {seat + 1}?", choices)
        free = [other for other in free if other != card]
        hero = Character(card=card, serial=seat)
        table.state.heroes.append(hero)
        table.say("character", f"Character {seat + 1} is {table.name(hero)}.", hero, card)
        for thing in table.facts(hero).names(v.properties.STARTS_WITH, "cards"):
            if index.is_the_storys(thing):
                continue
            if thing in index.facts:
                _reclaim(table, thing)
                yield from equipment.start_with(table, hero, thing)
            else:
                yield from inventory.gain(table, hero, thing, 1, Context())
        yield from equipment.shed(table, hero)


def _reclaim(table: ColonyTable, card: str) -> None:
    """A starting item comes back to its owner from the colony supply or the broken pile, if it has no other copy."""
    for pile in (table.state.stores, table.state.broken):
        for held in [held for held in pile if held.card == card and held.counted]:
            if not table.secrets.supply[card] and card not in table.secrets.items:
                pile.remove(held)
                table.secrets.supply[card] += 1


def put_away(table: ColonyTable) -> None:
    """Doing it twice changes nothing, so a save that resumes between games can do it again."""
    state = table.state
    rewards.remember(table)
    # Whoever holds a starting item now, it goes back in the box.
    starting = Counter(
        card for hero in state.heroes for card in table.facts(hero).names(v.properties.STARTS_WITH, "cards")
    )
    piles = (*(hero.held for hero in state.heroes), state.broken)
    starting.subtract(held.card for pile in piles for held in pile if held.starting)
    for hero in state.heroes:
        for held in equipment.items(table, hero):
            if not held.starting and starting[held.card] > 0:
                starting[held.card] -= 1
            elif not held.starting:
                hero.held.remove(held)
                held.equipped, held.batteries, held.powered = True, 0, 0
                state.stores.append(held)
        copies.strip(table, hero.held)
        hero.wounds, hero.toxic, hero.down = 0, 0, False
    for pile in (state.stores, state.broken):
        for held in [held for held in pile if held.starting and equipment.is_item(table, held)]:
            pile.remove(held)
            copies.release(table, held)
    # Taking an item from the colony supply costs its repair anyway. What would work from there must be repaired first.
    for held in [held for held in state.broken if equipment.is_item(table, held)]:
        if not colony.stays_at_home(table, held):
            state.broken.remove(held)
            state.stores.append(held)
    for hunter in state.hunt:
        table.put_back(hunter.card)
    copies.strip(table, state.shared, "environment")
    state.hunt, state.routed = [], False

"""Aftermath's part in checking that a table is sound, and in mending one that was saved before an edit."""

from collections import Counter
from collections.abc import Iterator

from bookc.runtime.games.aftermath import deck, encounters, rewards
from bookc.runtime.games.aftermath.pieces import BLACK, CALAMITY, ColonyTable, color
from bookc.runtime.model.book import BETWEEN_GAMES
from bookc.runtime.table.persistence import audit
from bookc.runtime.table.rules import enemies


def miscounts(table: ColonyTable) -> Iterator[str]:
    state = table.state
    if not _action_cards_add_up(table):
        yield "the action cards don't add up"
    if not _encounter_cards_add_up(table):
        yield "the encounter cards don't add up"
    playable = [*(card for hero in state.heroes for card in hero.hand), *(state.task.committed if state.task else ())]
    if any(color(card) in (BLACK, CALAMITY) for card in playable) or (state.task and not state.task.committed):
        yield "a hand or the group task has the wrong cards"
    if any(color(card) != BLACK for card in (*state.threat, *state.unplaced)):
        yield "the threat track has the wrong cards"
    if CALAMITY in state.aside:
        yield "a calamity is set aside"
    if state.cap_raised < 0:
        yield "the population cap has fallen"
    if not all(0 < hunter.figures <= enemies.MOST_IN_A_FORCE for hunter in state.hunt):
        yield "a card in the Hunt has too many figures, or none"


def _action_cards_add_up(table: ColonyTable) -> bool:
    return Counter(deck.cards_in_play(table)) == (+deck.all_cards(table) if table.state.games else Counter())


def _encounter_cards_add_up(table: ColonyTable) -> bool:
    cards = Counter([*table.secrets.encounters, *table.state.added_encounters, *table.state.encounter_discards])
    return not table.state.games or cards == +encounters.all_encounter_cards(table)


def mend(table: ColonyTable) -> Iterator[str]:
    state, secrets, index = table.state, table.secrets, table.index
    yield from _drop_unknown_cards(table)
    known = (*index.facts, *index.variables, *index.game.supplies)
    secrets.prizes = [prize for prize in secrets.prizes if prize.thing in known]
    state.visited = [page for page in state.visited if page in index.page_scripts]
    if state.exit not in table.terrain.spaces:
        state.exit = None
    for hero in state.heroes:
        hero.exited &= not hero.down and (state.exit is not None or table.story.leaving)
    if not state.games:
        return
    for dial in map(table.dial, index.game.dials):
        if int(state.values.get(dial, 0)) > table.top_of(dial):
            state.values[dial] = table.top_of(dial)
            yield f"The book no longer lets {index.title_of(dial)} be so high, so it is now {state.values[dial]}."
    if not _encounter_cards_add_up(table):
        if state.encounter_discards and table.story.page.id not in BETWEEN_GAMES:
            yield "The book's encounter cards aren't those of this save, so they are all back in the deck."
        secrets.encounters, state.encounter_discards = list(encounters.all_encounter_cards(table).elements()), []
        state.added_encounters = []
    if not _action_cards_add_up(table):
        for hero in state.heroes:
            hero.hand = []
        secrets.deck = list(deck.all_cards(table).elements())
        state.discards, state.threat, state.unplaced, state.aside, state.task = [], [], [], [], None
        yield "The book's action cards aren't those of this save, so they are all back in the deck."


def _drop_unknown_cards(table: ColonyTable) -> Iterator[str]:
    state, secrets, index, kind = table.state, table.secrets, table.index, table.index.kind

    def is_item(card: str) -> bool:
        return kind(card) == "item" and card in index.copies

    def in_sight() -> set[str]:
        learned = (card for cards in state.learned.values() for card in cards)
        return {*(each.card for each in state.hunt), *(each.card for each in state.broken), *state.granted, *learned}

    before = in_sight()
    secrets.items = [card for card in secrets.items if is_item(card)]
    state.hunt = [hunter for hunter in state.hunt if kind(hunter.card) == "enemy"]
    state.broken = [held for held in state.broken if is_item(held.card) or kind(held.card) == "vehicle"]
    for held in state.broken:
        held.counted &= is_item(held.card)
    for cards in (state.granted, *state.learned.values()):
        cards[:] = [card for card in cards if kind(card) in rewards.PERSONAL]
    state.learned = {hero: cards for hero, cards in state.learned.items() if hero in index.facts}
    state.unpacked = [card for card in state.unpacked if card in index.facts]
    story = table.story.memory.values
    state.discovered = [card for card in state.discovered if kind(card) == "discovery" and story[card]]
    state.banished = [card for card in state.banished if card in index.facts]
    yield from audit.changed_cards(table, before - in_sight())

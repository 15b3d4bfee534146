"""Encounters: bosses, swarms, the encounter deck and the Hunt."""

from collections import Counter

from bookc.runtime import vocabulary as v
from bookc.runtime.games.aftermath.pieces import ColonyTable, Hunter
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row
from bookc.runtime.table.rules import enemies
from bookc.runtime.table.scripting import scripts
from bookc.runtime.table.state import evaluate
from bookc.runtime.table.state.book_index import encounter_key
from bookc.runtime.table.state.context import Context
from bookc.runtime.table.state.decisions import Play


def _is(table: ColonyTable, card: str, property: Row) -> bool:
    return property in table.index.facts[card].properties


def encounter(table: ColonyTable, effect: m.Phrase, context: Context) -> None:
    if table.terrain.map is None:
        return
    serial, state, drawn = enemies.begin(table, encounter_key(effect), context), table.state, list[Hunter]()
    hunting = {each: each.figures for each in state.hunt}
    table.close_ranks()
    for enemy, tag, count in enemies.forces(table, effect, context):
        for _ in range(count):
            pool = _of_type(table, tag) if tag else [enemy]
            if pool:
                _draw(table, table.draw_from(pool, "enemy"), drawn, serial)
    table.shuffle(drawn, "slot")
    for each in drawn:
        if _enter(table, each, serial, True):
            continue
        if each in hunting:
            state.hunt.append(Hunter(each.card, hunting[each]))
        else:
            table.put_back(each.card)
    enemies.deploy(table, effect, context)
    state.provoked |= not effect.get("safe") and not table.story.hostile


def _of_type(table: ColonyTable, tag: str) -> list[str]:
    hunting = [each.card for each in table.state.hunt if tag in table.index.facts[each.card].tags]
    unknown = _undiscovered(table, v.properties.ADDS_ENEMIES)
    free = [card for card in enemies.of_type(table, tag) if card not in unknown]
    return free or [card for card in hunting if not _is(table, card, v.properties.BOSS)]


def _undiscovered(table: ColonyTable, adds: Row) -> set[str]:
    """The cards that discoveries add, of which none has been retrieved yet."""
    index, unpacked = table.index, table.state.unpacked
    waiting = {card for id in index.of_kind("discovery") for card in index.facts[id].names(adds, "cards")}
    return waiting.difference(card for id in unpacked for card in index.facts[id].names(adds, "cards"))


def _draw(table: ColonyTable, card: str, drawn: list[Hunter], serial: int) -> None:
    """From the supply, or else the Hunt. A swarm that is out already only grows."""
    if _is(table, card, v.properties.SWARM):
        if kin := [foe for foe in table.state.foes if foe.card == card]:
            if len(kin) < enemies.MOST_IN_A_FORCE:
                enemies.enter(table, card, kin[0].slot, serial, 1)
            return
        if same := next((each for each in drawn if each.card == card), None):
            same.figures = min(same.figures + 1, enemies.MOST_IN_A_FORCE)
            return
    if table.take_card(card):
        drawn.append(Hunter(card))
    elif hunter := next((each for each in table.state.hunt if each.card == card), None):
        table.state.hunt.remove(hunter)
        hunter.figures = 1
        drawn.append(hunter)


def _enter(table: ColonyTable, each: Hunter, serial: int, gives_loot: bool) -> bool:
    card, slot = each.card, enemies.free_slot(table)
    if slot is None and _is(table, card, v.properties.BOSS) and gives_loot:
        slot = enemies.displace(table, [foe for foe in table.state.foes if not _is(table, foe.card, v.properties.BOSS)])
    if slot is None:
        return False
    life = 1 if _is(table, card, v.properties.SWARM) else table.index.facts[card].number(v.properties.LIFE, otherwise=1)
    for _ in range(each.figures):
        foe = enemies.enter(
            table, card, slot, serial, len(table.state.heroes) if _is(table, card, v.properties.BOSS) else life
        )
        foe.gives_loot = gives_loot
    return True


def encounter_hunt(table: ColonyTable, effect: m.Phrase, context: Context) -> None:
    if table.terrain.map is None:
        return
    serial, state = enemies.begin(table, encounter_key(effect), context), table.state
    table.say("hunt", "The Hunt catches up." if state.hunt else "Nothing is in the Hunt.", number=len(state.hunt))
    table.shuffle(state.hunt, "slot")
    table.close_ranks()
    while state.hunt and _enter(table, state.hunt[0], serial, False):
        del state.hunt[0]
    enemies.deploy(table, effect, context)
    state.provoked |= not table.story.hostile


def encounter_card(table: ColonyTable, effect: m.Phrase, context: Context) -> Play[None]:
    if table.terrain.map is None:
        return
    state, secrets = table.state, table.secrets
    inner = Context(encounter=enemies.begin(table, encounter_key(effect), context))
    if not secrets.encounters and state.added_encounters:
        secrets.encounters.append(state.added_encounters.pop(0))
    if not secrets.encounters:
        secrets.encounters, state.encounter_discards = state.encounter_discards, []
    if not secrets.encounters:
        return
    card = table.index.facts[table.draw_from(secrets.encounters, "encounter")].card
    state.encounter_discards.append(card.id)
    enemies.begin(table, card.id, inner)
    table.say("encounter", f"Encounter: {card.title}.", None, card.id)
    for paragraph in card.text:
        if isinstance(paragraph, m.Prose):
            evaluate.read_aloud(table, paragraph, inner)
    for setup in card.having(v.properties.SETUP):
        yield from scripts.run(table, setup.body, inner)


def all_encounter_cards(table: ColonyTable) -> Counter[str]:
    index, unknown = table.index, _undiscovered(table, v.properties.ADDS_ENCOUNTERS)
    known = (id for id in index.of_kind("encounter") if id not in unknown)
    return Counter({id: index.facts[id].number(v.properties.COPIES, otherwise=1) for id in known})


def shake_off(table: ColonyTable, hostile: bool) -> None:
    state = table.state
    if hostile:
        state.hunt += [
            Hunter(card, count) for (_, card), count in Counter((f.slot, f.card) for f in state.foes).items()
        ]
        if state.foes:
            table.say("hunt", f"The enemies join the Hunt, which holds {len(state.hunt)}.", number=len(state.hunt))
    for foe in list(state.foes):
        enemies.remove(table, foe, to_the_supply=not hostile)

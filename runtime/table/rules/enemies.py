"""Enemies and the book's own figures, as they come into play and leave it."""

from collections.abc import Iterator

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.table.rules import copies
from bookc.runtime.table.state import evaluate, groups
from bookc.runtime.table.state.context import Context
from bookc.runtime.table.state.pieces import Encounter, Foe, Other
from bookc.runtime.table.state.table import AnyTable

MOST_IN_A_FORCE = 40


def begin(table: AnyTable, key: str, context: Context) -> int:
    """Gives its serial. What an encounter card sets up is all one encounter with that card."""
    serial = context.encounter or table.serial()
    table.state.encounters.append(Encounter(serial, key))
    return serial


def forces(table: AnyTable, effect: m.Phrase, context: Context) -> Iterator[tuple[str, str, int]]:
    """Each force's enemy or tag, and how many of it there are."""
    for force in effect.phrases("forces"):
        count = evaluate.number(table, force.get("amount"), context) * (table.players if force.get("per") else 1)
        yield force.name("enemy"), force.name("tag"), min(count, MOST_IN_A_FORCE)


def of_type(table: AnyTable, tag: str) -> list[str]:
    """One for each free copy that isn't a boss."""
    facts = [table.index.facts[id] for id in table.index.of_kind("enemy")]
    fitting = [each.card.id for each in facts if tag in each.tags and v.properties.BOSS not in each.properties]
    return [id for id in fitting for _ in range(table.secrets.supply[id])]


def free_slot(table: AnyTable) -> int | None:
    taken = {foe.slot for foe in table.state.foes}
    return next((slot for slot in range(table.setting("enemy_slots")) if slot not in taken), None)


def displace(table: AnyTable, lesser: list[Foe]) -> int | None:
    """Frees the lowest slot that one of these is in."""
    slot = max((foe.slot for foe in lesser), default=None)
    for foe in [foe for foe in lesser if foe.slot == slot]:
        table.say("remove", f"{table.name(foe)} makes way.")
        remove(table, foe)
    return slot


def enter(table: AnyTable, card: str, slot: int, encounter: int, life: int) -> Foe:
    """Its card has left the supply. `deploy` puts it on the map."""
    alike = [foe for foe in table.state.foes if foe.card == card]
    for foe in alike:
        foe.number = foe.number or 1
    number = max((foe.number + 1 for foe in alike), default=0)
    foe = Foe(card=card, serial=table.serial(), slot=slot, number=number, encounter=encounter, life=life)
    table.state.foes.append(foe)
    table.state.foes.sort(key=lambda each: each.slot)
    return foe


def deploy(table: AnyTable, effect: m.Phrase | None = None, context: Context | None = None) -> None:
    """Spreads the newcomers over the effect's spaces, or the enemy starts, or else far from the party's start."""
    terrain, foes = table.terrain, table.state.foes
    named = [groups.select(table, at, context or Context()) for at in (effect.phrases("at") if effect else ())]
    starts = groups.spaces_of(table, named[0] if named else ()) or terrain.marked("enemies")
    if not starts:
        steps = terrain.steps[(terrain.marked("start") or list(terrain.spaces))[0]]
        starts = [max(steps, key=lambda space: steps[space] if steps[space] <= len(steps) else -1)]
    placed = dict.fromkeys(starts, 0)
    for foe in (foe for foe in foes if foe.space is None and foe.serial not in table.state.lifted):
        foe.space = min(starts, key=lambda space: (placed[space], sum(other.space == space for other in foes)))
        placed[foe.space] += 1
        table.say("enter", f"{table.name(foe)} appears at {table.place(foe.space)}.", None, foe.card)


def remove(table: AnyTable, foe: Foe, to_the_supply: bool = True) -> None:
    foes = table.state.foes
    foes.remove(foe)
    copies.strip(table, foe.held)
    is_last_of_its_card = not any(other.slot == foe.slot and other.card == foe.card for other in foes)
    if to_the_supply and is_last_of_its_card and foe.card in table.index.copies:
        table.put_back(foe.card)


def introduce(table: AnyTable, card: str, space: str) -> None:
    """One of the book's own figures."""
    alike = [other for other in table.state.others if other.card == card]
    for other in alike:
        other.number = other.number or 1
    number = max((other.number + 1 for other in alike), default=0)
    table.state.others.append(Other(card=card, serial=table.serial(), space=space, number=number))


def dismiss(table: AnyTable, other: Other) -> None:
    table.state.others.remove(other)
    copies.strip(table, other.held)


def loot_of(table: AnyTable, foe: Foe) -> Iterator[str]:
    """Its card's and its encounter's, each if it was the last of that."""
    if not any((other.slot, other.card) == (foe.slot, foe.card) for other in table.state.foes):
        yield from table.facts(foe).script.loot
    if not any(other.encounter == foe.encounter for other in table.state.foes):
        for encounter in table.state.encounters:
            if encounter.serial == foe.encounter:
                yield from table.index.encounters[encounter.key].loot

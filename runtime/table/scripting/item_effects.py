"""What an item typically does in either game: fell a figure outright, or open a door."""

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row
from bookc.runtime.table.rules import combat
from bookc.runtime.table.state import groups, modifiers
from bookc.runtime.table.state.context import Context, Effect
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.pieces import Figure, Foe, Hero
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.text import spoken


def heroes_meant(table: AnyTable, effect: m.Phrase, context: Context) -> list[Hero]:
    """Its `who`, or with nobody named, the one whom a `gain` would go to."""
    named = [piece for group in effect.phrases("who") for piece in groups.select(table, group, context)]
    pieces = named if effect.get("who") else [groups.hero_concerned(table, context)]
    return [piece for piece in pieces if isinstance(piece, Hero)]


def _defeat(table: AnyTable, effect: m.Phrase, context: Context) -> Play[None]:
    for figure in groups.select(table, effect.phrases("who")[0], context):
        if isinstance(figure, Figure):
            left = modifiers.life(table, figure) - table.wounds(figure)
            by = context.bearer or (table.active if isinstance(figure, Foe) else None)
            yield from combat.wound(table, figure, left if table.falls_outright(figure) else 1, False, by)


def _open_door(table: AnyTable, effect: m.Phrase, context: Context) -> Play[None]:
    actor = groups.actor(table, context)
    at = effect.phrases("at")
    places = groups.select(table, at[0], context) if at else groups.members(table, "this", context)
    doors = {
        table.terrain.key(here, there): (here, there)
        for here in groups.spaces_of(table, places)
        for there, kind in table.terrain.borders[here].items()
        if kind == "door"
    }
    if not doors:
        table.say("door", "There is no unlocked door there to open.")
        return
    choices = [(_door_option(table, here, there), (here, there)) for here, there in doors.values()]
    here, there = yield from table.ask("door", "Open which door?", choices, actor)
    table.set_border(here, there, "open")
    table.say("door", f"The door from {table.place(here)} to {table.place(there)} opens.", actor, there)


EFFECTS: dict[Row, Effect] = {v.effects.DEFEAT: _defeat, v.effects.OPEN_DOOR: _open_door}


def _door_option(table: AnyTable, here: str, there: str) -> Option:
    label, shown = (f"From {name(here)} to {name(there)}" for name in (spoken, table.place))
    return Option(label, "door", there, shown=shown * (shown != label))

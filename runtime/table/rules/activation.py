"""One enemy's activation: it closes on the nearest of the party or on what it prefers, and attacks who is closest."""

from collections.abc import Sequence
from typing import TypeVar

from bookc.runtime import vocabulary as v
from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.table.rules import combat, movement
from bookc.runtime.table.state import evaluate, groups, modifiers
from bookc.runtime.table.state.context import ActiveScript, Context, Happening
from bookc.runtime.table.state.decisions import Play
from bookc.runtime.table.state.pieces import Figure, Foe, Hero, Piece
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.table.state.terrain import FAR

_P = TypeVar("_P", bound=Piece)


def activate(table: AnyTable, foe: Foe, value: int) -> Play[None]:
    """`value` is the die or the threat card that selects its action."""
    action = next((each for each in table.facts(foe).actions if _covers(each.phrase, value)), None)
    band = _band_of(table, foe)
    if action is None or not combat.is_up(table, foe) or band[0] is not foe:
        return
    phrase, act = action.phrase, Happening("act", (foe,), (foe,), foe.space)
    table.say("act", f"{table.name(foe)} acts on a {value}: {phrase.name('title')}.", None, foe.card, value)
    table.passing.append(ActiveScript(action.script, foe, foe))
    try:
        if (yield from table.allowed(act)) and combat.is_up(table, foe):
            if said := phrase.name("says"):
                table.events.append(e.Effect(v.effects.SAYS.id, said))
            for paragraph in action.text:
                if isinstance(paragraph, m.Prose):
                    evaluate.read_aloud(table, paragraph, Context(foe, foe))
            yield from _act(table, band, phrase, act)
            table.happen(act)
    finally:
        table.passing.pop()
    yield from table.settle()


def _covers(action: m.Phrase, value: int) -> bool:
    low, high = action.number("low") or 0, action.number("high")
    return low <= value <= (low if high is None else high)


def _band_of(table: AnyTable, foe: Foe) -> list[Foe]:
    """Those that take one action together. The first acts for them all."""
    if v.properties.ACTS_AS_ONE not in table.facts(foe).properties:
        return [foe]
    return [other for other in table.state.foes if other.card == foe.card] or [foe]


def _act(table: AnyTable, band: list[Foe], action: m.Phrase, act: Happening) -> Play[None]:
    for foe in band:
        if combat.is_on_the_map(table, foe) and "move" not in modifiers.forbidden(table, foe):
            yield from _pursue(table, foe, (action.number("speed") or 0) + modifiers.bonus(table, foe, "speed"))
    strength = action.number("strength")
    if strength is None and action.number("range") is None:
        return
    act.aimed_at = ()
    for foe in (foe for foe in band if combat.is_on_the_map(table, foe)):
        reach = (action.number("range") or 0) + modifiers.bonus(table, foe, "range")
        if target := (yield from _target(table, foe, reach, "aim at" if strength is None else "attack")):
            act.aimed_at, way = (target,), "melee" if target.space == foe.space else "ranged"
            if strength is not None and way not in modifiers.forbidden(table, foe):
                strength += modifiers.bonus(table, foe, "strength") + modifiers.bonus(table, foe, way)
                yield from combat.attack(table, target, strength, bool(action.get("toxic")), foe)
            return


def _nearest(table: AnyTable, pieces: Sequence[_P], distances: dict[str, int]) -> list[_P]:
    away = [distances.get(groups.space_of(table, piece) or "", FAR) for piece in pieces]
    least = min(away, default=FAR)
    return [piece for piece, distance in zip(pieces, away, strict=True) if distance == least < FAR]


def _opponents(table: AnyTable) -> list[Figure]:
    return [*table.standing, *(other for other in table.state.others if combat.is_an_ally(table, other))]


def _is_hidden(table: AnyTable, figure: Figure) -> bool:
    return isinstance(figure, Hero) and table.is_hidden(figure)


def _pursue(table: AnyTable, foe: Foe, speed: int) -> Play[None]:
    assert foe.space is not None
    from_here, opponents = modifiers.terrain_for(table, foe).steps[foe.space], _opponents(table)
    in_the_open = [each for each in opponents if each.space == foe.space or not _is_hidden(table, each)]
    quarry = (
        _nearest(table, modifiers.preferred(table, foe), from_here)
        or _nearest(table, in_the_open, from_here)
        or _nearest(table, opponents, from_here)
    )
    ends = movement.ends_toward(table, foe, groups.spaces_of(table, quarry), speed)
    if ends:
        choices = [(table.option_at(space, "pursue"), space) for space in ends]
        prompt = f"It is a tie. Where does {table.name(foe)} go?"
        end = yield from table.ask("pursue", prompt, choices, None, table.option_for(foe))
        yield from movement.follow(table, foe, modifiers.terrain_for(table, foe).route(foe.space, end))


def _target(table: AnyTable, foe: Foe, reach: int, verb: str) -> Play[Figure | None]:
    terrain, here = table.sight, foe.space
    assert here is not None

    def nearest_exposed(pieces: Sequence[Piece]) -> list[Figure]:
        exposed = [
            each
            for each in pieces
            if isinstance(each, Figure) and each.space and each is not foe and combat.can_be_hurt(table, each)
            if each.space == here or (terrain.in_range(here, each.space, reach) and not _is_hidden(table, each))
        ]
        return _nearest(table, exposed, terrain.distance[here])

    victims = nearest_exposed(modifiers.preferred(table, foe)) or nearest_exposed(_opponents(table))
    if not victims:
        return None
    prompt = f"It is a tie. Whom does {table.name(foe)} {verb}?"
    choices = [(table.option_for(victim, "suffer"), victim) for victim in victims]
    return (yield from table.ask("victim", prompt, choices, None, table.option_for(foe)))

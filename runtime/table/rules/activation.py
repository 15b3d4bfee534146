"""One enemy's activation: it closes on the nearest of the party, and attacks whoever is closest."""

from collections.abc import Sequence

from bookc.runtime.model import book as m
from bookc.runtime.table.rules import combat, movement
from bookc.runtime.table.state import evaluate, modifiers
from bookc.runtime.table.state.context import ActiveScript, Context, Happening
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.pieces import Foe, Hero
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.table.state.terrain import FAR
from bookc.runtime.text import spoken


def activate(table: AnyTable, foe: Foe, value: int) -> Play[None]:
    """`value` is the die or the threat card that selects its action."""
    action = next((each for each in table.facts(foe).actions if _covers(each.phrase, value)), None)
    if action is None or not combat.is_up(table, foe):
        return
    phrase, act = action.phrase, Happening("act", (foe,), (foe,), foe.space)
    table.say("act", f"{table.name(foe)} acts on a {value}: {phrase.name('title')}.", None, foe.card, value)
    table.passing.append(ActiveScript(action.script, foe, foe))
    try:
        if (yield from table.allowed(act)) and combat.is_up(table, foe):
            for paragraph in action.text:
                if isinstance(paragraph, m.Prose):
                    evaluate.read_aloud(table, paragraph, Context(foe, foe))
            yield from _act(table, foe, phrase)
            table.happen(act)
    finally:
        table.passing.pop()
    yield from table.settle()


def _covers(action: m.Phrase, value: int) -> bool:
    low, high = action.number("low") or 0, action.number("high")
    return low <= value <= (low if high is None else high)


def _act(table: AnyTable, foe: Foe, action: m.Phrase) -> Play[None]:
    if "move" not in modifiers.forbidden(table, foe):
        yield from _pursue(table, foe, (action.number("speed") or 0) + modifiers.bonus(table, foe, "speed"))
    strength = action.number("strength")
    if strength is None or not combat.is_up(table, foe):
        return
    reach = (action.number("range") or 0) + modifiers.bonus(table, foe, "range")
    if target := (yield from _target(table, foe, reach)):
        way = "melee" if target.space == foe.space else "ranged"
        if way not in modifiers.forbidden(table, foe):
            strength += modifiers.bonus(table, foe, "strength") + modifiers.bonus(table, foe, way)
            yield from combat.attack(table, target, strength, bool(action.get("toxic")), foe)


def _nearest(heroes: Sequence[Hero], distances: dict[str, int]) -> list[Hero]:
    away = {hero: distances.get(hero.space or "", FAR) for hero in heroes}
    least = min(away.values(), default=FAR)
    return [hero for hero in heroes if away[hero] == least < FAR]


def _pursue(table: AnyTable, foe: Foe, speed: int) -> Play[None]:
    steps, heroes = table.terrain.steps, table.standing
    assert foe.space is not None
    if speed < 1 or any(hero.space == foe.space for hero in heroes):
        return
    from_here = steps[foe.space]
    quarry = _nearest([hero for hero in heroes if not table.is_hidden(hero)], from_here) or _nearest(heroes, from_here)
    if not quarry:
        return
    away = from_here[quarry[0].space or ""]
    going = min(speed, away)
    ends = [
        space
        for space in table.terrain.spaces
        if from_here[space] == going and any(steps[space][hero.space or ""] == away - going for hero in quarry)
    ]
    choices = [(Option(spoken(space), "pursue", space), space) for space in ends]
    prompt = f"It is a tie. Where does {table.name(foe)} go?"
    yield from movement.walk(table, foe, (yield from table.ask("pursue", prompt, choices, None, table.option_for(foe))))


def _target(table: AnyTable, foe: Foe, reach: int) -> Play[Hero | None]:
    terrain, here = table.terrain, foe.space
    assert here is not None
    exposed = [
        hero
        for hero in table.standing
        if hero.space == here
        or (hero.space and terrain.in_range(here, hero.space, reach) and not table.is_hidden(hero))
    ]
    choices = [(table.option_for(hero, "suffer"), hero) for hero in _nearest(exposed, terrain.distance[here])]
    if not choices:
        return None
    prompt = f"It is a tie. Whom does {table.name(foe)} attack?"
    return (yield from table.ask("victim", prompt, choices, None, table.option_for(foe)))

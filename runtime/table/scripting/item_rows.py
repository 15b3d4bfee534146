"""The rows of runtime/vocabulary/hands.py that count, steal and give back items."""

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row
from bookc.runtime.table.rules import carrying, equipment
from bookc.runtime.table.state import groups
from bookc.runtime.table.state.context import Context, Effect, Query
from bookc.runtime.table.state.decisions import Play
from bookc.runtime.table.state.pieces import Figure, Held, Hero
from bookc.runtime.table.state.table import AnyTable

_NUMBERS = {"repair": (v.properties.REPAIR, "cost"), "range": (v.properties.RANGE, "range")}


def holders(table: AnyTable, phrase: m.Phrase, slot: str, context: Context) -> list[Figure]:
    pieces = (piece for group in phrase.phrases(slot) for piece in groups.select(table, group, context))
    return [piece for piece in pieces if isinstance(piece, Figure)]


def _kept(phrase: m.Phrase) -> str:
    return phrase.name("kept") or next((word for word in ("equipped", "packed") if phrase.get(word)), "")


def fitting(table: AnyTable, holder: Figure, phrase: m.Phrase) -> list[Held]:
    """Its items that the phrase's words leave. An item without the number that they name has 0."""
    items = equipment.items(table, holder, _kept(phrase) == "equipped" if _kept(phrase) else None)
    if not items or not phrase.name("end"):
        return items
    numbers = [table.facts(item).number(*_NUMBERS[phrase.name("by")]) for item in items]
    extreme = max(numbers) if phrase.name("end") == "highest" else min(numbers)
    return [item for item, number in zip(items, numbers, strict=True) if number == extreme]


def _count(table: AnyTable, query: m.Phrase, context: Context) -> int:
    return sum(len(fitting(table, holder, query)) for holder in holders(table, query, "of", context))


def _is_kept(table: AnyTable, query: m.Phrase, context: Context) -> bool:
    items = (item for holder in holders(table, query, "who", context) for item in fitting(table, holder, query))
    return any(groups.is_called(table, item, query.name("card"), context) for item in items)


def _steal(table: AnyTable, effect: m.Phrase, context: Context) -> Play[None]:
    owners = [each for each in holders(table, effect, "whom", context) if isinstance(each, Hero)]
    for thief in (each for each in holders(table, effect, "who", context) if not isinstance(each, Hero)):
        for owner in owners:
            if not (items := fitting(table, owner, effect)):
                what = f"{_kept(effect)} item".strip()
                table.say("none left", f"{table.name(owner)} has no {what} for {table.name(thief)} to take.", owner)
            elif effect.get("random"):
                yield from carrying.steal(table, thief, owner, table.draw_from(items, "loss"))
            else:
                prompt = f"{table.name(owner)}: which item does {table.name(thief)} take?"
                choices = [(table.option_for(item, "discard"), item) for item in items]
                yield from carrying.steal(table, thief, owner, (yield from table.ask("shed", prompt, choices, owner)))


def _give_back(table: AnyTable, effect: m.Phrase, context: Context) -> Play[None]:
    heroes = [each for each in holders(table, effect, "whom", context) if isinstance(each, Hero)]
    givers = [each for each in holders(table, effect, "who", context) if not isinstance(each, Hero)]
    for giver in givers if heroes or not effect.get("whom") else ():
        to, items = None, fitting(table, giver, effect)
        if heroes and items:
            choices = [(table.option_for(hero, "pick"), hero) for hero in heroes]
            to = yield from table.ask("taker", f"Who takes the items of {table.name(giver)}?", choices)
        items = [item for item in items if to or carrying.owner_of(table, item)]
        if items and effect.row is v.hands.GIVE_ONE:
            items = [(yield from _one_of(table, items, effect, to or groups.hero_concerned(table, context)))]
        if not (yield from carrying.give_back(table, giver, items, to)):
            table.say("none left", f"{table.name(giver)} has no item to give back.")


def _one_of(table: AnyTable, items: list[Held], effect: m.Phrase, chooser: Hero | None) -> Play[Held]:
    if effect.get("random"):
        return table.draw_from(items, "loss")
    choices = [(table.option_for(item, "take"), item) for item in items]
    return (yield from table.ask("reclaim", "Which item is given back?", choices, chooser))


EFFECTS: dict[Row, Effect] = {v.hands.STEAL: _steal, v.hands.GIVE_BACK: _give_back, v.hands.GIVE_ONE: _give_back}
QUERIES: dict[Row, Query] = {v.hands.ITEMS: _count, v.hands.KEPT: _is_kept}

"""The dials, and the colony supply."""

from bookc.runtime import vocabulary as v
from bookc.runtime.games.aftermath.pieces import Character, ColonyTable
from bookc.runtime.model import book as m
from bookc.runtime.table.rules import equipment
from bookc.runtime.table.state import evaluate
from bookc.runtime.table.state.context import Context
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.pieces import Held


def level(table: ColonyTable, dial: str) -> int:
    return int(evaluate.read(table, table.dial(dial), Context()))


def turn(table: ColonyTable, dial: str, amount: int) -> None:
    evaluate.change(table, "raise", table.dial(dial), amount, Context())


def can_pay(table: ColonyTable, dial: str, amount: int) -> bool:
    return table.dial(dial) == table.dial("time") or level(table, dial) >= amount


def pay(table: ColonyTable, dial: str, amount: int) -> None:
    """Time is spent by passing; any other dial, by falling."""
    turn(table, dial, amount if table.dial(dial) == table.dial("time") else -amount)


def price(table: ColonyTable, dial: str, amount: int) -> str:
    return f"{amount} {table.index.title_of(table.dial(dial))}"


def affordable(table: ColonyTable, cards: list[Held], verb: str) -> list[tuple[Option, Held | None]]:
    """Those whose repair cost can be paid."""
    return [
        (table.option_for(held, verb)._replace(number=cost, note=f"costs {price(table, 'repair_dial', cost)}"), held)
        for held in cards
        if can_pay(table, "repair_dial", cost := repair_cost(table, held))
    ]


def stays_at_home(table: ColonyTable, held: Held) -> bool:
    return table.facts(held).slot in ("stash", "colony")


def repair_cost(table: ColonyTable, held: Held) -> int:
    return table.facts(held).number(v.properties.REPAIR, "cost")


def colony_phase(table: ColonyTable, effect: m.Phrase, context: Context) -> None:
    table.say("colony phase", "The Colony Phase.")
    if level(table, "time") > evaluate.number(table, effect.get("allowance"), context):
        turn(table, "morale", -1)
    eaten, food = (level(table, "population") + 1) // 2, level(table, "food")
    turn(table, "food", -eaten)
    turn(table, "population", min(0, food - eaten))


def raise_cap(table: ColonyTable, effect: m.Phrase, context: Context) -> None:
    amount = max(0, evaluate.number(table, effect.get("amount"), context))
    table.state.cap_raised = min(table.state.cap_raised + amount, table.setting("dial_top"))
    cap = table.top_of(table.dial("population"))
    table.say("cap", f"The population cap is now {cap}.", number=cap)


def infinite_lives(table: ColonyTable, effect: m.Phrase, context: Context) -> None:
    for dial in table.index.game.vital_dials:
        evaluate.write(table, table.dial(dial), effect.number("level") or 0, context)
    table.state.ruined = False


def outfit(table: ColonyTable) -> Play[None]:
    """Before a later mission, what the colony has in store can be taken along for its repair cost."""
    while True:
        choices = affordable(table, [held for held in table.state.stores if not stays_at_home(table, held)], "outfit")
        choices.append((Option("Set out", "done"), None))
        held = yield from table.ask("outfit", "Take anything from the colony supply?", choices)
        if held is None:
            return
        hero = yield from whose(table, held)
        pay(table, "repair_dial", repair_cost(table, held))
        table.state.stores.remove(held)
        held.equipped = False
        hero.held.append(held)
        yield from equipment.equip(table, hero, held)
        yield from equipment.shed(table, hero)


def whose(table: ColonyTable, held: Held) -> Play[Character]:
    choices = [(table.option_for(hero, "assign"), hero) for hero in table.standing or table.state.heroes]
    return (yield from table.ask("assign", f"Who takes {table.name(held)}?", choices, None, table.option_for(held)))

"""Nesting: the party rests, and mends what it can."""

from bookc.runtime import vocabulary as v
from bookc.runtime.games.aftermath import colony
from bookc.runtime.games.aftermath.pieces import Character, ColonyTable
from bookc.runtime.table.rules import combat, equipment, inventory
from bookc.runtime.table.state import modifiers
from bookc.runtime.table.state.context import ActiveScript, Happening
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.pieces import Held


def can_nest(table: ColonyTable) -> bool:
    heroes = table.standing
    return not table.story.hostile and bool(heroes) and not any("nest" in modifiers.forbidden(table, h) for h in heroes)


def is_wanted(table: ColonyTable) -> Play[bool]:
    """For a turn that ended with no nest on offer."""
    choices = [(Option("No", "no"), False), (Option("Yes", "nest"), True)]
    return (yield from table.ask("nest", "It is safe. Does the party nest?", choices))


def nest(table: ColonyTable) -> Play[None]:
    party = tuple(table.standing)
    happening = Happening("nest", party, party, table.active.space)
    if (yield from table.allowed(happening)) and can_nest(table):
        yield from _rest(table, table.standing)
        table.happen(happening)
    yield from table.settle()


def _rest(table: ColonyTable, party: list[Character]) -> Play[None]:
    table.say("nest", "The party nests.")
    price = f"costs {colony.price(table, 'healing_dial', 1)}"
    for hero in party:
        if hero.wounds and colony.can_pay(table, "healing_dial", 1):
            choices = [(Option("Yes", "yes", note=price), True), (Option("No", "no"), False)]
            if (yield from table.ask("heal", f"{table.name(hero)}: heal a wound?", choices, hero)):
                colony.pay(table, "healing_dial", 1)
                combat.heal(table, hero, 1)
    for hero in party:
        hero.wounds, hero.toxic = hero.wounds + hero.toxic, 0
        for held in list(hero.held):
            held.batteries = held.powered = 0
            if v.properties.NEGATIVE in table.facts(held).properties:
                yield from inventory.lose_card(table, hero, held)
    yield from _repair(table)
    colony.turn(table, "nest_dial", 1)


def _repair(table: ColonyTable) -> Play[None]:
    state, refused = table.state, list[Held]()
    while True:
        choices = colony.affordable(table, [held for held in state.broken if held not in refused], "repair")
        held = yield from table.ask("repair", "Repair anything?", [*choices, (Option("Done", "done"), None)])
        if held is None:
            return
        hero = yield from colony.whose(table, held)
        repair = Happening("repair", (held,), (hero,), hero.space)
        itself, cost = ActiveScript(table.facts(held).script, hero, held), colony.repair_cost(table, held)
        allowed = yield from table.allowed(repair, itself)
        if not allowed or held not in state.broken or not colony.can_pay(table, "repair_dial", cost):
            refused.append(held)
            continue
        colony.pay(table, "repair_dial", cost)
        state.broken.remove(held)
        table.say("repair", f"{table.name(hero)} repairs {table.name(held)}.", hero, held.card)
        if table.index.kind(held.card) == "vehicle":
            state.shared.append(held)
        elif not table.stow(held):
            yield from equipment.place_gained(table, hero, held, may_pass_on=False)
        # A card that is now the party's is in play already, and mustn't hear of its repair twice.
        is_shared = held in state.shared or table.facts(held).slot == "colony"
        table.happen(repair, *([] if is_shared else [itself]))

"""Attacks, wounds and defeat, whichever side they fall on."""

from collections.abc import Iterator
from functools import partial

from bookc.runtime import vocabulary as v
from bookc.runtime.table.rules import carrying, enemies, equipment
from bookc.runtime.table.state import modifiers
from bookc.runtime.table.state.context import Happening, SkillTest
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.pieces import Figure, Foe, Hero, Other
from bookc.runtime.table.state.table import Action, AnyTable

_WAYS = {"melee": ("strength", "Melee attack"), "ranged": ("agility", "Ranged attack")}


def is_up(table: AnyTable, figure: Figure) -> bool:
    return not figure.down if isinstance(figure, Hero) else figure in table.state.foes or figure in table.state.others


def is_on_the_map(table: AnyTable, figure: Figure) -> bool:
    return figure.space is not None and is_up(table, figure)


def is_an_ally(table: AnyTable, figure: Figure) -> bool:
    return v.properties.ALLY in table.facts(figure).properties


def can_be_hurt(table: AnyTable, figure: Figure) -> bool:
    return not isinstance(figure, Other) or v.properties.LIFE in table.facts(figure).properties


def attacks(table: AnyTable, hero: Hero, banned: set[str], spare_enemies: bool = False) -> Iterator[Action]:
    things = (each for each in table.state.others if can_be_hurt(table, each) and not is_an_ally(table, each))
    opponents: list[Figure] = [*(() if spare_enemies else table.state.foes), *things]
    if not opponents or hero.space is None:
        return
    for way, (attribute, label) in _WAYS.items():
        if way not in banned and table.can_try(hero, attribute, way):
            reach, sight = equipment.reach(table, hero) if way == "ranged" else 0, table.sight
            targets = [each for each in opponents if each.space and sight.in_range(hero.space, each.space, reach)]
            if targets:
                option = Option(label, way, attribute=attribute)
                if len(targets) == 1:
                    option = option._replace(space=targets[0].space, piece=targets[0].serial, card=targets[0].card)
                yield Action(option, partial(_strike, table, hero, way, targets))


def _strike(table: AnyTable, hero: Hero, way: str, targets: list[Figure]) -> Play[None]:
    attribute, choices = _WAYS[way][0], []
    for target in targets:
        option, defense = table.option_for(target, way), modifiers.defense(table, target)
        choices.append((option._replace(number=defense, note=f"{option.note}, defense {defense}"), target))
    foe = yield from table.ask("target", "Attack which enemy?", choices, hero, Option(way, way, attribute=attribute))
    attack = Happening("attack", (foe,), (hero,), foe.space)
    if not (yield from table.allowed(attack)) or not (is_up(table, foe) and is_up(table, hero)):
        return
    purpose = f"a {way} attack on {table.name(foe)}"
    test = SkillTest(attribute, modifiers.defense(table, foe), purpose, f"{way} {foe.card}", way, opposed=True)
    succeeded = yield from table.take_test(hero, test._replace(cause=attack))
    table.state.provoked |= isinstance(foe, Foe) and not table.story.hostile
    table.happen(attack)
    if succeeded:
        yield from _hit(table, foe, hero, False, attack)


def attack(table: AnyTable, victim: Figure, strength: int, toxic: bool, attacker: Figure | None) -> Play[None]:
    """By an enemy, an entry or a card."""
    happening = Happening("attack", (victim,), (attacker,) if attacker else (), victim.space)
    if not is_up(table, victim) or not (yield from table.allowed(happening)) or not is_up(table, victim):
        return
    opening = (
        f"{table.name(attacker)} attacks {table.name(victim)}" if attacker else f"{table.name(victim)} is attacked"
    )
    table.say("attack", f"{opening} with strength {strength}.", victim, number=strength)
    table.happen(happening)
    if not isinstance(victim, Hero):
        blocked = strength < modifiers.defense(table, victim)
    else:
        blocked = "defend" not in modifiers.forbidden(table, victim) and (
            yield from table.defend(victim, strength, happening)
        )
    if not blocked:
        yield from _hit(table, victim, attacker, toxic, happening)


def _hit(table: AnyTable, victim: Figure, attacker: Figure | None, toxic: bool, attack: Happening) -> Play[None]:
    hit = Happening("hit", (victim,), (attacker,) if attacker else (), victim.space, attempt=attack.attempt)
    if (yield from table.allowed(hit)):
        table.happen(hit)
        yield from wound(table, victim, 1, toxic, attacker)


def wound(table: AnyTable, victim: Figure, amount: int, toxic: bool, by: Figure | None) -> Play[None]:
    if amount < 1 or not is_up(table, victim) or not can_be_hurt(table, victim):
        return
    table.wound(victim, amount, toxic)
    left = max(0, modifiers.life(table, victim) - table.wounds(victim))
    wounds = f"{amount} {'toxic ' * toxic}wound{'s' * (amount > 1)}"
    remaining = f", and has {left} life left" if left else ""
    table.say("wound", f"{table.name(victim)} takes {wounds}{remaining}.", victim, victim.space or "", amount)
    table.happen(Happening(v.events.WOUND.name, (victim,), (by,) if by else (), victim.space))
    if not left:
        yield from defeat(table, victim, by)


def heal(table: AnyTable, figure: Figure, amount: int) -> None:
    if healed := max(0, min(amount, figure.wounds)):
        figure.wounds -= healed
        table.say("heal", f"{table.name(figure)} heals {healed}.", figure, number=healed)


def defeat(table: AnyTable, victim: Figure, by: Figure | None) -> Play[None]:
    happening = Happening("defeat", (victim,), (by,) if by else (), victim.space)
    if not (yield from table.allowed(happening)):
        table.spare(victim, modifiers.life(table, victim) - 1)
        return
    if not is_up(table, victim) or table.wounds(victim) < modifiers.life(table, victim):
        return
    table.say("defeat", f"{table.name(victim)} is defeated.", victim, victim.card)
    table.happen(happening)
    yield from carrying.let_go(table, victim)
    if not is_up(table, victim):
        return  # A trigger for what it gave back has done away with it.
    if isinstance(victim, Foe):
        enemies.remove(table, victim)
        yield from table.foe_defeated(victim, by if isinstance(by, Hero) and not by.down else table.active)
    elif isinstance(victim, Other):
        enemies.dismiss(table, victim)
    else:
        yield from table.fall(victim)


def attend(table: AnyTable) -> Play[bool]:
    """A figure also falls when its life drops to its wounds."""
    if "bonus life" in table.index.ruled:
        for figure in (*table.standing, *table.state.foes, *table.state.others):
            if table.wounds(figure) and table.wounds(figure) >= modifiers.life(table, figure):
                yield from defeat(table, figure, None)
                return True
    return False

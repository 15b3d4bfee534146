"""Slots, packs and trading."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from bookc.runtime import vocabulary as v
from bookc.runtime.registry import fills
from bookc.runtime.table.rules import copies
from bookc.runtime.table.state import modifiers
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.pieces import Figure, Held, Hero
from bookc.runtime.table.state.table import Action, AnyTable


def is_item(table: AnyTable, held: Held) -> bool:
    return table.index.kind(held.card) in ("item", "totem")


def items(table: AnyTable, holder: Figure, equipped: bool | None = None) -> list[Held]:
    return [held for held in holder.held if equipped in (None, held.equipped) and is_item(table, held)]


def reach(table: AnyTable, hero: Hero) -> int:
    ranges = [table.facts(held).number(v.properties.RANGE) for held in items(table, hero, True)]
    return max([1, *ranges]) + modifiers.bonus(table, hero, "range")


def overfull(table: AnyTable, worn: Iterable[Held]) -> set[str]:
    """The kinds of slot that these items need more of than there are."""
    needed = Counter[str]()
    for held in worn:
        kind, count = fills(table.facts(held).slot)
        needed[kind] += count
    room = table.index.game.room
    return {kind for kinds in room if sum(needed[k] for k in kinds) > room[kinds].slots for kind in kinds}


def _choice(table: AnyTable, verb: str, label: str, held: Held, note: str = "") -> Option:
    return Option(label, verb, None, held.serial, held.card, note=note)


def place_gained(table: AnyTable, hero: Hero, held: Held, may_pass_on: bool = True) -> Play[Hero | None]:
    """Whoever ends up with it."""
    held.equipped = False
    hero.held.append(held)
    crowded = bool(overfull(table, [*items(table, hero, True), held]))
    choices: list[tuple[Option, Hero | str]] = [
        (_choice(table, "equip", "Equip it", held, "something must come off" * crowded), "equip"),
        (_choice(table, "pack", f"Put it in the {table.index.game.pack}", held), "pack"),
    ]
    if may_pass_on:
        choices += [
            (Option(f"Hand it to {table.name(other)}", "give", other.space, other.serial, held.card), other)
            for other in companions(table, hero)
        ]
        choices.append((_choice(table, "discard", "Discard it", held, table.refund(held)), "discard"))
    prompt, about = f"{table.name(hero)}: what about {table.name(held)}?", table.option_for(held)
    chosen = yield from table.ask("item", prompt, choices, hero, about)
    if isinstance(chosen, Hero):
        hero.held.remove(held)
        return (yield from place_gained(table, chosen, held, may_pass_on=False))
    if chosen == "discard":
        table.decline(held)
        _discard(table, hero, held)
        return None
    if chosen == "equip":
        yield from equip(table, hero, held)
    yield from shed(table, hero)
    return hero if held in hero.held else None


def companions(table: AnyTable, hero: Hero) -> list[Hero]:
    """With no map, the whole party is together."""
    together = hero.space is not None or table.terrain.map is None
    return [other for other in table.standing if together and other is not hero and other.space == hero.space]


def equip(table: AnyTable, hero: Hero, held: Held) -> Play[None]:
    """What it displaces is packed, even if the pack is then too full."""
    while kinds := overfull(table, [*items(table, hero, True), held]):
        rivals = [worn for worn in items(table, hero, True) if fills(table.facts(worn).slot)[0] in kinds]
        choices = [(_choice(table, "pack", table.name(worn), worn), worn) for worn in rivals]
        pack((yield from table.ask("displace", f"{table.name(hero)}: what comes off?", choices, hero)))
    held.equipped = True
    table.say("equip", f"{table.name(hero)} equips {table.name(held)}.", hero, held.card)


def pack(held: Held) -> None:
    held.equipped, held.batteries, held.powered = False, 0, 0


def shed(table: AnyTable, hero: Hero) -> Play[None]:
    kept_in = table.index.game.pack
    while len(packed := items(table, hero, False)) > table.setting(f"{kept_in}_size"):
        choices = [(_choice(table, "discard", table.name(held), held), held) for held in packed]
        prompt = f"{table.name(hero)}: the {kept_in} is too full. What is discarded?"
        _discard(table, hero, (yield from table.ask("shed", prompt, choices, hero)))


def _discard(table: AnyTable, hero: Hero, held: Held) -> None:
    hero.held.remove(held)
    copies.release(table, held)
    table.say("lose", f"{table.name(hero)} discards {table.name(held)}.", hero, held.card)


def start_with(table: AnyTable, hero: Hero, card: str) -> Play[None]:
    if held := copies.new_copy(table, card, hero):
        held.starting = True
        if not table.stow(held):
            hero.held.append(held)
            if is_item(table, held):
                held.equipped = False
                yield from equip(table, hero, held)


def can_rearrange(table: AnyTable, hero: Hero) -> bool:
    return any(items(table, each) for each in (hero, *companions(table, hero)))


def rearrange(
    table: AnyTable, hero: Hero, partners_allowed: int, more: Callable[[], Iterable[Action]] = tuple
) -> Play[None]:
    partners: list[Hero] = []
    while True:
        others = partners if len(partners) >= partners_allowed else companions(table, hero)
        actions = [*_changes(table, hero, others, partners), *more()]
        choices: list[tuple[Option, Action | None]] = [(action.option, action) for action in actions]
        prompt = f"{table.name(hero)}: rearrange and trade."
        chosen = yield from table.ask("rearrange", prompt, [*choices, (Option("Done", "done"), None)], hero)
        if chosen is None:
            break
        yield from chosen.perform()
    yield from shed(table, hero)


def _changes(table: AnyTable, hero: Hero, others: list[Hero], partners: list[Hero]) -> Iterator[Action]:
    def take_off(held: Held) -> Play[None]:
        pack(held)
        yield from ()

    def trade(giving: bool) -> Play[None]:
        choices = [(table.option_for(other), other) for other in others if giving or items(table, other)]
        other = yield from table.ask("partner", "With whom?", choices, hero)
        giver, taker = (hero, other) if giving else (other, hero)
        wares = [(table.option_for(held, "give" if giving else "take"), held) for held in items(table, giver)]
        held = yield from table.ask("trade", "Which item?", wares, hero)
        partners.extend([other] * (other not in partners))
        giver.held.remove(held)
        pack(held)
        held.starting = False
        table.say("trade", f"{table.name(giver)} hands {table.name(held)} to {table.name(taker)}.", hero, held.card)
        if giving:
            yield from place_gained(table, taker, held, may_pass_on=False)
        else:
            hero.held.append(held)

    for held in items(table, hero):
        if held.equipped:
            yield Action(_choice(table, "pack", f"Take off {table.name(held)}", held), partial(take_off, held))
        else:
            yield Action(_choice(table, "equip", f"Equip {table.name(held)}", held), partial(equip, table, hero, held))
    if others and items(table, hero):
        yield Action(Option("Give an item", "give"), partial(trade, True))
    if any(items(table, other) for other in others):
        yield Action(Option("Take an item", "take"), partial(trade, False))

"""What an avatar can do in the Actions step."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations

from bookc.runtime import vocabulary as v
from bookc.runtime.games.comanauts import bag, rolls
from bookc.runtime.games.comanauts.pieces import ATTRIBUTE_DICE, COLOR_OF, PURPLE, Avatar, DreamTable
from bookc.runtime.model import book as m
from bookc.runtime.table.rules import attempts, combat, copies, equipment, inventory, movement
from bookc.runtime.table.scripting import reporting, tasks
from bookc.runtime.table.state import evaluate, modifiers
from bookc.runtime.table.state.context import Context, Happening, SkillTest
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.pieces import Held, Hero, Token
from bookc.runtime.table.state.table import Action
from bookc.runtime.table.state.terrain import COLORS


def actions(table: DreamTable, avatar: Avatar, banned: set[str]) -> Iterator[Action]:
    yield from _ways_out(table, avatar)
    have = rolls.usable(avatar)
    if not have:
        return
    for task in tasks.within_reach(table, avatar):
        if _handfuls_for(table, avatar, task):
            yield Action(task.option, partial(_work, table, avatar, task))
    yield from combat.attacks(table, avatar, banned)
    if "move" not in banned and (ways := _ways(table, avatar, have)):
        yield Action(Option("Move", "move"), partial(_move, table, avatar, ways))
    for space, kind in table.terrain.borders[avatar.space or ""].items():
        if kind == "door":
            yield Action(table.option_at(space, "door", "Open the door to "), partial(_open, table, avatar, space))
    token = next((token for token in table.state.tokens if (token.card, token.space) == ("search", avatar.space)), None)
    if token and "search" not in banned and table.can_try(avatar, "smarts", "search"):
        option = Option("Search", "search", attribute="smarts", number=table.setting("search_difficulty"))
        yield Action(option, partial(_search, table, avatar, token))
    yield from _removals(table, avatar)
    if "reserve" not in banned and avatar.stored is None:
        yield Action(Option("Reserve a die", "reserve"), partial(_reserve, table, avatar))
    if "encourage" not in banned and len(table.state.heroes) > 1:
        yield Action(Option("Encourage: pass a die", "encourage"), partial(_pass_a_die, table, avatar))
        if avatar.clarity:
            yield Action(Option("Encourage: give clarity", "inspire"), partial(_give_clarity, table, avatar))
    if "focus" not in banned and len(have) > 1 and any(die in ATTRIBUTE_DICE for die in table.state.discards):
        yield Action(Option("Focus", "focus"), partial(_focus, table, avatar))
    if "equip" not in banned and equipment.can_rearrange(table, avatar):
        yield Action(Option("Equip or trade", "equip"), partial(_equip, table, avatar))


def colors_to_cross(kind: str, engaged: bool) -> tuple[str, ...]:
    color = kind if kind in COLORS else "green" if engaged else None
    return (color, PURPLE) if color else ATTRIBUTE_DICE


def _ways(table: DreamTable, avatar: Avatar, have: list[str]) -> dict[str, tuple[str, ...]]:
    engaged = any(foe.space == avatar.space for foe in table.state.foes)
    here, terrain = avatar.space or "", modifiers.terrain_for(table, avatar)
    ways = {space: colors_to_cross(kind, engaged) for space, kind in terrain.ways[here].items()}
    cost = modifiers.move_costs(table, avatar, terrain)
    return {
        space: colors for space, colors in ways.items() if sum(die in colors for die in have) >= cost(here, space, 1)
    }


def _dice_to_cross(table: DreamTable, avatar: Avatar, space: str) -> int:
    return modifiers.move_costs(table, avatar, modifiers.terrain_for(table, avatar))(avatar.space or "", space, 1)


def _move(table: DreamTable, avatar: Avatar, ways: dict[str, tuple[str, ...]]) -> Play[None]:
    choices = [
        (table.option_at(space, "move")._replace(note=" or ".join(colors) * (colors != ATTRIBUTE_DICE)), space)
        for space, colors in ways.items()
    ]
    space = yield from table.ask("move", "Move where?", choices, avatar, always=True)
    for _ in range(_dice_to_cross(table, avatar, space)):
        die = yield from rolls.one_die(
            table, avatar, Option(f"Move to {table.place(space)}", "move", space), ways[space]
        )
        rolls.spend(table, avatar, [die])
    yield from movement.walk(table, avatar, space)


def _pay_a_die(table: DreamTable, avatar: Avatar, about: Option) -> Play[None]:
    rolls.spend(table, avatar, [(yield from rolls.one_die(table, avatar, about))])


def _open(table: DreamTable, avatar: Avatar, space: str) -> Play[None]:
    yield from _pay_a_die(table, avatar, Option("Open the door", "door", space))
    table.set_border(avatar.space or "", space, "open")
    table.say("door", f"{table.name(avatar)} opens the door to {table.place(space)}.", avatar, space)


def _focus(table: DreamTable, avatar: Avatar) -> Play[None]:
    wanted = [(Option(die, "focus", pay=(die,)), die) for die in ATTRIBUTE_DICE if die in table.state.discards]
    die = yield from table.ask("focus", "Take which die from the discard pool?", wanted, avatar, always=True)
    pairs = dict.fromkeys(combinations(sorted(rolls.usable(avatar), key=ATTRIBUTE_DICE.index), 2))
    choices = [(Option(rolls.worded(avatar, pair), "pay", pay=pair), pair) for pair in pairs]
    pair = yield from table.ask("pay", "Focus: with which two dice?", choices, avatar, Option("Focus", "focus"))
    table.state.discards.remove(die)
    rolls.spend(table, avatar, pair)
    avatar.hand.append(die)
    table.say("focus", f"{table.name(avatar)} focuses, and takes a {die} die.", avatar, die)


def _reserve(table: DreamTable, avatar: Avatar) -> Play[None]:
    die = yield from rolls.one_die(table, avatar, Option("Reserve", "reserve"))
    rolls.take(avatar, [die])
    avatar.stored = die
    table.say("reserve", f"{table.name(avatar)} stores a {die} die.", avatar, die)


def _teammate(table: DreamTable, avatar: Avatar, verb: str) -> Play[Avatar]:
    choices = [(table.option_for(other, verb), other) for other in table.state.heroes if other is not avatar]
    return (yield from table.ask("teammate", "Encourage whom?", choices, avatar, Option("Encourage", verb)))


def _pass_a_die(table: DreamTable, avatar: Avatar) -> Play[None]:
    other = yield from _teammate(table, avatar, "encourage")
    die = yield from rolls.one_die(table, avatar, Option("Encourage", "encourage", piece=other.serial))
    rolls.take(avatar, [die])
    table.state.discards += [other.stored] if other.stored else []
    other.stored = die
    table.say("encourage", f"{table.name(avatar)} passes a {die} die to {table.name(other)}.", avatar, die)


def _give_clarity(table: DreamTable, avatar: Avatar) -> Play[None]:
    other = yield from _teammate(table, avatar, "inspire")
    yield from _pay_a_die(table, avatar, Option("Encourage", "inspire", piece=other.serial))
    avatar.clarity -= 1
    other.clarity += 1
    table.say("encourage", f"{table.name(avatar)} gives 1 clarity to {table.name(other)}.", avatar)


def _equip(table: DreamTable, avatar: Avatar) -> Play[None]:
    yield from _pay_a_die(table, avatar, Option("Equip or trade", "equip"))
    yield from equipment.rearrange(table, avatar, partners_allowed=1)


def _handfuls_for(table: DreamTable, avatar: Avatar, task: tasks.OpenTask) -> list[rolls.Dice]:
    is_permitted = attempts.permitted(table, tasks.attempt_at(avatar, task))
    return list(filter(is_permitted, rolls.handfuls(avatar, COLOR_OF[task.attribute])))


def _work(table: DreamTable, avatar: Avatar, task: tasks.OpenTask) -> Play[None]:
    attempt = tasks.attempt_at(avatar, task)
    needed = attempt.difficulty
    choices = [
        (Option(rolls.worded(avatar, dice), "roll", pay=dice, number=0, odds=rolls.odds(len(dice), needed)), dice)
        for dice in _handfuls_for(table, avatar, task)
    ]
    dice = yield from table.ask(
        "dice", f"{task.title}: which dice? It needs {needed} more.", choices, avatar, task.option
    )
    rolls.take(avatar, dice)
    tasks.begin(table, task).committed += dice
    with attempts.under_way(table, attempt):
        yield from rolls.roll(table, avatar, attempt, dice, task.option)
    yield from tasks.add(table, avatar, task, attempt.progress)


def _search(table: DreamTable, avatar: Avatar, token: Token) -> Play[None]:
    search = Happening("search", (avatar,), (avatar,), avatar.space)
    if not (yield from table.allowed(search)):
        return
    test = SkillTest("smarts", table.setting("search_difficulty"), "a search", "search", "search", cause=search)
    if not (yield from table.take_test(avatar, test)) or token not in table.state.tokens:
        return
    table.state.tokens.remove(token)
    listed = (
        item for each in table.story.page.features if each.row == v.properties.SEARCH for item in each.names("items")
    )
    items = [item for item in dict.fromkeys(listed) if table.secrets.supply.get(item)]
    choices = [(Option(table.index.title_of(item), "gain", card=item), item) for item in items]
    found = (
        [(yield from table.ask("find", f"{table.name(avatar)}: what do you find?", choices, avatar))] if items else []
    )
    table.happen(replace(search, whom=(avatar, *(Held(item, 0) for item in found)), space=avatar.space))
    for item in found:
        yield from inventory.gain_card(table, avatar, item)


def _removals(table: DreamTable, avatar: Avatar) -> Iterator[Action]:
    def attempt(bearer: Hero, status: Held, test: SkillTest) -> Play[None]:
        if (yield from table.take_test(avatar, test)):
            yield from inventory.lose_card(table, bearer, status)

    for bearer in (avatar, *equipment.companions(table, avatar)):
        for status in bearer.held:
            removal = table.facts(status).properties.get(v.properties.REMOVAL)
            if removal and table.can_try(avatar, attribute := removal.name("attribute"), "recover"):
                name, difficulty = table.name(status), removal.number("difficulty") or 0
                label = f"Shake off {name}" if bearer is avatar else f"Rid {table.name(bearer)} of {name}"
                option = Option(label, "recover", None, bearer.serial, status.card, (), attribute, difficulty)
                test = SkillTest(attribute, difficulty, f"the test to remove {name}", f"removal {status.card}")
                yield Action(
                    option._replace(note=f"tests {attribute} {difficulty}"), partial(attempt, bearer, status, test)
                )


def _ways_out(table: DreamTable, avatar: Avatar) -> Iterator[Action]:
    if table.story.leaving:
        return
    for offer, event in reporting.offered(table, "exit"):
        if event.name("space") == avatar.space and reporting.would_fire(table, offer):
            leave = Happening("exit", (avatar,), (avatar,), avatar.space)
            yield Action(Option("Lead the party out", "exit", avatar.space), partial(_leave, table, leave))
    for held in avatar.held:
        if held.equipped and table.index.kind(held.card) == "totem" and avatar.space in totem_spaces(table, held):
            for offer, _ in reporting.offered(table, "totem"):
                if jump := _jump_by(table, offer, held):
                    option = Option(f"Use {table.name(held)}", "totem", None, held.serial, held.card)
                    yield Action(option, partial(_use_totem, table, avatar, held, offer, jump))


def _leave(table: DreamTable, leave: Happening) -> Play[None]:
    table.happen(leave)
    yield from ()


def totem_spaces(table: DreamTable, totem: Held) -> list[str]:
    marker = table.facts(totem).name(v.properties.USED_AT, "marker")
    return table.terrain.marked(marker) if marker else bag.rabbit_holes(table)


def _jump_by(table: DreamTable, offer: m.Offer, totem: Held) -> m.Offer | None:
    """The story's option for a totem is made on behalf of that card's first line."""
    jumps = (jump for choice in offer.body if isinstance(choice, m.Choose) for jump in choice.options)
    own = (jump for jump in jumps if jump.at[:2] == table.facts(totem).card.at[:2])
    return next((jump for jump in own if evaluate.holds(table, jump.condition, Context())), None)


def _use_totem(table: DreamTable, avatar: Avatar, totem: Held, offer: m.Offer, jump: m.Offer) -> Play[None]:
    avatar.held.remove(totem)
    copies.release(table, totem)
    table.say("totem", f"{table.name(avatar)} uses {table.name(totem)}.", avatar, totem.card)
    yield from reporting.report(table, offer, None, jump)

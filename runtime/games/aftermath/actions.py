"""What a character can do in the Actions step."""

from collections.abc import Iterator
from functools import partial

from bookc.runtime import vocabulary as v
from bookc.runtime.games.aftermath import colony, deck, exits, movement, scavenging, skill_tests
from bookc.runtime.games.aftermath.pieces import COLOR_OF, Character, ColonyTable, color, follows
from bookc.runtime.table.rules import combat, enemies, equipment, inventory
from bookc.runtime.table.scripting import tasks
from bookc.runtime.table.state.context import Happening, SkillTest
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.pieces import Foe, Held
from bookc.runtime.table.state.table import Action

_MOST_TO_BE_ENCOURAGED = 2


def actions(table: ColonyTable, character: Character, banned: set[str]) -> Iterator[Action]:
    yield from exits.actions(table, character)
    if not character.hand:
        return
    here, hostile = character.space, table.story.hostile
    for task in tasks.within_reach(table, character):
        if _for_the_task(character, task):
            yield Action(task.option, partial(_work, table, character, task))
    yield from combat.attacks(table, character, banned, spare_enemies=not hostile)
    if "move" not in banned and movement.can_move(table, character):
        yield Action(Option("Move", "move"), partial(movement.move, table, character))
    for space, kind in table.terrain.borders[here or ""].items():
        if kind == "door":
            yield Action(table.option_at(space, "door", "Open the door to "), partial(_open, table, character, space))
    if table.can_try(character, "instinct"):
        if "scavenge" not in banned:
            yield from scavenging.actions(table, character)
        for foe in table.state.foes if not hostile and "communicate" not in banned else ():
            if foe.space == here and v.properties.COMMUNICATE in table.facts(foe).properties:
                difficulty = table.facts(foe).number(v.properties.COMMUNICATE, "difficulty")
                option = Option(f"Communicate with {table.name(foe)}", "communicate", here, foe.serial, foe.card)
                option = option._replace(attribute="instinct", number=difficulty, note=f"tests instinct {difficulty}")
                yield Action(option, partial(_communicate, table, character, foe, difficulty))
    if "recover" not in banned:
        yield from _recoveries(table, character)
    if "encourage" not in banned and _needy(table, character):
        yield Action(Option("Encourage", "encourage"), partial(_encourage, table, character))
    if "equip" not in banned and equipment.can_rearrange(table, character):
        yield Action(Option("Equip or trade", "equip"), partial(_equip, table, character))


def _open(table: ColonyTable, character: Character, space: str) -> Play[None]:
    yield from deck.discard_one(table, character, Option("Open the door", "door", space))
    table.set_border(character.space or "", space, "open")
    table.say("door", f"{table.name(character)} opens the door to {table.place(space)}.", character, space)


def _for_the_task(character: Character, task: tasks.OpenTask) -> list[str]:
    if task.progress:
        return [card for card in character.hand if follows(card, task.progress.committed[0])]
    return [card for card in character.hand if color(card) == COLOR_OF[task.attribute]]


def _work(table: ColonyTable, character: Character, task: tasks.OpenTask) -> Play[None]:
    cards, opening = _for_the_task(character, task), list[str]()
    if task.progress is None:
        firsts = [
            (Option(card, "open", pay=(card, *more), number=skill_tests.total([card, *more])), card)
            for card in sorted(set(cards))
            for more in [skill_tests.rest(character.hand, card)]
        ]
        opening = [(yield from table.ask("open", f"{task.title}: open it with what?", firsts, character, task.option))]
        cards = skill_tests.rest(character.hand, opening[0])
    choices = [
        (
            Option(
                ", ".join(more) or "Add nothing",
                "play",
                pay=(*opening, *more),
                number=skill_tests.total([*opening, *more]),
            ),
            more,
        )
        for more in skill_tests.handfuls(cards)
        if more or opening
    ]
    prompt = (
        f"{task.title}: add what? It needs {max(0, task.difficulty - task.total - skill_tests.total(opening))} more."
    )
    more = yield from table.ask("cards", prompt, choices, character, task.option)
    deck.play(table, character, more)
    for card in opening:
        character.hand.remove(card)
    tasks.begin(table, task).committed += opening
    yield from tasks.add(table, character, task, skill_tests.total([*opening, *more]))


def _communicate(table: ColonyTable, character: Character, foe: Foe, difficulty: int) -> Play[None]:
    happening = Happening("communicate", (foe,), (character,), foe.space)
    if not (yield from table.allowed(happening)) or not combat.is_up(table, foe) or character.down:
        return
    purpose, key = f"the test to communicate with {table.name(foe)}", f"communicate {foe.card}"
    if not (
        yield from table.take_test(character, SkillTest("instinct", difficulty, purpose, key, "communicate", True))
    ):
        table.state.provoked = True
        return
    table.say("remove", f"{table.name(foe)} goes in peace.")
    table.happen(happening)
    enemies.remove(table, foe)
    table.close_ranks()
    deck.add_threat(table, -1)
    colony.turn(table, "communicate_dial", 1)


def _recoveries(table: ColonyTable, character: Character) -> Iterator[Action]:
    def attempt(status: Held, test: SkillTest) -> Play[None]:
        if (yield from table.take_test(character, test)):
            yield from inventory.lose_card(table, character, status)

    for status in character.held:
        removal = table.facts(status).properties.get(v.properties.REMOVAL)
        if removal and table.can_try(character, attribute := removal.name("attribute")):
            difficulty = (removal.number("difficulty") or 0) - len(equipment.companions(table, character))
            name = table.name(status)
            option = Option(
                f"Recover from {name}", "recover", None, character.serial, status.card, (), attribute, difficulty
            )
            test = SkillTest(
                attribute, difficulty, f"the test to recover from {name}", f"removal {status.card}", "recover"
            )
            yield Action(option._replace(note=f"tests {attribute} {difficulty}"), partial(attempt, status, test))


def _needy(table: ColonyTable, character: Character) -> list[Character]:
    return [
        other for other in table.state.heroes if other is not character and len(other.hand) <= _MOST_TO_BE_ENCOURAGED
    ]


def _encourage(table: ColonyTable, character: Character) -> Play[None]:
    choices = [(table.option_for(other, "encourage"), other) for other in _needy(table, character)]
    other = yield from table.ask("teammate", "Encourage whom?", choices, character, Option("Encourage", "encourage"))
    card = yield from deck.one_card(table, character, Option("Encourage", "encourage", piece=other.serial))
    character.hand.remove(card)
    other.hand = sorted([*other.hand, card])
    table.say("encourage", f"{table.name(character)} gives {card} to {table.name(other)}.", character, card)
    yield from deck.cut(table, other)


def _equip(table: ColonyTable, character: Character) -> Play[None]:
    def power(item: Held, needed: int) -> Play[None]:
        colony.turn(table, "batteries", -needed)
        item.batteries += needed
        table.say("power", f"{table.name(character)} powers {table.name(item)}.", character, item.card)
        yield from ()

    def batteries() -> Iterator[Action]:
        for item in equipment.items(table, character, True):
            needed = table.facts(item).number(v.properties.POWERED, "batteries") - item.batteries
            if 0 < needed <= colony.level(table, "batteries"):
                option = Option(f"Put batteries in {table.name(item)}", "power", None, item.serial, item.card)
                yield Action(option._replace(note=f"takes {needed}"), partial(power, item, needed))

    yield from deck.discard_one(table, character, Option("Equip or trade", "equip"))
    yield from equipment.rearrange(table, character, len(table.state.heroes), batteries)

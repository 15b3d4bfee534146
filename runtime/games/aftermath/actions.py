"""What a character can do in the Actions step."""

from collections.abc import Iterator
from functools import partial

from bookc.runtime import vocabulary as v
from bookc.runtime.games.aftermath import colony, deck, exits, items, movement, scavenging, skill_tests
from bookc.runtime.games.aftermath.pieces import COLOR_OF, Character, ColonyTable, color, follows, parts_of
from bookc.runtime.table.rules import attempts, combat, enemies, equipment, hands, inventory
from bookc.runtime.table.scripting import tasks
from bookc.runtime.table.state.context import Happening, SkillTest
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.pieces import Foe, Held
from bookc.runtime.table.state.table import Action

_MOST_TO_BE_ENCOURAGED = 2


def actions(table: ColonyTable, character: Character, banned: set[str]) -> Iterator[Action]:
    yield from exits.actions(table, character)
    if not deck.playable(table, character):
        return
    # With only a card that plays as an action card, nothing but a test or a task can be paid for.
    banned = banned if character.hand else banned | {"move", "encourage", "equip"}
    here, hostile = character.space, table.story.hostile
    for task in tasks.within_reach(table, character):
        if _for_the_task(table, character, task):
            yield Action(task.option, partial(_work, table, character, task))
    yield from combat.attacks(table, character, banned, spare_enemies=not hostile)
    if "move" not in banned and movement.can_move(table, character):
        yield Action(Option("Move", "move"), partial(movement.move, table, character))
    for space, kind in table.terrain.borders[here or ""].items():
        if kind == "door" and character.hand:
            yield Action(table.option_at(space, "door", "Open the door to "), partial(_open, table, character, space))
    if "scavenge" not in banned and table.can_try(character, "instinct", "scavenge"):
        yield from scavenging.actions(table, character)
    can_talk = table.state.foes and not hostile and "communicate" not in banned
    if can_talk and table.can_try(character, "instinct", "communicate"):
        for foe in table.state.foes:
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
    yield from deck.play_one(table, character, Option("Open the door", "door", space))
    table.set_border(character.space or "", space, "open")
    table.say("door", f"{table.name(character)} opens the door to {table.place(space)}.", character, space)


def _for_the_task(table: ColonyTable, character: Character, task: tasks.OpenTask) -> list[str]:
    """The opening card stays on the task, so it must be an action card."""
    if task.progress:
        cards = [card for card in deck.playable(table, character) if follows(card, task.progress.committed[0])]
    else:
        cards = [card for card in character.hand if color(card) == COLOR_OF[task.attribute]]
    if not attempts.is_limited(table):
        return cards
    is_permitted = attempts.permitted(table, tasks.attempt_at(character, task))
    return [card for card in cards if is_permitted([card])]


def _work(table: ColonyTable, character: Character, task: tasks.OpenTask) -> Play[None]:
    attempt, hand = tasks.attempt_at(character, task), deck.playable(table, character)
    cards, opening, is_permitted = (
        _for_the_task(table, character, task),
        list[str](),
        attempts.permitted(table, attempt),
    )
    if task.progress is None:
        firsts = [
            (Option(card, "open", pay=most, number=skill_tests.total(most)), card)
            for card in sorted(set(cards))
            for most in [skill_tests.best_after(card, hand, is_permitted)]
        ]
        opening = [(yield from table.ask("open", f"{task.title}: open it with what?", firsts, character, task.option))]
        cards = skill_tests.rest(hand, opening[0])
    choices = [
        (Option(", ".join(more) or "Add nothing", "play", pay=played, number=skill_tests.total(played)), more)
        for more in skill_tests.handfuls(cards)
        if (played := (*opening, *more)) and is_permitted(played)
    ]
    prompt = f"{task.title}: add what? It needs {max(0, attempt.difficulty - skill_tests.total(opening))} more."
    more = yield from table.ask("cards", prompt, choices, character, task.option)
    deck.play(table, character, more)
    for card in opening:
        character.hand.remove(card)
    hands.note_spent(table, character, parts_of(opening))
    tasks.begin(table, task).committed += opening
    (attempt.opening,) = parts_of(opening or (task.progress.committed[:1] if task.progress else ()))
    attempt.parts = [*parts_of(opening, can_return=False), *parts_of(more)]
    with attempts.under_way(table, attempt):
        yield from attempts.thrown(table, attempt)
    yield from tasks.add(table, character, task, attempt.progress)


def _communicate(table: ColonyTable, character: Character, foe: Foe, difficulty: int) -> Play[None]:
    happening = Happening("communicate", (foe,), (character,), foe.space)
    if not (yield from table.allowed(happening)) or not combat.is_up(table, foe) or character.down:
        return
    purpose, key = f"the test to communicate with {table.name(foe)}", f"communicate {foe.card}"
    test = SkillTest("instinct", difficulty, purpose, key, "communicate", opposed=True, cause=happening)
    if not (yield from table.take_test(character, test)):
        table.state.provoked = True
        return
    if not combat.is_up(table, foe):
        return  # Something that the roll set off has got rid of it.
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
        if removal and table.can_try(character, attribute := removal.name("attribute"), "recover"):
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
    yield from deck.play_one(table, character, Option("Equip or trade", "equip"))
    yield from equipment.rearrange(
        table, character, len(table.state.heroes), partial(items.batteries, table, character)
    )

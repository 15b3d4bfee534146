"""Scavenge tokens, their prizes and the item deck."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle

from bookc.runtime import vocabulary as v
from bookc.runtime.games.aftermath.pieces import PRIZES, Character, ColonyTable, Prize
from bookc.runtime.table.rules import inventory
from bookc.runtime.table.state.context import Context, Happening, SkillTest
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.pieces import Held, Token
from bookc.runtime.table.state.table import Action


def fresh_prizes(table: ColonyTable) -> list[Prize]:
    listed = [thing for each in table.index.header if each.row == v.properties.PRIZES for thing in each.names("prizes")]
    single = listed or [table.index.builtins.get(prize, prize) for prize in PRIZES]
    several = (said for said in table.index.header if said.row == v.properties.PRIZE)
    things = cycle(
        [*((thing, None) for thing in single), *((said.name("prize"), said.number("count")) for said in several)]
    )
    each = range(table.setting("scavenge_tokens_each"))
    difficulties = (difficulty for difficulty in table.index.numbers("scavenge_difficulties") for _ in each)
    prizes = [
        Prize(difficulty, thing, number=count) for difficulty, (thing, count) in zip(difficulties, things, strict=False)
    ]
    table.shuffle(prizes, "prize")
    return sorted(prizes, key=lambda prize: prize.difficulty)


def new_token(table: ColonyTable, space: str) -> Token | None:
    """The easiest that is left. One that has been placed never comes back."""
    prize = next((prize for prize in table.secrets.prizes if not prize.token), None)
    if prize is None:
        return None
    prize.token = table.serial()
    return Token("scavenge", prize.token, space, prize.difficulty)


def actions(table: ColonyTable, character: Character) -> Iterator[Action]:
    for token in table.state.tokens:
        if token.difficulty is not None and token.space == character.space:
            option = Option(
                "Scavenge", "scavenge", token.space, token.serial, attribute="instinct", number=token.difficulty
            )
            yield Action(
                option._replace(note=f"tests instinct {token.difficulty}"), partial(_scavenge, table, character, token)
            )


def _scavenge(table: ColonyTable, character: Character, token: Token) -> Play[None]:
    happening = Happening("scavenge", (character,), (character,), character.space)
    if not (yield from table.allowed(happening)) or character.down:
        return
    test = SkillTest("instinct", token.difficulty or 0, "the test to scavenge", "scavenge", "scavenge", cause=happening)
    if (yield from table.take_test(character, test)) and token in table.state.tokens:
        table.state.tokens.remove(token)
        table.happen(happening)
        for prize in [prize for prize in table.secrets.prizes if prize.token == token.serial]:
            yield from award(table, character, prize.thing, 1 if prize.number is None else prize.number)


def award(table: ColonyTable, character: Character, thing: str, amount: int = 1) -> Play[None]:
    if not table.index.is_the_storys(thing):
        yield from inventory.gain(table, character, thing, amount, Context())


def draw_item(table: ColonyTable, character: Character, broken: bool) -> Play[None]:
    if not table.secrets.items:
        table.say("none left", "The item deck is empty.")
        return
    held = Held(table.secrets.items.pop(0), table.serial())
    if broken and v.properties.REPAIR in table.facts(held).properties:
        table.state.broken.append(held)
        table.say("gain", f"{table.name(character)} finds {table.name(held)}, broken.", character, held.card)
    else:
        yield from inventory.receive(table, character, held)

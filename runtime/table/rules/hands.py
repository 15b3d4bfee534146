"""The dice or cards that players hold: drawing, spending and discarding them, in either game."""

from collections.abc import Iterable, Sequence

from bookc.runtime import vocabulary as v
from bookc.runtime.table.state.attempts import Attempt, Part
from bookc.runtime.table.state.context import Happening
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.pieces import Hero
from bookc.runtime.table.state.table import AnyTable

_ONE_OF = {"dice": "die", "cards": "card"}


def held(table: AnyTable, hero: Hero, color: str = "") -> list[Part]:
    return [part for part in table.hand_of(hero) if color in ("", part.color)]


def is_of_the_hand(table: AnyTable, supply: str) -> bool:
    is_the_books = supply in table.index.facts or supply in table.index.variables
    return not is_the_books and v.hands.color_and_kind(supply)[1] == table.index.game.hand


def named(part: Part) -> str:
    return part.spent + " (stored)" * part.is_stored


def choices(parts: Iterable[Part], verb: str) -> list[tuple[Option, Part]]:
    """Of two alike, the first stands for both, so a stored die is kept if it can be."""
    different: dict[str, Part] = {}
    for part in parts:
        different.setdefault(part.spent, part)
    return [(Option(named(part), verb, pay=(part.spent,)), part) for part in different.values()]


def discard(table: AnyTable, hero: Hero, parts: list[Part], count: int | None, what: str) -> Play[list[Part]]:
    """That many of the player's choice, or with no count all. `what` describes them, in case there are none."""
    one, left = _ONE_OF[table.index.game.hand], list(parts)
    gone = left if count is None else []
    for _ in range(min(count or 0, len(parts))):
        about = Option(f"Lose a {one}", "lose")
        gone.append((yield from table.ask("pay", f"{about.label}: which {one}?", choices(left, "pay"), hero, about)))
        left.remove(gone[-1])
    for part in gone:
        table.discard_from_hand(hero, part)
    listed = ", ".join(named(part) for part in gone)
    text = f"discards {listed}" if gone else f"has no {what} to discard"
    table.say("discard", f"{table.name(hero)} {text}.", hero, number=len(gone))
    return gone


def lose(table: AnyTable, hero: Hero, supply: str, count: int) -> Play[list[Part]]:
    color = v.hands.color_and_kind(supply)[0]
    return discard(table, hero, held(table, hero, color), count, supply)


def pay(table: AnyTable, hero: Hero, supply: str, count: int) -> Play[None]:
    if count > 0:
        note_spent(table, hero, (yield from lose(table, hero, supply, count)))


def note_spent(table: AnyTable, hero: Hero, parts: Iterable[Part]) -> None:
    """`attend` tells of it once the action is over, so that one action is one event."""
    if v.events.SPEND.name in table.index.ruled:
        table.spending.setdefault(hero.serial, []).extend(parts)


def attend(table: AnyTable) -> Play[bool]:
    spending, table.spending = table.spending, {}
    for seat, parts in spending.items():
        if parts:
            table.happen(_happening(v.events.SPEND.name, table.state.heroes[seat], parts))
    yield from ()
    return bool(spending)


def drawn(table: AnyTable, hero: Hero, parts: Sequence[Part]) -> Play[None]:
    """Runs the triggers at once, before anything can be spent."""
    if parts and v.events.DRAW.name in table.index.ruled:
        yield from table.allowed(_happening(v.events.DRAW.name, hero, parts))


def threat_placed(table: AnyTable, parts: Iterable[Part]) -> None:
    """Each die or card is an event of its own."""
    if v.events.THREAT_PLACED.name in table.index.ruled and table.terrain.map and table.state.heroes:
        for part in parts:
            table.happen(_happening(v.events.THREAT_PLACED.name, table.active, [part]))


def _happening(event: str, hero: Hero, parts: Sequence[Part]) -> Happening:
    return Happening(event, (hero,), (hero,), hero.space, attempt=Attempt(hero, "", None, 0, parts=list(parts)))

"""Moving by cards."""

import heapq
from collections.abc import Collection

from bookc.runtime.games.aftermath import deck, skill_tests
from bookc.runtime.games.aftermath.pieces import Character, ColonyTable, color, value
from bookc.runtime.games.aftermath.skill_tests import Cards
from bookc.runtime.table.rules import movement
from bookc.runtime.table.scripting import reporting
from bookc.runtime.table.state import modifiers
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.terrain import COLORS, Terrain
from bookc.runtime.text import spoken


def costs(terrain: Terrain, start: str, suit: str | None, slow: int, stops: Collection[str] = ()) -> dict[str, int]:
    """The points that it takes to reach each space, with cards that are all of one suit, or mixed."""
    found, pending = dict[str, int](), [(0, start)]
    while pending:
        cost, space = heapq.heappop(pending)
        if space not in found:
            found[space] = cost
            for other, kind in terrain.ways[space].items() if space == start or space not in stops else ():
                heapq.heappush(
                    pending, (cost + (1 if kind not in COLORS else min(1, slow) if kind == suit else slow), other)
                )
    return found


def stops(table: ColonyTable) -> set[str]:
    """Where an entry would be read, which ends a move."""
    offers = (pair for event in ("reach", "objective") for pair in reporting.offered(table, event))
    return {event.name("space") for offer, event in offers if reporting.would_fire(table, offer)}


def payments(table: ColonyTable, character: Character) -> dict[str, list[Cards]]:
    """For each space that can be reached, the handfuls that do it with no card to spare."""
    assert character.space is not None
    bonus, slow, halts = modifiers.bonus(table, character, "move"), table.setting("colored_border_cost"), stops(table)
    by_suit, found = dict[str | None, dict[str, int]](), dict[str, list[Cards]]()
    for cards in skill_tests.handfuls(character.hand)[1:]:
        suit = color(cards[0]) if color(cards[0]) == color(cards[-1]) and color(cards[0]) in COLORS else None
        if suit not in by_suit:
            by_suit[suit] = costs(table.terrain, character.space, suit, slow, halts)
        points = skill_tests.total(cards) + bonus
        for space, cost in by_suit[suit].items():
            if space != character.space and cost <= points:
                known = found.setdefault(space, [])
                if not any(_is_within(fewer, cards) for fewer in known):
                    known.append(cards)
    return found


def _is_within(fewer: Cards, cards: Cards) -> bool:
    remaining = iter(cards)
    return all(card in remaining for card in fewer)


def can_move(table: ColonyTable, character: Character) -> bool:
    """Whether `payments` would find anything, at a fraction of the cost."""
    hand, slow = character.hand, table.setting("colored_border_cost")
    bonus = modifiers.bonus(table, character, "move")
    return any(
        _most(hand) + bonus >= (slow if kind in COLORS else 1)
        or ((own := [card for card in hand if color(card) == kind]) and _most(own) + bonus >= min(1, slow))
        for kind in table.terrain.ways[character.space or ""].values()
    )


def _most(cards: list[str]) -> int:
    """A book may give cards values below 1."""
    return sum([points for points in map(value, cards) if points > 0]) or max(map(value, cards))


def move(table: ColonyTable, character: Character) -> Play[None]:
    ways = payments(table, character)
    choices = [
        (Option(spoken(space), "move", space, pay=ways[space][0], note=f"with {', '.join(ways[space][0])}"), space)
        for space in table.terrain.spaces
        if space in ways
    ]
    space = yield from table.ask("move", "Move where?", choices, character, always=True)
    handfuls = [(Option(", ".join(cards), "pay", pay=cards), cards) for cards in ways[space]]
    about = Option(f"Move to {spoken(space)}", "move", space)
    deck.play(table, character, (yield from table.ask("pay", f"{about.label}: with what?", handfuls, character, about)))
    yield from movement.walk(table, character, space)

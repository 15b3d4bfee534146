"""Moving by cards."""

import heapq
from collections.abc import Collection, Iterator
from itertools import islice

from bookc.runtime.games.aftermath import deck, skill_tests
from bookc.runtime.games.aftermath.pieces import Character, ColonyTable, color, value
from bookc.runtime.games.aftermath.skill_tests import Cards
from bookc.runtime.table.rules import movement
from bookc.runtime.table.scripting import reporting
from bookc.runtime.table.state import modifiers
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.terrain import COLORS
from bookc.runtime.text import spoken

_MOST_ROUTES = 6

Prices = dict[str, dict[str, int]]
"""The points that it takes to go from each space to each beside it."""


def prices(table: ColonyTable, character: Character, suit: str | None) -> Prices:
    """With cards that are all of one suit, or mixed."""
    terrain, slow = modifiers.terrain_for(table, character), table.setting("colored_border_cost")
    cost = modifiers.move_costs(table, character, terrain)
    usual = dict.fromkeys(COLORS, slow) | {suit or "": min(1, slow)}
    return {
        one: {other: cost(one, other, usual.get(kind, 1)) for other, kind in ways.items()}
        for one, ways in terrain.ways.items()
    }


def cheapest(prices: Prices, start: str, stops: Collection[str]) -> dict[str, int]:
    found, pending = dict[str, int](), [(0, start)]
    while pending:
        cost, space = heapq.heappop(pending)
        if space not in found:
            found[space] = cost
            for other, price in prices[space].items() if space == start or space not in stops else ():
                heapq.heappush(pending, (cost + price, other))
    return found


def routes(prices: Prices, start: str, end: str, points: int, stops: Collection[str]) -> Iterator[list[str]]:
    """The ways there that the points pay for and that enter no space twice, cheapest first."""
    to_go = {space: cheapest(prices, space, stops).get(end, points + 1) for space in prices}
    pending = [(to_go[start], 0, [start])]
    while pending:
        _, cost, route = heapq.heappop(pending)
        if (here := route[-1]) == end:
            yield route[1:]
        elif here == start or here not in stops:
            for other, price in prices[here].items():
                if other not in route and cost + price + to_go[other] <= points:
                    heapq.heappush(pending, (cost + price + to_go[other], cost + price, [*route, other]))


def stops(table: ColonyTable) -> set[str]:
    """Where an entry would be read, which ends a move."""
    offers = (pair for event in ("reach", "objective") for pair in reporting.offered(table, event))
    return {event.name("space") for offer, event in offers if reporting.would_fire(table, offer)}


def payments(table: ColonyTable, character: Character) -> dict[str, list[Cards]]:
    """For each space that can be reached, the handfuls that do it with no card to spare."""
    assert character.space is not None
    bonus, halts = modifiers.bonus(table, character, "move"), stops(table)
    by_suit, found = dict[str | None, dict[str, int]](), dict[str, list[Cards]]()
    for cards in skill_tests.handfuls(character.hand)[1:]:
        if (suit := _suit_of(cards)) not in by_suit:
            by_suit[suit] = cheapest(prices(table, character, suit), character.space, halts)
        points = skill_tests.total(cards) + bonus
        for space, cost in by_suit[suit].items():
            if space != character.space and cost <= points:
                known = found.setdefault(space, [])
                if not any(_is_within(fewer, cards) for fewer in known):
                    known.append(cards)
    return found


def _suit_of(cards: Cards) -> str | None:
    return color(cards[0]) if color(cards[0]) == color(cards[-1]) and color(cards[0]) in COLORS else None


def _is_within(fewer: Cards, cards: Cards) -> bool:
    remaining = iter(cards)
    return all(card in remaining for card in fewer)


def can_move(table: ColonyTable, character: Character) -> bool:
    """Whether `payments` would find anything, at a fraction of the cost."""
    hand, slow = character.hand, table.setting("colored_border_cost")
    bonus, terrain = modifiers.bonus(table, character, "move"), modifiers.terrain_for(table, character)
    here, cost = character.space or "", modifiers.move_costs(table, character, terrain)
    return any(
        _most(hand) + bonus >= cost(here, other, slow if kind in COLORS else 1)
        or (
            (own := [card for card in hand if color(card) == kind])
            and _most(own) + bonus >= cost(here, other, min(1, slow))
        )
        for other, kind in terrain.ways[here].items()
    )


def _most(cards: list[str]) -> int:
    """A book may give cards values below 1."""
    return sum([points for points in map(value, cards) if points > 0]) or max(map(value, cards))


def move(table: ColonyTable, character: Character) -> Play[None]:
    ways = payments(table, character)
    choices = [
        (table.option_at(space, "move")._replace(pay=ways[space][0], note=f"with {', '.join(ways[space][0])}"), space)
        for space in table.terrain.spaces
        if space in ways
    ]
    space = yield from table.ask("move", "Move where?", choices, character, always=True)
    handfuls = [(Option(", ".join(cards), "pay", pay=cards), cards) for cards in ways[space]]
    about = Option(f"Move to {table.place(space)}", "move", space)
    cards = yield from table.ask("pay", f"{about.label}: with what?", handfuls, character, about)
    points = skill_tests.total(cards) + modifiers.bonus(table, character, "move")
    found = routes(prices(table, character, _suit_of(cards)), character.space or "", space, points, stops(table))
    # Where nothing hears of the spaces on the way, any route is as good as the cheapest.
    offered = islice(found, _MOST_ROUTES if movement.moves_are_heard(table) else 1)
    by_way = [(_option_for(table, route), route) for route in offered]
    route = yield from table.ask("route", f"{about.label}: which way?", by_way, character, about)
    deck.play(table, character, cards)
    yield from movement.follow(table, character, route)


def _option_for(table: ColonyTable, route: list[str]) -> Option:
    label, shown = (f"By {', '.join(map(name, route[:-1]))}" for name in (spoken, table.place))
    if len(route) == 1:
        label = shown = "Straight there"
    return Option(label, "route", route[0], number=len(route), shown=shown if shown != label else "")

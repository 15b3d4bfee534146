"""What the next step of a plan asks of the party on the map."""

import heapq
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.table.state import groups, modifiers
from bookc.runtime.table.state.context import Context
from bookc.runtime.table.state.pieces import Foe, Hero
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.table.state.terrain import COLORS, Terrain

FOUGHT_FOR = ("defeat", "cleared", "hit", "wound", "attack", "hostile", "communicate")
_AT_A_TOKEN = ("search", "scavenge")
NO_WAY = 99.0
"""The effort from a space that `togo` leaves out."""
DOOR = 2.0
"""The effort of opening one and going through, in steps."""

Tolls = tuple[tuple[str, float], ...]
"""Spaces that are best kept out of, each with the steps that it is worth to go round."""


class Aim(NamedTuple):
    event: str = "wait"
    """`fight` stands for every event that takes one."""
    offer: m.Offer | None = None
    spaces: tuple[str, ...] = ()
    """Where it is done; anywhere, if none."""
    attribute: str | None = None
    foes: tuple[Foe, ...] = ()
    sought: frozenset[str] = frozenset()
    """The things that it is meant to bring."""
    to_fail: bool = False
    """The only way on is by the `fail` of its test."""
    label: str = ""
    """Of the option to take, if the look-ahead has named one."""


def aim_of(table: AnyTable, offer: m.Offer) -> Aim:
    header, context = offer.event, Context()
    if header is None:
        return Aim("action", offer)
    event = header.row.name
    whom = header.phrases("whom") if event in FOUGHT_FOR else ()
    named = [piece for group in whom for piece in groups.select(table, group, context)]
    is_of_a_thing = named and not any(isinstance(piece, Foe | Hero) for piece in named)
    if event in FOUGHT_FOR and table.state.foes and not is_of_a_thing:
        foes = tuple([foe for foe in named if isinstance(foe, Foe)] or table.state.foes)
        return Aim(
            "communicate" if event == "communicate" else "fight",
            offer,
            tuple(groups.spaces_of(table, foes)),
            None,
            foes,
        )
    spaces = [header.name("space")] if header.name("space") else []
    for group in header.phrases("at"):
        spaces += groups.spaces_of(table, groups.select(table, group, context))
    where = tuple(spaces) or (tokens(table, event) if event in _AT_A_TOKEN else ())
    return Aim(event, offer, where, header.name("attribute") or _first_test(offer))


def fight(table: AnyTable, foes: Sequence[Foe]) -> Aim:
    return Aim("fight", None, tuple(groups.spaces_of(table, foes)), None, tuple(foes)) if foes else Aim()


def can_reach(table: AnyTable, aim: Aim) -> bool:
    party = table.state.heroes
    return not aim.spaces or any(
        hero.space in togo(modifiers.terrain_for(table, hero), aim.spaces, 1.0) for hero in party
    )


def tokens(table: AnyTable, kind: str) -> tuple[str, ...]:
    return tuple(token.space for token in table.state.tokens if token.card == kind)


@lru_cache(maxsize=4096)
def _first_test(offer: m.Offer) -> str | None:
    return next((each.attribute for each in tree.with_steps(offer.body) if isinstance(each, m.Test)), None)


def togo(terrain: Terrain, spaces: Iterable[str], slow: float, tolls: Tolls = ()) -> dict[str, float]:
    """The effort from each space to the nearest of these; a space with no way is left out."""
    return _togo(terrain, tuple(sorted(spaces)), slow, tolls)


@lru_cache(maxsize=4096)
def _togo(terrain: Terrain, spaces: tuple[str, ...], slow: float, tolls: Tolls) -> dict[str, float]:
    found, pending = dict[str, float](), [(0.0, space) for space in spaces or terrain.spaces]
    toll = dict(tolls)
    while pending:
        effort, space = heapq.heappop(pending)
        if space not in found:
            found[space] = effort
            for other in terrain.spaces:
                if kind := _way(terrain, other, space):
                    heapq.heappush(pending, (effort + _crossing(kind, slow) + toll.get(other, 0.0), other))
    return found


def path(terrain: Terrain, start: str | None, end: str, tolls: Tolls = ()) -> list[str] | None:
    """The spaces that are entered on the easiest way, if there is one."""
    effort, spaces, here = togo(terrain, [end], 1.0, tolls), list[str](), start
    if here is None or here not in effort:
        return None
    while here != end:
        ways = {space: effort[space] + _crossing(kind, 1.0) for space in effort if (kind := _way(terrain, here, space))}
        spaces.append(here := min(ways, key=ways.__getitem__))
    return spaces


def _way(terrain: Terrain, start: str, end: str) -> str | None:
    """The kind of the border, if it can be crossed in that direction or opened."""
    return terrain.ways[start].get(end) or ("door" if terrain.borders[start].get(end) == "door" else None)


def _crossing(kind: str, slow: float) -> float:
    return DOOR if kind == "door" else slow if kind in COLORS else 1.0

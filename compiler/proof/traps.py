"""Finds which counters would strand play if they ran down, once every once-only gain had been wasted.

Whether play can bring that about is another question. A trap only tells a saboteur what to aim for.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from bookc.compiler.proof.forecast import Forecast, Reach
from bookc.compiler.proof.planner import Planner

_MOST_CORNERS = 32


class Trap(NamedTuple):
    levels: Reach
    """As high as each counter can be without giving hope. It has none that it could do without."""
    inside: Forecast
    """All that can still be done."""


def traps(planner: Planner) -> Iterator[Trap]:
    found: list[Reach] = []
    wanted = list(filter(planner.strides.counting.is_wanted, planner.forecaster.tops))
    ends = [[gauge for gauge in wanted if gauge.slot == slot] for slot in dict.fromkeys(slot for slot, _ in wanted)]
    for corner in dict.fromkeys([*((gauge,) for gauge in wanted), *islice(product(*ends), _MOST_CORNERS)]):
        floors = {gauge: planner.strides.counting.levels(gauge)[0] for gauge in corner}
        if not any(levels.keys() <= floors.keys() for levels in found) and not _has_hope(planner, floors):
            found.append(levels := _widened(planner, floors))
            if levels and not (inside := _supposing(planner, levels)).hopeful:
                yield Trap(levels, inside)


def _supposing(planner: Planner, levels: Reach) -> Forecast:
    """The other counters may be anything."""
    return Forecast(planner.forecaster, planner.start, planner.target, planner.forecaster.tops | levels)


def _has_hope(planner: Planner, levels: Reach) -> bool:
    return _supposing(planner, levels).hopeful


def _widened(planner: Planner, levels: Reach) -> Reach:
    for gauge in list(levels):
        if not _has_hope(planner, without := {each: levels[each] for each in levels if each != gauge}):
            levels = without
    for gauge in levels:
        above = range(levels[gauge] + 1, planner.forecaster.tops[gauge])
        spare = bisect_left(above, True, key=lambda level: _has_hope(planner, levels | {gauge: level}))
        levels = levels | {gauge: levels[gauge] + spare}
    return levels

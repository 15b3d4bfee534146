"""Finds which counters would strand play if they ran down, once every once-only gain had been wasted.

Whether play can bring that about is another question. A trap only tells a saboteur what to aim for.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import chain, islice, product
from operator import or_
from typing import NamedTuple

from bookc.compiler.proof.estimate.counter_effects import Gauge
from bookc.compiler.proof.estimate.numeric_relaxation import Forecast, Reach
from bookc.compiler.proof.explore.planner import Planner

_MOST_CORNERS = 32
_MOST_LEVELS = 10


class Trap(NamedTuple):
    levels: Reach
    """As high as each counter can be without giving hope. It has none that it could do without."""
    inside: Forecast
    """All that can still be done."""


def traps(planner: Planner) -> Iterator[Trap]:
    found: list[Reach] = []
    for floors in _suspects(planner):
        supposed = planner.forecaster.tops | floors
        is_known = any(all(supposed[gauge] <= most for gauge, most in levels.items()) for levels in found)
        if not is_known and not _has_hope(planner, floors):
            found.append(levels := _widened(planner, floors))
            if levels and not (inside := _supposing(planner, levels)).hopeful:
                yield Trap(levels, inside)


def _suspects(planner: Planner) -> Iterator[Reach]:
    """Counters at their ends; and then one stuck midway, where the ways out open only higher up and lower down."""
    counting = planner.strides.counting
    ends: dict[int, list[Reach]] = defaultdict(list)
    for gauge in filter(counting.is_wanted, planner.forecaster.tops):
        ends[gauge.slot].append({gauge: counting.levels(gauge)[0]})
    yield from chain(*ends.values())
    if len(ends) != 1:  # A lone counter's corners are its ends.
        yield from _corners(ends.values())
    for slot in (slot for slot in ends if len(ends[slot]) == 2):
        inner = counting.levels(Gauge(slot, 1))[1:-1]
        for level in inner[:: 1 + len(inner) // _MOST_LEVELS]:
            midway = {Gauge(slot, 1): level, Gauge(slot, -1): -level}
            yield from _corners((ends | {slot: [midway]}).values())


def _corners(ends: Iterable[list[Reach]]) -> Iterator[Reach]:
    return (reduce(or_, corner, {}) for corner in islice(product(*ends), _MOST_CORNERS))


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

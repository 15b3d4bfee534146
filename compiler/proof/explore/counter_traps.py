"""Finds which counters would strand play if they ran down, once every once-only gain had been wasted.

Whether play can bring that about is another question. A trap only tells a player what to aim for.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import chain, islice, product
from operator import or_
from typing import NamedTuple

from bookc.compiler.proof.estimate.counter_effects import SignedCounter
from bookc.compiler.proof.estimate.numeric_relaxation import PlanningGraph, Reach
from bookc.compiler.proof.explore.planner import Planner

_MOST_CORNERS = 32
_MOST_LEVELS = 10


class Trap(NamedTuple):
    levels: Reach
    """As high as each counter can be with the target out of reach. It has none that it could do without."""
    inside: PlanningGraph
    """All that can still be done."""


def traps(planner: Planner) -> Iterator[Trap]:
    found: list[Reach] = []
    for floors in _suspects(planner):
        supposed = planner.relaxation.tops | floors
        is_known = any(all(supposed[counter] <= most for counter, most in levels.items()) for levels in found)
        if not is_known and not _gets_out(planner, floors):
            found.append(levels := _widened(planner, floors))
            if levels and not (inside := _supposing(planner, levels)).reaches_target:
                yield Trap(levels, inside)


def _suspects(planner: Planner) -> Iterator[Reach]:
    """Counters at their ends; and then one stuck midway, where the ways out open only higher up and lower down."""
    counting = planner.actions.counting
    ends: dict[int, list[Reach]] = defaultdict(list)
    for counter in filter(counting.is_wanted, planner.relaxation.tops):
        ends[counter.slot].append({counter: counting.levels(counter)[0]})
    yield from chain(*ends.values())
    if len(ends) != 1:  # A lone counter's corners are its ends.
        yield from _corners(ends.values())
    for slot in (slot for slot in ends if len(ends[slot]) == 2):
        inner = counting.levels(SignedCounter(slot, 1))[1:-1]
        for level in inner[:: 1 + len(inner) // _MOST_LEVELS]:
            midway = {SignedCounter(slot, 1): level, SignedCounter(slot, -1): -level}
            yield from _corners((ends | {slot: [midway]}).values())


def _corners(ends: Iterable[list[Reach]]) -> Iterator[Reach]:
    return (reduce(or_, corner, {}) for corner in islice(product(*ends), _MOST_CORNERS))


def _supposing(planner: Planner, levels: Reach) -> PlanningGraph:
    """The other counters may be anything."""
    return PlanningGraph(planner.relaxation, planner.start, planner.target, planner.relaxation.tops | levels)


def _gets_out(planner: Planner, levels: Reach) -> bool:
    return _supposing(planner, levels).reaches_target


def _widened(planner: Planner, levels: Reach) -> Reach:
    for counter in list(levels):
        if not _gets_out(planner, without := {each: levels[each] for each in levels if each != counter}):
            levels = without
    for counter in levels:
        above = range(levels[counter] + 1, planner.relaxation.tops[counter])
        spare = bisect_left(above, True, key=lambda level: _gets_out(planner, levels | {counter: level}))
        levels = levels | {counter: levels[counter] + spare}
    return levels

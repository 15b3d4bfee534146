"""Plays to lose: runs counters down while shunning whatever would refill them, until a forecast gives up hope."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from itertools import combinations, islice, product
from random import Random

from bookc.compiler.checks.graph import closure
from bookc.compiler.proof.estimate.counter_effects import Gauge
from bookc.compiler.proof.estimate.ground_actions import Spot, Stride
from bookc.compiler.proof.estimate.numeric_relaxation import Forecast
from bookc.compiler.proof.explore.planner import Planner

_MOST_DRAINED = 3
_MOST_SCHEMES = 40
_GATES_PASSED = ((0, 0), (0, 1), (0.5, 0.5), (0.85, 0.85))
"""The odds of passing a gate that gives nothing back, and one that does.

A game that passes no gate leaves the most to fall short of. One that passes many gets further into the book.
"""


def ruins(planner: Planner) -> Iterator[Spot]:
    """Spots without hope, each just after one with some."""
    if (forecast := planner.forecast(planner.start)).hopeful:
        wanted, scarce = filter(planner.strides.counting.is_wanted, planner.forecaster.tops), planner.scarce(forecast)
        together = (each for size in range(1, _MOST_DRAINED + 1) for each in combinations(scarce, size))
        schemes = [*islice(filter(_are_apart, together), _MOST_SCHEMES), (), *((g,) for g in wanted if g not in scarce)]
        for seed, (gates_passed, drained) in enumerate(product(_GATES_PASSED, schemes)):
            yield from _Saboteur(planner, set(drained), gates_passed, Random(seed)).play(planner.start)


def _are_apart(gauges: tuple[Gauge, ...]) -> bool:
    return len({gauge.slot for gauge in gauges}) == len(gauges)


class _Saboteur:
    def __init__(self, planner: Planner, drained: set[Gauge], odds: tuple[float, float], chance: Random) -> None:
        self.planner, self.strides, self.drained, self._random = planner, planner.strides, drained, chance
        self._opposed = {Gauge(slot, -sign) for slot, sign in drained}
        self._drained_bits = self.strides.graph.space.layout.mask(slot for slot, _ in drained)
        self._spared = {gate for gate in self._gates() if chance.random() >= odds[self._raises(gate)]}
        self._shunned = set(self._spared)
        """Those, and each stride that has ended a game or refilled a counter."""

    def play(self, spot: Spot) -> Iterator[Spot]:
        while way := self._onward(spot, forecast := self.planner.forecast(spot)).since(spot):
            is_over = partial(self._is_over, self.drained - forecast.refilled)
            if not is_over(way[-1]):
                spot = way[-1]
                continue
            over = bisect_left(way, True, hi=len(way) - 1, key=is_over)
            # If it was a stride on the way to another, that one is to blame too.
            blamed = [each.stride for each in way[over:] if each.stride]
            shunned = {blamed[0], next((stride for stride in blamed if stride.lasting), blamed[-1])}
            if shunned <= self._shunned:
                break
            self._shunned |= shunned
            self._spared -= shunned
            if not self.planner.forecast(way[over]).hopeful:
                yield way[over]
            spot = [spot, *way][over]

    def _gates(self) -> list[Stride]:
        """The deeds that want more of a drained counter, or lie behind a road that does."""
        strides = self.strides
        wanting = set(filter(self._wants_more, strides.all))
        this_side = closure(
            [strides.graph.start_vertex], lambda vertex: [s.target for s in strides.leaving[vertex] if s not in wanting]
        )
        return [
            stride for stride in strides.all if stride.lasting and (stride in wanting or stride.source not in this_side)
        ]

    def _wants_more(self, stride: Stride) -> bool:
        guard, when_full = stride.step.guard, self.strides.counting.when_full
        tested = (gauge for gauge in stride.gauges if gauge in self.drained)
        return any((when_full(gauge, guard) & ~guard).satisfiable() for gauge in tested)

    def _is_over(self, still_scarce: set[Gauge], spot: Spot) -> bool:
        forecast = self.planner.forecast(spot)
        return spot.vertex == self.planner.target or bool(still_scarce & forecast.refilled) or not forecast.hopeful

    def _onward(self, start: Spot, forecast: Forecast) -> Spot:
        """When there is no more to waste, it uses up what hope still rests on, all but the last gate."""
        if (spot := self._spree(start, forecast)) is not start or not forecast.hopeful:
            return spot
        plan, may_change = forecast.plan(), ~self.strides.graph.lasting
        gates = [place for place, stride in enumerate(plan) if stride in self._spared]
        for stride in plan[: max(gates, default=0)]:
            allowed = stride.lasting & ~start.state and (stride in self._spared or stride not in self._shunned)
            if allowed and (onward := self.strides.take(stride, start, may_change)):
                self._shunned.discard(stride)
                self._spared.discard(stride)
                return onward
        return start

    def _spree(self, start: Spot, forecast: Forecast) -> Spot:
        """All that is at hand, gains before losses. Only once that has run out does it turn the counters down."""
        spot, free = start, self.planner.free_bits(forecast) & ~self._drained_bits
        allowed = set(forecast.at_hand) - self._shunned
        at_hand = [stride for stride in self.strides.tour(self._random) if stride in allowed]
        for falling in (False, True):
            for stride in at_hand:
                if stride.lasting & ~spot.state and self._lowers(stride) == falling:
                    spot = self.strides.take(stride, spot, free) or spot
            if spot is not start:
                return spot
        for stride in [*forecast.repeatable, *at_hand]:
            if stride not in self._shunned and self._lowers(stride):
                while (lower := self.strides.take(stride, spot, free)) and self._worth(lower) < self._worth(spot):
                    spot = lower
        return spot

    def _worth(self, spot: Spot) -> int:
        return sum(self.strides.counting.level(gauge, spot.state) for gauge in self.drained)

    def _raises(self, stride: Stride) -> bool:
        return any(rise.gauge in self.drained for rise in stride.rises)

    def _lowers(self, stride: Stride) -> bool:
        return any(rise.gauge in self._opposed for rise in stride.rises)

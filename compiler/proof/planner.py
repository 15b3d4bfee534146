"""Looks for a way from one state to a target, doing only what a forecast says is needed."""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from random import Random

from bookc.compiler.proof.counting import Gauge
from bookc.compiler.proof.forecast import Forecast, Forecaster
from bookc.compiler.proof.strides import Spot, Stride

_WRONG_TURNS = 12


class Planner:
    def __init__(self, forecaster: Forecaster, target: int) -> None:
        self.forecaster, self.strides, self.target = forecaster, forecaster.strides, target
        self.start = Spot(self.strides.graph.start_vertex, forecaster.space.layout.start)
        self._random = Random(0)

    def forecast(self, spot: Spot) -> Forecast:
        return Forecast(self.forecaster, spot, self.target)

    def way_from(self, start: Spot) -> Spot | None:
        """Ends at the target. None proves nothing."""
        choices, wrong_turns, been = [iter([start])], 0, set()
        while choices and wrong_turns < _WRONG_TURNS:
            spot = next(choices[-1], None)
            if spot is None:
                choices.pop()
                wrong_turns += 1
            elif spot.vertex == self.target:
                return spot
            elif spot[:2] not in been:
                been.add(spot[:2])
                if (forecast := self.forecast(spot)).hopeful:
                    choices.append(self._onward(spot, forecast))
        return None

    def scarce(self, forecast: Forecast) -> list[Gauge]:
        """The counters that some guard wants more of, and that no repeatable stride at hand can fill."""
        wanted = filter(self.strides.counting.is_wanted, self.forecaster.tops)
        return [gauge for gauge in wanted if gauge not in forecast.refilled]

    def free_bits(self, forecast: Forecast) -> int:
        """Those of the counters that can be turned all the way up and down."""
        forecaster = self.forecaster
        stuck = [gauge.slot for gauge in forecaster.tops if gauge not in forecast.refilled]
        return self.strides.gauged & ~forecaster.space.layout.mask(stuck)

    def _onward(self, start: Spot, forecast: Forecast) -> Iterator[Spot]:
        """All that can't spoil the plan at once; then all that can spoil nothing; then one risk at a time."""
        plan = [stride for stride in forecast.plan() if stride.lasting & ~start.state or stride.target == self.target]
        free, lasting = self.free_bits(forecast), self.strides.graph.lasting
        for shutting in dict.fromkeys((reduce(or_, (stride.shut_by for stride in plan), 0), self.strides.shutting)):
            spot, harmless = start, free | self.strides.per_visit | lasting & ~shutting
            for stride in plan:
                if not stride.step.change.mask & ~harmless:
                    spot = self.strides.take(stride, spot, free) or spot
            if spot is not start:
                yield spot
        self._random.shuffle(others := [stride for stride in forecast.at_hand if stride not in plan])
        risks = sorted(filter(forecast.is_at_hand, plan), key=lambda stride: self._risk(stride, free))
        for may_change in (free, ~lasting):
            yield from filter(None, (self.strides.take(stride, start, may_change) for stride in risks))
        yield from filter(None, (self.strides.take(stride, start, ~lasting) for stride in others))

    def _risk(self, stride: Stride, free: int) -> tuple[bool, bool, float]:
        """A gate is best passed before anything moves what it tests."""
        tests_stuck = stride.tested & self.strides.gauged & ~free
        return bool(stride.lasting & self.strides.shutting), not tests_stuck, self._random.random()

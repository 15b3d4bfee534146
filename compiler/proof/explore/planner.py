"""Looks for a way from one state to a target, doing only what a forecast says is needed."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from random import Random

from bookc.compiler.proof.estimate.counter_effects import Gauge
from bookc.compiler.proof.estimate.ground_actions import Spot, Stride
from bookc.compiler.proof.estimate.numeric_relaxation import Forecast, Forecaster

_WRONG_TURNS = 12


class Planner:
    def __init__(self, forecaster: Forecaster, target: int) -> None:
        self.forecaster, self.strides, self.target = forecaster, forecaster.strides, target
        self.start = Spot(self.strides.graph.start_vertex, forecaster.space.layout.start)
        self._random = Random(0)

    def forecast(self, spot: Spot) -> Forecast:
        return Forecast(self.forecaster, spot, self.target)

    def stocked_up(self, spot: Spot) -> Spot:
        """After all that is at hand and can spoil nothing. That may meet a need which a forecast overlooks."""
        forecast = self.forecast(spot)
        return self._harmlessly(forecast.at_hand, spot, self.free_bits(forecast))

    def _harmlessly(self, strides: Iterable[Stride], spot: Spot, free: int) -> Spot:
        harmless = free | self.strides.per_visit | self.strides.graph.lasting & ~self.strides.shutting
        for stride in strides:
            if not stride.step.change.mask & ~harmless:
                spot = self.strides.take(stride, spot, free) or spot
        return spot

    def _along(self, plan: list[Stride], spot: Spot, free: int) -> Spot:
        """Takes each stride that leaves the rest of the plan open. It may gain a key, or spend one no other needs."""
        strides, lasting = self.strides, self.strides.graph.lasting
        keys = ~lasting & ~strides.graph.counting & ~strides.per_visit
        strides.budget.spend(len(plan))
        shutting = tested = contested = 0
        for stride in plan:
            shutting |= stride.shut_by
            contested |= tested & stride.tested
            tested |= stride.tested
        for stride in plan:
            gained, spent = stride.sets & ~spot.state, stride.clears & ~contested & (stride.tested | ~tested)
            harmless = free | strides.per_visit | lasting & ~shutting | keys & (gained | spent)
            if not stride.step.change.mask & ~harmless:
                spot = strides.take(stride, spot, free, hasty=True) or spot
        return spot

    def scarce(self, forecast: Forecast) -> list[Gauge]:
        """The counters that some guard wants more of, and that no repeatable stride at hand can fill."""
        wanted = filter(self.strides.counting.is_wanted, self.forecaster.tops)
        return [gauge for gauge in wanted if gauge not in forecast.refilled]

    def free_bits(self, forecast: Forecast) -> int:
        """Those of the counters that can be turned all the way up and down."""
        forecaster = self.forecaster
        stuck = [gauge.slot for gauge in forecaster.tops if gauge not in forecast.refilled]
        return self.strides.gauged & ~forecaster.space.layout.mask(stuck)

    def onward(self, start: Spot, forecast: Forecast) -> Iterator[Spot]:
        """All that can't spoil the plan at once; then all that can spoil nothing; then one risk at a time."""
        plan = [stride for stride in forecast.plan() if stride.lasting & ~start.state or stride.target == self.target]
        free, lasting = self.free_bits(forecast), self.strides.graph.lasting
        if (spot := self._along(plan, start, free)) is not start:
            yield spot
        if (spot := self._harmlessly(plan, start, free)) is not start:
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


class Plan:
    """A depth-first search from one spot. If its share of the budget runs out, it can be taken up again."""

    def __init__(self, planner: Planner, start: Spot) -> None:
        self._planner, self._wrong_turns, self._been = planner, 0, set[tuple[int, int]]()
        self._choices: list[Callable[[], Iterator[Spot]]] = [lambda: iter([start])]
        self._untried: dict[int, Iterator[Spot]] = {}

    def found(self) -> Spot | None:
        """Ends at the target. None proves nothing."""
        planner, choices = self._planner, self._choices
        while choices and self._wrong_turns < _WRONG_TURNS:
            # Out of the table while work is charged, so that a choice that is cut short is begun afresh.
            untried = self._untried.pop(depth := len(choices), None) or choices[-1]()
            spot = next(untried, None)
            if spot is None:
                choices.pop()
                self._wrong_turns += 1
                continue
            if spot.vertex == planner.target:
                return spot
            if spot[:2] not in self._been:
                if (forecast := planner.forecast(spot)).hopeful:
                    choices.append(partial(planner.onward, spot, forecast))
                self._been.add(spot[:2])
            self._untried[depth] = untried
        return None

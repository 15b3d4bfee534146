"""A generous estimate of all that can follow from one state. What it rules out, no play from there can do.

A bit that could have changed may be either. A counter may be at any level up to its *reach*: where it stands, or as
high as a repeatable stride can take it, plus all that once-only strides can add.
"""

from collections import defaultdict
from collections.abc import Container
from typing import NamedTuple

from bookc.compiler.proof.bdd.state_space import bits_in
from bookc.compiler.proof.estimate.counter_effects import Gauge
from bookc.compiler.proof.estimate.ground_actions import Spot, Stride, Strides

Reach = dict[Gauge, int]


class _Taken(NamedTuple):
    """When a stride was first found open, and what could have changed by then."""

    turn: int
    loose: int
    reach: Reach


class Forecaster:
    def __init__(self, strides: Strides) -> None:
        self.strides, self.counting, self.space = strides, strides.counting, strides.graph.space
        self.tops = {gauge: self.counting.levels(gauge)[-1] for gauge in self.counting.gauges}
        self._answers: dict[tuple[object, ...], bool] = {}

    def may_open(self, stride: Stride, state: int, loose: int, reach: Reach) -> bool:
        if not stride.tested:
            return True
        hidden = stride.tested & (loose | self.strides.gauged)
        key = (stride.step.guard, hidden, state & stride.tested & ~hidden, *[reach[each] for each in stride.gauges])
        if (answer := self._answers.get(key)) is None:
            space, guard = self.space, stride.step.guard
            space.budget.spend(20)
            for gauge in stride.gauges:
                guard &= ~self.counting.at_least(gauge, reach[gauge] + 1)
            hidden |= space.layout.mask(gauge.slot for gauge in stride.gauges)
            answer = self._answers[key] = space.contains(space.simplified(guard, hidden, 0), state)
        return answer


class Forecast:
    """Each turn takes every stride that sets a lasting bit, after all that can be done without one.

    With `supposed`, the counters stand at those levels, and every once-only gain is taken to be wasted.
    """

    def __init__(self, forecaster: Forecaster, spot: Spot, target: int, supposed: Reach | None = None) -> None:
        self._forecaster, self._strides, self._state, self._target = forecaster, forecaster.strides, spot.state, target
        self._levels = supposed or {gauge: forecaster.counting.level(gauge, spot.state) for gauge in forecaster.tops}
        self._wasted = supposed is not None
        self._loose, self._reach = 0, self._levels
        self._base, self._gained = dict(self._levels), dict.fromkeys(self._levels, 0)
        self._taken: dict[Stride, _Taken] = {}
        self._way_into: dict[int, Stride | None] = {spot.vertex: None}
        self._loosened_by: dict[int, Stride] = {}
        self._raised_by: dict[Gauge, list[tuple[int, Stride]]] = defaultdict(list)
        self._untried, self._shut = list(self._strides.leaving[spot.vertex]), list[Stride]()
        self._changed = self._turn = 0
        self.at_hand = self._next_turn()
        """The strides that set a lasting bit, and seem to need no other first."""
        self.repeatable = [stride for stride in self._taken if not stride.lasting & ~spot.state]
        """The other strides that seem to need none of those first."""
        rises = (rise for stride in self.repeatable for rise in stride.rises)
        self.refilled = {gauge for gauge, _, ceiling in rises if ceiling == forecaster.tops[gauge]}
        self._due = self.at_hand

    @property
    def hopeful(self) -> bool:
        while self._due and self._target not in self._way_into:
            self._turn += 1
            for stride in self._due:
                self._take(stride)
            self._due = self._next_turn()
        return self._target in self._way_into

    def is_at_hand(self, stride: Stride) -> bool:
        return stride in self._taken and not self._taken[stride].turn

    def takes(self, stride: Stride) -> bool:
        """Final once the forecast has been found hopeless."""
        return stride in self._taken

    def plan(self) -> list[Stride]:
        """The strides that a hopeful forecast rests on, earliest first."""
        last = self._way_into[self._target]
        needed = {last, *self.behind([last])} if last else set()
        return [stride for stride in self._taken if stride in needed]

    def behind(self, strides: Container[Stride]) -> set[Stride]:
        """All that some strides, which it takes, rest on."""
        # In the order taken, as a set's own order would make the work differ from run to run.
        needed = set[Stride]()
        for stride in reversed(self._taken):
            if stride in strides or stride in needed:
                needed.update(filter(None, (self._way_into[stride.source], *self._opened_by(stride))))
        return needed

    def _next_turn(self) -> list[Stride]:
        may_open, state, due = self._forecaster.may_open, self._state, []
        while self._untried or self._changed:
            changed, trying, self._changed, self._untried = self._changed, self._untried, 0, []
            if changed:
                trying += [stride for stride in self._shut if stride.tested & changed]
                self._shut = [stride for stride in self._shut if not stride.tested & changed]
            self._strides.budget.spend(3 + 2 * len(trying) + len(self._shut) // 8)
            for stride in trying:
                if stride.marks & state:
                    continue
                if not may_open(stride, state, self._loose, self._reach):
                    self._shut.append(stride)
                    continue
                self._taken[stride] = _Taken(self._turn, self._loose, self._reach)
                if stride.lasting & ~state:
                    due.append(stride)
                else:
                    self._take(stride)
        return due

    def _take(self, stride: Stride) -> None:
        self._strides.budget.spend(4)
        if stride.target not in self._way_into:
            self._way_into[stride.target] = stride
            self._untried += self._strides.leaving[stride.target]
        loosened = (stride.sets & ~self._state | stride.clears & self._state) & ~self._strides.gauged & ~self._loose
        self._loose |= loosened
        self._changed |= loosened
        self._loosened_by.update(dict.fromkeys(bits_in(loosened), stride))
        for gauge, most, ceiling in stride.rises:
            if stride.marks:
                self._gained[gauge] += 0 if self._wasted else most
            else:
                self._base[gauge] = max(self._base[gauge], ceiling)
            reach = min(self._base[gauge] + self._gained[gauge], self._forecaster.tops[gauge])
            if reach > self._reach[gauge]:
                self._reach = self._reach | {gauge: reach}
                self._changed |= self._forecaster.counting.bits(gauge)
                self._raised_by[gauge].append((reach, stride))

    def _opened_by(self, stride: Stride) -> list[Stride]:
        """Of all that was taken before the stride, as little as still opens it."""
        may_open, state, (_, loose, reach) = self._forecaster.may_open, self._state, self._taken[stride]
        needed = []
        self._strides.budget.spend(5 + 3 * (loose & stride.tested).bit_count())
        for gauge in stride.gauges:
            raised: list[Stride] = []
            for level, raising in [(self._levels[gauge], None), *self._raised_by[gauge]]:
                if raising:
                    raised = [*raised, raising] if raising.marks or level < self._forecaster.tops[gauge] else [raising]
                if may_open(stride, state, loose, lowered := reach | {gauge: level}):
                    reach = lowered
                    break
            needed += raised
        latest_first = sorted(bits_in(loose & stride.tested), key=lambda bit: -self._taken[self._loosened_by[bit]].turn)
        for bit in latest_first:
            if may_open(stride, state, loose & ~(1 << bit), reach):
                loose &= ~(1 << bit)
            else:
                needed.append(self._loosened_by[bit])
        return needed

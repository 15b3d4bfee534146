"""Steers play into a trap: wastes the gains that could lead out of it, and then runs its counters down."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Set
from random import Random

from bookc.compiler.proof.estimate.counter_effects import Gauge
from bookc.compiler.proof.estimate.ground_actions import Spot, Stride
from bookc.compiler.proof.explore.counter_traps import Trap
from bookc.compiler.proof.explore.planner import Planner

_FURTHER_GAMES = 3


def sprung(planner: Planner, trap: Trap) -> Iterator[Spot]:
    """Spots without hope, each just after one with some. The shortest games come first.

    A forecast overlooks what must still be paid, so play may be lost well before it gives up hope. The more a game
    has paid before it wastes the gains, the likelier that its last move is the point of no return.
    """
    trapper, start = _Trapper(planner, trap), planner.forecast(planner.start)
    if start.hopeful:
        planned, chores = set(filter(trap.inside.takes, start.plan())), trapper.inside - trapper.gains - trapper.losses
        errands = [each | trap.inside.behind(each | trapper.gains) for each in (planned, chores)]
        games = [(each, None) for each in (set(), *errands)]
        for first, chance in [*games, *((errands[-1], Random(seed)) for seed in range(_FURTHER_GAMES))]:
            if ruin := trapper.ruin(first, chance):
                yield ruin


def neighbours(planner: Planner, trap: Trap, brink: Spot) -> Iterator[Spot]:
    """The spots without hope that one more loss would lead to."""
    free = planner.free_bits(planner.forecast(brink))
    for stride in planner.strides.as_written:
        onward = _lowers(stride, trap) and planner.strides.take(stride, brink, free)
        if onward and not planner.forecast(onward).hopeful:
            yield _first_hopeless(planner, onward.since(brink))


def _lowers(stride: Stride, trap: Trap) -> bool:
    return any(Gauge(slot, -sign) in trap.levels for (slot, sign), _, _ in stride.rises)


def _first_hopeless(planner: Planner, way: list[Spot]) -> Spot:
    return way[bisect_left(way, True, hi=len(way) - 1, key=lambda spot: not planner.forecast(spot).hopeful)]


class _Trapper:
    def __init__(self, planner: Planner, trap: Trap) -> None:
        self.planner, self.strides, self.trap = planner, planner.strides, trap
        self.inside = set(filter(trap.inside.takes, self.strides.all))
        self.losses = {stride for stride in self.inside if _lowers(stride, trap)}
        self.gains = {s for s in self.inside if s.lasting and any(rise.gauge in trap.levels for rise in s.rises)}
        self._wasting, self._draining = self.gains | trap.inside.behind(self.gains), trap.inside.behind(self.losses)

    def ruin(self, errands: Set[Stride], chance: Random | None) -> Spot | None:
        """None proves nothing. Each loss is put off while anything else helps, as a gain could make up for it."""
        order, losses = self.strides.tour(chance) if chance else self.strides.as_written, self.losses
        preferred = [
            (self._each, errands),
            (self._each, self._wasting - losses),
            (self._one, self._wasting & losses),
            (self._run_down, {loss for loss in losses if not loss.lasting}),
            (self._each, self._draining - losses),
            (self._each, self.inside - losses),
            (self._run_down, losses),
            (self._one, losses),
        ]
        tactics = [(how, [stride for stride in order if stride in which]) for how, which in preferred]
        spot = self.planner.start
        while onward := next(filter(None, (how(which, spot) for how, which in tactics)), None):
            if not self.planner.forecast(onward).hopeful:
                return _first_hopeless(self.planner, onward.since(spot))
            spot = onward
        return None

    def _each(self, deeds: Iterable[Stride], start: Spot) -> Spot | None:
        spot = start
        for deed in deeds:
            if deed.lasting & ~spot.state:
                spot = self._take(deed, spot) or spot
        return None if spot is start else spot

    def _one(self, deeds: Iterable[Stride], start: Spot) -> Spot | None:
        return next(filter(None, (self._take(deed, start) for deed in deeds if deed.lasting & ~start.state)), None)

    def _run_down(self, losses: Iterable[Stride], start: Spot) -> Spot | None:
        onwards = (self._take(loss, start) for loss in losses if not loss.marks & start.state)
        return next((spot for spot in onwards if spot and self._height(spot) < self._height(start)), None)

    def _height(self, spot: Spot) -> tuple[int, int]:
        """How far the counters stand above the trap; and then how high, as a gain may be out of reach for good."""
        levels = [(self.strides.counting.level(gauge, spot.state), most) for gauge, most in self.trap.levels.items()]
        return sum(max(0, level - most) for level, most in levels), sum(level for level, _ in levels)

    def _take(self, stride: Stride, spot: Spot) -> Spot | None:
        return self.strides.take(stride, spot, ~self.strides.graph.lasting)

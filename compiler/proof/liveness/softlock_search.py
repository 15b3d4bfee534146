"""Finds faults one state at a time, in a book whose prospects are too tangled to work out as sets.

A saboteur comes to a state that a forecast proves lost. The move into it is a point of no return if a planner finds a
way out from just before. Each fault that is found is certain, but there may be others.
"""

from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from bookc.compiler.proof.bdd.symbolic_steps import edges_in
from bookc.compiler.proof.context import Engine
from bookc.compiler.proof.estimate.counter_effects import Gauge
from bookc.compiler.proof.estimate.ground_actions import Spot, Strides
from bookc.compiler.proof.estimate.numeric_relaxation import Forecaster
from bookc.compiler.proof.explore.counter_draining import ruins
from bookc.compiler.proof.explore.counter_traps import Trap, traps
from bookc.compiler.proof.explore.planner import Plan, Planner
from bookc.compiler.proof.explore.trap_play import neighbours, sprung
from bookc.compiler.proof.liveness.attractor import frontier, surely_reaching
from bookc.compiler.proof.model.program import Edge, Move, Trace
from bookc.compiler.proof.refute.cegar import Way

_SAFETY = -1
_ONE_PLAN = 0.01
_LONGEST_SILENCE = 200


class Shortfall(NamedTuple):
    gauge: Gauge
    gates: list[Edge]
    """Those of a step that stays shut, and that more would open."""


class Outlook:
    def __init__(self, engine: Engine, ends: Sequence[int]) -> None:
        self.engine, self._sure = engine, surely_reaching(engine, ends, frozenset())
        self._search = engine.search_for({_SAFETY: frontier(engine, self._sure)})
        self._planner = Planner(Forecaster(Strides(self._search.graph)), _SAFETY)
        self._gets_out: dict[tuple[int, int], bool] = {}

    @cached_property
    def _traps(self) -> list[Trap]:
        return list(traps(self._planner))

    def hold(self, point: int, state: int) -> bool:
        """Too hopeful, if anything."""
        return any(self._planner.forecast(spot).hopeful for spot in self._spots(point, state))

    def scarce(self) -> list[Gauge]:
        """The counters of the traps; failing that, those that nothing refills at first."""
        trapping = sorted({gauge for trap in self._traps for gauge in trap.levels})
        return trapping or self._planner.scarce(self._planner.forecast(self._planner.start))

    def hopeless_wait(self) -> Trace | None:
        layout, waits = self.engine.layout, self.engine.program.waits
        for ruin in chain(*(sprung(self._planner, trap) for trap in self._traps), ruins(self._planner)):
            trace = self._played(ruin)
            for _ in range(_LONGEST_SILENCE):
                if any(point == trace.point and self.engine.holds(waiting, trace.state) for point, waiting in waits):
                    return trace
                if not (edges := self._open_edges(trace.point, trace.state)):
                    break
                trace = layout.extended(trace, edges[0])
        return None

    def points_of_no_return(self, apart_from: Set[object]) -> Iterator[tuple[Trace, Move, Trace]]:
        """Each move once, with the playthroughs just before and just after it."""
        told = set(apart_from)
        for ruin in chain(self._trapped(), ruins(self._planner)):
            assert ruin.stride and ruin.before
            if told.issuperset(edge.move for edge in edges_in(ruin.stride.step.recipe) if edge.move):
                continue
            stride = self._played(ruin).steps()[len(self._played(ruin.before).steps()) - 1 :]
            for before, after in pairwise(stride):
                if after.edge and after.edge.move and not self.hold(after.point, after.state):
                    alike = [(move, lost) for move, lost in self._moves_like(before, after) if move not in told]
                    if alike and any(map(self._surely_gets_out, self._spots(before.point, before.state))):
                        told.update(move for move, _ in alike)
                        yield from ((before, move, lost) for move, lost in alike)
                    break

    def _moves_like(self, before: Trace, after: Trace) -> Iterator[tuple[Move, Trace]]:
        """Moves that come to the same are one stride, and a ruin is played out by only one of them."""
        outcomes = set(self._spots(after.point, after.state))
        for edge in self._open_edges(before.point, before.state):
            onward = self.engine.layout.extended(before, edge)
            if edge.move and set(self._spots(onward.point, onward.state)) == outcomes:
                yield edge.move, onward

    def _trapped(self) -> Iterator[Spot]:
        """One ruin for each trap before a second for any, as each trap is a fault of its own."""
        first: list[tuple[Trap, Spot]] = []
        for trap in self._traps:
            for ruin in sprung(self._planner, trap):
                if ruin.before and self._surely_gets_out(ruin.before):
                    first.append((trap, ruin.before))
                    yield ruin
                    break
        for trap, brink in first:
            yield from neighbours(self._planner, trap, brink)

    def shortfall(self, before: Trace, lost: Trace) -> Shortfall | None:
        """A counter that would give hope back if it were full, where the move has only one outcome."""
        spots, forecaster = list(self._spots(lost.point, lost.state)), self._planner.forecaster
        if len(spots) != 1 or (forecast := self._planner.forecast(spots[0])).hopeful:
            return None
        level, state = forecaster.counting.level, spots[0].state
        # Another counter might open some way round, but the writer is looking at the one that the move ran down.
        for gauge in sorted(forecaster.tops, key=lambda gauge: level(gauge, state) >= level(gauge, before.state)):
            top = gauge.sign * forecaster.tops[gauge]
            full = spots[0]._replace(state=self.engine.layout.written(state, gauge.slot, top))
            if (mended := self._planner.forecast(full)).hopeful:
                shut = next(stride for stride in mended.plan() if not forecast.takes(stride))
                if gates := [edge for edge in edges_in(shut.step.recipe) if gauge.slot in edge.guard.slots]:
                    return Shortfall(gauge, gates)
        return None

    def _played(self, spot: Spot) -> Trace:
        return self._search.played(Way(self.engine.walker.origin, spot.steps()))

    def _surely_gets_out(self, spot: Spot) -> bool:
        if (key := spot[:2]) not in self._gets_out:
            self._gets_out[key] = False
            with self.engine.budget.at_most(_ONE_PLAN):
                self._gets_out[key] = Plan(self._planner, Spot(*key)).found() is not None
        return self._gets_out[key]

    def _spots(self, point: int, state: int) -> Iterator[Spot]:
        """Where play can next stand in the reduced graph, which bypasses most points."""
        pending = [(point, state)]
        while pending:
            point, state = pending.pop()
            vertex = _SAFETY if point in self._sure else self._search.graph.vertex_of(point)
            if vertex is None:
                pending += [(e.target, self.engine.layout.after(e, state)) for e in self._open_edges(point, state)]
            else:
                yield Spot(vertex, state)

    def _open_edges(self, point: int, state: int) -> list[Edge]:
        edges = self.engine.program.edges_from[point]
        self.engine.budget.spend(4 + len(edges))
        return [edge for edge in edges if self.engine.layout.is_open(edge, state)]

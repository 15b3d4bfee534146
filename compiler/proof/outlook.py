"""Finds faults one state at a time, in a book whose prospects are too tangled to work out as sets.

A saboteur comes to a state that a forecast proves lost. The move into it is a point of no return if a planner finds a
way out from just before. Each fault that is found is certain, but there may be others.
"""

from collections.abc import Iterator, Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from bookc.compiler.proof.counting import Gauge
from bookc.compiler.proof.engine import Engine
from bookc.compiler.proof.finishing import SAFETY, search_for_safety, surely_reaching
from bookc.compiler.proof.forecast import Forecaster
from bookc.compiler.proof.planner import Planner
from bookc.compiler.proof.program import Edge, Move, Trace
from bookc.compiler.proof.sabotage import ruins
from bookc.compiler.proof.search import Way
from bookc.compiler.proof.steps import edges_in
from bookc.compiler.proof.strides import Spot, Strides

_ONE_PLAN = 0.02
_LONGEST_SILENCE = 200


class Shortfall(NamedTuple):
    gauge: Gauge
    gates: list[Edge]
    """Those of a step that stays shut, and that more would open."""


class Outlook:
    def __init__(self, engine: Engine, ends: Sequence[int]) -> None:
        self.engine, self._sure = engine, surely_reaching(engine, ends, frozenset())
        self._search = search_for_safety(engine, self._sure)
        self._planner = Planner(Forecaster(Strides(self._search.graph)), SAFETY)
        self._gets_out: dict[Spot, bool] = {}

    def hold(self, point: int, state: int) -> bool:
        """Too hopeful, if anything."""
        return any(self._planner.forecast(spot).hopeful for spot in self._spots(point, state))

    def scarce_at_first(self) -> list[Gauge]:
        return self._planner.scarce(self._planner.forecast(self._planner.start))

    def hopeless_wait(self) -> Trace | None:
        layout, waits = self.engine.layout, self.engine.program.waits
        for ruin in ruins(self._planner):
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
        for ruin in ruins(self._planner):
            assert ruin.stride and ruin.before
            if told.issuperset(edge.move for edge in edges_in(ruin.stride.step.recipe) if edge.move):
                continue
            stride = self._played(ruin).steps()[len(self._played(ruin.before).steps()) - 1 :]
            for before, after in pairwise(stride):
                if after.edge and (move := after.edge.move) and not self.hold(after.point, after.state):
                    if move not in told and any(map(self._surely_gets_out, self._spots(before.point, before.state))):
                        told.add(move)
                        yield before, move, after
                    break

    def shortfall(self, lost: Trace) -> Shortfall | None:
        """A counter that would give hope back if it were full, where the move has only one outcome."""
        spots, forecaster = list(self._spots(lost.point, lost.state)), self._planner.forecaster
        if len(spots) != 1 or (forecast := self._planner.forecast(spots[0])).hopeful:
            return None
        for gauge, top in forecaster.tops.items():
            full = spots[0]._replace(state=self.engine.layout.written(spots[0].state, gauge.slot, gauge.sign * top))
            if (mended := self._planner.forecast(full)).hopeful:
                shut = next(stride for stride in mended.plan() if not forecast.takes(stride))
                if gates := [edge for edge in edges_in(shut.step.recipe) if gauge.slot in edge.guard.slots]:
                    return Shortfall(gauge, gates)
        return None

    def _played(self, spot: Spot) -> Trace:
        return self._search.played(Way(self.engine.walker.origin, spot.steps()))

    def _surely_gets_out(self, spot: Spot) -> bool:
        if spot not in self._gets_out:
            self._gets_out[spot] = False
            with self.engine.budget.at_most(_ONE_PLAN):
                self._gets_out[spot] = self._planner.way_from(spot) is not None
        return self._gets_out[spot]

    def _spots(self, point: int, state: int) -> Iterator[Spot]:
        """Where play can next stand in the reduced graph, which bypasses most points."""
        pending = [(point, state)]
        while pending:
            point, state = pending.pop()
            vertex = SAFETY if point in self._sure else self._search.graph.vertex_of(point)
            if vertex is None:
                pending += [(e.target, self.engine.layout.after(e, state)) for e in self._open_edges(point, state)]
            else:
                yield Spot(vertex, state)

    def _open_edges(self, point: int, state: int) -> list[Edge]:
        edges = self.engine.program.edges_from[point]
        self.engine.budget.spend(4 + len(edges))
        return [edge for edge in edges if self.engine.layout.is_open(edge, state)]

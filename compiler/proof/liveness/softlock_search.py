"""Finds faults one state at a time, in a book whose live are too tangled to work out as sets.

A saboteur comes to a state that an estimate proves lost. The move into it is a point of no return if a planner finds a
way out from just before. Each fault that is found is certain, but there may be others.
"""

from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from bookc.compiler.proof.bdd.symbolic_steps import edges_in
from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.estimate.counter_effects import SignedCounter
from bookc.compiler.proof.estimate.ground_actions import GroundActions, PlanNode
from bookc.compiler.proof.estimate.numeric_relaxation import NumericRelaxation
from bookc.compiler.proof.explore.counter_draining import drained_nodes
from bookc.compiler.proof.explore.counter_traps import Trap, traps
from bookc.compiler.proof.explore.planner import Planner, PlanSearch
from bookc.compiler.proof.explore.trap_play import dead_nodes_in, neighbours
from bookc.compiler.proof.liveness.attractor import frontier, surely_reaching
from bookc.compiler.proof.model.program import Edge, MoveLabel, Trace
from bookc.compiler.proof.refute.cegar import StepPath

_SAFETY = -1
_ONE_PLAN = 0.01
_LONGEST_SILENCE = 200


class Shortfall(NamedTuple):
    counter: SignedCounter
    gates: list[Edge]
    """Those of a step that stays shut, and that more would open."""


class SoftLockSearch:
    def __init__(self, context: ProofContext, ends: Sequence[int]) -> None:
        self.context, self._sure = context, surely_reaching(context, ends, frozenset())
        self._search = context.search_for({_SAFETY: frontier(context, self._sure)})
        self._planner = Planner(NumericRelaxation(GroundActions(self._search.graph)), _SAFETY)
        self._gets_out: dict[tuple[int, int], bool] = {}

    @cached_property
    def _traps(self) -> list[Trap]:
        return list(traps(self._planner))

    def hold(self, point: int, state: int) -> bool:
        """Too reaches_target, if anything."""
        return any(self._planner.estimate(node).reaches_target for node in self._nodes(point, state))

    def scarce(self) -> list[SignedCounter]:
        """The counters of the traps; failing that, those that nothing refills at first."""
        trapping = sorted({counter for trap in self._traps for counter in trap.levels})
        return trapping or self._planner.scarce(self._planner.estimate(self._planner.start))

    def hopeless_wait(self) -> Trace | None:
        layout, waits = self.context.layout, self.context.program.waits
        for dead_node in chain(
            *(dead_nodes_in(self._planner, trap) for trap in self._traps), drained_nodes(self._planner)
        ):
            trace = self._played(dead_node)
            for _ in range(_LONGEST_SILENCE):
                if any(point == trace.point and self.context.holds(waiting, trace.state) for point, waiting in waits):
                    return trace
                if not (edges := self._open_edges(trace.point, trace.state)):
                    break
                trace = layout.extended(trace, edges[0])
        return None

    def points_of_no_return(self, apart_from: Set[object]) -> Iterator[tuple[Trace, MoveLabel, Trace]]:
        """Each move once, with the playthroughs just before and just after it."""
        told = set(apart_from)
        for dead_node in chain(self._trapped(), drained_nodes(self._planner)):
            assert dead_node.action and dead_node.before
            if told.issuperset(edge.move for edge in edges_in(dead_node.action.step.recipe) if edge.move):
                continue
            action = self._played(dead_node).steps()[len(self._played(dead_node.before).steps()) - 1 :]
            for before, after in pairwise(action):
                if after.edge and after.edge.move and not self.hold(after.point, after.state):
                    alike = [(move, lost) for move, lost in self._moves_like(before, after) if move not in told]
                    if alike and any(map(self._surely_gets_out, self._nodes(before.point, before.state))):
                        told.update(move for move, _ in alike)
                        yield from ((before, move, lost) for move, lost in alike)
                    break

    def _moves_like(self, before: Trace, after: Trace) -> Iterator[tuple[MoveLabel, Trace]]:
        """Moves that come to the same are one action, and a dead_node is played out by only one of them."""
        outcomes = set(self._nodes(after.point, after.state))
        for edge in self._open_edges(before.point, before.state):
            onward = self.context.layout.extended(before, edge)
            if edge.move and set(self._nodes(onward.point, onward.state)) == outcomes:
                yield edge.move, onward

    def _trapped(self) -> Iterator[PlanNode]:
        """One dead_node for each trap before a second for any, as each trap is a fault of its own."""
        first: list[tuple[Trap, PlanNode]] = []
        for trap in self._traps:
            for dead_node in dead_nodes_in(self._planner, trap):
                if dead_node.before and self._surely_gets_out(dead_node.before):
                    first.append((trap, dead_node.before))
                    yield dead_node
                    break
        for trap, brink in first:
            yield from neighbours(self._planner, trap, brink)

    def shortfall(self, before: Trace, lost: Trace) -> Shortfall | None:
        """A counter that would give hope back if it were full, where the move has only one outcome."""
        nodes, relaxation = list(self._nodes(lost.point, lost.state)), self._planner.relaxation
        if len(nodes) != 1 or (estimate := self._planner.estimate(nodes[0])).reaches_target:
            return None
        level, state = relaxation.counting.level, nodes[0].state
        # Another counter might open some way round, but the writer is looking at the one that the move ran down.
        for counter in sorted(
            relaxation.tops, key=lambda counter: level(counter, state) >= level(counter, before.state)
        ):
            top = counter.sign * relaxation.tops[counter]
            full = nodes[0]._replace(state=self.context.layout.written(state, counter.slot, top))
            if (mended := self._planner.estimate(full)).reaches_target:
                shut = next(action for action in mended.plan() if not estimate.takes(action))
                if gates := [edge for edge in edges_in(shut.step.recipe) if counter.slot in edge.guard.slots]:
                    return Shortfall(counter, gates)
        return None

    def _played(self, node: PlanNode) -> Trace:
        return self._search.played(StepPath(self.context.playthroughs.origin, node.steps()))

    def _surely_gets_out(self, node: PlanNode) -> bool:
        if (key := node[:2]) not in self._gets_out:
            self._gets_out[key] = False
            with self.context.budget.at_most(_ONE_PLAN):
                self._gets_out[key] = PlanSearch(self._planner, PlanNode(*key)).found() is not None
        return self._gets_out[key]

    def _nodes(self, point: int, state: int) -> Iterator[PlanNode]:
        """Where play can next stand in the reduced graph, which bypasses most points."""
        pending = [(point, state)]
        while pending:
            point, state = pending.pop()
            vertex = _SAFETY if point in self._sure else self._search.graph.vertex_of(point)
            if vertex is None:
                pending += [(e.target, self.context.layout.after(e, state)) for e in self._open_edges(point, state)]
            else:
                yield PlanNode(vertex, state)

    def _open_edges(self, point: int, state: int) -> list[Edge]:
        edges = self.context.program.edges_from[point]
        self.context.budget.spend(4 + len(edges))
        return [edge for edge in edges if self.context.layout.is_open(edge, state)]

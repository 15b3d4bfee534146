"""Finds faults one state at a time, in a book whose live states are too tangled to work out as sets.

A player comes to a state that the numeric relaxation proves dead. The move into it is a point of no return if a planner
finds a way out from just before. Each fault that is found is certain, but there may be others.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, pairwise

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
from bookc.compiler.proof.liveness.live_states import CertainLosses, LiveStates, Shortfall
from bookc.compiler.proof.model.program import Edge, MoveLabel, Trace

_SURE = -1
_ONE_PLAN = 0.01
_LONGEST_SILENCE = 200


def play_into_traps(context: ProofContext, live: LiveStates) -> None:
    search = _search_for(context, live)
    search.show(search.trapped())


def drain_counters(context: ProofContext, live: LiveStates) -> None:
    search = _search_for(context, live)
    search.show(drained_nodes(search.planner))


def _searches(_context: ProofContext) -> dict[LiveStates, "SoftLockSearch"]:
    return {}


def _search_for(context: ProofContext, live: LiveStates) -> "SoftLockSearch":
    searches = context.shared(_searches)
    if live not in searches:
        assert live.losses
        searches[live] = SoftLockSearch(live, live.losses)
    return searches[live]


class SoftLockSearch:
    def __init__(self, live: LiveStates, losses: CertainLosses) -> None:
        self.context, self._losses = live.context, losses
        self._sure = surely_reaching(self.context, live.ends, frozenset())
        self._graph = self.context.reduced_for({_SURE: frontier(self.context, self._sure)})
        self.planner = Planner(NumericRelaxation(GroundActions(self._graph)), _SURE)
        self._ways_out: dict[tuple[int, int], PlanNode | None] = {}
        self._told = {claim.about for claim in (*live.claims, *losses.claims) if not claim.is_open}
        if losses.kind == "soft-lock":
            losses.scarce = self._scarce()

    @cached_property
    def _traps(self) -> list[Trap]:
        return list(traps(self.planner))

    def _scarce(self) -> list[SignedCounter]:
        """The counters of the traps; failing that, those that nothing refills at first."""
        trapping = sorted({counter for trap in self._traps for counter in trap.levels})
        return trapping or self.planner.scarce(self.planner.estimate(self.planner.start))

    def hold(self, point: int, state: int) -> bool:
        """False only if the state is dead."""
        onward = self._at_vertices(Trace(point, state, None, None))
        return any(self.planner.estimate(node).reaches_target for node, _ in onward)

    def trapped(self) -> Iterator[PlanNode]:
        """One dead node for each trap before a second for any, as each trap is a fault of its own."""
        if self._losses.kind == "winnable":
            yield from chain(*(dead_nodes_in(self.planner, trap) for trap in self._traps))
            return
        first: list[tuple[Trap, PlanNode]] = []
        for trap in self._traps:
            for dead in dead_nodes_in(self.planner, trap):
                if dead.before and self._way_out(dead.before):
                    first.append((trap, dead.before))
                    yield dead
                    break
        for trap, brink in first:
            yield from neighbours(self.planner, trap, brink)

    def show(self, dead_nodes: Iterable[PlanNode]) -> None:
        """Adds the losses that some nodes show. A player's word that one is dead isn't taken."""
        for dead in dead_nodes:
            if self._losses.kind == "soft-lock":
                self._show_no_return(dead)
            elif (waiting := self._waiting(self._played(dead))) and not self.hold(waiting.point, waiting.state):
                self._losses.add(self.context, self, waiting)
                return

    def _waiting(self, trace: Trace) -> Trace | None:
        context = self.context
        for _ in range(_LONGEST_SILENCE):
            if any(point == trace.point and context.holds(when, trace.state) for point, when in context.program.waits):
                return trace
            if not (edges := self._open_edges(trace)):
                break
            trace = context.layout.extended(trace, edges[0])
        return None

    def _show_no_return(self, dead: PlanNode) -> None:
        """Each move is shown once."""
        assert dead.action and dead.before
        if self._told.issuperset(edge.move for edge in edges_in(dead.action.step.recipe) if edge.move):
            return
        last_action = self._played(dead).steps()[len(self._played(dead.before).steps()) - 1 :]
        for before, after in pairwise(last_action):
            if after.edge and after.edge.move and not self.hold(after.point, after.state):
                alike = [(move, lost) for move, lost in self._moves_like(before, after) if move not in self._told]
                for move, lost in alike if alike and self._surely_gets_out(before) else ():
                    self._told.add(move)
                    claim = self._losses.add(self.context, move, before)
                    if shortfall := self._shortfall(before, lost):
                        self._losses.shortfalls[claim] = shortfall
                return

    def _moves_like(self, before: Trace, after: Trace) -> Iterator[tuple[MoveLabel, Trace]]:
        """Moves that come to the same are one action, and a node is played out by only one of them."""
        outcomes = {node for node, _ in self._at_vertices(after)}
        for edge in self._open_edges(before):
            onward = self.context.layout.extended(before, edge)
            if edge.move and {node for node, _ in self._at_vertices(onward)} == outcomes:
                yield edge.move, onward

    def _shortfall(self, before: Trace, lost: Trace) -> Shortfall | None:
        """A counter that might open a way out if it were full, where the move has only one outcome."""
        nodes, relaxation = [node for node, _ in self._at_vertices(lost)], self.planner.relaxation
        if len(nodes) != 1 or (estimate := self.planner.estimate(nodes[0])).reaches_target:
            return None
        level, state = relaxation.counting.level, nodes[0].state
        # Another counter might open some way round, but the writer is looking at the one that the move ran down.
        for counter in sorted(relaxation.tops, key=lambda each: level(each, state) >= level(each, before.state)):
            top = counter.sign * relaxation.tops[counter]
            full = nodes[0]._replace(state=self.context.layout.written(state, counter.slot, top))
            if (mended := self.planner.estimate(full)).reaches_target:
                shut = next(action for action in mended.plan() if not estimate.takes(action))
                if gates := [edge for edge in edges_in(shut.step.recipe) if counter.slot in edge.guard.slots]:
                    return Shortfall(counter, gates)
        return None

    def _played(self, node: PlanNode) -> Trace:
        return self._graph.played(self.context.playthroughs.origin, node.steps())

    def _surely_gets_out(self, before: Trace) -> bool:
        for node, trace in self._at_vertices(before):
            if way_out := self._way_out(node):
                self.context.playthroughs.replay_onward(before, self._graph.played(trace, way_out.steps()), self._sure)
                return True
        return False

    def _way_out(self, node: PlanNode) -> PlanNode | None:
        if (key := node[:2]) not in self._ways_out:
            self._ways_out[key] = None
            with self.context.budget.at_most(_ONE_PLAN):
                self._ways_out[key] = PlanSearch(self.planner, PlanNode(*key)).found()
        return self._ways_out[key]

    def _at_vertices(self, start: Trace) -> Iterator[tuple[PlanNode, Trace]]:
        """Where play can next stand in the reduced graph, which bypasses most points."""
        pending = [start]
        while pending:
            trace = pending.pop()
            vertex = _SURE if trace.point in self._sure else self._graph.vertex_of(trace.point)
            if vertex is None:
                pending += [self.context.layout.extended(trace, edge) for edge in self._open_edges(trace)]
            else:
                yield PlanNode(vertex, trace.state), trace

    def _open_edges(self, trace: Trace) -> list[Edge]:
        edges = self.context.program.edges_from[trace.point]
        self.context.budget.spend(4 + len(edges))
        return [edge for edge in edges if self.context.layout.is_open(edge, trace.state)]

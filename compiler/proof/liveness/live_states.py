"""The live states: those from which play can still finish, or still win."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol, runtime_checkable

from bookc.compiler.proof import scheduler
from bookc.compiler.proof.budget import Exhausted
from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.liveness.attractor import Ends, surely_reaching
from bookc.compiler.proof.model.program import Claim, Edge, Trace

if TYPE_CHECKING:
    from bookc.compiler.proof.bdd.reduced_graph import ReducedGraph
    from bookc.compiler.proof.bdd.state_space import States
    from bookc.compiler.proof.estimate.counter_bounds import Reserve
    from bookc.compiler.proof.estimate.counter_effects import SignedCounter


@runtime_checkable
class MaybeLive(Protocol):
    def hold(self, point: int, state: int) -> bool:
        """False only if play can't get from there to an end."""


class Shortfall(NamedTuple):
    counter: "SignedCounter"
    gates: list[Edge]
    """Those of a step that stays shut, and that more would open."""


@dataclass
class CertainLosses:
    """Faults that were shown without knowing the live states exactly. There may be others."""

    kind: Literal["soft-lock", "winnable"]
    """Each move into a dead state is sought; or just one wait in a dead state."""
    claims: list[Claim] = field(default_factory=list)
    shortfalls: dict[Claim, Shortfall] = field(default_factory=dict)
    scarce: list["SignedCounter"] = field(default_factory=list)
    """The counters that are likely to be why the live states aren't known."""

    @property
    def wants_more(self) -> bool:
        return self.kind == "soft-lock" or not self.claims

    def add(self, context: ProofContext, about: object, trace: Trace) -> Claim:
        context.playthroughs.replay(trace)
        goal = (trace.point, context.space.just(trace.state))
        self.claims.append(Claim(self.kind, about, [goal], shown_by=trace, settled_by=context.budget.method))
        return self.claims[-1]


class LiveStates:
    """For each point, the states from which play can reach one of `ends`. It is the question of a liveness method."""

    def __init__(
        self, context: ProofContext, ends: Ends, without: Set[Edge], losses: CertainLosses | None = None
    ) -> None:
        """`without` holds edges that play may take, but that don't count as ways to get there."""
        self.context, self.ends, self.without, self.losses = context, ends, without, losses
        self.sure = surely_reaching(context, ends, without)
        self.exact = False
        """For the states that play can be in. Otherwise the sets are unknown or, in a `rough` copy, too large."""
        self.reserves: Sequence[Reserve] = ()
        self.twins: Mapping[int, int] = {}
        """The sets name each of these bits in place of a mask of others."""
        self.claims: Sequence[Claim] = ()
        """Those that were last made about leaving these states."""
        self._sets: dict[int, States] = {}

    @cached_property
    def doubtful(self) -> set[int]:
        return self.context.possible_points() - self.sure

    def work_out(self) -> "LiveStates":
        """Raises Exhausted unless some method finds the exact sets."""
        self.exact = not any(self.context.program.edges_from[point] for point in self.doubtful)
        for attempt in scheduler.tries_at(self.context, "live states"):
            if not self.exact:
                self.context.run(attempt, self)
        if not self.exact:
            raise Exhausted
        return self

    def waste(self, claims: Sequence[Claim]) -> None:
        """Shows what it can of some claims to leave these states, by wasting what the reserves hold."""
        self.claims = claims
        self.context.playthroughs.watch(claims, self.context.holds)
        for attempt in scheduler.tries_at(self.context, "waste") if self.reserves else ():
            self.context.run(attempt, self)

    def play_to_lose(self) -> None:
        for attempt in scheduler.tries_at(self.context, "lost play"):
            if self.losses and self.losses.wants_more:
                self.context.run(attempt, self)

    def at(self, point: int) -> "States":
        space = self.context.space
        return space.true if point in self.sure else self._sets.get(point, space.false)

    def hold(self, point: int, state: int) -> bool:
        return point in self.sure or (point in self._sets and self.context.holds(self._sets[point], state))

    def settle(self, at_points: Mapping[int, "States"]) -> None:
        self._sets, self.exact = dict(at_points), True
        self.context.successes[self.context.budget.method] += 1

    def settle_on(self, graph: "ReducedGraph", at_vertices: Mapping[int, "States"]) -> None:
        self._spread(graph, at_vertices)
        self.settle(self._sets)

    def rough(self, graph: "ReducedGraph", at_vertices: Mapping[int, "States"]) -> "LiveStates":
        """A copy with sets that are too large. A state outside them is dead, but one inside may be too."""
        rough = copy(self)
        rough._spread(graph, at_vertices)
        return rough

    def _spread(self, graph: "ReducedGraph", at_vertices: Mapping[int, "States"]) -> None:
        """From the vertices to the points, those that were bypassed included."""
        program, space, doubtful = self.context.program, self.context.space, self.doubtful
        self._sets, self.twins = {}, graph.twins
        bypassed: dict[int, list[Edge]] = defaultdict(list)
        for point in sorted(doubtful):
            vertex = graph.vertex_of(point)
            self._sets[point] = space.false if vertex is None else at_vertices[vertex]
            for edge in program.edges_from[point] if vertex is None else ():
                bypassed[edge.target] += [edge] * (edge not in self.without)
        pending = dict.fromkeys(bypassed)
        while pending:
            batch, pending = pending, {}
            for point in batch:
                cost = space.cost(self.at(point))
                for edge in bypassed.get(point, ()):
                    space.budget.spend(3 * cost)
                    grown = self._sets[edge.source] | space.before(edge, self.at(point))
                    if grown != self._sets[edge.source]:
                        self._sets[edge.source], pending[edge.source] = grown, None


def by_unreduced_fixpoint(context: ProofContext, live: LiveStates) -> None:
    from bookc.compiler.proof.bdd.backward import Abstraction, BackwardFixpoint
    from bookc.compiler.proof.bdd.step_graph import UnreducedGraph

    onward = {edge.target for point in live.doubtful for edge in context.program.edges_from[point]}
    seeds = dict.fromkeys(sorted(onward & live.sure), context.space.true)
    graph = UnreducedGraph(context.flow, context.space, {}, context.dead_edges | live.without)
    live.settle(BackwardFixpoint(graph, seeds, Abstraction(within=live.doubtful)).complete())

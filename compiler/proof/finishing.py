"""Where play can still finish, or still win, and the claims that it comes to a place where it can't."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from copy import copy
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from bookc.compiler.proof.engine import Engine
from bookc.compiler.proof.outline import postorder
from bookc.compiler.proof.program import STUCK, Claim, Edge, Move, Program
from bookc.compiler.proof.safety import Ends, Safety, surely_reaching
from bookc.compiler.proof.terms import TRUE, Term

if TYPE_CHECKING:
    from bookc.compiler.proof.reduce import Reduced
    from bookc.compiler.proof.reserves import Reserve
    from bookc.compiler.proof.symbolic import States
    from bookc.compiler.proof.ways_out import WaysOut

_SAFETY = -1
_MEANWHILE = 0.15
_WITHOUT_COUNTERS = 0.05


def ways_to_get_stuck(engine: Engine) -> list[Claim]:
    """A dead end counts as finishing, so ruling out the edges to those that can't happen makes prospects simpler."""
    claimed = {edge for claim in engine.program.claims.values() if claim.kind == "dead-end" for edge in claim.edges}
    unclaimed = (edge for edge in engine.outline.edges_into[STUCK] if edge not in claimed)
    return [Claim("probe", None, [(edge.source, edge.guard)], [edge]) for edge in unclaimed]


def has_silent_loop(program: Program) -> bool:
    from graphlib import CycleError, TopologicalSorter

    silent = {point: [e.target for e in edges if not e.move] for point, edges in enumerate(program.edges_from)}
    try:
        TopologicalSorter(silent).prepare()
    except CycleError:
        return True
    return False


@runtime_checkable
class Hope(Protocol):
    def hold(self, point: int, state: int) -> bool:
        """False only if play can't get from there to an end."""


class Prospects:
    """For each point, the states from which play can reach one of `ends`. Exact for states that play can be in."""

    def __init__(
        self,
        safety: Safety,
        ends: Ends,
        without: Set[Edge] = frozenset(),
        meanwhile: Callable[["Prospects"], None] = lambda _: None,
    ) -> None:
        """`without` holds edges that play may take, but that don't count as ways to get there.

        If only a costly fixpoint can settle it, `meanwhile` is first given, in turn, some that are too hopeful.
        """
        self.exact = True
        self.reserves: Sequence[Reserve] = ()
        self.twins: Mapping[int, int] = {}
        """The sets name each of these bits in place of a mask of others."""
        engine = self.engine = safety.engine
        self.without, program = without, engine.program
        self.sure = surely_reaching(engine, ends, without)
        self.doubtful = engine.possible_points() - self.sure
        self._sets: dict[int, States] = {}
        if any(program.edges_from[point] for point in self.doubtful) and not self._worked_out_unreduced():
            if without:
                self._work_out_without()
            else:
                self._work_out(safety.ways_out(ends), meanwhile)

    def at(self, point: int) -> "States":
        space = self.engine.space
        return space.true if point in self.sure else self._sets.get(point, space.false)

    def hold(self, point: int, state: int) -> bool:
        return point in self.sure or (point in self._sets and self.engine.holds(self._sets[point], state))

    def _worked_out_unreduced(self) -> bool:
        from bookc.compiler.proof.backward import Backward, View
        from bookc.compiler.proof.graph import Unreduced

        engine, doubtful = self.engine, self.doubtful
        with engine.budget.at_most_work(engine.unreduced_allowance):
            onward = {edge.target for point in doubtful for edge in engine.program.edges_from[point]}
            seeds = dict.fromkeys(sorted(onward & self.sure), engine.space.true)
            graph = Unreduced(engine.outline, engine.space, {}, engine.dead_edges | self.without)
            self._sets = dict(Backward(graph, seeds, View(within=doubtful)).complete())
            return True
        return False

    def _work_out(self, ways_out: "WaysOut", meanwhile: Callable[["Prospects"], None]) -> None:
        self.reserves = ways_out.reserves
        at_vertices = ways_out.quickly()
        if not ways_out.settled:
            with self.engine.budget.at_most(_MEANWHILE):
                meanwhile(self._too_hopeful(ways_out.graph, at_vertices))
            with self.engine.budget.at_most(_WITHOUT_COUNTERS):
                meanwhile(self._too_hopeful(ways_out.graph, ways_out.without_counters()))
            at_vertices = ways_out.at_any_cost()
        self._spread(ways_out.graph, at_vertices)

    def _too_hopeful(self, graph: "Reduced", at_vertices: Mapping[int, "States"]) -> "Prospects":
        rough = copy(self)
        rough.exact = False
        rough._spread(graph, at_vertices)
        return rough

    def _work_out_without(self) -> None:
        from bookc.compiler.proof.backward import Backward, View
        from bookc.compiler.proof.reduce import Reduced

        engine, program, doubtful = self.engine, self.engine.program, self.doubtful
        onward = {edge.target for point in doubtful for edge in program.edges_from[point]}
        # Play can be in states that the remaining edges never lead to, so nothing may be assumed of those.
        beyond = {edge for point, edges in enumerate(program.edges_from) if point not in doubtful for edge in edges}
        targets = {_SAFETY: [(point, TRUE) for point in sorted(onward & self.sure)]}
        graph = Reduced(
            engine.outline, engine.space, targets, engine.dead_edges | self.without | beyond, from_start=False
        )
        # Furthest from the start first, so that each page settles before a hub passes its news on to all the rest.
        onwards: dict[int, list[int]] = {graph.start_vertex: []}
        for step in graph.steps():
            onwards.setdefault(step.source, []).append(step.target)
            onwards.setdefault(step.target, [])
        order = postorder(-2, (onwards | {-2: list(onwards)}).__getitem__)
        self._spread(graph, Backward(graph, {_SAFETY: engine.space.true}, View(order=order)).complete())

    def _spread(self, graph: "Reduced", at_vertices: Mapping[int, "States"]) -> None:
        """From the vertices to the points, those that were bypassed included."""
        program, space, doubtful = self.engine.program, self.engine.space, self.doubtful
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


def crossings(finishing: Prospects) -> list[Claim]:
    """For each arm, the claim that it is taken while play could still finish, and afterwards it can't."""
    engine, claims = finishing.engine, dict[Move, Claim]()
    for point in sorted(engine.possible_points() if finishing.doubtful else ()):
        for edge in engine.program.edges_from[point]:
            if edge.move and edge.target in finishing.doubtful and edge not in engine.dead_edges:
                space, after = engine.space, finishing.at(edge.target)
                space.budget.spend(3 * space.cost(after))
                crossing = finishing.at(point) & space.before(edge, ~after)
                if crossing.satisfiable():
                    claim = claims.setdefault(edge.move, Claim("soft-lock", edge.move))
                    claim.goals.append((point, crossing))
    return list(claims.values())


def hopeless_wait(winning: Prospects, applies: Term) -> Claim:
    """The claim that play waits for an answer when it can no longer be won."""
    engine, claim = winning.engine, Claim("winnable", winning)
    for point, waiting in engine.program.waits:
        if point in winning.doubtful:
            hopeless = engine.space.condition(waiting) & engine.space.condition(applies) & ~winning.at(point)
            if hopeless.satisfiable():
                claim.goals.append((point, hopeless))
    return claim


def while_it_can_finish(claim: Claim, finishing: Prospects) -> Claim:
    """The claim, less the states that a soft-lock accounts for."""
    condition = finishing.engine.space.condition
    goals = ((point, condition(states) & finishing.at(point)) for point, states in claim.goals)
    return Claim(claim.kind, claim.about, [goal for goal in goals if goal[1].satisfiable()], refuted=claim.refuted)

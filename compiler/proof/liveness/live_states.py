"""Where play can still finish, or still win, and the claims that it comes to a place where it can't."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from copy import copy
from functools import cache
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from bookc.compiler.checks.graph import closure
from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.liveness.attractor import WINS, Ends, Safety, surely_reaching
from bookc.compiler.proof.model.program import STUCK, Claim, Edge, Goal, MoveLabel, Program
from bookc.compiler.proof.model.terms import TRUE, Term

if TYPE_CHECKING:
    from bookc.compiler.proof.bdd.reduced_graph import ReducedGraph
    from bookc.compiler.proof.bdd.state_space import States
    from bookc.compiler.proof.liveness.coreachability import Coreachability
    from bookc.compiler.proof.liveness.reserves import Reserve

_SAFETY = -1
_MEANWHILE = 0.15
_WITHOUT_COUNTERS = 0.05


def ways_to_get_stuck(context: ProofContext) -> list[Claim]:
    """A dead end counts as finishing, so ruling out the edges to those that can't happen makes live simpler."""
    claimed = {edge for claim in context.program.claims.values() if claim.kind == "dead-end" for edge in claim.edges}
    unclaimed = (edge for edge in context.flow.edges_into[STUCK] if edge not in claimed)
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
class MaybeLive(Protocol):
    def hold(self, point: int, state: int) -> bool:
        """False only if play can't get from there to an end."""


class LiveStates:
    """For each point, the states from which play can reach one of `ends`. Exact for states that play can be in."""

    def __init__(
        self,
        safety: Safety,
        ends: Ends,
        without: Set[Edge] = frozenset(),
        meanwhile: Callable[["LiveStates"], None] = lambda _: None,
    ) -> None:
        """`without` holds edges that play may take, but that don't count as ways to get there.

        If only a costly fixpoint can settle it, `meanwhile` is first given, in turn, some that are too hopeful.
        """
        self.exact = True
        self.reserves: Sequence[Reserve] = ()
        self.twins: Mapping[int, int] = {}
        """The sets name each of these bits in place of a mask of others."""
        context = self.context = safety.context
        self.without, program = without, context.program
        self.sure = surely_reaching(context, ends, without)
        self.doubtful = context.possible_points() - self.sure
        self._sets: dict[int, States] = {}
        if any(program.edges_from[point] for point in self.doubtful):
            if program.is_campaign:
                self._work_out_in_parts(ends)
            elif not self._worked_out_unreduced():
                self._work_out(safety.ways_out(ends), meanwhile)

    def at(self, point: int) -> "States":
        space = self.context.space
        return space.true if point in self.sure else self._sets.get(point, space.false)

    def hold(self, point: int, state: int) -> bool:
        return point in self.sure or (point in self._sets and self.context.holds(self._sets[point], state))

    def _worked_out_unreduced(self) -> bool:
        from bookc.compiler.proof.bdd.backward import Abstraction, BackwardFixpoint
        from bookc.compiler.proof.bdd.step_graph import UnreducedGraph

        context, doubtful = self.context, self.doubtful
        with context.budget.at_most_work(context.unreduced_allowance):
            onward = {edge.target for point in doubtful for edge in context.program.edges_from[point]}
            seeds = dict.fromkeys(sorted(onward & self.sure), context.space.true)
            graph = UnreducedGraph(context.flow, context.space, {}, context.dead_edges | self.without)
            self._sets = dict(BackwardFixpoint(graph, seeds, Abstraction(within=doubtful)).complete())
            return True
        return False

    def _work_out(self, ways_out: "Coreachability", meanwhile: Callable[["LiveStates"], None]) -> None:
        self.reserves = ways_out.reserves
        at_vertices = ways_out.quickly()
        if not ways_out.settled:
            with self.context.budget.at_most(_MEANWHILE):
                meanwhile(self._too_hopeful(ways_out.graph, at_vertices))
            with self.context.budget.at_most(_WITHOUT_COUNTERS):
                meanwhile(self._too_hopeful(ways_out.graph, ways_out.without_counters()))
            at_vertices = ways_out.at_any_cost()
        self._spread(ways_out.graph, at_vertices)

    def _too_hopeful(self, graph: "ReducedGraph", at_vertices: Mapping[int, "States"]) -> "LiveStates":
        rough = copy(self)
        rough.exact = False
        rough._spread(graph, at_vertices)
        return rough

    def _work_out_in_parts(self, ends: Ends) -> None:
        modular = self.context.modular
        goals: list[Goal] = [(cut, TRUE) for cut in sorted(modular.parts.cuts & self.sure)]
        if ends == WINS:
            goals.append(modular.winning())
        self._sets = modular.coreachable(goals, self.without).sets(sorted(self.doubtful))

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


def crossings(finishing: LiveStates) -> list[Claim]:
    """For each arm, the claim that it is taken while play could still finish, and afterwards it can't."""
    context, claims = finishing.context, dict[MoveLabel, Claim]()
    for point in sorted(context.possible_points() if finishing.doubtful else ()):
        for edge in context.program.edges_from[point]:
            if edge.move and edge.target in finishing.doubtful and edge not in context.dead_edges:
                space, after = context.space, finishing.at(edge.target)
                space.budget.spend(3 * space.cost(after))
                crossing = finishing.at(point) & space.before(edge, ~after)
                if crossing.satisfiable():
                    claim = claims.setdefault(edge.move, Claim("soft-lock", edge.move))
                    claim.goals.append((point, crossing))
    return list(claims.values())


def unwinnable_wait(winning: LiveStates, applies: Term, finishing: LiveStates | None = None) -> Claim:
    """The claim that play waits for an answer when it can no longer be won.

    With `finishing`, it leaves out the states that a soft-lock accounts for.
    """
    context, claim = winning.context, Claim("winnable", winning)

    def hopeless_at(point: int) -> "States":
        states = context.space.condition(applies) & ~winning.at(point)
        return states & finishing.at(point) if finishing else states

    first = _soon_after_entering(context, winning.doubtful, hopeless_at) if context.program.is_campaign else None
    for point, waiting in context.program.waits:
        if point in winning.doubtful and (first is None or point in first):
            hopeless = context.space.condition(waiting) & hopeless_at(point)
            if hopeless.satisfiable():
                claim.goals.append((point, hopeless))
    return claim


def _soon_after_entering(context: ProofContext, points: Set[int], states_at: Callable[[int], "States"]) -> set[int]:
    """The points that play can come to, with no further answer, after a step into these sets from outside them.

    The sets hold every way that anything in the book can be amiss, but a step into them concerns only its own part.
    """
    space, claims, states_at = context.space, list[Claim](), cache(states_at)
    for point in sorted(points):
        for edge in context.flow.edges_into[point]:
            if edge not in context.dead_edges and edge.source in context.possible_points():
                space.budget.spend(10)
                if (entering := space.before(edge, states_at(point)) & ~states_at(edge.source)).satisfiable():
                    claims.append(Claim("lemma", point, [(edge.source, entering)]))
    context.decide(claims)
    entered = {claim.about for claim in claims if not claim.refuted}
    edges_from = context.program.edges_from
    return closure(filter(entered.__contains__, points), lambda at: (e.target for e in edges_from[at] if not e.move))

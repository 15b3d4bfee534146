"""Backward reachability over a campaign, with procedure summaries (Sharir and Pnueli): a part is a procedure.

A summary is an exact relation between the state on entering a part and, on leaving it, the bits that a search cares
about. What lasts a visit is in neither, so a search crosses a page in one step, however much there is to do on it.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from typing import NamedTuple

from bookc.compiler.proof.bdd.state_space import States
from bookc.compiler.proof.campaign.parts import CampaignPart, PartGraph, Summary, SymbolicEdge
from bookc.compiler.proof.model.program import Edge, Goal, Trace
from bookc.compiler.proof.model.terms import Term
from bookc.compiler.proof.model.worklist import Worklist

Target = tuple[States, int]
"""A set, and at least the bits that it depends on."""

Rewrite = Callable[[int, Target], Target]
"""Gives the set to keep at a cut, in place of the one that was found."""


class _Crossing(NamedTuple):
    part: CampaignPart
    exit: int
    target: Target


class _Frontier(NamedTuple):
    """A set that a point has had, and the way on from the states that were new in it. A goal has none."""

    states: States
    way: Edge | _Crossing | None
    exactly: States | None
    """The states that can go that way, if the set was rewritten."""


class Followed(NamedTuple):
    """How far a playthrough could follow the sets."""

    trace: Trace
    needs: States | None = None
    """If it isn't at a goal: the states that could have gone on."""


class Regression:
    """The states from which play can come to some goals. They are exact unless they are rewritten.

    It goes back edge by edge to the start of the part that a goal is in, and from there by summaries.
    """

    def __init__(
        self,
        graph: PartGraph,
        towards_start: bool = False,
        stops: Container[int] = (),
        within: Container[int] | None = None,
        rewrite: Rewrite | None = None,
    ) -> None:
        """It goes no further back than `stops`, and stays `within`.

        Heading `towards_start` finds one way soonest. Otherwise it takes the order that comes to the fixpoint soonest.
        """
        self.graph, self.space, self._cuts = graph, graph.space, graph.parts.cuts
        self._stops, self._within, self._rewrite = stops, within, rewrite
        self._order = graph.context.flow.depth if towards_start else graph.parts.order
        self.sets: dict[int, States] = {}
        self.bits: dict[int, int] = defaultdict(int)
        self._rings: dict[int, list[_Frontier]] = defaultdict(list)
        self._pending = Worklist(self._order, sweeps=not towards_start and not within)

    @staticmethod
    def inside(
        graph: PartGraph,
        part: CampaignPart,
        targets: Mapping[int, Target],
        towards_start: bool = False,
        everywhere: bool = False,
    ) -> "Regression":
        """Within one part, from a set at each of some exits. Only `everywhere` goes behind edges that are barred."""
        inside = Regression(graph, towards_start, graph.parts.cuts, part.points if everywhere else graph.open_in(part))
        for exit, target in targets.items():
            for transition in graph.usable(part.exits[exit]):
                inside._add_before(transition, target)
        return inside

    def add_goals(self, goals: Iterable[Goal]) -> "Regression":
        space, united = self.space, dict[int, Target]()
        for point, condition in goals:
            space.budget.spend(4)
            states, bits = united.get(point, (space.false, 0))
            named = space.layout.mask(condition.slots) if isinstance(condition, Term) else -1
            united[point] = states | space.condition(condition), bits | named
        for point, (states, bits) in united.items():
            self.add_goal(point, (states, bits if bits >= 0 else space.support(states)))
        return self

    def add_goal(self, point: int, target: Target) -> None:
        self._add(point, *target, None)

    def target_at(self, point: int) -> Target:
        return self.sets.get(point, self.space.false), self.bits[point]

    def complete(self) -> "Regression":
        for _ in self.growth():
            pass
        return self

    def growth(self) -> Iterator[int]:
        """Runs to the fixpoint, yielding each point whose set has grown before it goes back from there.

        It can be left and called again, but not after the budget has run out in it.
        """
        graph, spend, within = self.graph, self.space.budget.spend, self._within
        while self._pending:
            yield self._pending.peek()
            point = self._pending.pop()
            target, cost = (self.sets[point], self.bits[point]), 5 + self.space.cost(self.sets[point]) // 3
            if point in self._stops:
                continue
            if point in self._cuts:
                spend(len(graph.leading_to.get(point, ())))
                for part in graph.leading_to.get(point, ()):
                    self._cross(part, point, target, cost)
            else:
                for transition in graph.into(point):
                    if within is None or transition.edge.source in within:
                        spend(cost)
                        self._add_before(transition, target)

    def _cross(self, part: CampaignPart, exit: int, target: Target, cost: int) -> None:
        states, bits = target
        old = self.sets.get(part.entrance, self.space.false)
        if old.valid() or (old == states and not bits & part.writes):
            return
        self.space.budget.spend(2 * cost)
        if summary := self._summary(part, exit, bits & part.writes):
            self._add(
                part.entrance, summary.relation.before(states), bits | summary.tested, _Crossing(part, exit, target)
            )
        else:
            for transition in self.graph.usable(part.exits[exit]):
                self._add_before(transition, target)

    def _summary(self, part: CampaignPart, exit: int, changed: int) -> Summary | None:
        """None for a part with no loop that changes some bits: one pass over it costs less than its relation."""
        if changed and not part.loops:
            return None
        space, summaries, key = self.space, self.graph.parts.summaries, (part, self.graph.barred[part], exit, changed)
        if key not in summaries:
            inside = Regression.inside(self.graph, part, {exit: (space.unchanged(changed), changed)})
            for point in inside.growth():
                if point == part.entrance and inside.sets[point].valid():
                    break
            pairs, _ = inside.target_at(part.entrance)
            unprimed = space.support(pairs) & (1 << space.layout.width) - 1
            summaries[key] = Summary(space.relation(pairs, changed), unprimed)
        return summaries[key]

    def _add_before(self, transition: SymbolicEdge, target: Target) -> None:
        (edge, guard, change, tested), (states, bits) = transition, target
        if change.mask & bits:
            states, bits = change.before(states), bits & ~change.mask | change.reads(bits)
        self._add(edge.source, states if guard is None else states & guard, bits | tested, edge)

    def _add(self, point: int, states: States, bits: int, way: Edge | _Crossing | None) -> None:
        old, exactly = self.sets.get(point, self.space.false), None
        if bits and point in self._cuts:
            states, bits = self.graph.parts.given_constants(point, states, bits)
        new = old | states
        if new == old or point not in self._order:
            return
        if self._rewrite and point in self._cuts:
            exactly, (states, bits) = states, self._rewrite(point, (states, bits))
            if (new := old | states) == old:
                return
        self.sets[point] = new
        self.bits[point] = 0 if new.valid() else bits if new == states else self.bits[point] | bits
        self._rings[point].append(_Frontier(new, way, exactly))
        self._pending.add(point)

    def holds(self, trace: Trace) -> bool:
        """Whether the playthrough is in the sets so far."""
        self.space.budget.spend(10)
        return trace.point in self.sets and self.space.contains(self.sets[trace.point], trace.state)

    def comes_to_hold(self, trace: Trace) -> bool:
        return self.holds(trace) or any(point == trace.point and self.holds(trace) for point in self.growth())

    def follow(self, trace: Trace) -> Followed:
        """Plays on from a playthrough that it `holds` of: to a goal or, `inside` a part, to an exit."""
        space = self.space
        while True:
            rings, state = self._rings[trace.point], trace.state
            space.budget.spend(10 * len(rings).bit_length())
            first = bisect_left(rings, True, hi=len(rings) - 1, key=lambda ring: space.contains(ring.states, state))
            _, way, exactly = rings[first]
            if exactly is not None and not space.contains(exactly, state):
                return Followed(trace, exactly)
            if way is None:
                return Followed(trace)
            if isinstance(way, Edge):
                trace = space.layout.extended(trace, way)
                if self._within is not None and trace.point in self._cuts:
                    return Followed(trace)
            else:
                inside = Regression.inside(self.graph, way.part, {way.exit: way.target}, towards_start=True)
                inside.comes_to_hold(trace)
                trace = inside.follow(trace).trace

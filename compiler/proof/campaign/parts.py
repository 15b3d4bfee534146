"""Cuts a campaign wherever play arrives on a page. A *part* is all that can happen from one cut to the next."""

from collections import defaultdict
from collections.abc import Container, Iterator, Set
from dataclasses import dataclass
from typing import NamedTuple

from bookc.compiler.checks.graph import closure
from bookc.compiler.proof.bdd.state_space import Assignment, Relation, States
from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.model.program import Edge
from bookc.compiler.proof.model.terms import TRUE, negation
from bookc.compiler.proof.refute.value_analysis import ValueAnalysis


class Summary(NamedTuple):
    relation: Relation
    tested: int


class SymbolicEdge(NamedTuple):
    edge: Edge
    guard: States | None
    change: Assignment
    tested: int


@dataclass(eq=False)
class CampaignPart:
    entrance: int
    points: set[int]
    edges: set[Edge]
    exits: dict[int, list[Edge]]
    """The edges to each cut."""
    writes: int
    loops: bool


class Parts:
    """A program's parts, and what has been worked out about them. It is all exact for states that play can be in."""

    def __init__(self, context: ProofContext) -> None:
        self.context, self.space, program = context, context.space, context.program
        self._values = context.shared(ValueAnalysis)
        self.cuts = program.arrivals | {point for point, edges in enumerate(program.edges_from) if not edges}
        self.all = [self._part(cut) for cut in sorted(program.arrivals & context.possible_points())]
        self.holding = {point: part for part in self.all for point in part.points}
        """A page that is entered at several entries is several parts, and any of those that share a point will do."""
        usual, height = self.reached(program.start, program.last_resorts, stops=()), context.flow.height
        self.order = {point: level + len(height) * (point not in usual) for point, level in height.items()}
        """For a fixpoint: the next game, then what is furthest from the start, then what lies behind a last resort."""
        self.order[program.start] = -1
        self.summaries: dict[tuple[object, ...], Summary] = {}
        self._transitions: dict[Edge, SymbolicEdge] = {}
        self._constants: dict[int, tuple[int, int, int]] = {}
        """For a cut: the bits that have been looked at, those that are always the same there, and their values."""

    def reached(self, start: int, without: Container[Edge], stops: Container[int]) -> set[int]:
        edges_from, dead = self.context.program.edges_from, self.context.dead_edges

        def onward(point: int) -> Iterator[int]:
            return (e.target for e in edges_from[point] if not (e in dead or e in without or e.target in stops))

        points = closure([start], onward)
        self.context.budget.spend(2 * len(points))
        return points

    def _part(self, entrance: int) -> CampaignPart:
        context, height, exits = self.context, self.context.flow.height, dict[int, list[Edge]]()
        points = self.reached(entrance, (), self.cuts)
        edges = [
            e for point in sorted(points) for e in context.program.edges_from[point] if e not in context.dead_edges
        ]
        context.budget.spend(3 * len(edges))
        for edge in edges:
            if edge.target in self.cuts:
                exits.setdefault(edge.target, []).append(edge)
        writes = context.layout.mask({slot for edge in edges for slot, _ in edge.effects})
        loops = any(edge.target not in self.cuts and height[edge.target] >= height[edge.source] for edge in edges)
        return CampaignPart(entrance, points, set(edges), exits, writes, loops)

    def transition(self, edge: Edge) -> SymbolicEdge:
        if edge not in self._transitions:
            space = self.space
            space.budget.spend(8)
            # A guard that play always passes would only draw distinctions among states that it is never in.
            guard = None if self._is_always_open(edge) else space.condition(edge.guard)
            tested = 0 if guard is None else space.layout.mask(edge.guard.slots)
            self._transitions[edge] = SymbolicEdge(edge, guard, space.change(edge.effects), tested)
        return self._transitions[edge]

    def _is_always_open(self, edge: Edge) -> bool:
        context = self.context
        others = (other for other in context.program.edges_from[edge.source] if other is not edge)
        if edge.guard is TRUE or all(other in context.dead_edges for other in others):
            return True
        return not self._values.may_hold(edge.source, negation(edge.guard))

    def given_constants(self, cut: int, states: States, bits: int) -> tuple[States, int]:
        """The same set, but for naming nothing that has only one value at the cut."""
        layout, (seen, fixed, values) = self.space.layout, self._constants.get(cut, (0, 0, 0))
        while unseen := bits & ~seen:
            slot = layout.slot_of_bit[unseen.bit_length() - 1]
            self.space.budget.spend(2)
            seen |= layout.mask([slot])
            if (value := self._values.only_value(cut, slot)) is not None:
                fixed, values = fixed | layout.mask([slot]), layout.written(values, slot, value)
            self._constants[cut] = seen, fixed, values
        return self.space.given(states, bits & fixed, values), bits & ~fixed


class PartGraph:
    """The parts, less some edges that don't count as ways on."""

    def __init__(self, parts: Parts, without: Set[Edge] = frozenset()) -> None:
        self.parts, self.space, self.context, self.without = parts, parts.space, parts.context, without
        self.barred = {part: frozenset(part.edges & without) for part in parts.all}
        self.leading_to: dict[int, list[CampaignPart]] = defaultdict(list)
        for part in parts.all:
            for cut, edges in part.exits.items():
                self.leading_to[cut] += [part] * any(edge not in without for edge in edges)
        self._open: dict[CampaignPart, set[int]] = {}
        self._into: dict[int, list[SymbolicEdge]] = {}

    def open_in(self, part: CampaignPart) -> set[int]:
        """The points that aren't behind a barred edge."""
        if part not in self._open:
            self._open[part] = self.parts.reached(part.entrance, self.without, self.parts.cuts)
        return self._open[part]

    def into(self, point: int) -> list[SymbolicEdge]:
        if point not in self._into:
            self._into[point] = self.usable(self.context.flow.edges_into[point])
        return self._into[point]

    def usable(self, edges: list[Edge]) -> list[SymbolicEdge]:
        dead = self.context.dead_edges
        return [self.parts.transition(edge) for edge in edges if edge not in dead and edge not in self.without]

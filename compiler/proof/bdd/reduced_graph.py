"""Large-block encoding and slicing: shrinks the program to the vertices and steps that matter for some targets.

A whole action becomes one step, a `once` mark merges with the flag that only its action sets, whatever no
guard depends on is sliced away, and pages that players can walk between freely become one vertex.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import networkx as nx

from bookc.compiler.proof.bdd.state_space import Assignment, StateSpace, bits_in
from bookc.compiler.proof.bdd.step_graph import StepGraph, Targets, step_along, steps_to_target
from bookc.compiler.proof.bdd.symbolic_steps import Cross, Enter, InTurn, Region, SymbolicStep, Whichever
from bookc.compiler.proof.model.control_flow import ControlFlow
from bookc.compiler.proof.model.program import Edge, Program

_MOST_STEPS_THROUGH = 12
_COSTLIEST_STEP = 300
_ROUNDS = 4


def components(steps: Iterable[SymbolicStep]) -> Iterator[set[int]]:
    """The strongly connected components, each before any that leads to it."""
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_edges_from((step.source, step.target) for step in steps)
    return nx.strongly_connected_components(graph)


class ReducedGraph(StepGraph):
    """Edges in `dead` are left out, and play must never take them."""

    def __init__(self, flow: ControlFlow, space: StateSpace, targets: Targets, dead: set[Edge]) -> None:
        super().__init__(space)
        self._flow, program = flow, flow.program
        self.steps_from: dict[int, dict[object, SymbolicStep]] = defaultdict(dict)
        self.steps_into: dict[int, dict[object, SymbolicStep]] = defaultdict(dict)
        self._sliced: dict[int, int] = defaultdict(int)
        """The bits that lost an assignment to slicing, by the vertex that it was on the way to."""
        self._merged: dict[int, tuple[Region, int]] = {}
        """For a vertex that was merged: its region, and the vertex that took its place."""
        self._bypassed: set[int] = set()
        self.twins: dict[int, int] = {}
        """For a bit that stands for others too, as they only ever change with it: the mask of those."""
        self._next_vertex = len(program.edges_from)
        self._load(targets, dead)
        self._live = self._reduce(program)
        self.components = [sorted(group) for group in components(self.steps())]
        self.component_of = {vertex: index for index, group in enumerate(self.components) for vertex in group}
        self.counting = space.layout.mask(index for index, slot in enumerate(program.slots) if slot.width > 1)
        self.lasting = ~self.counting & ~space.layout.start & (1 << space.layout.width) - 1
        """The bits that start clear and, once set, stay set."""
        for change in dict.fromkeys(step.change for step in self.steps()):
            self.lasting &= ~sum(1 << bit for bit, value in change.values.items() if not value.valid())
            for bit, value in change.values.items():
                self.copied_from[bit] |= space.support(value)

    def _reduce(self, program: Program) -> Mapping[int, int]:
        per_visit = self.space.layout.mask(index for index, slot in enumerate(program.slots) if slot.per_visit)
        self._bypass(protected=program.arrivals)
        self._equate_bits()
        for _ in range(_ROUNDS):
            size = len(self._merged) + len(self._bypassed)
            self._merge_regions(self._slice(), per_visit)
            self._bypass(protected=program.arrivals)
            if size == len(self._merged) + len(self._bypassed):
                break
        self._bypass(protected=set())
        return self._slice()

    @property
    def start_vertex(self) -> int:
        vertex = self.vertex_of(self._flow.program.start)
        assert vertex is not None
        return vertex

    def steps(self) -> list[SymbolicStep]:
        return [step for steps in self.steps_from.values() for step in steps.values()]

    def arriving_at(self, vertex: int) -> Iterable[SymbolicStep]:
        return self.steps_into[vertex].values()

    def leaving(self, vertex: int) -> Iterable[SymbolicStep]:
        return self.steps_from[vertex].values()

    def vertex_of(self, point: int) -> int | None:
        """None for a point that was bypassed."""
        while point in self._merged:
            point = self._merged[point][1]
        return None if point in self._bypassed else point

    def stale_in(self, loop: Sequence[int]) -> dict[int, int]:
        """For each vertex of one component, the bits that may differ there from what they are in real play."""
        point_of = {merged: min(region.members) for region, merged in self._merged.values()}

        def a_point(vertex: int) -> int:
            return a_point(point_of[vertex]) if vertex in point_of else vertex

        earlier, stale = self._flow.leading_to([a_point(loop[0])]), 0
        for target, mask in self._sliced.items():
            stale |= mask if a_point(target) in earlier else 0
        return {vertex: stale & ~self._live[vertex] for vertex in loop}

    def positions(self, point: int) -> dict[Region, int]:
        positions = {}
        while point in self._merged:
            region, vertex = self._merged[point]
            positions[region], point = point, vertex
        return positions

    def _load(self, targets: Targets, dead: set[Edge]) -> None:
        """Takes in only what leads to a target."""
        space, into = self.space, self._flow.edges_into
        for target, goals in targets.items():
            for step in steps_to_target(space, target, goals):
                self._add(step)
        pending = list(self.steps_from)
        loaded = set(pending)
        while pending:
            for edge in into[pending.pop()]:
                if edge not in dead:
                    self._add(step_along(space, edge))
                    if edge.source not in loaded:
                        loaded.add(edge.source)
                        pending.append(edge.source)

    def _add(self, step: SymbolicStep) -> None:
        self.space.budget.spend(8)
        if not step.guard.satisfiable() or (step.source == step.target and not step.change.mask):
            return
        key = (step.source, step.target, step.change.key)
        if twin := self.steps_from[step.source].get(key):
            guard, recipe = twin.guard | step.guard, Whichever(twin.guard, twin.recipe, step.recipe)
            self.space.cost(guard)
            step = (
                twin
                if guard == twin.guard
                else step._replace(guard=guard, recipe=recipe, rank=min(twin.rank, step.rank))
            )
        self.steps_from[step.source][key] = self.steps_into[step.target][key] = step

    def _remove(self, step: SymbolicStep) -> None:
        key = (step.source, step.target, step.change.key)
        del self.steps_from[step.source][key], self.steps_into[step.target][key]

    def _rewrite(self, replacements: Sequence[tuple[SymbolicStep, SymbolicStep]]) -> None:
        for old, _ in replacements:
            self._remove(old)
        for _, new in replacements:
            self._add(new)

    def _bypass(self, protected: set[int]) -> None:
        """Joins the steps into a vertex with those out of it. Outside loops that would save nothing."""
        start = self.start_vertex
        in_loops = sorted(vertex for group in components(self.steps()) if len(group) > 1 for vertex in group)
        pending = [vertex for vertex in in_loops if vertex not in protected and vertex != start]
        while len(left := [vertex for vertex in pending if not self._bypassed_one(vertex)]) < len(pending):
            pending = left

    def _bypassed_one(self, vertex: int) -> bool:
        ways_in, ways_out = self.steps_into[vertex].values(), self.steps_from[vertex].values()
        self.space.budget.spend(1)
        if len(ways_in) * len(ways_out) > len(ways_in) + len(ways_out) or len(ways_out) > _MOST_STEPS_THROUGH:
            return False
        if any(step.target == vertex for step in ways_out):
            return False
        joined = [_in_turn(first, second) for first in ways_in for second in ways_out]
        parts = (part for step in joined for part in (step.guard, *step.change.values.values()))
        if any(self.space.cost(part) > _COSTLIEST_STEP for part in parts):
            return False
        for step in [*ways_in, *ways_out]:
            self._remove(step)
        for step in joined:
            self._add(step)
        self._bypassed.add(vertex)
        return True

    def _equate_bits(self) -> None:
        """Bits that only ever change together are one bit, and a bit that never changes is a constant."""
        space, steps, start = self.space, self.steps(), self.space.layout.start
        history: dict[int, list[tuple[int, bool]]] = {bit: [] for bit in range(space.layout.width)}
        for index, step in enumerate(steps):
            for bit, value in step.change.values.items():
                if space.support(value):
                    history.pop(bit, None)
                elif bit in history:
                    history[bit].append((index, value.valid() != bool(start >> bit & 1)))
        first_with: dict[tuple[tuple[int, bool], ...], int] = {}
        same = {}
        for bit, writes in history.items():
            twin = first_with.setdefault(tuple(writes), bit)
            if not any(differs for _, differs in writes):
                same[bit] = space.true if start >> bit & 1 else space.false
            elif twin != bit:
                same[bit] = space.bit(twin) if start >> bit & 1 == start >> twin & 1 else ~space.bit(twin)
                self.twins[twin] = self.twins.get(twin, 0) | 1 << bit | self.twins.pop(bit, 0)
        renaming, replacements = Assignment(space, same), []
        for step in steps:
            if used := (space.support(step.guard) | step.change.reads(-1) | step.change.mask) & renaming.mask:
                local = Assignment(space, {bit: same[bit] for bit in bits_in(used)})
                values = {bit: local.before(value) for bit, value in step.change.values.items() if bit not in same}
                replacements.append(
                    (step, step._replace(guard=local.before(step.guard), change=Assignment(space, values)))
                )
        self._rewrite(replacements)

    def _slice(self) -> Mapping[int, int]:
        """Drops each assignment that no later guard can notice. Returns the bits that matter at each vertex."""
        live: dict[int, int] = defaultdict(int)
        for group in components(self.steps()):
            pending = dict.fromkeys(sorted(group))
            while pending:
                batch, pending = pending, {}
                for vertex in batch:
                    needed = self._needed_at(vertex, live)
                    if needed != live[vertex]:
                        live[vertex] = needed
                        pending.update(
                            {step.source: None for step in self.steps_into[vertex].values() if step.source in group}
                        )
        trimmed = [step for step in self.steps() if step.change.mask & ~live[step.target]]
        for step in trimmed:
            self._sliced[step.target] |= step.change.mask & ~live[step.target]
        self._rewrite([(step, step._replace(change=step.change.only(live[step.target]))) for step in trimmed])
        return live

    def _needed_at(self, vertex: int, live: Mapping[int, int]) -> int:
        needed = live[vertex]
        self.space.budget.spend(2 * len(self.steps_from[vertex]))
        for step in self.steps_from[vertex].values():
            later = needed if step.target == vertex else live[step.target]
            # A step that comes straight back matters only if it changes something that does.
            if step.target != vertex or step.change.mask & later:
                needed |= self.space.support(step.guard) | step.change.reads(later) | later & ~step.change.mask
        return needed

    def _merge_regions(self, live: Mapping[int, int], per_visit: int) -> None:
        """Walking may reset what lasts a visit, so only vertices where none of that matters can merge."""
        free = [step for step in self.steps() if step.guard.valid() and not step.change.mask & ~per_visit]
        paths = defaultdict(list)
        for step in free:
            paths[step.source].append(step)
        for group in components(free):
            members = {vertex for vertex in group if not live[vertex] & per_visit}
            if len(members) > 1:
                self._merge(Region(members, {v: [step for step in paths[v] if step.target in group] for v in group}))

    def _merge(self, region: Region) -> None:
        merged, self._next_vertex = self._next_vertex, self._next_vertex + 1
        touching: dict[object, SymbolicStep] = {}
        for member in sorted(region.members):
            self._merged[member] = (region, merged)
            touching |= self.steps_from[member] | self.steps_into[member]
        replacements = []
        for old in touching.values():
            step = old
            if old.source in region.members:
                step = step._replace(source=merged, recipe=InTurn(Cross(region, old.source), step.recipe))
            if old.target in region.members:
                step = step._replace(target=merged, recipe=InTurn(step.recipe, Enter(region, old.target)))
            replacements.append((old, step))
        self._rewrite(replacements)


def _in_turn(first: SymbolicStep, second: SymbolicStep) -> SymbolicStep:
    return SymbolicStep(
        first.source,
        second.target,
        first.guard & first.change.before(second.guard),
        first.change.then(second.change),
        InTurn(first.recipe, second.recipe),
        max(first.rank, second.rank),
    )

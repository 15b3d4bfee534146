"""What a backward search needs of a graph, and the plainest graph that gives it: the program as it stands."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from bookc.compiler.proof.bdd.state_space import StateSpace
from bookc.compiler.proof.bdd.symbolic_steps import IncomingSteps, Region, SymbolicStep, play_out
from bookc.compiler.proof.model.control_flow import ControlFlow
from bookc.compiler.proof.model.program import Edge, Goal, Trace

_NEVER_TAKEN = 1 << 60

Targets = Mapping[int, Sequence[Goal]]
"""Negative vertices: each goal is a step into one."""


def step_along(space: StateSpace, edge: Edge) -> SymbolicStep:
    guard, change = space.condition(edge.guard), space.change(edge.effects)
    return SymbolicStep(edge.source, edge.target, guard, change, edge, edge.first_taken or _NEVER_TAKEN)


def steps_to_target(space: StateSpace, target: int, goals: Iterable[Goal]) -> Iterator[SymbolicStep]:
    return (
        SymbolicStep(point, target, space.condition(condition), space.change(()), None, 0) for point, condition in goals
    )


class StepGraph(ABC):
    def __init__(self, space: StateSpace) -> None:
        self.space = space
        self.component_of: Mapping[int, int] = {}
        """Lower numbers are further downstream."""
        self.copied_from: dict[int, int] = defaultdict(int)
        """For each bit, those that its new value is ever worked out from."""
        self._ways: dict[int, IncomingSteps] = {}

    @abstractmethod
    def arriving_at(self, vertex: int) -> Iterable[SymbolicStep]: ...

    @abstractmethod
    def leaving(self, vertex: int) -> Iterable[SymbolicStep]:
        """Those into a target may be left out."""

    def vertex_of(self, point: int) -> int | None:
        return point

    def positions(self, point: int) -> dict[Region, int]:
        return {}

    def played(self, trace: Trace, steps: list[SymbolicStep]) -> Trace:
        """Extends a playthrough along some steps, edge by edge."""
        return play_out(self.space, trace, steps, self.positions(trace.point))

    def ways_into(self, vertex: int) -> IncomingSteps:
        ways = self._ways.get(vertex)
        if ways is None:
            ways = IncomingSteps([], [], [], {})
            for step in sorted(self.arriving_at(vertex), key=lambda step: -step.rank):
                self.space.budget.spend(4)
                if step.source != vertex:
                    ways.from_elsewhere.append(step)
                else:
                    again = (step.guard & step.change.before(step.guard)).satisfiable()
                    (ways.repeating if again else ways.one_shot).append(step)
            # Only now, as the budget may run out above, and a search that missed a way would refute falsely.
            self._ways[vertex] = ways
        return ways


class UnreducedGraph(StepGraph):
    """Makes each step when a search comes to it, so a question with an answer nearby costs little in any book."""

    def __init__(self, flow: ControlFlow, space: StateSpace, targets: Targets, dead: set[Edge]) -> None:
        super().__init__(space)
        self._from, self._into, self._targets, self._dead = flow.edges_from, flow.edges_into, targets, dead
        self.component_of = dict.fromkeys(targets, -1) | flow.height
        for slot, value in flow.effects:
            for bit in space.layout.bits(slot):
                self.copied_from[bit] |= space.layout.mask(value.slots)

    def arriving_at(self, vertex: int) -> Iterable[SymbolicStep]:
        if vertex < 0:
            return steps_to_target(self.space, vertex, self._targets[vertex])
        return [step_along(self.space, edge) for edge in self._into[vertex] if edge not in self._dead]

    def leaving(self, vertex: int) -> Iterable[SymbolicStep]:
        return [step_along(self.space, edge) for edge in self._from[vertex] if edge not in self._dead]

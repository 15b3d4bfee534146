"""The control-flow graph's facts, which hold whatever the state. Each is worked out once."""

from collections.abc import Callable, Iterable
from functools import cached_property
from operator import attrgetter

from bookc.compiler.checks.graph import closure
from bookc.compiler.proof.model.program import Edge, Program
from bookc.compiler.proof.model.terms import Effect

_FEW_WAYS_BACK = 0.02


class ControlFlow:
    def __init__(self, program: Program) -> None:
        self.program, self.edges_from = program, program.edges_from

    @cached_property
    def edges_into(self) -> list[list[Edge]]:
        into: list[list[Edge]] = [[] for _ in self.edges_from]
        for edges in self.edges_from:
            for edge in edges:
                into[edge.target].append(edge)
        return into

    def leading_to(self, points: Iterable[int]) -> set[int]:
        """These points, and all from which some edges lead to them."""
        into, source_of = self.edges_into, attrgetter("source")
        return closure(points, lambda point: map(source_of, into[point]))

    @cached_property
    def runs_one_way(self) -> bool:
        """Whether play seldom comes back to where it has been, as in a story rather than a world to roam."""
        height = self.height
        back = sum(height[edge.target] >= level for point, level in height.items() for edge in self.edges_from[point])
        return back < _FEW_WAYS_BACK * self.edge_count

    @cached_property
    def edge_count(self) -> int:
        return sum(map(len, self.edges_from))

    @cached_property
    def effects(self) -> set[Effect]:
        return {effect for edges in self.edges_from for edge in edges for effect in edge.effects}

    @cached_property
    def changing(self) -> set[int]:
        """The slots that may be written before some question is asked."""
        edges_from = self.edges_from
        asking = {edge.source for edges in edges_from for edge in edges if edge.move}
        return {
            slot for point in self.leading_to(asking) for edge in self.edges_into[point] for slot, _ in edge.effects
        }

    def within_moves(self, moves: int) -> set[int]:
        """The points that so many answers would reach if every guard were open."""
        reached, layer = set[int](), [self.program.start]
        for _ in range(moves + 1):
            onward: list[int] = []
            while layer:
                if (point := layer.pop()) not in reached:
                    reached.add(point)
                    for edge in self.edges_from[point]:
                        (onward if edge.move else layer).append(edge.target)
            layer = onward
        return reached

    @cached_property
    def depth(self) -> dict[int, int]:
        """The points in breadth-first order, numbered."""
        order = [self.program.start]
        depth = {self.program.start: 0}
        for point in order:
            for edge in self.edges_from[point]:
                if edge.target not in depth:
                    depth[edge.target] = len(order)
                    order.append(edge.target)
        return depth

    @cached_property
    def height(self) -> dict[int, int]:
        """The points in depth-first postorder, numbered. Every edge leads lower, unless it closes a loop."""
        edges_from, target_of = self.edges_from, attrgetter("target")
        return postorder(self.program.start, lambda point: map(target_of, edges_from[point]))


def postorder(start: int, onward: Callable[[int], Iterable[int]]) -> dict[int, int]:
    """Numbers all that a depth-first search finds, as it leaves each. networkx would take far longer to import."""
    numbers: dict[int, int] = {}
    entered, path = {start}, [(start, iter(onward(start)))]
    while path:
        for target in path[-1][1]:
            if target not in entered:
                entered.add(target)
                path.append((target, iter(onward(target))))
                break
        else:
            numbers[path.pop()[0]] = len(numbers)
    return numbers

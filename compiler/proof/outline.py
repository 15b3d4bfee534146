"""Facts about a program's points and edges that hold whatever the state, each worked out once."""

from functools import cached_property

from bookc.compiler.proof.program import Edge, Program
from bookc.compiler.proof.terms import Effect


class Outline:
    def __init__(self, program: Program) -> None:
        self._program = program

    @cached_property
    def edges_into(self) -> list[list[Edge]]:
        return self._program.edges_into()

    @cached_property
    def edge_count(self) -> int:
        return sum(map(len, self._program.edges_from))

    @cached_property
    def effects(self) -> set[Effect]:
        return {effect for edges in self._program.edges_from for edge in edges for effect in edge.effects}

    @cached_property
    def changing(self) -> set[int]:
        """The slots that may be written before some question is asked."""
        edges_from = self._program.edges_from
        asking = {edge.source for edges in edges_from for edge in edges if edge.move}
        return {
            slot
            for point in self._program.leading_to(asking)
            for edge in self.edges_into[point]
            for slot, _ in edge.effects
        }

    def within_moves(self, moves: int) -> set[int]:
        """The points that so many answers would reach if every guard were open."""
        reached, layer = set[int](), [self._program.start]
        for _ in range(moves + 1):
            onward: list[int] = []
            while layer:
                if (point := layer.pop()) not in reached:
                    reached.add(point)
                    for edge in self._program.edges_from[point]:
                        (onward if edge.move else layer).append(edge.target)
            layer = onward
        return reached

    @cached_property
    def height(self) -> dict[int, int]:
        """The points in depth-first postorder, numbered. Every edge leads lower, unless it closes a loop."""
        edges_from, start = self._program.edges_from, self._program.start
        height: dict[int, int] = {}
        entered, path = {start}, [(start, iter(edges_from[start]))]
        while path:
            for edge in path[-1][1]:
                if edge.target not in entered:
                    entered.add(edge.target)
                    path.append((edge.target, iter(edges_from[edge.target])))
                    break
            else:
                height[path.pop()[0]] = len(height)
        return height

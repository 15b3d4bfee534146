"""Finds a playthrough to a target, or proves that there is none.

The search runs backwards, at first seeing only the variables that the target names. If even then it never
meets a state that walks have been in, the target is unreachable. If it does, the way is tried for real, and
each guard that turns out to be shut brings its variables into view.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

from bookc.compiler.proof.backward import Backward
from bookc.compiler.proof.program import Trace
from bookc.compiler.proof.reduce import Reduced
from bookc.compiler.proof.steps import Step, play_out
from bookc.compiler.proof.symbolic import States, bits_in

_Rings = Mapping[int, list[tuple[States, Step]]]
"""Each set that a vertex has had, with the step that made it grow."""


class Search:
    def __init__(self, graph: Reduced) -> None:
        self.graph, self.space = graph, graph.space
        self._copied_from: dict[int, int] = defaultdict(int)
        """For each bit, those that its new value is ever worked out from."""
        for change in {step.change for step in graph.steps()}:
            for bit, value in change.values.items():
                self._copied_from[bit] |= self.space.support(value)

    def named_by(self, target: int) -> int:
        mask = 0
        for step in self.graph.steps_into[target].values():
            mask |= self.space.support(step.guard)
        return mask

    def find(self, targets: Sequence[int], known: Mapping[int, Sequence[Trace]]) -> Trace | None:
        """`known` holds real playthroughs by the vertex where they stand, the start among them."""
        visible = 0
        for target in targets:
            visible |= self.named_by(target)
        while True:
            visible = self._closed(visible)
            met = self._meet(Backward(self.graph, targets, visible), known)
            if met is None:
                return None
            trace, rings = met
            steps, shut = self._follow(trace, rings)
            if not shut:
                return play_out(self.space, trace, steps, self.graph.positions(trace.point))
            assert shut & ~visible
            visible |= shut

    def _closed(self, mask: int) -> int:
        layout, closed = self.space.layout, 0
        while added := layout.mask({layout.slot_of_bit[bit] for bit in bits_in(mask & ~closed)}):
            closed |= added
            for bit in bits_in(added):
                mask |= self._copied_from[bit]
        return closed

    def _meet(self, backward: Backward, known: Mapping[int, Sequence[Trace]]) -> tuple[Trace, _Rings] | None:
        rings = defaultdict(list)
        for seen in backward.growth():
            vertex = seen.step.source
            rings[vertex].append((backward.sets[vertex], seen.step))
            for trace in known.get(vertex, ()):
                self.space.budget.spend(8)
                if self.space.contains(backward.sets[vertex], trace.state):
                    return trace, rings
        return None

    def _follow(self, trace: Trace, rings: _Rings) -> tuple[list[Step], int]:
        """The steps to a target, pushing through shut guards, and the bits that kept those shut."""
        space, state, steps, shut = self.space, trace.state, list[Step](), 0
        vertex = self.graph.vertex_of(trace.point)
        assert vertex is not None
        while vertex >= 0:
            space.budget.spend(50)
            earliest = bisect_left(rings[vertex], True, key=partial(self._ring_holds, state))
            step = rings[vertex][earliest][1]
            if not space.contains(step.guard, state):
                shut |= space.deciding_bits(step.guard, state)
            steps.append(step)
            vertex, state = step.target, step.change.applied(state)
        return steps, shut

    def _ring_holds(self, state: int, ring: tuple[States, Step]) -> bool:
        return self.space.contains(ring[0], state)

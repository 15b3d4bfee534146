"""The backward fixpoint: every state from which some target can be reached."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bookc.compiler.proof.reduce import Reduced
from bookc.compiler.proof.steps import Step
from bookc.compiler.proof.symbolic import Change, States


class Seen(NamedTuple):
    """A step as far as it concerns the visible bits."""

    step: Step
    guard: States
    change: Change
    cost: int


class _Ways(NamedTuple):
    """The steps into one vertex."""

    from_elsewhere: list[Seen]
    repeating: list[Seen]
    one_shot: list[Seen]


class Backward:
    """Only the `visible` bits are tracked. A guard passes if any setting of the others would let it, so with
    some bits hidden the sets are too large, never too small."""

    def __init__(self, graph: Reduced, targets: Iterable[int], visible: int = -1) -> None:
        self.graph, self.space, self.visible = graph, graph.space, visible
        self.sets: dict[int, States] = defaultdict(lambda: self.space.false)
        self._costs: dict[int, int] = defaultdict(int)
        self._ways: dict[int, _Ways] = {}
        self._pending: list[tuple[int, int, int]] = []
        self._queued: set[int] = set()
        self._turn = 0
        for target in targets:
            self.sets[target] = self.space.true
            self._queue(target)

    def complete(self) -> dict[int, States]:
        for _ in self.growth():
            pass
        return self.sets

    def growth(self) -> Iterator[Seen]:
        """Runs to the fixpoint, yielding each step just after it has added to the set at its source."""
        while self._pending:
            vertex = heapq.heappop(self._pending)[2]
            self._queued.remove(vertex)
            ways = self._ways_into(vertex)
            # Letting the dials turn freely after each once-only action keeps a set from ever recording which
            # actions turned them.
            yield from self._saturate(ways.repeating)
            grew = bool(ways.one_shot)
            while grew:
                grew = False
                for seen in ways.one_shot:
                    if self._grow(seen):
                        grew = True
                        yield seen
                        yield from self._saturate(ways.repeating)
            for seen in ways.from_elsewhere:
                if self._grow(seen):
                    self._queue(seen.step.source)
                    yield seen

    def _saturate(self, loops: list[Seen]) -> Iterator[Seen]:
        index = idle = 0
        while idle < len(loops):
            if self._grow(loops[index]):
                idle = 0
                yield loops[index]
            else:
                idle, index = idle + 1, (index + 1) % len(loops)

    def _grow(self, seen: Seen) -> bool:
        source, target = seen.step.source, seen.step.target
        old = self.sets[source]
        if old.valid():
            return False
        self.space.budget.spend(seen.cost + self._costs[target])
        earlier = seen.change.before(self.sets[target])
        if earlier == old:
            return False
        self.space.budget.spend(self._costs[source] + self._costs[target])
        new = old | (earlier & seen.guard)
        if new == old:
            return False
        self.sets[source], self._costs[source] = new, self.space.cost(new)
        return True

    def _queue(self, vertex: int) -> None:
        if vertex not in self._queued and vertex in self.graph.order:
            self._queued.add(vertex)
            self._turn += 1
            heapq.heappush(self._pending, (self.graph.order[vertex][0], self._turn, vertex))

    def _ways_into(self, vertex: int) -> _Ways:
        if vertex not in self._ways:
            ways = self._ways[vertex] = _Ways([], [], [])
            steps = sorted(self.graph.steps_into[vertex].values(), key=lambda step: -step.rank)
            self.space.budget.spend(5 + len(steps))
            for step in steps:
                if step.source != vertex:
                    ways.from_elsewhere.append(self._seen(step))
                elif step.change.mask & self.visible:
                    (ways.one_shot if self._shuts_itself(step) else ways.repeating).append(self._seen(step))
        return self._ways[vertex]

    def _seen(self, step: Step) -> Seen:
        hidden = self.space.support(step.guard) & ~self.visible
        guard = step.guard.exists(self.space.cube(hidden)) if hidden else step.guard
        return Seen(step, guard, step.change.only(self.visible), self.space.cost(guard))

    def _shuts_itself(self, step: Step) -> bool:
        return not (step.guard & step.change.before(step.guard)).satisfiable()

"""Plays a macro step at a time, always on to the nearest that does something of a wanted kind."""

from collections import deque
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from bookc.compiler.proof.model.playthroughs import Playthroughs
from bookc.compiler.proof.model.program import Edge, Trace

_LONGEST_SILENCE = 200
_FRUITLESS_TURNS = 16
_LONGEST_TURN = 12


class MacroStep(NamedTuple):
    """A move, and all that follows until play waits or stops."""

    before: Trace
    move: Edge
    after: Trace


Wanted = Callable[[MacroStep], bool]


class MacroPlayer:
    def __init__(self, playthroughs: Playthroughs, start: Trace, kept: int) -> None:
        """Only a change to the `kept` bits counts as one."""
        self.program, self.layout, self.budget = playthroughs.program, playthroughs.layout, playthroughs.budget
        self._kept = kept
        self._flags = kept & self.layout.mask(index for index, slot in enumerate(self.program.slots) if slot.width == 1)
        self.trace = self._waiting(start)
        self._had = self.trace.state
        self._random = Random(0)

    def is_new(self, step: MacroStep) -> bool:
        """Whether it sets a flag or a mark that this game has not had."""
        return bool(step.after.state & self._flags & ~self._had)

    def do_nearest(self, wanted: Wanted, allowed: Wanted) -> bool:
        """Only steps that change nothing lasting are done on the way. `allowed` is the costlier test."""
        step = next((step for step in self._in_reach() if wanted(step) and allowed(step)), None)
        if step:
            self._do(step)
        return step is not None

    def go_on(self, wanted: Wanted, allowed: Wanted) -> bool:
        """Like `do_nearest`, but if nothing is in reach, it turns dials at random and looks again."""
        for _ in range(_FRUITLESS_TURNS):
            if self.do_nearest(wanted, allowed):
                return True
            turns = [step for step in self._in_reach() if self._changes(step) and not self.is_new(step)]
            self._random.shuffle(turns)
            turn = next(filter(allowed, turns), None)
            if turn is None:
                break
            for _ in range(self._random.choice((self._random.randint(1, _LONGEST_TURN), _LONGEST_TURN))):
                self._do(turn)
                again = (step for step in self._steps_from(self.trace) if step.move is turn.move)
                if (following := next(filter(allowed, again), None)) is None:
                    break
                turn = following
        return False

    def _do(self, step: MacroStep) -> None:
        self.trace, self._had = step.after, self._had | step.after.state

    def _changes(self, step: MacroStep) -> bool:
        return bool((step.before.state ^ step.after.state) & self._kept)

    def _in_reach(self) -> Iterator[MacroStep]:
        queue, visited = deque([self.trace]), {self.trace.point}
        while queue:
            for step in self._steps_from(queue.popleft()):
                yield step
                if step.after.point not in visited and not self._changes(step):
                    visited.add(step.after.point)
                    queue.append(step.after)

    def _steps_from(self, trace: Trace) -> Iterator[MacroStep]:
        edges = self.program.edges_from[trace.point]
        self.budget.spend(2 + len(edges))
        for edge in edges:
            if edge.move and self.layout.is_open(edge, trace.state):
                yield MacroStep(trace, edge, self._waiting(self.layout.extended(trace, edge)))

    def _waiting(self, trace: Trace) -> Trace:
        for _ in range(_LONGEST_SILENCE):
            self.budget.spend(3)
            edges = self.program.edges_from[trace.point]
            edge = next((edge for edge in edges if self.layout.is_open(edge, trace.state)), None)
            if edge is None or edge.move:
                break
            trace = self.layout.extended(trace, edge)
        return trace

"""The points that a fixpoint has yet to look at again."""

from collections.abc import Mapping
from heapq import heappop, heappush


class Worklist:
    """Gives the point that is lowest in an order or, with `sweeps`, goes up and down the order as a lift does.

    Sweeps carry news across a map either way in one pass, and let a hub pass on the news of all its pages at once.
    """

    def __init__(self, order: Mapping[int, int], sweeps: bool) -> None:
        self._order, self._sweeps = order, sweeps
        self._heap: list[tuple[int, int, int]] = []
        self._queued: set[int] = set()
        self._sweep, self._position = 0, -len(order)

    def __bool__(self) -> bool:
        return bool(self._heap)

    def add(self, point: int) -> None:
        if point not in self._queued:
            self._queued.add(point)
            sweep, position = self._sweep, self._order[point] * (-1 if self._sweep % 2 else 1)
            if self._sweeps and position <= self._position:
                sweep, position = sweep + 1, -position
            heappush(self._heap, (sweep, position, point))

    def peek(self) -> int:
        return self._heap[0][-1]

    def pop(self) -> int:
        self._sweep, self._position, point = heappop(self._heap)
        self._queued.remove(point)
        return point

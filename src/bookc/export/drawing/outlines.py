"""Plane geometry: the outlines of spaces, which stretches they share, and where a label fits."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from random import Random
from typing import NamedTuple

from bookc.export.drawing.svg import Point

Ring = Sequence[Point]
"""A closed line, whose first point isn't repeated."""
_NEAR = 1.5
"""Outlines this close are taken to touch."""


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Stretch(NamedTuple):
    """A run of a space's outline, with one thing beyond it."""

    beyond: str | None
    points: Sequence[Point]


def trace(cells: Sequence[Sequence[str]], letter: str) -> list[list[Point]]:
    """The rings round a letter's cells, corner by corner. Any after the first are holes."""
    own = {(x, y) for y, row in enumerate(cells) for x, found in enumerate(row) if found == letter}
    onward: dict[Point, list[Point]] = {}
    for x, y in sorted(own):
        corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1), (x, y)]
        beside = [(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)]
        for (start, end), cell in zip(pairwise(corners), beside, strict=True):
            if cell not in own:
                onward.setdefault(start, []).append(end)
    rings = []
    for start, ways in onward.items():
        while ways:
            ring = [start]
            while (step := onward[ring[-1]].pop()) != start:
                ring.append(step)
            turns = zip(ring[-1:] + ring[:-1], ring, ring[1:] + ring[:1], strict=True)
            rings.append([at for before, at, after in turns if before[0] != after[0] and before[1] != after[1]])
    return rings


def sides(rings: Sequence[Ring]) -> Iterator[tuple[Point, Point]]:
    return (side for ring in rings for side in pairwise([*ring, ring[0]]))


def bounds(rings: Sequence[Ring]) -> Box:
    xs, ys = zip(*(point for ring in rings for point in ring), strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def crossings(rings: Sequence[Ring], level: float, axis: int) -> list[float]:
    """Where the rings cross a line that runs along the axis."""
    return [
        a[axis] + (level - a[1 - axis]) * (b[axis] - a[axis]) / (b[1 - axis] - a[1 - axis])
        for a, b in sides(rings)
        if (a[1 - axis] > level) != (b[1 - axis] > level)
    ]


def contains(rings: Sequence[Ring], point: Point) -> bool:
    return sum(x > point[0] for x in crossings(rings, point[1], 0)) % 2 == 1


def between(a: Point, b: Point, share: float) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def nearest_on(a: Point, b: Point, point: Point) -> Point:
    dx, dy = b[0] - a[0], b[1] - a[1]
    share = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy or 1)
    return between(a, b, min(1, max(0, share)))


def length(points: Sequence[Point]) -> float:
    return sum(math.dist(a, b) for a, b in pairwise(points))


def along(points: Sequence[Point], distance: float) -> tuple[Point, float]:
    """The point that far along a line, and the line's direction there in radians."""
    for a, b in pairwise(points):
        if (step := math.dist(a, b)) >= distance and step:
            return between(a, b, distance / step), math.atan2(b[1] - a[1], b[0] - a[0])
        distance -= step
    return points[-1], 0


def shifted(point: Point, angle: float, distance: float) -> Point:
    return point[0] + math.cos(angle) * distance, point[1] + math.sin(angle) * distance


def stretches(shapes: Mapping[str, Sequence[Ring]]) -> dict[str, list[list[Stretch]]]:
    """Each ring of each shape, cut wherever what lies beyond it changes."""
    boxes = {id: bounds(rings) for id, rings in shapes.items()}

    def cut(id: str, ring: Ring) -> list[Stretch]:
        near = [other for other in shapes if other != id and _meet(boxes[id], boxes[other])]
        corners = {point for other in near for each in shapes[other] for point in each}
        pieces = []
        for a, b in sides([ring]):
            on = (
                c for c in corners if math.dist(nearest_on(a, b, c), c) < _NEAR < min(math.dist(a, c), math.dist(b, c))
            )
            for start, end in pairwise([a, *sorted(on, key=lambda c: (math.dist(a, c), c)), b]):
                middle, angle = along((start, end), math.dist(start, end) / 2)
                probes = [shifted(middle, angle + math.pi / 2, side * _NEAR) for side in (1, -1)]
                beyond = next((other for other in near if any(contains(shapes[other], p) for p in probes)), None)
                pieces.append((beyond, start, end))
        first = next((i for i in range(len(pieces)) if pieces[i][0] != pieces[i - 1][0]), None)
        if first is None:
            first = min(range(len(pieces)), key=lambda i: pieces[i][1])
        runs = ((beyond, list(run)) for beyond, run in groupby(pieces[first:] + pieces[:first], lambda each: each[0]))
        return [Stretch(beyond, [run[0][1], *(end for _, _, end in run)]) for beyond, run in runs]

    return {id: [cut(id, ring) for ring in rings] for id, rings in shapes.items()}


def _meet(one: Box, other: Box) -> bool:
    across = max(one.left, other.left) - min(one.right, other.right)
    return max(across, max(one.top, other.top) - min(one.bottom, other.bottom)) < _NEAR


def meander(points: Sequence[Point], step: float) -> list[Point]:
    """Rounds a line's corners and lets it wander. Its ends stay, and it takes the same course from either."""
    if list(points[::-1]) < list(points):
        return meander(points[::-1], step)[::-1]
    if points[0] == points[-1]:  # An island begins in the middle of a side, so that every corner is rounded.
        points = [start := between(points[0], points[1], 0.5), *points[1:], start]
    chance, whole = Random(str([round(each) for each in (*points[0], *points[-1])])), length(points)
    count = max(3, round(whole / step))
    line = [points[0]]
    for index in range(1, count):
        point, angle = along(points, whole * index / count)
        line.append(shifted(point, angle + math.pi / 2, (chance.random() - 0.5) * 0.5 * whole / count))
    line.append(points[-1])
    for _ in range(2):  # Chaikin's corner cutting.
        line = [line[0], *(between(a, b, share) for a, b in pairwise(line) for share in (0.25, 0.75)), line[-1]]
    return line


def label_place(rings: Sequence[Ring], given: Point | None) -> tuple[Point, Point]:
    """The middle of the shape's roomiest part, or the given point; and the width and height that are free round it."""

    def room(point: Point) -> Point:
        across, down = (
            2 * min((abs(found - point[axis]) for found in crossings(rings, point[1 - axis], axis)), default=0)
            for axis in (0, 1)
        )
        return across, down

    def merit(point: Point) -> float:
        across, down = room(point)
        clear = min(math.dist(nearest_on(a, b, point), point) for a, b in sides(rings))
        return clear * (across**2 * down) ** 0.2

    if given is None:
        box = bounds(rings)
        levels = sorted({y for ring in rings for _, y in ring})[:24]
        rows = {(box.top + box.bottom) / 2, *((a + b) / 2 for i, a in enumerate(levels) for b in levels[i + 1 : i + 4])}
        cuts = ((sorted(crossings(rings, y, 0)), y) for y in sorted(rows))
        given = max((((a + b) / 2, y) for xs, y in cuts for a, b in zip(xs[::2], xs[1::2], strict=True)), key=merit)
    (x, y), (across, down) = given, room(given)
    return (round(x, 1), round(y, 1)), (round(across, 1), round(down, 1))

"""The borders that straight lines between two polygons cross. From these, play works out sight with no geometry."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import shapely
from numpy.typing import NDArray

from bookc.compiler.board.polygons.plan import Corner, Pair, Plan

_VIEWPOINTS = 16


def sightlines(plan: Plan, borders: Sequence[Pair]) -> Iterator[tuple[Pair, frozenset[Pair]]]:
    """For each pair of shapes, each least set of borders that a line between them crosses without leaving the map."""
    edges = {pair: edge for pair, edge in plan.contacts.items() if pair in borders or pair in plan.touching}
    pairs, tree, is_border = list(edges), shapely.STRtree(list(edges.values())), set(borders)
    views = [_viewpoints(shape, point) for shape, point in zip(plan.shapes, plan.label_points, strict=True)]
    for one, other in combinations(range(len(views)), 2):
        starts, ends = np.broadcast_arrays(views[one][:, None], views[other][None, :])
        lines = shapely.linestrings(np.stack([starts, ends], axis=2).reshape(-1, 2, 2))
        lines = np.asarray(lines)[shapely.covers(plan.floor, lines)]
        crossed: list[set[Pair]] = [set() for _ in lines]
        for line, edge in tree.query(lines, predicate="intersects").T.tolist():
            crossed[line].add(pairs[edge])
        found = {frozenset(each) for each in crossed if each <= is_border and _leads(each, one, other)}
        if (one, other) in is_border:
            found.add(frozenset({(one, other)}))
        for each in sorted(found, key=sorted):
            if not any(fewer < each for fewer in found):
                yield (one, other), each


def _leads(borders: set[Pair], start: int, end: int) -> bool:
    """A line that slips between two corners crosses no border there, and gives no sight."""
    reached = {start}
    while more := {shape for pair in borders if not reached.isdisjoint(pair) for shape in pair} - reached:
        reached |= more
    return end in reached


def _viewpoints(shape: shapely.Polygon, label_point: Corner) -> NDArray[np.float64]:
    """Where a figure might stand: the label point, and evenly round a ring half as far in from the edge."""
    ring = shape.buffer(-shapely.Point(label_point).distance(shape.exterior) / 2).boundary
    points = shapely.line_interpolate_point(ring.normalize(), np.arange(_VIEWPOINTS) / _VIEWPOINTS, normalized=True)
    return np.vstack([label_point, shapely.get_coordinates(points)])

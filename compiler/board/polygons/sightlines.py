"""The borders that straight lines between two polygons cross. From these, play works out sight with no geometry."""

from functools import lru_cache
from itertools import combinations, compress

import numpy as np
import shapely
from numpy.typing import NDArray

from bookc.compiler.board.polygons.plan import Corner, Pair, Plan

_VIEWPOINTS = 16


@lru_cache(maxsize=256)
def sightlines(plan: Plan, borders: frozenset[Pair]) -> list[tuple[Pair, frozenset[Pair]]]:
    """For each pair of shapes, each least set of borders that a line between them crosses without leaving the map."""
    pairs = [pair for pair in plan.contacts if pair in borders or pair in plan.touching]
    edges = np.array([plan.contacts[pair] for pair in pairs], dtype=object)
    shapely.prepare(edges)
    views = [_viewpoints(shape, point) for shape, point in zip(plan.shapes, plan.label_points, strict=True)]
    least = list[tuple[Pair, frozenset[Pair]]]()
    for one, other in combinations(range(len(views)), 2):
        starts, ends = np.broadcast_arrays(views[one][:, None], views[other][None, :])
        lines = np.asarray(shapely.linestrings(np.stack([starts, ends], axis=2).reshape(-1, 2, 2)))
        hull = shapely.MultiPoint(np.vstack([views[one], views[other]])).convex_hull
        if not plan.floor.covers(hull):
            lines = lines[shapely.covers(plan.floor, lines)]
        in_the_way = np.flatnonzero(shapely.intersects(edges, hull))
        crossings = {tuple(row) for row in shapely.intersects(edges[in_the_way][None, :], lines[:, None]).tolist()}
        crossed = (frozenset(pairs[edge] for edge in compress(in_the_way, row)) for row in crossings)
        found = {each for each in crossed if each <= borders and _leads(each, one, other)}
        if (one, other) in borders:
            found.add(frozenset({(one, other)}))
        least += [((one, other), each) for each in sorted(found, key=sorted) if not any(few < each for few in found)]
    return least


def _leads(borders: frozenset[Pair], start: int, end: int) -> bool:
    """A line that slips between two corners crosses no border there, and gives no sight."""
    reached = {start}
    while more := {shape for pair in borders if not reached.isdisjoint(pair) for shape in pair} - reached:
        reached |= more
    return end in reached


def _viewpoints(shape: shapely.Polygon, label_point: Corner) -> NDArray[np.float64]:
    """Where a figure might stand: the label point, and evenly round a ring half as far in from the edge."""
    ring = shape.buffer(-shapely.Point(label_point).distance(shape.exterior) / 2).boundary
    points = shapely.line_interpolate_point([ring.normalize()], np.arange(_VIEWPOINTS) / _VIEWPOINTS, normalized=True)
    return np.vstack([label_point, shapely.get_coordinates(points)])

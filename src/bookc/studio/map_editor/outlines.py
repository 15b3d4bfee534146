"""Geometry on outlines: tracing a grid's cells, trimming a new space to its neighbours, and splitting spaces."""

from collections.abc import Iterable, Sequence
from math import dist

import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import split

from bookc.runtime.errors import BookcError
from bookc.studio.map_editor.drawing import Outline, Point

CELL = 100
"""The side of a grid's cell, on the canvas that it opens on."""
_OVERSHOOT = 2
"""A cut that ends on a slanted edge was rounded, and may stop just short of it."""
_THINNEST = 1


def simplified(outline: Outline) -> Outline:
    """The same shape, without repeated corners or those in the middle of a straight edge."""
    points = [point for index, point in enumerate(outline) if point != outline[index - 1]]
    corners = zip(points[-1:] + points[:-1], points, points[1:] + points[:1], strict=True)
    return tuple(point for before, point, after in corners if not _is_between(before, point, after))


def _is_between(before: Point, point: Point, after: Point) -> bool:
    (ax, ay), (bx, by) = ((end[0] - point[0], end[1] - point[1]) for end in (before, after))
    return ax * by == ay * bx and ax * bx + ay * by < 0


def traced(cells: Iterable[Point]) -> Outline | None:
    """Round cells given as column and row. None unless they are one piece. A slit joins each hole to the outside."""
    whole = shapely.union_all([shapely.box(x * CELL, y * CELL, (x + 1) * CELL, (y + 1) * CELL) for x, y in cells])
    if not isinstance(whole, shapely.Polygon):
        return None
    whole = shapely.orient_polygons(whole)
    outline = _ring(whole.exterior)
    for hole in sorted(map(_ring, whole.interiors), key=lambda ring: ring[0][1]):
        x, y = hole[0]
        above = outline.index(max(point for point in outline if point[0] == x and point[1] <= y))
        outline = (*outline[: above + 1], *hole, hole[0], *outline[above:])
    return simplified(outline)


def _ring(ring: shapely.LinearRing) -> Outline:
    """From its top left corner."""
    points = [(round(x), round(y)) for x, y in ring.coords[:-1]]
    first = points.index(min(points, key=lambda point: point[::-1]))
    return (*points[first:], *points[:first])


def trimmed(outline: Outline, others: Sequence[Outline]) -> Outline:
    """The largest part of `outline` that none of the others covers."""
    if len(simplified(outline)) < 3:
        raise BookcError("a space needs three corners that aren't in a line")
    if not (drawn := shapely.Polygon(outline)).is_valid:
        raise BookcError("this outline crosses itself; go round the space in one direction")
    pieces = _pieces(drawn.difference(shapely.union_all([_area(other) for other in others])))
    if not pieces:
        raise BookcError("other spaces cover all of this; use Split to divide a space")
    if pieces[0].interiors:
        raise BookcError("a space can't go all the way round another; draw it as two")
    return _outline(pieces[0])


def parts_of(outline: Outline, start: Point, end: Point) -> list[Outline]:
    """The largest first. Nothing, unless the line goes right across."""
    if start == end:
        return []
    dx, dy = ((end[axis] - start[axis]) * _OVERSHOOT / dist(start, end) for axis in (0, 1))
    line = shapely.LineString([(start[0] - dx, start[1] - dy), (end[0] + dx, end[1] + dy)])
    pieces = _pieces(split(area, line)) if not (area := _area(outline)).is_empty else []
    return [] if len(pieces) < 2 or any(piece.interiors for piece in pieces) else [_outline(each) for each in pieces]


def _area(outline: Outline) -> BaseGeometry:
    return shapely.Polygon(outline if len(outline) > 2 else None).buffer(0)


def _pieces(geometry: BaseGeometry) -> list[shapely.Polygon]:
    """On whole numbers, the largest first, and without what is only an error of rounding."""
    parts = (each for part in shapely.get_parts(geometry) for each in shapely.get_parts(shapely.set_precision(part, 1)))
    pieces = [each for each in parts if isinstance(each, shapely.Polygon) and not each.buffer(-_THINNEST).is_empty]
    return sorted(pieces, key=lambda piece: (-piece.area, piece.bounds))


def _outline(piece: shapely.Polygon) -> Outline:
    return simplified(_ring(shapely.orient_polygons(piece).exterior))

"""Which of a map's polygons touch, and what is wrong with them."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Literal, NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

Corner = tuple[int, int]
Pair = tuple[int, int]
"""Two shapes by index, the lower first."""


class Tolerance(NamedTuple):
    """Lengths on the canvas. They grow with it, so that a map means the same at any scale."""

    touch: int
    """Edges this close are one edge. Whole numbers can't put a corner exactly on a slanting edge."""
    near: int
    """A gap narrower than this looks like none."""
    least: int
    """The shortest border, and the narrowest space."""

    @staticmethod
    def of(width: int, height: int) -> "Tolerance":
        touch = max(1, round(max(width, height) / 600))
        return Tolerance(touch, 4 * touch, 8 * touch)


class Fault(NamedTuple):
    kind: Literal["crossing", "thin", "overlap", "inside", "gap", "short", "corner", "crack"]
    shapes: tuple[int, ...]
    near: Corner
    size: int = 0


class Plan:
    """If it has `errors`, nothing else about it has a meaning."""

    def __init__(self, outlines: Sequence[Sequence[Corner]], tolerance: Tolerance) -> None:
        self.shapes, self.tolerance = [shapely.Polygon(outline) for outline in outlines], tolerance

    @cached_property
    def errors(self) -> list[Fault]:
        return list(self._outline_faults()) or list(self._overlaps())

    @cached_property
    def doubts(self) -> list[Fault]:
        """Where a reader of the map could mistake whether two spaces touch, or a crack blocks sight unseen."""
        return [*self._near_misses(), *self._cracks()]

    def _outline_faults(self) -> Iterator[Fault]:
        for index, shape in enumerate(self.shapes):
            if shape.is_valid:
                if shape.buffer(0.01 - self.tolerance.least / 2).is_empty:
                    yield Fault("thin", (index,), _point_in(shape))
            elif shape.convex_hull.area == 0:
                yield Fault("thin", (index,), _point_in(shape.exterior))
            else:
                # GEOS says where only in its reason, as in `Self-intersection[5 5]`.
                x, y = str(shapely.is_valid_reason(shape)).rstrip("]").partition("[")[2].split()
                yield Fault("crossing", (index,), (round(float(x)), round(float(y))))

    def _overlaps(self) -> Iterator[Fault]:
        for one, other in self._close:
            shared = self.shapes[one].intersection(self.shapes[other])
            if not (deep := shared.buffer(-0.01 - self.tolerance.touch / 2)).is_empty:
                inner, outer = sorted((one, other), key=lambda index: self.shapes[index].area)
                if self.shapes[outer].contains_properly(self.shapes[inner]):
                    yield Fault("inside", (inner, outer), _point_in(deep))
                else:
                    yield Fault("overlap", (other, one), _point_in(deep))

    @cached_property
    def contacts(self) -> dict[Pair, BaseGeometry]:
        """The edges along which each pair meets, however briefly."""
        edges = {
            pair: self._edge_near(*pair, self._grown) | self._edge_near(*pair[::-1], self._grown)
            for pair in self._close
        }
        return {pair: edge for pair, edge in edges.items() if not edge.is_empty}

    @cached_property
    def touching(self) -> set[Pair]:
        return {pair for pair, length in self._shared.items() if length >= self.tolerance.least}

    @cached_property
    def floor(self) -> BaseGeometry:
        """All the spaces, with the gaps that are within the tolerance filled."""
        floor = shapely.union_all(self._grown).buffer(-self.tolerance.touch, join_style="mitre")
        shapely.prepare(floor)
        return floor

    def _near_misses(self) -> Iterator[Fault]:
        touch, near, least = self.tolerance
        halos = [shape.buffer(near) for shape in self.shapes]
        for pair in (pair for pair in self._close if pair not in self.touching):
            facing = self._edge_near(*pair, halos)
            between = [
                grown for index, grown in enumerate(self._grown) if index not in pair and grown.intersects(facing)
            ]
            facing = facing.difference(shapely.union_all(between)) if between else facing
            if facing.length >= least + 2 * near:
                place = shapely.Point(_point_in(facing))
                yield Fault("gap", pair[::-1], _point_in(facing), round(place.distance(self.shapes[pair[1]])))
            elif self._shared.get(pair, 0) > 2 * touch:
                yield Fault("short", pair[::-1], _point_in(self.contacts[pair]), int(self._shared[pair]))
            elif pair in self.contacts and not self._joined_around(pair):
                yield Fault("corner", pair[::-1], _point_in(self.contacts[pair].centroid))

    def _cracks(self) -> Iterator[Fault]:
        for ring in (ring for part in shapely.get_parts(self.floor) for ring in part.interiors):
            if (hole := shapely.Polygon(ring)).buffer(-self.tolerance.near / 2).is_empty:
                sides = sorted(range(len(self.shapes)), key=lambda i: -ring.intersection(self._grown[i]).length)
                if (pair := tuple(sorted(sides[:2]))) in self.touching:
                    yield Fault("crack", pair[::-1], _point_in(hole))

    def distance(self, pair: Pair) -> float:
        return self.shapes[pair[0]].distance(self.shapes[pair[1]])

    @cached_property
    def label_points(self) -> list[Corner]:
        """The centroid if it has nearly the most room, or else the pole of inaccessibility."""
        points = []
        for shape in self.shapes:
            radius = shapely.maximum_inscribed_circle(shape, self.tolerance.touch / 2)
            centre = shape.centroid
            roomy = shape.contains(centre) and centre.distance(shape.exterior) >= 0.8 * radius.length
            x, y = (centre if roomy else radius).coords[0]
            points.append((round(x), round(y)))
        return points

    @cached_property
    def _grown(self) -> list[shapely.Polygon]:
        return [shape.buffer(self.tolerance.touch + 0.01, join_style="mitre", mitre_limit=2) for shape in self.shapes]

    @cached_property
    def _close(self) -> list[Pair]:
        return [pair for pair in combinations(range(len(self.shapes)), 2) if self.distance(pair) < self.tolerance.near]

    @cached_property
    def _shared(self) -> dict[Pair, float]:
        """The longest stretch of each contact, less what the tolerance adds at its two ends."""

        def stretch(one: int, other: int) -> float:
            parts = shapely.get_parts(shapely.line_merge(self._edge_near(one, other, self._grown)))
            lengths = (part.length - 2 * self.tolerance.touch for part in parts)
            return float(max(lengths, default=0))

        return {pair: max(stretch(*pair), stretch(*pair[::-1])) for pair in self.contacts}

    def _edge_near(self, one: int, other: int, surroundings: Sequence[shapely.Polygon]) -> BaseGeometry:
        return self.shapes[one].exterior.intersection(surroundings[other])

    def _joined_around(self, pair: Pair) -> bool:
        """Borders lead round their corner from one to the other, as where four rooms meet."""
        corner = self.contacts[pair]
        around = {index for index, grown in enumerate(self._grown) if grown.intersects(corner)}
        reached = [pair[0]]
        for one in reached:
            reached += [other for other in around - {*reached} if (min(one, other), max(one, other)) in self.touching]
        return pair[1] in reached


@lru_cache(maxsize=256)
def plan_of(outlines: tuple[tuple[Corner, ...], ...], canvas: tuple[int, int]) -> Plan:
    """An editor compiles the book at every keystroke, and few of those move a corner."""
    return Plan(outlines, Tolerance.of(*canvas))


def _point_in(geometry: BaseGeometry) -> Corner:
    point = geometry.representative_point()
    return round(point.x), round(point.y)

"""Whether a map's spaces have room for figures, at the size that it was printed."""

from collections.abc import Sequence

from shapely import Point, Polygon, get_coordinates
from shapely.geometry.base import BaseGeometry

from bookc.dsl.wording import listing
from bookc.export.drawing.layout import lay_out
from bookc.export.job import Loss
from bookc.export.pdf.map_setup import sheet_aspect
from bookc.runtime.model import book as m
from bookc.runtime.text import bare

BASE_MM = 25
FEWEST_BASES = 3
_MOST_NAMED = 6
_CORNERS = ((1, 0.001), (0.001, 1), (-1, 0.001), (0.001, -1), (1, 1), (1, -1))


def bases_in(rings: Sequence[Sequence[tuple[float, float]]], base: float, most: int) -> int:
    """How many discs of this diameter fit wholly inside, up to `most`: the best of a few greedy packings."""
    outline, *holes = rings
    centres, best = Polygon(outline, holes).buffer(0).buffer(-base / 2), 0
    for corner in _CORNERS:
        free: BaseGeometry = centres
        placed = 0
        while placed < most and not free.is_empty:
            points = get_coordinates(free)
            free = free.difference(Point(points[(points @ corner).argmin()]).buffer(base))
            placed += 1
        if (best := max(best, placed)) == most:
            break
    return best


def crowded(map: m.Map, mm_per_unit: float) -> Loss | None:
    spaces = lay_out(map, sheet_aspect(map)).spaces
    held = {id: bases_in(space.rings, BASE_MM / mm_per_unit, FEWEST_BASES) for id, space in spaces.items()}
    small = [f"`{bare(id)}` holds {count}" for id, count in held.items() if count < FEWEST_BASES]
    if not small:
        return None
    named = small if len(small) <= _MOST_NAMED else [*small[:_MOST_NAMED], f"{len(small) - _MOST_NAMED} more are small"]
    return Loss(
        map.at,
        f"this map is too crowded to fit {FEWEST_BASES} bases of {BASE_MM} mm in each space: {listing(named)}; "
        "draw those spaces larger, or the map with fewer spaces",
    )

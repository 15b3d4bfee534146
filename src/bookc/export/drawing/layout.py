"""Where a map's spaces and borders lie in its picture."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from bookc.export.drawing import outlines
from bookc.export.drawing.borders import OWN_SIGNS, SignPlace
from bookc.export.drawing.outlines import Ring, Stretch, along, between, length, shifted
from bookc.export.drawing.svg import Point, polyline
from bookc.export.drawing.terrains import NATURAL
from bookc.runtime.model import book as m

_LONGER_SIDE, _SHORTEST_SIDE, _MARGIN, _MOST_STRETCH = 720, 120, 24, 1.7
_BUILT_BORDERS = ("wall", "door", "locked")


class DrawnSpace(NamedTuple):
    outline: Ring
    label_point: Point
    room: Point
    """The width and height that are free, with the label point in the middle."""
    holes: Sequence[Ring] = ()

    @property
    def rings(self) -> list[Ring]:
        return [self.outline, *self.holes]


class DrawnBorder(NamedTuple):
    border: m.Border
    path: str
    is_ladder: bool
    """Whether the path leads from one space to the other, as they don't touch."""
    places: Sequence[SignPlace]
    """For as many as three signs, in the order in which they are taken."""


class Layout(NamedTuple):
    width: float
    height: float
    spaces: dict[str, DrawnSpace]
    borders: list[DrawnBorder]
    rim: list[tuple[str, Sequence[Point]]]
    """The stretches that are no border, each with its space."""


def own_signs(map: m.Map, others: Iterable[str] = ()) -> dict[str, str]:
    """By the id of each of the book's own kinds of border on the map, and then of any others."""
    kinds = dict.fromkeys([*(border.own for border in map.borders if border.own), *others])
    return {own: OWN_SIGNS[index % len(OWN_SIGNS)] for index, own in enumerate(kinds)}


def lay_out(map: m.Map, aspect: float) -> Layout:
    wide, high = map.canvas or (len(map.cells[0]), len(map.cells))
    stretch = 1 if map.canvas or map.art else min(_MOST_STRETCH, max(1 / _MOST_STRETCH, wide / high / aspect))
    margin = 0 if map.art else _MARGIN
    across = (_LONGER_SIDE - 2 * margin) / max(wide, high * stretch)
    down = across * stretch
    if not (map.canvas or map.art):
        across, down = max(across, _SHORTEST_SIDE / wide), max(down, _SHORTEST_SIDE / high)

    def placed(points: Sequence[Point]) -> list[Point]:
        return [(round(margin + x * across, 1), round(margin + y * down, 1)) for x, y in points]

    shapes = {
        space.id: [
            placed(ring)
            for ring in ([_paired(space.outline)] if space.outline else outlines.trace(map.cells, space.letter))
        ]
        for space in map.spaces
    }
    step = 34 if map.canvas else min(40, 0.4 * min(across, down))
    cut = outlines.stretches(shapes)
    if not map.art:
        cut = {id: [[_shaped(map, id, each, step) for each in ring] for ring in rings] for id, rings in cut.items()}
    spaces = {}
    for space in map.spaces:
        outline, *holes = ([point for each in ring for point in each.points[:-1]] for ring in cut[space.id])
        given = placed(_paired(space.label_point))[0] if space.label_point else None
        spaces[space.id] = DrawnSpace(outline, *outlines.label_place(shapes[space.id], given), holes)
    flat = {id: [each for ring in rings for each in ring] for id, rings in cut.items()}
    borders = [_border(border, flat[border.one], spaces) for border in map.borders]
    joined = {pair for border in map.borders for pair in ((border.one, border.other), (border.other, border.one))}
    rim = [(id, each.points) for id, around in flat.items() for each in around if (id, each.beyond) not in joined]
    return Layout(round(wide * across + 2 * margin, 1), round(high * down + 2 * margin, 1), spaces, borders, rim)


def _paired(numbers: Sequence[int]) -> list[Point]:
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _shaped(map: m.Map, id: str, stretch: Stretch, step: float) -> Stretch:
    """A line wanders only where nothing on either side of it was built."""
    ends = {id, stretch.beyond}
    if any(space.terrain not in NATURAL for space in map.spaces if space.id in ends) or any(
        border.kind in _BUILT_BORDERS for border in map.borders if {border.one, border.other} == ends
    ):
        return stretch
    return stretch._replace(points=outlines.meander(stretch.points, step))


def _border(border: m.Border, around: Sequence[Stretch], spaces: Mapping[str, DrawnSpace]) -> DrawnBorder:
    shared = [each.points for each in around if each.beyond == border.other]
    lines = shared or [_ladder(spaces[border.one], spaces[border.other])]
    line = max(lines, key=length)
    # A door lies flat on the longest side, not across a corner.
    if length(side := max(pairwise(line), key=length)) > 56:
        line = side
    whole = length(line)
    reach = min(whole * 0.4, 38 if border.kind in _BUILT_BORDERS else 26)
    labels = spaces[border.one].label_point, spaces[border.other].label_point

    def is_under_a_label(distance: float) -> bool:
        (x, y), _ = along(line, distance)
        return any(abs(x - a) < 64 and abs(y - b) < 42 for a, b in labels)

    spare = whole / 2 - 26 - (reach if border.own or border.one_way else 0)
    tries = (whole / 2 + aside for aside in (0, 44, -44, 60, -60) if abs(aside) <= spare)
    middle = next((each for each in tries if not is_under_a_label(each)), whole / 2)
    places = []
    for offset in (0, -reach, reach):
        (x, y), angle = along(line, middle + offset)
        onward = angle + math.pi / 2 if shared else angle
        if shared and not outlines.contains(spaces[border.other].rings, shifted((x, y), onward, 4)):
            onward += math.pi
        places.append(SignPlace(round(x, 1), round(y, 1), round(math.degrees(angle)), round(math.degrees(onward))))
    return DrawnBorder(border, "".join(polyline(each) for each in lines), not shared, places)


def _ladder(one: DrawnSpace, other: DrawnSpace) -> list[Point]:
    """An arc from just inside one space to just inside the other, which bows clear of the labels between."""

    def landing(space: DrawnSpace, toward: Point) -> Point:
        edge = min(
            (outlines.nearest_on(a, b, toward) for a, b in outlines.sides(space.rings)),
            key=lambda p: math.dist(p, toward),
        )
        return between(edge, space.label_point, min(0.5, 20 / (math.dist(edge, space.label_point) or 1)))

    halfway = between(one.label_point, other.label_point, 0.5)
    start, end = landing(one, halfway), landing(other, halfway)
    middle, angle = along((start, end), math.dist(start, end) / 2)
    bow = shifted(middle, angle - math.pi / 2, min(90, 0.42 * math.dist(start, end)))
    return [between(between(start, bow, step / 16), between(bow, end, step / 16), step / 16) for step in range(17)]

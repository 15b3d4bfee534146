"""A map's picture: its backdrop, its terrains and its borders.

It has no text, filter, pattern, style sheet or link, so that every renderer shows it alike. Whoever shows it puts the
names and icons over it, and any `art` under it.
"""

from typing import NamedTuple

from bookc.export.drawing import terrains
from bookc.export.drawing.borders import LADDER, STYLES, sign_markup, signs_of, strokes_markup
from bookc.export.drawing.layout import DrawnSpace as DrawnSpace
from bookc.export.drawing.layout import Layout, lay_out, own_signs
from bookc.export.drawing.palettes import Palette, palette_of
from bookc.export.drawing.svg import document, filled, polygons, polyline, stroked, tag
from bookc.runtime.model import book as m

LANDSCAPE = 1.5


class MapPicture(NamedTuple):
    svg: str
    width: float
    height: float
    spaces: dict[str, DrawnSpace]
    """By id, in the SVG's units."""


def map_svg(map: m.Map, aspect: float = LANDSCAPE) -> MapPicture:
    """A grid with no `art` is stretched toward the `aspect`, which is width over height."""
    layout = lay_out(map, aspect)
    return MapPicture(
        _file(layout, _ground(map, layout) + _borders(map, layout)), layout.width, layout.height, layout.spaces
    )


def ground_svg(map: m.Map, layout: Layout) -> str:
    """With no borders, for a screen on which they change."""
    return _file(layout, _ground(map, layout))


def _file(layout: Layout, content: str) -> str:
    return document(tag("g", content, stroke_linejoin="round"), layout.width, layout.height)


def _ground(map: m.Map, layout: Layout) -> str:
    palette, rim = palette_of(map.palette), "".join(polyline(points) for _, points in layout.rim)
    if map.art:
        return stroked(rim, palette.ink, 4.4, opacity=0.55) + stroked(rim, palette.paper, 1.8)
    shapes = [polygons(space.rings) for space in layout.spaces.values()]
    parts = [terrains.paint_backdrop(layout.width, layout.height, palette, map.id)]
    parts += [stroked(rim, palette.paper, width, opacity=0.08, stroke_linecap="round") for width in (34, 20)]
    parts += [
        _frame(layout, palette),
        filled(shapes, palette.ink, opacity=0.45, fill_rule="evenodd", transform="translate(3 6)"),
    ]
    washes = _washes(map)
    for index, (space, shape) in enumerate(zip(map.spaces, shapes, strict=True)):
        rings = layout.spaces[space.id].rings
        if space.terrain in terrains.TERRAINS:
            painted = terrains.paint(space.terrain, rings, palette, space.id)
        else:
            painted = terrains.paint_plain(washes[space.id], rings, palette, space.id)
        parts.append(tag("clipPath", tag("path", d=shape, clip_rule="evenodd"), id=f"s{index}"))
        parts.append(tag("g", painted, clip_path=f"url(#s{index})"))
    return "".join(parts) + stroked(rim, palette.ink, 3, stroke_linecap="round")


def _washes(map: m.Map) -> dict[str, str]:
    """Greedy colouring, so that neighbours differ."""
    chosen: dict[str, str] = {}
    for index, space in enumerate(map.spaces):
        beside = {chosen.get(end) for b in map.borders if space.id in (b.one, b.other) for end in (b.one, b.other)}
        first = index % len(terrains.WASHES)
        turn = terrains.WASHES[first:] + terrains.WASHES[:first]
        chosen[space.id] = next((wash for wash in turn if wash not in beside), turn[0])
    return chosen


def _frame(layout: Layout, palette: Palette) -> str:
    wide, high = round(layout.width - 32), round(layout.height - 32)
    notched = f"M16 7h{wide}a9 9 0 0 0 9 9v{high}a9 9 0 0 0-9 9h-{wide}a9 9 0 0 0-9-9v-{high}a9 9 0 0 0 9-9z"
    return stroked(notched, palette.paper, 1.2, opacity=0.7)


def _borders(map: m.Map, layout: Layout) -> str:
    parts = [
        strokes_markup(
            "".join(each.path for each in layout.borders if each.border.kind == kind and not each.is_ladder),
            style.strokes,
        )
        for kind, style in STYLES.items()
    ]
    parts += [strokes_markup(each.path, LADDER) for each in layout.borders if each.is_ladder]
    emblems = own_signs(map)
    for border, _, is_ladder, places in layout.borders:
        own = [emblems[border.own]] if border.own else []
        lots = [signs_of(border.kind, is_ladder), own, ["one way"] * border.one_way]
        parts += [sign_markup(name, at) for lot, at in zip(filter(None, lots), places, strict=False) for name in lot]
    return "".join(parts)

"""A map's picture: its backdrop, its terrains and its borders.

It has no text, filter, pattern, style sheet or link, so that every renderer shows it alike. Whoever shows it puts the
names and icons over it, and any `art` under it.
"""

from typing import NamedTuple

from bookc.export.drawing import terrains
from bookc.export.drawing.borders import LADDER, STYLES, sign_markup, signs_of, strokes_markup
from bookc.export.drawing.layout import DrawnSpace as DrawnSpace
from bookc.export.drawing.layout import Layout, lay_out
from bookc.export.drawing.palettes import Palette, mix, palette_of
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
        _file(layout, _ground(map, layout) + _borders(layout)), layout.width, layout.height, layout.spaces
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
    parts = [_backdrop(layout, palette, rim)]
    for index, space in enumerate(map.spaces):
        rings = layout.spaces[space.id].rings
        shape = polygons(rings)
        parts.append(tag("clipPath", tag("path", d=shape, clip_rule="evenodd"), id=f"s{index}"))
        parts.append(tag("g", terrains.paint(space.terrain, rings, palette, space.id), clip_path=f"url(#s{index})"))
    return "".join(parts) + stroked(rim, palette.ink, 3, stroke_linecap="round")


def _backdrop(layout: Layout, palette: Palette, rim: str) -> str:
    return tag("rect", width=layout.width, height=layout.height, fill=palette.backdrop)


def _borders(layout: Layout) -> str:
    parts = [
        strokes_markup(
            "".join(each.path for each in layout.borders if each.border.kind == kind and not each.is_ladder),
            style.strokes,
        )
        for kind, style in STYLES.items()
    ]
    parts += [strokes_markup(each.path, LADDER) for each in layout.borders if each.is_ladder]
    for each in layout.borders:
        signs = [each.middle._replace(name=name) for name in signs_of(each.border.kind)]
        parts += map(sign_markup, [*signs, *each.signs])
    return "".join(parts)

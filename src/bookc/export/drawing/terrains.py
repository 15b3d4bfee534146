"""What each terrain looks like, and the backdrop that the spaces lie on."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bookc.export.drawing import indoors, outdoors
from bookc.export.drawing.outlines import Ring, bounds
from bookc.export.drawing.palettes import Palette, mix
from bookc.export.drawing.surface import Surface
from bookc.export.drawing.svg import filled, polygons, tag


class Terrain(NamedTuple):
    colour: str
    texture: Callable[[Surface], str]
    is_natural: bool = False
    """Whether its outline wanders."""
    has_grain: bool = False
    """Whether its texture turns to run along the space."""


TERRAINS = {
    "brick": Terrain("#b56a50", indoors.brick),
    "carpet": Terrain("#a2454a", indoors.carpet),
    "cloth": Terrain("#f3eee2", indoors.cloth),
    "cloud": Terrain("#bfd0ec", outdoors.cloud, is_natural=True),
    "cobbles": Terrain("#aaa39a", indoors.cobbles),
    "crates": Terrain("#8f7a62", indoors.crates),
    "earth": Terrain("#a9835a", outdoors.earth, is_natural=True),
    "embers": Terrain("#ea6a26", outdoors.embers, is_natural=True),
    "floorboards": Terrain("#c8975c", indoors.floorboards, has_grain=True),
    "glass": Terrain("#aedbd9", indoors.glass),
    "grass": Terrain("#8db75c", outdoors.grass, is_natural=True),
    "gravel": Terrain("#aca394", outdoors.gravel, is_natural=True),
    "ice": Terrain("#aad6e8", outdoors.ice, is_natural=True),
    "leaves": Terrain("#5f8a45", outdoors.leaves, is_natural=True),
    "metal": Terrain("#93a2ab", indoors.metal, has_grain=True),
    "paper": Terrain("#cdb990", indoors.paper),
    "rails": Terrain("#a1988a", indoors.rails, has_grain=True),
    "rock": Terrain("#908d8c", outdoors.rock, is_natural=True),
    "roof": Terrain("#b8644a", indoors.roof),
    "sand": Terrain("#ead092", outdoors.sand, is_natural=True),
    "snow": Terrain("#f8fbff", outdoors.snow, is_natural=True),
    "stone": Terrain("#c0baac", indoors.stone),
    "straw": Terrain("#d9b559", outdoors.straw, is_natural=True),
    "tiles": Terrain("#efe9d8", indoors.tiles),
    "water": Terrain("#4a9bc4", outdoors.water, is_natural=True),
}
NATURAL = frozenset(name for name, terrain in TERRAINS.items() if terrain.is_natural)
WASHES = ("#dba94f", "#86ab6c", "#cf8370", "#6fa2b5", "#a58bbb")
"""For spaces with no terrain, which are tinted like the countries of an atlas."""
_STARS = ("h8m-4-4v8", "h.1", "h.1", "h4m-2-2v4")
_CURLS = ("a3 3 0 1 1 5 2a6 6 0 1 1 1-9", "h.1")
_HATCHING = ("l7-7m-3 8l7-7m-3 8l7-7", "l6-6m-2 7l6-6")
_MOTIFS = {
    "stars": _STARS,
    "waves": outdoors.WAVES,
    "tufts": outdoors.TUFTS,
    "curls": _CURLS,
    "hatching": _HATCHING,
}


def paint(name: str, rings: Sequence[Ring], palette: Palette, seed: str) -> str:
    """Runs over the outline, and so must be clipped."""
    terrain, box = TERRAINS[name], bounds(rings)
    turned = terrain.has_grain and box.bottom - box.top > box.right - box.left
    it = Surface(
        [[(y, x) for x, y in ring] for ring in rings] if turned else rings, palette.lit(terrain.colour), palette, seed
    )
    # No two spaces are quite one shade, so that neighbours of one terrain can be told apart.
    it.colour = (it.dark if it.whole(0, 1) else it.light)(it.any(0, 0.07))
    shade = "".join(
        it.edging(palette.ink, width, opacity=0.06) for width in ((5,) if terrain.is_natural else (13, 8, 4))
    )
    painted = filled(polygons(it.rings), it.colour) + terrain.texture(it) + shade
    return tag("g", painted, transform="matrix(0 1 1 0 0 0)") if turned else painted


def paint_plain(wash: str, rings: Sequence[Ring], palette: Palette, seed: str) -> str:
    tint = palette.lit(wash)
    it = Surface(rings, mix(palette.paper, tint, 0.3), palette, seed)
    edge = "".join(it.edging(tint, width, opacity=0.17) for width in (27, 19, 12, 6))
    grain = it.specks(19, it.dark(0.4), 1.3, 0.5) + it.marks(64, _HATCHING, it.dark(0.4), 0.8, 0.4)
    return filled(polygons(rings), it.colour) + it.mottle(0.045) + grain + edge


def paint_backdrop(width: float, height: float, palette: Palette, seed: str) -> str:
    it = Surface([[(0, 0), (width, 0), (width, height), (0, height)]], palette.backdrop, palette, seed)
    sheet = tag("rect", width=width, height=height, fill=it.colour)
    return sheet + it.mottle(0.04) + it.marks(36, _MOTIFS[palette.motif], it.light(0.6), 1.3, 0.5)

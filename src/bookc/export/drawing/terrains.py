"""What each terrain looks like."""

from bookc.export.drawing.palettes import Palette
from bookc.export.drawing.svg import filled, polygons

NATURAL = {"water"}


def paint(terrain, rings, palette: Palette, seed: str) -> str:
    return filled(polygons(rings), palette.paper, fill_rule="evenodd")

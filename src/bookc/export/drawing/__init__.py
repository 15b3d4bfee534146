"""Draws a map once, as SVG, for print, the web page and the studio."""

from bookc.export.drawing.borders import border_sample
from bookc.export.drawing.icons import ICONS, icon_svg
from bookc.export.drawing.palettes import PALETTES, Palette, palette_of
from bookc.export.drawing.picture import DrawnSpace, MapPicture, map_svg

__all__ = [
    "ICONS",
    "PALETTES",
    "DrawnSpace",
    "MapPicture",
    "Palette",
    "border_sample",
    "icon_svg",
    "map_svg",
    "palette_of",
]

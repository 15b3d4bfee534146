"""Textures of things that nobody built."""

import math

from bookc.export.drawing.surface import Surface
from bookc.export.drawing.svg import filled, oval, stroked

WAVES = ("q4 4 8 0q4 4 8 0", "q4 4 8 0q4 4 8 0q4 4 8 0", "q5 4 10 0")
TUFTS = ("l-3-6m4 6v-9m1 9l4-6", "l-2-7m3 7l3-6", "l-4-4m5 4l-1-8m2 8l2-7m0 7l4-3")


def _stones(it: Surface, spacing: float, least: float, most: float, colour: str) -> str:
    stones = "".join(it.lump(x, y, it.any(least, most)) for x, y in it.scatter(spacing))
    shadow = filled(stones, it.dark(0.6), opacity=0.45, transform="translate(1 1.8)")
    return shadow + filled(stones, colour, stroke=it.dark(0.55), stroke_width=0.8)


def water(it: Surface) -> str:
    shallows = "".join(it.edging(it.light(0.7), width, opacity=0.2) for width in (20, 12, 6))
    ripples = it.marks(46, WAVES, it.dark(0.35), 1.3, 0.6) + it.marks(38, WAVES, it.light(0.75), 1.4, 0.85)
    return it.mottle(0.09) + shallows + ripples + it.specks(50, it.light(0.9), 2.2, 0.8)


def grass(it: Surface) -> str:
    daisies = [f"M{x} {y}h.1" for x, y in it.scatter(62)]
    flowers = stroked(daisies, "#fffbea", 5.5, stroke_linecap="round") + stroked(
        daisies, "#e6ad2e", 2.2, stroke_linecap="round"
    )
    return it.mottle(0.12) + it.marks(30, TUFTS, it.light(0.45), 1.2) + it.marks(24, TUFTS, it.dark(0.4), 1.2) + flowers


def leaves(it: Surface) -> str:
    parts = [it.mottle(0.16)]
    for spacing, colours in (
        (19, (it.dark(0.3), it.dark(0.15))),
        (23, (it.light(0.25), it.palette.lit("#c99a3c"), it.palette.lit("#8fae52"))),
    ):
        blades = []
        for x, y in it.scatter(spacing):
            angle, size = it.any(0, math.tau), it.any(14, 21)
            dx, dy = round(size * math.cos(angle)), round(size * math.sin(angle))
            out = f"q{(dx - dy) // 2} {(dy + dx) // 2} {dx} {dy}"
            back = f"q{(dy - dx) // 2} {(-dy - dx) // 2} {-dx} {-dy}"
            blades.append(f"M{x} {y}{out}{back}l{dx * 2 // 3} {dy * 2 // 3}")
        parts.append(it.varied(blades, colours, stroke=it.dark(0.55), stroke_width=0.7))
    return "".join(parts)


def earth(it: Surface) -> str:
    ruts = it.marks(44, ("q8-3 18 0m-12 4q5-2 10 0", "l6 2l5-3l7 2m-7-2l1-4", "q6 2 12 0"), it.dark(0.35), 1.1, 0.8)
    return it.mottle(0.13) + it.specks(17, it.dark(0.35), 1.8, 0.7) + ruts + _stones(it, 58, 3, 6, it.light(0.35))


def gravel(it: Surface) -> str:
    grit = it.specks(13, it.dark(0.35), 3.6, 0.7) + it.specks(15, it.light(0.5), 3.2)
    return it.mottle() + grit + _stones(it, 32, 3, 6.5, it.light(0.25))


def rock(it: Surface) -> str:
    cracks = it.marks(48, ("l9 5l3 9l8 3m-8-3l-5 6", "l10-3l7 5l9-2", "l-4 9l5 7"), it.dark(0.5), 1.1, 0.8)
    facets = it.varied(
        [it.lump(x, y, it.any(20, 34), 5) for x, y in it.scatter(42)], (it.dark(0.3), it.light(0.3)), opacity=0.4
    )
    return facets + cracks + _stones(it, 56, 5, 13, it.light(0.22)) + it.specks(24, it.dark(0.45), 2)


def sand(it: Surface) -> str:
    dunes = [f"M{x} {y}q12-8 24-2t24-3" for x, y in it.scatter(44, 0.3)]
    crests = stroked(dunes, it.light(0.6), 2.4, stroke_linecap="round", transform="translate(0 -2)")
    return (
        it.mottle(0.06)
        + crests
        + stroked(dunes, it.dark(0.25), 1.2, stroke_linecap="round")
        + it.specks(16, it.dark(0.35), 1.4, 0.7)
    )


def snow(it: Surface) -> str:
    shade = it.palette.lit("#9dbbdc")
    drifts = (f"M{x - 20} {y}q16-12 32-4t26 1q-12 9-28 3t-30 0" for x, y in it.scatter(60))
    sparkle = it.marks(52, ("h6m-3-3v6", "h4m-2-2v4"), shade, 0.9)
    return it.edging(shade, 12, opacity=0.2) + filled(drifts, shade, opacity=0.5) + it.specks(24, shade, 1.8) + sparkle


def ice(it: Surface) -> str:
    floes = [it.lump(x, y, it.any(26, 44), 4) for x, y in it.scatter(58)]
    cracks = it.marks(62, ("l14 6l6 13l15 4m-15-4l-8 9", "l16-5l9 8l17-4m-17 4l2 10"), it.dark(0.3), 0.9)
    gleams = it.marks(54, ("l14-14m-6 14l8-8", "l10-10"), "#ffffff", 1.6, 0.9)
    return it.varied(floes, (it.light(0.7), it.dark(0.14)), opacity=0.45, stroke="#ffffff") + cracks + gleams


def cloud(it: Surface) -> str:
    puffs = (
        f"M{x - 26} {y}a9 9 0 0 1 6-15a13 13 0 0 1 24-5a10 10 0 0 1 16 7a7 7 0 0 1 4 13z" for x, y in it.scatter(50)
    )
    banks = "".join(puffs)
    shadow = filled(banks, it.dark(0.3), opacity=0.35, transform="translate(2 4)")
    return (
        it.mottle(0.06) + shadow + filled(banks, it.light(0.85)) + it.marks(70, ("h20m-12 4h18",), it.light(0.8), 1.5)
    )


def straw(it: Surface) -> str:
    stalks = ("l15 4", "l13-7", "l6 13", "l16-1", "l-8 12", "l12 9")
    return it.mottle() + it.marks(13, stalks, it.dark(0.3), 1.1, 0.8) + it.marks(13, stalks, it.light(0.55), 1.5)


def embers(it: Surface) -> str:
    glow = filled((oval(x, y, it.whole(14, 28)) for x, y in it.scatter(52)), "#ffd257", opacity=0.7)
    coals = [it.lump(x, y, it.any(10, 15)) for x, y in it.scatter(24, 0.22)]
    lumps = it.varied(coals, (it.dark(0.85), it.dark(0.72), it.dark(0.55)), stroke=it.dark(0.3), stroke_width=1.2)
    return glow + lumps + it.specks(36, "#ffe08a", 2)

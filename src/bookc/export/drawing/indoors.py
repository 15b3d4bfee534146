"""Textures of things that were built or made. Those with a grain run from left to right."""

import math

from bookc.export.drawing import outdoors, outlines
from bookc.export.drawing.surface import Surface
from bookc.export.drawing.svg import Point, filled, oval, polygons, stroked


def _blocks(it: Surface, high: int, shortest: int, longest: int, joint: str, width: float) -> str:
    blocks = [f"M{x} {y}h{wide}v{high}h-{wide}z" for x, y, wide in it.courses(high, shortest, longest)]
    return it.varied(
        blocks, (it.colour, it.dark(0.1), it.light(0.13), it.light(0.05)), stroke=joint, stroke_width=width
    )


def floorboards(it: Surface) -> str:
    boards = list(it.courses(17, 80, 170))
    planks = [f"M{x} {y}h{wide}v17h-{wide}z" for x, y, wide in boards]
    grain = (f"M{x + it.whole(8, 36)} {y + it.whole(4, 13)}q12-2 24 0t{it.whole(12, 40)} 0" for x, y, _ in boards)
    nails = (f"M{x + 4} {y + 5}h.1m0 7h.1" for x, y, _ in boards)
    knots = (oval(x + wide * 0.7, y + 8, 4, 2) for x, y, wide in boards if it.whole(0, 3) == 0)
    return (
        it.varied(
            planks, (it.colour, it.dark(0.11), it.light(0.14), it.dark(0.04)), stroke=it.dark(0.55), stroke_width=1.1
        )
        + stroked([*grain, *knots], it.dark(0.3), 0.8)
        + stroked(nails, it.dark(0.65), 1.8, stroke_linecap="round")
    )


def stone(it: Surface) -> str:
    cracks = it.marks(80, ("l5 6l-2 6l5 5", "l8 2l4 6m-4-6l5-4"), it.dark(0.4), 0.8)
    return (
        _blocks(it, 30, 30, 58, it.dark(0.38), 1.6) + it.mottle(0.05) + cracks + it.specks(22, it.dark(0.3), 1.5, 0.7)
    )


def brick(it: Surface) -> str:
    return _blocks(it, 13, 30, 30, it.light(0.45), 1.4) + it.mottle(0.08)


def cobbles(it: Surface) -> str:
    setts = [oval(x + wide / 2, y + 8 + it.whole(-1, 1), wide / 2 - 1, 7) for x, y, wide in it.courses(16, 17, 25)]
    mortar = filled(polygons(it.rings), it.dark(0.3))
    return mortar + it.varied(setts, (it.colour, it.light(0.2), it.dark(0.1))) + it.mottle(0.06)


def tiles(it: Surface) -> str:
    # One grid for the whole map, so that a floor runs on from space to space.
    xs, ys = range(it.left // 36 * 36, it.right + 36, 36), range(it.top // 36 * 36, it.bottom + 36, 36)
    diamonds = [f"M{x} {y - 18}l18 18l-18 18l-18-18z" for x in xs for y in ys]
    dark = it.palette.lit("#5f8489")
    return it.varied(diamonds, (dark, dark, it.palette.lit("#6f9295")), opacity=0.72) + it.mottle(0.06)


def carpet(it: Surface) -> str:
    gold = it.palette.lit("#e8c47a")
    points = [(x, y) for x, y, _ in it.courses(20, 40, 40)]
    flowers = filled((f"M{x} {y - 7}q1 6 7 7q-6 1-7 7q-1-6-7-7q6-1 7-7" for x, y in points), gold, opacity=0.55)
    dots = stroked((f"M{x + 20} {y}h.1" for x, y in points), it.dark(0.35), 4, stroke_linecap="round")
    hem = it.edging(gold, 17) + it.edging(it.dark(0.3), 15.5) + it.edging(gold, 8) + it.edging(it.dark(0.1), 6.5)
    return it.mottle(0.05) + flowers + dots + hem


def cloth(it: Surface) -> str:
    across = (f"M{it.left} {y}H{it.right}" for y in range(it.top // 32 * 32, it.bottom + 16, 32))
    down = (f"M{x} {it.top}V{it.bottom}" for x in range(it.left // 32 * 32, it.right + 16, 32))
    dye = it.palette.lit("#5f86b8")
    checks = stroked(across, dye, 15, opacity=0.3) + stroked(down, dye, 15, opacity=0.3)
    creases = it.marks(84, ("q16-12 40-8", "q18 2 30 16"), it.dark(0.5), 3, 0.14)
    return checks + creases + it.edging(it.dark(0.4), 9, opacity=0.5) + it.edging(it.colour, 8)


def metal(it: Surface) -> str:
    plates = list(it.courses(46, 70, 70))
    sheets = it.varied(
        [f"M{x} {y}h70v46h-70z" for x, y, _ in plates],
        (it.colour, it.light(0.14), it.dark(0.09)),
        stroke=it.dark(0.5),
        stroke_width=1.4,
    )
    rivets = "".join(f"M{x + 6} {y + 6}h.1m29 0h.1m29 0h.1m0 34h.1m-29 0h.1m-29 0h.1" for x, y, _ in plates)
    rust = filled((it.lump(x, y, it.any(5, 13), 9) for x, y in it.scatter(88)), "#a2592c", opacity=0.25)
    heads = stroked(rivets, it.dark(0.5), 3.6, stroke_linecap="round") + stroked(
        rivets, it.light(0.55), 1.5, stroke_linecap="round"
    )
    return sheets + rust + it.marks(48, ("l13-6m-8 8l9-4", "l9-4"), it.light(0.5), 0.9) + heads


def glass(it: Surface) -> str:
    panes = [f"M{x} {y - 28}l20 28l-20 28l-20-28z" for x, y, _ in it.courses(28, 40, 40)]
    tints = (it.colour, it.light(0.45), it.light(0.2), it.palette.lit("#c5c9ec"))
    return it.varied(panes, tints, stroke=it.dark(0.35), stroke_width=1.1) + it.marks(
        52, ("l10-14m-4 15l6-8",), "#ffffff", 1.5, 0.85
    )


def roof(it: Surface) -> str:
    # From the bottom up, so that each row laps the one below.
    parts = []
    for row, y in enumerate(range(it.bottom, it.top - 16, -15)):
        shingles = [f"M{x} {y - 6}v12a11 9 0 0 0 22 0v-12" for x in range(it.left - row % 2 * 11, it.right, 22)]
        parts.append(it.varied(shingles, (it.colour, it.light(0.14)), stroke=it.dark(0.5)))
    return "".join(parts) + it.mottle(0.07)


def rails(it: Surface) -> str:
    (_, middle), (_, room) = outlines.label_place(it.rings, None)
    count = max(1, int(room // 84))
    middles = [round(middle + (track - (count - 1) / 2) * room / count) for track in range(count)]
    sleepers = [f"M{x} {y - 25 + it.whole(-2, 2)}h9v50h-9z" for y in middles for x in range(it.left + 3, it.right, 20)]
    lines = "".join(f"M{it.left} {y + side}H{it.right}" for y in middles for side in (-15, 15))
    timber = (it.palette.lit("#73533a"), it.palette.lit("#876548"))
    steel = stroked(lines, it.dark(0.8), 5.5) + stroked(lines, it.light(0.7), 2.2)
    return outdoors.gravel(it) + it.varied(sleepers, timber, stroke=it.dark(0.7), stroke_width=0.8) + steel


def crates(it: Surface) -> str:
    parts = [_blocks(it, 17, 80, 170, it.dark(0.3), 1)]
    placed: list[Point] = []
    for x, y in it.scatter(50, 0.14):
        x, y = min(it.right - 28, max(it.left + 28, x)), min(it.bottom - 26, max(it.top + 26, y))
        if not it.holds(x, y, 19) or any(math.dist((x, y), other) < 36 for other in placed):
            continue
        placed.append((x, y))
        wide, high, angle = it.whole(28, 40), it.whole(24, 32), it.any(-0.35, 0.35)
        wood = it.palette.lit(("#d3a566", "#b9834b", "#a96a48")[it.whole(0, 2)])
        parts.append(filled(it.slab((x + 3, y + 4), wide, high, angle), it.dark(0.8), opacity=0.35))
        shapes = (
            it.slab((x, y), *size, angle) for size in ((wide, high), (wide - 9, high - 9), (wide - 9, (high - 9) / 3))
        )
        parts.append(filled(shapes, wood, stroke=it.dark(0.7)))
    return "".join(parts)


def paper(it: Surface) -> str:
    parts = [it.mottle()]
    for x, y in it.scatter(40):
        turn = f"translate({x} {y})rotate({it.whole(-50, 50)})"
        sheet = it.light((0.55, 0.75, 0.9)[it.whole(0, 2)])
        writing = "M-9-12h12M-9-6h18M-9-1h18M-9 4h18M-9 9h10"
        parts.append(
            filled("M-14-19h28v38h-28z" + writing, sheet, stroke=it.dark(0.35), stroke_width=0.8, transform=turn)
        )
    return "".join(parts)

"""How each kind of border looks: strokes along its line, and a sign on it. No kind depends on its colour alone."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from bookc.export.drawing.svg import document, filled, number, stroked, tag

_DARK, _WHITE = "#241c18", "#fffaf0"


class Stroke(NamedTuple):
    colour: str
    width: float
    dashes: str = "none"
    cap: str = "butt"
    opacity: float = 1


class Style(NamedTuple):
    meaning: str
    strokes: Sequence[Stroke]
    signs: Sequence[str] = ()
    """Of `SIGNS`, one over another."""


class Sign(NamedTuple):
    markup: str
    """Within `SIGN_SIZE` square, about the origin."""
    turns: Literal["", "along", "onward"] = ""
    """Which of its place's directions it takes. With neither, it stays upright."""


class SignPlace(NamedTuple):
    x: float
    y: float
    along: int
    """The border's direction, in degrees."""
    onward: int
    """The direction from its first space to its second."""


SIGN_SIZE = 56
_HUES = {"red": "#cf3527", "green": "#4cb04f", "blue": "#17358f", "yellow": "#ffdc45"}


def _lettered(kind: str, letter: str, colour: str = _WHITE) -> Sign:
    plate = tag("rect", x=-8, y=-8, width=16, height=16, rx=4, fill=_HUES[kind], stroke=_DARK, stroke_width=1.4)
    return Sign(plate + stroked(letter, colour, 1.9, stroke_linecap="round", stroke_linejoin="round"))


def _door(leaf: str, fittings: str) -> Sign:
    outline: dict[str, str | float] = {"stroke": _DARK, "stroke_width": 1.5}
    planks = stroked("M-11-6V6M-4-6V6M4-6V6M11-6V6", _DARK, 0.8, opacity=0.55)
    posts = filled("M-25-9h8v18h-8zM17-9h8v18h-8z", "#d9d0bf", **outline)
    return Sign(filled("M-18-6h36v12h-36z", leaf, **outline) + planks + posts + fittings, "along")


def _emblem(shape: str) -> Sign:
    plate = filled("M0-12L12 0L0 12L-12 0Z", _WHITE, stroke=_DARK, stroke_width=1.5, stroke_linejoin="round")
    return Sign(plate + filled(shape, _DARK))


_PADLOCK = (
    tag("circle", r=11, fill=_DARK, stroke=_WHITE, stroke_width=1.2)
    + stroked("M-3-1V-3.5a3 3 0 0 1 6 0V-1", "#f3cf63", 1.8)
    + filled("M-5.2-1.5H5.2V6.5H-5.2ZM-.9 .8V4.5H.9V.8Z", "#f3cf63", fill_rule="evenodd")
)
_EMBLEMS = (
    "M0-6L1.7-2L6-1.8L2.6 1L3.7 5L0 2.8L-3.7 5L-2.6 1L-6-1.8L-1.7-2Z",
    "M0-5.5L5 3.5H-5Z",
    "M4 0a4 4 0 1 0 0 .01Z",
    "M-1.4-5.5h2.8v4.1h4.1v2.8h-4.1v4.1h-2.8v-4.1h-4.1v-2.8h4.1z",
    "M-3.6-3.6h7.2v7.2h-7.2z",
    "M-4-4.5H4L-4 4.5H4Z",
)
OWN_SIGNS = tuple(f"own {index}" for index in range(len(_EMBLEMS)))
"""For a book's own kinds of border, in turn."""
SIGNS = {
    "red": _lettered("red", "M-2.8 4.5V-4.5H.5a2.4 2.4 0 0 1 0 4.8H-2.8M.3 .3L3 4.5"),
    "green": _lettered("green", "M2.8-3.4A4.1 4.6 0 1 0 3.5 2.4V.4H.6", _DARK),
    "blue": _lettered("blue", "M-2.8-.2H.6a2.35 2.35 0 0 1 0 4.7H-2.8V-4.5H.2a2.15 2.15 0 0 1 0 4.3"),
    "yellow": _lettered("yellow", "M-3.3-4.5L0 .3L3.3-4.5M0 .3V4.5", _DARK),
    "door": _door("#c98d4b", tag("circle", cx=7.5, r=2, fill=_DARK)),
    "locked": Sign(_PADLOCK),
    "no way": Sign(tag("circle", r=11, fill=_DARK, stroke=_WHITE) + stroked("M-5-5L5 5M5-5L-5 5", _WHITE, 2.6)),
    "barred door": _door("#77808c", ""),
    "one way": Sign(
        filled("M-13-4H1V-10L14 0L1 10V4H-13Z", _WHITE, stroke=_DARK, stroke_width=1.6, stroke_linejoin="round"),
        "onward",
    ),
    **{name: _emblem(shape) for name, shape in zip(OWN_SIGNS, _EMBLEMS, strict=True)},
}


def _coloured(kind: str, *pattern: Stroke) -> Style:
    casing = Stroke(_WHITE, 9.5, cap="round", opacity=0.85), Stroke(_DARK, 7, cap="round")
    return Style(f"{kind} border", (*casing, Stroke(_HUES[kind], 5.2, cap="round"), *pattern), [kind])


_MASONRY = (
    Stroke(_DARK, 19, opacity=0.16),
    Stroke(_DARK, 12, cap="square"),
    Stroke("#8c8478", 8.5, "15 1.5 9 1.5 12 1.5"),
    Stroke("#b3ab9d", 3, "13 3.5 7 3.5 10 3.5", opacity=0.7),
)
STYLES = {
    "open": Style("open", (Stroke(_DARK, 4, opacity=0.62), Stroke(_WHITE, 2, "6 6", "round"))),
    "gap": Style(
        "gap: no way across",
        (
            Stroke(_DARK, 17),
            Stroke("#c9c2d4", 14.5),
            Stroke("#6d6582", 9.5),
            Stroke(_DARK, 14.5, "1.2 3 1.2 4.5 2 3.5"),
            Stroke("#100d14", 4.5),
        ),
    ),
    "red": _coloured("red"),
    "green": _coloured("green", Stroke(_WHITE, 2.8, "0.1 7", "round")),
    "blue": _coloured("blue", Stroke(_WHITE, 1.3)),
    "yellow": _coloured("yellow", Stroke(_DARK, 5.2, "2.5 7")),
    "wall": Style("wall: no way across, no sight", _MASONRY),
    "door": Style("door", _MASONRY, ["door"]),
    "locked": Style("locked door", _MASONRY, ["barred door", "locked"]),
}
"""In the order in which they are painted."""
LADDER = (
    Stroke(_DARK, 19, cap="round", opacity=0.2),
    Stroke(_DARK, 13),
    Stroke("#e2bd7f", 10.5),
    Stroke(_DARK, 6, "4.5 2.5", opacity=0.8),
)
"""Joins two spaces that don't touch."""


def signs_of(kind: str, is_ladder: bool) -> Sequence[str]:
    """A ladder has none of its kind's strokes, so one that can't be crossed needs a sign."""
    return ["no way"] if is_ladder and kind in ("wall", "gap") else STYLES[kind].signs


def strokes_markup(data: str, strokes: Sequence[Stroke]) -> str:
    return "".join(
        stroked(data, colour, width, stroke_dasharray=dashes, stroke_linecap=cap, opacity=opacity)
        for colour, width, dashes, cap, opacity in strokes
    )


def sign_markup(name: str, place: SignPlace) -> str:
    markup, turns = SIGNS[name]
    turn = f"rotate({getattr(place, turns)})" if turns else ""
    return tag("g", markup, transform=f"translate({number(place.x)} {number(place.y)}){turn}")


def border_sample(name: str) -> str:
    """A whole SVG file, 64 by 26 units, of a kind of border or a sign, for a legend."""
    line = strokes_markup("M-26 0H26", STYLES[name].strokes) if name in STYLES else ""
    signs = "".join(SIGNS[sign].markup for sign in (STYLES[name].signs if name in STYLES else [name]))
    return document(line + signs, 64, 26, -32, -13)

"""Round icons for what a space holds. Each has a shape of its own, so none depends on its colour."""

from typing import NamedTuple

from bookc.export.drawing.svg import document, filled, stroked, tag

_WHITE = "#fffaf0"


class Icon(NamedTuple):
    """Path data is within 8 units of the origin."""

    meaning: str
    colour: str
    solid: str = ""
    lines: str = ""


ICONS = {
    "start": Icon("start", "#2c7a3f", "M-3.5-6.5C0-8 2-4 7-5.5L4.6-2L7 1C2 2.5 0-1.5-3.5 0Z", "M-4-7V7"),
    "enemies": Icon(
        "enemies enter",
        "#a82a24",
        "M0-7.5C8-7.5 8.5 2 4 3.5V7H1.9V4.8H1V7H-1V4.8H-1.9V7H-4V3.5C-8.5 2-8-7.5 0-7.5Z"
        "M-5-2.5C-5.5 1.8-1 1.8-1-.7ZM5-2.5C5.5 1.8 1 1.8 1-.7ZM0 1.3L-1 3.2H1Z",
    ),
    "search": Icon("search", "#8d6410", "M1.5 3L3 1.5L7 5L5 7Z", "M2.7-1.7a4.4 4.4 0 1 0 0 .1"),
    "scavenge": Icon(
        "scavenge",
        "#8d6410",
        "M-2-3H2C9 2 7.5 7 3 7H-3C-7.5 7-9 2-2-3ZM-2-4.2L-4-7.5L0-6.5L4-7.5L2-4.2ZM0 0L-2.2 2.5L0 5L2.2 2.5Z",
    ),
    "hiding": Icon("hiding spot", "#474a63", "", "M-7-2.5Q0 5.5 7-2.5M0 2V5.5M-4.2 .6L-6 3.6M4.2 .6L6 3.6"),
    "point of interest": Icon(
        "point of interest",
        "#215ea8",
        "M-8 0Q0-10 8 0Q0 10-8 0ZM3.5 0a3.5 3.5 0 1 0 0 .01ZM1.8 0a1.8 1.8 0 1 0 0 .01Z",
    ),
    "objective": Icon(
        "objective", "#b4501a", "M2.4 0a2.4 2.4 0 1 0 0 .01Z", "M5.6 0a5.6 5.6 0 1 0 0 .01M0-8V-5M0 8V5M-8 0H-5M8 0H5"
    ),
    "insight": Icon(
        "insight",
        "#13747c",
        "M-2.2 4C-2.2 2-4 1.5-4-1a4 4 0 0 1 8 0C4 1.5 2.2 2 2.2 4ZM-2.2 5H2.2V7L0 8.4L-2.2 7Z",
        "M0-9V-7.2M-6-7L-4.6-5.6M6-7L4.6-5.6M-8.6-1H-6.4M8.6-1H6.4M-7 4.4L-5.4 3.2M7 4.4L5.4 3.2",
    ),
    "rabbit hole": Icon(
        "rabbit hole",
        "#823889",
        "M-3 0C-7-9-1-11-.6-.8H.6C1-11 7-9 3 0C7 3 5 7.5 0 7.5S-7 3-3 0Z"
        "M-1.2 3a.9 .9 0 1 0 0 .01ZM3 3a.9 .9 0 1 0 0 .01Z",
    ),
    "exit": Icon("exit", "#2b2b30", "M-2.5-1.5H2.5V-4.5L8 0L2.5 4.5V1.5H-2.5Z", "M0-6H-5.5V6H0"),
    "action": Icon("action", "#5d3a8e", "M2.5-8L-5.5 1.5H-1L-2.5 8L5.5-1.8H1Z"),
    "party": Icon("party", "#2c7a3f", "M0 8L-4.6 0A5.4 5.4 0 1 1 4.6 0ZM2.2-2.7a2.2 2.2 0 1 0 0 .01Z"),
    "mission": Icon(
        "mission", "#b4501a", "M0-8L2.2-2.8L7.7-2.4L3.5 1.3L4.8 6.7L0 3.8L-4.8 6.7L-3.5 1.3L-7.7-2.4L-2.2-2.8Z"
    ),
}


def icon_svg(name: str) -> str:
    """A whole SVG file, 28 units square, of one of `ICONS`."""
    icon = ICONS[name]
    disc = tag("circle", r=13.4, fill="#241c18") + tag(
        "circle", r=11.9, fill=icon.colour, stroke=_WHITE, stroke_width=1.4
    )
    lines = stroked(icon.lines, _WHITE, 1.8, stroke_linecap="round", stroke_linejoin="round")
    return document(disc + filled(icon.solid, _WHITE, fill_rule="evenodd") + lines, 28, 28, -14, -14)

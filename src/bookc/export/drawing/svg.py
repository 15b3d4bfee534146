"""SVG markup. Only bookc's own names and numbers pass through here, never a writer's text."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

Point = tuple[float, float]


def number(value: float) -> str:
    return f"{round(value, 2) + 0:g}".replace("-0.", "-.").removeprefix("0") or "0"


def tag(name: str, content: str = "", **attributes: str | float) -> str:
    """`stroke_width` is written `stroke-width`."""
    written = "".join(
        f' {key.replace("_", "-")}="{value if isinstance(value, str) else number(value)}"'
        for key, value in attributes.items()
    )
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"


def document(content: str, width: float, height: float, left: float = 0, top: float = 0) -> str:
    box = " ".join(map(number, (left, top, width, height)))
    return tag("svg", content, xmlns="http://www.w3.org/2000/svg", width=width, height=height, viewBox=box)


def polyline(points: Sequence[Point]) -> str:
    """Path data, to a tenth of a unit."""
    tenths = [(round(x * 10), round(y * 10)) for x, y in points]
    steps = " ".join(f"{number((x - a) / 10)} {number((y - b) / 10)}" for (a, b), (x, y) in pairwise(tenths))
    return f"M{number(tenths[0][0] / 10)} {number(tenths[0][1] / 10)}l{steps}".replace(" -", "-")


def polygons(rings: Iterable[Sequence[Point]]) -> str:
    return "".join(polyline(ring) + "z" for ring in rings)


def stroked(data: Iterable[str], colour: str, width: float, **more: str | float) -> str:
    joined = "".join(data)
    return tag("path", d=joined, fill="none", stroke=colour, stroke_width=width, **more) if joined else ""


def filled(data: Iterable[str], colour: str, **more: str | float) -> str:
    joined = "".join(data)
    return tag("path", d=joined, fill=colour, **more) if joined else ""


def oval(x: float, y: float, across: float, down: float | None = None) -> str:
    """Path data, from the centre and the radii."""
    a, b = number(round(across, 1)), number(round(across if down is None else down, 1))
    span = number(2 * round(across, 1))
    return f"M{round(x - across)} {round(y)}a{a} {b} 0 1 0 {span} 0a{a} {b} 0 1 0-{span} 0"

"""An area to be textured, with its colours and its own seeded chance."""

import math
from collections.abc import Iterable, Iterator, Sequence
from random import Random

from bookc.export.drawing import outlines
from bookc.export.drawing.outlines import Ring
from bookc.export.drawing.palettes import Palette, mix
from bookc.export.drawing.svg import Point, filled, oval, polygons, stroked


class Surface:
    def __init__(self, rings: Sequence[Ring], colour: str, palette: Palette, seed: str) -> None:
        self.rings, self.colour, self.palette = rings, colour, palette
        self.left, self.top, self.right, self.bottom = map(round, outlines.bounds(rings))
        self._chance = Random(seed)

    def any(self, low: float, high: float) -> float:
        return self._chance.uniform(low, high)

    def whole(self, low: int, high: int) -> int:
        # `random` is the one method that every version of Python keeps the same.
        return low + int(self._chance.random() * (high - low + 1))

    def dark(self, share: float) -> str:
        return mix(self.colour, self.palette.ink, share)

    def light(self, share: float) -> str:
        return mix(self.colour, "#fffdf4", share)

    def scatter(self, spacing: float, jitter: float = 0.45) -> Iterator[tuple[int, int]]:
        """A jittered, staggered grid of the points that are inside or near, from the top down."""
        for row in range(math.ceil((self.bottom - self.top) / spacing) + 1):
            level = self.top + row * spacing
            xs = outlines.crossings(self.rings, min(self.bottom - 2, max(self.top + 2, level)), 0)
            start, end = min(xs, default=0), max(xs, default=0)
            for column in range(math.ceil((end - start) / spacing) + 1):
                x = start + (column + row % 2 / 2 + self.any(-jitter, jitter)) * spacing
                yield round(x), round(level + self.any(-jitter, jitter) * spacing)

    def holds(self, x: float, y: float, reach: float) -> bool:
        """Whether a square about the point lies inside."""
        return all(outlines.contains(self.rings, (x + a, y + b)) for a in (-reach, reach) for b in (-reach, reach))

    def courses(self, high: int, shortest: int, longest: int) -> Iterator[tuple[int, int, int]]:
        """Blocks laid in rows: the left, top and width of each."""
        for row, y in enumerate(range(self.top, self.bottom, high)):
            x = self.left - (row % 2 * shortest // 2 if shortest == longest else self.whole(0, shortest))
            while x < self.right:
                yield x, y, (wide := self.whole(shortest, longest))
                x += wide

    def varied(self, shapes: Iterable[str], colours: Sequence[str], **more: str | float) -> str:
        """Fills each shape with one of the colours."""
        lots: list[list[str]] = [[] for _ in colours]
        for shape in shapes:
            lots[self.whole(0, len(colours) - 1)].append(shape)
        return "".join(filled(lot, colour, **more) for lot, colour in zip(lots, colours, strict=True))

    def mottle(self, strength: float = 0.1) -> str:
        """Broad, uneven washes, as of watercolour."""

        def blots() -> Iterator[str]:
            for x, y in self.scatter(105):
                yield oval(x, y, self.whole(22, 46), self.whole(12, 24))
                yield oval(x + self.whole(-30, 30), y + self.whole(8, 18), self.whole(16, 34), self.whole(9, 16))

        return filled(blots(), self.dark(0.6), opacity=strength) + filled(
            blots(), self.light(0.7), opacity=strength * 1.6
        )

    def specks(self, spacing: float, colour: str, size: float, opacity: float = 1) -> str:
        dots = (f"M{x} {y}h.1" for x, y in self.scatter(spacing))
        return stroked(dots, colour, size, stroke_linecap="round", opacity=opacity)

    def marks(self, spacing: float, shapes: Sequence[str], colour: str, width: float, opacity: float = 1) -> str:
        """Each shape is relative path data."""
        data = [f"M{x} {y}{shapes[self.whole(0, len(shapes) - 1)]}" for x, y in self.scatter(spacing)]
        return stroked(data, colour, width, stroke_linecap="round", opacity=opacity)

    def lump(self, x: float, y: float, radius: float, corners: int = 6) -> str:
        """An uneven polygon, such as a stone."""
        turn = self.any(0, math.tau)
        angles = (turn + math.tau * (corner + self.any(-0.2, 0.2)) / corners for corner in range(corners))
        points = (outlines.shifted((x, y), angle, radius * self.any(0.8, 1.1)) for angle in angles)
        return polygons([[(round(a), round(b)) for a, b in points]])

    def slab(self, middle: Point, wide: float, high: float, angle: float) -> str:
        """A rectangle, turned."""
        ends = [outlines.shifted(middle, angle, side * wide / 2) for side in (-1, 1, 1, -1)]
        sides = zip(ends, (-1, -1, 1, 1), strict=True)
        return polygons([[outlines.shifted(end, angle + math.pi / 2, side * high / 2) for end, side in sides]])

    def edging(self, colour: str, width: float, **more: str | float) -> str:
        """A band inside the outline."""
        return stroked(polygons(self.rings), colour, 2 * width, **more)

"""A map with its borders as they now stand: what touches what, how far it is, and what can be seen."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache

from bookc.runtime.model import book as m
from bookc.runtime.vocabulary import geometry

COLORS = ("red", "green", "blue", "yellow")
_STOPS_FEET = (*geometry.IMPASSABLE, "door")
FAR = 10_000
"""The distance to where there is no way."""


class Terrain:
    def __init__(self, map: m.Map | None, changed: Mapping[str, str]) -> None:
        self.map = map
        self.spaces = {space.id: space for space in map.spaces} if map else {}
        self.borders: dict[str, dict[str, str]] = {id: {} for id in self.spaces}
        """The kind of border from each space to each that it touches."""
        for border in map.borders if map else ():
            kind = changed.get(self.key(border.one, border.other), border.kind)
            self.borders[border.one][border.other] = self.borders[border.other][border.one] = kind

    @staticmethod
    def of(map: m.Map | None, changed: Mapping[str, str]) -> "Terrain":
        return _terrain(map, tuple(sorted(changed.items())))

    @staticmethod
    def key(one: str, other: str) -> str:
        return " ".join(sorted((one, other)))

    def marked(self, marker: str) -> list[str]:
        return [id for id, space in self.spaces.items() if marker in space.markers]

    @cached_property
    def ways(self) -> dict[str, dict[str, str]]:
        """The borders that can be crossed as they are."""
        return self._where(lambda kind: kind not in _STOPS_FEET)

    @cached_property
    def distance(self) -> dict[str, dict[str, int]]:
        """In borders of any kind."""
        return _distances(self.borders)

    @cached_property
    def steps(self) -> dict[str, dict[str, int]]:
        """In borders that can be crossed as they are."""
        return _distances(self.ways)

    @cached_property
    def walk(self) -> dict[str, dict[str, int]]:
        """As `steps`, for someone who can open doors."""
        return _distances(self._where(lambda kind: kind not in geometry.IMPASSABLE))

    def in_range(self, one: str, other: str, reach: int) -> bool:
        return one == other or (self.distance[one][other] <= reach and frozenset((one, other)) in self._sight)

    @cached_property
    def _sight(self) -> set[frozenset[str]]:
        assert self.map is not None
        as_built = {frozenset((sight.space, other)) for sight in self.map.sight for other in sight.sees}
        drawn = Terrain.of(self.map, {})
        if self is drawn:
            return as_built
        # Where the book differs from the grid as drawn, a `sight` line overrides it, whatever the borders become.
        overridden = as_built ^ drawn._lines_of_sight
        return (self._lines_of_sight - overridden) | (as_built & overridden)

    @cached_property
    def _lines_of_sight(self) -> set[frozenset[str]]:
        assert self.map is not None
        ids = {space.letter: id for id, space in self.spaces.items()}
        grid = {
            (row, column): ids[letter]
            for row, letters in enumerate(self.map.cells)
            for column, letter in enumerate(letters)
            if letter in ids
        }
        blocking = self._where(lambda kind: kind in geometry.BLOCKS_SIGHT)
        return geometry.in_sight(grid, {frozenset((one, other)) for one in blocking for other in blocking[one]})

    def _where(self, wanted: Callable[[str], bool]) -> dict[str, dict[str, str]]:
        return {
            one: {other: kind for other, kind in borders.items() if wanted(kind)}
            for one, borders in self.borders.items()
        }


@lru_cache(maxsize=512)
def _terrain(map: m.Map | None, changed: tuple[tuple[str, str], ...]) -> Terrain:
    return Terrain(map, dict(changed))


def _distances(neighbours: Mapping[str, Mapping[str, str]]) -> dict[str, dict[str, int]]:
    table = {}
    for start in neighbours:
        found = table[start] = dict.fromkeys(neighbours, FAR)
        found[start], order = 0, [start]
        for space in order:
            for other in neighbours[space]:
                if found[other] == FAR:
                    found[other] = found[space] + 1
                    order.append(other)
    return table

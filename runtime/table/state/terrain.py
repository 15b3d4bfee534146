"""A map with its borders as they now stand: what touches what, how far it is, and what can be seen."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from bookc.runtime.model import book as m
from bookc.runtime.vocabulary import geometry

COLORS = ("red", "green", "blue", "yellow")
_STOPS_FEET = (*geometry.IMPASSABLE, "door")
FAR = 10_000
"""The distance to where there is no way."""

Pairs = tuple[tuple[str, str], ...]


class _Variant(NamedTuple):
    changed: Pairs
    likes: Pairs = ()
    taken_as: Pairs = ()
    opaque: frozenset[str] = frozenset()
    barred: frozenset[str] = frozenset()


class Terrain:
    def __init__(self, map: m.Map | None, variant: _Variant) -> None:
        self.map, self._variant = map, variant
        self.spaces = {space.id: space for space in map.spaces} if map else {}
        self.borders: dict[str, dict[str, str]] = {id: {} for id in self.spaces}
        """The rules' kind of border from each space to each that it touches. Against its way, one is a gap."""
        self.own: dict[str, str] = {}
        """The book's own kind, by `key`, for the borders that have one."""
        changed, likes, taken_as = (dict(pairs) for pairs in variant[:3])
        for border in map.borders if map else ():
            key = self.key(border.one, border.other)
            name = changed.get(key, border.own or border.kind)
            kind = taken_as.get(name, taken_as.get(likes.get(name, ""), name))
            if kind in likes:
                self.own[key], kind = kind, likes[kind]
            self.borders[border.one][border.other] = kind
            self.borders[border.other][border.one] = (
                "gap" if border.one_way and kind not in ("wall", "locked") else kind
            )
        for beside in self.borders.values() if variant.barred else ():
            beside.update(
                {space: "gap" for space in variant.barred & beside.keys() if beside[space] not in _STOPS_FEET}
            )

    @staticmethod
    def of(map: m.Map | None, changed: Mapping[str, str], likes: Pairs = ()) -> "Terrain":
        """`likes` gives the rules' kind that each of the book's own is like."""
        return _terrain(map, _Variant(tuple(sorted(changed.items())), likes))

    def taking(self, kinds_as: Pairs) -> "Terrain":
        """For someone who crosses some kinds of border as if they were others."""
        return _terrain(self.map, self._variant._replace(taken_as=(*self._variant.taken_as, *kinds_as)))

    def barring(self, spaces: frozenset[str]) -> "Terrain":
        """For someone who can leave these spaces, but not enter them."""
        return _terrain(self.map, self._variant._replace(barred=spaces)) if spaces else self

    def obscured(self, opaque: frozenset[str]) -> "Terrain":
        """Nothing can be seen through these spaces."""
        return _terrain(self.map, self._variant._replace(opaque=opaque)) if opaque else self

    @staticmethod
    def key(one: str, other: str) -> str:
        return " ".join(sorted((one, other)))

    def is_a(self, one: str, other: str, kind: str) -> bool:
        """A border of the book's own kind is also of the kind that it is like."""
        return kind in (self.borders.get(one, {}).get(other), self.own.get(self.key(one, other)))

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

    def route(self, start: str, end: str) -> list[str]:
        """The spaces entered on the first of the shortest ways, which must exist."""
        route, steps = list[str](), self.steps
        while start != end:
            route.append(start := min(self.ways[start], key=lambda space: steps[space][end]))
        return route

    def sees(self, one: str, other: str) -> bool:
        return one == other or frozenset((one, other)) in self._sight

    def in_range(self, one: str, other: str, reach: int) -> bool:
        return one == other or (self.distance[one][other] <= reach and self.sees(one, other))

    @cached_property
    def _sight(self) -> set[frozenset[str]]:
        assert self.map is not None
        as_built = {frozenset((sight.space, other)) for sight in self.map.sight for other in sight.sees}
        drawn = Terrain.of(self.map, {}, self._variant.likes)
        if self is drawn:
            return as_built
        # Where the book differs from the map as drawn, a `sight` line overrides it, whatever the borders become.
        overridden = as_built ^ drawn._lines_of_sight
        return (self._lines_of_sight - overridden) | (as_built & overridden)

    @cached_property
    def _lines_of_sight(self) -> set[frozenset[str]]:
        assert self.map is not None
        blocking = self._where(lambda kind: kind in geometry.BLOCKS_SIGHT)
        pairs = {frozenset((one, other)) for one in blocking for other in blocking[one]}
        return geometry.lines_of_sight(self.map, pairs, self._variant.opaque)

    def _where(self, wanted: Callable[[str], bool]) -> dict[str, dict[str, str]]:
        return {
            one: {other: kind for other, kind in borders.items() if wanted(kind)}
            for one, borders in self.borders.items()
        }


@lru_cache(maxsize=512)
def _terrain(map: m.Map | None, variant: _Variant) -> Terrain:
    return Terrain(map, variant)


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

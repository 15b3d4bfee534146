"""A map's grid as lines, patches and labels, measured in cells."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from bookc.export.pdf.manuscript import Json, Span
from bookc.runtime.model import book as m

_NOTHING = "."
_TINTS = 4


class PrintedSpace(NamedTuple):
    name: str
    markers: Sequence[str]
    link: Span | None = None


def drawing(map: m.Map, spots: Mapping[str, PrintedSpace]) -> Json:
    """`spots` is by the space's id."""
    letter = {space.id: space.letter for space in map.spaces}
    kinds = {frozenset((letter[border.one], letter[border.other])): border.kind for border in map.borders}
    patches = _patches(map.cells)
    tints: dict[str, int] = {}
    for space in map.spaces:
        beside = {tints.get(other) for pair in kinds if space.letter in pair for other in pair}
        tints[space.letter] = next((tint for tint in range(_TINTS) if tint not in beside), 0)
    spaces = [
        {
            "letter": space.letter,
            "tint": tints[space.letter],
            "patches": patches[space.letter],
            "label": max(patches[space.letter], key=lambda patch: (min(patch[2], 2), patch[2] * patch[3])),
            **spots[space.id]._asdict(),
        }
        for space in map.spaces
    ]
    across = [[x, y, x + length, y, kind] for y, x, length, kind in _edges(map.cells, kinds)]
    down = [[x, y, x, y + length, kind] for x, y, length, kind in _edges(tuple(zip(*map.cells, strict=True)), kinds)]
    return {
        "title": map.title or "",
        "columns": len(map.cells[0]),
        "rows": len(map.cells),
        "spaces": spaces,
        "edges": across + down,
    }


def _patches(cells: Sequence[Sequence[str]]) -> dict[str, list[list[int]]]:
    """Each space as rectangles: left, top, width and height."""
    patches: dict[str, list[list[int]]] = {}
    above: dict[tuple[str, int, int], list[int]] = {}
    for y, letters in enumerate(cells):
        here = {}
        for letter, run in groupby(enumerate(letters), lambda cell: cell[1]):
            columns = [x for x, _ in run]
            key = (letter, columns[0], len(columns))
            if key not in above:
                above[key] = [columns[0], y, len(columns), 0]
                patches.setdefault(letter, []).append(above[key])
            here[key] = above[key]
            here[key][3] += 1
        above = here
    return patches


def _edges(cells: Sequence[Sequence[str]], kinds: Mapping[frozenset[str], str]) -> Iterator[tuple[int, int, int, str]]:
    """The straight stretches between rows: which gap, where each begins, its length and its kind."""
    outside = [_NOTHING] * len(cells[0])
    for y, (upper, lower) in enumerate(zip([outside, *cells], [*cells, outside], strict=True)):
        x = 0
        for pair, run in groupby(map(frozenset, zip(upper, lower, strict=True))):
            length = len(list(run))
            if len(pair) == 2:
                yield y, x, length, kinds.get(pair, "edge")
            x += length

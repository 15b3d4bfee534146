"""What a map says about touching and sight."""

from collections.abc import Container, Iterator, Mapping
from itertools import combinations, product

from bookc.runtime import limits
from bookc.runtime.model import book as m

Cell = tuple[int, int]
Grid = Mapping[Cell, str]
"""The space at each row and column."""

BORDERS = "open|red|green|blue|yellow|door|locked|wall|gap"
BORDER_KIND = "{kind:border} [door]"
"""How a pattern names the kind of a border, which may be one of the book's own."""
IMPASSABLE = ("wall", "gap", "locked")
BLOCKS_SIGHT = ("wall", "door", "locked")
CANVAS_SIDES = range(100, limits.CANVAS_SIDE + 1)
"""On a smaller canvas, whole numbers are too coarse to tell a border from a corner."""


def touching(grid: Grid) -> set[frozenset[str]]:
    sides = (
        (space, grid.get(beside))
        for (row, column), space in grid.items()
        for beside in ((row + 1, column), (row, column + 1))
    )
    return {frozenset((space, other)) for space, other in sides if other is not None and other != space}


def is_one_piece(cells: set[Cell]) -> bool:
    left = set(cells)
    pending = [left.pop()]
    while pending:
        row, column = pending.pop()
        beside = left & {(row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)}
        left -= beside
        pending += beside
    return not left


def lines_of_sight(map: m.Map, blocking: Container[frozenset[str]], opaque: Container[str] = ()) -> set[frozenset[str]]:
    """The pairs of spaces that see each other by the map's geometry alone, whatever its `sight` lines say."""
    if not map.canvas:
        ids = {space.letter: space.id for space in map.spaces}
        grid = {(y, x): ids[cell] for y, row in enumerate(map.cells) for x, cell in enumerate(row) if cell in ids}
        return in_sight(grid, blocking, opaque)
    borders = [frozenset((border.one, border.other)) for border in map.borders]
    return {
        ends
        for line in map.sightlines
        for ends in [frozenset((line.one, line.other))]
        if not any(
            borders[index] in blocking or any(space in opaque for space in borders[index] - ends)
            for index in line.crosses
        )
    }


def in_sight(grid: Grid, blocking: Container[frozenset[str]], opaque: Container[str] = ()) -> set[frozenset[str]]:
    """The pairs of spaces with a clear line between the centres of two of their cells, past no `opaque` space."""
    cells: dict[str, list[Cell]] = {}
    for cell, space in grid.items():
        cells.setdefault(space, []).append(cell)

    def is_clear(start: Cell, end: Cell) -> bool:
        return all(
            one in grid
            and other in grid
            and frozenset((grid[one], grid[other])) not in blocking
            and (grid[other] not in opaque or grid[other] in (grid[start], grid[end]))
            for one, other in _sides_touched(start, end)
        )

    pairs = combinations(cells, 2)
    return {
        frozenset(pair) for pair in pairs if any(is_clear(*line) for line in product(cells[pair[0]], cells[pair[1]]))
    }


def _sides_touched(start: Cell, end: Cell) -> Iterator[tuple[Cell, Cell]]:
    """Each side as the two cells that share it. A line through a corner touches all four that meet there."""
    (row, column), rows, columns = start, abs(end[0] - start[0]), abs(end[1] - start[1])
    down, right = 1 if end[0] > row else -1, 1 if end[1] > column else -1
    rows_crossed = columns_crossed = 0
    while (row, column) != end:
        lead = (2 * rows_crossed + 1) * columns - (2 * columns_crossed + 1) * rows
        here, below, beside, across = (
            (row, column),
            (row + down, column),
            (row, column + right),
            (row + down, column + right),
        )
        if lead == 0:
            yield from ((here, below), (here, beside), (below, across), (beside, across))
        else:
            yield here, below if lead < 0 else beside
        if lead <= 0:
            row, rows_crossed = row + down, rows_crossed + 1
        if lead >= 0:
            column, columns_crossed = column + right, columns_crossed + 1

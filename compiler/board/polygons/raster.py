"""A coarse grid that resembles a map of polygons, for the terminal. No rule is worked out from it."""

from functools import lru_cache
from itertools import product
from math import sqrt

import numpy as np
import shapely

from bookc.compiler.board.polygons.plan import Pair, Plan
from bookc.runtime.vocabulary import geometry

_MOST_COLUMNS, _MOST_ROWS = 10, 8

Grid = dict[geometry.Cell, str]


@lru_cache(maxsize=256)
def rasterise(plan: Plan, borders: frozenset[Pair]) -> list[list[int | None]]:
    """Each cell's shape. Of the grids that best keep which spaces touch, the smallest. Every shape has a cell."""
    wanted = {frozenset(map(str, pair)) for pair in borders}
    allowed = {frozenset(map(str, pair)) for pair in borders | plan.touching}
    left, top, right, bottom = plan.floor.bounds
    aspect = (right - left) / (bottom - top)

    def bulk(size: tuple[int, int]) -> float:
        """The number of cells, weighted against grids that stretch the map."""
        rows, columns = size
        return rows * columns * sqrt(max(columns / rows / aspect, aspect * rows / columns))

    tried = []
    for rows, columns in sorted(product(range(1, _MOST_ROWS + 1), range(1, _MOST_COLUMNS + 1)), key=bulk):
        if rows * columns >= len(plan.shapes):
            grid = _grid(plan, rows, columns)
            touching = geometry.touching(grid)
            tried.append((len(wanted - touching) + len(touching - allowed), rows, columns, grid))
            if tried[-1][0] == 0:
                break
    _, rows, columns, grid = min(tried, key=lambda each: each[0])
    return [[int(grid[y, x]) if (y, x) in grid else None for x in range(columns)] for y in range(rows)]


def _grid(plan: Plan, rows: int, columns: int) -> Grid:
    left, top, right, bottom = plan.floor.bounds
    cells = list(product(range(rows), range(columns)))
    y, x = ((np.array(cells) + 0.5) * ((bottom - top) / rows, (right - left) / columns) + (top, left)).T
    grid: Grid = {}
    for index, shape in enumerate(plan.shapes):
        grid |= {cells[cell]: str(index) for cell in np.flatnonzero(shapely.intersects_xy(shape, x, y))}
    seeds: list[geometry.Cell] = []
    for index, (label_x, label_y) in enumerate(plan.label_points):
        nearest = [cells[cell] for cell in np.argsort(np.hypot(x - label_x, y - label_y), kind="stable")]
        free = [cell for cell in nearest if cell not in seeds]
        seeds.append(next((cell for cell in free if grid.get(cell) == str(index)), free[0]))
        grid[seeds[-1]] = str(index)
    # A space is drawn in one piece, so cells that are cut off from its seed are left empty.
    kept = {seed: grid[seed] for seed in seeds}
    for row, column in seeds:
        for beside in ((row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)):
            if beside not in kept and grid.get(beside) == kept[row, column]:
                kept[beside] = grid[beside]
                seeds.append(beside)
    return kept

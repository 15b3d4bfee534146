"""Touching and sight, from a grid."""

import random
from fractions import Fraction
from itertools import combinations, product

import pytest

from bookc.runtime.vocabulary.geometry import in_sight, is_one_piece, touching
from tests.compiler.board.near_misses import aftermath, edited
from tests.support import compiled


def grid_of(rows):
    return {(r, c): space for r, row in enumerate(rows.split()) for c, space in enumerate(row) if space != "."}


def pairs(text):
    return {frozenset(pair) for pair in text.split()}


def test_spaces_touch_by_a_side_and_not_by_a_corner():
    assert touching(grid_of("aab cd.")) == pairs("ab ac ad cd")


@pytest.mark.parametrize(("rows", "whole"), [("a", True), ("aaa a.a", True), ("a.a", False), ("a. .a", False)])
def test_one_piece(rows, whole):
    assert is_one_piece(set(grid_of(rows))) is whole


@pytest.mark.parametrize(
    ("rows", "blocking", "seen"),
    [
        pytest.param("abc", "", "ab ac bc", id="through a space"),
        pytest.param("abc", "bc", "ab", id="a wall hides all behind it"),
        pytest.param("a.c", "", "", id="nothing blocks"),
        pytest.param("ab cd", "", "ab ac ad bc bd cd", id="across a corner"),
        pytest.param("ab cd", "ab", "ac bd cd", id="the end of a wall at that corner"),
        pytest.param("a. cd", "", "ac cd", id="nothing at that corner"),
        pytest.param("ab. .cd", "", "ab ad bc cd", id="a slant that touches no corner"),
        pytest.param("a.b acb", "", "ab ac bc", id="any two cells will do"),
    ],
)
def test_sight(rows, blocking, seen):
    assert in_sight(grid_of(rows), pairs(blocking)) == pairs(seen)


def meets_side(start, end, one, other):
    """Whether the line between two centres has a point on the side that two cells share, its ends included."""
    across = 0 if one[0] != other[0] else 1
    if start[across] == end[across]:
        return False
    share = (Fraction(one[across] + other[across], 2) - start[across]) / (end[across] - start[across])
    along = start[1 - across] + share * (end[1 - across] - start[1 - across])
    return 0 <= share <= 1 and abs(along - one[1 - across]) <= Fraction(1, 2)


@pytest.mark.parametrize("seed", range(10))
def test_sight_agrees_with_exact_lines(seed):
    chance, cells = random.Random(seed), list(product(range(4), range(5)))
    grid = {cell: str(cell) for cell in cells if chance.random() > 0.1}
    sides = [
        (one, other) for one, other in combinations(cells, 2) if abs(one[0] - other[0]) + abs(one[1] - other[1]) == 1
    ]
    opaque = [side for side in sides if not set(side) <= grid.keys() or chance.random() < 0.12]
    clear = {
        frozenset((grid[start], grid[end]))
        for start, end in combinations(grid, 2)
        if not any(meets_side(start, end, *side) for side in opaque)
    }
    assert in_sight(grid, {frozenset(map(str, side)) for side in opaque}) == clear


@pytest.mark.parametrize(
    ("line", "sees"),
    [
        ("border floor pantry: gap", True),
        ("border floor pantry: green", True),
        ("border floor pantry: wall", False),
        ("border floor pantry: door", False),
        ("border floor pantry: locked door", False),
        ("sight porch pantry: blocked", False),
        ("border floor pantry: wall\n    sight porch pantry: clear", True),
    ],
)
def test_what_a_map_says_blocks_sight(line, sees):
    hall = compiled(edited(aftermath(), ("c pantry\n", f"c pantry\n    {line}\n"))).pages[0]
    sight = {each.space: each.sees for each in hall.map.sight}
    assert ("hall.pantry" in sight["hall.porch"]) is sees
    assert ("hall.porch" in sight["hall.pantry"]) is sees

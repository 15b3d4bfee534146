"""Kinds of book that the proof must decide. A faulty one marks each of its errors with `# expect: CODE`."""

from collections.abc import Callable
from functools import partial

from benchmarks.shapes.dungeon import dungeon
from benchmarks.shapes.grid import grid
from benchmarks.shapes.hub import hub
from benchmarks.shapes.long_story import long_story
from benchmarks.shapes.needle import needle
from benchmarks.shapes.open_world import open_world

SHAPES: dict[str, Callable[[int, bool], str]] = {
    "story": long_story,
    "hub": hub,
    "grid": grid,
    "doors": partial(grid, doors=True),
    "dungeon": dungeon,
    "needle": needle,
    "world": open_world,
}
"""Each takes a seed and whether to plant faults, and writes a book at full size."""

"""Kinds of book that the proof must decide. A faulty one marks each of its errors with `# expect: CODE`."""

from collections.abc import Callable
from functools import partial

from benchmarks.shapes.dungeon import dungeon
from benchmarks.shapes.grid import grid
from benchmarks.shapes.hub import hub
from benchmarks.shapes.long_story import long_story
from benchmarks.shapes.needle import needle
from benchmarks.shapes.open_world import open_world
from benchmarks.shapes.purse import purse
from benchmarks.shapes.rations import rations
from benchmarks.shapes.rivals import rivals
from benchmarks.shapes.standing import standing

SHAPES: dict[str, Callable[[int, bool], str]] = {
    "story": long_story,
    "scattered": partial(long_story, flags=200),
    "hub": hub,
    "rivals": rivals,
    "rations": rations,
    "standing": standing,
    "grid": grid,
    "doors": partial(grid, doors=True),
    "dungeon": dungeon,
    "purse": purse,
    "needle": needle,
    "world": open_world,
}
"""Each takes a seed and whether to plant faults, and writes a book at full size."""

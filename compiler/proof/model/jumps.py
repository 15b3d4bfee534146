"""Where laying out a statement has come to."""

from typing import NamedTuple

from bookc.compiler.proof.model.terms import Effect
from bookc.runtime.model import book as m
from bookc.runtime.model import tree


class Jump(NamedTuple):
    """What comes next: some effects, and then a point."""

    effects: tuple[Effect, ...]
    point: int


class Reading(NamedTuple):
    routine: tree.Routine
    returns_to: int | m.Page
    """The point after a pending `read` or scene, or the page whose table is next."""
    page: m.Page
    scene_end: int | None = None
    """The point after the innermost scene."""
    came_from: m.Page | None = None
    """For an entry that is laid out afresh for each page that turns to it."""

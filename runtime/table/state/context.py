"""What the rules hand to one another: an event, a script in play, and what a block's names stand for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bookc.runtime.model import book as m
from bookc.runtime.table.state.attempts import Attempt, Shown
from bookc.runtime.table.state.book_index import Script
from bookc.runtime.table.state.decisions import Play
from bookc.runtime.table.state.pieces import Figure, Held, Piece, Token


@dataclass(slots=True, eq=False)
class Happening:
    """An event. A trigger's group fits if it holds any of those listed."""

    event: str
    whom: tuple[Piece, ...] = ()
    by: tuple[Piece, ...] = ()
    space: str | None = None
    number: int | None = None
    cancelled: bool = False
    start: str | None = None
    """Of a move."""
    aimed_at: tuple[Figure, ...] | None = None
    """For an enemy's action with a range or a strength: its target, if it found one."""
    attempt: Attempt | None = None
    """The test that it is, or that decided it."""


class ActiveScript(NamedTuple):
    """A script that is in play."""

    script: Script
    bearer: Figure | None = None
    this: Figure | Held | Token | None = None
    card: str | None = None
    """Names a card that is no piece, such as a player's sheet."""


@dataclass(slots=True, eq=False)
class Context:
    """What `bearer`, `this`, `target` and picked names mean in a block."""

    bearer: Figure | None = None
    this: Figure | Held | Token | None = None
    happening: Happening | None = None
    picked: dict[str, Piece] = field(default_factory=dict)
    encounter: int = 0
    """The serial of the encounter card that the block sets up."""
    attempt: Attempt | None = None
    """The block's own latest test."""
    shown: Shown | None = None
    """The block's own latest die or card, unless a test has come since."""


class SkillTest(NamedTuple):
    attribute: str | None
    """None lets the player choose."""
    difficulty: int
    purpose: str
    key: str
    """Names it in statistics."""
    roll: str = ""
    """The kind of roll, for bonuses."""
    opposed: bool = False
    compulsory: bool = False
    cause: Happening | None = None
    """The event that it decides, which is given its `attempt`."""


Effect = Callable[[Any, m.Phrase, Context], Play[None] | None]
Query = Callable[[Any, m.Phrase, Context], bool | int]

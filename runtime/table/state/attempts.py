"""One test, or one turn at a group task, as triggers read and alter it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bookc.runtime.table.state.pieces import Hero, Piece

TASK = "task"


@dataclass(slots=True, eq=False)
class Part:
    """A die or a card in a roll."""

    color: str
    value: int
    is_a_die: bool = True
    spent: str = ""
    """As it was called in the hand, if it came from there."""
    can_return: bool = False
    opposes: bool = False
    """It adds to the difficulty."""
    is_stored: bool = False
    is_aside: bool = False


class Shown(NamedTuple):
    """What a block has had played, rolled or turned up outside a test."""

    parts: list[Part]
    previous: Part | None


@dataclass(slots=True, eq=False)
class Attempt:
    hero: Hero
    purpose: str
    """`TASK`, a kind of roll such as `melee`, or nothing."""
    attribute: str | None
    difficulty: int
    opponent: Piece | None = None
    parts: list[Part] = field(default_factory=list)
    bonus: int = 0
    added: int = 0
    """By triggers."""
    verdict: bool | None = None
    """A trigger's, which stands whatever the total."""
    opening: Part | None = None
    """The card that the others had to match, as printed."""

    @property
    def total(self) -> int:
        return sum([part.value for part in self.parts if not part.opposes]) + self.bonus + self.added

    @property
    def needed(self) -> int:
        return self.difficulty + sum([part.value for part in self.parts if part.opposes])

    @property
    def passed(self) -> bool:
        return bool(self.parts) and self.total >= self.needed if self.verdict is None else self.verdict

    @property
    def progress(self) -> int:
        """What it adds to its group task."""
        if self.verdict is not None:
            return max(self.total, self.needed) if self.verdict else 0
        return max(0, self.total) if self.added else self.total

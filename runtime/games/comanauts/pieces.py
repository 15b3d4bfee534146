"""What lies on a Comanauts table."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from bookc.runtime.table.scripting.scripted_table import ScriptedTable
from bookc.runtime.table.state.attempts import Part
from bookc.runtime.table.state.pieces import Hero, Secrets, State

COLOR_OF = {"strength": "red", "agility": "green", "smarts": "yellow", "resistance": "blue"}
PURPLE, WHITE, THREAT, SUSPICIOUS, CHILD = "purple", "white", "threat", "suspicious", "inner child"
ATTRIBUTE_OF = {color: attribute for attribute, color in COLOR_OF.items()} | {PURPLE: PURPLE}
ATTRIBUTE_DICE = tuple(ATTRIBUTE_OF)
FLATLINE, STABLE, CRITICAL = "Flatline", "Stable", "Critical"


def unrolled(dice: Iterable[str]) -> list[Part]:
    """Those that can be spent."""
    return [Part(die, 0, spent=die) for die in dice if die in ATTRIBUTE_OF]


@dataclass(slots=True, eq=False, kw_only=True)
class Avatar(Hero):
    """A player, and the avatar that they play now. `down` is the Morass."""

    sheet: str | None = None
    clarity: int = 0
    stored: str | None = None
    suspicious: bool = False


@dataclass(eq=False)
class Dream(State[Avatar]):
    heroes: list[Avatar] = field(default_factory=list)
    rolling: list[str] = field(default_factory=list)
    child_die: int = 0
    """What it shows while it is parked, and 0 otherwise."""
    child: str | None = None
    """The space of the inner child."""
    signs: list[str] = field(default_factory=list)
    """The vital signs that have been revealed."""
    critical_here: bool = False
    """One has been revealed on this page."""
    fallen: list[str] = field(default_factory=list)
    """The hostiles defeated on this page, which may return."""
    returned_in: int = 0
    """The last turn in which one did."""
    clues: int = 0
    totems_owed: int = 0
    loss: str | None = None
    """The cause of a loss that the story has yet to hear of."""


@dataclass(eq=False)
class DreamSecrets(Secrets):
    bag: list[str] = field(default_factory=list)
    signs: list[str] = field(default_factory=list)
    """Top first."""
    reserves: list[list[str]] = field(default_factory=list)
    """By seat."""


class DreamTable(ScriptedTable[Avatar]):
    state: Dream
    secrets: DreamSecrets

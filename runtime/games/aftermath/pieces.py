"""What lies on an Aftermath table."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from bookc.runtime.table.scripting.scripted_table import ScriptedTable
from bookc.runtime.table.state.attempts import Part
from bookc.runtime.table.state.pieces import Held, Hero, Secrets, State

COLOR_OF = {"strength": "red", "agility": "green", "resistance": "blue", "instinct": "yellow"}
ATTRIBUTE_OF = {color: attribute for attribute, color in COLOR_OF.items()}
WHITE, BLACK, CALAMITY = "white", "black", "calamity"
PRIZES = ("food", "scrap", "morale", "batteries", "random_item", "broken_item")


def color(card: str) -> str:
    """An action card is its color and value, as in `red 2`. Another card that plays as one has its title after that."""
    return card.partition(" ")[0]


@cache
def value(card: str) -> int:
    return int(card.split()[1])


def parts_of(cards: Iterable[str], can_return: bool = True) -> list[Part]:
    return [Part(color(card), value(card), False, card, can_return) for card in cards]


def follows(card: str, first: str) -> bool:
    return color(card) == color(first) or value(card) == value(first)


@dataclass(slots=True, eq=False, kw_only=True)
class Character(Hero):
    toxic: int = 0
    exited: bool = False


@dataclass(slots=True, eq=False)
class Hunter:
    """An enemy card in the Hunt."""

    card: str
    figures: int = 1


@dataclass(slots=True, eq=False)
class Prize:
    difficulty: int
    thing: str
    token: int = 0
    """The serial of the token that hides it, once it is on the map."""
    number: int | None = None
    """How many it gives, if the book says."""


@dataclass(eq=False)
class Colony(State[Character]):
    KEPT_BETWEEN_GAMES = ("stores", "broken", "shared", "banished", "discovered", "unpacked", "granted", "learned")

    heroes: list[Character] = field(default_factory=list)
    hunt: list[Hunter] = field(default_factory=list)
    stores: list[Held] = field(default_factory=list)
    """The colony supply."""
    broken: list[Held] = field(default_factory=list)
    banished: list[str] = field(default_factory=list)
    discovered: list[str] = field(default_factory=list)
    unpacked: list[str] = field(default_factory=list)
    """The discoveries that have handed out what they give, which each does once."""
    granted: list[str] = field(default_factory=list)
    """The abilities and influence cards that the campaign has handed out, and that haven't been lost."""
    learned: dict[str, list[str]] = field(default_factory=dict)
    """By character, while it is out of play: the abilities and influence cards of no set owner that it gained."""
    unplaced: list[str] = field(default_factory=list)
    """The threat cards just drawn, while a calamity is resolved."""
    encounter_discards: list[str] = field(default_factory=list)
    added_encounters: list[str] = field(default_factory=list)
    """The encounter cards that discoveries have put under the deck in this game, top first."""
    played: list[int] = field(default_factory=list)
    """The serials of the held cards that have been played as action cards in this game."""
    cap_raised: int = 0
    """By how much the campaign has raised the population cap."""
    visited: list[str] = field(default_factory=list)
    """In this game."""
    exit: str | None = None
    """The space of the exit that binds the party."""
    calamity_resolved: bool = False
    routed: bool = False
    ruined: bool = False
    """The story has yet to hear that everyone was defeated; that population or morale reached 0."""


@dataclass(eq=False)
class ColonySecrets(Secrets):
    deck: list[str] = field(default_factory=list)
    """Drawing at random from it stands for shuffling it."""
    items: list[str] = field(default_factory=list)
    """Top first."""
    encounters: list[str] = field(default_factory=list)
    prizes: list[Prize] = field(default_factory=list)


class ColonyTable(ScriptedTable[Character]):
    state: Colony
    secrets: ColonySecrets
    nests_on_leaving = False
    """The active character has left the map, and asked for a nest."""

    def dial(self, name: str) -> str:
        """The variable of a dial, or of the dial that a setting chooses."""
        return self.index.builtins[str(self.index.settings.get(name, name))]

    def top_of(self, dial: str) -> int:
        top = self.setting("dial_top")
        if dial != self.dial("population"):
            return top
        return min(top, self.setting("population_cap") + self.state.cap_raised)

    def close_ranks(self) -> None:
        """Enemy cards shift up into any empty slot."""
        slots = sorted({foe.slot for foe in self.state.foes})
        for foe in self.state.foes:
            foe.slot = slots.index(foe.slot)

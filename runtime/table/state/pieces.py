"""What lies on the table. It is plain data that names cards and spaces by id, so that a save can hold it."""

from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from bookc.runtime.model.book import Lifetime


@dataclass(slots=True, eq=False)
class Held:
    """One copy of a card that a figure, or the party, has."""

    card: str
    serial: int
    equipped: bool = True
    """False only for an item that is packed."""
    counted: bool = True
    """It is one of the card's `copies`, and goes back to the supply."""
    starting: bool = False
    batteries: int = 0
    powered: int = 0
    """For an item with several `powered` blocks, a bit for each that has its batteries."""
    taken_from: int | None = None
    """The seat of its owner, while an enemy or a figure has it."""


@dataclass(slots=True, eq=False)
class Token:
    card: str
    serial: int
    space: str
    difficulty: int | None = None


@dataclass(slots=True, eq=False, kw_only=True)
class Figure:
    card: str
    serial: int
    space: str | None = None
    wounds: int = 0
    held: list[Held] = field(default_factory=list)
    carried: list[Token] = field(default_factory=list)
    """The tokens that it has picked up from the map."""


@dataclass(slots=True, eq=False, kw_only=True)
class Hero(Figure):
    """A player's figure. Its serial is its seat, counted from 0."""

    hand: list[str] = field(default_factory=list)
    down: bool = False
    arrived: bool = False
    """It came to its space out of turn, and has yet to look around."""


@dataclass(slots=True, eq=False, kw_only=True)
class Foe(Figure):
    slot: int
    """Its card's. A swarm's figures share one."""
    number: int
    """Tells it from others of its kind."""
    encounter: int = 0
    life: int = 1
    gives_loot: bool = True


@dataclass(slots=True, eq=False, kw_only=True)
class Other(Figure):
    """A figure that the book declares: neither a player's nor an enemy."""

    number: int = 0
    """Tells it from others of its kind."""


class SpacePiece(NamedTuple):
    """A space, as a member of a group."""

    space: str


Piece = Figure | Token | SpacePiece | Held


@dataclass(slots=True, eq=False)
class Encounter:
    serial: int
    key: str
    """Finds its rules and loot in the index."""


@dataclass(slots=True, eq=False)
class Task:
    """A group task that has been begun."""

    label: str
    total: int = 0
    committed: list[str] = field(default_factory=list)
    """The dice or cards that stay on it until it is done."""


H = TypeVar("H", bound=Hero)


@dataclass(eq=False)
class State(Generic[H]):
    """All that the players can see."""

    KEPT_BETWEEN_GAMES: ClassVar[tuple[str, ...]] = ()
    """The fields whose cards a campaign would miss."""

    heroes: list[H] = field(default_factory=list)
    foes: list[Foe] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    shared: list[Held] = field(default_factory=list)
    """Cards in play that are nobody's own, such as environments."""
    encounters: list[Encounter] = field(default_factory=list)
    threat: list[str] = field(default_factory=list)
    discards: list[str] = field(default_factory=list)
    task: Task | None = None
    borders: dict[str, str] = field(default_factory=dict)
    """The kind of each border that has changed in this visit, by `Terrain.key`."""
    values: dict[str, bool | int | str] = field(default_factory=dict)
    """The variables that the table keeps, where they have been changed. A copy's own end in `#serial`."""
    spent: dict[str, Lifetime] = field(default_factory=dict)
    active: int = 0
    bookkeeper: int = 0
    turns: int = 0
    """In this game."""
    games: int = 0
    last_serial: int = 9
    """The seats come before these."""
    in_turn: bool = False
    round: list[int] = field(default_factory=list)
    """The seats that have had their turn in this round, if anything waits for its end."""
    provoked: bool = False
    """The story has yet to hear that the situation is hostile."""
    was_hostile: bool = False
    """As the cards last heard."""
    excused: list[str] = field(default_factory=list)
    """The defeats that have been reported only so that this encounter can end."""
    loose: list[Held] = field(default_factory=list)
    """Cards on their way from a supply to whoever gains them."""
    others: list[Other] = field(default_factory=list)
    lifted: list[int] = field(default_factory=list)
    """The serials of the enemies and other figures that are in play, but off the map."""
    waypoints: dict[str, int] = field(default_factory=dict)
    """By a piece's serial: which space of its route it is making for."""
    drawn: list[str] = field(default_factory=list)
    """From the book's own decks."""
    aside: list[str] = field(default_factory=list)
    """The dice or cards that the book has set aside, in order, each as its color and value."""

    def clear_the_map(self) -> None:
        """Of all but the enemies and other figures, whose cards have to be put away."""
        self.tokens, self.encounters, self.borders, self.lifted, self.waypoints = [], [], {}, [], {}
        for hero in self.heroes:
            hero.space, hero.carried = None, []


@dataclass(eq=False)
class Secrets:
    """What no player or bot is shown."""

    chance: int = 0
    supply: dict[str, int] = field(default_factory=dict)
    """The free copies of each counted card, but for those in a deck."""


def as_json(piece: Any) -> Any:
    """As `dataclasses.asdict`, but without its deep copies, which would be most of the cost of a view."""
    kind: type = type(piece)
    if kind in (str, int, bool) or piece is None:
        return piece
    if kind is list:
        return [as_json(each) for each in piece]
    if kind is dict:
        return {key: as_json(each) for key, each in piece.items()}
    return {name: as_json(getattr(piece, name)) for name in _field_names(kind)}


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    return tuple(each.name for each in fields(kind))

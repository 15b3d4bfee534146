"""The games that a board book can be for. Each registers one specification, and no other code asks which it is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module
from typing import Any, Literal, NamedTuple

from bookc.runtime.errors import BookcError
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Held
from bookc.runtime.model.row import Row
from bookc.runtime.vocabulary.rows import ROWS, add_row

Setting = int | str | tuple[int, ...]
Part = Any
"""A class or a value, or its name as `module:name`. One that is named is imported only when it is needed."""

GROUPS = ("active", "bearer", "target", "this", "everyone", "enemies", "spaces", "bookkeeper")

CARD_SETTINGS = {"defeat_status": "status", "travel_structure": "structure"}
"""The settings that name a card which the rules speak of, and its kind."""

_HANDS = {"hand": 1, "paw": 1, "hands": 2, "paws": 2}


class Room(NamedTuple):
    """How many slots there are for items of some kinds together."""

    slots: int
    in_words: str


class Checklist(NamedTuple):
    """Cards that a campaign ticks off, each with the name of the frame's flag that says so."""

    heading: str
    target: int | None
    """How many ticks win the campaign."""
    flags: Mapping[str, str]


class Subject(NamedTuple):
    """What one game is about, by which `bookc simulate` groups its results."""

    heading: str
    in_words: str
    of: Callable[[m.Book, Mapping[str, Held]], str]
    """A card's id, given the values at the game's end."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GameSpec:
    name: str
    """As in `rules NAME`."""
    players: range
    fewest_figures: int = 1
    """Fewer players than this share that many."""

    # Its vocabulary
    rows: tuple[Row, ...]
    """The opt-in rows that it takes, and any of its own."""
    attributes: tuple[str, ...]
    rolls: tuple[str, ...] = ()
    """What a `bonus` may apply to, beside the attributes."""
    deeds: tuple[str, ...] = ()
    """What may be forbidden."""
    die_colors: tuple[str, ...] = ()
    card_colors: tuple[str, ...] = ()
    """Of the dice and the cards that a roll can hold."""
    supplies: tuple[str, ...] = ()
    """What may be gained, lost or paid, beside cards and counters."""
    tokens: tuple[str, ...] = ()
    statuses: tuple[str, ...] = ()
    figures: str
    dials: tuple[str, ...] = ()
    """Those that the rules move, and that the table therefore keeps."""
    vital_dials: tuple[str, ...] = ()
    """The campaign is lost when one of these is at 0."""
    purses: tuple[str, ...] = ()
    """Other numbers that the table keeps."""
    own_purses: tuple[str, ...] = ()
    """Those of them of which each player has their own."""
    lifetimes: tuple[m.Lifetime, ...] = ("turn",)
    """Beside those of any book."""
    ignored_words: tuple[str, ...] = ()
    """Markers, slots and the like that fit a shared row, but do nothing in this game."""
    settings: Mapping[str, Setting]

    # Where the shared rules differ
    room: Mapping[tuple[str, ...], Room] = field(default_factory=dict)
    pack: str = "inventory"
    """What unequipped items are kept in. The setting for its size is named after it."""
    page_triggers_last: m.Lifetime = "visit"
    """How long a page's trigger stays spent, unless told."""
    items_last: m.Lifetime = "game"
    ignores_unmarked_on_a_revisit: bool = False
    """A map page's trigger that says neither `once` nor `repeat` listens only on a game's first visit."""
    needs_a_start: bool = False
    enemies_need_life: bool = False
    tokens_return: bool = True
    """A map's tokens are put out at every visit, and not only at a game's first."""
    environments_stay: bool = False
    """They stay in play when the page turns."""
    leaves_one_by_one: bool = False
    """The first exit used binds everyone, and the party also leaves when the last who stayed behind falls."""
    is_one_long_campaign: bool = False
    """Each game goes on from what the last left, so bots play several in a row."""

    # How it is shown
    hand: Literal["dice", "cards"] = "dice"
    fallen: str = "defeated"
    """Said of a figure that is down."""
    in_force: str = "In force"
    """Heads the cards that say what the party is about."""
    subject: Subject | None = None
    checklists: Callable[[m.Book, Mapping[str, int]], list[Checklist]] = lambda book, settings: []

    # Its code
    compiler: Part
    """A `GameCompiler`: its frame, its built-in variables and its checks."""
    table: Part
    """A subclass of `ScriptedTable`, which plays it by the full rules."""
    bot: Part = None
    """The competent bot, made with a book and a seed."""
    luck: Part = "bookc.compiler.confirm.loaded_dice:Luck"
    """A subclass of `Luck`, which says what the search for games should wish for."""
    panels: Part = "bookc.cli.render.panels:Panels"
    """A subclass of `Panels`, which shows its table in the terminal."""
    printed_book: Part = None
    """A subclass of `BoardBook`."""

    @property
    def title(self) -> str:
        return self.name.capitalize()

    @cached_property
    def _listed(self) -> frozenset[Row]:
        return frozenset(self.rows)

    @property
    def hand_colors(self) -> tuple[str, ...]:
        return self.die_colors if self.hand == "dice" else self.card_colors

    def has(self, row: Row) -> bool:
        return not row.opt_in or row in self._listed

    def check_players(self, players: int) -> None:
        if players not in (seats := self.players):
            raise BookcError(f"{self.title} is for {seats[0]} to {seats[-1]} players, not {players}")


GAMES: dict[str, GameSpec] = {}


def register_game(game: GameSpec) -> GameSpec:
    if game.name in (*GAMES, "story"):
        raise ValueError(f"`rules {game.name}` is taken")
    for name in {"enemy_slots", "threat_limit", f"{game.pack}_size"}.difference(game.settings):
        raise ValueError(f"the shared rules need the setting `{name}`")
    for row in game.rows:
        if not row.opt_in:
            raise ValueError(f"`{row.id}` must be `opt_in`, or every game would have it")
    for row in game.rows:
        if ROWS.get(row.id) is not row:
            add_row(row)
    GAMES[game.name] = game
    return game


def games_with(row: Row) -> list[GameSpec]:
    return [game for game in GAMES.values() if game.has(row)]


def load(part: Part) -> Any:
    return _resolved(part) if isinstance(part, str) else part


@cache
def _resolved(name: str) -> Any:
    module, _, attribute = name.partition(":")
    return getattr(import_module(module), attribute)


def fills(slot: str) -> tuple[str, int]:
    """The kind of room that an item with this `slot` takes, and how much."""
    return ("hand", _HANDS[slot]) if slot in _HANDS else (slot, 1)

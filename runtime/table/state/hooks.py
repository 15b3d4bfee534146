"""What the shared rules leave to each game."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic

from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Held as Value
from bookc.runtime.model.row import Row
from bookc.runtime.table.state.attempts import Attempt, Part
from bookc.runtime.table.state.book_index import BookIndex
from bookc.runtime.table.state.context import ActiveScript, Context, Effect, Happening, Query, SkillTest
from bookc.runtime.table.state.decisions import Play
from bookc.runtime.table.state.occurrences import Occurrence
from bookc.runtime.table.state.pieces import Figure, Foe, H, Held, Secrets, State, Token


class Hooks(ABC, Generic[H]):
    STATE: ClassVar[type[State[Any]]]
    SECRETS: ClassVar[type[Secrets]]
    EFFECTS: ClassVar[Mapping[Row, Effect]]
    QUERIES: ClassVar[Mapping[Row, Query]]
    """This game's own rows of the vocabulary."""

    index: BookIndex
    state: State[H]
    secrets: Secrets

    @abstractmethod
    def serial(self) -> int: ...

    # What `ScriptedTable` supplies, so that the rules can raise events without knowing what a book does with them

    @abstractmethod
    def happen(self, happening: Happening, *also: ActiveScript) -> Occurrence:
        """Makes its triggers due. Who listens is settled now; each one's `if` is tested when its turn comes."""

    @abstractmethod
    def allowed(self, happening: Happening, *also: ActiveScript) -> Play[bool]:
        """Runs the `before` triggers, up to any that cancels the event."""

    @abstractmethod
    def settle(self) -> Play[None]:
        """Runs all that is due, and all that follows from it. The story must be waiting at its table."""

    @abstractmethod
    def number(self, value: m.Given | None, context: Context) -> int:
        """For the parts of the table that values are worked out from, and that may hold values themselves."""

    @abstractmethod
    def measure(self, figure: Figure, what: Row) -> int:
        """Its life, defense or wounds, as the row asks."""

    @abstractmethod
    def amount(self, figure: Figure, phrase: m.Phrase) -> int:
        """How much it has of what a filter such as `with the most cards` names."""

    # What each game supplies

    @abstractmethod
    def take_turn(self) -> Play[None]: ...

    @abstractmethod
    def open_page(self) -> Play[None]:
        """Sets up the map that the story has turned to."""

    @abstractmethod
    def leave_page(self, was_hostile: bool) -> None: ...

    @abstractmethod
    def take_test(self, hero: H, test: SkillTest) -> Play[bool]: ...

    @abstractmethod
    def can_try(self, hero: H, attribute: str, purpose: str = "") -> bool: ...

    @abstractmethod
    def defend(self, hero: H, strength: int, attack: Happening) -> Play[bool]: ...

    @abstractmethod
    def full_life(self, hero: H) -> int:
        """Before bonuses."""

    @abstractmethod
    def fall(self, hero: H) -> Play[None]: ...

    @abstractmethod
    def foe_defeated(self, foe: Foe, victor: H) -> Play[None]: ...

    @abstractmethod
    def add_threat(self, amount: int) -> None: ...

    # What a game supplies if it has dice, cards or supplies of its own

    def supply_held(self, hero: H, supply: str) -> int:
        """How much of one of the game's own supplies or purses could be paid."""
        return 0

    def change_supply(self, hero: H, supply: str, amount: int) -> Play[None]:
        yield from ()

    def hand_of(self, hero: H) -> list[Part]:
        """The dice or cards that could be spent. Only a game with the rows of hands is asked."""
        raise NotImplementedError

    def discard_from_hand(self, hero: H, part: Part) -> None:
        raise NotImplementedError

    def throw(self, color: str = "") -> Part:
        """One die of a roll, afresh; with no color, an extra one. Only a game with the rows of rolls is asked."""
        raise NotImplementedError

    def take_back(self, attempt: Attempt, part: Part) -> Play[bool]:
        """False if the die or card is no longer to be had."""
        yield from ()
        return False

    def extras(self) -> dict[str, Any]:
        """What a frontend is shown beside the state: counts of what is hidden, and the like."""
        return {}

    def miscounts(self) -> Iterator[str]:
        """The dice or cards that have been lost or made from nothing."""
        yield from ()

    def mend(self) -> Iterator[str]:
        """Makes the game's own part of a saved state fit the book as it now is, and says what that cost."""
        yield from ()

    # What a game may change: turns and pages

    def step(self, play: Play[None]) -> Play[None]:
        """Wraps each turn, and each answer at a table with no map."""
        yield from play

    def attend(self) -> Play[bool]:
        """Does one thing that the state calls for once no trigger is due, if there is one."""
        yield from ()
        return False

    def game_over(self) -> None:
        self.state.in_turn = False

    def figures_for(self, players: int) -> int:
        return players

    def other_seatings(self) -> Mapping[str, int]:
        """More answers to how many are playing, each with the number of figures that it seats."""
        return {}

    def sits_out(self, hero: H) -> bool:
        """Whether its turn would be skipped, as things stand."""
        return False

    def may_choose(self, option: m.Offer) -> bool:
        return True

    def leave_text_page(self) -> None:
        """As `leave_page`, for a page with no map."""
        return

    def look_around(self, hero: H) -> None:
        """Raises what entering a space raises, whoever's turn it is."""
        return

    # What a game may change: figures

    def wounds(self, figure: Figure) -> int:
        return figure.wounds

    def wound(self, figure: Figure, amount: int, toxic: bool) -> None:
        figure.wounds += amount

    def spare(self, figure: Figure, most_wounds: int) -> None:
        figure.wounds = min(figure.wounds, most_wounds)

    def is_hidden(self, hero: H) -> bool:
        return False

    def is_off_the_map(self, hero: H) -> bool:
        return hero.down

    def may_remove(self, foe: Foe) -> bool:
        return True

    def falls_outright(self, figure: Figure) -> bool:
        """If not, what would defeat it costs it one life."""
        return True

    def marks(self, figure: Figure) -> Sequence[str]:
        """The game's own statuses that a figure has."""
        return ()

    # What a game may change: variables and triggers

    def sources(self) -> Iterator[ActiveScript]:
        """The game's own scripts in play."""
        yield from ()

    def read(self, variable: str, context: Context) -> Value | None:
        """A value that the game keeps somewhere other than `state.values`."""
        return None

    def write(self, variable: str, value: Value, context: Context) -> Value | None:
        """What to keep in `state.values`, if anything."""
        return value

    def owner_of(self, variable: str, context: Context) -> Figure | None:
        """For a variable of which each figure has its own."""
        return None

    def activation_cost(self, source: ActiveScript) -> int:
        """What using a card's triggers takes, beyond what they say."""
        return 0

    def can_activate(self, hero: H, cost: int) -> bool:
        return True

    def activate(self, hero: H, cost: int) -> Play[None]:
        yield from ()

    # What a game may change: cards and tokens

    def is_counted(self, card: str, holder: Figure | None) -> bool:
        return card in self.index.copies

    def take_card(self, card: str) -> bool:
        if self.secrets.supply.get(card, 0) < 1:
            return False
        self.secrets.supply[card] -= 1
        return True

    def put_back(self, card: str) -> None:
        self.secrets.supply[card] += 1

    def cards_elsewhere(self) -> Iterator[str]:
        """The counted cards that are neither free, held nor in a slot."""
        yield from ()

    def forget_elsewhere(self, card: str) -> bool:
        """Takes one of `cards_elsewhere` out of the game."""
        return False

    def released(self, held: Held) -> None:
        return

    def stow(self, held: Held) -> bool:
        """Takes a gained card that goes somewhere other than to a figure."""
        if self.index.kind(held.card) != "environment":
            return False
        self.state.shared.append(held)
        return True

    def party_cards(self) -> list[list[Held]]:
        return [self.state.shared]

    def refund(self, held: Held) -> str:
        """Words for what discarding a gained item brings."""
        return ""

    def decline(self, held: Held) -> None:
        return

    def new_token(self, card: str, space: str) -> Token | None:
        return Token(card, self.serial(), space)

"""The kinds of row. A row's fields and methods say how it is checked and lowered, so that the compiler lists none.

The compiler hands a row a `Site` to be checked against, and a `Lowering` to lower itself with.
"""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from bookc.runtime.model import book as m
from bookc.runtime.model.row import Opens, Row


class Site(NamedTuple):
    """Where an effect is written."""

    is_a_page: bool = False
    """If not, it is a header, a card or a shared entry, and may run on any page."""
    map: m.Map | None = None
    tasks: Set[str] = frozenset()


class Misuse(NamedTuple):
    """Why an effect can't stand where it does."""

    message: str
    unknown: str = ""
    """The name that isn't known, if that is the fault."""
    known: Set[str] = frozenset()


class MapMemory(Protocol):
    """What the story keeps of a page's map. Each method gives the statements that keep it true."""

    def set_border(self, effect: m.Phrase) -> list[m.Statement]: ...

    def open_task(self, name: str) -> list[m.Statement]: ...

    def move_tokens(self, effect: m.Phrase) -> list[m.Statement]: ...

    def arrive(self, move: m.Phrase, at: m.Place) -> list[m.Statement]: ...


class Lowering(Protocol):
    @property
    def map_state(self) -> MapMemory | None:
        """None in a block that may run on any page."""

    def by_the_frame(self, statement: m.Do) -> list[m.Statement]:
        """What the game's frame makes of an effect. Most are left as they are, for the table to carry out."""

    def begin_encounter(self, statement: m.Do) -> list[m.Statement]: ...

    def provoke(self, statement: m.Do) -> list[m.Statement]: ...


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Effect(Row):
    kind = "effect"
    gives: str = ""
    """The slot that names the card or token which it brings into play."""
    takes_away: bool = False
    causes: tuple[str, ...] = ()
    """The events with a `before` that it can bring about, by name."""
    inert: bool = False
    """No event can follow from it."""
    leaves: bool = False
    """It may end the visit."""
    only_before: bool = False
    """It belongs in an `on before` trigger."""

    def check(self, use: m.Phrase, site: Site) -> Iterator[Misuse]:
        """Its slots are of the right types already."""
        yield from ()

    def opens_ways(self, use: m.Phrase) -> tuple[str, str] | None:
        """A kind of border that it may let the party cross unknown to the story, and the kind that it is crossed as."""
        return None

    def lower(self, statement: m.Do, story: Lowering) -> list[m.Statement]:
        """What the story runs in its place."""
        return story.by_the_frame(statement)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Event(Row):
    kind = "event"
    usually: Literal["", "repeat", "visit", "page"] = ""
    """How often its trigger fires unless told. Each game says how long `page` is."""
    can_be_preceded: bool = False
    """A trigger may run `before` it."""
    draws: str = ""
    """The marker or token that its trigger puts on the map."""


class Query(Row):
    kind = "query"

    def lower(self, use: m.Phrase) -> m.Condition:
        return use


class ChainQuestion(Query):
    """Asked within a chain of triggers, about the event that is being reported."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Quantity(Row):
    kind = "value"
    smallest: int = 0
    largest: int = 0
    """The least and the most that the table can answer."""

    def lower(self, use: m.Phrase, builtins: Mapping[str, m.Variable]) -> m.Value:
        return use


class Declaration(Row):
    kind = "declaration"


class CardKind(Declaration):
    @classmethod
    def named(cls, name: str, opt_in: bool = False) -> "CardKind":
        return cls(name, f"{name} {{name:word}} [{{title:label}}]", opt_in=opt_in, opens="card")


class Property(Row):
    kind = "property"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class StandingRule(Row):
    kind = "rule"
    opens: Opens = "card"
    """For its `says`."""

    def opens_ways(self, use: m.Phrase) -> tuple[str, str] | None:
        """As an effect's."""
        return None


class TriggerHeader(Row):
    kind = "trigger"


class Group(Row):
    kind = "group"


class Filter(Row):
    kind = "filter"


class Force(Row):
    kind = "force"


class RuleLine(Row):
    """A line that is replaced before the book is lowered."""

    kind = "use"


class OutcomeBlock(Row):
    kind = "outcome"


class WalkthroughMove(Row):
    kind = "move"


def effect_row(use: m.Phrase) -> Effect:
    assert isinstance(use.row, Effect)
    return use.row


def event_row(use: m.Phrase) -> Event:
    assert isinstance(use.row, Event)
    return use.row

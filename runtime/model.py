"""The compiled book: the writer's own tree, with names resolved.

These classes are the format. codec.py reads and writes their fields as JSON, and the JSON Schema is
generated from them and their docstrings. Nodes compare by identity, so they can key dictionaries.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple, TypeVar, dataclass_transform

Lifetime = Literal["visit", "game", "campaign"]
Result = Literal["win", "loss"]
Comparator = Literal["==", "!=", "<", "<=", ">", ">="]

_T = TypeVar("_T")


@dataclass_transform(frozen_default=True, eq_default=False)
def node(cls: type[_T]) -> type[_T]:
    return dataclass(frozen=True, slots=True, eq=False)(cls)


@dataclass_transform(frozen_default=True)
def record(cls: type[_T]) -> type[_T]:
    """Like `node`, but compared by value."""
    return dataclass(frozen=True, slots=True)(cls)


class Place(NamedTuple):
    """Where something was written: file (relative to the book), line, column, and the column just past it."""

    file: str
    line: int
    column: int
    end: int


# Variables


@node
class Flag:
    """Set or clear. It starts clear."""

    op: ClassVar = "flag"
    id: str
    lasts: Lifetime
    at: Place


@node
class Counter:
    """A whole number, clamped to low..high whenever it is stored."""

    op: ClassVar = "counter"
    id: str
    low: int
    high: int
    starts: int
    lasts: Lifetime
    at: Place


@node
class State:
    """One of several named values. It starts at the first."""

    op: ClassVar = "state"
    id: str
    values: tuple[str, ...]
    lasts: Lifetime
    at: Place


@node
class Item:
    """Something that the party has or hasn't. It starts without."""

    op: ClassVar = "item"
    id: str
    title: str
    lasts: Lifetime
    at: Place


Variable = Flag | Counter | State | Item


# Values


@node
class Number:
    """A constant."""

    op: ClassVar = "number"
    value: int


@node
class Count:
    """The value of a counter."""

    op: ClassVar = "count"
    variable: str


@node
class Sum:
    """The terms added together. A subtracted term is `times` -1."""

    op: ClassVar = "sum"
    terms: tuple[Value, ...]


@node
class Times:
    """A value multiplied by a constant."""

    op: ClassVar = "times"
    factor: int
    value: Value


@node
class Half:
    """Half of a value. Up is toward positive infinity, and down toward negative infinity."""

    op: ClassVar = "half"
    value: Value
    rounded: Literal["up", "down"]


Value = Number | Count | Sum | Times | Half


# Conditions


@node
class IsSet:
    """The flag is set."""

    op: ClassVar = "is_set"
    variable: str
    at: Place


@node
class Has:
    """The party has the item."""

    op: ClassVar = "has"
    variable: str
    at: Place


@node
class Is:
    """The state has this value."""

    op: ClassVar = "is"
    variable: str
    value: str
    at: Place


@node
class Seen:
    """The entry has been begun this game."""

    op: ClassVar = "seen"
    entry: str
    at: Place


@node
class FirstTime:
    """The entry being read had not been begun before this reading."""

    op: ClassVar = "first_time"
    at: Place


@node
class Compare:
    """A comparison of two values."""

    op: ClassVar = "compare"
    comparator: Comparator
    left: Value
    right: Value
    at: Place


@node
class Not:
    """The condition doesn't hold."""

    op: ClassVar = "not"
    condition: Condition
    at: Place


@node
class All:
    """Every one of the conditions holds."""

    op: ClassVar = "all"
    conditions: tuple[Condition, ...]
    at: Place


@node
class AnyOf:
    """At least one of the conditions holds."""

    op: ClassVar = "any"
    conditions: tuple[Condition, ...]
    at: Place


Condition = IsSet | Has | Is | Seen | FirstTime | Compare | Not | All | AnyOf


# Prose


@node
class Show:
    """A counter's number, a state's value or an item's title."""

    op: ClassVar = "show"
    variable: str


@node
class Alternative:
    """One arm of a condition inside prose."""

    parts: tuple[Part, ...]
    at: Place


@node
class Either:
    """Prose that depends on a condition."""

    op: ClassVar = "either"
    condition: Condition
    then: Alternative
    otherwise: Alternative | None


@node
class Styled:
    """Emphasised or strong prose."""

    op: ClassVar = "styled"
    style: Literal["emphasis", "strong"]
    parts: tuple[Part, ...]


Part = str | Show | Either | Styled


# Arms


@node
class Arm:
    """A block with no condition of its own: `else`, `otherwise`, `pass` or `fail`."""

    body: Block
    at: Place


@node
class Branch:
    """An `if` or an `else if`."""

    condition: Condition
    body: Block
    at: Place


@record
class Cost:
    """Offered only if the counter can drop by the amount without passing its low end. Paid first."""

    amount: int
    variable: str


@node
class Once:
    """A mark that is spent as the body begins. Its key is unique in the book, and is kept in saves."""

    key: str
    per: Lifetime


@node
class Offer:
    """An option of a `choose`, or an action of a page. With no `once`, it repeats."""

    label: str
    cost: Cost | None
    once: Once | None
    condition: Condition | None
    body: Block
    at: Place


@node
class Totals:
    """The arm of a roll for the totals low..high."""

    low: int
    high: int
    body: Block
    at: Place


@node
class Answer:
    """A right answer to a riddle."""

    text: str
    body: Block
    at: Place


# Statements


@node
class Prose:
    """One paragraph. A newline in its text is a line break."""

    op: ClassVar = "prose"
    parts: tuple[Part, ...]
    at: Place


@node
class Put:
    """Sets or clears a flag, gains or loses an item (true or false), or sets a state (a value's name)."""

    op: ClassVar = "put"
    variable: str
    value: bool | str
    at: Place


@node
class Store:
    """Sets, raises or lowers a counter, and clamps the result."""

    op: ClassVar = "store"
    verb: Literal["set", "raise", "lower"]
    variable: str
    value: Value
    at: Place


@node
class If:
    """Runs the first branch whose condition holds, or else `otherwise`."""

    op: ClassVar = "if"
    branches: tuple[Branch, ...]
    otherwise: Arm | None
    at: Place


@node
class Choose:
    """Asks for one of the offered options. With none offered, runs `otherwise`, or is a dead end."""

    op: ClassVar = "choose"
    key: str
    options: tuple[Offer, ...]
    otherwise: Arm | None
    at: Place


@node
class Test:
    """Asks whether a test was passed or failed."""

    op: ClassVar = "test"
    key: str
    attribute: str
    difficulty: Value
    opposed: bool
    passed: Arm | None
    failed: Arm | None
    at: Place


@node
class Roll:
    """Asks for the total of some dice. The arms cover every total once."""

    op: ClassVar = "roll"
    key: str
    dice: int
    sides: int
    arms: tuple[Totals, ...]
    at: Place


@node
class Riddle:
    """Asks for a typed answer. A wrong one runs `otherwise`."""

    op: ClassVar = "riddle"
    key: str
    prompt: str
    answers: tuple[Answer, ...]
    otherwise: Arm | None
    at: Place


@node
class Link:
    """`goto` replaces the entry being read, `read` comes back, and `turn` begins a new visit."""

    op: ClassVar = "link"
    verb: Literal["goto", "read", "turn"]
    entry: str
    at: Place


@node
class Stop:
    """Leaves the entry or action, as if it had run out."""

    op: ClassVar = "stop"
    at: Place


@node
class End:
    """An ending."""

    op: ClassVar = "end"
    result: Result | None
    title: str | None
    at: Place


@node
class Assert:
    """A claim for the proof. Play ignores it."""

    op: ClassVar = "assert"
    condition: Condition
    at: Place


@node
class Note:
    """A direction to the players."""

    op: ClassVar = "note"
    text: str
    at: Place


@node
class Picture:
    """An image, by its path from the book's folder."""

    op: ClassVar = "picture"
    path: str
    description: str
    at: Place


@node
class Cue:
    """A signal for a frontend."""

    op: ClassVar = "cue"
    name: str
    at: Place


Statement = Prose | Put | Store | If | Choose | Test | Roll | Riddle | Link | Stop | End | Assert | Note | Picture | Cue
Block = tuple[Statement, ...]


# The book


@node
class Entry:
    """Its id is `page.entry`, or its name alone if it is shared. The number is for print."""

    id: str
    number: int
    body: Block
    at: Place


@node
class Page:
    """A page's entries, and the actions that its table offers."""

    id: str
    number: int
    title: str | None
    entries: tuple[Entry, ...]
    actions: tuple[Offer, ...]
    at: Place


@node
class Promise:
    """`promise never` with its condition, or `promise winnable` with none. Play ignores it."""

    never: Condition | None
    at: Place


@dataclass(frozen=True, eq=False, repr=False)
class Book:
    """A compiled Adventure Book. A page's own variable has the id `page.name`."""

    title: str
    rules: Literal["story"]
    start: str
    variables: tuple[Variable, ...]
    shared: tuple[Entry, ...]
    pages: tuple[Page, ...]
    promises: tuple[Promise, ...]

    @cached_property
    def entry_by_id(self) -> dict[str, Entry]:
        paged = (entry for page in self.pages for entry in page.entries)
        return {entry.id: entry for entry in (*self.shared, *paged)}

    @cached_property
    def page_of(self) -> dict[str, Page]:
        """The page of each entry that isn't shared, by the entry's id."""
        return {entry.id: page for page in self.pages for entry in page.entries}

    @cached_property
    def variable_by_id(self) -> dict[str, Variable]:
        return {variable.id: variable for variable in self.variables}

    def __repr__(self) -> str:
        return f"<Book {self.title!r}>"

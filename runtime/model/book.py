"""The compiled book: the writer's own tree, with names resolved.

These classes are the format. persistence/book_json.py reads and writes their fields as JSON, and the JSON Schema
is generated from them and their docstrings. Nodes compare by identity, so they can key dictionaries.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple

from bookc.runtime.model.records import node, record
from bookc.runtime.model.row import Row

Lifetime = Literal["guess", "turn", "visit", "comazone", "game", "campaign"]
"""Shortest first. A `guess` is an answer from the table, kept until something could have changed it."""
Result = Literal["win", "loss"]
Comparator = Literal["==", "!=", "<", "<=", ">", ">="]

DESTINATION = "@destination"
"""The state in which a page that `defers` records where to turn. Its first value stands for nowhere."""
BETWEEN_GAMES = ("@between", "@setup")
"""The frame's pages on which no game is under way."""


class Place(NamedTuple):
    """Where something was written: file (relative to the book), line, column, and the column just past it."""

    file: str
    line: int
    column: int
    end: int

    @property
    def made(self) -> bool:
        """An `end` of 0 marks what the compiler made for a game's frame, on behalf of the line at this place."""
        return self.end == 0


# Variables


@node
class Flag:
    """Set or clear. It starts clear."""

    op: ClassVar = "flag"
    id: str
    lasts: Lifetime
    at: Place
    title: str = ""
    secret: bool = False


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
    title: str = ""
    secret: bool = False


@node
class State:
    """One of several named values. It starts at the first. Any `value_titles` match the values, and may be empty."""

    op: ClassVar = "state"
    id: str
    values: tuple[str, ...]
    lasts: Lifetime
    at: Place
    title: str = ""
    value_titles: tuple[str, ...] = ()
    secret: bool = False


@node
class Item:
    """Something that the party has or hasn't. It starts without."""

    op: ClassVar = "item"
    secret: ClassVar[bool] = False
    id: str
    title: str
    lasts: Lifetime
    at: Place


Variable = Flag | Counter | State | Item


# The board's vocabulary


@node
class Listed:
    """A list of names or phrases."""

    op: ClassVar = "list"
    items: tuple[Given, ...]


@node
class Argument:
    """What fills one slot of a phrase. A name is an id, and an optional word is `true`."""

    name: str
    value: Given


@node
class Phrase:
    """A use of one row of the vocabulary. `text` is how it was written."""

    op: ClassVar = "phrase"
    row: Row
    arguments: tuple[Argument, ...]
    text: str
    at: Place

    def get(self, slot: str) -> Given | None:
        return next((argument.value for argument in self.arguments if argument.name == slot), None)

    def name(self, slot: str) -> str:
        """Empty if the slot is."""
        return value if isinstance(value := self.get(slot), str) else ""

    def number(self, slot: str) -> int | None:
        return value.value if isinstance(value := self.get(slot), Number) else None

    def names(self, slot: str) -> list[str]:
        return [item for item in self._items(slot) if isinstance(item, str)]

    def phrases(self, slot: str) -> list[Phrase]:
        return [item for item in self._items(slot) if isinstance(item, Phrase)]

    def _items(self, slot: str) -> tuple[Given | None, ...]:
        return value.items if isinstance(value := self.get(slot), Listed) else (value,)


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


Value = Number | Count | Sum | Times | Half | Phrase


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


Condition = IsSet | Has | Is | Seen | FirstTime | Compare | Not | All | AnyOf | Phrase
Given = str | bool | Value | Condition | Listed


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
LabelParts = tuple[str | Show, ...]
"""Beside a label that shows values: what players read in its place."""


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
    """An option of a `choose`, or an action or event that a page offers. With no `once`, it repeats.

    A `last_resort` is what the rules allow or impose, but a book can't rely on as a way out. With `parts`,
    players read those, and the label only names the offer.
    """

    label: str
    cost: Cost | None
    once: Once | None
    condition: Condition | None
    body: Block
    at: Place
    event: Phrase | None = None
    last_resort: bool = False
    parts: LabelParts = ()

    @property
    def reports(self) -> bool:
        """Its label is an event's header, and not an action's words."""
        return self.event is not None and self.event.row.name != "action"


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
    """Asks for one of the offered options. With none offered, runs `otherwise`, or is a dead end.

    Chance answers a `draw`, in secret. Players answer a `setup` before the game proper.
    """

    op: ClassVar = "choose"
    key: str
    options: tuple[Offer, ...]
    otherwise: Arm | None
    at: Place
    kind: Literal["choose", "setup", "draw"] = "choose"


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
    by: Phrase | None = None


@node
class Roll:
    """Asks for the total of some dice. The arms cover every total once. A `secret` one is asked as a `draw`."""

    op: ClassVar = "roll"
    key: str
    dice: int
    sides: int
    arms: tuple[Totals, ...]
    at: Place
    secret: bool = False


@node
class Riddle:
    """Asks for a typed answer. A wrong one runs `otherwise`. Any `parts` are read in place of the prompt."""

    op: ClassVar = "riddle"
    key: str
    prompt: str
    answers: tuple[Answer, ...]
    otherwise: Arm | None
    at: Place
    parts: LabelParts = ()


@node
class Link:
    """`goto` replaces the entry being read, `read` comes back, and `turn` begins a new visit.

    On a page that `defers`, a `turn` only records its destination and leaves the scene, unless it is `at_once`.
    """

    op: ClassVar = "link"
    verb: Literal["goto", "read", "turn"]
    entry: str
    at: Place
    at_once: bool = False


@node
class Stop:
    """Leaves the entry or action, as if it had run out."""

    op: ClassVar = "stop"
    at: Place


@node
class End:
    """An ending. If the campaign can go on, play `then` turns at once to an entry between games.

    Any `parts` are read in place of the title.
    """

    op: ClassVar = "end"
    result: Result | None
    title: str | None
    at: Place
    then: str | None = None
    parts: LabelParts = ()


@node
class Assert:
    """A claim for the proof. Play ignores it."""

    op: ClassVar = "assert"
    condition: Condition
    at: Place


@node
class Note:
    """A direction to the players. Any `parts` are read in place of the text."""

    op: ClassVar = "note"
    text: str
    at: Place
    parts: LabelParts = ()


@node
class Picture:
    """An image, by its path from the book's folder. Any `parts` are read in place of the description."""

    op: ClassVar = "picture"
    path: str
    description: str
    at: Place
    parts: LabelParts = ()


@node
class Cue:
    """A signal for a frontend."""

    op: ClassVar = "cue"
    name: str
    at: Place


@node
class Do:
    """An effect on the table. It may change anything there, so every guess is forgotten.

    A `says` stands for its `steps`. The table runs those as it would a card's, and the story never enters them.
    """

    op: ClassVar = "do"
    effect: Phrase
    at: Place
    steps: Block = ()


@node
class Ask:
    """Unless a guess is held already, asks the table and stores the answer.

    The variable is a counter or a state, and its lowest or first value stands for no guess. `key` is the query as
    a walkthrough spells it.
    """

    op: ClassVar = "ask"
    key: str
    variable: str
    query: Given
    at: Place


@node
class Each:
    """A `pick` or an `each`. If it `asks`, the table says each time whether there is one; else the arm runs once."""

    op: ClassVar = "each"
    over: Phrase
    asks: bool
    arm: Arm
    at: Place

    @property
    def key(self) -> str:
        return f"another {self.over.name('name')}"


@node
class Scene:
    """One trigger's body among several. `stop`, `goto` and a deferred `turn` leave only the scene."""

    op: ClassVar = "scene"
    arm: Arm
    at: Place


@node
class Expire:
    """Resets the variables and marks that last this long. When a `game` expires, nothing has been `seen`."""

    op: ClassVar = "expire"
    lifetime: Lifetime
    at: Place


@node
class Depart:
    """Turns to the recorded destination, if there is one."""

    op: ClassVar = "depart"
    at: Place


Statement = (
    Prose | Put | Store | If | Choose | Test | Roll | Riddle | Link | Stop | End | Assert | Note | Picture | Cue
    | Do | Ask | Each | Scene | Expire | Depart
)  # fmt: skip
Block = tuple[Statement, ...]


# The board


@node
class Space:
    """The cells that share a letter, with their markers. On a travel map, its id is a page's."""

    id: str
    letter: str
    markers: tuple[str, ...]
    at: Place
    title: str = ""
    outline: tuple[int, ...] = ()
    """On a map of polygons: x and y of each corner in turn, on the map's canvas."""
    label_point: tuple[int, ...] = ()
    """With an `outline`: x and y of a point well inside it."""
    terrain: str = ""
    """What it looks like, such as `water`. It has no rules."""


@node
class Border:
    """What lies between two spaces, at the start of a visit.

    One of the book's `own` kind, which is a card, is also of the `kind` that it is like, and its spaces needn't touch.
    """

    one: str
    other: str
    kind: str
    at: Place
    own: str = ""
    one_way: bool = False


@node
class Sight:
    """The spaces that can be seen from one, with the borders as drawn."""

    space: str
    sees: tuple[str, ...]


@node
class Sightline:
    """A straight line between two spaces of a map of polygons, through the spaces of the borders that it crosses."""

    one: str
    other: str
    crosses: tuple[int, ...]
    """Positions in the map's `borders`."""


@node
class Map:
    """A grid of letters, in which `.` is nothing. On a map of polygons, the grid is only a rough likeness of them."""

    id: str
    title: str | None
    cells: tuple[tuple[str, ...], ...]
    spaces: tuple[Space, ...]
    borders: tuple[Border, ...]
    sight: tuple[Sight, ...]
    at: Place
    canvas: tuple[int, ...] = ()
    """On a map of polygons: the width and the height that they are drawn on, with y downward."""
    art: str = ""
    """The path of a picture that fills the canvas, or the grid."""
    palette: str = ""
    sightlines: tuple[Sightline, ...] = ()
    """On a map of polygons: two spaces see each other while nothing blocks one of their lines."""
    art_at: Place | None = None


@node
class Trigger:
    """An ordinary card's trigger. `header` is the whole `on` line. The table runs these, not the story.

    Any `parts` are read in place of an action's label.
    """

    header: Phrase
    per: Lifetime | None
    body: Block
    at: Place
    parts: LabelParts = ()


@node
class Feature:
    """A property or a standing rule, with what stands under it."""

    phrase: Phrase
    body: Block = ()
    features: tuple[Feature, ...] = ()
    triggers: tuple[Trigger, ...] = ()


@node
class Card:
    """Any kind of card. A demon's `code` has 7 digits, and is on its clues too."""

    kind: str
    id: str
    title: str
    text: Block
    features: tuple[Feature, ...]
    triggers: tuple[Trigger, ...]
    at: Place
    code: str | None = None

    def having(self, property: Row) -> list[Feature]:
        return [feature for feature in self.features if feature.phrase.row is property]

    def its(self, property: Row) -> Phrase | None:
        return next((feature.phrase for feature in self.having(property)), None)


@node
class Board:
    """What the table needs. `table_keeps` lists the variables that the story only asks about and words."""

    settings: tuple[Argument, ...]
    cards: tuple[Card, ...]
    travel: tuple[Map, ...]
    table_keeps: tuple[str, ...]
    secrets: tuple[str, ...]
    packs: tuple[str, ...]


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
    """A page's entries, and the actions that its table offers.

    `arrival` runs ahead of the first entry of a visit, and the entry `upkeep` before each return to the table.
    Any `parts` are read in place of the title, with the values as they are once the last visit has expired.
    """

    id: str
    number: int
    title: str | None
    entries: tuple[Entry, ...]
    actions: tuple[Offer, ...]
    at: Place
    defers: bool = False
    arrival: Block = ()
    upkeep: str | None = None
    map: Map | None = None
    features: tuple[Phrase, ...] = ()
    parts: LabelParts = ()


@node
class Promise:
    """`promise never` with its condition, or `promise winnable` with none. Play ignores it."""

    never: Condition | None
    at: Place


@record
class Rename:
    """A former id, for saves, and today's. In both, the owning page or card has the name that it has today.

    A `value` is one of the `state` that is named here.
    """

    kind: Literal["page", "entry", "space", "variable", "card", "value"]
    old: str
    new: str
    state: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Book:
    """A compiled Adventure Book. A page's own variable has the id `page.name`."""

    title: str
    rules: str
    start: str
    variables: tuple[Variable, ...]
    shared: tuple[Entry, ...]
    pages: tuple[Page, ...]
    promises: tuple[Promise, ...]
    board: Board | None = None
    renames: tuple[Rename, ...] = ()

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

    @cached_property
    def secrets(self) -> frozenset[str]:
        """The ids of the variables that players mustn't see: the writer's own, and the game's."""
        declared = frozenset(variable.id for variable in self.variables if variable.secret)
        return declared.union(self.board.secrets if self.board else ())

    @cached_property
    def space_titles(self) -> dict[str, str]:
        """By id, for the spaces that have one."""
        return {each.id: each.title for page in self.pages if page.map for each in page.map.spaces if each.title}

    @cached_property
    def written_entries(self) -> list[Entry]:
        return [entry for entry in self.entry_by_id.values() if not entry.at.made]

    @cached_property
    def card_by_id(self) -> dict[str, Card]:
        return {card.id: card for card in self.board.cards} if self.board else {}

    def needs_the_table(self, value: Value) -> bool:
        if isinstance(value, Count):
            return self.board is not None and value.variable in self.board.table_keeps
        if isinstance(value, Sum):
            return any(map(self.needs_the_table, value.terms))
        return isinstance(value, Phrase) or (not isinstance(value, Number) and self.needs_the_table(value.value))

    def __repr__(self) -> str:
        return f"<Book {self.title!r}>"

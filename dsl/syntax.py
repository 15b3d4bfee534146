"""The syntax tree: an outline of parsed lines.

A line's `head` knows columns but not its line number, so equal lines share one parse.
"""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

Span = tuple[int, int]
"""The first column, from 1, and the column just past the last."""
Lifetime = Literal["turn", "visit", "comazone", "game", "campaign"]
Result = Literal["win", "loss"]
Comparator = Literal["==", "!=", "<", "<=", ">", ">="]

new = tuple.__new__
"""`new(Word, (text, span))` is `Word(text, span)` in half the time, for what is made for every line or word."""


class Word(NamedTuple):
    """A name, or a label without its quotes."""

    text: str
    span: Span


class Number(NamedTuple):
    value: int
    span: Span


class Point(NamedTuple):
    x: int
    y: int
    span: Span


class Reference(NamedTuple):
    page: Word | None
    name: Word
    span: Span


class Phrase(NamedTuple):
    """A use of one row of the board's vocabulary: a whole line, or a part of one."""

    row: str
    filled: tuple[tuple[str, Any], ...]
    """Each slot's word, number, expression, phrase, or tuple of them in a `Several`."""
    text: str
    span: Span

    def get(self, slot: str) -> Any:
        return next((value for name, value in self.filled if name == slot), None)


class Several(NamedTuple):
    items: tuple[Any, ...]


class Cells(NamedTuple):
    """One row of a map's grid."""

    letters: tuple[Word, ...]


class Template(NamedTuple):
    """A line of a named rule, which can't be parsed until its blanks are filled."""

    text: str
    """Without its indentation."""
    after_blank: bool


# Conditions and values


class Has(NamedTuple):
    item: Reference
    span: Span


class Seen(NamedTuple):
    entry: Reference
    span: Span


class FirstTime(NamedTuple):
    span: Span


class Not(NamedTuple):
    operand: Expression
    span: Span


class Junction(NamedTuple):
    word: Literal["and", "or"]
    operands: tuple[Expression, ...]
    span: Span


class Compare(NamedTuple):
    comparator: Comparator
    left: Expression
    right: Expression
    span: Span


class Sum(NamedTuple):
    signs: tuple[int, ...]
    operands: tuple[Expression, ...]
    span: Span


class Product(NamedTuple):
    left: Expression
    right: Expression
    span: Span


class Half(NamedTuple):
    operand: Expression
    rounded: Literal["up", "down"]
    span: Span


Expression = Number | Reference | Has | Seen | FirstTime | Not | Junction | Compare | Sum | Product | Half | Phrase


# Prose


class Shown(NamedTuple):
    """`{coins}`"""

    line: int
    variable: Reference


class Alternative(NamedTuple):
    """One arm of `{if lit: bright | dark}`."""

    line: int
    span: Span
    parts: tuple[Part, ...]


class Conditional(NamedTuple):
    condition: Expression
    then: Alternative
    otherwise: Alternative | None


class Styled(NamedTuple):
    style: Literal["emphasis", "strong"]
    parts: tuple[Part, ...]


Part = str | Shown | Conditional | Styled
"""In plain text, `\\n` is a line break."""


class Paragraph(NamedTuple):
    parts: tuple[Part, ...]
    last_line: int


# Declarations


class Header(NamedTuple):
    title: Word


class Rules(NamedTuple):
    name: Word


class Start(NamedTuple):
    target: Reference


class Attributes(NamedTuple):
    names: tuple[Word, ...]


class Flag(NamedTuple):
    name: Word
    title: Word | None
    lasts: Lifetime | None
    secret: bool


class Counter(NamedTuple):
    name: Word
    title: Word | None
    low: Number
    high: Number
    starts: Number | None
    lasts: Lifetime | None
    secret: bool


class State(NamedTuple):
    name: Word
    title: Word | None
    values: tuple[Word, ...]
    value_titles: tuple[Word | None, ...]
    lasts: Lifetime | None
    secret: bool


class Item(NamedTuple):
    name: Word
    title: Word | None


class Page(NamedTuple):
    name: Word
    title: Word | None


class Entry(NamedTuple):
    name: Word


class Promise(NamedTuple):
    never: Expression | None
    """None for `promise winnable`."""


class Path(NamedTuple):
    """A name after those of its owners, as in `quay.gate.shut`."""

    words: tuple[Word, ...]
    span: Span


class Renamed(NamedTuple):
    kind: Literal["page", "entry", "space", "variable", "card", "value"]
    old: Path
    new: Path


class Allow(NamedTuple):
    code: Word
    reason: Word


# Arms


class Cost(NamedTuple):
    amount: Number
    counter: Word


class Modifiers(NamedTuple):
    cost: Cost | None
    frequency: Lifetime | Literal["repeat"] | None
    condition: Expression | None


class Action(NamedTuple):
    label: Word
    modifiers: Modifiers


class Option(NamedTuple):
    label: Word
    modifiers: Modifiers


class Otherwise(NamedTuple):
    pass


class Outcome(NamedTuple):
    passed: bool


class Totals(NamedTuple):
    low: Number
    high: Number | None


class Answer(NamedTuple):
    text: Word


# Statements


class Set(NamedTuple):
    """Dice are a `Reference` here, since `d6` can be a name too."""

    name: Word
    value: Expression | None
    at_random: bool = False


class Clear(NamedTuple):
    name: Word


class Adjust(NamedTuple):
    verb: Literal["raise", "lower"]
    name: Word
    amount: Expression | None


class Transfer(NamedTuple):
    verb: Literal["gain", "lose"]
    name: Word


class If(NamedTuple):
    condition: Expression


class Else(NamedTuple):
    condition: Expression | None


class Choose(NamedTuple):
    pass


class Test(NamedTuple):
    opposed: bool
    attribute: Word
    difficulty: Expression


class Roll(NamedTuple):
    dice: Word


class Riddle(NamedTuple):
    prompt: Word


class Link(NamedTuple):
    verb: Literal["goto", "read", "turn"]
    target: Reference


class Stop(NamedTuple):
    pass


class End(NamedTuple):
    result: Result | None
    title: Word | None


class Assert(NamedTuple):
    condition: Expression


class Note(NamedTuple):
    text: Word


class Picture(NamedTuple):
    path: Word
    description: Word


class Cue(NamedTuple):
    name: Word


# Walkthroughs


class Walkthrough(NamedTuple):
    title: Word


class Move(NamedTuple):
    verb: Literal["choose", "do", "answer", "roll", "pass", "fail"]
    value: Word | Number | None


class Expect(NamedTuple):
    condition: Expression


class ExpectText(NamedTuple):
    text: Word


class ExpectAt(NamedTuple):
    page: Word


class ExpectEnd(NamedTuple):
    result: Result | None
    title: Word | None


class Broken(NamedTuple):
    """A line with a syntax error, already reported."""

    keyword: str
    """The command that the writer most likely meant, or nothing."""
    words: tuple[str, ...]
    """Whatever the line may have declared, so that uses of it aren't reported as well."""


Variable = Flag | Counter | State | Item
Head = (
    Header | Rules | Start | Attributes | Variable | Page | Entry | Promise | Renamed | Allow
    | Action | Option | Otherwise | Outcome | Totals | Answer
    | Paragraph | Set | Clear | Adjust | Transfer | If | Else | Choose | Test | Roll | Riddle
    | Link | Stop | End | Assert | Note | Picture | Cue
    | Walkthrough | Move | Expect | ExpectText | ExpectAt | ExpectEnd | Phrase | Cells | Template | Broken
)  # fmt: skip


class Node(NamedTuple):
    """A line and the block under it. A statement after a colon is a block of one."""

    line: int
    span: Span
    head: Head
    children: tuple[Node, ...]

    @property
    def last_line(self) -> int:
        if self.children:
            return self.children[-1].last_line
        return self.head.last_line if isinstance(self.head, Paragraph) else self.line


class File(NamedTuple):
    name: str
    nodes: tuple[Node, ...]
    whole: bool
    """False when part of the file couldn't be read at all, so what it declares is unknown."""


def shifted(node: Node, lines: int) -> Node:
    """The node as it would be parsed `lines` further down."""
    head = node.head
    if isinstance(head, Paragraph):
        head = Paragraph(_shifted_parts(head.parts, lines), head.last_line + lines)
    return Node(node.line + lines, node.span, head, tuple([shifted(child, lines) for child in node.children]))


def _shifted_parts(parts: tuple[Part, ...], lines: int) -> tuple[Part, ...]:
    def arm(old: Alternative) -> Alternative:
        return Alternative(old.line + lines, old.span, _shifted_parts(old.parts, lines))

    def part(old: Shown | Conditional | Styled) -> Part:
        if isinstance(old, Shown):
            return Shown(old.line + lines, old.variable)
        if isinstance(old, Styled):
            return Styled(old.style, _shifted_parts(old.parts, lines))
        return Conditional(old.condition, arm(old.then), old.otherwise and arm(old.otherwise))

    return tuple([old if isinstance(old, str) else part(old) for old in parts])

"""What a game tells a frontend: events, and then one question."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, ClassVar, Literal

from bookc.runtime.model.book import Cost, Place, Result
from bookc.runtime.model.records import record


@record
class Run:
    """A stretch of a paragraph in one style."""

    text: str
    emphasis: bool = False
    strong: bool = False


@record
class PageOpened:
    type: ClassVar = "page"
    page: str
    title: str | None


@record
class EntryBegun:
    type: ClassVar = "entry"
    entry: str


@record
class Paragraph:
    type: ClassVar = "prose"
    text: str
    runs: tuple[Run, ...]


@record
class Direction:
    type: ClassVar = "note"
    text: str


@record
class Effect:
    """Something for the players to do at the table."""

    type: ClassVar = "effect"
    row: str
    text: str


@record
class Image:
    type: ClassVar = "picture"
    path: str
    description: str


@record
class Signal:
    type: ClassVar = "cue"
    name: str


@record
class Changed:
    type: ClassVar = "changed"
    variable: str
    value: bool | int | str


@record
class Rolled:
    """The game rolled for the players."""

    type: ClassVar = "rolled"
    faces: tuple[int, ...]
    total: int


@record
class Ending:
    type: ClassVar = "end"
    result: Result | None
    title: str | None
    goes_on: bool = False
    """It ended one game of a campaign, and a question follows."""


@record
class Stuck:
    """Play can't go on, through a fault in the book."""

    type: ClassVar = "stuck"
    reason: Literal["dead-end", "loop"]
    message: str
    at: Place


Event = PageOpened | EntryBegun | Paragraph | Direction | Effect | Image | Signal | Changed | Rolled | Ending | Stuck


@record
class Question:
    type: ClassVar = "question"
    kind: Literal["choose", "action", "test", "roll", "riddle", "table", "setup", "draw"]
    id: str
    """Names the question in a way that survives most edits to the book."""
    prompt: str
    answers: tuple[str, ...] | tuple[int, ...]
    """Every legal answer: labels, `pass` and `fail`, or totals. A riddle takes any text and lists none."""
    costs: tuple[Cost | None, ...] = ()
    """For `choose` and `action`, what each answer costs."""
    happenings: tuple[str, ...] = ()
    """At the table of a board book, each answer in words."""
    reports: tuple[bool, ...] = ()
    """There too, whether each answer reports an event, rather than taking an action."""
    last_resorts: tuple[bool, ...] = ()
    """There too, whether each answer is one that the rules allow or impose, such as a totem or a loss."""


def ending_in(events: Sequence[object]) -> Ending | None:
    return next((event for event in reversed(events) if isinstance(event, Ending)), None)


def stuck_in(events: Sequence[object]) -> Stuck | None:
    return next((event for event in events[-1:] if isinstance(event, Stuck)), None)


def as_json(message: Event | Question) -> dict[str, Any]:
    return {"type": message.type, **asdict(message)}

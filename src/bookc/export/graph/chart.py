"""A book as its writer thinks of it: pages, what is on them, and the ways between. Every format draws this."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bookc.dsl.diagnostic import Diagnostic, Location

Kind = Literal["page", "entry", "action", "trigger", "table", "frame", "win", "loss", "end"]
Verb = Literal["goto", "read", "turn", "end", "offer", "rules"]
Mark = Literal["dead", "dead-end", "soft-lock", "error", "warning", "undecided"]

ENDINGS = ("win", "loss", "end")
MARK_WORDS: dict[Mark, str] = {
    "soft-lock": "soft-lock",
    "dead-end": "dead end",
    "dead": "never reached",
    "error": "error",
    "warning": "warning",
    "undecided": "undecided",
}
"""Gravest first."""


class StyledText(NamedTuple):
    text: str
    style: str
    """Any of `emphasis`, `strong` and `code`, parted by spaces."""


class ChartPassage(NamedTuple):
    under: str
    """The arms that it stands in."""
    runs: list[StyledText]


@dataclass(eq=False)
class ChartNode:
    """A page, or something on one. Pages have ids of their own, which other nodes may share."""

    id: str
    kind: Kind
    title: str
    page: str | None = None
    at: Location | None = None
    caption: str = ""
    passages: list[ChartPassage] = field(default_factory=list)
    marks: set[Mark] = field(default_factory=set)
    problems: list[int] = field(default_factory=list)
    """Indexes of the chart's `problems`."""

    @property
    def ordered_marks(self) -> list[Mark]:
        return [mark for mark in MARK_WORDS if mark in self.marks]


@dataclass(eq=False)
class ChartEdge:
    """One way from a node to another."""

    source: ChartNode
    target: ChartNode
    verb: Verb
    label: str = ""
    arms: tuple[Location, ...] = ()
    """Where each arm on the way was written."""
    dead: bool = False
    locks: bool = False
    """It is on the far side of a soft-lock's point of no return."""

    @property
    def outer_label(self) -> str:
        """For when its page is closed, so that the action it starts from can't be seen."""
        named = self.source.title if self.source.kind in ("action", "trigger") else ""
        return joined(named, self.label)


@dataclass(eq=False)
class Chart:
    title: str
    start: ChartNode
    pages: dict[str, ChartNode]
    nodes: list[ChartNode]
    edges: list[ChartEdge]
    proof: str = "skipped"
    verdict: str = ""
    """A sentence on how far the marks can be trusted."""
    problems: list[Diagnostic] = field(default_factory=list)


def joined(*labels: str) -> str:
    return " › ".join(filter(None, labels))

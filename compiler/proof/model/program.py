"""A book as a transition system: points and guarded edges, with the reachability claims to be decided about it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from bookc.compiler.proof.model.terms import Effect, StateSlot, Term
from bookc.runtime.model.book import Place

WON, ENDED, STUCK = 0, 1, 2
"""The three points where play stops: a winning ending, any other ending, and a dead end."""


class MoveLabel(NamedTuple):
    kind: str
    answer: str | int
    at: Place
    """The arm that the answer leads to, or its statement if no arm is written."""
    about: str = ""
    """The question that an answer from the table is to."""


@dataclass(slots=True, eq=False)
class Edge:
    """At any point in any state, either one silent edge is open, or some edges with moves are."""

    source: int
    target: int
    guard: Term
    effects: tuple[Effect, ...]
    move: MoveLabel | None
    first_taken: int = 0
    """When a walk first took it; 0 if none has."""


class StateSet(Protocol):
    """A condition that has no term, such as "can no longer finish"."""

    def satisfiable(self) -> bool: ...


Goal = tuple[int, Term | StateSet]
"""Being at a point while a condition holds."""


class Trace(NamedTuple):
    """A real playthrough, by its last step."""

    point: int
    state: int
    edge: Edge | None
    before: "Trace | None"

    def steps(self) -> list["Trace"]:
        steps, step = list[Trace](), self
        while step.before is not None:
            steps.append(step)
            step = step.before
        return [step, *reversed(steps)]


Kind = Literal["entry", "arm", "skip", "dead-end", "assert", "never", "winnable", "soft-lock", "probe", "lemma"]


@dataclass(slots=True, eq=False)
class Claim:
    """That some playthrough meets one of these goals. An entry read from several places has a goal in each."""

    kind: Kind
    about: object
    goals: list[Goal] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    """Those that can't be taken if the claim is false."""
    considered: list[tuple[int, Term]] = field(default_factory=list)
    """For an arm: the goals as they would be without its own condition."""
    shown_by: Trace | None = None
    refuted: bool = False
    settled_by: str = ""
    """The method that showed or refuted it, by its name in the schedule."""
    is_watched: bool = False

    @property
    def is_open(self) -> bool:
        return self.shown_by is None and not self.refuted


@dataclass(eq=False)
class Program:
    slots: list[StateSlot] = field(default_factory=list)
    edges_from: list[list[Edge]] = field(default_factory=lambda: [[], [], []])
    start: int = 0
    claims: dict[tuple[Kind, object], Claim] = field(default_factory=dict)
    waits: list[tuple[int, Term]] = field(default_factory=list)
    """Each point where play may wait, and when it does."""
    arrivals: set[int] = field(default_factory=set)
    """The points just before a new visit resets what lasts a visit, or that only choose among such points."""
    ties: list[set[int]] = field(default_factory=list)
    """Slots that one arm uses together, and that had best be neighbours in a decision diagram."""

    is_campaign: bool = False
    """It is a board book's, and is proved in parts. Each of its games begins at the start."""
    last_resorts: set[Edge] = field(default_factory=set)
    """Edges that play may take, but that count as no way out."""
    rounds: set[int] = field(default_factory=set)
    """The points at which an `each` asks whether to go round again."""

    def new_point(self) -> int:
        self.edges_from.append([])
        return len(self.edges_from) - 1

    def claim(self, kind: Kind, about: object) -> Claim:
        found = self.claims.get((kind, about))
        if found is None:
            found = self.claims[kind, about] = Claim(kind, about)
        return found

"""Symbolic steps: a guard and an assignment. Each remembers how it was made, so that it can be played edge by edge."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bookc.compiler.proof.bdd.state_space import Assignment, States, StateSpace
from bookc.compiler.proof.model.program import Edge, Trace

_ANSWERS_KEPT = 256


class SymbolicStep(NamedTuple):
    source: int
    target: int
    guard: States
    change: Assignment
    recipe: "Recipe"
    rank: int
    """When walks first took it. Searching backwards goes fastest through the latest first."""


class IncomingSteps(NamedTuple):
    """The steps into one vertex, the latest first."""

    from_elsewhere: list[SymbolicStep]
    repeating: list[SymbolicStep]
    one_shot: list[SymbolicStep]
    """Those that come straight back, having shut their own guard."""
    changing: dict[int, list[int]]
    """The answers of `one_shots_changing`, which a fixpoint asks for again after each step."""

    def one_shots_changing(self, bits: int) -> list[int]:
        """By their places in `one_shot`."""
        if bits not in self.changing:
            if len(self.changing) == _ANSWERS_KEPT:
                self.changing.clear()
            self.changing[bits] = [index for index, step in enumerate(self.one_shot) if step.change.mask & bits]
        return self.changing[bits]


@dataclass(eq=False)
class Region:
    """Vertices that players can walk between freely, merged into one."""

    members: set[int]
    paths: dict[int, list[SymbolicStep]] = field(default_factory=dict)
    """The free steps, by source."""

    def route(self, source: int, target: int) -> list["Recipe"]:
        came_by: dict[int, SymbolicStep | None] = {source: None}
        queue = deque([source])
        while target not in came_by:
            for step in self.paths[queue.popleft()]:
                if step.target not in came_by:
                    came_by[step.target] = step
                    queue.append(step.target)
        route = []
        while last := came_by[target]:
            route.append(last.recipe)
            target = last.source
        return route[::-1]


class InTurn(NamedTuple):
    first: "Recipe"
    second: "Recipe"


class Whichever(NamedTuple):
    guard: States
    if_so: "Recipe"
    if_not: "Recipe"


class Cross(NamedTuple):
    """Walk through a region to one of its members."""

    region: Region
    member: int


class Enter(NamedTuple):
    region: Region
    member: int


Recipe = Edge | InTurn | Whichever | Cross | Enter | None


def edges_in(recipe: Recipe) -> Iterator[Edge]:
    """Apart from the walks through a region."""
    pending = [recipe]
    while pending:
        part = pending.pop()
        if isinstance(part, Edge):
            yield part
        elif isinstance(part, InTurn):
            pending += [part.second, part.first]
        elif isinstance(part, Whichever):
            pending += [part.if_not, part.if_so]


def play_out(space: StateSpace, trace: Trace, steps: list[SymbolicStep], positions: dict[Region, int]) -> Trace:
    """Extends a playthrough along some steps. `positions` says where it stands in the regions that hold it."""
    pending = [step.recipe for step in reversed(steps)]
    while pending:
        space.budget.spend(2)
        recipe = pending.pop()
        if isinstance(recipe, Edge):
            assert recipe.source == trace.point and space.layout.is_open(recipe, trace.state)
            trace = space.layout.extended(trace, recipe)
        elif isinstance(recipe, InTurn):
            pending += [recipe.second, recipe.first]
        elif isinstance(recipe, Whichever):
            pending.append(recipe.if_so if space.contains(recipe.guard, trace.state) else recipe.if_not)
        elif isinstance(recipe, Cross):
            space.budget.spend(len(recipe.region.paths))
            pending += reversed(recipe.region.route(positions[recipe.region], recipe.member))
        elif isinstance(recipe, Enter):
            positions[recipe.region] = recipe.member
    return trace

"""Backward reachability with abstraction refinement (CEGAR): finds a way to some states, or proves there is none.

The search runs backwards, at first seeing only the variables that those states are told by. If even then it never
meets a state that walks have been in, they are unreachable. If it does, the way is tried for real, and each guard
that turns out to be shut brings its variables into view.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from itertools import count
from typing import Generic, Literal, NamedTuple, TypeVar

from bookc.compiler.proof.bdd.backward import Abstraction, BackwardFixpoint
from bookc.compiler.proof.bdd.state_space import States, bits_in
from bookc.compiler.proof.bdd.step_graph import StepGraph, UnreducedGraph
from bookc.compiler.proof.bdd.symbolic_steps import SymbolicStep
from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.model.playthroughs import Playthroughs
from bookc.compiler.proof.model.program import Claim, Trace
from bookc.compiler.proof.refute.batches import batches, named_by, targets_for
from bookc.compiler.proof.refute.refutation import refute

_KNOWN_AT_A_VERTEX = 8

_Graph = TypeVar("_Graph", bound=StepGraph, covariant=True)


class _Ring(NamedTuple):
    """A set that a vertex has had, with the step that made it grow, and when."""

    states: States
    step: SymbolicStep
    time: int


_Rings = Mapping[int, list[_Ring]]


class StepPath(NamedTuple):
    origin: Trace
    steps: list[SymbolicStep]


def search_unreduced(context: ProofContext, claims: list[Claim], work_of_each: int) -> None:
    """Stops at the first question that proves hard, since the program must then be reduced anyway.

    `work_of_each` is for each edge of the program, and is about what reducing it would cost.
    """
    allowance, targets = work_of_each * context.flow.edge_count, targets_for(claims)
    goals = {target: claim.goals for claim, target in targets.items()}
    search = CegarSearch(UnreducedGraph(context.flow, context.space, goals, context.dead_edges), context.playthroughs)
    for batch in batches(context, targets, search.graph):
        with context.budget.at_most_work(allowance):
            _settle(context, search, batch, targets)
        if any(claim.is_open for claim in batch):
            return


def search_reduced(context: ProofContext, claims: list[Claim], refinements: int = 0) -> None:
    """With `refinements`, gives up after that many."""
    _settle(
        context, context.shared(_on_the_reduced_graph, per_graph=True), claims, context.reduced.targets, refinements
    )


def _on_the_reduced_graph(context: ProofContext) -> "CegarSearch[StepGraph]":
    return CegarSearch(context.reduced.graph, context.playthroughs)


def _settle(
    context: ProofContext,
    search: "CegarSearch[StepGraph]",
    batch: list[Claim],
    targets: Mapping[Claim, int],
    rounds: int = 0,
) -> None:
    named = named_by(search.graph, targets[batch[0]])
    while batch := [claim for claim in batch if claim.is_open]:
        way = search.find({targets[claim]: context.space.true for claim in batch}, named, rounds)
        if way == "unsure":
            break
        if way == "none":
            refute(context, batch)
        else:
            context.playthroughs.adopt(search.graph.played(*way), since=way.origin)
            assert not all(claim.is_open for claim in batch)


class CegarSearch(Generic[_Graph]):
    def __init__(self, graph: _Graph, playthroughs: Playthroughs) -> None:
        self.graph, self.space, self.playthroughs = graph, graph.space, playthroughs
        self._known: dict[int, list[Trace]] = defaultdict(list)
        self._taken_in = 0
        self._outside: dict[States, set[int]] = defaultdict(set)

    def find(self, seeds: Mapping[int, States], visible: int, rounds: int = 0) -> StepPath | Literal["none", "unsure"]:
        """`visible` must hold the bits of the seeds. With `rounds`, gives up after that many refinements."""
        self._take_in_discoveries()
        for attempt in count(1):
            visible = self.closed(visible)
            met = self._meet(BackwardFixpoint(self.graph, seeds, Abstraction(visible)))
            if met is None:
                return "none"
            steps, shut = self._follow(*met, seeds)
            if not shut:
                return StepPath(met[0], steps)
            if attempt == rounds:
                break
            assert shut & ~visible
            visible |= shut
        return "unsure"

    def closed(self, mask: int) -> int:
        """With the rest of each slot, and all that those are worked out from."""
        layout, closed = self.space.layout, 0
        while added := layout.mask({layout.slot_of_bit[bit] for bit in bits_in(mask & ~closed)}):
            closed |= added
            for bit in bits_in(added):
                mask |= self.graph.copied_from[bit]
        return closed

    def _take_in_discoveries(self) -> None:
        for trace in self.playthroughs.discoveries[self._taken_in :]:
            if (vertex := self.graph.vertex_of(trace.point)) is not None:
                kept = self._known[vertex]
                # The first stays, as at the start's vertex it is the start itself.
                if len(kept) == _KNOWN_AT_A_VERTEX:
                    del kept[1]
                kept.append(trace)
        self._taken_in = len(self.playthroughs.discoveries)

    def _meet(self, backward: BackwardFixpoint) -> tuple[Trace, _Rings] | None:
        rings = defaultdict(list)
        self._outside.clear()
        for vertex, states in backward.sets.items():
            if trace := self._known_in(vertex, states, backward.bits[vertex], with_crowd=True):
                return trace, {}
        for time, step in enumerate(backward.growth()):
            states = backward.sets[step.source]
            rings[step.source].append(_Ring(states, step, time))
            # A crowd is handed on too, so where the set is unchanged it has mostly been tried.
            changed = step.source == step.target or states != backward.sets[step.target]
            if trace := self._known_in(step.source, states, backward.bits[step.source], with_crowd=changed):
                return trace, rings
        return None

    def _known_in(self, vertex: int, states: States, bits: int, with_crowd: bool) -> Trace | None:
        """Whether a state is among `states` depends only on `bits`, so each setting of those is tried once."""
        known = [
            *reversed(self._known.get(vertex, ())),
            *(self.playthroughs.crowds.get(vertex, ()) if with_crowd else ()),
        ]
        settings = {trace.state & bits for trace in known}
        # Along a story, one set is handed on from point to point, and meets the same settings at each.
        outside = self._outside[states]
        settings -= outside
        self.space.budget.spend(2 + len(known) // 4 + 2 * len(settings))
        inside = {setting for setting in settings if self.space.contains(states, setting)}
        outside |= settings - inside
        return next(trace for trace in known if trace.state & bits in inside) if inside else None

    def _follow(self, trace: Trace, rings: _Rings, seeds: Mapping[int, States]) -> tuple[list[SymbolicStep], int]:
        """The steps to a seed, pushing through shut guards, and the bits that kept those shut."""
        space, state, steps, shut = self.space, trace.state, list[SymbolicStep](), 0
        vertex = self.graph.vertex_of(trace.point)
        assert vertex is not None
        while vertex not in seeds or not space.contains(seeds[vertex], state):
            space.budget.spend(30)
            ring = self._first_ring(rings, vertex, state)
            assert ring is not None
            step = ring.step
            if not space.contains(step.guard, state):
                step = self._way_round(rings, ring, state) or step
                shut |= space.deciding_bits(step.guard, state) if step is ring.step else 0
            steps.append(step)
            vertex, state = step.target, step.change.applied(state)
        return steps, shut

    def _way_round(self, rings: _Rings, shut: _Ring, state: int) -> SymbolicStep | None:
        """An open step that also leads to an earlier ring, so that the shut guard needn't come into view."""
        for step in self.graph.leaving(shut.step.source):
            self.space.budget.spend(4)
            if step.target != step.source and step.target in rings and self.space.contains(step.guard, state):
                ring = self._first_ring(rings, step.target, step.change.applied(state))
                if ring and ring.time < shut.time:
                    return step
        return None

    def _first_ring(self, rings: _Rings, vertex: int, state: int) -> _Ring | None:
        index = bisect_left(rings[vertex], True, key=lambda ring: self.space.contains(ring.states, state))
        return rings[vertex][index] if index < len(rings[vertex]) else None

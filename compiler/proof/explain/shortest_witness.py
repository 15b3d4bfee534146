"""Makes the playthrough that shows a claim as short as the budget allows."""

from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.model.program import Claim, MoveLabel, Trace
from bookc.compiler.proof.model.terms import Term

if TYPE_CHECKING:
    from bookc.compiler.proof.bdd.state_space import States

_ONE_WITNESS = 0.01
_LEAST_FOR_A_WITNESS = 0.001
_DEEPEST_SEARCH = 300
"""The search for a shortest witness would only use up its share on a fault that lies more moves in than this."""


def moves_of(trace: Trace) -> list[MoveLabel]:
    return [step.edge.move for step in trace.steps() if step.edge and step.edge.move]


class Witnesses:
    def __init__(self, context: ProofContext) -> None:
        self.context, self.program, self.layout, self.budget = context, context.program, context.layout, context.budget
        self._edges_into = context.flow.edges_into
        self._share = _ONE_WITNESS

    def best(self, claim: Claim) -> Trace:
        assert claim.shown_by is not None
        best = claim.shown_by
        # However many faults there are, none is left with a raw walk for its witness.
        with self.budget.extra(_ONE_WITNESS), self.budget.at_most(_ONE_WITNESS):
            # A walk may have met the claim's goal long before anything was watching for it.
            first = self.context.first_to_show(claim, best)
            assert first is not None
            best = self._without_detours(first, claim)
        with self.budget.at_most(self._share):
            return self._shortest(claim, fewer_than=len(moves_of(best))) or best
        # A book in which one such search is too costly mostly has many.
        self._share = max(self._share / 2, _LEAST_FOR_A_WITNESS)
        return best

    def _without_detours(self, trace: Trace, claim: Claim) -> Trace:
        """Cuts every loop that leaves alone whatever the rest of the way depends on."""
        layout, steps, visits = self.layout, trace.steps(), defaultdict(list)
        for index, step in enumerate(steps):
            visits[step.point].append(index)
        goal = next(c for point, c in claim.goals if point == trace.point and self.context.holds(c, trace.state))
        if isinstance(goal, Term):
            needed = layout.mask(goal.slots)
        else:
            needed = self.context.space.deciding_bits(self.context.space.condition(goal), trace.state)
        kept, here = [], trace
        while True:
            self.budget.spend(5 + len(visits[here.point]) // 4)
            here = next(steps[index] for index in visits[here.point] if not (steps[index].state ^ here.state) & needed)
            if here.edge is None or here.before is None:
                break
            kept.append(here.edge)
            for slot, value in reversed(here.edge.effects):
                if needed & layout.mask([slot]):
                    needed = needed & ~layout.mask([slot]) | layout.mask(value.slots)
            needed |= layout.mask(here.edge.guard.slots)
            here = here.before
        for edge in reversed(kept):
            here = layout.extended(here, edge)
        return here

    @cached_property
    def _near(self) -> set[int]:
        return self.context.flow.within_moves(_DEEPEST_SEARCH)

    def _shortest(self, claim: Claim, fewer_than: int) -> Trace | None:
        """Breadth first and backwards: layer n holds the states that are exactly n moves from the goal."""
        if fewer_than == 0 or self._near.isdisjoint(point for point, _ in claim.goals):
            return None
        space, origin = self.context.space, self.context.playthroughs.origin
        covered: dict[int, States] = {}
        layers: list[dict[int, States]] = []
        arriving = [(point, space.condition(condition)) for point, condition in claim.goals]
        while len(layers) < fewer_than:
            layer: dict[int, States] = {}
            while arriving:
                point, states = arriving.pop()
                new = states & ~covered.get(point, space.false)
                if new.satisfiable():
                    covered[point], layer[point] = (
                        covered.get(point, space.false) | new,
                        layer.get(point, space.false) | new,
                    )
                    self.budget.spend(space.cost(covered[point]) * (3 + 3 * len(self._edges_into[point])))
                    arriving += [(e.source, space.before(e, new)) for e in self._edges_into[point] if not e.move]
            layers.append(layer)
            if space.contains(layer.get(origin.point, space.false), origin.state):
                return self._descend(claim, layers)
            arriving = [
                (e.source, space.before(e, states))
                for p, states in layer.items()
                for e in self._edges_into[p]
                if e.move
            ]
        return None

    def _descend(self, claim: Claim, layers: list[dict[int, "States"]]) -> Trace:
        space, trace, goals = self.context.space, self.context.playthroughs.origin, defaultdict(list)
        for point, condition in claim.goals:
            goals[point].append(condition)
        while len(layers) > 1 or not any(
            self.context.holds(condition, trace.state) for condition in goals[trace.point]
        ):
            edges = [edge for edge in self.program.edges_from[trace.point] if self.layout.is_open(edge, trace.state)]
            if edges[0].move:
                layers.pop()
            onward = (self.layout.extended(trace, edge) for edge in edges)
            trace = next(step for step in onward if space.contains(layers[-1].get(step.point, space.false), step.state))
        return trace

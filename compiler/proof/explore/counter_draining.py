"""Plays to lose: runs counters down while shunning whatever would refill them, until the state is dead."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from itertools import combinations, islice, product
from random import Random

from bookc.compiler.checks.graph import closure
from bookc.compiler.proof.estimate.counter_effects import SignedCounter
from bookc.compiler.proof.estimate.ground_actions import GroundAction, PlanNode
from bookc.compiler.proof.estimate.numeric_relaxation import PlanningGraph
from bookc.compiler.proof.explore.planner import Planner

_MOST_DRAINED = 3
_MOST_SCHEMES = 40
_GATES_PASSED = ((0, 0), (0, 1), (0.5, 0.5), (0.85, 0.85))
"""The odds of passing a gate that gives nothing back, and one that does.

A game that passes no gate leaves the most to fall short of. One that passes many gets further into the book.
"""


def drained_nodes(planner: Planner) -> Iterator[PlanNode]:
    """Nodes that the estimate finds dead, each just after one that it does not."""
    if (estimate := planner.estimate(planner.start)).reaches_target:
        wanted, scarce = filter(planner.actions.counting.is_wanted, planner.relaxation.tops), planner.scarce(estimate)
        together = (each for size in range(1, _MOST_DRAINED + 1) for each in combinations(scarce, size))
        schemes = [*islice(filter(_are_apart, together), _MOST_SCHEMES), (), *((g,) for g in wanted if g not in scarce)]
        for seed, (gates_passed, drained) in enumerate(product(_GATES_PASSED, schemes)):
            yield from _DrainingPlayer(planner, set(drained), gates_passed, Random(seed)).play(planner.start)


def _are_apart(counters: tuple[SignedCounter, ...]) -> bool:
    return len({counter.slot for counter in counters}) == len(counters)


class _DrainingPlayer:
    def __init__(
        self, planner: Planner, drained: set[SignedCounter], odds: tuple[float, float], chance: Random
    ) -> None:
        self.planner, self.actions, self.drained, self._random = planner, planner.actions, drained, chance
        self._opposed = {SignedCounter(slot, -sign) for slot, sign in drained}
        self._drained_bits = self.actions.graph.space.layout.mask(slot for slot, _ in drained)
        self._spared = {gate for gate in self._gates() if chance.random() >= odds[self._raises(gate)]}
        self._shunned = set(self._spared)
        """Those, and each action that has ended a game or refilled a counter."""

    def play(self, node: PlanNode) -> Iterator[PlanNode]:
        while way := self._onward(node, estimate := self.planner.estimate(node)).since(node):
            is_over = partial(self._is_over, self.drained - estimate.refilled)
            if not is_over(way[-1]):
                node = way[-1]
                continue
            over = bisect_left(way, True, hi=len(way) - 1, key=is_over)
            # If it was an action on the way to another, that one is to blame too.
            blamed = [each.action for each in way[over:] if each.action]
            shunned = {blamed[0], next((action for action in blamed if action.lasting), blamed[-1])}
            if shunned <= self._shunned:
                break
            self._shunned |= shunned
            self._spared -= shunned
            if not self.planner.estimate(way[over]).reaches_target:
                yield way[over]
            node = [node, *way][over]

    def _gates(self) -> list[GroundAction]:
        """The actions that want more of a drained counter, or lie behind a road that does."""
        actions = self.actions
        wanting = set(filter(self._wants_more, actions.all))
        this_side = closure(
            [actions.graph.start_vertex], lambda vertex: [s.target for s in actions.leaving[vertex] if s not in wanting]
        )
        return [
            action for action in actions.all if action.lasting and (action in wanting or action.source not in this_side)
        ]

    def _wants_more(self, action: GroundAction) -> bool:
        guard, when_full = action.step.guard, self.actions.counting.when_full
        tested = (counter for counter in action.counters if counter in self.drained)
        return any((when_full(counter, guard) & ~guard).satisfiable() for counter in tested)

    def _is_over(self, still_scarce: set[SignedCounter], node: PlanNode) -> bool:
        estimate = self.planner.estimate(node)
        return (
            node.vertex == self.planner.target or bool(still_scarce & estimate.refilled) or not estimate.reaches_target
        )

    def _onward(self, start: PlanNode, estimate: PlanningGraph) -> PlanNode:
        """When there is no more to waste, it uses up what the relaxed plan rests on, all but the last gate."""
        if (node := self._spree(start, estimate)) is not start or not estimate.reaches_target:
            return node
        plan, may_change = estimate.plan(), ~self.actions.graph.lasting
        gates = [place for place, action in enumerate(plan) if action in self._spared]
        for action in plan[: max(gates, default=0)]:
            allowed = action.lasting & ~start.state and (action in self._spared or action not in self._shunned)
            if allowed and (onward := self.actions.take(action, start, may_change)):
                self._shunned.discard(action)
                self._spared.discard(action)
                return onward
        return start

    def _spree(self, start: PlanNode, estimate: PlanningGraph) -> PlanNode:
        """All that is at hand, gains before losses. Only once that has run out does it turn the counters down."""
        node, free = start, self.planner.free_bits(estimate) & ~self._drained_bits
        allowed = set(estimate.at_hand) - self._shunned
        at_hand = [action for action in self.actions.tour(self._random) if action in allowed]
        for falling in (False, True):
            for action in at_hand:
                if action.lasting & ~node.state and self._lowers(action) == falling:
                    node = self.actions.take(action, node, free) or node
            if node is not start:
                return node
        for action in [*estimate.repeatable, *at_hand]:
            if action not in self._shunned and self._lowers(action):
                while (lower := self.actions.take(action, node, free)) and self._worth(lower) < self._worth(node):
                    node = lower
        return node

    def _worth(self, node: PlanNode) -> int:
        return sum(self.actions.counting.level(counter, node.state) for counter in self.drained)

    def _raises(self, action: GroundAction) -> bool:
        return any(rise.counter in self.drained for rise in action.rises)

    def _lowers(self, action: GroundAction) -> bool:
        return any(rise.counter in self._opposed for rise in action.rises)

"""Heuristic planning in the manner of FF: looks for a way to a target, doing only what a relaxed plan needs."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from random import Random

from bookc.compiler.proof.estimate.counter_effects import SignedCounter
from bookc.compiler.proof.estimate.ground_actions import GroundAction, PlanNode
from bookc.compiler.proof.estimate.numeric_relaxation import NumericRelaxation, PlanningGraph

_WRONG_TURNS = 12


class Planner:
    def __init__(self, relaxation: NumericRelaxation, target: int) -> None:
        self.relaxation, self.actions, self.target = relaxation, relaxation.actions, target
        self.start = PlanNode(self.actions.graph.start_vertex, relaxation.space.layout.start)
        self._random = Random(0)

    def estimate(self, node: PlanNode) -> PlanningGraph:
        return PlanningGraph(self.relaxation, node, self.target)

    def _harmlessly(self, actions: Iterable[GroundAction], node: PlanNode, free: int) -> PlanNode:
        harmless = free | self.actions.per_visit | self.actions.graph.lasting & ~self.actions.shutting
        for action in actions:
            if not action.step.change.mask & ~harmless:
                node = self.actions.take(action, node, free) or node
        return node

    def _along(self, plan: list[GroundAction], node: PlanNode, free: int) -> PlanNode:
        """Takes each action that leaves the rest of the plan open. It may gain a key, or spend one no other needs."""
        actions, lasting = self.actions, self.actions.graph.lasting
        keys = ~lasting & ~actions.graph.counting & ~actions.per_visit
        actions.budget.spend(len(plan))
        shutting = tested = contested = 0
        for action in plan:
            shutting |= action.shut_by
            contested |= tested & action.tested
            tested |= action.tested
        for action in plan:
            gained, spent = action.sets & ~node.state, action.clears & ~contested & (action.tested | ~tested)
            harmless = free | actions.per_visit | lasting & ~shutting | keys & (gained | spent)
            if not action.step.change.mask & ~harmless:
                node = actions.take(action, node, free, hasty=True) or node
        return node

    def scarce(self, estimate: PlanningGraph) -> list[SignedCounter]:
        """The counters that some guard wants more of, and that no repeatable action at hand can fill."""
        wanted = filter(self.actions.counting.is_wanted, self.relaxation.tops)
        return [counter for counter in wanted if counter not in estimate.refilled]

    def free_bits(self, estimate: PlanningGraph) -> int:
        """Those of the counters that can be turned all the way up and down."""
        relaxation = self.relaxation
        stuck = [counter.slot for counter in relaxation.tops if counter not in estimate.refilled]
        return self.actions.counter_bits & ~relaxation.space.layout.mask(stuck)

    def onward(self, start: PlanNode, estimate: PlanningGraph) -> Iterator[PlanNode]:
        """All that can't spoil the plan at once; then all that can spoil nothing; then one risk at a time."""
        plan = [action for action in estimate.plan() if action.lasting & ~start.state or action.target == self.target]
        free, lasting = self.free_bits(estimate), self.actions.graph.lasting
        if (node := self._along(plan, start, free)) is not start:
            yield node
        if (node := self._harmlessly(plan, start, free)) is not start:
            yield node
        self._random.shuffle(others := [action for action in estimate.at_hand if action not in plan])
        risks = sorted(filter(estimate.is_at_hand, plan), key=lambda action: self._risk(action, free))
        for may_change in (free, ~lasting):
            yield from filter(None, (self.actions.take(action, start, may_change) for action in risks))
        yield from filter(None, (self.actions.take(action, start, ~lasting) for action in others))

    def _risk(self, action: GroundAction, free: int) -> tuple[bool, bool, float]:
        """A gate is best passed before anything moves what it tests."""
        tests_stuck = action.tested & self.actions.counter_bits & ~free
        return bool(action.lasting & self.actions.shutting), not tests_stuck, self._random.random()


class PlanSearch:
    """A depth-first search from one node. If its share of the budget runs out, it can be taken up again."""

    def __init__(self, planner: Planner, start: PlanNode) -> None:
        self._planner, self._wrong_turns, self._been = planner, 0, set[tuple[int, int]]()
        self._choices: list[Callable[[], Iterator[PlanNode]]] = [lambda: iter([start])]
        self._untried: dict[int, Iterator[PlanNode]] = {}

    def found(self) -> PlanNode | None:
        """Ends at the target. None proves nothing."""
        planner, choices = self._planner, self._choices
        while choices and self._wrong_turns < _WRONG_TURNS:
            # Out of the table while work is charged, so that a choice that is cut short is begun afresh.
            untried = self._untried.pop(depth := len(choices), None) or choices[-1]()
            node = next(untried, None)
            if node is None:
                choices.pop()
                self._wrong_turns += 1
                continue
            if node.vertex == planner.target:
                return node
            if node[:2] not in self._been:
                if (estimate := planner.estimate(node)).reaches_target:
                    choices.append(partial(planner.onward, node, estimate))
                self._been.add(node[:2])
            self._untried[depth] = untried
        return None

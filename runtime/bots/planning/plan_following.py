"""A plan as one bot follows it."""

from collections.abc import Hashable, Iterator
from itertools import pairwise

from bookc.runtime.bots.planning.question_graph import (
    MOST_SEARCHED,
    WORTH_LOOKING_PAST,
    Atom,
    PlanGoal,
    QuestionGraph,
    QuestionNode,
    Transition,
)
from bookc.runtime.model import book as m

_ROUNDING = 1e-6


class PlanFollower:
    """It is kept for as long as play stays on it."""

    def __init__(self, graph: QuestionGraph) -> None:
        self.graph = graph
        self._goal, self._stops, self._steps = (
            PlanGoal(),
            list[tuple[Hashable, frozenset[Atom]]](),
            tuple[Transition, ...](),
        )
        self._at = 0

    def next_step(self, stop: QuestionNode, goal: PlanGoal, most: int = MOST_SEARCHED) -> Transition | None:
        here = stop.place, stop.atoms
        if goal != self._goal or here not in self._stops:
            if (plan := self.graph.plan(stop, goal, most)) is None:
                return None
            self._goal, self._steps = goal, plan.steps
            self._stops = [here, *((step.to.place, step.to.atoms) for step in plan.steps[:-1])]
        self._at = self._stops.index(here)
        return self._steps[self._at]

    @property
    def atoms(self) -> frozenset[Atom]:
        """Of the stop that the latest step sets out from."""
        return self._stops[self._at][1]

    def questions_ahead(self) -> Iterator[tuple[QuestionNode, Transition]]:
        """What the latest step sets off, before the story waits on a page again, each with the answer hoped for."""
        for before, step in pairwise(self._steps[self._at :]):
            if isinstance(before.to.asking, m.Page):
                return
            yield before.to, step

    def gains_by(self, stop: QuestionNode) -> bool:
        """Whether the latest step is worth taking if it leads there, and not where it was meant to."""
        rest = self._steps[self._at :]
        if self._goal.is_met(stop) or any(stop is step.to for step in rest):
            return True
        if stop.outcome or (plan := self.graph.plan(stop, self._goal)) is None:
            return False
        again = any(step.offer is rest[0].offer for step in plan.steps)
        return plan.cost < sum(step.cost for step in rest[1:]) + (0.0 if again else WORTH_LOOKING_PAST) + _ROUNDING

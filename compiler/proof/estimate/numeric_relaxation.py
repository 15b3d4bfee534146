"""The relaxed planning graph from one state, with counters as in Metric-FF. What it rules out, no play can do.

A bit that could have changed may be either. A counter may be at any level up to its *reach*: where it stands, or as
high as a repeatable action can take it, plus all that once-only actions can add.
"""

from collections import defaultdict
from collections.abc import Container
from typing import NamedTuple

from bookc.compiler.proof.bdd.state_space import bits_in
from bookc.compiler.proof.estimate.counter_effects import SignedCounter
from bookc.compiler.proof.estimate.ground_actions import GroundAction, GroundActions, PlanNode

Reach = dict[SignedCounter, int]


class _Taken(NamedTuple):
    """When an action was first found open, and what could have changed by then."""

    turn: int
    loose: int
    reach: Reach


class NumericRelaxation:
    def __init__(self, actions: GroundActions) -> None:
        self.actions, self.counting, self.space = actions, actions.counting, actions.graph.space
        self.tops = {counter: self.counting.levels(counter)[-1] for counter in self.counting.counters}
        self._answers: dict[tuple[object, ...], bool] = {}

    def may_open(self, action: GroundAction, state: int, loose: int, reach: Reach) -> bool:
        if not action.tested:
            return True
        hidden = action.tested & (loose | self.actions.counter_bits)
        key = (action.step.guard, hidden, state & action.tested & ~hidden, *[reach[each] for each in action.counters])
        if (answer := self._answers.get(key)) is None:
            space, guard = self.space, action.step.guard
            space.budget.spend(20)
            for counter in action.counters:
                guard &= ~self.counting.at_least(counter, reach[counter] + 1)
            hidden |= space.layout.mask(counter.slot for counter in action.counters)
            answer = self._answers[key] = space.contains(space.simplified(guard, hidden, 0), state)
        return answer


class PlanningGraph:
    """Each turn takes every action that sets a lasting bit, after all that can be done without one.

    With `supposed`, the counters stand at those levels, and every once-only gain is taken to be wasted.
    """

    def __init__(
        self, relaxation: NumericRelaxation, node: PlanNode, target: int, supposed: Reach | None = None
    ) -> None:
        self._relaxation, self._actions, self._state, self._target = relaxation, relaxation.actions, node.state, target
        self._levels = supposed or {
            counter: relaxation.counting.level(counter, node.state) for counter in relaxation.tops
        }
        self._wasted = supposed is not None
        self._loose, self._reach = 0, self._levels
        self._base, self._gained = dict(self._levels), dict.fromkeys(self._levels, 0)
        self._taken: dict[GroundAction, _Taken] = {}
        self._way_into: dict[int, GroundAction | None] = {node.vertex: None}
        self._loosened_by: dict[int, GroundAction] = {}
        self._raised_by: dict[SignedCounter, list[tuple[int, GroundAction]]] = defaultdict(list)
        self._untried, self._shut = list(self._actions.leaving[node.vertex]), list[GroundAction]()
        self._changed = self._turn = 0
        self.at_hand = self._next_turn()
        """The actions that set a lasting bit, and seem to need no other first."""
        self.repeatable = [action for action in self._taken if not action.lasting & ~node.state]
        """The other actions that seem to need none of those first."""
        rises = (rise for action in self.repeatable for rise in action.rises)
        self.refilled = {counter for counter, _, ceiling in rises if ceiling == relaxation.tops[counter]}
        self._due = self.at_hand

    @property
    def reaches_target(self) -> bool:
        while self._due and self._target not in self._way_into:
            self._turn += 1
            for action in self._due:
                self._take(action)
            self._due = self._next_turn()
        return self._target in self._way_into

    def is_at_hand(self, action: GroundAction) -> bool:
        return action in self._taken and not self._taken[action].turn

    def takes(self, action: GroundAction) -> bool:
        """Final once the estimate is known not to reach its target."""
        return action in self._taken

    def plan(self) -> list[GroundAction]:
        """The relaxed plan: the actions that reaching the target rests on, earliest first."""
        last = self._way_into[self._target]
        needed = {last, *self.behind([last])} if last else set()
        return [action for action in self._taken if action in needed]

    def behind(self, actions: Container[GroundAction]) -> set[GroundAction]:
        """All that some actions, which it takes, rest on."""
        # In the order taken, as a set's own order would make the work differ from run to run.
        needed = set[GroundAction]()
        for action in reversed(self._taken):
            if action in actions or action in needed:
                needed.update(filter(None, (self._way_into[action.source], *self._opened_by(action))))
        return needed

    def _next_turn(self) -> list[GroundAction]:
        may_open, state, due = self._relaxation.may_open, self._state, []
        while self._untried or self._changed:
            changed, trying, self._changed, self._untried = self._changed, self._untried, 0, []
            if changed:
                trying += [action for action in self._shut if action.tested & changed]
                self._shut = [action for action in self._shut if not action.tested & changed]
            self._actions.budget.spend(3 + 2 * len(trying) + len(self._shut) // 8)
            for action in trying:
                if action.marks & state:
                    continue
                if not may_open(action, state, self._loose, self._reach):
                    self._shut.append(action)
                    continue
                self._taken[action] = _Taken(self._turn, self._loose, self._reach)
                if action.lasting & ~state:
                    due.append(action)
                else:
                    self._take(action)
        return due

    def _take(self, action: GroundAction) -> None:
        self._actions.budget.spend(4)
        if action.target not in self._way_into:
            self._way_into[action.target] = action
            self._untried += self._actions.leaving[action.target]
        loosened = (
            (action.sets & ~self._state | action.clears & self._state) & ~self._actions.counter_bits & ~self._loose
        )
        self._loose |= loosened
        self._changed |= loosened
        self._loosened_by.update(dict.fromkeys(bits_in(loosened), action))
        for counter, most, ceiling in action.rises:
            if action.marks:
                self._gained[counter] += 0 if self._wasted else most
            else:
                self._base[counter] = max(self._base[counter], ceiling)
            reach = min(self._base[counter] + self._gained[counter], self._relaxation.tops[counter])
            if reach > self._reach[counter]:
                self._reach = self._reach | {counter: reach}
                self._changed |= self._relaxation.counting.bits(counter)
                self._raised_by[counter].append((reach, action))

    def _opened_by(self, action: GroundAction) -> list[GroundAction]:
        """Of all that was taken before the action, as little as still opens it."""
        may_open, state, (_, loose, reach) = self._relaxation.may_open, self._state, self._taken[action]
        needed = []
        self._actions.budget.spend(5 + 3 * (loose & action.tested).bit_count())
        for counter in action.counters:
            raised: list[GroundAction] = []
            for level, raising in [(self._levels[counter], None), *self._raised_by[counter]]:
                if raising:
                    raised = (
                        [*raised, raising] if raising.marks or level < self._relaxation.tops[counter] else [raising]
                    )
                if may_open(action, state, loose, lowered := reach | {counter: level}):
                    reach = lowered
                    break
            needed += raised
        latest_first = sorted(bits_in(loose & action.tested), key=lambda bit: -self._taken[self._loosened_by[bit]].turn)
        for bit in latest_first:
            if may_open(action, state, loose & ~(1 << bit), reach):
                loose &= ~(1 << bit)
            else:
                needed.append(self._loosened_by[bit])
        return needed

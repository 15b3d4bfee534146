"""The steps of a reduced graph as a planner's ground actions, which are quick to take from one state at a time."""

from collections import defaultdict, deque
from functools import cached_property
from random import Random
from typing import NamedTuple

from bookc.compiler.checks.graph import closure
from bookc.compiler.proof.bdd.reduced_graph import ReducedGraph
from bookc.compiler.proof.bdd.state_space import bits_in
from bookc.compiler.proof.bdd.symbolic_steps import SymbolicStep, edges_in
from bookc.compiler.proof.estimate.counter_effects import CounterEffects, SignedCounter
from bookc.runtime.model.book import Place

_MOST_NODES_TRIED = 2_000


class Rise(NamedTuple):
    counter: SignedCounter
    most: int
    """How far the step can raise the level."""
    ceiling: int
    """The highest level that it can raise it to."""


class GroundAction:
    def __init__(self, step: SymbolicStep, counting: CounterEffects) -> None:
        space, change = counting.space, step.change
        self.step, self.source, self.target = step, step.source, step.target
        self.tested, self._read = space.support(step.guard), change.reads(-1)
        self.sets = sum(1 << bit for bit, value in change.values.items() if value.satisfiable())
        """The bits that it may set."""
        self.clears = sum(1 << bit for bit, value in change.values.items() if not value.valid())
        self.lasting = change.mask & counting.graph.lasting
        self.marks = sum(1 << mark for mark in counting.marks_of(step))
        """The lasting bits that keep it from being taken twice."""
        others = bits_in(self.tested & counting.graph.lasting & ~self.lasting)
        self.shut_by = sum(
            1 << b for b in others if (step.guard & ~space.simplified(step.guard, 0, 1 << b)).satisfiable()
        )
        """The other lasting bits that, once set, may shut it."""
        self.counters = [counter for counter in counting.counters if self.tested & counting.bits(counter)]
        self.rises = []
        for counter in counting.counters:
            if rising := [(old, new) for old, new in counting.shifts(counter, step) if new > old]:
                self.rises.append(Rise(counter, max(new - old for old, new in rising), max(new for _, new in rising)))
        self._open: dict[int, bool] = {}
        self._could_open: dict[tuple[int, int], bool] = {}
        self._written: dict[int, int] = {}

    @cached_property
    def written_at(self) -> Place | None:
        """Its first move. Moves that are written together tend to be a short walk apart."""
        return next((edge.move.at for edge in edges_in(self.step.recipe) if edge.move), None)

    def is_open(self, state: int) -> bool:
        if (found := self._open.get(key := state & self.tested)) is None:
            space = self.step.change.space
            space.budget.spend(10)
            found = self._open[key] = space.contains(self.step.guard, state)
        return found

    def could_open(self, state: int, may_change: int) -> bool:
        hidden = self.tested & may_change
        if (found := self._could_open.get(key := (state & self.tested & ~hidden, hidden))) is None:
            space = self.step.change.space
            space.budget.spend(10)
            found = self._could_open[key] = space.contains(space.simplified(self.step.guard, hidden, 0), state)
        return found

    def after(self, state: int) -> int:
        change = self.step.change
        if (written := self._written.get(key := state & self._read)) is None:
            change.space.budget.spend(5 * len(change.values))
            written = self._written[key] = change.applied(state) & change.mask
        return state & ~change.mask | written


class PlanNode(NamedTuple):
    """A playthrough of the reduced graph, by its last action."""

    vertex: int
    state: int
    action: GroundAction | None = None
    before: "PlanNode | None" = None

    def then(self, action: GroundAction) -> "PlanNode":
        return PlanNode(action.target, action.after(self.state), action, self)

    def since(self, earlier: "PlanNode | None") -> list["PlanNode"]:
        """In the order of play, without `earlier` itself."""
        nodes, node = list[PlanNode](), self
        while node is not earlier and node.before is not None:
            nodes.append(node)
            node = node.before
        return nodes[::-1]

    def steps(self) -> list[SymbolicStep]:
        return [node.action.step for node in self.since(None) if node.action]


class GroundActions:
    def __init__(self, graph: ReducedGraph) -> None:
        self.graph, self.budget, self.counting = graph, graph.space.budget, CounterEffects(graph)
        self.all = [GroundAction(step, self.counting) for step in sorted(graph.steps(), key=lambda step: step.rank)]
        self.budget.spend(30 * len(self.all))
        self.counter_bits = graph.space.layout.mask(counter.slot for counter in self.counting.counters)
        slots = graph.space.layout.slots
        self.per_visit = graph.space.layout.mask(index for index, slot in enumerate(slots) if slot.per_visit)
        self.leaving: dict[int, list[GroundAction]] = defaultdict(list)
        self._passing: dict[int, list[GroundAction]] = defaultdict(list)
        self._dials = [self.counting.bits(counter) for counter in self.counting.counters]
        self._doors = 0
        self._reached: dict[tuple[int, int, int], set[int]] = {}
        self.shutting = 0
        for action in self.all:
            self.leaving[action.source].append(action)
            # A road to a page with `first time` sets a lasting bit, but only the first time.
            self._passing[action.source] += [action] * (not action.marks)
            self._doors |= action.tested if action.source != action.target else 0
            self.shutting |= action.shut_by

    @cached_property
    def as_written(self) -> list[GroundAction]:
        return sorted(self.all, key=lambda action: action.written_at or ())

    def tour(self, chance: Random) -> list[GroundAction]:
        """As written, from anywhere on. A shuffle would make a witness several times as long."""
        first = int(chance.random() * len(self.all))
        return self.as_written[first:] + self.as_written[:first]

    def take(self, action: GroundAction, start: PlanNode, may_change: int, hasty: bool = False) -> PlanNode | None:
        """Walks, and changes the bits that may change, until the action is open. None if no such way is found.

        If `hasty`, it doesn't go on to try every setting of those bits, which is most of what a failure costs.
        """
        self.budget.spend(3)
        may_change |= self.per_visit
        if action.source == start.vertex and action.is_open(start.state):
            return start.then(action)
        if not action.could_open(start.state, may_change) or action.source not in self._in_reach(start, may_change):
            return None
        # Most often, only what the action itself tests need be told apart.
        own = action.tested & may_change
        with_a_dial = (own | bits & may_change for bits in self._dials)
        for told in dict.fromkeys((own, *with_a_dial, own if hasty else may_change)):
            if node := self._nearest(action, start, may_change, told):
                return node.then(action)
        return None

    def _in_reach(self, start: PlanNode, may_change: int) -> set[int]:
        def onward(vertex: int) -> list[int]:
            self.budget.spend(2 * len(self._passing[vertex]))
            return [action.target for action in self._passing[vertex] if action.could_open(start.state, may_change)]

        key = (start.vertex, start.state & self._doors & ~may_change, may_change)
        if key not in self._reached:
            self._reached[key] = closure([start.vertex], onward)
        return self._reached[key]

    def _nearest(self, action: GroundAction, start: PlanNode, may_change: int, told: int) -> PlanNode | None:
        queue, visited = deque([start]), {(start.vertex, start.state & told)}
        while queue and len(visited) < _MOST_NODES_TRIED:
            node = queue.popleft()
            if node.vertex == action.source and action.is_open(node.state):
                return node
            self.budget.spend(2 + len(self._passing[node.vertex]))
            for passing in self._passing[node.vertex]:
                if passing.is_open(node.state):
                    state = passing.after(node.state)
                    key = (passing.target, state & told)
                    if key not in visited and not (state ^ node.state) & ~may_change:
                        visited.add(key)
                        queue.append(PlanNode(passing.target, state, passing, node))
        return None

"""Steers play into a trap: wastes the gains that could lead out of it, and then runs its counters down."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Set
from random import Random

from bookc.compiler.proof.estimate.counter_effects import SignedCounter
from bookc.compiler.proof.estimate.ground_actions import GroundAction, PlanNode
from bookc.compiler.proof.explore.counter_traps import Trap
from bookc.compiler.proof.explore.planner import Planner

_FURTHER_GAMES = 3


def dead_nodes_in(planner: Planner, trap: Trap) -> Iterator[PlanNode]:
    """Nodes that the estimate finds dead, each just after one that it does not. Shortest games first.

    An estimate overlooks what must still be paid, so play may be lost well before it says so. The more a game
    has paid before it wastes the gains, the likelier that its last move is the point of no return.
    """
    player, start = _TrapPlayer(planner, trap), planner.estimate(planner.start)
    if start.reaches_target:
        planned, chores = set(filter(trap.inside.takes, start.plan())), player.inside - player.gains - player.losses
        errands = [each | trap.inside.behind(each | player.gains) for each in (planned, chores)]
        games = [(each, None) for each in (set(), *errands)]
        for first, chance in [*games, *((errands[-1], Random(seed)) for seed in range(_FURTHER_GAMES))]:
            if dead_node := player.dead_node(first, chance):
                yield dead_node


def neighbours(planner: Planner, trap: Trap, brink: PlanNode) -> Iterator[PlanNode]:
    """The dead nodes that one more loss would lead to."""
    free = planner.free_bits(planner.estimate(brink))
    for action in planner.actions.as_written:
        onward = _lowers(action, trap) and planner.actions.take(action, brink, free)
        if onward and not planner.estimate(onward).reaches_target:
            yield _first_dead(planner, onward.since(brink))


def _lowers(action: GroundAction, trap: Trap) -> bool:
    return any(SignedCounter(slot, -sign) in trap.levels for (slot, sign), _, _ in action.rises)


def _first_dead(planner: Planner, way: list[PlanNode]) -> PlanNode:
    return way[bisect_left(way, True, hi=len(way) - 1, key=lambda node: not planner.estimate(node).reaches_target)]


class _TrapPlayer:
    def __init__(self, planner: Planner, trap: Trap) -> None:
        self.planner, self.actions, self.trap = planner, planner.actions, trap
        self.inside = set(filter(trap.inside.takes, self.actions.all))
        self.losses = {action for action in self.inside if _lowers(action, trap)}
        self.gains = {s for s in self.inside if s.lasting and any(rise.counter in trap.levels for rise in s.rises)}
        self._wasting, self._draining = self.gains | trap.inside.behind(self.gains), trap.inside.behind(self.losses)

    def dead_node(self, errands: Set[GroundAction], chance: Random | None) -> PlanNode | None:
        """None proves nothing. Each loss is put off while anything else helps, as a gain could make up for it."""
        order, losses = self.actions.tour(chance) if chance else self.actions.as_written, self.losses
        preferred = [
            (self._each, errands),
            (self._each, self._wasting - losses),
            (self._one, self._wasting & losses),
            (self._run_down, {loss for loss in losses if not loss.lasting}),
            (self._each, self._draining - losses),
            (self._each, self.inside - losses),
            (self._run_down, losses),
            (self._one, losses),
        ]
        tactics = [(how, [action for action in order if action in which]) for how, which in preferred]
        node = self.planner.start
        while onward := next(filter(None, (how(which, node) for how, which in tactics)), None):
            if not self.planner.estimate(onward).reaches_target:
                return _first_dead(self.planner, onward.since(node))
            node = onward
        return None

    def _each(self, actions: Iterable[GroundAction], start: PlanNode) -> PlanNode | None:
        node = start
        for action in actions:
            if action.lasting & ~node.state:
                node = self._take(action, node) or node
        return None if node is start else node

    def _one(self, actions: Iterable[GroundAction], start: PlanNode) -> PlanNode | None:
        return next(
            filter(None, (self._take(action, start) for action in actions if action.lasting & ~start.state)), None
        )

    def _run_down(self, losses: Iterable[GroundAction], start: PlanNode) -> PlanNode | None:
        onwards = (self._take(loss, start) for loss in losses if not loss.marks & start.state)
        return next((node for node in onwards if node and self._height(node) < self._height(start)), None)

    def _height(self, node: PlanNode) -> tuple[int, int]:
        """How far the counters stand above the trap; and then how high, as a gain may be out of reach for good."""
        levels = [
            (self.actions.counting.level(counter, node.state), most) for counter, most in self.trap.levels.items()
        ]
        return sum(max(0, level - most) for level, most in levels), sum(level for level, _ in levels)

    def _take(self, action: GroundAction, node: PlanNode) -> PlanNode | None:
        return self.actions.take(action, node, ~self.actions.graph.lasting)

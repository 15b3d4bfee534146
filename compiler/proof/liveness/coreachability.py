"""Coreachability: the states from which a target can be reached, one component at a time, downstream first."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from bookc.compiler.proof.bdd.backward import Abstraction, BackwardFixpoint
from bookc.compiler.proof.bdd.state_space import States
from bookc.compiler.proof.liveness.lemmas import Sets
from bookc.compiler.proof.liveness.loops import Loops
from bookc.compiler.proof.liveness.milestones import MilestoneLemmas
from bookc.compiler.proof.liveness.reserves import Reserve

_PLAIN_ATTEMPT = 0.004
_MILESTONES = 0.25
_LAST_HOPE = 0.04


class Coreachability:
    def __init__(self, loops: Loops, target: int) -> None:
        self.loops, self.graph, self.space, self.target = loops, loops.search.graph, loops.search.space, target
        self.reserves: list[Reserve] = []
        self.settled = False
        self._tried: dict[tuple[object, ...], tuple[Sets, bool]] = {}
        """By a loop's exits: what the quick methods made of it, and whether that is exact."""

    def quickly(self) -> Mapping[int, States]:
        """Exact for the states that play can be in, if `settled` holds afterwards. If not, the sets are too large."""
        sets = self._work_out(unsettled=None)
        self.settled = all(exact for _, exact in self._tried.values())
        return sets

    def without_counters(self) -> Mapping[int, States]:
        """Too large in other ways. It is kept apart, as one diagram for both would be several times the size."""
        return self._work_out(lambda exits: MilestoneLemmas(self.loops.of(exits), exits).ignoring_counters())

    def at_any_cost(self) -> Mapping[int, States]:
        return self._work_out(self._plainly)

    def _work_out(self, unsettled: Callable[[Sets], Sets] | None) -> Mapping[int, States]:
        """`unsettled` takes over each loop that the quick methods leave inexact."""
        graph, space = self.graph, self.space
        sets = defaultdict(lambda: space.false, {self.target: space.true})
        for index, component in enumerate(graph.components):
            if component != [self.target]:
                exits = {
                    vertex: space.union(
                        step.guard & step.change.before(sets[step.target])
                        for step in graph.steps_from[vertex].values()
                        if graph.component_of[step.target] != index
                    )
                    for vertex in component
                }
                if (key := tuple(exits.items())) not in self._tried:
                    self._tried[key] = self._quickly(exits)
                found, exact = self._tried[key]
                sets.update(unsettled(exits) if unsettled and not exact else found)
        return sets

    def _plainly(self, exits: Sets) -> Sets:
        return BackwardFixpoint(self.graph, exits, Abstraction(within=exits)).complete()

    def _quickly(self, exits: Sets) -> tuple[Sets, bool]:
        budget, milestones, hope = self.space.budget, None, None
        with budget.at_most(_PLAIN_ATTEMPT):
            return self._plainly(exits), True
        with budget.at_most(_MILESTONES):
            milestones = MilestoneLemmas(self.loops.of(exits), exits)
            hope = milestones.ways_out()
        exact = hope is not None
        with budget.at_most(_LAST_HOPE):
            hope = hope or (milestones.within_reserves() if milestones else None)
        self.reserves += milestones.reserves.kept if milestones else []
        return hope or dict.fromkeys(exits, self.space.true), exact

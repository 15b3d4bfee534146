"""Coreachability: the states from which a target can be reached, one component at a time, downstream first."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from bookc.compiler.proof.bdd.backward import Abstraction, BackwardFixpoint
from bookc.compiler.proof.bdd.state_space import States
from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.estimate.counter_bounds import Reserve
from bookc.compiler.proof.liveness.attractor import STOPS, WINS, Ends, frontier, surely_reaching
from bookc.compiler.proof.liveness.lemmas import Sets
from bookc.compiler.proof.liveness.live_states import LiveStates
from bookc.compiler.proof.liveness.loops import Loops
from bookc.compiler.proof.liveness.milestones import MilestoneLemmas

_TARGETS = {WINS: -1, STOPS: -2}
_LAST_RESERVES = 0.04


def by_components(context: ProofContext, live: LiveStates) -> None:
    """A short fixpoint for each loop, or else lemmas."""
    coreachability = context.shared(Coreachabilities).begin(live.ends)
    live.reserves = coreachability.reserves
    sets = coreachability.quickly()
    if coreachability.settled:
        live.settle_on(coreachability.graph, sets)


def by_full_fixpoint(context: ProofContext, live: LiveStates) -> None:
    if coreachability := context.shared(Coreachabilities).unsettled(live.ends):
        live.settle_on(coreachability.graph, coreachability.by_fixpoints())


class Coreachabilities:
    """A graph that is made for winning serves for finishing too, so that no lemma is proved twice."""

    def __init__(self, context: ProofContext) -> None:
        self._context, self._loops, self._begun = context, dict[Ends, Loops](), dict[Ends, "Coreachability"]()

    def begin(self, ends: Ends) -> "Coreachability":
        if ends not in self._loops:
            context, served = self._context, dict.fromkeys((ends, STOPS))
            goals = {_TARGETS[each]: frontier(context, surely_reaching(context, each, frozenset())) for each in served}
            self._loops |= dict.fromkeys(served, Loops(context, context.reduced_for(goals)))
        self._begun[ends] = Coreachability(self._loops[ends], _TARGETS[ends])
        return self._begun[ends]

    def unsettled(self, ends: Ends) -> "Coreachability | None":
        """None unless `by_components` came to the end of the graph."""
        begun = self._begun.get(ends)
        return begun if begun and begun.quick_sets else None


class Coreachability:
    def __init__(self, loops: Loops, target: int) -> None:
        self.loops, self.graph, self.space, self.target = loops, loops.search.graph, loops.search.space, target
        self.reserves: list[Reserve] = []
        self.quick_sets: Sets = {}
        self.settled = False
        self._tried: dict[tuple[object, ...], tuple[Sets, bool]] = {}
        """By a loop's exits: what the quick methods made of it, and whether that is exact."""

    def quickly(self) -> Mapping[int, States]:
        """Exact for the states that play can be in, if `settled` holds afterwards. If not, the sets are too large."""
        self.quick_sets = self._work_out(unsettled=None)
        self.settled = all(exact for _, exact in self._tried.values())
        return self.quick_sets

    def without_counters(self) -> Mapping[int, States]:
        """Too large in other ways. It is kept apart, as one diagram for both would be several times the size."""
        return self._work_out(lambda exits: MilestoneLemmas(self.loops.of(exits), exits).ignoring_counters())

    def by_fixpoints(self) -> Mapping[int, States]:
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
        context, milestones = self.loops.context, list[MilestoneLemmas]()

        def lemmas() -> MilestoneLemmas:
            if not milestones:
                milestones.append(MilestoneLemmas(self.loops.of(exits), exits))
            return milestones[0]

        sets = context.call("loop-fixpoint", lambda: self._plainly(exits))
        sets = sets if sets is not None else context.call("milestone-lemmas", lambda: lemmas().ways_out())
        if not (exact := sets is not None):
            with context.budget.at_most(_LAST_RESERVES):
                sets = lemmas().within_reserves()
        self.reserves += [reserve for each in milestones for reserve in each.reserves.kept]
        return dict.fromkeys(exits, self.space.true) if sets is None else sets, exact

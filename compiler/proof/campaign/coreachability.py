"""The states of a campaign from which play can reach some ends: first at the cuts, and then inside each part."""

from collections.abc import Iterable, Iterator

from bookc.compiler.proof.bdd.state_space import States
from bookc.compiler.proof.campaign.invariants import Invariants
from bookc.compiler.proof.campaign.parts import CampaignPart, PartGraph
from bookc.compiler.proof.campaign.regression import Regression, Rewrite, Target
from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.model.program import Goal, Trace


def _insides_of_parts(_context: ProofContext) -> dict[tuple[object, ...], Regression]:
    return {}


class Coreachable:
    """Exact for the states that play can be in."""

    def __init__(
        self, graph: PartGraph, ends: list[Goal], invariants: Invariants, rewrite: Rewrite | None = None
    ) -> None:
        """The ends must be at cuts."""
        self.graph, self.parts, start = graph, graph.parts, graph.context.program.start
        setting_up = self.parts.holding[start].points - {start}
        self._in_one_game = Regression(graph, stops=setting_up, rewrite=rewrite).add_goals(ends).complete()
        self._across = Regression(graph, rewrite=rewrite).add_goals([*ends, *self._at_the_hub(invariants)]).complete()
        self._insides: dict[CampaignPart, Regression] = {}

    def _at_the_hub(self, invariants: Invariants) -> Iterator[Goal]:
        """A simple set to go on from, at the first cut that several parts lead to.

        Its exact set names every part, mostly to rule out states that play is never in, such as those with the Prime
        outside the Nexus. With the simple one in its place, each part's sets are about that part alone.
        """
        found, depth = self._in_one_game, self.graph.context.flow.depth
        hubs = [
            cut for cut, parts in self.graph.leading_to.items() if len(parts) > 1 and found.bits[cut] and depth[cut]
        ]
        if hubs:
            hub = min(hubs, key=depth.__getitem__)
            if (simpler := invariants.simplified(hub, found.sets[hub])) is not None:
                yield hub, simpler

    def target_at(self, point: int) -> Target:
        return self._search_at(point).target_at(point)

    def sets(self, points: Iterable[int]) -> dict[int, States]:
        return {point: self.target_at(point)[0] for point in points}

    def holds(self, trace: Trace) -> bool:
        return self._search_at(trace.point).holds(trace)

    def follow(self, trace: Trace) -> Trace:
        """Plays on to an end, from a playthrough that it `holds` of: out of its part, to the hub, and beyond."""
        if trace.point not in self.parts.cuts:
            trace = self._search_at(trace.point).follow(trace).trace
        return self._in_one_game.follow(self._across.follow(trace).trace).trace

    def _search_at(self, point: int) -> Regression:
        if point in self.parts.cuts or point not in self.parts.holding:
            return self._across
        part = self.parts.holding[point]
        if part not in self._insides:
            targets = {exit: self._across.target_at(exit) for exit in part.exits}
            # Most parts come out the same whichever ends are asked about, and whatever the table answers elsewhere.
            key = (part, self.graph.barred[part], *(states for states, _ in targets.values()))
            insides = self.graph.context.shared(_insides_of_parts)
            if key not in insides:
                insides[key] = Regression.inside(self.graph, part, targets, everywhere=True).complete()
            self._insides[part] = insides[key]
        return self._insides[part]

"""Finds a way to some goals in a campaign, or proves that there is none: localization (Kurshan), with CEGAR.

The search is exact as far back as the start of a goal's own part, which settles most. Beyond that it sees only some of
the state, and brings in more whenever the way that it finds turns out to be shut.
"""

from collections import Counter
from functools import partial
from itertools import count

from bookc.compiler.proof.bdd.state_space import States, bits_in
from bookc.compiler.proof.campaign.parts import PartGraph, Parts
from bookc.compiler.proof.campaign.regression import Regression, Target
from bookc.compiler.proof.model.program import Goal, Trace

_FEW_SLOTS = 6
_FEW_WRITERS = 8
_SMALL_SET = 40
_SPARING_REFINEMENTS = 5


class Localization:
    def __init__(self, parts: Parts) -> None:
        self.parts, self.space, self.playthroughs = parts, parts.space, parts.context.playthroughs
        self._unreachable: dict[int, States] = {}
        """At each cut, the set of the last search to find no way. The next is often about the same."""
        self._writers = Counter(bit for part in parts.all for bit in bits_in(part.writes))

    def find(
        self, goals: list[Goal], graph: PartGraph, likely: bool, few_slots: int = _FEW_SLOTS
    ) -> tuple[Trace, Trace] | None:
        """A known playthrough, and the same carried on to a goal."""
        cuts = self.parts.cuts
        near = Regression(graph, towards_start=likely, stops=cuts).add_goals(goals)
        if origin := self._met(near):
            return origin, near.follow(origin).trace
        entrances = {cut: near.target_at(cut) for cut in sorted(cuts.intersection(near.sets))}
        visible = self._named_if_few([states for states, _ in entrances.values()], few_slots)
        for refinement in count():
            far = Regression(graph, towards_start=likely, rewrite=partial(self._in_view, visible))
            for cut, target in entrances.items():
                far.add_goal(cut, target)
            if not (origin := self._met(far)):
                break
            trace, needs = far.follow(origin)
            if needs is None:
                return origin, near.follow(trace).trace
            others = [other.state for other in self._known(trace.point)[-2:]]
            outside = [state for state in (trace.state, *others) if not self.space.contains(needs, state)]
            # A set that keeps on needing more, such as one about the whole Nexus, mostly needs all that it names.
            sparing = refinement < _SPARING_REFINEMENTS
            visible |= self.excluding(outside, needs, visible) if sparing else self.space.support(needs)
        if not graph.without:
            self._unreachable |= {cut: far.sets[cut] for cut in cuts.intersection(far.sets)}
        return None

    def _met(self, search: Regression) -> Trace | None:
        """The first known playthrough that the search comes to."""
        for point in search.growth():
            settings = {trace.state & search.bits[point]: trace for trace in reversed(self._known(point))}
            if met := next(filter(search.holds, reversed(settings.values())), None):
                return met
        return None

    def _known(self, point: int) -> list[Trace]:
        """Those that have come furthest are last."""
        known = self.playthroughs.known.get(point, [])
        return [*known, *self.playthroughs.between_games] if point == self.playthroughs.origin.point else known

    def _named_if_few(self, sets: list[States], few_slots: int) -> int:
        space, named = self.space, 0
        for states in sets:
            if states.node_count() > _SMALL_SET:
                return 0
            named |= space.support(states)
        # To see what many parts change, such as the clues, costs a new summary of each.
        slots = {space.layout.slot_of_bit[bit] for bit in bits_in(named) if self._writers[bit] <= _FEW_WRITERS}
        return space.layout.mask(slots) if len(slots) <= few_slots else 0

    def _in_view(self, visible: int, cut: int, target: Target) -> Target:
        states, bits = target
        if cut in self._unreachable and states.imp(self._unreachable[cut]).valid():
            return self.space.false, 0
        return self.space.simplified(states, bits & ~visible, 0) if bits & ~visible else states, bits & visible

    def excluding(self, outside: list[int], states: States, visible: int = 0) -> int:
        """Further slots whose values keep some states out of a set: few, and those that few parts change."""
        space, layout, needed = self.space, self.space.layout, 0
        slots = {layout.slot_of_bit[bit] for bit in bits_in(space.support(states) & ~visible)}
        for slot in sorted(slots, key=lambda slot: (self._writers[layout.offsets[slot]], slot), reverse=True):
            space.budget.spend(10 * len(outside))
            either = states.exists(space.cube(layout.mask([slot])))
            if any(space.contains(either, state) for state in outside):
                needed |= layout.mask([slot])
            else:
                states = either
        return needed

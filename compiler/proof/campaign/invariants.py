"""Whether play is always in some set at a cut, so that a simpler set can stand in for it."""

from functools import partial

from bookc.compiler.proof.bdd.state_space import States
from bookc.compiler.proof.campaign.localization import Localization
from bookc.compiler.proof.campaign.parts import PartGraph
from bookc.compiler.proof.model.program import Trace

_MOST_EXCEPTIONS = 8


class Invariants:
    def __init__(self, localization: Localization, every_way: PartGraph) -> None:
        self._localization, self._graph, self._space = localization, every_way, every_way.space
        self._answers: dict[tuple[int, States], Trace | bool] = {}

    def never(self, cut: int, states: States) -> bool:
        """Whether play is proved never to come to the cut in one of these states."""
        return self._way_into(cut, states) is False

    def simplified(self, cut: int, states: States) -> States | None:
        """All states but for a few exceptions. Play is proved never to be in one of them that is outside the set."""
        simpler = self._space.true
        for _ in range(_MOST_EXCEPTIONS):
            way = self._way_into(cut, simpler & ~states)
            if isinstance(way, bool):
                return None if way else simpler
            simpler &= ~self._space.cube(self._localization.excluding([way.state], states), way.state)
        return None

    def _way_into(self, cut: int, states: States) -> Trace | bool:
        """False if there is none, and True if that would cost too much to find out."""
        if (cut, states) not in self._answers:
            ways = self._graph.context.call("invariants", partial(self._ways_into, cut, states))
            self._answers[cut, states] = True if ways is None else next(iter(ways), False)
        return self._answers[cut, states]

    def _ways_into(self, cut: int, states: States) -> list[Trace]:
        """One, or none if there is none."""
        way = self._localization.find([(cut, states)], self._graph, likely=False)
        return [way[1]] if way else []

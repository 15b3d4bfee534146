"""Whether play can always afford a gate, by a bipartite matching of what it may pay with what it can collect.

Once nothing in reach is left, the counter is at least what a bound says. Spending elsewhere is made up for by the
gains that are in reach whenever it has been done, as each lock of a dungeon has its key.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache

import networkx as nx

from bookc.compiler.proof.estimate.counter_bounds import CounterBound, CounterBounds
from bookc.compiler.proof.estimate.counter_effects import SignedCounter
from bookc.compiler.proof.liveness.landmarks import Clauses, Landmarks, follows
from bookc.compiler.proof.liveness.reserves import Reserves

_MOST_UNITS_MATCHED = 6

InReach = Callable[[int], bool]
"""Whether a gain can be collected while the counter is too low, if what it directly needs is set."""


class GainMatching:
    def __init__(self, bounds: CounterBounds, reserves: Reserves, landmarks: Landmarks) -> None:
        self.bounds, self.reserves, self.landmarks, self.budget = bounds, reserves, landmarks, landmarks.space.budget
        self._follows_from = cache(lambda loss, clause: follows(clause, [1 << loss, *landmarks.in_all(loss)]))

    def affords(self, counter: SignedCounter, level: int, gate: int, assumed: Clauses, in_reach: InReach) -> bool:
        """Of the states in which the gate is yet to be passed, and the reserves are kept."""
        possible = self.landmarks.without(gate).loose
        certain = sum(mask for mask in assumed if mask.bit_count() == 1)
        for bound in self._bounds(counter, gate, possible):
            self.budget.spend(len(bound.gains) + len(bound.losses))
            if bound.least(certain, possible) >= level:
                return True
            if bound.least(possible, possible) < level:
                continue
            unmet = {
                gain: [clause for clause in self.landmarks.direct(gain) if not follows(clause, assumed)]
                for gain in bound.gains
                if (possible & ~certain) >> gain & 1
            }
            self.budget.spend(len(unmet) * (2 + len(assumed) // 8))
            free = {gain for gain, clauses in unmet.items() if not clauses and in_reach(gain)}
            collected = certain | sum(1 << gain for gain in free)
            if bound.least(collected, possible) >= level:
                return True
            tied = {gain: clauses for gain, clauses in unmet.items() if gain not in free}
            if bound.least(collected, possible, self._made_up(bound, possible, tied, in_reach)) >= level:
                return True
        return False

    def _bounds(self, counter: SignedCounter, gate: int, possible: int) -> Iterator[CounterBound]:
        binding = (kept.bound for kept in self.reserves.kept if not kept.gate & possible)
        return (bound for bound in (*binding, *self.bounds.all) if bound.counter == counter)

    def _made_up(self, bound: CounterBound, possible: int, unmet: Mapping[int, list[int]], in_reach: InReach) -> int:
        """How much of the losses can be matched, unit for unit, with gains that are in reach or taken by then."""
        pairs: nx.Graph[tuple[int, int]] = nx.Graph()
        for loss in (loss for loss in bound.losses if possible >> loss & 1):
            self.budget.spend(len(unmet))
            for gain, clauses in unmet.items():
                if self._follows_from(loss, 1 << gain) or (
                    all(self._follows_from(loss, clause) for clause in clauses) and in_reach(gain)
                ):
                    lost, gained = (min(n, _MOST_UNITS_MATCHED) for n in (bound.losses[loss], bound.gains[gain]))
                    pairs.add_edges_from(((loss, -1 - i), (gain, j)) for i in range(lost) for j in range(gained))
        self.budget.spend(4 * pairs.number_of_edges())
        return len(nx.bipartite.hopcroft_karp_matching(pairs, [unit for unit in pairs if unit[1] < 0])) // 2

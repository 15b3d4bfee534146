"""Landmarks: what must have been set before each lasting bit of a loop can be."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache, cached_property, partial
from itertools import islice

from bookc.compiler.proof.bdd.assumption import reached
from bookc.compiler.proof.bdd.reduced_graph import ReducedGraph
from bookc.compiler.proof.bdd.state_space import States, bits_in
from bookc.compiler.proof.bdd.symbolic_steps import SymbolicStep
from bookc.compiler.proof.estimate.delete_relaxation import DeleteRelaxation, masks_kept_clear
from bookc.compiler.proof.liveness.path_conditions import doors_passed, ever_since

_MOST_CLAUSES = 80

Clauses = frozenset[int]
"""Masks of lasting bits, each of which has at least one bit set."""


def follows(clause: int, known: Iterable[int]) -> bool:
    return any(not mask & ~clause for mask in known)


class Landmarks:
    def __init__(self, graph: ReducedGraph, loop: Collection[int]) -> None:
        self.graph, self.space, self._loop = graph, graph.space, loop
        self.without = cache(partial(DeleteRelaxation, graph))
        """An estimate of the playthroughs that set no bit of a mask."""
        self.direct = cache(self._direct)
        """What holds when a bit is set, as its own guards and the doors to them demand."""
        self._in_all: dict[int, Clauses] = {}

    @cached_property
    def doors(self) -> dict[int, States]:
        return doors_passed(self.graph, self._loop)

    @cached_property
    def setting(self) -> dict[int, list[SymbolicStep]]:
        """The steps that set each lasting bit."""
        steps = defaultdict(list)
        for step in self.graph.steps():
            for bit in bits_in(step.change.mask & self.graph.lasting):
                steps[bit].append(step)
        return steps

    def tested_for(self, mask: int) -> int:
        """The bits that are named by the guards of the steps that set any of these, or by the doors to them."""
        tested, space = 0, self.space
        for step in (step for bit in bits_in(mask) for step in self.setting[bit]):
            tested |= space.support(step.guard) | space.support(self.doors.get(step.source, space.true))
        return tested

    def sequels(self, milestone: int) -> int:
        """The bits that are tested for it, but can't be set before it is: "not yet crowned" never bars the election."""
        tested = bits_in(self.tested_for(milestone) & self.graph.lasting & ~milestone)
        return sum(1 << bit for bit in tested if follows(milestone, self.in_all(bit)))

    def met(self, named: int) -> States:
        """The states in which each of these bits that is set has what it needs of the others. Play is in no other."""
        space, met = self.space, self.space.true
        for bit in reversed(space.in_order(named & self.graph.lasting)):
            space.budget.spend(1 + len(clauses := self.in_all(bit)) // 8)
            for clause in sorted(clause for clause in clauses if not clause & ~named):
                space.cost(met := met & space.bit(bit).imp(reached(space, clause)))
        return met

    def in_all(self, bit: int) -> Clauses:
        """With what those needed in their turn."""
        pending, entered = [bit], set()
        while pending:
            last = pending[-1]
            if last in self._in_all:
                pending.pop()
            elif last not in entered:
                entered.add(last)
                pending += [each for clause in self.direct(last) for each in bits_in(clause) if each not in entered]
            else:
                found = set(self.direct(last))
                for clause in self.direct(last):
                    # A bit that leads back round to this one has no answer yet, and then adds nothing.
                    behind = (self._in_all.get(each, frozenset()) | {1 << each} for each in bits_in(clause))
                    found |= frozenset.intersection(*behind)
                self.space.budget.spend(5 + len(found) // 4)
                self._in_all[last] = frozenset(found)
        return self._in_all[bit]

    def _direct(self, bit: int) -> Clauses:
        since = self.space.union(
            ever_since(self.graph, step.guard) & self.doors.get(step.source, self.space.true)
            for step in self.setting[bit]
        )
        return frozenset(filter(None, islice(masks_kept_clear(self.space, ~since), _MOST_CLAUSES)))

"""Mutex analysis: which two facts can hold together. A *fact* is a value of a bit that is set or cleared outright.

This is the planners' h² (Haslum and Geffner). It is generous, as a guard passes if each two of the facts that it needs
go together. Yet one fixpoint finds each pair of quests that exclude each other, and all that lies behind both.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from bookc.compiler.proof.bdd.reduced_graph import ReducedGraph
from bookc.compiler.proof.bdd.state_space import States, bits_in
from bookc.compiler.proof.bdd.symbolic_steps import SymbolicStep
from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.model.program import Claim
from bookc.compiler.proof.refute.refutation import refute

_MOST_CASES = 24


class _GuardCase(NamedTuple):
    """One way for a step to be open. Facts are masks, in which a bit's being clear lies above its being set."""

    source: int
    target: int
    needs: int
    makes: int
    keeps: int
    each_need: list[int]
    each_made: list[int]


def refute_by_mutexes(context: ProofContext, _claims: list[Claim]) -> None:
    """One fixpoint serves all the claims of a graph, so it is tried only once, even if its share runs out."""
    reduced = context.reduced
    if Mutexes not in reduced.kept:
        reduced.kept[Mutexes] = None
        possible = Mutexes(reduced.graph).at
        refute(
            context, (claim for claim, target in reduced.targets.items() if claim.is_open and target not in possible)
        )


class Mutexes:
    def __init__(self, graph: ReducedGraph) -> None:
        self.space, steps = graph.space, sorted(graph.steps(), key=lambda step: step.rank)
        self._width = self.space.layout.width
        written = sum({1 << bit for change in dict.fromkeys(step.change for step in steps) for bit in change.values})
        self._untracked = sum(1 << bit for bit, sources in graph.copied_from.items() if sources)
        named = written
        for step in steps:
            named |= self.space.support(step.guard)
        start = self._facts(self.space.layout.start, named & ~self._untracked)
        self.at: dict[int, int] = {graph.start_vertex: start}
        """For each vertex that play may come to, in that order: the facts that may hold there."""
        self._beside = defaultdict(int, dict.fromkeys(bits_in(start), start))
        cases = [case for step in steps for case in self._cases(step)]
        given: list[int | None] = [None] * len(cases)
        changed = True
        while changed:
            changed = False
            self.space.budget.spend(len(cases))
            for index, case in enumerate(cases):
                if (after := self._after(case)) != given[index]:
                    given[index], changed = after, True
                    self._add(case, after or 0)

    def _after(self, case: _GuardCase) -> int | None:
        facts = self.at.get(case.source)
        if facts is None:
            return None
        for need in case.each_need:
            facts &= self._beside[need]
        return None if case.needs & ~facts else facts & case.keeps | case.makes

    def _add(self, case: _GuardCase, after: int) -> None:
        self.at[case.target] = self.at.get(case.target, 0) | after
        for made in case.each_made:
            new, fact = after & ~self._beside[made], 1 << made
            self.space.budget.spend(2 + new.bit_count() // 2)
            self._beside[made] |= new
            for other in bits_in(new):
                self._beside[other] |= fact

    def _facts(self, state: int, bits: int) -> int:
        return state & bits | (~state & bits) << self._width

    def _cases(self, step: SymbolicStep) -> Iterator[_GuardCase]:
        space, written = self.space, step.change.mask & ~self._untracked
        makes = self._facts(sum(1 << bit for bit, value in step.change.values.items() if value.valid()), written)
        keeps = ~(written | written << self._width)
        guard = space.simplified(step.guard, space.support(step.guard) & self._untracked, 0)
        needing = list(islice(self._paths(guard), _MOST_CASES + 1))
        space.budget.spend(10 * len(needing))
        for needs in needing if len(needing) <= _MOST_CASES else [self._always_needed(guard)]:
            yield _GuardCase(step.source, step.target, needs, makes, keeps, list(bits_in(needs)), list(bits_in(makes)))

    def _paths(self, guard: States) -> Iterator[int]:
        return (self._facts(state, bits) for state, bits in self.space.paths(guard))

    def _always_needed(self, guard: States) -> int:
        space, needs = self.space, 0
        for bit in bits_in(space.support(guard)):
            space.cost(guard)
            for value, holding in ((1, space.bit(bit)), (0, ~space.bit(bit))):
                if not (guard & ~holding).satisfiable():
                    needs |= self._facts(value << bit, 1 << bit)
        return needs

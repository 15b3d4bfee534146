"""Seeded walks, which show most claims true far more cheaply than a search could."""

import random
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable
from functools import partial

from bookc.compiler.proof.budget import Budget
from bookc.compiler.proof.model.bit_layout import BitLayout
from bookc.compiler.proof.model.program import STUCK, Claim, Edge, MoveLabel, Program, StateSet, Trace
from bookc.compiler.proof.model.terms import TRUE, Term

_Watch = tuple[Claim, Callable[[int], object] | None]

_KEPT_AT_A_POINT = 4
_MOST_PATIENCE = 30_000
_LONGEST_SILENCE = 200


class Playthroughs:
    def __init__(self, program: Program, layout: BitLayout, budget: Budget) -> None:
        self.program, self.layout, self.budget = program, layout, budget
        self.origin = Trace(program.start, layout.start, None, None)
        # A search that meets no known playthrough refutes its claim, so the start is known however soon work ends.
        self.known: dict[int, list[Trace]] = {program.start: [self.origin]}
        """A few playthroughs that stand at each point: the first found, and the latest of interest."""
        self.crowds: dict[int, list[Trace]] = {}
        """Those that the last sweep brought to each point."""
        self.returned: dict[int, list[Trace]] = defaultdict(list)
        """Those that it took back up a loop, for the next sweep to carry on."""
        self._watched: dict[int, list[_Watch]] = defaultdict(list)
        self.discoveries: list[Trace] = [self.origin]
        self._untried = deque([self.origin])
        self._clock = 0
        self.news = 0
        self._random = random.Random(0)

    def watch(self, claims: Iterable[Claim], contains: Callable[[StateSet, int], bool] | None = None) -> None:
        """From now on, any walk that meets one of these claims' goals shows it."""
        for claim in claims:
            for point, condition in claim.goals:
                self.budget.spend(2)
                if isinstance(condition, Term):
                    test = None if condition is TRUE else self.layout.function(condition)
                else:
                    assert contains is not None
                    test = partial(contains, condition)
                self._watched[point].append((claim, test))
                for trace in self.known.get(point, ()):
                    if claim.is_open and (test is None or test(trace.state)):
                        claim.shown_by = trace

    def adopt(self, trace: Trace, since: Trace) -> None:
        """Takes in a playthrough that a search has carried on from a known one, and tries every edge that it opens."""
        steps = [trace]
        while steps[-1] is not since and (before := steps[-1].before):
            steps.append(before)
        for step in reversed(steps):
            self.notice(step)
        self.remember(trace)

    def repeat(self, trace: Trace, moves: list[MoveLabel]) -> None:
        """Makes these moves for as long as they are on offer, and goes on to the next question."""
        for move in [*moves, None]:
            for _ in range(_LONGEST_SILENCE + len(self.program.arrivals)):
                edges = self.program.edges_from[trace.point]
                self.budget.spend(4 + len(edges) // 2)
                edge = next((e for e in edges if e.move in (None, move) and self.layout.is_open(e, trace.state)), None)
                if edge is None:
                    return
                self.notice(trace := self.layout.extended(trace, edge))
                if edge.move:
                    break

    def remember(self, trace: Trace) -> None:
        """Keeps a playthrough that has come far, for a search to meet."""
        self._keep(trace)
        self.discoveries.append(trace)
        self._try_new_edges()

    def read_through(self) -> None:
        """Takes the first answer not yet taken, which in a story is mostly the way that its writer means."""
        edges_from, layout, taken = self.program.edges_from, self.layout, set[Edge]()
        trace: Trace | None = self.origin
        while trace:
            self.budget.spend(4)
            self.notice(trace)
            before, trace = trace, None
            for edge in edges_from[before.point]:
                if edge not in taken and layout.is_open(edge, before.state):
                    taken.add(edge)
                    trace = layout.extended(before, edge)
                    break
        self._try_new_edges()

    def wander(self, patience: int) -> None:
        """Plays long games, preferring what this game has done least, until `patience` steps find nothing new."""
        patience, idle = min(patience, _MOST_PATIENCE), 0
        while idle < patience:
            news = self.news
            recent = self.discoveries[-1 - int(len(self.discoveries) * self._random.random() ** 3)]
            idle += self._one_game(recent, patience // 4 + 1)
            self._try_new_edges()
            if news != self.news:
                idle = 0

    def _one_game(self, trace: Trace, patience: int) -> int:
        """Returns how many steps it took after its last discovery."""
        edges_from, is_open, chance = self.program.edges_from, self.layout.is_open, self._random.random
        done: Counter[Edge] = Counter()
        last_question, idle, silence = trace, 0, 0
        while idle < patience:
            if trace.point <= STUCK or silence > _LONGEST_SILENCE:
                if last_question.point <= STUCK or chance() < 0.05:
                    break
                trace, silence = last_question, 0
            edges = edges_from[trace.point]
            self.budget.spend(6 + len(edges))
            if len(edges) > 1:
                edges = [edge for edge in edges if is_open(edge, trace.state)]
            if len(edges) > 1:
                last_question, silence = trace, 0
                edges = [min(edges, key=lambda edge: (edge.first_taken > 0) + done[edge] + 2 * chance())]
                done[edges[0]] += 1
            news, trace = self.news, self.layout.extended(trace, edges[0])
            self.notice(trace)
            idle, silence = idle + 1 if news == self.news else 0, silence + 1
        self._keep(last_question)
        return idle + 1

    def _try_new_edges(self) -> None:
        while self._untried:
            trace = self._untried.popleft()
            edges = self.program.edges_from[trace.point]
            self.budget.spend(4 + len(edges))
            for edge in edges:
                if not edge.first_taken and self.layout.is_open(edge, trace.state):
                    self.notice(self.layout.extended(trace, edge))

    def notice(self, trace: Trace) -> None:
        self._clock += 1
        fresh = trace.point not in self.known
        if trace.edge and not trace.edge.first_taken:
            trace.edge.first_taken, fresh = self._clock, True
        if watched := self._watched.get(trace.point):
            self.budget.spend(len(watched))
            still_open: list[_Watch] = []
            for claim, test in watched:
                if claim.shown_by is None and not claim.refuted:
                    if test is None or test(trace.state):
                        claim.shown_by, fresh = trace, True
                    else:
                        still_open.append((claim, test))
            self._watched[trace.point] = still_open
        if fresh:
            self.news += 1
            self._keep(trace)
            self.discoveries.append(trace)
            self._untried.append(trace)

    def notice_crowd(self, point: int, crowd: list[Trace]) -> None:
        """Like noticing each, but far quicker."""
        for claim, test in self._watched.get(point, ()):
            if claim.is_open:
                self.budget.spend(len(crowd) // 4)
                if showing := next((trace for trace in crowd if test is None or test(trace.state)), None):
                    self.notice(showing)
        if crowd:
            self.crowds[point] = crowd

    def _keep(self, trace: Trace) -> None:
        kept = self.known.setdefault(trace.point, [])
        if len(kept) == _KEPT_AT_A_POINT:
            del kept[1]
        kept.append(trace)

"""The playthroughs that methods have found, and the claims that they are watched for.

A playthrough is replayed on the program before it shows a claim, so the method that found it needn't be trusted.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Container, Iterable
from functools import partial

from bookc.compiler.proof.budget import Budget
from bookc.compiler.proof.model.bit_layout import BitLayout
from bookc.compiler.proof.model.program import Claim, Edge, Program, StateSet, Trace
from bookc.compiler.proof.model.terms import TRUE, Term

Policy = Callable[[list[Edge], int], Edge | None]
"""Given the edges from a point and the state there, picks one that is open, or ends the game."""
_Watch = tuple[Claim, Callable[[int], object] | None]

_KEPT_AT_A_POINT = 4


class FalseWitness(AssertionError):
    """A fault in bookc: the method that is named gave a playthrough that can't be played."""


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
        self.between_games = [self.origin]
        """Of a campaign: some that are about to begin a game."""
        self._untried = deque([self.origin])
        self.clock = 0
        """How many steps have been noticed."""
        self.news = 0
        self._replayed = {id(self.origin): self.origin}
        """The steps that are known to be real. Holding them keeps their ids from being used again."""

    def watch(self, claims: Iterable[Claim], contains: Callable[[StateSet, int], bool]) -> None:
        """From now on, any playthrough that meets one of these claims' goals shows it."""
        claims = [claim for claim in claims if not claim.is_watched]
        self.budget.spend(2 * sum(len(claim.goals) for claim in claims))
        for claim in claims:
            for point, condition in claim.goals:
                if isinstance(condition, Term):
                    test = None if condition is TRUE else self.layout.function(condition)
                else:
                    test = partial(contains, condition)
                self._watched[point].append((claim, test))
                for trace in self.known.get(point, ()):
                    if claim.is_open and (test is None or test(trace.state)):
                        self._show(claim, trace, "earlier-playthrough")
            claim.is_watched = True

    def nearest(self, claims: list[Claim]) -> list[Claim]:
        """Those at a point that play is known to come to, if any. What lies behind one is mostly settled with it."""
        return [claim for claim in claims if any(point in self.known for point, _ in claim.goals)] or claims

    def play(self, trace: Trace, policy: Policy, most_steps: int) -> Trace:
        """Carries a playthrough on by the edges that the policy picks."""
        edges_from, layout = self.program.edges_from, self.layout
        self.replay(trace)
        for _ in range(most_steps):
            edges = edges_from[trace.point]
            self.budget.spend(4 + len(edges) // 2)
            if (edge := policy(edges, trace.state)) is None:
                break
            if edge.source != trace.point or (edge.guard is not TRUE and not layout.is_open(edge, trace.state)):
                raise FalseWitness(self.budget.method)
            trace = layout.extended(trace, edge)
            self._replayed[id(trace)] = trace
            self.notice(trace)
        return trace

    def replay(self, trace: Trace) -> None:
        """Raises FalseWitness unless it goes from the start by open edges. Each step is looked at only once."""
        layout, fresh = self.layout, {}
        while id(trace) not in self._replayed:
            point, state, edge, before = fresh[id(trace)] = trace
            if edge is None or before is None or not layout.is_open(edge, before.state):
                raise FalseWitness(self.budget.method)
            if (before.point, point, state) != (edge.source, edge.target, layout.after(edge, before.state)):
                raise FalseWitness(self.budget.method)
            trace = before
        self._replayed |= fresh

    def replay_onward(self, since: Trace, trace: Trace, ends: Container[int]) -> None:
        """Also raises FalseWitness unless it carries on from an earlier playthrough to one of these points."""
        self.replay(trace)
        if trace.point not in ends or not any(step is since for step in trace.steps()):
            raise FalseWitness(self.budget.method)

    def _show(self, claim: Claim, trace: Trace, method: str) -> None:
        if id(trace) not in self._replayed:
            self.replay(trace)
        claim.shown_by, claim.settled_by = trace, method

    def adopt(self, trace: Trace, since: Trace) -> None:
        """Takes in a playthrough that a search has carried on from a known one, and tries every edge that it opens."""
        steps = [trace]
        while steps[-1] is not since and (before := steps[-1].before):
            steps.append(before)
        for step in reversed(steps):
            self.notice(step)
        self.remember(trace)

    def remember(self, trace: Trace) -> None:
        """Keeps a playthrough that has come far, for a search to meet."""
        self._keep(trace)
        self.discoveries.append(trace)
        self.try_new_edges()

    def try_new_edges(self) -> None:
        while self._untried:
            trace = self._untried.popleft()
            edges = self.program.edges_from[trace.point]
            self.budget.spend(4 + len(edges))
            for edge in edges:
                if not edge.first_taken and self.layout.is_open(edge, trace.state):
                    self.notice(self.layout.extended(trace, edge))

    def notice(self, trace: Trace) -> None:
        self.clock += 1
        fresh = trace.point not in self.known
        if trace.edge and not trace.edge.first_taken:
            trace.edge.first_taken, fresh = self.clock, True
        if watched := self._watched.get(trace.point):
            self.budget.spend(len(watched))
            still_open: list[_Watch] = []
            for claim, test in watched:
                if claim.shown_by is None and not claim.refuted:
                    if test is None or test(trace.state):
                        self._show(claim, trace, self.budget.method)
                        fresh = True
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

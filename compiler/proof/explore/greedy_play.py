"""Enforced hill-climbing: plays as a thorough player does, always on to the nearest thing that can be gained.

Random play seldom gets far into a book of quests, as it wastes keys and lets the dials drift.
"""

import random
from collections import Counter, deque
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.explore.guard_polarity import GuardPolarity
from bookc.compiler.proof.model.program import STUCK, Claim, Edge, Trace

_FRUITLESS_TURNS = 12
_LONGEST_TURN = 30
_HARM_TO_AN_OPEN_CLAIM = 100
_TURNS_BEFORE_HARM = 3

Spoils = Callable[[int], bool]
"""Whether a state seems to put what a game is played for out of reach."""


class _Position(NamedTuple):
    trace: Trace
    had: int
    """Every bit that has been set on the way."""
    refused: int
    """Prizes that led nowhere when they were taken from here."""


def _way(trace: Trace, since: Trace) -> Iterator[Edge]:
    while trace is not since and trace.edge and trace.before:
        yield trace.edge
        trace = trace.before


def play(context: ProofContext, _claims: list[Claim]) -> None:
    player = context.shared(GreedyPlayer)
    if not player.games:
        context.playthroughs.remember(context.playthroughs.origin)
    player.play()


class GreedyPlayer:
    def __init__(self, context: ProofContext) -> None:
        self.playthroughs, self.program, self.layout = context.playthroughs, context.program, context.layout
        self._random = random.Random(0)
        self._times_gained: Counter[int] = Counter()
        self.games = 0
        polarity = GuardPolarity(self.program, self.layout)
        self._prizes, self._shutting, self._counters = polarity.prizes, polarity.shutting, polarity.counters
        self._hoarded, self._arms_shut_by = polarity.hoarded, cache(polarity.arms_shut_by)
        self._tested_edges = cache(lambda point: self.layout.with_tests(self.program.edges_from[point]))

    def play(
        self, avoided: int = 0, until: Claim | None = None, spoils: Spoils | None = None, origin: Trace | None = None
    ) -> None:
        """One game, which never sets a bit in `avoided`. Most games put off a prize that shuts a way not yet gone.

        With `spoils`, it also looks ahead before it takes such a prize.
        """
        if until and not until.is_open:
            return
        self.games += 1
        put_off = self._shutting if until or self.games % 3 != 1 else 0
        budget, origin = self.playthroughs.budget, origin or self.playthroughs.origin
        self._direction = {slot: self._random.choice((1, 1, 0, -1)) for slot in sorted(self._counters)}
        self._hoarding = self._hoarded if until or self.games % 3 else {}
        self._direction |= self._hoarding
        self._gone: set[Edge] = set()
        """The ways that this game has found open, apart from those to a prize that it has put off."""
        self._collected: set[Edge | None] = set()
        self._best = {slot: self.layout.read(origin.state, slot) * sign for slot, sign in self._direction.items()}
        path = furthest = [_Position(origin, origin.state, 0)]
        began = progressed = budget.spent
        while path and (until is None or until.is_open):
            here = path[-1]
            self._had = here.had | here.refused
            gained, spoiling = self._next_gain(here.trace, avoided, put_off), 0
            while gained and spoils and (shuts := gained.state & self._shutting & ~here.trace.state):
                if not spoils(gained.state):
                    break
                spoiling |= shuts
                gained = self._next_gain(here.trace, avoided | spoiling, put_off)
            if gained:
                path.append(_Position(gained, here.had | gained.state, 0))
                if len(path) > len(furthest) or path is furthest:
                    furthest, progressed = path, budget.spent
                continue
            # The last prize may have lain in a trap, so it is left for later while that is cheap.
            if budget.spent - progressed > (progressed - began) // 2:
                break
            path = path[:-1]
            if path:
                path[-1] = path[-1]._replace(refused=path[-1].refused | here.had & ~path[-1].had)
        self.playthroughs.remember(furthest[-1].trace)

    def _next_gain(self, trace: Trace, avoided: int, put_off: int) -> Trace | None:
        for turn in range(_FRUITLESS_TURNS):
            gained, harm, dials = self._nearest_gain(trace, avoided, put_off)
            if gained and (harm < _HARM_TO_AN_OPEN_CLAIM or turn >= _TURNS_BEFORE_HARM or not dials):
                self._gone.update(_way(gained, trace) if put_off else ())
                self._collected.add(gained.edge)
                self._times_gained[gained.state & self._prizes & ~self._had] += 1
                for slot, _value in gained.edge.effects if gained.edge else ():
                    if slot in self._best:
                        reading = self.layout.read(gained.state, slot) * self._direction[slot]
                        self._best[slot] = max(self._best[slot], reading)
                return gained
            if not dials:
                break
            trace = self._turn_dial(dials, avoided)
        return None

    def _nearest_gain(self, start: Trace, avoided: int, put_off: int) -> tuple[Trace | None, int, list[Trace]]:
        """Or else the least harmful, with its harm, and the steps in reach that move a counter."""
        layout, queue, visited, dials = self.layout, deque([start]), {start.point}, list[Trace]()
        harmful: list[Trace] = []
        put_off &= ~start.state
        while queue:
            trace = queue.popleft()
            edges, gains, turns, prized = self.program.edges_from[trace.point], [], list[Trace](), False
            self.playthroughs.budget.spend(2 + 3 * len(edges))
            for edge, is_open in self._tested_edges(trace.point):
                if is_open and not is_open(trace.state):
                    continue
                step = layout.extended(trace, edge)
                if step.state & avoided:
                    continue
                self.playthroughs.notice(step)
                if put_off:
                    self._gone.add(edge)
                if step.point <= STUCK:
                    continue
                if step.state != trace.state:
                    new = bool(step.state & self._prizes & ~self._had)
                    prized |= new
                    if step.state & put_off and self._harm(step, start):
                        harmful += [step] * new
                        self._gone.difference_update(_way(step, start))
                        continue
                    if new or self._sets_a_record(edge, step.state):
                        gains.append(step)
                    elif any(slot in self._counters for slot, _ in edge.effects):
                        saved = self._saved(edge, trace.state, step.state)
                        if saved >= 0:
                            (gains if saved and edge not in self._collected else turns).append(step)
                if step.point not in visited:
                    visited.add(step.point)
                    queue.append(step)
            if prized and edges[0].move and edges[0].move.kind in ("test", "roll"):
                # There may be no second try, so the prize isn't thrown away for what failing does to a counter.
                gains, turns = [step for step in gains if step.state & self._prizes & ~self._had], []
            dials += turns
            if gains:
                # Of two prizes that exclude each other, each game takes the one less often taken.
                self._random.shuffle(gains)
                return min(gains, key=self._times_had), 0, []
        self._random.shuffle(harmful)
        least = min(harmful, key=lambda step: (self._harm(step, start), self._times_had(step)), default=None)
        return least, self._harm(least, start) if least else 0, dials

    def _times_had(self, step: Trace) -> int:
        return self._times_gained[step.state & self._prizes & ~self._had]

    def _harm(self, step: Trace, start: Trace) -> int:
        """How many ways a step shuts that this game has yet to go. One that no game has gone counts for far more."""
        harm, prizes, own = 0, step.state & self._shutting & ~start.state, set(_way(step, start))
        while prize := prizes & -prizes:
            prizes ^= prize
            for arm in self._arms_shut_by().get(prize, ()):
                self.playthroughs.budget.spend(2)
                if not arm.refuted and self._gone.isdisjoint(arm.edges) and own.isdisjoint(arm.edges) and arm.edges:
                    harm += _HARM_TO_AN_OPEN_CLAIM if arm.is_open else 1
        return harm

    def _saved(self, edge: Edge, before: int, after: int) -> int:
        """How much a step adds to what this game hoards. Trading one counter for another is neither gain nor waste."""
        moved = {slot for slot, _ in edge.effects if slot in self._counters}
        slot = moved.pop()
        if moved or slot not in self._hoarding:
            return 0
        return (self.layout.read(after, slot) - self.layout.read(before, slot)) * self._hoarding[slot]

    def _sets_a_record(self, edge: Edge, state: int) -> bool:
        return any(
            slot in self._best and self.layout.read(state, slot) * self._direction[slot] > self._best[slot]
            for slot, _ in edge.effects
        )

    def _turn_dial(self, dials: list[Trace], avoided: int) -> Trace:
        """Takes a step that moves a counter, again and again. Steps that spend nothing else come first."""
        counters = self.layout.mask(self._counters)
        free = [step for step in dials if step.before and not (step.state ^ step.before.state) & ~counters]
        trace = self._random.choice([step for step in free if step.edge and step.edge.move] or free or dials)
        edge = trace.edge
        for _ in range(self._random.choice((self._random.randrange(_LONGEST_TURN // 4), _LONGEST_TURN))):
            again = self._come_round_to(edge, trace) if edge else None
            if again is None or again.state == trace.state or again.state & avoided:
                break
            self.playthroughs.notice(trace := again)
        return trace

    def _come_round_to(self, wanted: Edge, start: Trace) -> Trace | None:
        queue, visited = deque([start]), {start.point}
        while queue and len(visited) < _LONGEST_TURN:
            trace = queue.popleft()
            edges = [wanted] if trace.point == wanted.source else self.program.edges_from[trace.point]
            self.playthroughs.budget.spend(2 + 2 * len(edges))
            for edge in edges:
                if (edge is wanted or edge.target not in visited) and self.layout.is_open(edge, trace.state):
                    if edge is wanted:
                        return self.layout.extended(trace, edge)
                    visited.add(edge.target)
                    queue.append(self.layout.extended(trace, edge))
        return None

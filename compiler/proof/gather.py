"""Plays as a thorough player does: always on to the nearest thing that can be gained.

Random play seldom gets far into a book of quests, as it wastes keys and lets the dials drift.
"""

import random
from collections import Counter, deque
from collections.abc import Callable
from typing import NamedTuple

from bookc.compiler.proof.program import STUCK, Claim, Edge, Trace
from bookc.compiler.proof.terms import Term
from bookc.compiler.proof.walks import Walker

_FRUITLESS_TURNS = 12
_LONGEST_TURN = 30

Spoils = Callable[[int], bool]
"""Whether a state seems to put what a game is played for out of reach."""


class _Position(NamedTuple):
    trace: Trace
    had: int
    """Every bit that has been set on the way."""
    refused: int
    """Prizes that led nowhere when they were taken from here."""


class Gatherer:
    def __init__(self, walker: Walker) -> None:
        self.walker, self.program, self.layout = walker, walker.program, walker.layout
        self._random = random.Random(0)
        self._times_gained: Counter[int] = Counter()
        self._games = 0
        tested, slots = self._tested(), self.program.slots
        flags = {(slot, wanted) for slot, wanted in tested if slots[slot].width == 1 and not slots[slot].per_visit}
        self._prizes = self.layout.mask(slot for slot, wanted in flags if wanted)
        self._shutting = self._prizes & self.layout.mask(slot for slot, wanted in flags if not wanted)
        """The prizes that shut some ways as they open others."""
        self._counters = {slot for slot, _ in tested if slots[slot].width > 1}

    def _tested(self) -> set[tuple[int, bool]]:
        """Each slot that some arm tests, with whether it wants the test to pass."""
        arms = (claim for claim in self.program.claims.values() if claim.kind == "arm")
        pending = [(goal, True) for claim in arms for _, goal in claim.goals if isinstance(goal, Term)]
        visited, tested = set(), set[tuple[int, bool]]()
        while pending:
            term, wanted = item = pending.pop()
            if item not in visited:
                visited.add(item)
                if term.operator in ("and", "or", "not"):
                    pending += [(operand, wanted != (term.operator == "not")) for operand in term.operands]
                else:
                    tested.update((slot, wanted) for slot in term.slots)
        return tested

    def play(self, avoided: int = 0, until: Claim | None = None, spoils: Spoils | None = None) -> None:
        """One game, which never sets a bit in `avoided`. Every other game puts off what shuts a way.

        With `spoils` it always does, and looks ahead before it takes such a prize.
        """
        if until and not until.is_open:
            return
        self._games += 1
        put_off = self._shutting if spoils or self._games % 2 == 0 else 0
        budget, origin = self.walker.budget, self.walker.origin
        self._direction = {slot: self._random.choice((1, 1, 0, -1)) for slot in sorted(self._counters)}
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
        self.walker.remember(furthest[-1].trace)

    def _next_gain(self, trace: Trace, avoided: int, put_off: int) -> Trace | None:
        for _ in range(_FRUITLESS_TURNS):
            gained, dials = self._nearest_gain(trace, avoided | put_off & ~trace.state)
            if not gained and put_off & ~trace.state:
                gained, dials = self._nearest_gain(trace, avoided)
            if gained:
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

    def _nearest_gain(self, start: Trace, avoided: int) -> tuple[Trace | None, list[Trace]]:
        """Failing that, the steps in reach that move a counter."""
        layout, queue, visited, dials = self.layout, deque([start]), {start.point}, list[Trace]()
        while queue:
            trace = queue.popleft()
            edges, gains = self.program.edges_from[trace.point], []
            self.walker.budget.spend(2 + 3 * len(edges))
            for edge in edges:
                if not layout.is_open(edge, trace.state):
                    continue
                step = layout.extended(trace, edge)
                if step.state & avoided:
                    continue
                self.walker.notice(step)
                if step.point <= STUCK:
                    continue
                if step.state != trace.state:
                    if step.state & self._prizes & ~self._had or self._sets_a_record(edge, step.state):
                        gains.append(step)
                    elif any(slot in self._counters for slot, _ in edge.effects):
                        dials.append(step)
                if step.point not in visited:
                    visited.add(step.point)
                    queue.append(step)
            if gains:
                # Of two prizes that exclude each other, each game takes the one less often taken.
                self._random.shuffle(gains)
                return min(gains, key=lambda step: self._times_gained[step.state & self._prizes & ~self._had]), []
        return None, dials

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
            self.walker.notice(trace := again)
        return trace

    def _come_round_to(self, wanted: Edge, start: Trace) -> Trace | None:
        queue, visited = deque([start]), {start.point}
        while queue and len(visited) < _LONGEST_TURN:
            trace = queue.popleft()
            edges = [wanted] if trace.point == wanted.source else self.program.edges_from[trace.point]
            self.walker.budget.spend(2 + 2 * len(edges))
            for edge in edges:
                if (edge is wanted or edge.target not in visited) and self.layout.is_open(edge, trace.state):
                    if edge is wanted:
                        return self.layout.extended(trace, edge)
                    visited.add(edge.target)
                    queue.append(self.layout.extended(trace, edge))
        return None

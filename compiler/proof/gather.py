"""Plays as a thorough player does: always on to the nearest thing that can be gained.

Random play seldom gets far into a book of quests, as it wastes keys and lets the dials drift.
"""

import random
from collections import Counter, deque

from bookc.compiler.proof.program import STUCK, Edge, Trace
from bookc.compiler.proof.terms import Term
from bookc.compiler.proof.walks import Walker

_FRUITLESS_TURNS = 12
_LONGEST_TURN = 30


class Gatherer:
    def __init__(self, walker: Walker) -> None:
        self.walker, self.program, self.layout = walker, walker.program, walker.layout
        self._random = random.Random(0)
        self._times_gained: Counter[int] = Counter()
        tested = self._tested_for()
        slots = self.program.slots
        self._prizes = self.layout.mask(s for s in tested if slots[s].width == 1 and not slots[s].per_visit)
        self._counters = {slot for slot in tested if slots[slot].width > 1}

    def _tested_for(self) -> set[int]:
        """The slots that some arm wants set, or wants a value of."""
        arms = (claim for claim in self.program.claims.values() if claim.kind == "arm")
        pending = [(goal, True) for claim in arms for _, goal in claim.goals if isinstance(goal, Term)]
        visited, tested = set(), set[int]()
        while pending:
            term, wanted = item = pending.pop()
            if item not in visited:
                visited.add(item)
                if term.operator in ("and", "or", "not"):
                    pending += [(operand, wanted != (term.operator == "not")) for operand in term.operands]
                else:
                    tested.update(slot for slot in term.slots if wanted or self.program.slots[slot].width > 1)
        return tested

    def play(self, avoided: int = 0) -> None:
        """One game, which never sets a bit in `avoided`."""
        trace, fruitless = self.walker.origin, 0
        self._had = trace.state
        self._direction = {slot: self._random.choice((1, 1, 0, -1)) for slot in sorted(self._counters)}
        self._best = {slot: self.layout.read(trace.state, slot) * sign for slot, sign in self._direction.items()}
        while fruitless < _FRUITLESS_TURNS:
            gained, dials = self._nearest_gain(trace, avoided)
            if gained:
                self._times_gained[gained.state & self._prizes & ~self._had] += 1
                self._had |= gained.state
                for slot, _ in gained.edge.effects if gained.edge else ():
                    if slot in self._best:
                        self._best[slot] = max(
                            self._best[slot], self.layout.read(gained.state, slot) * self._direction[slot]
                        )
                trace, fruitless = gained, 0
            elif dials:
                trace, fruitless = self._turn_dial(dials, avoided), fruitless + 1
            else:
                break
        self.walker.remember(trace)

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

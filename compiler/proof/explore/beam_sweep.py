"""Beam search: carries a crowd of playthroughs down the book, keeping those that differ in what claims ask about.

In a long story, a lone game passes each guard once, in one state. The crowd brings every value of each variable.
"""

from collections import defaultdict
from random import Random

from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.model.bit_layout import BitLayout
from bookc.compiler.proof.model.program import Claim, Trace
from bookc.compiler.proof.model.terms import TRUE, Term
from bookc.compiler.proof.schedule import worth

_WORK_AN_EDGE = 40
_LEFT_BY_A_GOOD_SWEEP = 0.75
_LARGEST_CROWD = 24
_VALUES_TOLD_APART = 8


def sweep_again(context: ProofContext, claims: list[Claim]) -> None:
    """Once the false claims are out of the way, a crowd that is chosen for the rest does better."""
    while worth(_WORK_AN_EDGE)(context.flow, claims):
        sweep(context, claims)
        given, claims = claims, [claim for claim in claims if claim.is_open]
        if len(claims) > _LEFT_BY_A_GOOD_SWEEP * len(given):
            break


def sweep(context: ProofContext, claims: list[Claim]) -> None:
    playthroughs, flow, layout, height = context.playthroughs, context.flow, context.layout, context.flow.height
    last_asked: dict[int, int] = {}
    for claim in claims:
        for point, condition in claim.goals:
            for slot in condition.slots if isinstance(condition, Term) and point in height else ():
                last_asked[slot] = min(last_asked.get(slot, height[point]), height[point])
    expiring: dict[int, int] = defaultdict(int)
    for slot, level in last_asked.items():
        expiring[level] |= layout.mask([slot])
    variety = _Variety(layout, layout.mask(last_asked))
    chance = Random(playthroughs.news).random
    arriving: dict[int, list[Trace]] = defaultdict(list, {playthroughs.origin.point: [playthroughs.origin]})
    for point, level in reversed(height.items()):
        crowd = arriving.pop(point, None) or playthroughs.known.get(point, [])
        crowd = crowd + playthroughs.returned.pop(point) if point in playthroughs.returned else crowd
        if len(flow.edges_into[point]) > 1:
            first = int(chance() * len(crowd))
            crowd = variety.chosen_from(crowd[first:] + crowd[:first])
        edges = playthroughs.program.edges_from[point]
        playthroughs.budget.spend(6 + len(crowd) * (1 + len(edges)))
        playthroughs.notice_crowd(point, crowd)
        for edge in edges:
            passing = crowd
            if edge.guard is not TRUE:
                is_open = layout.function(edge.guard)
                passing = [trace for trace in crowd if is_open(trace.state)]
            if passing:
                onward = layout.all_extended(passing, edge)
                if not edge.first_taken:
                    playthroughs.notice(onward[0])
                (arriving if height[edge.target] < level else playthroughs.returned)[edge.target] += onward
        variety.asked &= ~expiring.get(level, 0)


class _Variety:
    def __init__(self, layout: BitLayout, asked: int) -> None:
        self.asked = asked
        self._layout = layout
        self._counters = [
            slot for slot, kind in enumerate(layout.slots) if kind.width > 1 and layout.mask([slot]) & asked
        ]
        self._counting = layout.mask(self._counters)
        self._readings: dict[int, int] = {}

    def chosen_from(self, crowd: list[Trace]) -> list[Trace]:
        """Each that has a flag, or a counter's reading, as none before it has."""
        chosen, flags, counting, known = list[Trace](), self.asked & ~self._counting, self._counting, self._readings
        ever_set, always_set, readings = 0, flags, 0
        for trace in crowd:
            state = trace.state
            reading = known.get(state & counting) or self._reading(state & counting)
            held = state & flags
            if readings | reading != readings or ever_set | held != ever_set or always_set & held != always_set:
                ever_set, always_set, readings = ever_set | held, always_set & held, readings | reading
                chosen.append(trace)
        return chosen[:_LARGEST_CROWD]

    def _reading(self, state: int) -> int:
        """One bit for each counter, which says in what part of its range it stands."""
        reading = 1
        for index in self._counters:
            slot = self._layout.slots[index]
            part = (self._layout.read(state, index) - slot.low) * (_VALUES_TOLD_APART - 1) // (slot.high - slot.low)
            reading = reading << _VALUES_TOLD_APART | 1 << part
        self._readings[state] = reading
        return reading

"""Plays whole campaigns at random, seldom taking a last resort.

On a board, what opens the way mostly lasts one visit, so there is nothing to gather; but a page holds so little that
chance soon finds the way through it.
"""

import random
from collections.abc import Sequence

from bookc.compiler.proof.model.playthroughs import Playthroughs
from bookc.compiler.proof.model.program import STUCK, Claim, Trace

_LAST_RESORT = 0.01
_STEPS_A_GAME = 2_000
_WORTH_OF_A_CLAIM = 1_000
"""In steps: about what a search for it would cost."""
_CREDIT = 10_000


def roam(playthroughs: Playthroughs, origins: Sequence[Trace], claims: list[Claim]) -> None:
    """Plays a game from each origin in turn, for as long as that shows claims more cheaply than searches would."""
    chance, credit = random.Random(0), _CREDIT
    while credit > 0 and claims:
        trace = chance.choice(origins)
        for _ in range(_STEPS_A_GAME):
            credit -= 1
            if trace.point <= STUCK:
                break
            edges = playthroughs.program.edges_from[trace.point]
            playthroughs.budget.spend(4 + len(edges) // 2)
            if len(edges) > 1:
                edges = [edge for edge in edges if playthroughs.layout.is_open(edge, trace.state)]
            if len(edges) > 1:
                last_resorts = playthroughs.program.last_resorts
                usual = [edge for edge in edges if edge not in last_resorts or chance.random() < _LAST_RESORT]
                edges = [chance.choice(usual or edges)]
            playthroughs.notice(trace := playthroughs.layout.extended(trace, edges[0]))
        playthroughs.remember(trace)
        left = [claim for claim in claims if claim.is_open]
        claims, credit = left, min(_CREDIT, credit + _WORTH_OF_A_CLAIM * (len(claims) - len(left)))

"""Plays whole campaigns at random, seldom taking a last resort.

On a board, what opens the way mostly lasts one visit, so there is nothing to gather; but a page holds so little that
chance soon finds the way through it.
"""

import random

from bookc.compiler.proof.program import STUCK
from bookc.compiler.proof.walks import Walker

_LAST_RESORT = 0.01
_TURNS_BACK = 0.8
_LONGEST_CAMPAIGN = 8_000
_PATIENCE_A_POINT = 8


def roam(walker: Walker) -> None:
    """Stops when it has long found nothing new."""
    program, layout, chance = walker.program, walker.layout, random.Random(0)
    patience, idle = _PATIENCE_A_POINT * len(program.edges_from), 0
    while idle < patience:
        trace = last_question = walker.origin
        for _ in range(min(_LONGEST_CAMPAIGN, patience)):
            if trace.point <= STUCK:
                if chance.random() > _TURNS_BACK:
                    break
                trace = last_question
            edges = program.edges_from[trace.point]
            walker.budget.spend(4 + len(edges))
            if len(edges) > 1:
                edges = [edge for edge in edges if layout.is_open(edge, trace.state)]
            if len(edges) > 1:
                last_question = trace
                usual = [edge for edge in edges if edge not in program.last_resorts or chance.random() < _LAST_RESORT]
                edges = [chance.choice(usual or edges)]
            news, trace = walker.news, layout.extended(trace, edges[0])
            walker.notice(trace)
            idle = idle + 1 if news == walker.news else 0
        walker.remember(last_question)

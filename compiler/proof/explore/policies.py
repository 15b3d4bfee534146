"""Simulation: single games, which `Playthroughs.play` plays with a policy that picks each edge."""

from collections import deque
from collections.abc import Sequence
from random import Random

from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.model.playthroughs import Playthroughs
from bookc.compiler.proof.model.program import Claim, Edge, MoveLabel, Trace

_LONGEST_SILENCE = 200
_LAST_RESORT = 0.01
_STEPS_A_GAME = 2_000
_WORTH_OF_A_CLAIM = 1_000
"""In steps: about what a search for it would cost."""
_CREDIT = 10_000


def read_through(context: ProofContext, _claims: list[Claim]) -> None:
    """Takes the first answer not yet taken, which in a story is mostly the way that its writer means."""
    is_open, taken = context.layout.is_open, set[Edge]()

    def first_untaken(edges: list[Edge], state: int) -> Edge | None:
        for edge in edges:
            if edge not in taken and is_open(edge, state):
                taken.add(edge)
                return edge
        return None

    context.playthroughs.play(context.playthroughs.origin, first_untaken, context.flow.edge_count)
    context.playthroughs.try_new_edges()


def play_at_random(context: ProofContext, claims: list[Claim]) -> None:
    """Plays on from between games, seldom taking a last resort, while that shows claims more cheaply than searches.

    On a board, what opens the way mostly lasts one visit, so there is nothing to gather; but a page holds so little
    that chance soon finds the way through it.
    """
    playthroughs, last_resorts, chance, credit = context.playthroughs, context.program.last_resorts, Random(0), _CREDIT

    def any_open(edges: list[Edge], state: int) -> Edge | None:
        if len(edges) > 1:
            edges = [edge for edge in edges if context.layout.is_open(edge, state)]
        if len(edges) > 1:
            usual = [edge for edge in edges if edge not in last_resorts or chance.random() < _LAST_RESORT]
            return chance.choice(usual or edges)
        return edges[0] if edges else None

    while credit > 0 and claims:
        began, origin = playthroughs.clock, chance.choice(playthroughs.between_games)
        trace = playthroughs.play(origin, any_open, _STEPS_A_GAME)
        credit -= min(_STEPS_A_GAME, 1 + playthroughs.clock - began)
        playthroughs.remember(trace)
        left = [claim for claim in claims if claim.is_open]
        claims, credit = left, min(_CREDIT, credit + _WORTH_OF_A_CLAIM * (len(claims) - len(left)))


def repeat(playthroughs: Playthroughs, trace: Trace, moves: Sequence[MoveLabel]) -> None:
    """Makes these moves for as long as they are on offer, and goes on to the next question."""
    is_open, script = playthroughs.layout.is_open, deque([*moves, None])

    def scripted(edges: list[Edge], state: int) -> Edge | None:
        edge = next((edge for edge in edges if edge.move in (None, script[0]) and is_open(edge, state)), None)
        if edge and edge.move:
            script.popleft()
        return edge

    playthroughs.play(trace, scripted, len(script) * (_LONGEST_SILENCE + len(playthroughs.program.arrivals)))

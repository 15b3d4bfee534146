"""The claims that play leaves the live states: by a move that is a soft-lock, or to wait where it can't win."""

from collections.abc import Callable, Set
from functools import cache
from typing import TYPE_CHECKING

from bookc.compiler.checks.graph import closure
from bookc.compiler.proof import scheduler
from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.liveness.live_states import LiveStates
from bookc.compiler.proof.model.program import STUCK, Claim, MoveLabel, Program
from bookc.compiler.proof.model.terms import Term

if TYPE_CHECKING:
    from bookc.compiler.proof.bdd.state_space import States


def ways_to_get_stuck(context: ProofContext) -> list[Claim]:
    """A dead end counts as finishing, so ruling out those that can't happen makes the live sets simpler."""
    claimed = {edge for claim in context.program.claims.values() if claim.kind == "dead-end" for edge in claim.edges}
    unclaimed = (edge for edge in context.flow.edges_into[STUCK] if edge not in claimed)
    return [Claim("probe", None, [(edge.source, edge.guard)], [edge]) for edge in unclaimed]


def has_silent_loop(program: Program) -> bool:
    from graphlib import CycleError, TopologicalSorter

    silent = {point: [e.target for e in edges if not e.move] for point, edges in enumerate(program.edges_from)}
    try:
        TopologicalSorter(silent).prepare()
    except CycleError:
        return True
    return False


def crossings(finishing: LiveStates) -> list[Claim]:
    """For each arm, the claim that it is taken while play could still finish, and afterwards it can't."""
    context, claims = finishing.context, dict[MoveLabel, Claim]()
    for point in sorted(context.possible_points() if finishing.doubtful else ()):
        for edge in context.program.edges_from[point]:
            if edge.move and edge.target in finishing.doubtful and edge not in context.dead_edges:
                space, after = context.space, finishing.at(edge.target)
                space.budget.spend(3 * space.cost(after))
                crossing = finishing.at(point) & space.before(edge, ~after)
                if crossing.satisfiable():
                    claim = claims.setdefault(edge.move, Claim("soft-lock", edge.move))
                    claim.goals.append((point, crossing))
    return list(claims.values())


def unwinnable(winning: LiveStates, applies: Term) -> Claim:
    """The claim that play starts, or waits while `applies` holds, when it can no longer be won."""
    origin = winning.context.playthroughs.origin
    if not winning.hold(origin.point, origin.state):
        return Claim("winnable", winning, shown_by=origin, settled_by="earlier-playthrough")
    return unwinnable_wait(winning, applies)


def unwinnable_wait(winning: LiveStates, applies: Term, finishing: LiveStates | None = None) -> Claim:
    """The claim that play waits for an answer when it can no longer be won.

    With `finishing`, it leaves out the states that a soft-lock accounts for.
    """
    context, claim = winning.context, Claim("winnable", winning)

    def dead_at(point: int) -> "States":
        states = context.space.condition(applies) & ~winning.at(point)
        return states & finishing.at(point) if finishing else states

    first = _soon_after_entering(context, winning.doubtful, dead_at) if context.program.is_campaign else None
    for point, waiting in context.program.waits:
        if point in winning.doubtful and (first is None or point in first):
            dead = context.space.condition(waiting) & dead_at(point)
            if dead.satisfiable():
                claim.goals.append((point, dead))
    return claim


def _soon_after_entering(context: ProofContext, points: Set[int], states_at: Callable[[int], "States"]) -> set[int]:
    """The points that play can come to, with no further answer, after a step into these sets from outside them.

    The sets hold every way that anything in the book can be amiss, but a step into them concerns only its own part.
    """
    space, claims, states_at = context.space, list[Claim](), cache(states_at)
    for point in sorted(points):
        for edge in context.flow.edges_into[point]:
            if edge not in context.dead_edges and edge.source in context.possible_points():
                space.budget.spend(10)
                if (entering := space.before(edge, states_at(point)) & ~states_at(edge.source)).satisfiable():
                    claims.append(Claim("lemma", point, [(edge.source, entering)]))
    scheduler.decide(context, claims)
    entered = {claim.about for claim in claims if not claim.refuted}
    edges_from = context.program.edges_from
    return closure(filter(entered.__contains__, points), lambda at: (e.target for e in edges_from[at] if not e.move))

"""What rests on an answer from the table, which the proof can only guess."""

from collections.abc import Iterator
from dataclasses import replace

from bookc.compiler.proof import scheduler
from bookc.compiler.proof.explain.codes import TABLE_DEPENDENT
from bookc.compiler.proof.model import terms as t
from bookc.compiler.proof.model.program import Claim, Goal, MoveLabel
from bookc.compiler.proof.prover import Prover
from bookc.dsl.diagnostic import Diagnostic, label

_ONE_FAULT = 0.02


def softened(proof: Prover, claim: Claim, moves: list[MoveLabel], fault: Diagnostic) -> Diagnostic:
    """The fault as a warning, if always giving some question its lowest or its highest answer would prevent it."""
    asked = {move.about: move for move in moves if move.kind == "table"}
    decisive = moves[-1] if isinstance(claim.about, MoveLabel) and claim.about.kind == "table" else None
    probes = {
        Claim("probe", None, [_besides(proof, goal, t.negation(t.is_on(strayed))) for goal in claim.goals]): move
        for key, move in asked.items()
        for strayed in proof.translator.strayed[key]
    }
    if probes and not decisive:
        with proof.budget.extra(_ONE_FAULT), proof.budget.at_most(_ONE_FAULT):
            scheduler.decide(proof.context, list(probes))
        decisive = next((move for probe, move in probes.items() if probe.refuted), None)
    if decisive is None:
        return fault
    return replace(
        fault,
        code=TABLE_DEPENDENT.name,
        severity=TABLE_DEPENDENT.severity,
        message=f"depending on the table, {fault.message}",
        related=(label(decisive.at, f"if `{decisive.about}` is {decisive.answer} here"), *fault.related),
    )


def _besides(proof: Prover, goal: Goal, also: t.Term) -> Goal:
    point, condition = goal
    if isinstance(condition, t.Term):
        return point, t.all_of([condition, also])
    return point, proof.context.space.condition(condition) & proof.context.space.condition(also)


def only_ways_out(proof: Prover) -> list[Claim] | None:
    """Claims that a question is asked when only some answers leave a way out. None if the budget ran out."""
    context = proof.context
    if not proof.asks:
        return []
    proof.budget.doing = "finding what rests on the table"
    with proof.budget.at_most(1):
        claims = list(_under(proof, 0)) + list(_under(proof, -1))
        scheduler.decide(context, claims)
        return claims
    return None


def _under(proof: Prover, extreme: int) -> Iterator[Claim]:
    """Supposes that every question always gets its lowest answer (0), or its highest (-1)."""
    context, asks, live = proof.context, proof.asks, proof.live_if_always(extreme)
    claims: dict[object, Claim] = {}
    for point in sorted(live.doubtful.intersection(asks)):
        space, move = context.space, proof.answer_if_always(extreme, point).move
        otherwise = space.union(space.before(edge, live.at(edge.target)) for edge in asks[point])
        if (saved := otherwise & ~live.at(point)).satisfiable():
            claims.setdefault(move, Claim("probe", move)).goals.append((point, saved))
    yield from claims.values()

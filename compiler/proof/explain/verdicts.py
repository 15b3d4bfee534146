"""Proves a book, and gathers the verdicts."""

from typing import NamedTuple

from bookc.compiler.checks import links
from bookc.compiler.checks.flow import Flow
from bookc.compiler.checks.graph import StoryGraph
from bookc.compiler.checks.stuck import SOFT_LOCK
from bookc.compiler.checks.usage import Usage
from bookc.compiler.demands import Demands
from bookc.compiler.proof import schedule
from bookc.compiler.proof.budget import Budget
from bookc.compiler.proof.explain import replay
from bookc.compiler.proof.explain.dead_code import DeadCode
from bookc.compiler.proof.explain.demands import claims_for, unmet
from bookc.compiler.proof.explain.faults import Faults, walkthrough_lines
from bookc.compiler.proof.explain.shortest_witness import Witnesses, moves_of
from bookc.compiler.proof.explain.table_dependence import only_ways_out
from bookc.compiler.proof.model.program import WON, Claim
from bookc.compiler.proof.model.terms import TRUE
from bookc.compiler.proof.prover import Prover
from bookc.dsl.diagnostic import Diagnostic, Label, Location, label
from bookc.runtime.model import book as m
from bookc.runtime.model import tree

_TOO_LARGE = "everything: with each `read` laid out in place, this book is too large"
_WITNESS_SHARE = 0.1


class Verdicts(NamedTuple):
    diagnostics: list[Diagnostic]
    never_read: list[m.Entry]
    undecided: list[Label]
    limits: "Limits | None" = None
    """Of a board book that could be laid out."""


class Limits(NamedTuple):
    """What the proof leaves for real games to confirm. Nothing here is worth a search for one."""

    never_taken: frozenset[m.Place]
    """The places of the arms that no playthrough takes, the compiler's own included."""
    unmet: tuple[Diagnostic, ...]
    """For each demand that some player count can't meet."""
    can_be_won: bool
    """Some playthrough was shown to win the whole book."""
    only_ways_on: dict[Diagnostic, str | int]
    """Each warning that the way on rests on a question to the table, with the answer that shuts it."""


def judge(
    graph: StoryGraph, flow: Flow, usage: Usage, unreachable: list[m.Entry], budget: Budget, demands: Demands
) -> Verdicts:
    proof = Prover.prepare(graph, budget, schedule.SCHEDULE)
    if proof is None:
        return Verdicts([], unreachable, [label(graph.book.entry_by_id[graph.book.start].at, _TOO_LARGE)])
    demanded = claims_for(proof, demands)
    winning = [Claim("probe", None, [(WON, TRUE)])] if graph.book.board else []
    claims = [claim for each in demanded.values() for claim in each.values()]
    proof.decide_everything([*claims, *winning], demands.winnable_while)
    missed, undecided = unmet(demanded)
    unread, faults = DeadCode(proof, graph, flow, usage), Faults(proof, usage, demands, only_ways_out(proof))
    # A comazone that can't be won dooms every draw and every choice that leads to it, and one message is enough.
    kept = [fault for fault in faults.diagnostics if not (missed and fault.code == SOFT_LOCK.name and not fault.at.end)]
    diagnostics = [*unread.diagnostics(unreachable), *missed, *kept]
    limits = None
    if winning:
        limits = Limits(_never_taken(proof, graph), tuple(missed), winning[0].shown_by is not None, faults.only_ways_on)
    return Verdicts(diagnostics, unread.entries, sorted(undecided + unread.undecided + faults.undecided), limits)


def _never_taken(proof: Prover, graph: StoryGraph) -> frozenset[m.Place]:
    """Several arms may be made for one place, and it is taken if any is."""
    arms = [arm for statements in graph.statements.values() for each in statements for arm in tree.arms(each)]
    return frozenset({arm.at for arm in arms} - {arm.at for arm in arms if not proof.claim("arm", arm).refuted})


def way_to(book: m.Book, entry: m.Entry, budget: Budget) -> tuple[str, ...] | Diagnostic | None:
    """The moves that read an entry, or the diagnostic that says why none do, or None if the budget ran out."""
    graph = StoryGraph(book)
    unreachable = links.unreachable_entries(graph)
    reasons = links.report_unreachable(graph, unreachable)
    if entry not in unreachable:
        proof = Prover.prepare(graph, budget, schedule.SCHEDULE)
        if proof is None:
            return None
        claim = proof.claim("entry", entry)
        if book.board:
            proof.decide([claim])
        if not claim.shown_by:
            proof.decide(proof.claims("entry", "arm", "skip"))
        if claim.shown_by:
            with budget.extra(_WITNESS_SHARE):
                moves = moves_of(Witnesses(proof.context).best(claim))
            return walkthrough_lines(moves) if replay.confirms(book, claim, moves) else None
        reasons = DeadCode(proof, graph, Flow(graph), Usage(graph)).diagnostics(unreachable)
    return next((reason for reason in reasons if Location(*entry.at) in (reason.at, *reason.covers)), None)

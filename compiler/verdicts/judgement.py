"""Proves a book, and gathers the verdicts."""

from typing import NamedTuple

from bookc.compiler.checks import links
from bookc.compiler.checks.stuck import SOFT_LOCK
from bookc.compiler.demands import Demands
from bookc.compiler.flow import Flow
from bookc.compiler.graph import StoryGraph
from bookc.compiler.proof import replay
from bookc.compiler.proof.budget import Budget
from bookc.compiler.proof.prover import Proof
from bookc.compiler.proof.witness import Witnesses, moves_of
from bookc.compiler.usage import Usage
from bookc.compiler.verdicts.demanded import claims_for, unmet
from bookc.compiler.verdicts.faults import Faults, walkthrough_lines
from bookc.compiler.verdicts.guesswork import only_ways_out
from bookc.compiler.verdicts.unread import Unread
from bookc.dsl.diagnostic import Diagnostic, Label, Location, label
from bookc.runtime import model as m

_TOO_LARGE = "everything: with each `read` laid out in place, this book is too large"
_WITNESS_SHARE = 0.1


class Judgement(NamedTuple):
    diagnostics: list[Diagnostic]
    never_read: list[m.Entry]
    undecided: list[Label]


def judge(
    graph: StoryGraph, flow: Flow, usage: Usage, unreachable: list[m.Entry], budget: Budget, demands: Demands
) -> Judgement:
    proof = Proof.prepare(graph, budget)
    if proof is None:
        return Judgement([], unreachable, [label(graph.book.entry_by_id[graph.book.start].at, _TOO_LARGE)])
    demanded = claims_for(proof, demands)
    proof.decide_everything([claim for each in demanded.values() for claim in each.values()], demands.winnable_while)
    missed, undecided = unmet(demanded)
    unread, faults = Unread(proof, graph, flow, usage), Faults(proof, usage, demands, only_ways_out(proof))
    # A comazone that can't be won dooms every draw and every choice that leads to it, and one message is enough.
    kept = [fault for fault in faults.diagnostics if not (missed and fault.code == SOFT_LOCK.name and not fault.at.end)]
    diagnostics = [*unread.diagnostics(unreachable), *missed, *kept]
    return Judgement(diagnostics, unread.entries, sorted(undecided + unread.undecided + faults.undecided))


def way_to(book: m.Book, entry: m.Entry, budget: Budget) -> tuple[str, ...] | Diagnostic | None:
    """The moves that read an entry, or the diagnostic that says why none do, or None if the budget ran out."""
    graph = StoryGraph(book)
    unreachable = links.unreachable_entries(graph)
    reasons = links.report_unreachable(graph, unreachable)
    if entry not in unreachable:
        proof = Proof.prepare(graph, budget)
        if proof is None:
            return None
        proof.decide(proof.claims("entry", "arm", "skip"))
        claim = proof.claim("entry", entry)
        if claim.shown_by:
            with budget.extra(_WITNESS_SHARE):
                moves = moves_of(Witnesses(proof.engine).best(claim))
            return walkthrough_lines(moves) if replay.confirms(book, claim, moves) else None
        reasons = Unread(proof, graph, Flow(graph), Usage(graph)).diagnostics(unreachable)
    return next((reason for reason in reasons if Location(*entry.at) in (reason.at, *reason.covers)), None)

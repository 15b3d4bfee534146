"""Why an arm is never taken: the smallest part of its condition that can't hold, found by further proof."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from bookc.compiler.checks.usage import Usage, Write
from bookc.compiler.hidden_wording import as_written, condition_in_words, is_made
from bookc.compiler.proof import scheduler
from bookc.compiler.proof.model import terms as t
from bookc.compiler.proof.model.program import Claim
from bookc.compiler.proof.prover import Prover
from bookc.dsl.diagnostic import Label, label
from bookc.dsl.wording import names
from bookc.runtime.messages.spelling import spell
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.hidden_ids import is_hidden
from bookc.runtime.text import bare
from bookc.runtime.vocabulary.chains import TURN, TURN_START

_SHARE = 0.1
_GLANCE = 0.0001
_MOST_EXPLAINED = 40
_MOST_CLAUSES = 6
_LONGEST_LADDER = 40
_MOST_WRITES = 4
_MIRRORED: dict[m.Comparator, m.Comparator] = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


class Site(NamedTuple):
    """A written arm, with what surrounds it."""

    arm: tree.AnyArm | m.Alternative
    holder: m.Statement | m.Either | m.Page
    routine: tree.Routine


class DeadCondition(NamedTuple):
    at: m.Place
    reason: str
    writes: tuple[Label, ...] = ()
    fact: str = ""
    """The reason without its "here", if it is about the state of play."""


def conditions_before(site: Site) -> list[m.Condition]:
    """Those that must be false for the arm to be considered."""
    if isinstance(site.holder, m.Either):
        return [site.holder.condition] if site.arm is site.holder.otherwise else []
    branches = site.holder.branches if isinstance(site.holder, m.If) else ()
    position = next((index for index, branch in enumerate(branches) if branch is site.arm), len(branches))
    return [branch.condition for branch in branches[:position]]


def own_condition(site: Site) -> m.Condition | None:
    """An `else` has the opposite of the condition above it."""
    if isinstance(site.arm, m.Branch | m.Offer):
        return site.arm.condition
    if isinstance(site.holder, m.Either) and site.arm is site.holder.then:
        return site.holder.condition
    before = conditions_before(site)
    return m.Not(before[-1], before[-1].at) if before else None


def explain(proof: Prover, usage: Usage, sites: Sequence[Site]) -> Mapping[Site, DeadCondition]:
    inquiries = {site: _Inquiry(proof, site) for site in dict.fromkeys(sites)}
    # An inquiry whose probes go undecided blames the whole condition, which is true but says less.
    probes = [claim for inquiry in list(inquiries.values())[:_MOST_EXPLAINED] for claim in inquiry.plan()]
    proof.budget.doing = "finding out why"
    with proof.budget.extra(_SHARE), proof.budget.at_most(_SHARE):
        scheduler.decide(proof.context, probes)
    return {site: inquiry.blockage(usage) for site, inquiry in inquiries.items()}


def _decided_at(site: Site) -> tree.AnyArm | m.Alternative:
    """An `else` is decided where the condition above it is tested."""
    if isinstance(site.holder, m.Either):
        return site.holder.then
    if isinstance(site.holder, m.If) and site.arm is site.holder.otherwise:
        return site.holder.branches[-1]
    return site.arm


class _Inquiry:
    def __init__(self, proof: Prover, site: Site) -> None:
        self.proof, self.site = proof, site
        self.probes: dict[t.Term, Claim] = {}
        self.clauses = list(_clauses(own_condition(site)))
        if isinstance(site.arm, m.Offer) and (cost := site.arm.cost):
            counter = proof.book.variable_by_id[cost.variable]
            assert isinstance(counter, m.Counter)
            self.clauses.append(m.Compare(">=", m.Count(counter.id), m.Number(counter.low + cost.amount), site.arm.at))

    def plan(self) -> list[Claim]:
        self._probe([])
        for suspects in self._suspects():
            if len(suspects) < len(self.clauses):
                self._probe(suspects)
        for clause in self.clauses[:_MOST_CLAUSES]:
            for _, rung in self._ladder(clause):
                self._probe([rung])
        return list(self.probes.values())

    def _suspects(self) -> Iterator[Sequence[m.Condition]]:
        for size in (1, 2):
            yield from combinations(self.clauses[:_MOST_CLAUSES], size)

    def _all_of(self, clauses: Sequence[m.Condition]) -> t.Term:
        return t.all_of([self.proof.translator.condition(clause, self.site.routine) for clause in clauses])

    def _probe(self, clauses: Sequence[m.Condition]) -> Claim:
        holds = self._all_of(clauses)
        if holds not in self.probes:
            considered = self.proof.claim("arm", _decided_at(self.site)).considered
            self.probes[holds] = Claim("probe", None, [(point, t.all_of([when, holds])) for point, when in considered])
        return self.probes[holds]

    def _ladder(self, clause: m.Condition) -> list[tuple[str, m.Compare]]:
        """For a counter compared with a number: ever weaker demands on it, and what it means if one can't be met."""
        compare = _counter_first(clause)
        if compare is None:
            return []
        name, comparator, wanted = compare
        counter = self.proof.book.variable_by_id[name]
        assert isinstance(counter, m.Counter)
        ladder = []
        for bounds, beyond, word in (
            (range(counter.low, min(counter.high, wanted - (comparator != ">")) + 1), ">", "most"),
            (range(counter.high, max(counter.low, wanted + (comparator != "<")) - 1, -1), "<", "least"),
        ):
            if comparator[0] in (beyond, "="):
                for bound in bounds if len(bounds) <= _LONGEST_LADDER else bounds[-1:]:
                    rung = m.Compare(">" if beyond == ">" else "<", m.Count(name), m.Number(bound), clause.at)
                    how = "always" if bound == bounds.start else f"at {word}"
                    ladder.append((f"`{as_written(bare(name))}` is {how} {bound}", rung))
        return ladder

    def blockage(self, usage: Usage) -> DeadCondition:
        site = self.site
        follows_others = len(conditions_before(site)) > (_decided_at(site) is not site.arm)
        if self._probe([]).refuted:
            if isinstance(site.holder, m.Page):
                return DeadCondition(site.arm.at, "play always leaves this page before any action is offered")
            if follows_others:
                return DeadCondition(site.arm.at, "play never gets past the conditions above this one")
            return DeadCondition(site.arm.at, "play always leaves before it comes here")
        if not self.clauses:
            if isinstance(site.holder, m.Choose) and site.arm is site.holder.otherwise:
                return DeadCondition(site.arm.at, "some option is always on offer here")
            return DeadCondition(site.arm.at, "play never comes this way")
        culprits = next(
            (
                suspects
                for suspects in self._suspects()
                if len(suspects) < len(self.clauses) and self._probe(suspects).refuted
            ),
            self.clauses,
        )
        first, last = culprits[0].at, culprits[-1].at
        at = first._replace(column=min(first.column, last.column), end=max(first.end, last.end))
        if len(culprits) > 1 and self._contradict(culprits):
            made = any(map(is_made, culprits))
            fact = self._never(culprits) if made else f"{names(map(spell, culprits))} contradict each other"
            return DeadCondition(at, fact, (), fact)
        variables = dict.fromkeys(name for clause in culprits for name in tree.variables_in(clause))
        if len(culprits) == 1 and TURN in variables and isinstance(site.holder, m.Page):
            starts = [offer.at for offer in site.holder.actions if offer.label.startswith(TURN_START)]
            fact = "no turn gets past its start"
            return DeadCondition(next((start for start in starts if not start.made), at), f"{fact} here", (), fact)
        writes = [
            label(w.at, describe(self.proof.book, w))
            for name in variables
            for w in usage.writes.get(name, [])[: max(1, _MOST_WRITES // len(variables))]
            if w is not site.arm and not (is_hidden(name) and w.at.made)
        ]
        fact = self._never(culprits)
        if follows_others:
            fact = f"when no earlier condition holds, {fact}"
        return DeadCondition(at, f"{fact} here", tuple(dict.fromkeys(writes))[:_MOST_WRITES], fact)

    def _contradict(self, clauses: Sequence[m.Condition]) -> bool:
        """Whatever the variables hold, so that no line that changes them is to blame."""
        with self.proof.budget.extra(_GLANCE), self.proof.budget.at_most(_GLANCE):
            parts = [clauses, *([clause] for clause in clauses)]
            together, *alone = (self.proof.context.space.condition(self._all_of(part)).satisfiable() for part in parts)
            return all(alone) and not together
        return False

    def _never(self, clauses: Sequence[m.Condition]) -> str:
        if len(clauses) > 1 and any(map(is_made, clauses)):
            return f"it never happens that {' while '.join(map(condition_in_words, clauses))}"
        if len(clauses) > 2:
            return f"{names(map(spell, clauses))} are never all true together"
        if len(clauses) == 2:
            if all(isinstance(clause, m.IsSet) for clause in clauses):
                return f"{names(map(spell, clauses))} are never set together"
            return f"{names(map(spell, clauses))} are never true together"
        (clause,) = clauses
        if bound := next((words for words, rung in self._ladder(clause) if self._probe([rung]).refuted), None):
            return bound
        if is_made(clause):
            is_simple = len(list(tree.atoms(clause))) < 2
            return (
                condition_in_words(clause, verb="is never")
                if is_simple
                else f"it never happens that {condition_in_words(clause)}"
            )
        atom, when = (clause.condition, "always") if isinstance(clause, m.Not) else (clause, "never")
        match atom:
            case m.IsSet():
                return f"`{bare(atom.variable)}` is {when} set"
            case m.Has():
                return f"the party {when} has `{bare(atom.variable)}`"
            case m.Is():
                return f"`{bare(atom.variable)}` is {when} `{atom.value}`"
            case m.Seen():
                return (
                    f"`{atom.entry}` is always unread"
                    if when == "never"
                    else f"`{atom.entry}` has always been read already"
                )
        return f"`{spell(atom)}` is {when} true"


def _clauses(condition: m.Condition | None) -> Iterator[m.Condition]:
    """The parts that must all hold."""
    match condition:
        case m.All():
            for inner in condition.conditions:
                yield from _clauses(inner)
        case m.Not(condition=m.AnyOf() as either):
            for inner in either.conditions:
                yield from _clauses(m.Not(inner, inner.at))
        case m.Not(condition=m.Not() as negated):
            yield from _clauses(negated.condition)
        case _ if condition:
            yield condition


def _counter_first(clause: m.Condition) -> tuple[str, m.Comparator, int] | None:
    match clause:
        case m.Compare(left=m.Count() as counter, right=m.Number() as number):
            return counter.variable, clause.comparator, number.value
        case m.Compare(left=m.Number() as number, right=m.Count() as counter):
            return counter.variable, _MIRRORED[clause.comparator], number.value
    return None


def describe(book: m.Book, write: Write) -> str:
    if isinstance(write, m.Offer):
        return f"`{bare(write.cost.variable)}` is spent here" if write.cost else "paid here"
    if is_hidden(write.variable):
        return "that is changed here"
    if isinstance(write, m.Store):
        done = {"raise": "raised", "lower": "lowered", "set": "set"}[write.verb]
    elif isinstance(book.variable_by_id[write.variable], m.Item):
        done = "gained" if write.value else "lost"
    else:
        done = "set" if write.value else "cleared"
    return f"`{bare(write.variable)}` is {done} here"

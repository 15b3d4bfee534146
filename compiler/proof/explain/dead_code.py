"""Entries and arms that no playthrough comes to."""

from collections.abc import Iterator, Sequence

from bookc.compiler.checks import links, variables
from bookc.compiler.checks.flow import Flow
from bookc.compiler.checks.graph import StoryGraph
from bookc.compiler.checks.usage import Usage
from bookc.compiler.proof.explain.codes import DEAD_BRANCH, DEAD_ENTRY
from bookc.compiler.proof.explain.dead_conditions import DeadCondition, Site, conditions_before, explain, own_condition
from bookc.compiler.proof.prover import Prover
from bookc.dsl.diagnostic import Diagnostic, Label, Location, label
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.text import quoted

_OF_THE_RULES = "whether play comes to all that the rules do on behalf of this line"


class DeadCode:
    def __init__(self, proof: Prover, graph: StoryGraph, flow: Flow, usage: Usage) -> None:
        self.proof, self.graph, self.usage = proof, graph, usage
        book = graph.book
        self._cut_off = {lost for exits in flow.exits.values() for _, lost in exits.cut_off}
        self._never_set = {variable.id for variable in variables.never_set(book, usage)}
        claims = {entry: proof.claim("entry", entry) for entry in book.entry_by_id.values()}
        self.entries = [entry for entry, claim in claims.items() if claim.refuted]
        self.undecided = [
            label(entry.at, _OF_THE_RULES if entry.at.made else f"whether `{entry.id}` can be read")
            for entry, claim in claims.items()
            if claim.is_open
        ]
        self._dead_arms: list[Site] = []
        read = {entry for entry, claim in claims.items() if claim.shown_by}
        opened = {book.page_of[entry.id] for entry in read if entry.id in book.page_of}
        self._live: list[tree.Routine] = []
        for routine, page in tree.routines(book):
            if routine in read:
                self._live.append(routine)
                self._find_dead_arms(routine.body, routine)
            elif isinstance(routine, m.Offer) and page in opened:
                self._live.append(routine)
                self._judge(Site(routine, page, routine))

    def diagnostics(self, unreachable: Sequence[m.Entry]) -> Iterator[Diagnostic]:
        book, dead = self.graph.book, set(self.entries).difference(unreachable)
        ways_in: dict[m.Entry, list[m.Link]] = {}
        for routine in self._live if dead else ():
            for link in self.graph.links_from[routine]:
                if book.entry_by_id[link.entry] in dead:
                    ways_in.setdefault(book.entry_by_id[link.entry], []).append(link)
        blocked_by = {
            statement: site
            for site in self._dead_arms
            for statement in (() if isinstance(site.arm, m.Alternative) else tree.statements(site.arm.body))
            if isinstance(statement, m.Link) and book.entry_by_id[statement.entry] in ways_in
        }
        said = set(blocked_by.values())
        branches = [site for site in self._dead_arms if site not in said and not self._needs_what_is_never_set(site)]
        blockages = explain(self.proof, self.usage, [*blocked_by.values(), *branches])
        groups = dict(links.grouped(self.graph, ways_in, dead))
        # After a partial proof, a dead entry's only links may be in entries that are undecided.
        strays = dead.difference(groups, *groups.values())
        for root, followers in [*groups.items(), *((entry, []) for entry in strays)]:
            ways = [
                (link, blockages[blocked_by[link]] if link in blocked_by else None) for link in ways_in.get(root, [])
            ]
            yield _dead_entry(root, followers, ways)
        for site in branches:
            at, reason, writes, _ = blockages[site]
            yield DEAD_BRANCH.at(
                site.arm.at,
                f"no playthrough {_taking(site)}: {reason}",
                related=writes if at.line == site.arm.at.line else (label(at, reason), *writes),
                help=DEAD_BRANCH.fix if blockages[site].fact else "Let play come this way, or remove it.",
            )

    def _find_dead_arms(self, block: m.Block, routine: tree.Routine) -> None:
        for statement in block:
            if statement in self._cut_off:
                return
            if isinstance(statement, m.Prose):
                self._find_dead_prose(statement.parts, routine)
            for arm in tree.arms(statement):
                self._judge(Site(arm, statement, routine))

    def _find_dead_prose(self, parts: tuple[m.Part, ...], routine: tree.Routine) -> None:
        for part in parts:
            if isinstance(part, m.Styled):
                self._find_dead_prose(part.parts, routine)
            elif isinstance(part, m.Either):
                for arm in filter(None, (part.then, part.otherwise)):
                    self._judge(Site(arm, part, routine))

    def _judge(self, site: Site) -> None:
        claim = self.proof.claim("arm", site.arm)
        if claim.refuted:
            self._dead_arms.append(site)
        elif claim.is_open:
            self.undecided.append(
                label(site.arm.at, _OF_THE_RULES if site.arm.at.made else f"whether any playthrough {_taking(site)}")
            )
        elif isinstance(site.arm, m.Alternative):
            self._find_dead_prose(site.arm.parts, site.routine)
        else:
            self._find_dead_arms(site.arm.body, site.routine)

    def _needs_what_is_never_set(self, site: Site) -> bool:
        """Then `never-set` has said so already."""
        own = own_condition(site)
        return (own is not None and self._foregone(own) is False) or any(map(self._foregone, conditions_before(site)))

    def _foregone(self, condition: m.Condition) -> bool | None:
        """The condition's outcome, if that follows from what is never set."""
        if isinstance(condition, m.IsSet | m.Has):
            return False if condition.variable in self._never_set else None
        if isinstance(condition, m.Not):
            inner = self._foregone(condition.condition)
            return None if inner is None else not inner
        if isinstance(condition, m.All | m.AnyOf):
            outcomes, decisive = set(map(self._foregone, condition.conditions)), isinstance(condition, m.AnyOf)
            return decisive if decisive in outcomes else None if None in outcomes else not decisive
        return None


def _taking(site: Site) -> str:
    made_for_it = isinstance(site.holder, m.If) and site.holder.at.made
    if made_for_it or (isinstance(site.arm, m.Offer) and site.arm.reports):
        return "sets this off"
    if isinstance(site.arm, m.Offer):
        return f"is offered {quoted(site.arm.label)}"
    if isinstance(site.arm, m.Alternative):
        return "reads this prose"
    if isinstance(site.holder, m.If):
        word = "else" if site.arm is site.holder.otherwise else "else if" if conditions_before(site) else "if"
        return f"takes this `{word}`"
    return "takes this `otherwise`" if isinstance(site.holder, m.Choose) else "takes this arm"


def _dead_entry(
    entry: m.Entry, followers: list[m.Entry], ways: Sequence[tuple[m.Link, DeadCondition | None]]
) -> Diagnostic:
    related: list[Label] = []
    for link, blockage in ways[:3]:
        if blockage is None:
            related.append(label(link.at, "play always leaves before it comes to this link"))
        else:
            related += [label(blockage.at, blockage.reason), *blockage.writes]
    facts = {blockage.fact if blockage else "" for _, blockage in ways}
    guards = {blockage.at for _, blockage in ways if blockage}
    because, fix = "", DEAD_ENTRY.fix
    if len(facts) == 1 and all(facts):
        because = f": at the {'line that guards' if len(guards) == 1 else 'lines that guard'} it, {min(facts)}"
    elif not any(facts):
        fix = "Link to it from somewhere that play comes to, or remove it."
    return DEAD_ENTRY.at(
        entry.at,
        f"no playthrough reads `{entry.id}`{because}",
        related=tuple(dict.fromkeys(related)),
        help=links.also_lost(followers) + fix,
        covers=tuple(Location(*follower.at) for follower in followers),
    )

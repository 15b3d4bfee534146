"""Gains of insight that lie on a lap: a way through entries or pages that players can go round at will."""

from collections.abc import Hashable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from bookc.compiler.board.analysis.bodies import may_leave
from bookc.compiler.board.analysis.graphs import strong_components
from bookc.compiler.board.analysis.survey import Survey, change_to, only
from bookc.compiler.board.draft import DraftPage, event_of
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree

RENEWED_PRICES = ("", "clarity", "dice")
_NOT_AT_WILL = (v.events.CRITICAL, v.events.GAIN, v.events.LOSE, *v.events.OF_THE_FRAME)
_FIXED_BY_THE_RULES = ("players", "prime", "comazone", "situation")


class _Kind(NamedTuple):
    renews: tuple[m.Lifetime, ...]
    """What starts afresh on each lap."""
    turns_pages: bool = True
    by_the_nexus: bool = False


# To play a comazone's maps again from the Nexus is a price that the game itself sets, so that lap is no fault.
_KINDS = (
    _Kind((), turns_pages=False),
    _Kind(("turn", "visit")),
    _Kind(("turn", "visit", "comazone"), by_the_nexus=True),
)


def is_a_gain(survey: Survey, statement: m.Statement) -> bool:
    change = change_to(survey.draft.builtins["insight"].id, statement)
    reveals = isinstance(statement, m.Do) and statement.effect.row == v.effects.REVEAL_CLUE
    return reveals or (change is not None and change[0] == "raise")


def gains_on_laps(survey: Survey) -> Iterator[tuple[list[m.Statement], m.Link]]:
    """For each lap, its gains and a link that closes it."""
    for kind in _KINDS:
        yield from _Laps(survey, kind).paying()


class _Laps:
    """A flow graph of the steps that use nothing up. A shared entry has its own points for each page."""

    def __init__(self, survey: Survey, kind: _Kind) -> None:
        self.survey, self.draft, self.kind = survey, survey.draft, kind
        self._page_of = {entry.id: page for page in self.draft.pages for entry in page.entries}
        free = {self.draft.builtins[name].id for name in _FIXED_BY_THE_RULES}
        self._renewed = {each.id for each in self.draft.variables if each.lasts in kind.renews} | free
        self._limiting = {each.id for each in (*self.draft.variables, *self.draft.of_kind("status"))} - self._renewed
        self._waits = set[Hashable]()
        """The points at which a trigger has run out, and play goes back to the table."""
        self._edges: list[tuple[Hashable, Hashable]] = []
        self._links: list[tuple[Hashable, Hashable, m.Link]] = []
        self._gains: list[tuple[DraftPage, m.Statement]] = []
        self._pending: list[tuple[DraftPage, m.Entry]] = []
        self._laid_out = set[tuple[DraftPage, m.Entry]]()

    def paying(self) -> Iterator[tuple[list[m.Statement], m.Link]]:
        for page in self.draft.pages:
            if not (self.kind.by_the_nexus and page.map):
                self._page(page)
        for start in self.survey.phrases(v.properties.START) if self.kind.by_the_nexus else ():
            self._edges.append((self.draft.nexus, ("turned to", f"{start.name('page')}.start")))
        while self._pending:
            page, entry = self._pending.pop()
            self._routine(page, entry)
        if not self._gains or not self._may_have_a_lap():
            return
        component = strong_components(self._edges)
        closing = {component[one]: link for one, other, link in self._links if component[one] == component[other]}
        paid: dict[int, list[m.Statement]] = {}
        for page, gain in self._gains:
            if component[page, gain] in closing:
                paid.setdefault(component[page, gain], []).append(gain)
        yield from ((gains, closing[lap]) for lap, gains in paid.items())

    def _may_have_a_lap(self) -> bool:
        """Most books only lead forward, and needn't wait for networkx to load."""
        order = TopologicalSorter[Hashable]()
        for one, other in self._edges:
            if one not in self._waits:
                order.add(other, one)
        try:
            order.prepare()
        except CycleError:
            return True
        return False

    def _page(self, page: DraftPage) -> None:
        for entry in page.entries:
            self._edges.append((("turned to", entry.id), self._entry(page, entry)))
            self._edges.append(((page, entry, "ends"), page))
        triggers = self.draft.triggers_on(page) + (self.survey.visiting_triggers(page) if page.map else [])
        for trigger in filter(self._is_free, triggers) if self.kind.turns_pages else ():
            self._edges += [(page, (page, trigger)), ((page, trigger, "ends"), page)]
            self._waits.add((page, trigger, "ends"))
            self._routine(page, trigger)

    def _entry(self, page: DraftPage, entry: m.Entry) -> Hashable:
        if (page, entry) not in self._laid_out:
            self._laid_out.add((page, entry))
            self._pending.append((page, entry))
        return page, entry

    def _routine(self, page: DraftPage, routine: m.Entry | m.Trigger) -> None:
        ends = (page, routine, "ends")
        self._edges += [(point, ends) for point in self._block(page, routine.body, [(page, routine)], ends)]

    def _block(self, page: DraftPage, block: m.Block, points: list[Hashable], ends: Hashable) -> list[Hashable]:
        """Gives the points from which play runs out at its end."""
        for statement in block:
            if not points:
                break
            self._edges += [(point, (page, statement)) for point in points]
            points = self._statement(page, statement, ends)
        return points

    def _statement(self, page: DraftPage, statement: m.Statement, ends: Hashable) -> list[Hashable]:
        here = page, statement
        if isinstance(statement, m.Link):
            return self._link(page, statement, ends)
        if isinstance(statement, m.Stop):
            self._edges.append((here, ends))
        if is_a_gain(self.survey, statement):
            self._gains.append(here)
        elif isinstance(statement, m.Stop | m.End) or change_to(self.draft.builtins["insight"].id, statement):
            return []
        arms, onward = tree.arms(statement), list[Hashable]()
        for arm in arms:
            if isinstance(arm, m.Branch) and self._limits(arm.condition):
                # Whatever follows is read again only if no arm can take play away from it.
                return [] if may_leave(statement) else [*onward, here]
            if not isinstance(arm, m.Offer) or self._is_a_free_option(arm):
                onward += self._block(page, arm.body, [here], ends)
        return [*onward, here] if not arms or tree.can_skip_arms(statement) else onward

    def _link(self, page: DraftPage, link: m.Link, ends: Hashable) -> list[Hashable]:
        here = page, link
        if link.verb == "turn":
            target = ("turned to", link.entry) if link.entry in self._page_of else self.draft.nexus
            if self.kind.turns_pages:
                self._edges.append((here, target))
                self._links.append((here, target, link))
            return []
        entry = self.survey.entries[link.entry]
        self._edges.append((here, self._entry(page, entry)))
        if link.verb == "read":
            return [(page, entry, "ends")]
        self._edges.append(((page, entry, "ends"), ends))
        if not self.kind.turns_pages:
            self._links.append((here, (page, entry), link))
        return []

    def _is_free(self, trigger: m.Trigger) -> bool:
        header = trigger.header
        is_renewed = trigger.per is None or trigger.per in self.kind.renews
        at_will = event_of(trigger).row not in _NOT_AT_WILL
        return is_renewed and at_will and self._is_renewed(header.name("paid")) and not self._limits(header.get("if"))

    def _is_a_free_option(self, option: m.Offer) -> bool:
        is_renewed = option.once is None or option.once.per in self.kind.renews
        price = option.cost.variable if option.cost else ""
        return is_renewed and self._is_renewed(price) and not self._limits(option.condition)

    def _is_renewed(self, price: str) -> bool:
        return price in RENEWED_PRICES or price in self._renewed

    def _limits(self, condition: m.Given | None) -> bool:
        """Whether it could come out differently on a later lap."""
        nodes = self.survey.nodes(condition)
        if any(isinstance(node, m.Seen | m.FirstTime) for node in nodes):
            return True
        tested = {node.variable for node in nodes if isinstance(node, m.IsSet | m.Has | m.Is | m.Count)}
        tested |= {each.name(slot) for each in only(m.Phrase, nodes) for slot in ("card", "what", "of")}
        return not self._limiting.isdisjoint(tested)

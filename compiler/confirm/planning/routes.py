"""Routes through the story from where a real game stands: relaxed plans, as in the FF planner.

A route is only advice. It assumes that the table gives any answer, as the proof does, and that nothing is ever lost.
"""

import heapq
from collections import defaultdict
from collections.abc import Container, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import count
from typing import NamedTuple

from bookc.compiler.confirm.planning.errands import Want, is_a_ride, wants_of_ask
from bookc.compiler.confirm.planning.marks import WON, Mark, comazone_of, is_the_nexus, mark_of
from bookc.compiler.confirm.planning.relaxed import Facts, RelaxedScope, Shift, Support, expiry, seen
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import lookup, tree
from bookc.runtime.model.memory import ENDS_WITH, Held, Memory
from bookc.runtime.model.tree import AnyArm
from bookc.runtime.story import questions as q
from bookc.runtime.story import steps as s
from bookc.runtime.table.state import evaluate
from bookc.runtime.table.state.context import Context
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.vocabulary.chains import TURN

_LAST_RESORT = 10
_DEFEAT = 40
NEW_GAME = 20
_OTHERWISE = 3
_DOUBT = 8
_RIDE = 200
"""In answers, as every cost is."""
_WORDS = (s.Tell, s.Render, s.Leave, s.Direct, s.Assert)
_LASTING_QUERIES = (v.queries.HAS, v.directions.COLONY_LOST)


class Waypoint(NamedTuple):
    """One answer that the story must be given."""

    page: m.Page
    asking: q.Asking
    arm: AnyArm | None


class Route(NamedTuple):
    goal: Mark | Waypoint
    cost: int
    waypoints: tuple[Waypoint, ...]
    """In the order in which to try them."""
    wants: tuple[Want, ...]
    """What it counts on the table for."""
    asked_at: tuple[m.Place, ...]
    """Where the book asks for that."""
    shortfall: int
    """Of the campaign's counters, each of which it moves only once."""
    pages: frozenset[m.Page]

    @property
    def ride(self) -> AnyArm | None:
        return next((waypoint.arm for waypoint in self.waypoints if is_a_ride(waypoint.arm)), None)

    def waived(self, tolls: Mapping[AnyArm, int]) -> dict[AnyArm, int]:
        """For making it again. A ride that it can't do without needn't be weighed against every walk."""
        return {**tolls, **({self.ride: -_RIDE} if self.ride else {})}


Known = tuple[str, str] | None
"""The Prime or the mission on whose account play turns to the frame. Forgetting it would let any stand for any."""


class _Visit:
    """The one under way, or any later one to a page, in this game or the next."""

    __slots__ = ("comazone", "later", "next_game", "page", "scope")

    def __init__(self, page: m.Page, comazone: str, next_game: bool, known: Known = None, later: bool = True) -> None:
        self.page, self.comazone, self.next_game, self.later = page, comazone, next_game, later
        puts = (each for each in tree.statements(page.arrival) if isinstance(each, m.Put))
        fixed: dict[str, Held] = {put.variable: put.value for put in puts if put.variable != TURN}
        fixed.update([known] if known else [])
        self.scope = RelaxedScope(self if later else None, next_game, fixed)


class _Spot(NamedTuple):
    step: s.Step
    visit: _Visit
    called: bool = False
    """It is in a `read` or a scene, whose caller is followed apart from it."""
    resorted: bool = False
    known: Known = None

    def at(self, step: s.Step, known: Known = None) -> "_Spot":
        return _Spot(_past_words(step), self.visit, self.called, self.resorted, known or self.known)


@dataclass(slots=True, eq=False)
class _Reached:
    spot: _Spot
    before: "_Reached | None"
    waypoint: Waypoint | None = None
    supports: Sequence["Support[_Reached]"] = ()
    guesses: Sequence[tuple[str, int]] = ()


@dataclass(slots=True, eq=False)
class _Edge:
    source: _Reached
    to: _Spot
    needs: Sequence[tuple[m.Condition, bool]] = ()
    waypoint: Waypoint | None = None
    cost: int = 0
    taken: bool = False


class Router:
    """Dijkstra's search over the story's steps, taken only as far as it is asked to go."""

    def __init__(
        self, table: AnyTable, tolls: Mapping[AnyArm, int], players: int, within: Container[m.Page] | None = None
    ) -> None:
        """`tolls` are added to the cost of arms that have given trouble.

        A route that has come to the pages `within` keeps to them, so that its cost doesn't grow with the book.
        """
        self._within = within
        story, book = table.story, table.book
        self._book, self._asks = book, table.index.asks
        self._stock, self._tolls, self.work = story.linked, tolls, 0
        self._players = lookup.builtin(book, "players") or ""
        values = story.memory.values | {self._players: players}
        memory = Memory(values, story.memory.seen, story.memory.spent)
        self._facts: Facts[_Reached] = Facts(book, memory, partial(_likely_answer, table))
        self._destination = str(values[m.DESTINATION])
        self._queue: list[tuple[int, int, _Reached]] = []
        self._order, self._cost = count(), 0
        self._done: set[_Spot] = set()
        self._waiting: dict[Hashable, list[_Edge]] = defaultdict(list)
        self._marks: dict[Mark | Waypoint, tuple[int, _Reached]] = {}
        self._new_marks: list[Mark | Waypoint] = []
        inside = str(values.get(lookup.builtin(book, "comazone") or "", ""))
        here = _Visit(story.page, "" if story.page.at.made else inside, False, later=False)
        self._start, self._visit = here, cache(_Visit)
        if story.waiting:
            self._push(_Reached(_Spot(story.waiting, here, bool(story.callers)), None))
            for depth, caller in enumerate(story.callers):
                self._push(_Reached(_Spot(caller.call.then, here, depth > 0), None), 1)

    def route(self, goals: Container[Mark | Waypoint], most_cost: float = float("inf")) -> Route | None:
        """To the nearest of the goals."""
        found = next((mark for mark in self._marks if mark in goals), None)
        while found is None and self._queue and self._queue[0][0] <= most_cost:
            self._cost, _, reached = heapq.heappop(self._queue)
            if reached.waypoint:
                self._mark(reached.waypoint, reached)
            if reached.spot not in self._done:
                self._done.add(reached.spot)
                self.work += 1
                self._follow(reached)
            if self._new_marks:
                found = next((mark for mark in self._new_marks if mark in goals), None)
                self._new_marks = []
        return found and self._extracted(found)

    # Searching

    def _push(self, reached: _Reached, cost: int = 0) -> None:
        heapq.heappush(self._queue, (self._cost + cost, next(self._order), reached))

    def _on(self, here: _Reached, step: s.Step, called: bool = False) -> None:
        spot = _Spot(
            _past_words(step), here.spot.visit, called or here.spot.called, here.spot.resorted, here.spot.known
        )
        self._push(_Reached(spot, here))

    def _mark(self, mark: Mark | Waypoint, reached: _Reached) -> None:
        if mark not in self._marks:
            self._marks[mark] = self._cost, reached
            self._new_marks.append(mark)

    def _learn(self, key: Hashable, change: Held | Shift, cause: _Reached) -> None:
        if self._facts.add(key, change, cause):
            for edge in (*self._waiting.pop(key, ()), *self._waiting.pop((key, change), ())):
                self._try(edge)

    def _try(self, edge: _Edge) -> None:
        if edge.taken or (edge.to in self._done and not edge.waypoint):
            return
        self.work += 1
        facts, visit, arm = self._facts, edge.to.visit.scope, edge.waypoint and edge.waypoint.arm
        facts.consulted, facts.guesses, facts.doubts = [], [], 0
        supports = facts.on_offer(arm, visit) if isinstance(arm, m.Offer) else []
        for condition, wanted in edge.needs:
            more = None if supports is None else facts.supports(condition, wanted, visit)
            supports = None if supports is None or more is None else supports + more
        if supports is None:
            for key in dict.fromkeys(facts.consulted):
                if edge not in (waiting := self._waiting[key])[-1:]:
                    waiting.append(edge)
            return
        edge.taken = True
        cost = edge.cost + (edge.waypoint is not None) + bool(supports) + _DOUBT * bool(facts.doubts)
        if isinstance(arm, m.Offer) and arm.last_resort:
            cost += _DEFEAT if arm.reports and arm.label != "totem" else _LAST_RESORT
        if is_a_ride(arm):
            cost += _RIDE
        reached = _Reached(edge.to, edge.source, edge.waypoint, supports, facts.guesses)
        self._push(reached, cost + (self._tolls.get(arm, 0) if arm else 0))

    def _follow(self, here: _Reached) -> None:
        step, visit = here.spot.step, here.spot.visit
        if isinstance(step, s.If):
            unless: list[tuple[m.Condition, bool]] = []
            for condition, body in step.branches:
                for case, known in self._cases(condition, body):
                    to = here.spot.at(body, known)
                    self._try(_Edge(here, to, [*unless, (case, True)]))
                unless = [*unless, (condition, False)]
            self._try(_Edge(here, here.spot.at(step.otherwise), unless))
        elif isinstance(step, q.Wait):
            self._answer(here, step)
        elif isinstance(step, s.Start):
            self._begin(step, here)
            self._on(here, step.body(self._stock))
        elif isinstance(step, s.Read | s.Scene):
            if isinstance(step, s.Scene):
                self._mark(Mark("trigger", step.statement.at), here)
            self._on(here, step.body if isinstance(step, s.Scene) else step.start, called=True)
            self._on(here, step.then)
        elif isinstance(step, s.Turn):
            self._turn(here, step.entry)
        elif isinstance(step, s.End):
            self._leave(here)
            if step.statement.then:
                self._turn(here, step.statement.then)
            elif step.statement.result == "win":
                self._mark(WON, here)
        elif isinstance(step, q.Act):
            self._on(here, step.body)
        elif step is s.RUN_OUT:
            if not here.spot.called:
                self._push(_Reached(_Spot(self._stock.tables[visit.page], visit), here))
                if visit.page.upkeep:
                    self._on(here, self._stock.entries[visit.page.upkeep])
        else:
            self._carry_out(here, step)

    def _cases(self, condition: m.Condition, body: s.Step) -> Iterator[tuple[m.Condition, Known]]:
        """One for each Prime or mission that the condition allows, if the body turns to the frame."""
        while type(body) is s.If:
            body = body.otherwise
        if not (type(body) is s.Turn and condition.at.made and self._book.page_of[body.entry].at.made):
            yield condition, None
            return
        first, *rest = condition.conditions if isinstance(condition, m.All) and condition.conditions else [condition]
        for case in first.conditions if isinstance(first, m.AnyOf) else [first]:
            atom = next(tree.atoms(case), None)
            is_asserted = atom is case or (isinstance(case, m.All) and case.conditions[:1] == (atom,))
            known = (atom.variable, atom.value) if isinstance(atom, m.Is) and is_asserted else None
            yield m.All((case, *rest), condition.at), known

    def _carry_out(self, here: _Reached, step: s.Step) -> None:
        facts, visit = self._facts, here.spot.visit
        if isinstance(step, s.Put):
            self._learn(facts.key(step.variable, visit.scope), step.value, here)
        elif isinstance(step, s.Store) and step.counter.id != self._players:
            for change in facts.changes_by(step.statement):
                self._learn(facts.key(step.counter.id, visit.scope), change, here)
        elif isinstance(step, s.Expire):
            if step.lifetime == "game":
                self._push(_Reached(_Spot(step.then, self._visit(visit.page, "", True)), here))
                return
            for lifetime in ENDS_WITH[step.lifetime]:
                self._learn(expiry(lifetime, visit.scope), True, here)
        elif isinstance(step, s.Direct) and isinstance(step.job, m.Do) and (mark := mark_of(step.job.effect)):
            self._mark(mark, here)
        elif isinstance(step, s.Depart) and not visit.later and self._destination in self._book.page_of:
            self._turn(here, self._destination)
            return
        self._on(here, step.then)  # type: ignore[attr-defined]

    def _answer(self, here: _Reached, step: q.Wait) -> None:
        asking, spot = step.asking, here.spot
        if isinstance(asking, m.Ask):
            self._on(here, step.arms[None])
        elif isinstance(asking, m.Each):
            for then in step.arms.values():
                self._on(here, then)
        elif isinstance(asking, m.Page | m.Choose):
            offers = asking.actions if isinstance(asking, m.Page) else asking.options
            for offer in offers:
                to = _Spot(step.arms[offer], spot.visit, spot.called, spot.resorted or offer.last_resort)
                self._try(_Edge(here, to, (), Waypoint(spot.visit.page, asking, offer)))
            if isinstance(asking, m.Choose) and asking.otherwise:
                shut = [(offer.condition, False) for offer in offers if offer.condition and not offer.once]
                self._try(_Edge(here, spot.at(step.arms[asking.otherwise]), shut, cost=_OTHERWISE))
        else:
            for arm in _outcomes(asking):
                self._try(_Edge(here, spot.at(step.arms[arm]), (), Waypoint(spot.visit.page, asking, arm)))

    def _begin(self, start: s.Start, here: _Reached) -> None:
        self._mark(Mark("entry", start.id), here)
        self._learn(seen(start.id, here.spot.visit.scope), True, here)

    def _leave(self, here: _Reached) -> None:
        if not here.spot.resorted:
            self._mark(Mark("page left", here.spot.visit.page.id), here)

    def _turn(self, here: _Reached, entry: str) -> None:
        arrival, left = self._stock.arrivals[entry], here.spot.visit
        page = arrival.page
        if not left.later and self._destination in self._book.page_of and self._destination != entry:
            return  # The page change that is waiting will be made instead.
        if page is not left.page:
            self._leave(here)
        if self._within and (left.later or left.page.map is None) and not self._may_open(page, left):
            return
        if left.comazone and is_the_nexus(page) and self._may_be_wrong(left):
            self._mark(Mark("comazone left", left.comazone), here)
        known = here.spot.known if page.at.made and page.id not in m.BETWEEN_GAMES else None
        visit = self._visit(page, "" if page.at.made else comazone_of(page) or left.comazone, left.next_game, known)
        arrived = _Reached(_Spot(arrival.first, visit), here)
        self._begin(arrival.start, arrived)
        self._push(arrived, NEW_GAME * (page.id == m.BETWEEN_GAMES[0] != left.page.id))

    def _may_open(self, page: m.Page, left: _Visit) -> bool:
        """The pages between two games have no map, and a route from the first game hasn't seen them."""
        within, start = self._within or (), self._start
        is_on_its_way_back = start.page not in within and left.comazone == start.comazone and not left.next_game
        return page.map is None or page in within or (is_on_its_way_back and start.page.map is not None)

    def _may_be_wrong(self, visit: _Visit) -> bool:
        """Whether the comazone may be one that doesn't hold the Prime."""
        card, prime = self._book.card_by_id.get(visit.comazone), lookup.builtin(self._book, "prime")
        demon = card and card.its(v.properties.DEMON)
        if not (demon and prime):
            return False
        return self._facts.supports(m.Is(prime, demon.name("demon"), demon.at), False, visit.scope) is not None

    # Reading the route off

    def _extracted(self, goal: Mark | Waypoint) -> Route:
        """What a step needs comes before the way to the step, as it may have to be fetched from somewhere behind."""
        cost, last = self._marks[goal]
        waypoints, wants, listed = list[Waypoint](), list[Want](), set[_Reached]()
        decisive, asked_at, shortfall = set[_Reached](), list[m.Place](), 0
        pending = [(last, False)]
        while pending:
            reached, is_due = pending.pop()
            if is_due:
                # Most draws on the way could have come out otherwise.
                waypoint = reached.waypoint
                if waypoint and (reached in decisive or _is_asked_in_play(waypoint.asking)):
                    waypoints.append(waypoint)
                asked_at += [self._asks[id].at for id, sign in reached.guesses if sign > 0]
                wants += [
                    want for id, sign in reached.guesses for want in wants_of_ask(self._book, self._asks[id], sign)
                ]
            elif reached not in listed:
                listed.add(reached)
                causes = [support.cause for support in sorted(reached.supports, key=_urgency)]
                shortfall += sum(support.shortfall for support in reached.supports if support.lasts == "campaign")
                decisive.update(map(_deciding, causes))
                pending.append((reached, True))
                pending += [(earlier, False) for earlier in (reached.before, *reversed(causes)) if earlier]
        # A condition that must hold in the end may well fail on the way there.
        wants = [want for want in wants if want.sign > 0 or Want(want.name, 1) not in wants]
        pages = frozenset(reached.spot.visit.page for reached in listed)
        return Route(goal, cost, tuple(waypoints), tuple(dict.fromkeys(wants)), tuple(asked_at), shortfall, pages)


def _past_words(step: s.Step) -> s.Step:
    """The next step that bears on the route."""
    while isinstance(step, _WORDS) and not (
        type(step) is s.Direct and type(step.job) is m.Do and mark_of(step.job.effect)
    ):
        step = step.then
    return step


def _likely_answer(table: AnyTable, guess: str) -> Held | None:
    """Cards and dials stay as they are from page to page, and figures don't."""
    ask = table.index.asks.get(guess)
    if (
        ask is None
        or not table.state.heroes
        or (isinstance(ask.query, m.Phrase) and ask.query.row not in _LASTING_QUERIES)
    ):
        return None
    return evaluate.answer(table, ask, Context())


def _is_asked_in_play(asking: q.Asking) -> bool:
    """A roll that only stores its result is like a draw: any arm leads on, so a route names only one that it needs."""
    if isinstance(asking, m.Roll):
        return not all(isinstance(each, m.Put | m.Store) for arm in asking.arms for each in arm.body)
    return not isinstance(asking, m.Choose) or asking.kind == "choose"


def _urgency(support: Support[_Reached]) -> tuple[bool, bool]:
    """What lasts the campaign comes first, as fetching it may take a game that would undo the rest."""
    return support.lasts != "campaign", support.cause.spot.visit.next_game


def _deciding(reached: _Reached) -> _Reached:
    """The answer whose arm begins with this change, if one does."""
    while reached.waypoint is None and reached.before and isinstance(reached.spot.step, s.Put | s.Store):
        reached = reached.before
    return reached


def _outcomes(asking: m.Test | m.Roll | m.Riddle) -> Sequence[AnyArm | None]:
    if isinstance(asking, m.Test):
        return asking.passed, asking.failed
    return asking.arms if isinstance(asking, m.Roll) else (*asking.answers, asking.otherwise)

"""Hill climbing toward the cards and dials that a way counts on, by errands to the places that give them."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from bookc.compiler.confirm.archive import HELD, RICHEST
from bookc.compiler.confirm.explorer import Explorer
from bookc.compiler.confirm.games import Position
from bookc.compiler.confirm.planning.errands import Want, enough_for_a_ride, wants_of_step
from bookc.compiler.confirm.planning.marks import Mark
from bookc.compiler.confirm.planning.routes import Route
from bookc.runtime.model import book as m

_ERRAND_PATIENCE = 16
_MOST_EXTENSIONS = 5


class Climb:
    def __init__(self, explorer: Explorer, sources: Mapping[Want, Sequence[Mark]], route: Route, arm: object) -> None:
        """`arm` is the step of the route that can't yet be made."""
        self._explorer, self._archive, self._chance = explorer, explorer.archive, explorer.chance
        book, self._ride = explorer.book, route.ride
        wants = dict.fromkeys([*route.wants, *wants_of_step(book, self._ride or arm)])
        self._sources = {
            want: sources.get(want, ()) for want in wants if want in sources or self._archive.holding(want)
        }
        self._enough = dict.fromkeys(book.card_by_id, HELD) | (enough_for_a_ride(book) if self._ride else {})
        self._pages = [Mark("page left", page.id) for page in book.pages if not page.at.made]
        self._fetched, self._misses = [explorer.opening], Counter[Mark]()

    def reaches(self, goal: Mark, patience: int) -> bool:
        """Tries for the goal whenever it stands higher than before, until `patience` turns bring nothing."""
        work, chance, record = self._explorer.work, self._chance, -math.inf
        patience //= 1 if self._sources else 4
        last_chance, until = work.turns + _MOST_EXTENSIONS * patience, work.turns + patience
        while work.turns < min(until, last_chance) and not work.is_spent and goal not in self._archive.shown:
            work.turns += 1
            start = self._highest()
            if is_higher := self._height(start) > record:
                record, until = self._height(start), work.turns + patience
            elif not self._sources or chance.random() < 0.25:
                start = self._anywhere()
            is_hopeful = (is_higher or chance.random() < 0.3) and self._can_ride(start)
            if is_hopeful and (route := self._explorer.route_to(goal, start)):
                attempt = self._explorer.new_attempt(goal, gathering=chance.random() < 0.3)
                if attempt.run(start, route, _ERRAND_PATIENCE // 2).reached:
                    self._archive.well_equipped.append(start)
                    break
            self._run_an_errand(start)
        return goal in self._archive.shown

    def _can_ride(self, position: Position) -> bool:
        return not isinstance(self._ride, m.Offer) or position.table(self._explorer.book).may_choose(self._ride)

    def _height(self, position: Position) -> float:
        if not position.holdings:
            return -math.inf
        return sum(sign * min(position.holdings.get(name, 0), self._enough_of(name)) for name, sign in self._sources)

    def _enough_of(self, name: str) -> float:
        return self._enough.get(name, math.inf)

    def _highest(self) -> Position:
        holders = (position for want in self._sources for position in self._archive.holding(want))
        known = [*self._fetched, *holders, *self._archive.well_equipped]
        return max(known, key=lambda position: self._height(position) + self._chance.random())

    def _anywhere(self) -> Position:
        """The way may turn on something that no condition names, such as a weapon with the range."""
        chance, archive = self._chance, self._archive
        holders = archive.holding(chance.choice([RICHEST, chance.choice(archive.wants_met() or [RICHEST])]))
        return chance.choice(chance.choice([self._fetched, holders or self._fetched]))

    def _run_an_errand(self, start: Position) -> None:
        chance, wants = self._chance, list(self._sources)
        lacking = [
            each for each in wants if each.sign < 0 or start.holdings.get(each.name, 0) < self._enough_of(each.name)
        ]
        choices = [self._sources[want] for want in lacking if self._sources[want]]
        sources = chance.choice(choices) if choices else ()
        errands = sources if sources and chance.random() < 0.85 else self._pages
        errand = min(chance.sample(errands, min(3, len(errands))), key=self._misses.__getitem__)
        end = start
        if (route := self._explorer.route_to(errand, start)) and not route.ride:
            gathering = chance.random() < 0.5 and any(want.sign > 0 for want in wants or [RICHEST])
            attempt = self._explorer.new_attempt(errand, gathering=gathering)
            attempt.also_want(wants)
            self._fetched.append(end := attempt.run(start, route, _ERRAND_PATIENCE).end or start)
        self._misses[errand] += self._height(end) <= self._height(start)

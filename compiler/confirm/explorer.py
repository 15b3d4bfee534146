"""All the games with one number of players: where an attempt had best begin, and what it costs."""

import math
import random
from collections.abc import Container, Mapping, Sequence
from itertools import islice
from types import MappingProxyType

from bookc.compiler.confirm.archive import Archive
from bookc.compiler.confirm.attempt import Attempt, Stage, Work
from bookc.compiler.confirm.games import Position
from bookc.compiler.confirm.planning.marks import Mark
from bookc.compiler.confirm.planning.routes import NEW_GAME, Route, Router, Waypoint
from bookc.runtime.model import book as m
from bookc.runtime.model.tree import AnyArm

Tolls = Mapping[AnyArm, int]
NO_TOLLS: Tolls = MappingProxyType({})
_HARD = 120
"""The turns that a way must have taken to be worth keeping for other games."""


class Explorer:
    def __init__(self, book: m.Book, players: int, work: Work) -> None:
        self.book, self.players, self.work = book, players, work
        self.archive, self.chance = Archive(players), random.Random(players)
        self.opening = Position.opening(book, players)
        self.latest: Position | None = None
        """Where the last goal was reached."""
        self._from_the_opening = Router(self.opening.table(book), NO_TOLLS, players)

    def route(
        self, start: Position, marks: Container[Mark | Waypoint], tolls: Tolls = NO_TOLLS, most_cost: float = math.inf
    ) -> Route | None:
        if start is self.opening and not tolls:
            return self.work.route(self._from_the_opening, marks)
        return self.work.route(Router(start.table(self.book), tolls, self.players), marks, most_cost)

    def _router_like(self, known: Route, start: Position, tolls: Tolls = NO_TOLLS) -> Router:
        """It keeps to the same pages, unless there is a counter to move again, which may take others."""
        return Router(
            start.table(self.book), known.waived(tolls), self.players, None if known.shortfall else known.pages
        )

    def route_to(self, mark: Mark, start: Position) -> Route | None:
        known = self.route(self.opening, {mark})
        if known is None or start is self.opening:
            return known
        return self.work.route(self._router_like(known, start), {mark})

    def best_start(self, mark: Mark, tolls: Tolls) -> tuple[Position, Route] | None:
        """Of the opening, the latest position, and those that stand furthest along the route."""
        route = self.route(self.opening, {mark}, tolls)
        if route is None:
            return None
        starts = [*filter(None, [self.latest]), *self._along(route.waypoints, 2)]
        # The last choice off the maps, such as that of a mission, matters more than where the party stands.
        starts += self._along([each for each in route.waypoints if each.page.map is None], 1)
        starts += self.archive.after_goals() if mark.kind == "won" else []
        starts += self.archive.well_equipped[-1:] if route.ride else []
        routers = {start: self._router_like(route, start, tolls) for start in starts}
        start, best, most_cost = self.opening, route, math.inf if route.shortfall else NEW_GAME
        # In step with each other, as a start that leads nowhere costs the most to rule out.
        while True:
            for other, router in routers.items():
                found = self.work.route(router, {mark}, most_cost if best.shortfall else min(most_cost, best.cost))
                if found and (found.shortfall, found.cost) < (best.shortfall, best.cost + (start is self.opening)):
                    start, best = other, found
                    if not best.shortfall and best.cost < NEW_GAME:
                        return start, best
            if best.cost <= most_cost:
                return start, best
            most_cost += NEW_GAME

    def _along(self, waypoints: Sequence[Waypoint], steps: int) -> list[Position]:
        """The positions after the last few of these that any game has made."""
        keys = dict.fromkeys(each.page if each.asking is each.page else each.arm for each in reversed(waypoints))
        return [position for known in islice(filter(None, map(self.archive.after, keys)), steps) for position in known]

    def new_attempt(self, mark: Mark, tolls: Tolls = NO_TOLLS, gathering: bool = False) -> Attempt:
        return Attempt(self.book, self.archive, mark, dict(tolls), self.work, self.chance, gathering)

    def pursue(self, mark: Mark, start: Position, route: Route, tolls: Tolls, patience: int) -> Stage | None:
        """As far as it got, or None if that was all the way."""
        began, attempt = self.work.turns, self.new_attempt(mark, tolls).run(start, route, patience)
        if not attempt.reached:
            return attempt.furthest
        self.latest = attempt.end or self.latest
        if self.work.turns - began > _HARD:
            self.archive.keep_visits(self.archive.shown[mark], start.game)
        return None

    def failed_step(self, stage: Stage) -> Waypoint | None:
        """The first on the stage's route that no game got past. None if each was made, and the table still said no."""
        ahead = stage.route.waypoints
        if ahead and ahead[0].arm not in self.archive.passed:
            return ahead[0]
        return next((waypoint for waypoint in ahead if waypoint.arm not in self.archive.taken), None)

"""The least time that an Aftermath book charges on the way to a location. Conditions are ignored."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush
from typing import NamedTuple

from bookc.compiler.board.analysis.bounds import bounds
from bookc.compiler.board.analysis.survey import Survey, change_to, only
from bookc.compiler.board.draft import Draft, DraftPage, event_of
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.vocabulary.geometry import IMPASSABLE

Ways = dict[str, int]
"""The least time to each way of leaving a block: an entry that is turned to, or one of the three below."""
_TRAVELS, _RUNS_OUT, _STOPS = "@travels", "@runs out", "@stops"


class Journey(NamedTuple):
    time: int
    pages: tuple[str, ...]


def roads_of(draft: Draft) -> dict[str, list[str]]:
    roads: dict[str, list[str]] = {space.id: [] for map in draft.travel for space in map.spaces}
    for border in (border for map in draft.travel for border in map.borders if border.kind not in IMPASSABLE):
        roads[border.one].append(border.other)
        roads[border.other].append(border.one)
    return roads


class Journeys:
    def __init__(self, survey: Survey) -> None:
        self.survey, self.draft, self.roads = survey, survey.draft, roads_of(survey.draft)
        self._page_of = {entry.id: page for page in self.draft.pages for entry in page.entries}
        self._of_entry: dict[str, Ways] = {id: {} for id in survey.entries}
        self._of_table: dict[DraftPage, Ways] = {}
        self._settle_entries()

    def quickest(self, mission: m.Card, goal: str) -> Journey | None:
        home = next((map for map in self.draft.travel if any(space.id == goal for space in map.spaces)), None)
        if home is None:
            return None
        colony = next(space.id for space in home.spaces if "start" in space.markers)
        later = self.draft.feature(v.properties.LATER_GAMES)
        openings = {self.draft.start or _TRAVELS: 0, f"{later.name('page')}.start" if later else _TRAVELS: 0}
        openings |= self._block(tuple(each for setup in mission.having(v.properties.SETUP) for each in setup.body))
        pending = sorted((time, way, colony, tuple[str, ...]()) for way, time in openings.items())
        seen = set[tuple[str, str]]()
        while pending:
            time, way, location, pages = heappop(pending)
            if (way, location) in seen:
                continue
            seen.add((way, location))
            onward = self._roads(mission, goal, location) if way == _TRAVELS else {}
            if page := self._page_of.get(way):
                location, pages = page.id if page.id in self.roads else location, (*pages, page.id)
                if page.id == goal:
                    return Journey(time, pages)
                onward = self._visit(page, way)
            for next_way, more in onward.items():
                heappush(pending, (time + more, next_way, location, pages))
        return None

    def _roads(self, mission: m.Card, goal: str, location: str) -> Ways:
        ways = {f"{page}.start": 0 for page in self.roads[location]}
        if vehicle := mission.its(v.properties.VEHICLE_TRAVEL):
            ways[f"{vehicle.name('page')}.start"] = 0
        if fast := mission.its(v.properties.FAST_TRAVEL):
            ways.setdefault(
                f"{goal}.start", (fast.number("time") or 0) * (self.draft.settings["travel_dial"] == "time")
            )
        return ways

    def _visit(self, page: DraftPage, entry: str) -> Ways:
        if page not in self._of_table:
            triggers = self.draft.triggers_on(page) + self.survey.visiting_triggers(page)
            bodies = (trigger.body for trigger in triggers if event_of(trigger).row not in v.events.OF_THE_FRAME)
            self._of_table[page] = _cheapest(map(self._block, bodies))
        ways = self._of_entry[entry]
        return _cheapest([ways, _after(ways[_RUNS_OUT], self._of_table[page])]) if _RUNS_OUT in ways else ways

    def _settle_entries(self) -> None:
        """An entry is worked out again whenever one that it leads to gets cheaper, since `goto`s may loop."""
        entries, readers = self.survey.entries, defaultdict[str, list[str]](list)
        for id, entry in entries.items():
            for link in only(m.Link, tree.statements(entry.body)):
                readers[link.entry] += [id] if link.verb != "turn" else []
        pending = list(entries)
        while pending:
            id = pending.pop()
            ways = _renamed(self._block(entries[id].body), _STOPS, _RUNS_OUT)
            if ways != self._of_entry[id]:
                self._of_entry[id] = ways
                pending += readers[id]

    def _block(self, block: m.Block) -> Ways:
        ways = {_RUNS_OUT: 0}
        for statement in block:
            if _RUNS_OUT in ways:
                so_far = ways.pop(_RUNS_OUT)
                ways = _cheapest([ways, _after(so_far, self._statement(statement))])
        return ways

    def _statement(self, statement: m.Statement) -> Ways:
        if (change := change_to(self.draft.builtins["time"].id, statement)) and change[0] == "raise":
            return {_RUNS_OUT: max(0, bounds(self.draft, change[1])[0])}
        match statement:
            case m.Link(verb="turn"):
                return {statement.entry: 0}
            case m.Link():
                ways = self._of_entry[statement.entry]
                return ways if statement.verb == "read" else _renamed(ways, _RUNS_OUT, _STOPS)
            case m.Stop():
                return {_STOPS: 0}
            case m.Do(effect=m.Phrase(row=v.effects.TRAVEL)):
                return {_TRAVELS: 0}
            case m.End() | m.Do(effect=m.Phrase(row=v.effects.END_GAME)):
                return {}
        arms = [self._block(arm.body) for arm in tree.arms(statement)]
        return _cheapest([*arms, {_RUNS_OUT: 0}] if not arms or tree.can_skip_arms(statement) else arms)


def _cheapest(choices: Iterable[Ways]) -> Ways:
    least: Ways = {}
    for way, time in (each for ways in choices for each in ways.items()):
        least[way] = min(time, least.get(way, time))
    return least


def _after(spent: int, ways: Ways) -> Ways:
    return {way: spent + time for way, time in ways.items()}


def _renamed(ways: Ways, old: str, new: str) -> Ways:
    return _cheapest({new if way == old else way: time} for way, time in ways.items())

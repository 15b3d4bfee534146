"""What the story keeps of a map page: its borders, tokens and tasks, and so where the party can walk."""

from functools import cached_property
from typing import NamedTuple

from bookc.compiler.board.draft import Draft, DraftPage, event_of, made, named
from bookc.compiler.board.expand.builder import Builder, Hidden
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import bare
from bookc.runtime.vocabulary.markers import SECOND_VISIT, token_name

_MOST_ROUTES = 64


class Door(NamedTuple):
    condition: m.Condition
    """It holds a question for the table, which is a border query that the compiler made."""
    worth_asking: m.Condition


def _unless_negated(query: m.Phrase, holds: m.Condition) -> m.Condition:
    return m.Not(holds, query.at) if query.get("not") else holds


class MapState:
    def __init__(self, draft: Draft, page: DraftPage, hidden: Hidden) -> None:
        self.draft, self.page, self.hidden, self.make = draft, page, hidden, Builder(page.at)
        self.borders = {frozenset((b.one, b.other)): b for b in page.map.borders} if page.map else {}
        self.effects = [statement.effect for statement in draft.effects_on(page)]
        events = [event_of(trigger) for trigger in draft.triggers_on(page)]
        self._tasks = list(dict.fromkeys(event.name("task") for event in events if event.row == v.events.TASK))
        self._awaited = [
            (event.row.name, event.name("space")) for event in events if event.row in v.events.OF_STORY_TOKENS
        ]
        self._impassable = draft.impassable_on(page)
        self._gates: list[m.Condition] = []
        self.left_before: str | None = None
        """A flag that says this is a second visit, if anything depends on that."""

    # Borders

    def _kinds_set(self, border: m.Border) -> list[str]:
        changes = (effect for effect in self.effects if effect.row == v.effects.SET_BORDER)
        return [effect.name("kind") for effect in changes if self._border_of(effect) is border]

    def _border_of(self, phrase: m.Phrase) -> m.Border | None:
        return self.borders.get(frozenset((phrase.name("one"), phrase.name("other"))))

    def _border_variable(self, border: m.Border) -> str:
        name = f"border {bare(border.one)} {bare(border.other)}"
        return self.hidden.state(name, (border.kind, *self._kinds_set(border)), "visit", self.page.id)

    def _was_open(self, border: m.Border) -> str | None:
        """A flag, for a border that can open and then shut again."""
        kinds = self._kinds_set(border)
        if border.kind in self._impassable and {kind in self._impassable for kind in kinds} == {True, False}:
            return self.hidden.flag(
                f"way opened from {bare(border.one)} to {bare(border.other)}", "visit", self.page.id
            )
        return None

    def set_border(self, effect: m.Phrase) -> list[m.Statement]:
        border, kind = self._border_of(effect), effect.name("kind")
        assert border is not None
        opened = self._was_open(border) if kind not in self._impassable else None
        return [m.Put(self._border_variable(border), kind, effect.at), *([self.make.put(opened)] if opened else [])]

    def border_is(self, query: m.Phrase) -> m.Condition:
        """As the story last set it."""
        border, kind = self._border_of(query), query.name("kind")
        holds = m.Is(self._border_variable(border), kind, query.at) if border and self._may_be(query, kind) else None
        return _unless_negated(query, holds or m.AnyOf((), query.at))

    def _may_be(self, query: m.Phrase, kind: str) -> bool:
        return (border := self._border_of(query)) is not None and kind in (border.kind, *self._kinds_set(border))

    def door_in(self, query: m.Phrase) -> Door | None:
        """Players open a `door` without telling the story, so only the table knows whether it is still shut."""
        if query.name("kind") not in ("open", "door") or not self._may_be(query, "door"):
            return None
        make, one, other = Builder(query.at), query.name("one"), query.name("other")

        def asking(kind: str) -> m.Phrase:
            arguments = (m.Argument("one", one), m.Argument("other", other), m.Argument("kind", kind))
            return m.Phrase(query.row, arguments, f"border {bare(one)} {bare(other)} is {kind}", made(query.at))

        left_as_a_door, opened = self.border_is(asking("door")), asking("open")
        if query.name("kind") == "door":
            holds = make.all_of([left_as_a_door, make.negation(opened)])
        else:
            holds = make.any_of([self.border_is(opened), make.all_of([left_as_a_door, opened])])
        return Door(_unless_negated(query, holds), left_as_a_door)

    # Walking

    def arrival_flag(self, move: m.Phrase) -> str | None:
        """For a `move` that may put one of the party on a named space."""
        space = named(move.get("to"))
        if self.page.space(space) is None or not self.draft.may_move_the_party(move):
            return None
        return self.hidden.flag(f"moved to {bare(space)}", "visit", self.page.id)

    def arrive(self, move: m.Phrase, at: m.Place) -> list[m.Statement]:
        return [Builder(at).put(flag)] if (flag := self.arrival_flag(move)) else []

    def walkable(self, space: str) -> m.Condition:
        if self.page.space(space) is None:
            return self.make.all_of([])
        return self.make.any_of(
            self.make.all_of(self._gates[gate] for gate in sorted(route)) for route in self.routes[space]
        )

    @cached_property
    def routes(self) -> dict[str, list[frozenset[int]]]:
        """For each space, the smallest sets of gates that lead there; it has none if it is walled off."""
        assert self.page.map is not None
        spaces = self.page.map.spaces
        starts = [space for space in spaces if "start" in space.markers] or spaces
        pending = [(space.id, frozenset[int]()) for space in starts]
        for move in (effect for effect in self.effects if effect.row == v.effects.MOVE):
            if flag := self.arrival_flag(move):
                pending.append((named(move.get("to")), self._gate(self.make.is_set(flag))))
        crossings = [(border, gate) for border in self.borders.values() if (gate := self._crossing(border)) is not None]
        routes: dict[str, list[frozenset[int]]] = {space.id: [] for space in spaces}
        while pending:
            space, route = pending.pop(0)
            if not any(known <= route for known in routes[space]):
                if len(routes[space]) == _MOST_ROUTES:
                    # Past this, keep only what all the routes share: that allows too much, never too little.
                    route = route.intersection(*routes[space])
                routes[space] = [*(known for known in routes[space] if not route <= known), route]
                for border, gate in crossings:
                    if space in (border.one, border.other):
                        pending.append((border.other if space == border.one else border.one, route | gate))
        return routes

    def _gate(self, condition: m.Condition) -> frozenset[int]:
        self._gates.append(condition)
        return frozenset([len(self._gates) - 1])

    def _crossing(self, border: m.Border) -> frozenset[int] | None:
        if border.kind not in self._impassable:
            return frozenset()
        if opened := self._was_open(border):
            return self._gate(self.make.is_set(opened))
        if any(kind not in self._impassable for kind in self._kinds_set(border)):
            return self._gate(Builder(border.at).differs(self._border_variable(border), border.kind))
        return None

    # Tokens and tasks

    def _is_placed(self, token: str, space: str) -> bool:
        return any(
            e.row == v.effects.PLACE and (e.name("token"), named(e.get("at"))) == (token, space) for e in self.effects
        )

    def token(self, token: str, space: str) -> str:
        values = ("gone", "there") if self._is_placed(token, space) else ("there", "gone")
        return self.hidden.state(token_name(token, space), values, "visit", self.page.id)

    def token_is_there(self, token: str, space: str) -> m.Condition:
        there = self.make.equals(self.token(token, space), "there")
        if self.draft.game.tokens_return or self._is_placed(token, space):
            return there
        return self.make.all_of([there, self.is_the_first_visit(self.make)])

    def is_the_first_visit(self, make: Builder) -> m.Condition:
        self.left_before = self.hidden.flag(SECOND_VISIT, "game", self.page.id)
        return make.is_clear(self.left_before)

    def move_tokens(self, effect: m.Phrase) -> list[m.Statement]:
        """A `place` at anything but a named space might be anywhere; such a `remove` might be nowhere."""
        placing, token, space = (
            effect.row == v.effects.PLACE,
            effect.name("token") or effect.name("what"),
            named(effect.get("at")),
        )
        anywhere = self.page.space(space) is None if placing else effect.get("at") is None
        return [
            self.make.put(self.token(*awaited), "there" if placing else "gone")
            for awaited in dict.fromkeys(self._awaited)
            if awaited[0] == token and (anywhere or awaited[1] == space)
        ]

    def task(self, name: str) -> str:
        opened = any(effect.row == v.effects.OPEN_TASK and effect.name("task") == name for effect in self.effects)
        return self.hidden.state(
            f"task {name}", ("shut", "open") if opened else ("open", "shut"), "visit", self.page.id
        )

    def open_task(self, name: str) -> list[m.Statement]:
        return [self.make.put(self.task(other), "open" if other == name else "shut") for other in self._tasks]

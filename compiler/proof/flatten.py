"""Flattens the book's tree into a Program.

An entry is laid out afresh for each place that it can return to, so no stack is left to reason about.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bookc.compiler.proof import budget as limits
from bookc.compiler.proof import terms as t
from bookc.compiler.proof.budget import Budget, Exhausted
from bookc.compiler.proof.program import ENDED, STUCK, WON, Edge, Kind, Move, Program
from bookc.compiler.proof.terms import FALSE, TRUE, Effect, Term
from bookc.compiler.proof.translate import Translator
from bookc.runtime import model as m
from bookc.runtime import tree
from bookc.runtime.interpreter import EACH, guessed, table_answers

_Observed = tuple[Kind, object, Term, Term]
"""A claim's kind and subject, when it is considered, and its own condition."""

_QUIET = (m.Prose, m.Assert, m.Note, m.Picture, m.Cue)
_LONGEST_QUIET_CHAIN = 8
_LONGEST_RUN_OF_EFFECTS = 64


class _Jump(NamedTuple):
    """What comes next: some effects, and then a point."""

    effects: tuple[Effect, ...]
    point: int


class _Reading(NamedTuple):
    routine: tree.Routine
    returns_to: int | m.Page
    """The point after a pending `read` or scene, or the page whose table is next."""
    page: m.Page
    scene_end: int | None = None
    """The point after the innermost scene."""


def flatten(translator: Translator, budget: Budget) -> Program:
    """Raises Exhausted."""
    return _Flattener(translator, budget).program


class _Flattener:
    def __init__(self, translator: Translator, budget: Budget) -> None:
        self.translate, self.budget, self.book = translator, budget, translator.book
        self.program = program = Program(translator.slots)
        self._points: dict[object, int] = {}
        self._pending: list[_Reading | m.Page] = []
        self._table_offers: dict[m.Page, Term] = {}
        self._departures: dict[m.Page, tuple[list[int], dict[str, None]]] = defaultdict(lambda: ([], {}))
        """For each page that defers: its `depart` points, and the destinations that can be recorded on it."""
        self._used: list[int] = []
        """The slots of each guard and effect so far, in order."""
        program.start = self._arrival(self.book.start)
        while self._pending:
            work = self._pending.pop()
            if isinstance(work, m.Page):
                self._lay_out_table(work)
            else:
                self._lay_out_entry(work)
        for promise in self.book.promises:
            if promise.never:
                broken = translator.condition(promise.never, None)
                for point, waiting in [*program.waits, (WON, TRUE), (ENDED, TRUE)]:
                    self._goal("never", promise, point, t.all_of([broken, waiting]))

    def _point(self) -> int:
        self.budget.spend(10)
        if len(self.program.edges_from) > limits.POINTS * self.budget.effort:
            raise Exhausted
        return self.program.new_point()

    def _point_for(self, work: _Reading | m.Page) -> int:
        if work not in self._points:
            self._points[work] = self._point()
            self._pending.append(work)
        return self._points[work]

    def _edge(self, source: int, guard: Term, jump: _Jump, move: Move | None = None) -> Edge:
        self.budget.spend(5 + len(jump.effects))
        edge = Edge(source, jump.point, guard, jump.effects, move)
        if guard is not FALSE:
            self.program.edges_from[source].append(edge)
        return edge

    def _goal(self, kind: Kind, about: object, point: int, condition: Term, edge: Edge | None = None) -> None:
        self.budget.spend(3)
        if condition is not FALSE:
            claim = self.program.claim(kind, about)
            claim.goals.append((point, condition))
            if edge:
                claim.edges.append(edge)

    def _settled(self, jump: _Jump) -> _Jump:
        """The same jump with its effects on an edge of their own, to be shared."""
        return self._through_point(jump) if jump.effects else jump

    def _through_point(self, jump: _Jump) -> _Jump:
        point = self._point()
        self._edge(point, TRUE, jump)
        return _Jump((), point)

    def _arrival(self, id: str) -> int:
        entry, page = self.book.entry_by_id[id], self.book.page_of[id]
        if entry not in self._points:
            reading = _Reading(entry, page, page)
            begun = self._block(page.arrival, _Jump((), self._point_for(reading)), reading)
            self._points[entry] = self._settled(
                _Jump(self.translate.expiring("visit", page) + begun.effects, begun.point)
            ).point
            self.program.arrivals.add(self._points[entry])
        return self._points[entry]

    def _lay_out_entry(self, reading: _Reading) -> None:
        entry, point = reading.routine, self._points[reading]
        assert isinstance(entry, m.Entry)
        self._used.clear()
        body = self._block(entry.body, None, reading)
        self._edge(point, TRUE, _Jump(self.translate.beginning(entry) + body.effects, body.point))
        self._goal("entry", entry, point, TRUE)

    def _lay_out_table(self, page: m.Page) -> None:
        point, offered = self._points[page], self._anything_offered(page)
        for action in page.actions:
            self._offer(point, "action", action, None, _Reading(action, page, page))
        self._edge(point, t.negation(offered), _Jump((), STUCK))
        self.program.waits.append((point, offered))

    def _anything_offered(self, page: m.Page) -> Term:
        if page not in self._table_offers:
            self._table_offers[page] = t.any_of([self.translate.offered(action, None) for action in page.actions])
        return self._table_offers[page]

    def _running_out(self, reading: _Reading) -> _Jump:
        page = reading.returns_to
        if isinstance(page, int):
            return _Jump((), page)
        if page.upkeep and (upkeep := self.book.entry_by_id[page.upkeep]) is not reading.routine:
            return _Jump((), self._point_for(_Reading(upkeep, page, page)))
        table = _Jump((), self._point_for(page))
        if self._anything_offered(page) is TRUE:
            return table
        key = ("ran out", reading.routine)
        if key not in self._points:
            self._points[key] = self._through_point(table).point
            self._goal("dead-end", reading.routine, self._points[key], t.negation(self._anything_offered(page)))
        return _Jump((), self._points[key])

    def _block(self, block: m.Block, after: _Jump | None, reading: _Reading) -> _Jump:
        """Laid out backwards. `after` is None when the routine runs out below the block."""
        for statement in reversed(block):
            after = self._statement(statement, after, reading) or after
        return after or self._running_out(reading)

    def _statement(self, statement: m.Statement, after: _Jump | None, reading: _Reading) -> _Jump | None:
        """None if the statement makes no difference."""
        match statement:
            case m.Link(verb="turn", at_once=False) if reading.page.defers:
                return self._deferred_turn(statement, reading)
            case m.End(then=str(between_games)):
                return _Jump((), self._arrival(between_games))
            case m.Link(verb="turn"):
                return _Jump((), self._arrival(statement.entry))
            case m.Link(verb="goto"):
                return _Jump((), self._point_for(reading._replace(routine=self.book.entry_by_id[statement.entry])))
            case m.End():
                return _Jump((), WON if statement.result == "win" else ENDED)
            case m.Stop():
                return self._running_out(reading)
        if _is_quiet(statement):
            found: list[_Observed] = []
            self._observe([statement], TRUE, reading.routine, found)
            if not found:
                return None
            before = self._through_point(after or self._running_out(reading))
            for kind, about, context, condition in found:
                self._goal(kind, about, before.point, t.all_of([context, condition]))
                self.program.claim(kind, about).considered.append((before.point, context))
            return before
        if isinstance(statement, m.Put | m.Store):
            after = after or self._running_out(reading)
            effect = self.translate.effect(statement)
            self._used += [effect[0], *effect[1].slots]
            rest = after if len(after.effects) < _LONGEST_RUN_OF_EFFECTS else self._settled(after)
            return _Jump((effect, *rest.effects), rest.point)
        if isinstance(statement, m.Do | m.Expire):
            after = after or self._running_out(reading)
            effects = self.translate.expiring(
                statement.lifetime if isinstance(statement, m.Expire) else "guess", reading.page
            )
            if after.effects[: len(effects)] == effects:
                return after
            rest = after if len(after.effects) < _LONGEST_RUN_OF_EFFECTS else self._settled(after)
            return _Jump(effects + rest.effects, rest.point)
        after = after and self._settled(after)
        if isinstance(statement, m.Scene | m.Each | m.Ask | m.Depart):
            return self._for_the_board(statement, after or self._running_out(reading), reading)
        if isinstance(statement, m.Link):
            back = after or self._running_out(reading)
            return _Jump(
                (),
                self._point_for(
                    reading._replace(routine=self.book.entry_by_id[statement.entry], returns_to=back.point)
                ),
            )
        if isinstance(statement, m.If):
            return self._if(statement, after, reading)
        assert isinstance(statement, m.Choose | m.Test | m.Roll | m.Riddle)
        return _Jump((), self._question(statement, after, reading))

    def _arm(
        self,
        point: int,
        guard: Term,
        arm: tree.AnyArm,
        after: _Jump | None,
        reading: _Reading,
        move: Move | None = None,
        first: tuple[Effect, ...] = (),
    ) -> None:
        mark = len(self._used)
        self._used += [*guard.slots, *[slot for slot, _ in first]]
        body = self._block(arm.body, after, reading)
        edge = self._edge(point, guard, _Jump(first + body.effects, body.point), move)
        self._goal("arm", arm, point, guard, edge)
        if isinstance(arm, m.Offer) and arm.last_resort:
            self.program.last_resorts.add(edge)
        self.program.claim("arm", arm).considered.append((point, TRUE))
        if len(self._used) > mark + 1:
            self.program.ties.append(set(self._used[mark:]))

    def _offer(self, point: int, kind: str, offer: m.Offer, after: _Jump | None, reading: _Reading) -> Term:
        guard = self.translate.offered(offer, reading.routine)
        forgetting = self.translate.expiring("guess", reading.page) if kind == "action" else ()
        move = Move("event" if offer.reports else kind, offer.label, offer.at)
        self._arm(point, guard, offer, after, reading, move, forgetting + self.translate.taking(offer))
        return guard

    def _if(self, statement: m.If, after: _Jump | None, reading: _Reading) -> _Jump:
        first = point = self._point()
        for branch in statement.branches:
            guard = self.translate.condition(branch.condition, reading.routine)
            self._arm(point, guard, branch, after, reading)
            unless = t.negation(guard)
            if branch is not statement.branches[-1]:
                point = self._edge(point, unless, _Jump((), self._point())).target
            elif statement.otherwise:
                self._arm(point, unless, statement.otherwise, after, reading)
            else:
                self._goal(
                    "skip", statement, point, unless, self._edge(point, unless, after or self._running_out(reading))
                )
        return _Jump((), first)

    def _question(
        self, statement: m.Choose | m.Test | m.Roll | m.Riddle, after: _Jump | None, reading: _Reading
    ) -> int:
        point, waiting = self._point(), TRUE
        if isinstance(statement, m.Choose):
            waiting = t.any_of(
                [self._offer(point, statement.kind, option, after, reading) for option in statement.options]
            )
            nothing = t.negation(waiting)
            if statement.otherwise:
                self._arm(point, nothing, statement.otherwise, after, reading)
            elif nothing is not FALSE:
                self._goal("dead-end", statement, point, nothing, self._edge(point, nothing, _Jump((), STUCK)))
        else:
            for answer, arm in _answers(statement):
                move = Move(statement.op, answer, (arm or statement).at)
                if arm:
                    self._arm(point, TRUE, arm, after, reading, move)
                else:
                    self._edge(point, TRUE, after or self._running_out(reading), move)
        self.program.waits.append((point, waiting))
        return point

    def _deferred_turn(self, link: m.Link, reading: _Reading) -> _Jump:
        outermost = reading._replace(returns_to=reading.page)
        leave = self._running_out(outermost) if reading.scene_end is None else _Jump((), reading.scene_end)
        point, slot, nowhere = self._point(), self.translate.variables[m.DESTINATION], self._recorded(None)
        self._edge(point, nowhere, _Jump(((slot, self.translate.constant(m.DESTINATION, link.entry)),), leave.point))
        self._edge(point, t.negation(nowhere), leave)
        departs, destinations = self._departures[reading.page]
        if link.entry not in destinations:
            destinations[link.entry] = None
            for depart in departs:
                self._depart(depart, link.entry)
        return _Jump((), point)

    def _recorded(self, destination: str | None) -> Term:
        value = t.ZERO if destination is None else self.translate.constant(m.DESTINATION, destination)
        return t.term("==", (t.value_of(self.translate.variables[m.DESTINATION]), value))

    def _depart(self, point: int, destination: str) -> None:
        self._edge(point, self._recorded(destination), _Jump((), self._arrival(destination)))

    def _for_the_board(self, statement: m.Scene | m.Each | m.Ask | m.Depart, after: _Jump, reading: _Reading) -> _Jump:
        point = self._point()
        if isinstance(statement, m.Scene):
            self._arm(point, TRUE, statement.arm, None, reading._replace(returns_to=after.point, scene_end=after.point))
        elif isinstance(statement, m.Depart):
            self._edge(point, self._recorded(None), after)
            departs, destinations = self._departures[reading.page]
            departs.append(point)
            for destination in list(destinations):
                self._depart(point, destination)
        elif isinstance(statement, m.Ask):
            self._ask(point, statement, after)
        elif statement.asks:
            no, yes = (Move("table", answer, statement.at, statement.key) for answer in ("no", "yes"))
            self._edge(point, TRUE, _Jump(self.translate.straying(statement.key, 0, 2), after.point), no)
            goes_round = statement.over.row == EACH
            then = _Jump((), point) if goes_round else after
            self._arm(point, TRUE, statement.arm, then, reading, yes, self.translate.straying(statement.key, 1, 2))
            self.program.waits.append((point, TRUE))
            self.program.rounds.update([point] * goes_round)
        else:
            self._arm(point, TRUE, statement.arm, after, reading, None, self.translate.expiring("guess", reading.page))
        return _Jump((), point)

    def _ask(self, point: int, ask: m.Ask, after: _Jump) -> None:
        slot = self.translate.variables[ask.variable]
        answers: Sequence[str | int] = table_answers(self.book.variable_by_id[ask.variable])
        unasked = t.term("==", (t.value_of(slot), t.number(self.program.slots[slot].start)))
        for index, answer in enumerate(answers):
            effects = (
                self.translate.effect(guessed(ask, answer)),
                *self.translate.straying(ask.key, index, len(answers)),
            )
            self._edge(point, unasked, _Jump(effects, after.point), Move("table", answer, ask.at, ask.key))
        self._edge(point, t.negation(unasked), after)
        self.program.waits.append((point, unasked))

    def _observe(
        self,
        quiet: Sequence[m.Statement | m.Part],
        holds: Term,
        routine: tree.Routine,
        found: list[_Observed],
    ) -> None:
        """What changes nothing needs no edges: its arms and asserts are all goals at one point."""
        for piece in quiet:
            if isinstance(piece, m.Prose | m.Styled):
                self._observe(piece.parts, holds, routine, found)
            elif isinstance(piece, m.Assert):
                false = t.negation(self.translate.condition(piece.condition, routine))
                found.append(("assert", piece, holds, false))
            elif isinstance(piece, m.If | m.Either):
                remaining = holds
                for condition, arm in _choices(piece):
                    guard = TRUE if condition is None else self.translate.condition(condition, routine)
                    found.append(("arm", arm, remaining, guard))
                    taken, remaining = t.all_of([remaining, guard]), t.all_of([remaining, t.negation(guard)])
                    self._observe(arm.parts if isinstance(arm, m.Alternative) else arm.body, taken, routine, found)


def _is_quiet(statement: m.Statement) -> bool:
    if isinstance(statement, m.If) and len(statement.branches) <= _LONGEST_QUIET_CHAIN:
        return all(_is_quiet(inner) for arm in tree.arms(statement) for inner in arm.body)
    return isinstance(statement, _QUIET)


def _choices(piece: m.If | m.Either) -> list[tuple[m.Condition | None, m.Branch | m.Arm | m.Alternative]]:
    choices: list[tuple[m.Condition | None, m.Branch | m.Arm | m.Alternative]]
    choices = [(b.condition, b) for b in piece.branches] if isinstance(piece, m.If) else [(piece.condition, piece.then)]
    return [*choices, (None, piece.otherwise)] if piece.otherwise else choices


def _answers(statement: m.Test | m.Roll | m.Riddle) -> list[tuple[str | int, tree.AnyArm | None]]:
    if isinstance(statement, m.Test):
        return [("pass", statement.passed), ("fail", statement.failed)]
    if isinstance(statement, m.Roll):
        return [(arm.low, arm) for arm in statement.arms]
    return [*((answer.text, answer) for answer in statement.answers), ("", statement.otherwise)]

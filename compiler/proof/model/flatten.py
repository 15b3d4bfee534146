"""Flattens the book's tree into a Program.

An entry is laid out afresh for each place that it can return to, so no stack is left to reason about.
"""

from collections.abc import Sequence

from bookc.compiler.proof.budget import Budget, Exhausted
from bookc.compiler.proof.model import terms as t
from bookc.compiler.proof.model.jumps import Jump, Reading
from bookc.compiler.proof.model.program import ENDED, STUCK, WON, Claim, Edge, Kind, MoveLabel, Program
from bookc.compiler.proof.model.terms import FALSE, TRUE, Effect, Term
from bookc.compiler.proof.model.translate import Translator
from bookc.runtime.model import book as m
from bookc.runtime.model import tree

_Observed = tuple[Kind, object, Term, Term]
"""A claim's kind and subject, when it is considered, and its own condition."""

_QUIET = (m.Prose, m.Assert, m.Note, m.Picture, m.Cue)
_LONGEST_QUIET_CHAIN = 8
_LONGEST_RUN_OF_EFFECTS = 64


class Flattener:
    def __init__(self, translator: Translator, budget: Budget) -> None:
        self.translate, self.budget, self.book = translator, budget, translator.book
        self.program = Program(translator.slots, is_campaign=self.book.board is not None)
        self._points: dict[object, int] = {}
        self._pending: list[Reading | m.Page] = []
        self._table_offers: dict[m.Page, Term] = {}
        self._endings = [WON, ENDED]
        self._observed: dict[tuple[m.Statement, tree.Routine], list[tuple[Claim, Term, Term]]] = {}
        self._used: list[int] = []
        """The slots of each guard and effect so far, in order."""

    def flattened(self) -> Program:
        """Raises Exhausted."""
        program = self.program
        program.start = self.arrival(self.book.start)
        while self._pending:
            work = self._pending.pop()
            if isinstance(work, m.Page):
                self._lay_out_table(work)
            else:
                self._lay_out_entry(work)
        self._connect_departures()
        for promise in self.book.promises:
            if promise.never:
                broken = self.translate.condition(promise.never, None)
                for point, waiting in [*program.waits, *((ending, TRUE) for ending in self._endings)]:
                    self._goal("never", promise, point, t.all_of([broken, waiting]))
        return program

    def _connect_departures(self) -> None:
        """A story has none."""

    def point(self) -> int:
        self.budget.spend(10)
        if len(self.program.edges_from) > self.budget.points:
            raise Exhausted
        return self.program.new_point()

    def _point_for(self, work: Reading | m.Page) -> int:
        if work not in self._points:
            self._points[work] = self.point()
            self._pending.append(work)
        return self._points[work]

    def edge(self, source: int, guard: Term, jump: Jump, move: MoveLabel | None = None) -> Edge:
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

    def _settled(self, jump: Jump) -> Jump:
        """The same jump with its effects on an edge of their own, to be shared."""
        return self.through_point(jump) if jump.effects else jump

    def through_point(self, jump: Jump) -> Jump:
        point = self.point()
        self.edge(point, TRUE, jump)
        return Jump((), point)

    def arrival(self, id: str, came_from: m.Page | None = None) -> int:
        entry, page = self.book.entry_by_id[id], self.book.page_of[id]
        # With a signpost on each page, the roads are edges. With one for all, a search would find them a step a round.
        key = (entry, came_from if _is_a_signpost(entry) else None)
        if key not in self._points:
            reading = Reading(entry, page, page, came_from=key[1])
            begun = self._block(page.arrival, Jump((), self._point_for(reading)), reading)
            self._points[key] = self._settled(
                Jump(self.translate.expiring("visit", page) + begun.effects, begun.point)
            ).point
            self.program.arrivals.add(self._points[key])
        return self._points[key]

    def _lay_out_entry(self, reading: Reading) -> None:
        entry, point = reading.routine, self._points[reading]
        assert isinstance(entry, m.Entry)
        self._used.clear()
        body = self._block(entry.body, None, reading)
        self.edge(point, TRUE, Jump(self.translate.beginning(entry) + body.effects, body.point))
        self._goal("entry", entry, point, TRUE)

    def _lay_out_table(self, page: m.Page) -> None:
        point, offered = self._points[page], self._anything_offered(page)
        for action in page.actions:
            self._offer(point, "action", action, None, Reading(action, page, page))
        self.edge(point, t.negation(offered), Jump((), STUCK))
        self.program.waits.append((point, offered))

    def _anything_offered(self, page: m.Page) -> Term:
        if page not in self._table_offers:
            self._table_offers[page] = t.any_of([self.translate.offered(action, None) for action in page.actions])
        return self._table_offers[page]

    def running_out(self, reading: Reading) -> Jump:
        page = reading.returns_to
        if isinstance(page, int):
            return Jump((), page)
        if page.upkeep and (upkeep := self.book.entry_by_id[page.upkeep]) is not reading.routine:
            return Jump((), self._point_for(Reading(upkeep, page, page)))
        table = Jump((), self._point_for(page))
        if self._anything_offered(page) is TRUE:
            return table
        key = ("ran out", reading.routine)
        if key not in self._points:
            self._points[key] = self.through_point(table).point
            self._goal("dead-end", reading.routine, self._points[key], t.negation(self._anything_offered(page)))
        return Jump((), self._points[key])

    def _block(self, block: m.Block, after: Jump | None, reading: Reading) -> Jump:
        """Laid out backwards. `after` is None when the routine runs out below the block."""
        quiet = None
        for statement in reversed(block):
            if _is_quiet(statement):
                # A frame makes long runs of these, such as one for each demon's clue, and they share a point.
                quiet = self._quiet(statement, after, reading, shares=statement.at.made and after is quiet) or quiet
                after = quiet or after
            else:
                after, quiet = self._statement(statement, after, reading), None
        return after or self.running_out(reading)

    def _statement(self, statement: m.Statement, after: Jump | None, reading: Reading) -> Jump:
        match statement:
            case m.End(then=str(between_games)):
                ending = self.through_point(Jump((), self.arrival(between_games)))
                self._endings.append(ending.point)
                return ending
            case m.Link(verb="turn"):
                return Jump((), self.arrival(statement.entry, reading.page))
            case m.Link(verb="goto"):
                return Jump((), self._point_for(reading._replace(routine=self.book.entry_by_id[statement.entry])))
            case m.End():
                return Jump((), WON if statement.result == "win" else ENDED)
            case m.Stop():
                return self.running_out(reading)
        if isinstance(statement, m.Put | m.Store):
            after = after or self.running_out(reading)
            effect = self.translate.effect(statement)
            self._used += [effect[0], *effect[1].slots]
            rest = after if len(after.effects) < _LONGEST_RUN_OF_EFFECTS else self._settled(after)
            return Jump((effect, *rest.effects), rest.point)
        if isinstance(statement, m.Do | m.Expire):
            after = after or self.running_out(reading)
            effects = self.translate.expiring(
                statement.lifetime if isinstance(statement, m.Expire) else "guess", reading.page
            )
            if after.effects[: len(effects)] == effects:
                return after
            rest = after if len(after.effects) < _LONGEST_RUN_OF_EFFECTS else self._settled(after)
            return Jump(effects + rest.effects, rest.point)
        after = after and self._settled(after)
        if isinstance(statement, m.Link):
            back = after or self.running_out(reading)
            return Jump(
                (),
                self._point_for(
                    reading._replace(routine=self.book.entry_by_id[statement.entry], returns_to=back.point)
                ),
            )
        if isinstance(statement, m.If):
            return self._if(statement, after, reading)
        assert isinstance(statement, m.Choose | m.Test | m.Roll | m.Riddle)
        return Jump((), self._question(statement, after, reading))

    def _quiet(self, statement: m.Statement, after: Jump | None, reading: Reading, shares: bool) -> Jump | None:
        """None if the statement makes no difference. If it `shares`, its goals are at the point that follows."""
        key = (statement, reading.routine)
        if key not in self._observed:
            found: list[_Observed] = []
            self._observe([statement], TRUE, reading.routine, found)
            self._observed[key] = [
                (self.program.claim(kind, about), context, t.all_of([context, own]))
                for kind, about, context, own in found
            ]
        if not self._observed[key]:
            return None
        before = after if after and shares else self.through_point(after or self.running_out(reading))
        for claim, context, goal in self._observed[key]:
            self.budget.spend(3)
            claim.considered.append((before.point, context))
            if goal is not FALSE:
                claim.goals.append((before.point, goal))
        return before

    def arm(
        self,
        point: int,
        guard: Term,
        arm: tree.AnyArm,
        after: Jump | None,
        reading: Reading,
        move: MoveLabel | None = None,
        first: tuple[Effect, ...] = (),
    ) -> None:
        mark = len(self._used)
        self._used += [*guard.slots, *[slot for slot, _ in first]]
        body = self._block(arm.body, after, reading)
        edge = self.edge(point, guard, Jump(first + body.effects, body.point), move)
        self._goal("arm", arm, point, guard, edge)
        if isinstance(arm, m.Offer) and arm.last_resort:
            self.program.last_resorts.add(edge)
        self.program.claim("arm", arm).considered.append((point, TRUE))
        if len(self._used) > mark + 1:
            self.program.ties.append(set(self._used[mark:]))

    def _offer(self, point: int, kind: str, offer: m.Offer, after: Jump | None, reading: Reading) -> Term:
        guard = self.translate.offered(offer, reading.routine)
        forgetting = self.translate.expiring("guess", reading.page) if kind == "action" else ()
        move = MoveLabel("event" if offer.reports else kind, offer.label, offer.at)
        self.arm(point, guard, offer, after, reading, move, forgetting + self.translate.taking(offer))
        return guard

    def _if(self, statement: m.If, after: Jump | None, reading: Reading) -> Jump:
        first = point = self.point()
        for branch in statement.branches:
            guard = self.translate.condition(branch.condition, reading.routine)
            self.arm(point, guard, branch, after, reading)
            unless = t.negation(guard)
            if branch is not statement.branches[-1]:
                point = self.edge(point, unless, Jump((), self.point())).target
            elif statement.otherwise:
                self.arm(point, unless, statement.otherwise, after, reading)
            else:
                self._goal(
                    "skip", statement, point, unless, self.edge(point, unless, after or self.running_out(reading))
                )
        return Jump((), first)

    def _question(self, statement: m.Choose | m.Test | m.Roll | m.Riddle, after: Jump | None, reading: Reading) -> int:
        point, waiting = self.point(), TRUE
        if isinstance(statement, m.Choose):
            waiting = t.any_of(
                [self._offer(point, statement.kind, option, after, reading) for option in statement.options]
            )
            nothing = t.negation(waiting)
            if statement.otherwise:
                self.arm(point, nothing, statement.otherwise, after, reading)
            elif nothing is not FALSE:
                self._goal("dead-end", statement, point, nothing, self.edge(point, nothing, Jump((), STUCK)))
        else:
            for answer, arm in _answers(statement):
                move = MoveLabel(statement.op, answer, (arm or statement).at)
                if arm:
                    self.arm(point, TRUE, arm, after, reading, move)
                else:
                    self.edge(point, TRUE, after or self.running_out(reading), move)
        self.program.waits.append((point, waiting))
        return point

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


def _is_a_signpost(entry: m.Entry) -> bool:
    """An entry of the compiler's that only asks where to go."""
    return entry.at.made and len(entry.body) == 1 and isinstance(entry.body[0], m.Choose)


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

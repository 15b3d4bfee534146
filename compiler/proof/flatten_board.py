"""Lays out the statements that only board books have."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from bookc.compiler.proof import terms as t
from bookc.compiler.proof.jumps import Jump, Reading
from bookc.compiler.proof.program import Move
from bookc.compiler.proof.terms import TRUE, Term
from bookc.runtime import model as m
from bookc.runtime.questions import EACH, guessed, table_answers

if TYPE_CHECKING:
    from bookc.compiler.proof.flatten import Flattener


class BoardLayout:
    def __init__(self, flat: "Flattener") -> None:
        self.flat, self.book, self.translate, self.program = flat, flat.book, flat.translate, flat.program
        self._departures: dict[m.Page, tuple[list[int], dict[str, None]]] = defaultdict(lambda: ([], {}))
        """For each page that defers: its `depart` points, and the destinations that can be recorded on it."""

    def deferred_turn(self, link: m.Link, reading: Reading) -> Jump:
        outermost = reading._replace(returns_to=reading.page)
        leave = self.flat.running_out(outermost) if reading.scene_end is None else Jump((), reading.scene_end)
        point, slot, nowhere = self.flat.point(), self.translate.variables[m.DESTINATION], self._recorded(None)
        self.flat.edge(point, nowhere, Jump(((slot, self.translate.constant(m.DESTINATION, link.entry)),), leave.point))
        self.flat.edge(point, t.negation(nowhere), leave)
        departs, destinations = self._departures[reading.page]
        if link.entry not in destinations:
            destinations[link.entry] = None
            for depart in departs:
                self._depart(depart, link.entry)
        return Jump((), point)

    def _recorded(self, destination: str | None) -> Term:
        value = t.ZERO if destination is None else self.translate.constant(m.DESTINATION, destination)
        return t.term("==", (t.value_of(self.translate.variables[m.DESTINATION]), value))

    def _depart(self, point: int, destination: str) -> None:
        self.flat.edge(point, self._recorded(destination), Jump((), self.flat.arrival(destination)))

    def statement(self, statement: m.Scene | m.Each | m.Ask | m.Depart, after: Jump, reading: Reading) -> Jump:
        point = self.flat.point()
        if isinstance(statement, m.Scene):
            self.flat.arm(
                point, TRUE, statement.arm, None, reading._replace(returns_to=after.point, scene_end=after.point)
            )
        elif isinstance(statement, m.Depart):
            self.flat.edge(point, self._recorded(None), after)
            departs, destinations = self._departures[reading.page]
            departs.append(point)
            for destination in list(destinations):
                self._depart(point, destination)
        elif isinstance(statement, m.Ask):
            self._ask(point, statement, after)
        elif statement.asks:
            no, yes = (Move("table", answer, statement.at, statement.key) for answer in ("no", "yes"))
            self.flat.edge(point, TRUE, Jump(self.translate.straying(statement.key, 0, 2), after.point), no)
            goes_round = statement.over.row == EACH
            then = Jump((), point) if goes_round else after
            first = self.translate.expiring("guess", reading.page) + self.translate.straying(statement.key, 1, 2)
            self.flat.arm(point, TRUE, statement.arm, then, reading, yes, first)
            self.program.waits.append((point, TRUE))
            self.program.rounds.update([point] * goes_round)
        else:
            self.flat.arm(
                point, TRUE, statement.arm, after, reading, None, self.translate.expiring("guess", reading.page)
            )
        return Jump((), point)

    def _ask(self, point: int, ask: m.Ask, after: Jump) -> None:
        slot = self.translate.variables[ask.variable]
        answers: Sequence[str | int] = table_answers(self.book.variable_by_id[ask.variable])
        unasked = t.term("==", (t.value_of(slot), t.number(self.program.slots[slot].start)))
        for index, answer in enumerate(answers):
            effects = (
                self.translate.effect(guessed(ask, answer)),
                *self.translate.straying(ask.key, index, len(answers)),
            )
            self.flat.edge(point, unasked, Jump(effects, after.point), Move("table", answer, ask.at, ask.key))
        self.flat.edge(point, t.negation(unasked), after)
        self.program.waits.append((point, unasked))

"""Lays out the statements that only board books have."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import product

from bookc.compiler.proof.budget import Budget
from bookc.compiler.proof.model import terms as t
from bookc.compiler.proof.model.flatten import Flattener
from bookc.compiler.proof.model.jumps import Jump, Reading
from bookc.compiler.proof.model.program import MoveLabel
from bookc.compiler.proof.model.terms import TRUE, Term
from bookc.compiler.proof.model.translate import Translator
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.story.questions import guessed, table_answers


class BoardFlattener(Flattener):
    def __init__(self, translator: Translator, budget: Budget) -> None:
        super().__init__(translator, budget)
        self._departs: dict[m.Page, list[int]] = defaultdict(list)
        self._recorded_on: dict[tuple[str, int], dict[m.Page, None]] = defaultdict(dict)
        """For each destination and its point, the pages on which it can be recorded."""
        self._recorded = cache(self._is_recorded)
        # A totem has a turn for each comazone, and they come back to the table by one edge.
        self._leaving = cache(lambda reading: self.through_point(self.running_out(reading)))

    def _statement(self, statement: m.Statement, after: Jump | None, reading: Reading) -> Jump:
        match statement:
            case m.Link(verb="turn", at_once=False) if reading.page.defers:
                return self._deferred_turn(statement, reading)
            case m.Scene() | m.Each() | m.Ask() | m.Depart():
                onward = self._settled(after) if after else self.running_out(reading)
                return self._board_statement(statement, onward, reading)
        return super()._statement(statement, after, reading)

    def _deferred_turn(self, link: m.Link, reading: Reading) -> Jump:
        outermost = reading._replace(returns_to=reading.page)
        leave = self._leaving(outermost) if reading.scene_end is None else Jump((), reading.scene_end)
        point, slot, nowhere = self.point(), self.translate.variables[m.DESTINATION], self._recorded(None)
        self.edge(point, nowhere, Jump(((slot, self.translate.constant(m.DESTINATION, link.entry)),), leave.point))
        self.edge(point, t.negation(nowhere), leave)
        self._recorded_on[link.entry, self.arrival(link.entry, reading.page)][reading.page] = None
        return Jump((), point)

    def _connect_departures(self) -> None:
        """Destinations that the same pages can record, as every totem's are, share their edges."""
        groups: dict[frozenset[m.Page], list[tuple[str, int]]] = defaultdict(list)
        for arrival, pages in self._recorded_on.items():
            groups[frozenset(pages)].append(arrival)
        for arrivals in groups.values():
            sources = [point for page in self._recorded_on[arrivals[0]] for point in self._departs[page]]
            if len(sources) > 1 and len(arrivals) > 1:
                shared, recorded = Jump((), self.point()), t.any_of(self._recorded(id) for id, _ in arrivals)
                for source in sources:
                    self.edge(source, recorded, shared)
                sources = [shared.point]
                self.program.arrivals.add(shared.point)
            for source, (destination, point) in product(sources, arrivals):
                self.edge(source, self._recorded(destination), Jump((), point))

    def _is_recorded(self, destination: str | None) -> Term:
        value = t.ZERO if destination is None else self.translate.constant(m.DESTINATION, destination)
        return t.term("==", (t.value_of(self.translate.variables[m.DESTINATION]), value))

    def _board_statement(self, statement: m.Scene | m.Each | m.Ask | m.Depart, after: Jump, reading: Reading) -> Jump:
        point = self.point()
        if isinstance(statement, m.Scene):
            self.arm(point, TRUE, statement.arm, None, reading._replace(returns_to=after.point, scene_end=after.point))
        elif isinstance(statement, m.Depart):
            self.edge(point, self._recorded(None), after)
            self._departs[reading.page].append(point)
        elif isinstance(statement, m.Ask):
            self._ask(point, statement, after)
        elif statement.asks:
            no, yes = (MoveLabel("table", answer, statement.at, statement.key) for answer in ("no", "yes"))
            self.edge(point, TRUE, Jump(self.translate.straying(statement.key, 0, 2), after.point), no)
            goes_round = statement.over.row is v.effects.EACH
            then = Jump((), point) if goes_round else after
            first = self.translate.expiring("guess", reading.page) + self.translate.straying(statement.key, 1, 2)
            self.arm(point, TRUE, statement.arm, then, reading, yes, first)
            self.program.waits.append((point, TRUE))
            self.program.rounds.update([point] * goes_round)
        else:
            self.arm(point, TRUE, statement.arm, after, reading, None, self.translate.expiring("guess", reading.page))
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
            self.edge(point, unasked, Jump(effects, after.point), MoveLabel("table", answer, ask.at, ask.key))
        self.edge(point, t.negation(unasked), after)
        self.program.waits.append((point, unasked))

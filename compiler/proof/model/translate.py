"""Gives each thing that play remembers a slot, and turns the book's expressions into terms."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from bookc.compiler.checks.graph import StoryGraph
from bookc.compiler.proof.model import terms as t
from bookc.compiler.proof.model.redundant_counters import redundant_counters
from bookc.compiler.proof.model.terms import Effect, StateSlot, Term
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.memory import ENDS_WITH


class Translator:
    def __init__(self, graph: StoryGraph) -> None:
        self.book = book = graph.book
        self.slots: list[StateSlot] = []
        self.variables: dict[str, int] = {}
        self.marks: dict[str, int] = {}
        self.seen: dict[str, int] = {}
        self.first: dict[tree.Routine, int] = {}
        """For an entry that asks `first time`: whether this reading is its first."""
        self.strayed: dict[str, tuple[int, int]] = {}
        """For a question to the table: whether it has had an answer but its lowest, and one but its highest."""
        self._lasting: dict[tuple[m.Lifetime, str], dict[int, None]] = defaultdict(dict)
        """The slots of each lifetime, by the page that alone can see them."""
        self._expiring: dict[tuple[m.Lifetime, str], tuple[Effect, ...]] = {}
        self._sums = redundant_counters(graph)
        tested_on = _pages_that_test(graph) if book.board else {}
        for variable in book.variables:
            homes: Iterable[str] = [variable.id.rpartition(".")[0]]
            if isinstance(variable, m.Flag) and variable.lasts == "visit" and book.board and "" in homes:
                pages = tested_on.get(variable.id, {})
                homes = homes if "" in pages else pages
            self.variables[variable.id] = self._slot(_slot_for(variable), variable.lasts, homes)
        for promise in book.promises:
            if promise.never:
                self._remember_readings(promise.never, None)
        for routine, page in tree.routines(book):
            statements = graph.statements[routine]
            offers = [o for s in statements if isinstance(s, m.Choose) for o in s.options]
            for offer in [routine, *offers] if isinstance(routine, m.Offer) else offers:
                if offer.once:
                    key, per = offer.once.key, offer.once.per
                    if key not in self.marks:
                        self.marks[key] = self._slot(StateSlot(key, 0, 1, 0, per in ENDS_WITH["visit"]), "campaign")
                    self._lasting[per, page.id if page else ""][self.marks[key]] = None
                if offer.condition:
                    self._remember_readings(offer.condition, routine)
            for statement in statements:
                for condition in _conditions(statement):
                    self._remember_readings(condition, routine)
                if isinstance(statement, m.Ask | m.Each) and statement.key not in self.strayed:
                    low, high = (
                        self._slot(StateSlot(f"{statement.key} {end}", 0, 1, 0, False), "campaign") for end in "<>"
                    )
                    self.strayed[statement.key] = low, high
        for statement in (statement for page in book.pages for statement in tree.statements(page.arrival)):
            for condition in _conditions(statement):
                self._remember_readings(condition, None)

    def _slot(self, slot: StateSlot, lasts: m.Lifetime = "game", pages: Iterable[str] = ("",)) -> int:
        for page in pages:
            self._lasting[lasts, page][len(self.slots)] = None
        self.slots.append(slot)
        return len(self.slots) - 1

    def _remember_readings(self, condition: m.Condition, routine: tree.Routine | None) -> None:
        for atom in tree.atoms(condition):
            entry = atom.entry if isinstance(atom, m.Seen) else None
            if isinstance(atom, m.FirstTime) and isinstance(routine, m.Entry) and routine not in self.first:
                entry = routine.id
                self.first[routine] = self._slot(StateSlot(f"first time {entry}", 0, 1, 0, False))
            if entry and entry not in self.seen:
                self.seen[entry] = self._slot(StateSlot(f"seen {entry}", 0, 1, 0, False))

    def condition(self, condition: m.Condition, routine: tree.Routine | None) -> Term:
        match condition:
            case m.IsSet() | m.Has():
                return t.is_on(self.variables[condition.variable])
            case m.Not():
                return t.negation(self.condition(condition.condition, routine))
            case m.Compare():
                return t.term(condition.comparator, (self.value(condition.left), self.value(condition.right)))
            case m.All():
                return t.all_of([self.condition(inner, routine) for inner in condition.conditions])
            case m.AnyOf():
                return t.any_of([self.condition(inner, routine) for inner in condition.conditions])
            case m.Is():
                held = t.value_of(self.variables[condition.variable])
                return t.term("==", (held, self.constant(condition.variable, condition.value)))
            case m.Seen():
                return t.is_on(self.seen[condition.entry])
            case m.FirstTime():
                assert routine is not None
                return t.is_on(self.first[routine])
        raise AssertionError("the story asks the table with `ask`")

    def value(self, value: m.Value) -> Term:
        match value:
            case m.Number():
                return t.number(value.value)
            case m.Count() if flags := self._sums.get(value.variable):
                return t.term("sum", tuple(t.value_of(self.variables[flag]) for flag in flags))
            case m.Count():
                return t.value_of(self.variables[value.variable])
            case m.Sum():
                return t.term("sum", tuple(map(self.value, value.terms)))
            case m.Times():
                return t.term("times", (self.value(value.value),), value.factor)
            case m.Half():
                whole = self.value(value.value)
                return t.term("half", (t.term("sum", (whole, t.ONE)) if value.rounded == "up" else whole,))
        raise AssertionError("the story asks the table with `ask`")

    def effect(self, statement: m.Put | m.Store) -> Effect:
        slot = self.variables[statement.variable]
        if isinstance(statement, m.Put):
            return slot, self.constant(statement.variable, statement.value)
        value = self.value(statement.value)
        if statement.verb == "set":
            return slot, value
        return slot, t.term(
            "sum", (t.value_of(slot), value if statement.verb == "raise" else t.term("times", (value,), -1))
        )

    def payable(self, cost: m.Cost) -> Term:
        slot = self.variables[cost.variable]
        return t.term(">=", (t.value_of(slot), t.number(self.slots[slot].low + cost.amount)))

    def offered(self, offer: m.Offer, routine: tree.Routine | None) -> Term:
        needs = [t.negation(t.is_on(self.marks[offer.once.key]))] if offer.once else []
        if offer.cost:
            needs.append(self.payable(offer.cost))
        if offer.condition:
            needs.append(self.condition(offer.condition, routine))
        return t.all_of(needs) if needs else t.TRUE

    def taking(self, offer: m.Offer) -> tuple[Effect, ...]:
        effects: list[Effect] = [(self.marks[offer.once.key], t.ONE)] if offer.once else []
        if offer.cost:
            slot = self.variables[offer.cost.variable]
            effects.append((slot, t.term("sum", (t.value_of(slot), t.number(-offer.cost.amount)))))
        return tuple(effects)

    def beginning(self, entry: m.Entry) -> tuple[Effect, ...]:
        seen = self.seen.get(entry.id)
        if seen is None:
            return ()
        unseen = t.term("sum", (t.ONE, t.term("times", (t.value_of(seen),), -1)))
        return ((self.first[entry], unseen), (seen, t.ONE)) if entry in self.first else ((seen, t.ONE),)

    def expiring(self, lifetime: m.Lifetime, page: m.Page) -> tuple[Effect, ...]:
        """What lasts a visit or less on another page can't be seen from here, and is reset when play arrives there."""
        ended, is_local = ENDS_WITH[lifetime], lifetime in ENDS_WITH["visit"]
        key = (lifetime, page.id if is_local else "")
        if key not in self._expiring:
            if is_local:
                groups = [self._lasting.get((lasts, home), {}) for lasts in ended for home in ("", page.id)]
            else:
                groups = [slots for (lasts, _), slots in self._lasting.items() if lasts in ended]
            self._expiring[key] = tuple([(s, t.number(self.slots[s].start)) for slots in groups for s in slots])
        return self._expiring[key]

    def straying(self, key: str, index: int, answers: int) -> tuple[Effect, ...]:
        low, high = self.strayed[key]
        return (*[(low, t.ONE)] * (index > 0), *[(high, t.ONE)] * (index < answers - 1))

    def constant(self, variable: str, value: bool | str) -> Term:
        declared = self.book.variable_by_id[variable]
        return t.number(declared.values.index(str(value)) if isinstance(declared, m.State) else int(value))


def _slot_for(variable: m.Variable) -> StateSlot:
    lasting = variable.lasts in ENDS_WITH["visit"], variable.lasts == "campaign"
    if isinstance(variable, m.Counter):
        return StateSlot(variable.id, variable.low, variable.high, variable.starts, *lasting)
    return StateSlot(variable.id, 0, len(variable.values) - 1 if isinstance(variable, m.State) else 1, 0, *lasting)


def _pages_that_test(graph: StoryGraph) -> dict[str, dict[str, None]]:
    """By variable. "" stands for anywhere: a shared entry, a promise, or the arrival on a page."""
    book = graph.book
    tests = [("", promise.never) for promise in book.promises]
    tests += [("", c) for page in book.pages for each in tree.statements(page.arrival) for c in _conditions(each)]
    for routine, page in tree.routines(book):
        home, statements = page.id if page else "", graph.statements[routine]
        offers = [option for each in statements if isinstance(each, m.Choose) for option in each.options]
        tests += [(home, offer.condition) for offer in (routine, *offers) if isinstance(offer, m.Offer)]
        tests += [(home, condition) for each in statements for condition in _conditions(each)]
    pages: dict[str, dict[str, None]] = defaultdict(dict)
    for home, condition in tests:
        for variable in tree.variables_in(condition) if condition else ():
            pages[variable][home] = None
    return pages


def _conditions(statement: m.Statement) -> Iterator[m.Condition]:
    if isinstance(statement, m.Prose):
        yield from (part.condition for part in tree.prose_parts(statement.parts) if isinstance(part, m.Either))
    elif isinstance(statement, m.If):
        yield from (branch.condition for branch in statement.branches)
    elif isinstance(statement, m.Assert):
        yield statement.condition

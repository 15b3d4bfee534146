"""Shorthand for the core statements that an expansion makes, and the variables that it makes up."""

from collections.abc import Iterable, Sequence

from bookc.compiler.board.draft import made
from bookc.runtime.model import book as m
from bookc.runtime.model.hidden_ids import hidden_id
from bookc.runtime.model.row import Row


class Builder:
    """Makes things on behalf of one written line."""

    def __init__(self, at: m.Place) -> None:
        self.at = made(at)

    def is_set(self, flag: str) -> m.Condition:
        return m.IsSet(flag, self.at)

    def is_clear(self, flag: str) -> m.Condition:
        return self.negation(self.is_set(flag))

    def equals(self, state: str, value: str) -> m.Condition:
        return m.Is(state, value, self.at)

    def differs(self, state: str, value: str) -> m.Condition:
        return self.negation(self.equals(state, value))

    def compare(self, counter: str, comparator: m.Comparator, number: int) -> m.Condition:
        return m.Compare(comparator, m.Count(counter), m.Number(number), self.at)

    def negation(self, condition: m.Condition) -> m.Condition:
        return m.Not(condition, self.at)

    def all_of(self, conditions: Iterable[m.Condition | None]) -> m.Condition:
        parts = [condition for condition in conditions if condition and not is_true(condition)]
        return parts[0] if len(parts) == 1 else m.All(tuple(parts), self.at)

    def any_of(self, conditions: Iterable[m.Condition]) -> m.Condition:
        parts = list(conditions)
        if any(map(is_true, parts)):
            return self.all_of([])
        return parts[0] if len(parts) == 1 else m.AnyOf(tuple(parts), self.at)

    def put(self, variable: str, value: bool | str = True) -> m.Statement:
        return m.Put(variable, value, self.at)

    def add(self, counter: str, amount: int) -> m.Statement:
        return m.Store("raise" if amount > 0 else "lower", counter, m.Number(abs(amount)), self.at)

    def store(self, counter: str, value: int) -> m.Statement:
        return m.Store("set", counter, m.Number(value), self.at)

    def when(self, condition: m.Condition, *body: m.Statement, otherwise: Sequence[m.Statement] = ()) -> m.Statement:
        return m.If((m.Branch(condition, body, self.at),), self.arm(*otherwise) if otherwise else None, self.at)

    def arm(self, *body: m.Statement) -> m.Arm:
        return m.Arm(body, self.at)

    def offer(
        self, label: str, condition: m.Condition | None, *body: m.Statement, last_resort: bool = False
    ) -> m.Offer:
        return m.Offer(label, None, None, condition, body, self.at, None, last_resort)

    def report(
        self, event: Row, condition: m.Condition | None, *body: m.Statement, last_resort: bool = False
    ) -> m.Offer:
        return m.Offer(event.name, None, None, condition, body, self.at, self.phrase(event), last_resort)

    def choose(self, key: str, options: Iterable[m.Offer], otherwise: m.Arm | None = None) -> m.Statement:
        return m.Choose(key, tuple(options), otherwise, self.at)

    def draw(self, key: str, options: Iterable[m.Offer], *otherwise: m.Statement) -> m.Statement:
        return m.Choose(key, tuple(options), self.arm(*otherwise), self.at, "draw")

    def read(self, entry: str) -> m.Statement:
        return m.Link("read", entry, self.at)

    def goto(self, entry: str) -> m.Statement:
        return m.Link("goto", entry, self.at)

    def turn(self, entry: str, at_once: bool = True) -> m.Statement:
        return m.Link("turn", entry, self.at, at_once)

    def entry(self, id: str, *body: m.Statement) -> m.Entry:
        return m.Entry(id, 0, body, self.at)

    def phrase(self, row: Row, **slots: m.Given | None) -> m.Phrase:
        arguments = tuple(m.Argument(name, value) for name, value in slots.items() if value is not None and value != "")
        return m.Phrase(row, arguments, row.name, self.at)

    def direct(self, effect: Row, **slots: m.Given | None) -> m.Statement:
        return m.Do(self.phrase(effect, **slots), self.at)


def is_true(condition: m.Condition) -> bool:
    return isinstance(condition, m.All) and not condition.conditions


def distinct_titles(titles: dict[str, str]) -> dict[str, str]:
    """Labels by id. Where two titles are the same, the id tells them apart."""
    shown = [title.casefold() for title in titles.values()]
    return {id: title if shown.count(title.casefold()) == 1 else f"{title} ({id})" for id, title in titles.items()}


class Hidden:
    """Variables that the expansion needs."""

    def __init__(self, at: m.Place) -> None:
        self.at = made(at)
        self.variables: dict[str, m.Variable] = {}

    def flag(self, name: str, lasts: m.Lifetime, page: str = "", at: m.Place | None = None) -> str:
        id = hidden_id(name, page)
        return self.variables.setdefault(id, m.Flag(id, lasts, made(at or self.at))).id

    def state(
        self, name: str, values: Iterable[str], lasts: m.Lifetime, page: str = "", titles: tuple[str, ...] = ()
    ) -> str:
        id = hidden_id(name, page)
        state = m.State(id, tuple(dict.fromkeys(values)), lasts, self.at, value_titles=titles)
        return self.variables.setdefault(id, state).id

    def counter(self, name: str, low: int, high: int, lasts: m.Lifetime, page: str = "") -> str:
        id = hidden_id(name, page)
        return self.variables.setdefault(id, m.Counter(id, low, high, low, lasts, self.at)).id

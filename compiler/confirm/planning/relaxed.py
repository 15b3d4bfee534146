"""Delete relaxation: a variable is taken to keep every value that it has had, so that conditions only come true."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.memory import ENDS_WITH, Held, Memory, starting_value

Cause = TypeVar("Cause")
_OF_A_VISIT = ENDS_WITH["visit"]
_FAR = 10_000
_OPPOSITE: dict[m.Comparator, m.Comparator] = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


class Shift(NamedTuple):
    """A counter's change by some amount, in this direction."""

    sign: int


class RelaxedScope(NamedTuple):
    """Where in the future a fact holds."""

    visit: Hashable
    """None for the visit that is under way."""
    next_game: bool
    fixed: Mapping[str, Held]
    """The values that are certain there, whatever else the variable has been."""


class Support(NamedTuple, Generic[Cause]):
    lasts: m.Lifetime
    cause: Cause
    shortfall: int = 0
    """How far a counter would still have to go after one step."""


class Facts(Generic[Cause]):
    """A fact is kept apart for each visit, or for this game and the next, as its variable lasts."""

    def __init__(self, book: m.Book, memory: Memory, likely: Callable[[str], Held | None]) -> None:
        """`likely` gives what the table would now answer for a guess, where that is apt to stay so."""
        self._likely = cache(likely)
        self.guesses: list[tuple[str, int]] = []
        """Those that `supports` has counted on, each with 1 for a yes or a high answer, or else -1."""
        self.doubts = 0
        """How often `supports` has counted on an answer that the table wouldn't give now."""
        self._variables, self._memory = book.variable_by_id, memory
        self._changes: dict[Hashable, dict[Held | Shift, Cause]] = defaultdict(dict)
        self.consulted: list[Hashable] = []
        """The keys whose change could alter what `supports` last said. One with a value waits for that value."""

    def key(self, variable: str, scope: RelaxedScope) -> Hashable:
        return variable, _span(self._variables[variable].lasts, scope)

    def add(self, key: Hashable, change: Held | Shift, cause: Cause) -> bool:
        """False if it was known."""
        known = self._changes[key]
        if change in known:
            return False
        known[change] = cause
        return True

    def changes_by(self, store: m.Store) -> list[Held | Shift]:
        amount = store.value.value if isinstance(store.value, m.Number) else None
        if store.verb == "set":
            return [Shift(1), Shift(-1)] if amount is None else [amount]
        return [Shift(1 if (store.verb == "raise") == (amount is None or amount > 0) else -1)]

    def on_offer(self, offer: m.Offer, scope: RelaxedScope) -> list[Support[Cause]] | None:
        parts = [self.supports(offer.condition, True, scope)] if offer.condition else []
        if cost := offer.cost:
            counter = self._variables[cost.variable]
            assert isinstance(counter, m.Counter)
            payable = m.Compare(">=", m.Count(counter.id), m.Number(counter.low + cost.amount), offer.at)
            parts.append(self.supports(payable, True, scope))
        if (once := offer.once) and once.key in self._memory.spent and not _is_reset(once.per, scope):
            parts.append(next(([Support(once.per, cause)] for cause in self._expiries(once.per, scope)), None))
        return None if None in parts else [support for part in parts for support in part or ()]

    def supports(self, condition: m.Condition, wanted: bool, scope: RelaxedScope) -> list[Support[Cause]] | None:
        """What must be done first for the condition to come out as wanted; None if nothing known would do."""
        if type(condition) is m.IsSet or type(condition) is m.Has:
            return self._value(condition.variable, True, wanted, scope)
        if type(condition) is m.Is:
            return self._value(condition.variable, condition.value, wanted, scope)
        if type(condition) is m.Not:
            return self.supports(condition.condition, not wanted, scope)
        if type(condition) is m.All or type(condition) is m.AnyOf:
            return self._junction(condition.conditions, (type(condition) is m.All) == wanted, wanted, scope)
        if type(condition) is m.Compare:
            return self._comparison(condition, wanted, scope)
        if type(condition) is m.Seen and (condition.entry in self._memory.seen and not scope.next_game) != wanted:
            self.consulted.append(key := seen(condition.entry, scope))
            return next(([Support("game", cause)] for cause in self._changes[key].values() if wanted), None)
        return []

    def _junction(
        self, conditions: tuple[m.Condition, ...], all_of: bool, wanted: bool, scope: RelaxedScope
    ) -> list[Support[Cause]] | None:
        found: list[Support[Cause]] | None = [] if all_of else None
        for inner in conditions:
            part = self.supports(inner, wanted, scope)
            if all_of:
                if part is None or found is None:
                    return None
                found += part
            elif part == []:
                return part
            elif found is None:
                found = part
        return found

    def _now(self, variable: m.Variable, scope: RelaxedScope) -> Held:
        return starting_value(variable) if _is_reset(variable.lasts, scope) else self._memory.values[variable.id]

    def _expiries(self, lifetime: m.Lifetime, scope: RelaxedScope) -> Iterator[Cause]:
        self.consulted.append(key := expiry(lifetime, scope))
        yield from self._changes[key].values()

    def _possible(self, variable: m.Variable, scope: RelaxedScope) -> Iterator[tuple[Held | Shift, Cause]]:
        self.consulted.append(key := self.key(variable.id, scope))
        yield from self._changes[key].items()
        yield from ((starting_value(variable), cause) for cause in self._expiries(variable.lasts, scope))

    def _value(self, id: str, value: Held, wanted: bool, scope: RelaxedScope) -> list[Support[Cause]] | None:
        variable = self._variables[id]
        if id in scope.fixed:
            return [] if (scope.fixed[id] == value) == wanted else None
        if variable.lasts == "guess":
            self.guesses.append((id, 1 if wanted else -1))
            self.doubts += (likely := self._likely(id)) is not None and (likely == value) != wanted
            return []
        if (self._now(variable, scope) == value) == wanted:
            return []
        if wanted and value != starting_value(variable):
            self.consulted.append((key := self.key(id, scope), value))
            known = self._changes[key]
            return [Support(variable.lasts, known[value])] if value in known else None
        for held, cause in self._possible(variable, scope):
            if (held == value) == wanted:
                return [Support(variable.lasts, cause)]
        return None

    def _comparison(self, compare: m.Compare, wanted: bool, scope: RelaxedScope) -> list[Support[Cause]] | None:
        """Any change that brings it nearer will do. The plan is made again once that has happened."""
        counters = [self._variables[id] for side in (compare.left, compare.right) for id in tree.counters_in(side)]
        guesses = {counter.id: self._likely(counter.id) for counter in counters if counter.lasts == "guess"}
        values = {counter.id: self._now(counter, scope) for counter in counters}
        comparator = compare.comparator if wanted else _OPPOSITE[compare.comparator]
        if guesses:
            for id in guesses:
                low, high = (_gap(compare, comparator, values | {id: end}) for end in (-_FAR, _FAR))
                self.guesses += [(id, sign) for sign in (1, -1) if (low - high) * sign >= 0 or comparator == "=="]
            known = {id: likely for id, likely in guesses.items() if likely is not None}
            self.doubts += len(known) == len(guesses) and _gap(compare, comparator, values | known) > 0
            return []
        if not (gap := _gap(compare, comparator, values)):
            return []
        for counter in counters:
            assert isinstance(counter, m.Counter)
            now = int(values[counter.id])
            for change, cause in self._possible(counter, scope):
                # Two steps, as one may be lost in a halving.
                tried = [now + change.sign, now + 2 * change.sign] if isinstance(change, Shift) else [int(change)]
                within = (max(counter.low, min(counter.high, value)) for value in tried)
                if any(_gap(compare, comparator, values | {counter.id: value}) < gap for value in within):
                    exact = (
                        None
                        if isinstance(change, Shift)
                        else self._settling(counter, compare, comparator, values, scope)
                    )
                    return [Support(counter.lasts, exact or cause, gap - 1)]
        return None

    def _settling(
        self,
        counter: m.Counter,
        compare: m.Compare,
        comparator: m.Comparator,
        values: dict[str, Held],
        scope: RelaxedScope,
    ) -> Cause | None:
        """A `set` that makes the comparison hold outright. A roll is made once, so coming nearer is no use there."""
        for change, cause in self._possible(counter, scope):
            if not isinstance(change, Shift) and not _gap(compare, comparator, values | {counter.id: change}):
                return cause
        return None


def expiry(lifetime: m.Lifetime, scope: RelaxedScope) -> Hashable:
    return "expiry of", lifetime, _span(lifetime, scope)


def seen(entry: str, scope: RelaxedScope) -> Hashable:
    return "seen", entry, scope.next_game


def _span(lifetime: m.Lifetime, scope: RelaxedScope) -> Hashable:
    return scope.visit if lifetime in _OF_A_VISIT else None if lifetime == "campaign" else scope.next_game


def _is_reset(lifetime: m.Lifetime, scope: RelaxedScope) -> bool:
    return bool(_span(lifetime, scope))


def _gap(compare: m.Compare, comparator: m.Comparator, values: dict[str, Held]) -> int:
    memory = Memory(values)
    excess = memory.number(compare.left) - memory.number(compare.right)
    gaps = {"==": abs(excess), "!=": not excess, "<": excess + 1, "<=": excess, ">": 1 - excess, ">=": -excess}
    return max(0, gaps[comparator])

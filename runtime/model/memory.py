"""What the story remembers, and the meaning of conditions and values."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field

from bookc.runtime.model import book as m

Held = bool | int | str
"""What a variable holds: a flag or an item, a counter, or a state."""

COMPARISONS: dict[m.Comparator, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}

ENDS_WITH: dict[m.Lifetime, tuple[m.Lifetime, ...]] = {
    "guess": ("guess",),
    "turn": ("turn",),
    "visit": ("guess", "turn", "visit"),
    "comazone": ("comazone",),
    "game": ("guess", "turn", "visit", "comazone", "game"),
    "campaign": ("guess", "turn", "visit", "comazone", "game", "campaign"),
}
"""The lifetimes that end when each does."""


def starting_value(variable: m.Variable) -> Held:
    if isinstance(variable, m.Counter):
        return variable.starts
    return variable.values[0] if isinstance(variable, m.State) else False


def clamped(counter: m.Counter, value: int) -> int:
    return counter.low if value < counter.low else counter.high if value > counter.high else value


@dataclass(slots=True)
class Memory:
    values: dict[str, Held]
    seen: set[str] = field(default_factory=set)
    spent: dict[str, m.Lifetime] = field(default_factory=dict)
    """The keys of the spent `once` marks, with how long each lasts."""

    @staticmethod
    def fresh(book: m.Book) -> "Memory":
        return Memory({variable.id: starting_value(variable) for variable in book.variables})

    def copy(self) -> "Memory":
        return Memory(self.values.copy(), self.seen.copy(), self.spent.copy())

    def holds(self, condition: m.Condition, first_time: bool = False) -> bool:
        # Conditions are most of what play computes, and `match` tries a class at thrice the cost of `is`.
        if type(condition) is m.IsSet or type(condition) is m.Has:
            return bool(self.values[condition.variable])
        if type(condition) is m.Compare:
            return COMPARISONS[condition.comparator](self.number(condition.left), self.number(condition.right))
        if type(condition) is m.Not:
            return not self.holds(condition.condition, first_time)
        if type(condition) is m.All or type(condition) is m.AnyOf:
            settled_by = type(condition) is m.AnyOf
            for inner in condition.conditions:
                if self.holds(inner, first_time) == settled_by:
                    return settled_by
            return not settled_by
        if type(condition) is m.Is:
            return self.values[condition.variable] == condition.value
        if type(condition) is m.Seen:
            return condition.entry in self.seen
        if type(condition) is m.FirstTime:
            return first_time
        raise AssertionError("the story asks the table with `ask`")

    def number(self, value: m.Value) -> int:
        if type(value) is m.Number:
            return value.value
        if type(value) is m.Count:
            return int(self.values[value.variable])
        match value:
            case m.Sum():
                return sum(self.number(term) for term in value.terms)
            case m.Times():
                return value.factor * self.number(value.value)
            case m.Half():
                return (self.number(value.value) + (value.rounded == "up")) // 2
        raise AssertionError("the story asks the table with `ask`")

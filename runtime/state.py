"""What the story remembers, and the meaning of conditions and values."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field

from bookc.runtime import model as m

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
    return max(counter.low, min(counter.high, value))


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
        match condition:
            case m.IsSet() | m.Has():
                return bool(self.values[condition.variable])
            case m.Not():
                return not self.holds(condition.condition, first_time)
            case m.Compare():
                return COMPARISONS[condition.comparator](self.number(condition.left), self.number(condition.right))
            case m.All():
                return all(self.holds(inner, first_time) for inner in condition.conditions)
            case m.AnyOf():
                return any(self.holds(inner, first_time) for inner in condition.conditions)
            case m.Is():
                return self.values[condition.variable] == condition.value
            case m.Seen():
                return condition.entry in self.seen
            case m.FirstTime():
                return first_time
        raise AssertionError("the story asks the table with `ask`")

    def number(self, value: m.Value) -> int:
        match value:
            case m.Number():
                return value.value
            case m.Count():
                return int(self.values[value.variable])
            case m.Sum():
                return sum(self.number(term) for term in value.terms)
            case m.Times():
                return value.factor * self.number(value.value)
            case m.Half():
                return (self.number(value.value) + (value.rounded == "up")) // 2
        raise AssertionError("the story asks the table with `ask`")

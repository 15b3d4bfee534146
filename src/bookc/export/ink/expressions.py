"""Conditions and values as ink expressions."""

from bookc.export.ink.escaping import string
from bookc.export.ink.losses import OVERFLOW, Losses
from bookc.export.ink.variables import Variables
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.memory import Memory, clamped

_LARGEST = 2**31 - 1


class Expressions:
    """Brackets never go round a lone name, which ink would take for a list."""

    def __init__(self, book: m.Book, variables: Variables, losses: Losses, needs: set[str]) -> None:
        self._book, self._variables, self._losses, self._needs = book, variables, losses, needs

    def condition(self, condition: m.Condition, first_time: str) -> str:
        """`first_time` is the expression that stands for `first time` here."""
        match condition:
            case m.IsSet() | m.Has():
                return self._variables[condition.variable]
            case m.Is():
                return f"{self._variables[condition.variable]} == {string(condition.value)}"
            case m.Not(condition=m.Is() as test):
                return f"{self._variables[test.variable]} != {string(test.value)}"
            case m.Seen():
                return self._variables.seen(condition.entry)
            case m.FirstTime():
                return first_time
            case m.Compare():
                left, right = self.value(condition.left, condition.at), self.value(condition.right, condition.at)
                return f"{left} {condition.comparator} {right}"
            case m.Not():
                inner = self.condition(condition.condition, first_time)
                return f"not ({inner})" if " " in inner else f"not {inner}"
            case m.All() | m.AnyOf():
                word, if_empty = (" and ", "true") if isinstance(condition, m.All) else (" or ", "false")
                return word.join(self.operand(inner, first_time) for inner in condition.conditions) or if_empty
        raise AssertionError("the story asks the table with `ask`")

    def operand(self, condition: m.Condition, first_time: str) -> str:
        """Fit to stand beside `and` or `or`, which bind alike in ink."""
        text = self.condition(condition, first_time)
        return f"({text})" if isinstance(condition, m.All | m.AnyOf) and " " in text else text

    def value(self, value: m.Value, at: m.Place) -> str:
        if self._reach(value) > _LARGEST:
            self._losses.add(OVERFLOW, at)
        return self._value(value)

    def stored(self, store: m.Store) -> str:
        counter = self._book.variable_by_id[store.variable]
        assert isinstance(counter, m.Counter)
        value = store.value
        if store.verb != "set":
            value = m.Sum((m.Count(counter.id), value if store.verb == "raise" else m.Times(-1, value)))
        elif is_constant(value):
            return str(clamped(counter, Memory({}).number(value)))
        self._needs.add("clamp")
        return f"clamp({self.value(value, store.at)}, {counter.low}, {counter.high})"

    def _value(self, value: m.Value) -> str:
        match value:
            case m.Number():
                return str(value.value)
            case m.Count():
                return self._variables[value.variable]
            case m.Sum():
                text = self._value(value.terms[0]) if value.terms else "0"
                for term in value.terms[1:]:
                    subtracted = term.value if isinstance(term, m.Times) and term.factor == -1 else None
                    text += f" - {self._factor(subtracted)}" if subtracted else f" + {self._value(term)}"
                return text
            case m.Times():
                return f"{value.factor} * {self._factor(value.value)}"
            case m.Half():
                self._needs.add("half")
                return f"half_{value.rounded}({self._value(value.value)})"
        raise AssertionError("the story asks the table with `ask`")

    def _factor(self, value: m.Value) -> str:
        text = self._value(value)
        return f"({text})" if isinstance(value, m.Sum) and " " in text else text

    def _reach(self, value: m.Value) -> int:
        """No step of working it out is further from zero than this."""
        match value:
            case m.Number():
                return abs(value.value)
            case m.Count():
                counter = self._book.variable_by_id[value.variable]
                assert isinstance(counter, m.Counter)
                return max(abs(counter.low), abs(counter.high))
            case m.Sum():
                return sum(map(self._reach, value.terms))
            case m.Times():
                return max(abs(value.factor), 1) * max(self._reach(value.value), 1)
            case m.Half():
                return self._reach(value.value) + 1
        raise AssertionError("the story asks the table with `ask`")


def is_constant(value: m.Value) -> bool:
    return next(tree.counters_in(value), None) is None

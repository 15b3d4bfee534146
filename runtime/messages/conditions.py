"""Conditions and values in words. The narrator and the printed book share this, and each says its own atoms."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar, Generic, TypeVar

from bookc.runtime.model import book as m

S = TypeVar("S")
"""What a piece of wording may be, beside plain text."""
Atom = m.IsSet | m.Has | m.Is | m.Seen | m.FirstTime | m.Phrase

_COMPARED = {"==": "is", "!=": "is not", "<": "is under", "<=": "is at most", ">": "is over", ">=": "is at least"}
_OPPOSITE: dict[m.Comparator, m.Comparator] = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


class ConditionWords(ABC, Generic[S]):
    MINUS: ClassVar = "-"

    @abstractmethod
    def atom(self, atom: Atom, holds: bool) -> list[str | S]: ...

    @abstractmethod
    def quantity(self, value: m.Count | m.Phrase) -> list[str | S]: ...

    def negation(self, condition: m.Condition, holds: bool) -> list[str | S]:
        """For `not` and this condition. It is pushed inwards, since people misread one that stands before a bracket."""
        return self.condition(condition, not holds)

    def condition(self, test: m.Condition, holds: bool = True) -> list[str | S]:
        match test:
            case m.Not():
                return self.negation(test.condition, holds)
            case m.All() | m.AnyOf():
                parts = (self._part(part, holds) for part in test.conditions)
                return _joined(parts, " and " if isinstance(test, m.All) == holds else " or ")
            case m.Compare():
                verb = _COMPARED[test.comparator if holds else _OPPOSITE[test.comparator]]
                return [*self.value(test.left), f" {verb} ", *self.value(test.right)]
        return self.atom(test, holds)

    def is_compound(self, test: m.Condition) -> bool:
        """Whether its words need brackets among others."""
        return self.is_compound(test.condition) if isinstance(test, m.Not) else isinstance(test, m.All | m.AnyOf)

    def _part(self, test: m.Condition, holds: bool) -> list[str | S]:
        said = self.condition(test, holds)
        return ["(", *said, ")"] if self.is_compound(test) else said

    def value(self, value: m.Value) -> list[str | S]:
        match value:
            case m.Number():
                return [str(value.value)]
            case m.Sum():
                said = self.value(value.terms[0])
                for first, *rest in map(self.value, value.terms[1:]):
                    if isinstance(first, str) and first.startswith("-"):
                        said += [f" {self.MINUS} {first[1:]}", *rest]
                    else:
                        said += [" + ", first, *rest]
                return said
            case m.Times():
                return ["-" if value.factor == -1 else f"{value.factor} × ", *self._operand(value.value)]
            case m.Half():
                return ["half of ", *self._operand(value.value), f" (rounded {value.rounded})"]
        return self.quantity(value)

    def _operand(self, value: m.Value) -> list[str | S]:
        said = self.value(value)
        is_one_number = len(said) == 1 and isinstance(said[0], str) and said[0].isdecimal()
        return ["(", *said, ")"] if isinstance(value, m.Sum) and not is_one_number else said


def _joined(parts: Iterable[list[str | S]], between: str) -> list[str | S]:
    return [piece for index, part in enumerate(parts) for piece in ([between, *part] if index else part)]

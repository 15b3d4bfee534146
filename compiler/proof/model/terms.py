"""Conditions and values over numbered slots: the one small language that the proof reasons in."""

from collections.abc import Iterable
from typing import Literal, NamedTuple
from weakref import WeakValueDictionary

from bookc.runtime.model.book import Comparator

Operator = Literal["number", "slot", "sum", "times", "half", "not", "and", "or"] | Comparator


class StateSlot(NamedTuple):
    """Anything that play remembers: a variable, a `once` mark, whether an entry was seen."""

    name: str
    low: int
    high: int
    start: int
    per_visit: bool
    per_campaign: bool = False

    @property
    def width(self) -> int:
        return (self.high - self.low).bit_length()


class Term:
    """Equal terms are one object. `number` is a constant, a slot's index or a factor; `half` rounds down."""

    __slots__ = ("__weakref__", "number", "operands", "operator", "slots")

    def __init__(self, operator: Operator, operands: tuple["Term", ...], number: int) -> None:
        self.operator, self.operands, self.number = operator, operands, number
        own = [number] if operator == "slot" else []
        self.slots: frozenset[int] = frozenset(own).union(*[operand.slots for operand in operands])


Effect = tuple[int, Term]
"""Stores a value in a slot, clamped to the slot's range."""

_terms: WeakValueDictionary[tuple[Operator, tuple[Term, ...], int], Term] = WeakValueDictionary()


def term(operator: Operator, operands: tuple[Term, ...] = (), number: int = 0) -> Term:
    key = (operator, operands, number)
    found = _terms.get(key)
    if found is None:
        found = _terms[key] = Term(*key)
    return found


TRUE, FALSE = term("and"), term("or")
ZERO, ONE = term("number", (), 0), term("number", (), 1)


def number(value: int) -> Term:
    return term("number", (), value)


def value_of(slot: int) -> Term:
    return term("slot", (), slot)


def is_on(slot: int) -> Term:
    return term("!=", (value_of(slot), ZERO))


def negation(condition: Term) -> Term:
    if condition is TRUE or condition is FALSE:
        return FALSE if condition is TRUE else TRUE
    return condition.operands[0] if condition.operator == "not" else term("not", (condition,))


def all_of(conditions: Iterable[Term]) -> Term:
    return _joined("and", FALSE, conditions)


def any_of(conditions: Iterable[Term]) -> Term:
    return _joined("or", TRUE, conditions)


def _joined(operator: Literal["and", "or"], decisive: Term, conditions: Iterable[Term]) -> Term:
    operands: list[Term] = []
    for condition in conditions:
        if condition is decisive:
            return decisive
        operands += condition.operands if condition.operator == operator else (condition,)
    return operands[0] if len(operands) == 1 else term(operator, tuple(operands))

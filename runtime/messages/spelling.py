"""Compiled conditions and values, spelt as a writer would write them."""

from collections.abc import Callable
from operator import attrgetter

from bookc.runtime.model import book as m
from bookc.runtime.text import bare

_COMPARATORS = {"==": "is", "!=": "is not"}
_Phrasing = Callable[[m.Phrase], str]
_AS_WRITTEN: _Phrasing = attrgetter("text")


def spell(condition: m.Condition, phrase: _Phrasing = _AS_WRITTEN) -> str:
    def grouped(inner: m.Condition, looser: tuple[type, ...]) -> str:
        return f"({spell(inner, phrase)})" if isinstance(inner, looser) else spell(inner, phrase)

    match condition:
        case m.IsSet():
            return bare(condition.variable)
        case m.Has():
            return f"has {bare(condition.variable)}"
        case m.Is():
            return f"{bare(condition.variable)} is {bare(condition.value)}"
        case m.Seen():
            return f"seen {condition.entry}"
        case m.FirstTime():
            return "first time"
        case m.Compare():
            comparator = _COMPARATORS.get(condition.comparator, condition.comparator)
            return f"{spell_value(condition.left, phrase)} {comparator} {spell_value(condition.right, phrase)}"
        case m.Not(condition=m.Is() as test):
            return f"{bare(test.variable)} is not {bare(test.value)}"
        case m.Not():
            return f"not {grouped(condition.condition, (m.All, m.AnyOf))}"
        case m.All():
            return " and ".join(grouped(inner, (m.AnyOf,)) for inner in condition.conditions)
        case m.AnyOf():
            return " or ".join(spell(inner, phrase) for inner in condition.conditions)
        case m.Phrase():
            return phrase(condition)


def spell_value(value: m.Value, phrase: _Phrasing = _AS_WRITTEN) -> str:
    match value:
        case m.Number():
            return str(value.value)
        case m.Count():
            return bare(value.variable)
        case m.Sum():
            return " + ".join(spell_value(term, phrase) for term in value.terms).replace("+ -", "- ")
        case m.Times():
            inner = spell_value(value.value, phrase)
            inner = f"({inner})" if isinstance(value.value, m.Sum) else inner
            return f"-{inner}" if value.factor == -1 else f"{value.factor} * {inner}"
        case m.Half():
            return f"half of {spell_value(value.value, phrase)} rounded {value.rounded}"
        case m.Phrase():
            return phrase(value)

"""Compiled conditions and values, spelt as a writer would write them."""

from bookc.compiler.symbols import bare
from bookc.runtime import model as m

_COMPARATORS = {"==": "is", "!=": "is not"}


def spell(condition: m.Condition) -> str:
    match condition:
        case m.IsSet():
            return bare(condition.variable)
        case m.Has():
            return f"has {bare(condition.variable)}"
        case m.Is():
            return f"{bare(condition.variable)} is {condition.value}"
        case m.Seen():
            return f"seen {condition.entry}"
        case m.FirstTime():
            return "first time"
        case m.Compare():
            comparator = _COMPARATORS.get(condition.comparator, condition.comparator)
            return f"{spell_value(condition.left)} {comparator} {spell_value(condition.right)}"
        case m.Not(condition=m.Is() as test):
            return f"{bare(test.variable)} is not {test.value}"
        case m.Not():
            return f"not {_grouped(condition.condition, (m.All, m.AnyOf))}"
        case m.All():
            return " and ".join(_grouped(inner, (m.AnyOf,)) for inner in condition.conditions)
        case m.AnyOf():
            return " or ".join(map(spell, condition.conditions))


def _grouped(condition: m.Condition, looser: tuple[type, ...]) -> str:
    return f"({spell(condition)})" if isinstance(condition, looser) else spell(condition)


def spell_value(value: m.Value) -> str:
    match value:
        case m.Number():
            return str(value.value)
        case m.Count():
            return bare(value.variable)
        case m.Sum():
            return " + ".join(map(spell_value, value.terms)).replace("+ -", "- ")
        case m.Times():
            inner = f"({spell_value(value.value)})" if isinstance(value.value, m.Sum) else spell_value(value.value)
            return f"-{inner}" if value.factor == -1 else f"{value.factor} * {inner}"
        case m.Half():
            return f"half of {spell_value(value.value)} rounded {value.rounded}"

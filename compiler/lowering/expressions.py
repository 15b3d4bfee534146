"""Types conditions and values, and lowers them.

After a mistake a harmless stand-in is returned, so that the rest of the line is still checked.
"""

from functools import lru_cache
from typing import NamedTuple

from bookc.compiler.lowering.symbols import Scope
from bookc.dsl import limits
from bookc.dsl import syntax as s
from bookc.dsl.mistake import SYNTAX
from bookc.dsl.wording import names, nearest
from bookc.runtime.model import book as m
from bookc.runtime.text import bare, fold

# Every frontend can hold whole numbers of this size exactly, JavaScript included.
LARGEST_INTERMEDIATE = 10**15

AS_FLAG, AS_COUNTER, AS_ITEM = "flag {}", "counter {} 0..10", "item {}"
_ZERO = m.Number(0)


def kind_of(variable: m.Variable) -> str:
    return "an item" if isinstance(variable, m.Item) else f"a {variable.op}"


def how_to_test(variable: m.Variable) -> str:
    name = bare(variable.id)
    if isinstance(variable, m.Counter):
        return f"Compare it with a number, as in `{name} >= {min(variable.low + 1, variable.high)}`."
    if isinstance(variable, m.State):
        return f"Write `{name} is {variable.values[-1]}`, or another of its values."
    return (
        f"Write `has {name}` or `not has {name}`."
        if isinstance(variable, m.Item)
        else f"Write `{name}` or `not {name}`."
    )


class Expressions(NamedTuple):
    """Lowers the expressions of one line."""

    scope: Scope
    line: int

    def condition(self, expression: s.Expression) -> m.Condition:
        scope, line = self
        at = scope.place(line, expression.span)
        match expression:
            case s.Reference():
                variable = scope.referenced_variable(line, expression, AS_FLAG)
                if isinstance(variable, m.Flag):
                    return m.IsSet(variable.id, at)
                self.wrong_kind(expression.span, variable, "so it isn't true or false by itself")
            case s.Has():
                variable = scope.referenced_variable(line, expression.item, AS_ITEM)
                if isinstance(variable, m.Item):
                    return m.Has(variable.id, at)
                self.wrong_kind(expression.item.span, variable, "but `has` is for items")
            case s.Seen():
                if entry := scope.entry(line, expression.entry, "seen"):
                    return m.Seen(entry, at)
            case s.FirstTime():
                if scope.in_entry:
                    return m.FirstTime(at)
                help = "Use `seen` with an entry's name, or a flag. An action fires once unless it says `repeat`."
                scope.mismatch(line, expression.span, "`first time` has a meaning only inside an entry", help)
            case s.Not():
                return m.Not(self.condition(expression.operand), at)
            case s.Junction():
                return (m.All if expression.word == "and" else m.AnyOf)(self._operands(expression), at)
            case s.Compare():
                return self._comparison(expression, at)
            case s.Phrase():
                return scope.phrases.condition(scope, line, expression)
            case _:
                self.value(expression)
                scope.mismatch(
                    line,
                    expression.span,
                    "this is a number, not a condition",
                    "Compare it, as in `coins >= 2`.",
                )
        return m.All((), at)

    def value(self, expression: s.Expression) -> m.Value:
        value, magnitude = self._value(expression)
        if magnitude > LARGEST_INTERMEDIATE:
            message = f"this can grow past the limit of {LARGEST_INTERMEDIATE:,}"
            self.scope.symbols.diagnostics.append(SYNTAX.at(self.scope.place(self.line, expression.span), message))
        return value

    def state_value(self, state: m.State, expression: s.Expression) -> str:
        listed = f"`{bare(state.id)}` can be {names((bare(value) for value in state.values if value[0] != '@'), 'or')}."
        if isinstance(expression, s.Reference) and expression.page is None:
            word = expression.name
        elif isinstance(expression, s.Number) and _value_named(state, str(expression.value)):
            word = s.Word(str(expression.value), expression.span)
        else:
            self.scope.mismatch(
                self.line, expression.span, f"`{bare(state.id)}` is a state, not a number", listed, state
            )
            self.skip(expression)
            return state.values[0]
        value = _value_named(state, word.text)
        if self.scope.symbols.mentions is not None:
            self.scope.note(self.line, word, self.scope.symbol_of_value(state, value) if value else None)
        if value:
            return value
        self.scope.unknown(self.line, word, f"`{word.text}` isn't a value of `{bare(state.id)}`", state.values, listed)
        return state.values[0]

    def skip(self, part: object, state: m.Variable | None = None) -> None:
        """Records the plain names in what a mistake leaves unlowered. They may be values of `state`."""
        scope, line = self
        if scope.symbols.mentions is None or isinstance(part, s.Seen | s.Phrase) or not isinstance(part, tuple):
            return
        if isinstance(part, s.Reference) and part.page is None:
            if isinstance(state, m.State) and (value := _value_named(state, part.name.text)):
                scope.note(line, part.name, scope.symbol_of_value(state, value))
            elif variable := scope.visible(part.name.text):
                scope.note(line, part.name, scope.symbol_of(variable))
        for inner in part:
            self.skip(inner, state)

    def wrong_kind(self, span: s.Span, variable: m.Variable | None, why: str, help: str = "") -> None:
        if variable is not None:
            message = f"`{bare(variable.id)}` is {kind_of(variable)}, {why}"
            self.scope.mismatch(self.line, span, message, help or how_to_test(variable), variable)

    def _value(self, expression: s.Expression) -> tuple[m.Value, int]:
        """The value, and a bound on the size of it and of each part of it."""
        match expression:
            case s.Number():
                return m.Number(expression.value), abs(expression.value)
            case s.Reference():
                variable = self.scope.referenced_variable(self.line, expression, AS_COUNTER)
                if isinstance(variable, m.Counter):
                    return m.Count(variable.id), max(-variable.low, variable.high)
                self.wrong_kind(expression.span, variable, "not a number", "Only counters and numbers can stand here.")
            case s.Sum():
                terms = [self._value(operand) for operand in expression.operands]
                signed = (
                    term if sign > 0 else m.Times(-1, term)
                    for sign, (term, _) in zip(expression.signs, terms, strict=True)
                )
                return m.Sum(tuple(signed)), sum(magnitude for _, magnitude in terms)
            case s.Product():
                (left, left_size), (right, right_size) = (
                    self._value(expression.left),
                    self._value(expression.right),
                )
                size = max(left_size, 1) * max(right_size, 1)
                if isinstance(left, m.Number):
                    return m.Times(left.value, right), size
                if isinstance(right, m.Number):
                    return m.Times(right.value, left), size
                self.scope.mismatch(
                    self.line,
                    expression.span,
                    "one side of `*` must be a plain number",
                    "For example: `coins * 2`",
                )
            case s.Phrase():
                return self.scope.phrases.value(self.scope, self.line, expression), limits.NUMBER
            case s.Half():
                whole, magnitude = self._value(expression.operand)
                return m.Half(whole, expression.rounded), magnitude
            case _:
                self.scope.mismatch(self.line, expression.span, "this is a condition, not a number")
                self.skip(expression)
        return _ZERO, 0

    def _comparison(self, compare: s.Compare, at: m.Place) -> m.Condition:
        left, right = compare.left, compare.right
        if isinstance(left, s.Reference):
            backwards = self._named(right)
            if isinstance(backwards, m.State) and _value_named(backwards, left.name.text) and not self._named(left):
                help = f"Write `{bare(backwards.id)} is {left.name.text}`."
                self.scope.mismatch(self.line, compare.span, "a state's name comes before its value", help)
                self.skip(compare, backwards)
                return m.All((), at)
            named_right = isinstance(right, s.Reference) and self._named(right) is None
            subject = self.scope.referenced_variable(self.line, left, "state {}: ..." if named_right else AS_COUNTER)
            if isinstance(subject, m.State):
                if compare.comparator not in ("==", "!="):
                    self.wrong_kind(left.span, subject, "and its values have no order")
                test = m.Is(subject.id, self.state_value(subject, right), at)
                return test if compare.comparator == "==" else m.Not(test, at)
            if not isinstance(subject, m.Counter):
                self.wrong_kind(left.span, subject, "so it can't be compared")
                if subject is None and not named_right:
                    self.value(right)
                else:
                    self.skip(right)
                return m.All((), at)
        return m.Compare(compare.comparator, self.value(left), self.value(right), at)

    def _operands(self, junction: s.Junction) -> tuple[m.Condition, ...]:
        """Catches `gate is open or ajar`, which reads well but leaves `ajar` standing alone."""
        conditions: list[m.Condition] = []
        compare: s.Compare | None = None
        stranded: dict[s.Compare, list[s.Word]] = {}
        for operand in junction.operands:
            subject = compare and self._named(compare.left)
            if compare and subject and (value := self._stranded(subject, operand)):
                stranded.setdefault(compare, []).append(s.Word(value, operand.span))
                self.skip(operand, subject)
                continue
            conditions.append(self.condition(operand))
            while isinstance(operand, (s.Not, s.Junction)):
                operand = operand.operand if isinstance(operand, s.Not) else operand.operands[-1]
            compare = operand if isinstance(operand, s.Compare) else None
        for comparison, values in stranded.items():
            self._report_stranded(comparison, junction.word, values)
        return tuple(conditions)

    def _report_stranded(self, compare: s.Compare, joint: str, values: list[s.Word]) -> None:
        verb = {"==": "is", "!=": "is not"}.get(compare.comparator, compare.comparator)
        written = [_spelling(compare.right), *(value.text for value in values)]
        joint = "and" if compare.comparator == "!=" else joint
        spelling = f" {joint} ".join(f"{_spelling(compare.left)} {verb} {value}" for value in written)
        needs = "needs a comparison of its own" if len(values) == 1 else "each need a comparison of their own"
        span = (values[0].span[0], values[-1].span[1])
        self.scope.mismatch(self.line, span, f"{names(written[1:])} {needs}", f"Write `{spelling}`.")

    def _stranded(self, subject: m.Variable, operand: s.Expression) -> str | None:
        if isinstance(operand, s.Number):
            return str(operand.value)
        if (
            isinstance(subject, m.State)
            and isinstance(operand, s.Reference)
            and not isinstance(self._named(operand), m.Flag)
        ):
            name = operand.name.text
            return _value_named(subject, name) or (None if self._named(operand) else nearest(name, subject.values[:50]))
        return None

    def _named(self, expression: s.Expression) -> m.Variable | None:
        return self.scope.visible(expression.name.text) if isinstance(expression, s.Reference) else None


def _spelling(expression: s.Expression) -> str:
    if isinstance(expression, s.Number):
        return str(expression.value)
    return expression.name.text if isinstance(expression, s.Reference) else "..."


def _value_named(state: m.State, name: str) -> str | None:
    return _by_folded_name(state).get(fold(name))


@lru_cache(maxsize=64)
def _by_folded_name(state: m.State) -> dict[str, str]:
    return {fold(bare(value)): value for value in state.values}

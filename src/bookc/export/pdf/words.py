"""Prose, conditions and changes in words, for players who keep the record sheet themselves."""

from collections.abc import Iterator
from dataclasses import replace

from bookc.export.pdf.manuscript import PrintedText, Span, Spans, Style, joined, term
from bookc.export.pdf.record import Record
from bookc.export.pdf.seals import Seals
from bookc.runtime import vocabulary as v
from bookc.runtime.messages import labels, wording
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.registry import GAMES

_COMPARED = {"==": "is", "!=": "is not", "<": "is under", "<=": "is at most", ">": "is over", ">=": "is at least"}
_OPPOSITE: dict[m.Comparator, m.Comparator] = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def without(phrase: m.Phrase, *slots: str) -> m.Phrase:
    return replace(phrase, arguments=tuple(argument for argument in phrase.arguments if argument.name not in slots))


class Words:
    """Wherever `entry` is asked for, it is the id of the entry that the words stand in, or empty."""

    def __init__(self, book: m.Book, record: Record) -> None:
        self.book, self.record = book, record
        self.seals: Seals | None = None
        self._secrets = book.board.secrets if book.board else ()

    def hides_a_secret(self, statement: m.Statement) -> bool:
        """Whether its own words, or which of its arms is taken, would say something of the Prime."""
        if isinstance(statement, m.If):
            return any(self._is_secret(branch.condition) for branch in statement.branches)
        return isinstance(statement, m.Prose) and any(
            self._is_secret(part.condition) if isinstance(part, m.Either) else part.variable in self._secrets
            for part in tree.prose_parts(statement.parts)
        )

    def _is_secret(self, condition: m.Condition) -> bool:
        return any(variable in self._secrets for variable in tree.variables_in(condition))

    def name(self, variable: str) -> PrintedText:
        """In small capitals if it is on the record sheet, which tokens are not."""
        purses = GAMES[self.book.rules].purses if self.book.rules != "story" else ()
        is_tokens = variable.removeprefix("@") in purses and self.book.variable_by_id[variable].at.made
        return PrintedText(self.record.name(variable), () if is_tokens else ("term",))

    def condition(self, test: m.Condition, entry: str = "", holds: bool = True) -> Spans:
        """A `not` is pushed inwards, since people misread one that stands before a bracket."""
        nay = "" if holds else "not "
        match test:
            case m.Not():
                return self.condition(test.condition, entry, not holds)
            case m.All() | m.AnyOf():
                parts = [self._bracketed(part, entry, holds) for part in test.conditions]
                return joined(parts, " and " if isinstance(test, m.All) == holds else " or ")
            case m.IsSet():
                return [self.name(test.variable), f" is {nay}ticked"]
            case m.Has():
                return ["you have " if holds else "you do not have ", self.name(test.variable)]
            case m.Is():
                return self._state(test, nay)
            case m.Compare():
                verb = _COMPARED[test.comparator if holds else _OPPOSITE[test.comparator]]
                return [*self.value(test.left), f" {verb} ", *self.value(test.right)]
            case m.Seen():
                return [self.record.box(("seen", test.entry), "game"), " is ticked" if holds else " is empty"]
            case m.FirstTime():
                self.record.box(("seen", entry), "game")
                return [self.record.box(("again", entry), "game"), " is empty" if holds else " is ticked"]
        if test.row == v.queries.BORDER and not holds:
            flipped = () if test.get("not") else (m.Argument("not", True),)
            return [wording.condition(replace(test, arguments=without(test, "not").arguments + flipped), self.book)]
        return [wording.condition(test if holds else m.Not(test, test.at), self.book)]

    def _bracketed(self, test: m.Condition, entry: str, holds: bool) -> Spans:
        inner, said = test, self.condition(test, entry, holds)
        while isinstance(inner, m.Not):
            inner = inner.condition
        return ["(", *said, ")"] if isinstance(inner, m.All | m.AnyOf) else said

    def _state(self, test: m.Is, nay: str) -> Spans:
        value = self.record.value_name(test.value, test.variable)
        if self.seals and test.variable in self._secrets:
            key, digit = self.seals.question(test.value)
            return [term(f"key {key}"), f" is {nay}{digit}"]
        if self.book.variable_by_id[test.variable].at.made and test.variable.removeprefix("@") == "mission":
            return [f"you are {nay}on the mission ", term(value)]
        return [self.name(test.variable), f" is {nay}", PrintedText(value, ("emphasis",))]

    def value(self, value: m.Value) -> Spans:
        def inner(part: m.Value) -> Spans:
            return ["(", *self.value(part), ")"] if isinstance(part, m.Sum) else self.value(part)

        match value:
            case m.Count():
                return [self.name(value.variable)]
            case m.Sum():
                spans = self.value(value.terms[0])
                for part in value.terms[1:]:
                    if isinstance(part, m.Times) and part.factor == -1:
                        spans += [" − ", *inner(part.value)]
                    elif isinstance(part, m.Number) and part.value < 0:
                        spans += [f" − {-part.value}"]
                    else:
                        spans += [" + ", *self.value(part)]
                return spans
            case m.Times():
                return [f"{value.factor} × ", *inner(value.value)]
            case m.Half():
                return ["half of ", *inner(value.value), f" (rounded {value.rounded})"]
        return [wording.amount(value, self.book)]

    def change(self, statement: m.Put | m.Store) -> Spans:
        name = self.name(statement.variable)
        if isinstance(statement, m.Store):
            by = " to " if statement.verb == "set" else " by "
            return [f"{statement.verb.capitalize()} ", name, by, *self.value(statement.value), "."]
        if isinstance(statement.value, str):
            value = self.record.value_name(statement.value, statement.variable)
            return ["Set ", name, " to ", PrintedText(value, ("emphasis",)), "."]
        if isinstance(self.book.variable_by_id[statement.variable], m.Item):
            return ["Gain " if statement.value else "Lose ", name, "."]
        return ["Tick " if statement.value else "Rub out ", name, "."]

    def feature(self, phrase: m.Phrase) -> Spans:
        """A property or a standing rule. Its condition is worded here, where it can't name the Prime."""
        said, condition = wording.sentence(without(phrase, "if"), self.book), phrase.get("if")
        if phrase.row.kind == "rule" and isinstance(condition, m.Condition):
            return ["While ", *self.condition(condition), f": {said}"]
        return [said] if said else []

    def prose(self, parts: tuple[m.Part, ...], entry: str = "", styles: tuple[Style, ...] = ()) -> Iterator[Span]:
        for part in parts:
            if isinstance(part, str):
                yield PrintedText(part, styles) if styles else part
            elif isinstance(part, m.Styled):
                yield from self.prose(part.parts, entry, (*styles, part.style))
            elif isinstance(part, m.Either):
                yield from _aside(["[if ", *self.condition(part.condition, entry), ": "])
                yield from self.prose(part.then.parts, entry, styles)
                if part.otherwise:
                    yield from _aside([" | otherwise: "])
                    yield from self.prose(part.otherwise.parts, entry, styles)
                yield from _aside(["]"])
            elif isinstance(variable := self.book.variable_by_id[part.variable], m.Item):
                yield PrintedText(variable.title, styles)
            else:
                yield PrintedText(self.record.name(variable.id), ("blank",))

    def label(self, written: str, parts: m.LabelParts, *styles: Style) -> Spans:
        return list(self.prose(parts or (written,), styles=styles))

    def plain_label(self, written: str | None, parts: m.LabelParts) -> str:
        """For where there can be no styles, as in a heading."""
        return labels.with_blanks(parts, self.book, lambda id: f"⟨{self.record.name(id)}⟩") or written or ""

    def unravelled(self, prose: m.Prose) -> list[m.Statement]:
        """Breaks a paragraph around whatever depends on the Prime, so that each version can be printed elsewhere."""
        if not self.hides_a_secret(prose):
            return [prose]

        def arm(alternative: m.Alternative | None) -> m.Block:
            return (m.Prose(alternative.parts, prose.at),) if alternative and alternative.parts else ()

        statements: list[m.Statement] = []
        for part in _styles_inside(prose.parts):
            is_secret = self.hides_a_secret(m.Prose((part,), prose.at))
            if is_secret and not isinstance(part, m.Either):
                statements.append(self._naming_the_prime(prose.at))
            elif is_secret and isinstance(part, m.Either):
                branch = m.Branch(part.condition, arm(part.then), prose.at)
                statements.append(m.If((branch,), m.Arm(arm(part.otherwise), prose.at), prose.at))
            elif statements and isinstance(last := statements[-1], m.Prose):
                statements[-1] = m.Prose((*last.parts, part), prose.at)
            else:
                statements.append(m.Prose((part,), prose.at))
        return statements

    def _naming_the_prime(self, at: m.Place) -> m.If:
        assert self.seals is not None
        named = ((id, m.Prose((self.book.card_by_id[id].title,), at)) for id in self.seals.keys)
        return m.If(tuple(m.Branch(m.Is(self._secrets[0], id, at), (name,), at) for id, name in named), None, at)


def _aside(spans: Spans) -> Iterator[Span]:
    for span in spans:
        if isinstance(span, str | PrintedText):
            yield (
                PrintedText(span, ("aside",))
                if isinstance(span, str)
                else PrintedText(span.text, (*span.styles, "aside"))
            )
        else:
            yield span


def _styles_inside(parts: tuple[m.Part, ...]) -> Iterator[m.Part]:
    """The same prose, with no condition under a style."""
    for part in parts:
        if not isinstance(part, m.Styled):
            yield part
            continue
        for inner in _styles_inside(part.parts):
            if isinstance(inner, m.Either):
                then = replace(inner.then, parts=(m.Styled(part.style, inner.then.parts),))
                other = inner.otherwise and replace(inner.then, parts=(m.Styled(part.style, inner.otherwise.parts),))
                yield m.Either(inner.condition, then, other)
            else:
                yield m.Styled(part.style, (inner,))

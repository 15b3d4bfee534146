"""Prose, conditions and changes in words, for players who keep the record sheet themselves."""

from collections.abc import Iterator
from dataclasses import replace

from bookc.export.pdf.manuscript import PrintedText, Span, Spans, Style, term
from bookc.export.pdf.record import Record
from bookc.export.pdf.seals import Seals
from bookc.runtime import vocabulary as v
from bookc.runtime.messages import labels, wording
from bookc.runtime.messages.conditions import Atom, ConditionWords
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.registry import GAMES


def without(phrase: m.Phrase, *slots: str) -> m.Phrase:
    return replace(phrase, arguments=tuple(argument for argument in phrase.arguments if argument.name not in slots))


class Words:
    """Wherever `entry` is asked for, it is the id of the entry that the words stand in, or empty."""

    def __init__(self, book: m.Book, record: Record) -> None:
        self.book, self.record = book, record
        self.seals: Seals | None = None
        self.secrets = book.board.secrets if book.board else ()

    def hides_a_secret(self, statement: m.Statement) -> bool:
        """Whether its own words, or which of its arms is taken, would say something of the Prime."""
        if isinstance(statement, m.If):
            return any(self._is_secret(branch.condition) for branch in statement.branches)
        return isinstance(statement, m.Prose) and any(
            self._is_secret(part.condition) if isinstance(part, m.Either) else part.variable in self.secrets
            for part in tree.prose_parts(statement.parts)
        )

    def _is_secret(self, condition: m.Condition) -> bool:
        return any(variable in self.secrets for variable in tree.variables_in(condition))

    def name(self, variable: str) -> PrintedText:
        """In small capitals if it is on the record sheet, which tokens are not."""
        purses = GAMES[self.book.rules].purses if self.book.rules != "story" else ()
        is_tokens = variable.removeprefix("@") in purses and self.book.variable_by_id[variable].at.made
        return PrintedText(self.record.name(variable), () if is_tokens else ("term",))

    def condition(self, test: m.Condition, entry: str = "", holds: bool = True) -> Spans:
        return _OnPaper(self, entry).condition(test, holds)

    def value(self, value: m.Value) -> Spans:
        return _OnPaper(self, "").value(value)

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
        if phrase.row.kind == "rule" and isinstance(condition, m.Condition) and not phrase.get("says"):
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
        return m.If(tuple(m.Branch(m.Is(self.secrets[0], id, at), (name,), at) for id, name in named), None, at)


class _OnPaper(ConditionWords[Span]):
    MINUS = "−"

    def __init__(self, words: Words, entry: str) -> None:
        self.words, self.book, self.record, self._entry = words, words.book, words.record, entry

    def atom(self, atom: Atom, holds: bool) -> Spans:
        nay = "" if holds else "not "
        match atom:
            case m.IsSet():
                return [self.words.name(atom.variable), f" is {nay}ticked"]
            case m.Has():
                return ["you have " if holds else "you do not have ", self.words.name(atom.variable)]
            case m.Is():
                return self._state(atom, nay)
            case m.Seen():
                return [self.record.box(("seen", atom.entry), "game"), " is ticked" if holds else " is empty"]
            case m.FirstTime():
                self.record.box(("seen", self._entry), "game")
                return [self.record.box(("again", self._entry), "game"), " is empty" if holds else " is ticked"]
        if atom.row is v.queries.BORDER and not holds:
            flipped = () if atom.get("not") else (m.Argument("not", True),)
            return [wording.condition(replace(atom, arguments=without(atom, "not").arguments + flipped), self.book)]
        return [wording.condition(atom if holds else m.Not(atom, atom.at), self.book)]

    def quantity(self, value: m.Count | m.Phrase) -> Spans:
        return [self.words.name(value.variable) if isinstance(value, m.Count) else wording.amount(value, self.book)]

    def _state(self, test: m.Is, nay: str) -> Spans:
        value = self.record.value_name(test.value, test.variable)
        if self.words.seals and test.variable in self.words.secrets:
            key, digit = self.words.seals.question(test.value)
            return [term(f"key {key}"), f" is {nay}{digit}"]
        if self.book.variable_by_id[test.variable].at.made and test.variable.removeprefix("@") == "mission":
            return [f"you are {nay}on the mission ", term(value)]
        return [self.words.name(test.variable), f" is {nay}", PrintedText(value, ("emphasis",))]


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

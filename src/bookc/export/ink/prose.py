"""A paragraph as one line of ink."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from bookc.export.ink.escaping import Ink, escaped, line, tag
from bookc.export.ink.expressions import Expressions
from bookc.export.ink.losses import MARKUP, Losses
from bookc.export.ink.variables import Variables
from bookc.runtime.model import book as m

_BREAK = re.compile(r" *\n *")
_Styles = frozenset[str]


class Markup(NamedTuple):
    """ink has no styles of its own, so it carries the engine's."""

    around: dict[str, tuple[str, str]]
    """What opens and closes each style."""
    line_break: str


class Paragraph:
    def __init__(
        self, book: m.Book, variables: Variables, expressions: Expressions, markup: Markup, first_time: str
    ) -> None:
        self._book, self._variables, self._expressions = book, variables, expressions
        self._markup, self._first_time = markup, first_time
        self._texts: list[str] = []
        self._is_styled = False

    def written(self, prose: m.Prose, losses: Losses) -> list[str]:
        text = line(self._pieces(prose.parts, frozenset()))
        marks = [*(mark for pair in self._markup.around.values() for mark in pair), self._markup.line_break]
        for typed in self._texts:
            losses.check_spacing(typed, prose.at, whole=False)
            if self._is_styled and any(mark.strip() and mark in typed for mark in marks):
                losses.add(MARKUP, prose.at)
        return [f"{text} {tag('styled')}" if self._is_styled else text] if text else []

    def _pieces(self, parts: tuple[m.Part, ...], styles: _Styles) -> list[str]:
        """Styles go round each stretch of text, so that an arm that isn't read leaves no empty markup behind."""
        pieces: list[str] = []
        for style, group in groupby(self._stretches(parts, styles), lambda stretch: stretch[1]):
            pieces += self._styled([text for text, _ in group], style)
        return pieces

    def _stretches(self, parts: tuple[m.Part, ...], styles: _Styles) -> Iterator[tuple[str, _Styles]]:
        for part in parts:
            if isinstance(part, m.Styled):
                yield from self._stretches(part.parts, styles | {part.style})
            elif isinstance(part, m.Either):
                yield self._either(part, styles), frozenset()
            elif isinstance(part, str):
                for index, text in enumerate(_BREAK.split(part)):
                    if index:
                        self._is_styled = True
                        yield self._markup.line_break, frozenset()
                    self._texts.append(text)
                    yield text, styles
            elif isinstance(item := self._book.variable_by_id[part.variable], m.Item):
                self._texts.append(item.title)
                yield item.title, styles
            else:
                yield self._variables.shown(part.variable), styles

    def _either(self, either: m.Either, styles: _Styles) -> Ink:
        then = escaped(self._pieces(either.then.parts, styles))
        otherwise = escaped(self._pieces(either.otherwise.parts, styles)) if either.otherwise else ""
        arms = "|".join(filter(None, (then, otherwise)))
        if not arms:
            return Ink()
        condition = either.condition if then else m.Not(either.condition, either.then.at)
        return Ink(f"{{{self._expressions.condition(condition, self._first_time)}:{arms}}}")

    def _styled(self, texts: list[str], styles: _Styles) -> list[str]:
        if not styles or not "".join(texts).strip(" "):
            return texts
        self._is_styled = True
        # Spaces stay outside the markup, where ink can close them up.
        before, after = " " * texts[0].startswith(" "), " " * texts[-1].endswith(" ")
        if before:
            texts[0] = texts[0].lstrip(" ")
        if after:
            texts[-1] = texts[-1].rstrip(" ")
        for style in sorted(styles):
            opening, closing = self._markup.around[style]
            texts = [opening, *texts, closing]
        return [before, *texts, after]

"""Lowers the titles that players read in place of the names of variables, values and spaces."""

from collections.abc import Iterable

from bookc.compiler.lowering.labels import FOR_A_BRACE
from bookc.compiler.lowering.symbols import Scope
from bookc.dsl import syntax as s
from bookc.dsl.mistake import SYNTAX
from bookc.dsl.parsing.labels import Braced, label_parts
from bookc.runtime.model import book as m
from bookc.runtime.text import fold, quoted, spoken


def lower_title(scope: Scope, line: int, title: s.Word | None) -> str:
    if title:
        check_words(scope, line, title, "a title")
    return title.text if title else ""


def check_words(scope: Scope, line: int, words: s.Word, what: str) -> None:
    """Variables may be yet to be declared, so any `{name}` is refused, and not only a variable's."""
    if not fold(words.text):
        scope.symbols.diagnostics.append(
            SYNTAX.at(scope.place(line, words.span), "there is nothing between these quotes")
        )
    for part in label_parts(words):
        if isinstance(part, Braced) and not part.is_doubled:
            message = f"{what} always reads the same, so it can't show `{part.name.name.text}`"
            scope.mismatch(line, part.name.span, message, f"Show the value in prose or in a note. {FOR_A_BRACE}")


def check_distinct(scope: Scope, titled: Iterable[tuple[int, s.Word, s.Word | None]], what: str) -> None:
    """Each is a line, a name and any title. An answer may give either, so no title may be another's name or title."""
    named = list(titled)
    taken: dict[str, tuple[s.Word, m.Place]] = {
        fold(spelling): (name, scope.place(line, name.span))
        for line, name, _ in named
        for spelling in (name.text, spoken(name.text))
    }
    for line, name, title in named:
        if title is None or not fold(title.text):
            continue
        at = scope.place(line, title.span)
        other, where = taken.setdefault(fold(title.text), (name, at))
        if fold(other.text) != fold(name.text):
            message = f"{quoted(title.text)} already stands for the {what} `{other.text}`"
            scope.symbols.duplicate(message, at, where, "Players couldn't tell the two apart. Retitle one.")

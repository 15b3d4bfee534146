"""Parses one line at a time.

Lines are independent, so one mistake never hides another, and a line met before isn't parsed again.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, lru_cache, partial
from typing import Any, NamedTuple

from bookc.dsl import limits
from bookc.dsl import syntax as s
from bookc.dsl.mistake import Mistake
from bookc.dsl.parsing.grammar import RESERVED, Context, Form, empty_form, terminals
from bookc.dsl.parsing.labels import label_word
from bookc.dsl.parsing.tokens import Lexeme, scan
from bookc.dsl.parsing.tree_builder import number

DICE = re.compile(r"([0-9]{0,9})d([0-9]{1,9})")


class Parsed(NamedTuple):
    head: Any
    span: s.Span
    after_colon: int | None
    """The index in the line just past the colon that ended the command, if one did."""


class Unexpected(Exception):
    """The grammar has no place for `found` (None: the end of the line). rejected_lines.py words it."""

    def __init__(self, expected: Callable[[], Iterable[str]], lexemes: list[Lexeme], index: int) -> None:
        self._expected = expected
        self.before = lexemes[:index]
        self.found = lexemes[index] if index < len(lexemes) else None
        self.rest = lexemes[index:]

    @cached_property
    def expected(self) -> set[str]:
        """Keywords and signs as spelt; NAME, NUMBER, LABEL, DICE and $END as named."""
        return set(self._expected())


@cache
def commands(context: Context) -> frozenset[str]:
    """The words that may begin a line in `context`."""
    return empty_form(f"{context}_line").expected


@lru_cache(maxsize=8192)
def parse_line(context: Context, text: str, start: int) -> Parsed:
    """Raises Mistake or Unexpected."""
    return _parse(f"{context}_line", text, scan(text, start), limits.EXPRESSION_DEPTH)


def parses(context: Context, text: str, start: int) -> bool:
    try:
        parse_line(context, text, start)
    except (Mistake, Unexpected):
        return False
    return True


def parse_condition(lexemes: list[Lexeme]) -> Parsed:
    """A condition or a name from inside prose. Raises Mistake or Unexpected."""
    return _parse("condition", "", lexemes, limits.PROSE_DEPTH)


def _parse(rule: str, text: str, lexemes: list[Lexeme], depth_limit: int) -> Parsed:
    form, keywords = empty_form(rule), terminals()
    values: list[object] = []
    index, after_colon = 0, None
    while index < len(lexemes):
        kind, written, key, span = lexeme = lexemes[index]
        if key == ":":
            if "COLON" not in form.choices:
                after_colon = span[1] - 1
                break
            lexemes += scan(text, span[1] - 1)
        value: object
        if kind == "label":
            terminal, value = "LABEL", label_word(lexeme) if key else s.new(s.Word, (written, span))
        elif kind == "number":
            terminal, value = "NUMBER", number(written, span)
        elif key in keywords and (
            key in form.always_keywords or (keywords[key] in form.choices and is_keyword(lexemes, index))
        ):
            terminal, value = keywords[key], lexeme
        elif "DICE" in form.choices and DICE.fullmatch(key):
            terminal, value = "DICE", s.Word(key, span)
        else:
            terminal, value = "NAME", s.new(s.Word, (written, span))
        if (longer := form[terminal]) is None:
            raise Unexpected(partial(_expected, form), lexemes, index)
        form, index = longer, index + 1
        values.append(value)
    if form.recipe is None:
        raise Unexpected(partial(_expected, form), lexemes, index)
    head, span = form.recipe.build(values), (lexemes[0].span[0], lexemes[index - 1].span[1])
    if index > depth_limit and depth_of(head) > depth_limit:
        raise too_deep(span, depth_limit)
    return s.new(Parsed, (head, span, after_colon))


def _expected(form: Form) -> frozenset[str]:
    """But for the lifetimes that only a board book has."""
    return form.expected - {"turn", "comazone"} if "campaign" in form.expected else form.expected


def is_keyword(lexemes: Sequence[Lexeme], index: int) -> bool:
    """Where a word could be a keyword or a writer's name, the next one decides: `first time`, `first > 2`."""
    if index + 1 == len(lexemes):
        return False
    following = lexemes[index + 1]
    if lexemes[index].key == "opposed":
        return following.kind == "word"
    return following.kind != "sign" and following.key not in RESERVED


def too_deep(span: s.Span, limit: int) -> Mistake:
    return Mistake(span, f"this is nested more than {limit} levels deep, which is the limit")


def depth_of(head: object) -> int:
    deepest, pending = 0, [(head, 0)]
    while pending:
        part, depth = pending.pop()
        if isinstance(part, tuple):
            depth += isinstance(part, s.Not | s.Junction | s.Sum | s.Product | s.Half | s.Compare)
            deepest = max(deepest, depth)
            pending += [(inner, depth) for inner in part]
    return deepest

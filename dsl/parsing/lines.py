"""Parses one line at a time.

Lines are independent, so one mistake never hides another, and a line met before isn't parsed again.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from bookc.dsl import limits
from bookc.dsl import syntax as s
from bookc.dsl.mistake import Mistake
from bookc.dsl.parsing.grammar import RESERVED, Context, Form, empty_form, terminals
from bookc.dsl.parsing.labels import label_word
from bookc.dsl.parsing.tokens import Lexeme, scan
from bookc.dsl.parsing.tree_builder import number

DICE = re.compile(r"([0-9]{0,9})d([0-9]{1,9})")

OperandReader = Callable[[Sequence[Lexeme], int], tuple[s.Phrase, int] | None]
"""In a board book: the phrase that begins at a lexeme, and the index just past it."""


class Parsed(NamedTuple):
    head: Any
    span: s.Span
    after_colon: int | None
    """The index in the line just past the colon that ended the command, if one did."""


class Unexpected(Exception):
    """The grammar has no place for `found` (None: the end of the line). complaints.py words it."""

    def __init__(self, form: Form, lexemes: list[Lexeme], index: int, on_a_board: bool) -> None:
        self._form, self._on_a_board = form, on_a_board
        self.before = lexemes[:index]
        self.found = lexemes[index] if index < len(lexemes) else None
        self.rest = lexemes[index:]

    @cached_property
    def expected(self) -> set[str]:
        """Keywords and signs as spelt; NAME, NUMBER, LABEL, DICE and $END as named."""
        expected = set(self._form.expected) - {"PHRASE"}
        return expected - {"turn", "comazone"} if "campaign" in expected and not self._on_a_board else expected


@cache
def commands(context: Context) -> frozenset[str]:
    """The words that may begin a line in `context`."""
    return empty_form(f"{context}_line").expected


@lru_cache(maxsize=8192)
def parse_line(context: Context, text: str, start: int, operands: OperandReader | None = None) -> Parsed:
    """Raises Mistake or Unexpected."""
    return _parse(f"{context}_line", text, scan(text, start), limits.EXPRESSION_DEPTH, operands)


def parse_lexemes(lexemes: list[Lexeme], operands: OperandReader) -> Parsed:
    """A condition or a value from inside a phrase."""
    return _parse("condition", "", lexemes, limits.EXPRESSION_DEPTH, operands)


def parses(context: Context, text: str, start: int) -> bool:
    try:
        parse_line(context, text, start)
    except (Mistake, Unexpected):
        return False
    return True


def parse_condition(text: str, offset: int, operands: OperandReader | None) -> Parsed:
    """A condition or a name from inside prose, where it stands `offset` characters into its line."""
    try:
        lexemes = scan(text, 0)
    except Mistake as mistake:
        mistake.span = (mistake.span[0] + offset, mistake.span[1] + offset)
        raise
    shifted = [found._replace(span=(found.span[0] + offset, found.span[1] + offset)) for found in lexemes]
    return _parse("condition", text, shifted, limits.PROSE_DEPTH, operands)


def _parse(rule: str, text: str, lexemes: list[Lexeme], depth_limit: int, operands: OperandReader | None) -> Parsed:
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
        following = index + 1
        if operands and "PHRASE" in form.choices and (phrase := operands(lexemes, index)):
            terminal, (value, following) = "PHRASE", phrase
        elif kind == "label":
            terminal, value = "LABEL", label_word(lexeme) if key else s.new(s.Word, (written, span))
        elif kind == "number":
            terminal, value = "NUMBER", number(written, span)
        elif key in keywords and (key in form.always_keywords or _begins_phrase(lexemes, index, form)):
            terminal, value = keywords[key], lexeme
        elif "DICE" in form.choices and DICE.fullmatch(key):
            terminal, value = "DICE", s.Word(key, span)
        else:
            terminal, value = "NAME", s.new(s.Word, (written, span))
        if (longer := form[terminal]) is None:
            raise Unexpected(form, lexemes, index, operands is not None)
        form, index = longer, following
        values.append(value)
    if form.recipe is None:
        raise Unexpected(form, lexemes, index, operands is not None)
    head, span = form.recipe.build(values), (lexemes[0].span[0], lexemes[index - 1].span[1])
    if index > depth_limit and _depth(head) > depth_limit:
        raise Mistake(span, f"this is nested more than {depth_limit} levels deep, which is the limit")
    return s.new(Parsed, (head, span, after_colon))


def _begins_phrase(lexemes: list[Lexeme], index: int, form: Form) -> bool:
    """Where a word could be a keyword or a writer's name, the next one decides: `first time`, `first > 2`."""
    if index + 1 == len(lexemes) or terminals()[lexemes[index].key] not in form.choices:
        return False
    following = lexemes[index + 1]
    if lexemes[index].key == "opposed":
        return following.kind == "word"
    return following.kind != "sign" and following.key not in RESERVED


def _depth(head: object) -> int:
    deepest, pending = 0, [(head, 0)]
    while pending:
        part, depth = pending.pop()
        if isinstance(part, tuple):
            depth += isinstance(part, s.Not | s.Junction | s.Sum | s.Product | s.Half | s.Compare)
            deepest = max(deepest, depth)
            pending += [(inner, depth) for inner in part]
    return deepest

"""Parses one line at a time with Lark's LALR parser.

Lines are independent, so one mistake never hides another, and a line met before isn't parsed again.
"""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any, Literal, NamedTuple, get_args

from lark import Lark, Token, UnexpectedToken
from lark.lexer import Lexer
from lark.parsers.lalr_interactive_parser import InteractiveParser

from bookc.dsl import limits
from bookc.dsl import syntax as s
from bookc.dsl.builder import Builder, number
from bookc.dsl.mistake import Mistake
from bookc.dsl.tokens import Lexeme, scan

Context = Literal["top", "header", "page", "choose", "test", "roll", "riddle", "block", "walkthrough"]
CONTEXTS: tuple[Context, ...] = get_args(Context)
RESERVED = frozenset({"and", "or", "not", "if", "is", "has", "seen"})
_ONE_WORD_APART = {
    "choose": re.compile(r'option "([^"\\]*+)("[ a-z0-9_<>=]*+(?::|$))'),
    "page": re.compile(r"entry ([a-z]\w*+)(:|$)", re.ASCII),
    "block": re.compile(r"(?:goto|read) ([a-z]\w*+)($)", re.ASCII),
}
DICE = re.compile(r"([0-9]{0,9})d([0-9]{1,9})")

OperandReader = Callable[[Sequence[Lexeme], int], tuple[s.Phrase, int] | None]
"""In a board book: the phrase that begins at a lexeme, and the index just past it."""

_END = Token("$END", "")


class Parsed(NamedTuple):
    head: Any
    span: s.Span
    after_colon: int | None
    """The index in the line just past the colon that ended the command, if one did."""


class Unexpected(Exception):
    """The grammar has no place for `found` (None: the end of the line). complaints.py words it."""

    def __init__(self, rule: str, lexemes: list[Lexeme], index: int, operands: OperandReader | None) -> None:
        self._rule, self._lexemes, self._operands = rule, lexemes, operands
        self.before = lexemes[:index]
        self.found = lexemes[index] if index < len(lexemes) else None
        self.rest = lexemes[index:]

    @cached_property
    def expected(self) -> set[str]:
        """Keywords and signs as spelt; NAME, NUMBER, LABEL, DICE and $END as named."""
        return _expected_after(self._rule, self._lexemes, len(self.before), self._operands)


class _FedByHand(Lexer):
    """Lark wants a lexer, but `_parse` feeds it tokens, since their kind depends on the parser's state."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, *state: object) -> Iterator[Token]:
        return iter(())


@cache
def _lark() -> Lark:
    grammar = files("bookc.dsl").joinpath("grammar.lark").read_text(encoding="utf-8")
    starts = [f"{context}_line" for context in CONTEXTS] + ["condition"]
    return Lark(grammar, parser="lalr", lexer=_FedByHand, transformer=Builder(), start=starts)


@cache
def _terminals() -> dict[str, str]:
    """Lark's name for each keyword and sign, by its spelling."""
    return {terminal.pattern.value: terminal.name for terminal in _lark().terminals}


def _expected(parser: InteractiveParser) -> set[str]:
    spellings = {name: spelling for spelling, name in _terminals().items()}
    # Lark's `accepts` overlooks the terminals that it named itself, such as `..`.
    anonymous = {name for name in parser.choices() if name.startswith("__ANON")}
    return {spellings.get(name, name) for name in parser.accepts() | anonymous}


@cache
def commands(context: Context) -> frozenset[str]:
    """The words that may begin a line in `context`."""
    return frozenset(_expected(_lark().parse_interactive(start=f"{context}_line")))


@lru_cache(maxsize=8192)
def parse_line(context: Context, text: str, start: int, operands: OperandReader | None = None) -> Parsed:
    """Raises Mistake or Unexpected."""
    return _parse(f"{context}_line", text, scan(text, start), limits.EXPRESSION_DEPTH, operands)


def parse_story_line(context: Context, text: str, start: int) -> Parsed:
    """The commonest lines differ only in one label or name, so they are parsed with it blanked, and mostly known."""
    common = _ONE_WORD_APART.get(context)
    plain = common.match(text, start) if common else None
    if plain is None or plain[1].lower() in RESERVED:
        return parse_line(context, text, start)
    try:
        head, span, after_colon = parse_line(context, text[: plain.start(1)] + "x" * len(plain[1]) + plain[2], start)
    except (Mistake, Unexpected):
        return parse_line(context, text, start)
    if isinstance(head, s.Option):
        head = s.Option(s.Word(plain[1], head.label.span), head.modifiers)
    elif isinstance(head, s.Entry):
        head = s.Entry(s.Word(plain[1], head.name.span))
    else:
        head = s.Link(head.verb, s.Reference(None, s.Word(plain[1], head.target.span), head.target.span))
    return Parsed(head, span, after_colon)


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
    parser = _lark().parse_interactive(start=rule)
    after_colon = None
    index = 0
    try:
        while index < len(lexemes):
            lexeme, choices = lexemes[index], parser.choices()
            if lexeme.key == ":":
                if "COLON" not in choices:
                    after_colon = lexeme.span[1] - 1
                    break
                lexemes += scan(text, lexeme.span[1] - 1)
            index = _feed(parser, lexemes, index, choices, operands)
        head = parser.feed_token(_END)
    except UnexpectedToken:
        raise Unexpected(rule, lexemes, index, operands) from None
    span = (lexemes[0].span[0], lexemes[index - 1].span[1])
    if index > depth_limit and _depth(head) > depth_limit:
        raise Mistake(span, f"this is nested more than {depth_limit} levels deep, which is the limit")
    return Parsed(head, span, after_colon)


def _feed(
    parser: InteractiveParser,
    lexemes: list[Lexeme],
    index: int,
    choices: Container[str],
    operands: OperandReader | None,
) -> int:
    if operands and "PHRASE" in choices and (phrase := operands(lexemes, index)):
        parser.feed_token(_carrying("PHRASE", phrase[0]))
        return phrase[1]
    parser.feed_token(_token(lexemes, index, choices))
    return index + 1


def _expected_after(rule: str, lexemes: list[Lexeme], count: int, operands: OperandReader | None) -> set[str]:
    # Parsed afresh, as the failed parser may have reduced away some of what could have followed.
    parser = _lark().parse_interactive(start=rule)
    index = 0
    while index < count:
        index = _feed(parser, lexemes, index, parser.choices(), operands)
    parser.parser_state.value_stack = [None] * len(parser.parser_state.value_stack)
    expected = _expected(parser) - {"PHRASE"}
    return expected - {"turn", "comazone"} if "campaign" in expected and not operands else expected


def _carrying(terminal: str, value: object) -> Token:
    # A token is a string, so one made straight from the value would spell the whole value out, for nothing.
    token = Token(terminal, "")
    token.value = value
    return token


def _token(lexemes: list[Lexeme], index: int, choices: Container[str]) -> Token:
    kind, text, key, span = lexeme = lexemes[index]
    if kind == "label":
        return _carrying("LABEL", s.Word(text, span))
    if kind == "number":
        return _carrying("NUMBER", number(text, span))
    terminal = _terminals().get(key)
    if terminal and (
        kind == "sign"
        or key in RESERVED
        or (terminal in choices and ("NAME" not in choices or _begins_phrase(lexemes, index)))
    ):
        return _carrying(terminal, lexeme)
    if "DICE" in choices and DICE.fullmatch(key):
        return _carrying("DICE", s.Word(key, span))
    return _carrying("NAME", s.Word(text, span))


def _begins_phrase(lexemes: list[Lexeme], index: int) -> bool:
    """Where a word could be a keyword or a writer's name, the next one decides: `first time`, `first > 2`."""
    if index + 1 == len(lexemes):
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

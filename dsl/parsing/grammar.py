"""What Lark makes of grammar.lark.

A book has thousands of lines but few *forms* of line, such as `option LABEL if NAME`. So Lark parses each form once,
and its tree becomes a recipe for building the head of any line of that form.
"""

import json
import zlib
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from importlib.resources import files
from itertools import count
from operator import itemgetter
from typing import Any, Literal, NamedTuple, get_args

import lark
from lark import Lark, Token, Tree, UnexpectedToken
from lark.grammar import Rule
from lark.lexer import TerminalDef
from lark.parsers.lalr_interactive_parser import InteractiveParser

from bookc.dsl.parsing.tree_builder import BUILDERS

Context = Literal["top", "header", "page", "choose", "test", "roll", "riddle", "block", "walkthrough"]
CONTEXTS: tuple[Context, ...] = get_args(Context)
Builders = Mapping[str, Callable[..., Any]]
RESERVED = frozenset({"and", "or", "not", "if", "is", "has", "seen"})
_STORY_CONTEXTS: dict[str, Context] = {context: context for context in CONTEXTS}
_STARTS = (*(f"{context}_line" for context in CONTEXTS), "condition")
_MOST_FORMS = 10_000
"""After this many, all are forgotten, so that a process that runs for days doesn't grow."""
_FORMS_MET = count(1)


def resource(name: str) -> str:
    return files("bookc.dsl").joinpath(name).read_text(encoding="utf-8")


class Grammar(NamedTuple):
    text: str
    starts: tuple[str, ...]
    file: str
    """Holds Lark's analysis of it, which takes longer than compiling a small book does."""

    def loaded(self) -> Lark:
        return self.stored() or self.analysed()

    def analysed(self) -> Lark:
        # Lark's lexer is never run, since a word's kind depends on the parser's state.
        return Lark(self.text, parser="lalr", lexer="basic", start=list(self.starts))

    def stored(self) -> Lark | None:
        """None if the file is of another grammar, or of another version of Lark."""
        stored = json.loads(resource(self.file), object_pairs_hook=_with_numeric_keys)
        return Lark.load(stored) if stored["of"] == self._fingerprint() else None

    def tables(self) -> str:
        """What the file should hold."""
        if self.stored():
            return resource(self.file)  # Lark numbers its states differently in each run, so a good file is kept.
        data, memo = self.analysed().memo_serialize([TerminalDef, Rule])
        return json.dumps({"of": self._fingerprint(), "data": data, "memo": memo}, separators=(",", ":")) + "\n"

    def _fingerprint(self) -> list[object]:
        return [lark.__version__, zlib.crc32(self.text.encode()), list(self.starts)]


def _with_numeric_keys(pairs: list[tuple[str, Any]]) -> dict[str | int, Any]:
    return {int(key) if key.isdecimal() else key: value for key, value in pairs}


def story_grammar() -> Grammar:
    return Grammar(resource("grammar.lark"), _STARTS, "grammar.json")


@cache
def story_lark() -> Lark:
    return story_grammar().loaded()


def story_context(context: str) -> Context:
    """Under a card or a map, the story's lines are those of a page."""
    return _STORY_CONTEXTS.get(context, "page")


@cache
def terminals() -> dict[str, str]:
    """Lark's name for each keyword and sign, by its spelling."""
    return {terminal.pattern.value: terminal.name for terminal in story_lark().terminals}


class Recipe:
    """Builds a head from one value for each terminal of a form."""

    def __init__(self, parsed: Tree[Token] | Token, length: int, builders: Builders = BUILDERS) -> None:
        # Each step adds a value, after those of the terminals and a None that stands for any part left out.
        rules = list(parsed.iter_subtrees()) if isinstance(parsed, Tree) else []
        made = {id(rule): index for index, rule in enumerate(rules, length + 1)}

        def index_of(child: Tree[Token] | Token | None) -> int:
            return length if child is None else int(child) if isinstance(child, Token) else made[id(child)]

        self._steps = [(builders[rule.data], _getter(*map(index_of, rule.children))) for rule in rules]
        self._result = index_of(parsed)

    def build(self, values: list[Any]) -> Any:
        values.append(None)
        for builder, children in self._steps:
            values.append(builder(*children(values)))
        return values[self._result]


def _getter(*indexes: int) -> Callable[[list[Any]], Any]:
    """Unlike `itemgetter`, gives a sequence however few indexes there are."""
    if len(indexes) > 1:
        return itemgetter(*indexes)
    return itemgetter(slice(indexes[0], indexes[0] + 1) if indexes else slice(0))


class Form(dict[str, "Form | None"]):
    """The terminals that a line has begun with. It maps each next one to a longer form, or to None if it can't come."""

    def __init__(self, rule: str, shorter: "Form | None", last: str, parser: InteractiveParser) -> None:
        self._rule, self._shorter, self._last = rule, shorter, last
        self._length: int = 0 if shorter is None else shorter._length + 1
        self._spare_parsers = [parser]
        self.choices = parser.choices()
        """Holds every terminal that may come next, and perhaps some that will turn out not to fit."""

    def __missing__(self, terminal: str) -> "Form | None":
        if next(_FORMS_MET) % _MOST_FORMS == 0:
            empty_form.cache_clear()
        parser = self._parser()
        try:
            parser.feed_token(Token(terminal, str(self._length)))
        except UnexpectedToken:
            return self.setdefault(terminal, None)
        return self.setdefault(terminal, Form(self._rule, self, terminal, parser))

    @cached_property
    def always_keywords(self) -> frozenset[str]:
        """The words and signs that can't be a writer's name if they come next."""
        names_fit = "NAME" in self.choices
        return frozenset(
            spelling
            for spelling, terminal in terminals().items()
            if spelling in RESERVED or not spelling.isalpha() or (terminal in self.choices and not names_fit)
        )

    @cached_property
    def recipe(self) -> Recipe | None:
        """None if a line can't end here."""
        try:
            return Recipe(self._parser().feed_token(Token("$END", "")), self._length)
        except UnexpectedToken:
            return None

    @cached_property
    def expected(self) -> frozenset[str]:
        """What can come next: keywords and signs as spelt; NAME, NUMBER, LABEL, DICE and $END as named."""
        parser, spellings = self._parser(), {name: spelling for spelling, name in terminals().items()}
        parser.parser_state.value_stack = [None] * len(parser.parser_state.value_stack)
        # Lark's `accepts` overlooks the terminals that it named itself, such as `..`.
        anonymous = {name for name in self.choices if name.startswith("__ANON")}
        return frozenset(spellings.get(name, name) for name in parser.accepts() | anonymous)

    def _parser(self) -> InteractiveParser:
        """One that has read this form. The first caller gets the parser that made it, and the rest start over."""
        try:
            return self._spare_parsers.pop()
        except IndexError:
            backwards, form = [], self
            while form._shorter is not None:
                backwards.append(form._last)
                form = form._shorter
        parser = story_lark().parse_interactive(start=self._rule)
        for index, terminal in enumerate(reversed(backwards)):
            parser.feed_token(Token(terminal, str(index)))
        return parser


@cache
def empty_form(rule: str) -> Form:
    return Form(rule, None, "", story_lark().parse_interactive(start=rule))

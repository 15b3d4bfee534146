"""Runs Lark's LALR parser over every reading of a line at once, forking it where a lexeme can be several terminals.

Readings whose parsers come to the same stack have the same future, so only the preferred one goes on, as in a GLR
parser. So a long line has no more readings than a short one.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from operator import itemgetter
from typing import Any, NamedTuple

from lark import Lark, Token, UnexpectedToken
from lark.grammar import Rule
from lark.parsers.lalr_parser_state import ParserState

from bookc.dsl import limits
from bookc.dsl.parsing.board_grammar import EXPRESSION_SLOTS, NEVER_A_MEMBER, OPERAND, JoinedGrammar, RowTerminal
from bookc.dsl.parsing.grammar import RESERVED, Grammar, story_lark
from bookc.dsl.parsing.lines import DICE, is_keyword
from bookc.dsl.parsing.tokens import Lexeme
from bookc.dsl.patterns import Dialect

END = "$END"

Preference = tuple[tuple[int, ...], ...]
"""For each lexeme, what begins at it, outermost first. Of two readings the lesser wins.

So at the first difference a row's keyword beats an expression, which beats a name, which beats a nested row; the longer
of two expressions wins, and the earlier of two rows.
"""
_ROW_KEYWORD, _EXPRESSION, _ROW_NAME, _ROW, _STORY_KEYWORD, _STORY_NAME = range(6)

_TALLEST_STACK = 10 * limits.EXPRESSION_DEPTH
_MOST_READINGS = 100
_ANY = {kind: Lexeme(kind, "", "", (0, 0)) for kind in ("word", "number", "label", "sign")}
_ANY_DICE = Lexeme("word", "", "d6", (0, 0))


class TooInvolved(Exception):
    """A line is past the bounds on the parser's work."""

    def __init__(self, is_too_deep: bool) -> None:
        self.is_too_deep = is_too_deep


class Reading(NamedTuple):
    """Lark's parser, after one choice of terminals for the lexemes so far."""

    start: str
    last: str
    """The last terminal."""
    earlier: "tuple[str, Any] | None"
    """The others, as a linked list, which forks share."""
    length: int
    parser: ParserState[Any]

    @property
    def terminals(self) -> list[str]:
        backwards, link = [], self.earlier
        while link:
            terminal, link = link
            backwards.append(terminal)
        return [*reversed(backwards), self.last][1:]

    @property
    def choices(self) -> Mapping[str, Any]:
        """Holds every terminal that may come next, and perhaps some that will turn out not to fit."""
        return self.parser.parse_conf.states[self.parser.position]

    def then(self, terminal: str) -> "Reading | None":
        parser = self.parser.copy(deepcopy_values=False)
        try:
            parser.feed_token(_token(terminal), terminal == END)
        except UnexpectedToken:
            return None
        return Reading(self.start, terminal, (self.last, self.earlier), self.length + 1, parser)

    def innermost(self, rules: Iterable[str]) -> tuple[str, bool]:
        """The nearest of these rules that the last terminal may be part of, if any, and whether it would begin it."""
        stack, table = self.parser.state_stack, self.parser.parse_conf.states
        for depth in reversed(range(len(stack) - 1)):
            gotos = table[stack[depth]]
            if rule := next((rule for rule in rules if rule in gotos and gotos[rule][1] != stack[depth + 1]), ""):
                return rule, depth == len(stack) - 2
        return "", False

    def may_begin(self, rule: str) -> bool:
        """Whether a rule could begin where the last terminal stands."""
        return rule in self.parser.parse_conf.states[self.parser.state_stack[-2]]

    def unreduced(self) -> list[str]:
        """The terminals on the stack, outermost first."""
        return [value.type for value in self.parser.value_stack if isinstance(value, Token)]


Filter = Callable[[Reading], bool]
"""Says whether a reading may go on, just after it has taken a lexeme."""


@cache
def _token(terminal: str) -> Token:
    return Token(terminal, "")


@lru_cache(maxsize=4)
def _loaded(grammar: Grammar) -> Lark:
    return grammar.loaded()


class Reader:
    """For the story language alone, there is no dialect."""

    def __init__(self, dialect: Dialect | None) -> None:
        self.joined = JoinedGrammar(dialect.patterns.values()) if dialect else None
        self.lark = _loaded(self.joined.grammar) if self.joined else story_lark()
        self.row_terminals: dict[str, RowTerminal] = self.joined.terminals if self.joined else {}
        self.keywords = {terminal.pattern.value: terminal.name for terminal in self.lark.terminals}
        """Lark's name for each of the story's keywords and signs."""
        self.spellings = {name: spelling for spelling, name in self.keywords.items()}
        self.ranks = {row: rank for rank, row in enumerate(dialect.patterns if dialect else ())}
        choices = (word for terminal in self.row_terminals.values() for word in terminal.piece.choices)
        self._significant = {*self.keywords, *NEVER_A_MEMBER, *choices}
        self._preferences = dict.fromkeys(("NAME", "NUMBER", "LABEL", "DICE"), ((_STORY_NAME,),))
        self._preferences |= dict.fromkeys(self.spellings, ((_STORY_KEYWORD,),))
        for name, terminal in self.row_terminals.items():
            self._preferences[name] = ((_ROW_KEYWORD if terminal.takes == "keyword" else _ROW_NAME,),)
        self._callbacks: dict[Any, Callable[..., Any]] = {rule: self._callback(rule) for rule in self.lark.rules}
        self._fitting: dict[tuple[object, Lexeme], list[str]] = {}

    def form_of(self, lexemes: Iterable[Lexeme]) -> tuple[Lexeme, ...]:
        """The lexemes, without all that makes no difference to the grammar."""
        return tuple(
            [
                Lexeme(kind, "", key, (0, 0)) if key in self._significant
                else _ANY_DICE if DICE.fullmatch(key)
                else _ANY[kind]
                for kind, _, key, _ in lexemes
            ]
        )  # fmt: skip

    def readings(
        self, starts: Iterable[str], form: Sequence[Lexeme], both_ways: bool, allows: Filter | None = None
    ) -> list[list[Reading]]:
        """Those before the first lexeme, and after each, for as long as there are any. Raises TooInvolved.

        With `both_ways`, a word of the story's is tried as a keyword and as a name. Otherwise the next one decides.
        """
        history = [[self._begin(start) for start in starts]]
        for index in range(len(form)):
            by_stack: dict[tuple[object, ...], Reading] = {}
            for reading in history[-1]:
                for terminal in self._terminals(reading, form, index, both_ways):
                    if (longer := reading.then(terminal)) and (allows is None or allows(longer)):
                        stack = tuple(longer.parser.state_stack)
                        if len(stack) > _TALLEST_STACK or len(by_stack) > _MOST_READINGS:
                            raise TooInvolved(is_too_deep=len(stack) > _TALLEST_STACK)
                        if stack not in by_stack or self.preference(longer) < self.preference(by_stack[stack]):
                            by_stack[stack] = longer
            if not by_stack:
                break
            history.append(list(by_stack.values()))
        return history

    def next_readings(self, reading: Reading, among: Callable[[str], bool] = str.isupper) -> Iterator[Reading]:
        """It with each terminal that can come next, the end of the line included."""
        terminals = (name for name in reading.choices if name.isupper() and among(name))
        return filter(None, map(reading.then, terminals))

    def preference(self, reading: Reading) -> Preference:
        return self._joined(reading.parser.value_stack)

    def order(self, terminal: str) -> tuple[int, int]:
        """Of a row's terminal: by its row, and then as the pattern has them."""
        return self.ranks[self.row_terminals[terminal].pattern.row], int(terminal[1:])

    def _begin(self, start: str) -> Reading:
        parser = self.lark.parse_interactive(start=start).parser_state
        # Forks can't share Lark's trees, which it extends in place. The tree is built later, for the winner alone.
        parser.parse_conf.callbacks = self._callbacks
        return Reading(start, "", None, 0, parser)

    def _terminals(self, reading: Reading, form: Sequence[Lexeme], index: int, both_ways: bool) -> list[str]:
        lexeme, choices = form[index], reading.choices
        known = reading.parser.position, lexeme
        if known not in self._fitting:
            own = self.row_terminals
            fitting = (name for name in choices if name in own and own[name].fits(lexeme))
            self._fitting[known] = sorted(fitting, key=self.order)
        story = [lexeme.kind.upper()]
        if lexeme.kind in ("word", "sign"):
            keyword = self.keywords.get(lexeme.key, "")
            story = ["DICE" if "DICE" in choices and lexeme == _ANY_DICE else "NAME"]
            if lexeme.kind == "sign" or lexeme.key in RESERVED or (keyword in choices and "NAME" not in choices):
                story = [keyword]
            elif keyword in choices:
                story = [keyword, *story] if both_ways else [keyword] if is_keyword(form, index) else story
        return self._fitting[known] + [terminal for terminal in story if terminal in choices]

    def _callback(self, rule: Rule) -> Callable[[list[Any]], Any]:
        """What Lark calls to reduce by a rule. The value is the preference of what was read."""
        if self.joined and rule.alias in self.joined.rows:
            return partial(self._opened, _ROW, self.ranks[self.joined.rows[rule.alias].row])
        if rule.origin.name in (OPERAND, *EXPRESSION_SLOTS):
            return partial(self._opened, _EXPRESSION, None)
        return itemgetter(0) if len(rule.expansion) == 1 else self._joined

    def _opened(self, what: int, rank: int | None, values: list[Token | Preference]) -> Preference:
        inner = self._joined(values)
        return ((what, -len(inner) if rank is None else rank, *inner[0]), *inner[1:]) if inner else ()

    def _joined(self, values: list[Token | Preference]) -> Preference:
        return sum([self._preferences[each.type] if isinstance(each, Token) else each for each in values], ())


@cache
def reader_of(dialect: Dialect | None) -> Reader:
    return Reader(dialect)

"""Parses a board book's lines with the joined grammar. As in a story book, Lark parses each form of line once."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from lark import Token

from bookc.dsl import limits
from bookc.dsl.mistake import Mistake
from bookc.dsl.parsing.board_grammar import rule_for
from bookc.dsl.parsing.grammar import Context
from bookc.dsl.parsing.lines import Parsed, Unexpected, depth_of, too_deep
from bookc.dsl.parsing.phrase_builder import PhraseRecipe
from bookc.dsl.parsing.readings import END, Preference, Reader, Reading, TooInvolved, reader_of
from bookc.dsl.parsing.tokens import Lexeme, scan
from bookc.dsl.patterns import KINDS_IN, Dialect

_COLON = Lexeme("sign", "", ":", (0, 0))


class _Outcome(NamedTuple):
    """What Lark made of one form."""

    recipe: PhraseRecipe | None
    """None if it is no whole line."""
    preference: Preference
    takes_colon: bool


def phrase_rules(context: str) -> tuple[str, ...]:
    return tuple(map(rule_for, KINDS_IN.get(context, ())))


@lru_cache(maxsize=8192)
def parse_phrase(dialect: Dialect, context: str, text: str, start: int) -> Parsed | None:
    """None if no row fits. Raises Mistake."""
    reader, starts = reader_of(dialect), phrase_rules(context)
    lexemes, after_colon = before_a_colon(scan(text, start))
    outcome, found = _outcome(reader, starts, lexemes, both_ways=True), []
    if outcome.recipe:
        phrase = outcome.recipe.build(lexemes)
        if after_colon is None or not dialect.patterns[phrase.row].has_colon:
            found.append((outcome.preference, Parsed(phrase, phrase.span, after_colon)))
    if after_colon and outcome.takes_colon:
        lexemes = through_a_colon(text, start)
        if (outcome := _outcome(reader, starts, lexemes, both_ways=True)).recipe:
            phrase = outcome.recipe.build(lexemes)
            found.append((outcome.preference, Parsed(phrase, phrase.span, None)))
    return min(found, key=lambda each: each[0])[1] if found else None


@lru_cache(maxsize=8192)
def parse_story_line(dialect: Dialect, context: Context, text: str, start: int) -> Parsed:
    """Its conditions and values may hold the board's. Raises Mistake or Unexpected."""
    return _story(reader_of(dialect), f"{context}_line", text, scan(text, start), limits.EXPRESSION_DEPTH)


def parse_board_condition(dialect: Dialect, lexemes: list[Lexeme]) -> Parsed:
    """From inside prose. Raises Mistake or Unexpected."""
    return _story(reader_of(dialect), "condition", "", lexemes, limits.PROSE_DEPTH)


def before_a_colon(lexemes: list[Lexeme]) -> tuple[list[Lexeme], int | None]:
    """With the index in the line just past that colon, if they end with one."""
    return (lexemes[:-1], lexemes[-1].span[1] - 1) if lexemes and lexemes[-1].key == ":" else (lexemes, None)


def through_a_colon(text: str, start: int) -> list[Lexeme]:
    lexemes = scan(text, start)
    try:
        return lexemes + scan(text, lexemes[-1].span[1] - 1)
    except Mistake:
        return lexemes  # Prose follows, which no row takes.


def _story(reader: Reader, rule: str, text: str, scanned: list[Lexeme], depth_limit: int) -> Parsed:
    while True:
        lexemes, after_colon = before_a_colon(scanned)
        outcome = _outcome(reader, (rule,), lexemes, both_ways=False)
        if not (after_colon and outcome.takes_colon):
            break
        if not (more := scan(text, after_colon)):
            lexemes, after_colon = scanned, None
            outcome = _outcome(reader, (rule,), lexemes, both_ways=False)
            break
        scanned = scanned + more
    if outcome.recipe is None:
        index, expected = _stuck(reader, rule, reader.form_of(lexemes))
        raise Unexpected(lambda: expected, scanned, index)
    head, span = outcome.recipe.build(lexemes), (lexemes[0].span[0], lexemes[-1].span[1])
    if len(lexemes) > depth_limit and depth_of(head) > depth_limit:
        raise too_deep(span, depth_limit)
    return Parsed(head, span, after_colon)


@lru_cache(maxsize=1024)
def _stuck(reader: Reader, rule: str, form: tuple[Lexeme, ...]) -> tuple[int, frozenset[str]]:
    """How far a story's line was sound, and what could have followed. Half an operand is likelier a writer's name."""

    def expected(readings: list[Reading]) -> Iterator[str]:
        for reading in readings:
            for longer in reader.next_readings(reading, lambda name: name not in reader.row_terminals):
                yield reader.spellings.get(longer.last, longer.last)

    history = reader.readings((rule,), form, both_ways=False)
    found = ((index, frozenset(expected(history[index]))) for index in reversed(range(len(history))))
    return next(each for each in found if each[1])


def _outcome(reader: Reader, starts: tuple[str, ...], lexemes: Sequence[Lexeme], both_ways: bool) -> _Outcome:
    try:
        return _outcome_of_form(reader, starts, reader.form_of(lexemes), both_ways)
    except TooInvolved as error:
        if error.is_too_deep:
            raise too_deep((lexemes[0].span[0], lexemes[-1].span[1]), limits.EXPRESSION_DEPTH) from None
        raise Mistake(lexemes[0].span, "this line is too involved to read", "Split it into several.") from None


@lru_cache(maxsize=10_000)
def _outcome_of_form(reader: Reader, starts: tuple[str, ...], form: tuple[Lexeme, ...], both_ways: bool) -> _Outcome:
    history = reader.readings(starts, (*form, _COLON), both_ways)
    takes_colon, readings = len(history) > len(form) + 1, history[len(form)] if len(history) > len(form) else []
    whole = filter(None, (reading.then(END) for reading in readings if END in reading.choices))
    best = min(whole, key=reader.preference, default=None)
    if best is None:
        return _Outcome(None, (), takes_colon)
    parser, terminals = reader.lark.parse_interactive(start=best.start), best.terminals[:-1]
    for index, terminal in enumerate(terminals):
        parser.feed_token(Token(terminal, str(index)))
    assert reader.joined is not None
    return _Outcome(PhraseRecipe(reader.joined, terminals, parser.feed_eof()), reader.preference(best), takes_colon)

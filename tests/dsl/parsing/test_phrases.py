"""The grammar that is generated from the vocabulary: which reading wins, what a mistake is told, and its bounds."""

import cProfile
import logging
import subprocess
import sys

import lark
import pytest

from bookc.compiler.board.dialect import dialect_of
from bookc.dsl import limits
from bookc.dsl import syntax as s
from bookc.dsl.mistake import Mistake
from bookc.dsl.parser import parse
from bookc.dsl.parsing.phrases import parse_phrase
from bookc.dsl.parsing.readings import reader_of
from bookc.dsl.patterns import Dialect, pattern
from bookc.dsl.source import from_text
from tests.support import ROOT

DIALECT = dialect_of("aftermath")


def read(context, line, dialect=DIALECT):
    file, problems = parse(from_text("a.book", line), context, dialect)
    return file.nodes[0].head, problems


def sketch(part):
    """Rows, with their slots in brackets."""
    if isinstance(part, s.Phrase):
        return f"{part.row.partition(' ')[2]}[{' '.join(f'{slot}={sketch(value)}' for slot, value in part.filled)}]"
    if isinstance(part, s.Word | s.Number):
        return str(part[0])
    inner = [sketch(each) for each in part if isinstance(each, tuple) and not all(isinstance(n, int) for n in each)]
    return f"{type(part).__name__}({' '.join(inner)})" if isinstance(part, s.Compare | s.Sum) else " ".join(inner)


@pytest.mark.parametrize(
    ("context", "line", "expected"),
    [
        ("page", "on hit rat at pit", "on[event=hit[whom=group[what=rat] at=group[what=pit]]]"),
        ("block", "encounter gain rope", "gains[who=group[what=encounter] thing=rope]"),
        ("block", "encounter safe rat", "encounter[safe=safe forces=named[enemy=rat]]"),
        ("block", "encounter rat player", "encounter[forces=named[amount=rat enemy=player]]"),
        ("block", "encounter random vermin", "encounter[forces=random[tag=vermin]]"),
        ("block", "gain first coins", "gain[amount=first thing=coins]"),
        ("block", "add -2 per player threat", "add threat[amount=Sum(per player[each=2])]"),
        ("block", "assert rat at pit is suspicious", "suspicious[who=group[what=rat narrowed=at[of=pit]]]"),
        ("block", "assert count rat is count", "Compare(count[group=group[what=rat]] count)"),
        ("map", "space 1 at: start, hiding", "space[letter=1 name=at markers=start hiding]"),
        ("walkthrough", "table gate is open is yes", "table[about=gate is open answer=yes]"),
    ],
)
def test_which_reading_wins(context, line, expected):
    head, problems = read(context, line)
    assert (sketch(head), problems) == (expected, [])


@pytest.mark.parametrize(
    ("context", "line", "message"),
    [
        ("block", "place fire on pit", "expected `at` after `fire`, but found `on`"),
        ("block", "move rat to", "a group is missing after `to`"),
        ("block", "add 2 + ( threat", "expected `threat` or `to` after `2`, but found `+`"),
        ("block", "assert lit not dark", "expected the end of the line after `lit`, but found `not`"),
        ("page", "on", "`before` or an event is missing after `on`"),
        ("page", "on turn", "`start` or `end` is missing after `turn`"),
        ("page", "on hit if lit once", "`once` must come before the `if`"),
        ("page", "life + two", "expected a number after `+`, but found `two`"),
        ("map", "sight a b:", "`clear` or `blocked` is missing after `:`"),
    ],
)
def test_what_a_mistake_is_told(context, line, message):
    assert [problem.message for problem in read(context, line)[1]] == [message]


def test_the_rows_leave_lark_no_conflicts(caplog):
    grammar = reader_of(DIALECT).joined.grammar
    with caplog.at_level(logging.DEBUG, lark.logger.name):
        lark.Lark(grammar.text, parser="lalr", lexer="basic", start=list(grammar.starts))
    assert caplog.messages == []


OWN_ROWS = [
    pattern("effect ring", "effect", "ring {bell:word} [{times:value} times]", ""),
    pattern("effect toll", "effect", "{verb:word} {bell:word}", ""),
    pattern("value peals", "value", "peals of {bell:word}", ""),
]


@pytest.mark.parametrize(("step", "winner"), [(1, "effect ring"), (-1, "effect toll")])
def test_rows_with_no_stored_tables_are_parsed_and_the_earlier_wins(step, winner):
    dialect = Dialect(OWN_ROWS[::step])
    assert read("block", "ring tenor", dialect)[0].row == winner
    head, _ = read("block", "ring tenor 1 + peals of treble times", dialect)
    assert sketch(head) == "ring[bell=tenor times=Sum(1 peals[bell=treble])]"


def test_a_line_with_too_many_readings_is_refused():
    dialect = Dialect(pattern(f"effect {number}", "effect", "ring {bell:word}", "") for number in range(110))
    with pytest.raises(Mistake, match="too involved"):
        parse_phrase(dialect, "block", "ring tenor", 0)


LONG = {
    "ambiguous": lambda size: "assert " + "a is suspicious and " * size + "b",
    "half a value": lambda size: "add " + "1 + " * 2 * size + '"x"',
    "half an operand": lambda size: "assert any a " + "at b " * 2 * size + "c",
    "a list": lambda size: "encounter " + "a, " * 3 * size + "a",
}


@pytest.mark.parametrize("shape", LONG)
def test_work_grows_in_proportion_to_a_line(shape):
    def calls(size):
        with cProfile.Profile() as profile:
            read("block", LONG[shape](size))
        return sum(function.callcount for function in profile.getstats())

    read("block", LONG[shape](2))
    assert calls(200) < 7 * calls(40)


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("add " + "(" * 2000 + "1" + ")" * 2000 + " threat", limits.EXPRESSION_DEPTH),
        ("add " + "-" * (limits.EXPRESSION_DEPTH + 1) + "n threat", limits.EXPRESSION_DEPTH),
        ("assert " + "not " * (limits.EXPRESSION_DEPTH + 1) + "any rat", limits.EXPRESSION_DEPTH),
        ("move a " + "with b " * (limits.LIST_LENGTH + 1) + "to c", limits.LIST_LENGTH),
        (f"add {limits.NUMBER + 1} threat", limits.NUMBER),
    ],
    ids=range(5),
)
def test_past_a_limit(line, limit):
    (problem,) = read("block", line)[1]
    assert f" {limit:,}" in problem.message


def test_a_story_book_loads_nothing_of_it():
    code = "import sys, bookc; bookc.check(sys.argv[1], effort=0); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, ROOT / "books" / "ferry.book"], text=True).split()
    assert "bookc.dsl.parsing.grammar" in loaded
    assert "bookc.dsl.parsing.board_grammar" not in loaded

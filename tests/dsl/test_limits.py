"""Each limit holds exactly, and large input costs work in proportion to its size."""

import cProfile

import pytest

from bookc.dsl import limits
from bookc.dsl.parsing.grammar import empty_form
from bookc.dsl.parsing.lines import parse_line
from bookc.runtime import limits as play_limits
from bookc.runtime.persistence import book_json
from tests.support import HEADER, check, compiled, in_entry, placeless

DECLARED = "flag f\ncounter n 0..5\n"


def nested(depth, statement):
    """`statement`, as the line at `depth` of a book whose page and entry take two levels."""
    ifs = depth - 3
    return "".join(" " * level + "if f\n" for level in range(ifs)) + " " * ifs + statement


SIZED = {
    "blocks": (limits.BLOCK_DEPTH, lambda size: nested(size, "stop")),
    "conditions": (limits.EXPRESSION_DEPTH, lambda size: "assert " + "not " * size + "f"),
    "values": (limits.EXPRESSION_DEPTH, lambda size: "set n to " + "1-(" * size + "n" + ")" * size),
    "braces": (limits.PROSE_DEPTH, lambda size: "> " + "{if f: " * size + "x" + "}" * size),
    "conditions in prose": (limits.PROSE_DEPTH, lambda size: "> {if " + "not " * size + "f: x}"),
    "numbers": (limits.NUMBER, lambda size: f"set n to {size}"),
    "commands": (limits.COMMAND_CHARACTERS, lambda size: f'note "{"x" * (size - 11)}"'),
    "commands with curly quotes": (limits.COMMAND_CHARACTERS, lambda size: f"note “{'x' * (size - 11)}”"),
    "accents": (limits.MARKS_IN_A_ROW, lambda size: "> x" + "\u0316" * size),
    "dice": (play_limits.DICE, lambda size: f"roll {size}d2\n  {size}..{size * 2}"),
    "sides": (play_limits.SIDES, lambda size: f"roll d{size}\n  1..{size}"),
}


@pytest.mark.parametrize("what", SIZED)
def test_at_the_limit_and_past_it(what):
    limit, make = SIZED[what]
    assert check(in_entry(make(limit), DECLARED)).errors == ()
    (error,) = check(in_entry(make(limit + 1), DECLARED)).errors
    assert error.code == "syntax"
    assert "limit" in error.message and f"{limit:,}" in error.message


def deep_condition(depth):
    return "n is " + "1-(" * (depth - 1) + "n" + ")" * (depth - 1)


def deep_prose(depth):
    inner = f"{{if {deep_condition(depth)}: x}}"
    return "> *a **b " + "{if f: *a **b " * (depth - 1) + inner + " b** a*}" * (depth - 1) + " b** a*"


@pytest.mark.parametrize(
    "statement", [deep_prose(limits.PROSE_DEPTH), f"assert {deep_condition(limits.EXPRESSION_DEPTH)}"], ids=range(2)
)
def test_every_depth_at_once_compiles_and_loads(statement):
    book = compiled(in_entry(nested(limits.BLOCK_DEPTH, f"if f: {statement}"), DECLARED))
    assert placeless(book_json.loads(book_json.dumps(book).encode())) == placeless(book)


@pytest.mark.parametrize(
    "statement",
    [
        "set n to " + "9" * 4500,
        "set n to n * 1000000 * 1000000 * 1000000",
        "assert " + "not " * 1200 + "f",
        "set n to " + "-" * 4000 + "n",
        "set " + "é" * 10**6,
        "note " + "“" * 10**6,
        "set" + " " * 10**6 + "é",
        "> x" + "\u0301\u0316" * 10**5,
    ],
    ids=range(8),
)
def test_far_past_a_limit(statement):
    (error,) = check(in_entry(statement, DECLARED)).errors
    assert "limit" in error.message


def test_a_huge_file_is_refused():
    assert "larger than the limit" in check(b"#" * (limits.FILE_BYTES + 1)).errors[0].message


@pytest.mark.parametrize(
    "lines", ["set\n" * 500, "".join(" " * (500 - n) + "stop\n" for n in range(500))], ids=range(2)
)
def test_a_flood_of_mistakes_is_cut_short(lines):
    errors = check(in_entry(lines)).errors
    assert len(errors) == limits.SYNTAX_ERRORS_PER_FILE + 1
    assert "the rest of this file wasn't read" in errors[-1].message


def repeated(template, size):
    return "".join(template.format(i=i, next=i + 1) for i in range(size))


def chain(size, verb):
    return repeated(f"  entry {{i}}: {verb} {{next}}\n", size) + f"  entry {size}\n"


GROWING = {
    "else if": lambda size: in_entry("if f: set f\n" + repeated("else if n is {i}: set f\n", size), DECLARED),
    "options": lambda size: in_entry("choose\n" + repeated('  option "{i}" once\n', size)),
    "a chain of reads": lambda size: in_entry("read 0") + chain(size, "read"),
    "one entry reading a chain": lambda size: in_entry(repeated("read {i}\n", size)) + chain(size, "goto"),
    "lost entries": lambda size: in_entry("") + repeated("  entry {i}: end\n", size),
    "a lost page": lambda size: in_entry("", "page p\n" + repeated("  entry {i}: end\n", size)),
    "plain text": lambda size: repeated("line {i} of a letter\n", size),
    "allowances": lambda size: in_entry("") + repeated('  entry {i}\n    allow unreachable-entry "x"\n', size),
    "unknown names": lambda size: HEADER + repeated("page {i}\n  entry start: set x{i}\n", size),
    "unknown entries": lambda size: in_entry("") + repeated("  entry {i}: turn to hall.x{i}\n", size),
    "asterisks": lambda size: in_entry("> " + "*a **b ***c*" * size * 2),
    "braces": lambda size: in_entry("> " + "{n}" * size * 2, DECLARED),
    "spaces": lambda size: in_entry("stop" + " " * size * 100),
}


def calls(text):
    # Lines already parsed for the larger book would make the smaller book look cheaper than it is.
    parse_line.cache_clear()
    empty_form.cache_clear()
    with cProfile.Profile() as profile:
        check(text)
    return sum(function.callcount for function in profile.getstats())


@pytest.mark.parametrize("shape", GROWING)
def test_work_grows_in_proportion(shape):
    # Five times the text would take twenty-five times the calls, were the work quadratic.
    check(in_entry(""))
    assert calls(GROWING[shape](1000)) < 7 * calls(GROWING[shape](200))


def test_a_million_trailing_spaces_are_ignored():
    # Backtracking in a pattern makes no calls, but at this size it would never finish.
    assert check(in_entry("set f" + " " * 10**6, DECLARED)).errors == ()

"""One slip at a time in books/ferry.book must earn one message, on the line that slipped."""

import re

import pytest

from tests.support import FERRY, check

LINES = FERRY.split("\n")
WRITTEN = [index for index, line in enumerate(LINES) if line.strip() and not line.startswith("#")]


def errors_with(index, line):
    return check("\n".join([*LINES[:index], line, *LINES[index + 1 :]])).errors


def swap_letters(line):
    return re.sub(r"^( *[a-z])([a-z])([a-z])", r"\1\3\2", line)


SLIPS = {
    "one space more": lambda line: " " + line,
    "one space less": lambda line: line.removeprefix(" "),
    "no prose mark": lambda line: re.sub(r"^( *)> ", r"\1", line),
    "no quotes": lambda line: line if ">" in line.replace(">=", "") else line.replace('"', ""),
    "no colon": lambda line: re.sub(r'^([^>"]*|[^>"]*"[^"]*"[^>"]*):', r"\1", line),
    "misspelt command": swap_letters,
}


@pytest.mark.parametrize("slip", SLIPS)
def test_one_slip_earns_one_message(slip):
    blamed = {}
    for index in WRITTEN:
        if (line := SLIPS[slip](LINES[index])) != LINES[index]:
            # The only line of a block may stand at any depth, so some slips are harmless.
            errors = errors_with(index, line)
            if errors or "space" not in slip:
                blamed[index + 1] = [(error.at.line, error.code) for error in errors]
    assert len(blamed) >= 4
    assert blamed == {number: [(number, "syntax")] for number in blamed}


@pytest.mark.parametrize("shift", [2, -2])
def test_a_line_one_level_out_earns_one_syntax_error_at_most(shift):
    counts = [
        sum(error.code == "syntax" for error in errors_with(index, ("  " + LINES[index])[2 - shift :]))
        for index in WRITTEN
        if shift > 0 or LINES[index].startswith("  ")
    ]
    assert max(counts) == 1


@pytest.mark.parametrize("opener", ["choose", "test strength 4", "roll 2d6", "pass", "2..6", "if tide is 3"])
def test_a_missing_opener_is_reported_below_where_it_stood(opener):
    index = [line.strip() for line in LINES].index(opener)
    assert [(error.at.line, error.message) for error in errors_with(index, "")] == [
        (index + 2, "a line seems to be missing above this one")
    ]

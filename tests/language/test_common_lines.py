"""Parsing a common line with its label or name blanked gives what parsing it whole does."""

import pytest

from bookc.dsl.lines import Unexpected, parse_line, parse_story_line


@pytest.mark.parametrize(
    ("context", "text"),
    [
        ("choose", '  option "Pay: now"'),
        ("choose", '  option "": goto end'),
        ("choose", '  option "“Café”" costs 2 coins once if coins >= 3: > No # thanks'),
        ("page", "  entry end"),
        ("page", "  entry hall_2: goto Roof"),
        ("block", "  goto turn"),
        ("block", "  read d6"),
    ],
)
def test_the_same_parse(context, text):
    assert repr(parse_story_line(context, text, 2)) == repr(parse_line(context, text, 2))


@pytest.mark.parametrize(
    ("context", "text"), [("page", "entry seen"), ("block", "goto iF"), ("choose", 'option "A" if')]
)
def test_the_same_refusal(context, text):
    with pytest.raises(Unexpected):
        parse_story_line(context, text, 0)

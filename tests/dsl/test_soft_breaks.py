"""A word processor's line break ends a line, and places stay those that an editor shows."""

import random
import re

import pytest

from bookc.compiler.incremental import Checker
from bookc.dsl.formatting.layout import formatted
from bookc.dsl.source import from_text
from tests.support import FERRY, FILE, check, compiled, in_entry, placeless

each_break = pytest.mark.parametrize("soft", ["\v", "\x85", "\u2028"])


@each_break
@pytest.mark.parametrize("share", [0.3, 1])
def test_the_same_book_and_the_same_layout(soft, share):
    chance = random.Random(1)
    # A break just before a line end is not a line of its own, so a run of line ends changes whole.
    text = re.sub(r"\n+", lambda ends: soft * len(ends[0]) if chance.random() < share else ends[0], FERRY)
    assert from_text(FILE, text).has_header
    assert placeless(compiled(text)) == placeless(compiled(FERRY))
    assert placeless(Checker().check([from_text(FILE, text)]).book) == placeless(compiled(FERRY))
    assert formatted(FILE, text) == formatted(FILE, FERRY)


@each_break
def test_a_break_at_the_end_of_a_line_parts_no_paragraph(soft):
    text = in_entry("> One.\n> Two.")
    assert placeless(compiled(text.replace("One.", f"One.{soft}"))) == placeless(compiled(text))


@each_break
def test_places_are_the_editors(soft):
    text = in_entry("> One.\nset lot\nset lat").replace("One.\n", f"One.{soft}")
    lines = text.split("\n")
    assert [(error.at.line, lines[error.at.line - 1][error.at.column - 1 :]) for error in check(text).errors] == [
        (5, "lot"),
        (6, "lat"),
    ]


def test_a_line_of_very_many_is_refused():
    (error,) = check(in_entry("> One.").replace("One.", "One." + "\v    > More." * 1000)).errors
    assert (error.at.line, "soft breaks" in error.message) == (5, True)


@each_break
def test_a_label_keeps_its_own(soft):
    text = in_entry('note "A B"').replace("A B", f"A{soft}B")
    assert compiled(formatted(FILE, text)).pages[0].entries[0].body[0].text == f"A{soft}B"


def test_a_board_book():
    text = 'book "X"\n  rules aftermath\n  draft\n  start hall\npage hall\n  map\n    | a\n    space a floor: start\n'
    text += "  entry start: end win\n"
    assert placeless(compiled(text.replace("\n", "\v"))) == placeless(compiled(text))

"""When an event at a space is offered."""

import pytest

from bookc import Game
from bookc.compiler.pipeline import compile_sources
from bookc.dsl.source import from_text

BOOK = """
book "Ledge"
  rules aftermath
  start hall
  draft
enemy rat
page hall
  map
    | a b
    space a floor: start
    space b ledge: enemies
    border floor ledge: gap
  entry start: encounter rat
  on {event}: end win
"""


@pytest.mark.parametrize(
    ("event", "offered"),
    [("defeat rat at ledge", True), ("hit characters at ledge", False), ("scavenge at ledge", False)],
)
def test_an_event_across_a_gap(event, offered):
    game = Game(compile_sources([from_text("ledge.book", BOOK.format(event=event))], effort=0).book)
    game.answer("1 player")
    assert (event in game.question.answers) == offered


def test_the_first_exit_used_binds_everyone():
    text = BOOK.format(event="threat") + "  on exit floor: turn to hall\n"
    game = Game(compile_sources([from_text("ledge.book", text)], effort=0).book)
    game.answer("1 player")
    game.answer("exit floor")
    assert "turn end" in game.question.answers
    assert "exit floor" not in game.question.answers

"""A game in which the bot lost its way isn't the book's loss."""

import json
from pathlib import Path

import pytest

import bookc as api
from bookc.runtime.bots import competent, story_bot
from bookc.runtime.persistence import book_json
from tests.runtime.bots import bot_books
from tests.support import compiled, with_header

FUSE = "counter fuse 0..60 lasts visit\non turn end\n  raise fuse\n  if fuse is {turns}: end loss\n"
# Nothing ever places a crumb, which only a real game would show.
WISH = 'on action "Wish" if any crumb: WIN\n'
HALF_LOST = """
flag lucky lasts visit
on reach porch
  roll 1d2
    1: set lucky
    2: > Not today.
on action "Walk" if lucky: WIN
"""


def test_a_loss_while_it_knows_no_way_on_is_the_bots():
    summary = api.simulate(bot_books.book("comanauts", WISH + FUSE.format(turns=3)), 2, players=[2])
    assert summary["losses"] == [] and (summary["wins"]["count"], summary["wins"]["bot_lost"]) == (0, 2)
    example = {"seed": 1, "players": 2, "game": 1}
    assert summary["bot_lost"] == {
        "count": 2,
        "pages": [{"id": "room", "title": "Room", "count": 2, "example": example}],
    }


def test_a_loss_on_the_way_to_a_win_is_the_books():
    body = 'on task dig strength 90 "Dig": WIN\n' + FUSE.format(turns=3)
    summary = api.simulate(bot_books.book("comanauts", body), 2, players=[2])
    assert [loss["count"] for loss in summary["losses"]] == [2] and summary["bot_lost"] == {"count": 0, "pages": []}


def test_a_loss_after_many_turns_with_nothing_new_is_the_bots(monkeypatch):
    hard = 'on action "Heave" repeat\n  test strength 90\n    pass: WIN\non threat: end loss'
    book = bot_books.book("comanauts", hard)
    patient = api.simulate(book, 1, players=[2])
    monkeypatch.setattr(competent, "_LOST_AFTER", 2)
    hasty = api.simulate(book, 1, players=[2])
    assert [(len(each["losses"]), each["bot_lost"]["count"]) for each in (patient, hasty)] == [(1, 0), (0, 1)]


def test_a_story_too_large_to_search_is_not_blamed_for_a_bot_that_wanders(monkeypatch):
    monkeypatch.setattr(story_bot, "MOST_SEARCHED", 1)
    monkeypatch.setattr(story_bot, "_MOST_SEARCHED_AGAIN", 1)
    monkeypatch.setattr(story_bot, "_LOST_AFTER", 20)
    wait = '  on action "Wait" repeat\n    roll 1d100\n      1: end loss\n      2..99: > No.\n      100: set key\n'
    story = with_header(
        f'flag key\nflag lock\npage hall\n  entry start\n{wait}  on action "Go" if key and lock: end win'
    )
    summary = api.simulate(compiled(story), 4)
    assert summary["bot_lost"]["count"] and summary["bot_lost"]["pages"][0]["id"] == "hall"


@pytest.fixture(scope="module")
def half_lost():
    return book_json.dumps(bot_books.book("comanauts", HALF_LOST + WISH + FUSE.format(turns=2)))


@pytest.fixture
def simulate(bookc, write, half_lost):
    arguments = ["simulate", write("half.json", half_lost), "--games", "4", "--players", "2", "--jobs", "1"]
    return lambda *more, status=0: bookc(*arguments, *more, status=status).stdout


def test_the_terminal_and_the_report_say_so_and_give_a_range(simulate):
    text, html = simulate("--report", "half.html"), Path("half.html").read_text(encoding="utf-8")
    assert "The bot lost its way in 2 of 4 games, on page `room`." in text and "Won 50% to 100% " in text
    assert "The bot lost its way in 2 of 4 games." in html and "50% to 100%" in html and "games were won" not in html
    assert "Lost by" not in text and "Causes of loss" not in html


@pytest.mark.parametrize(
    ("expected", "status", "missed", "undecided"), [("50..100", 0, 0, 0), ("40..60", 3, 0, 1), ("0..40", 1, 1, 0)]
)
def test_an_expected_rate_is_judged_only_if_those_games_couldnt_change_that(
    simulate, expected, status, missed, undecided
):
    summary = json.loads(simulate("--expect-win", expected, "--format", "json", status=status))
    assert (len(summary["missed"]), len(summary["undecided"])) == (missed, undecided)


def test_a_rate_that_is_low_only_for_those_games_is_undecided(simulate):
    assert "Undecided: 2 players won 50.0%, or 100.0% with the 2 games" in simulate("--expect-win", "70..100", status=3)

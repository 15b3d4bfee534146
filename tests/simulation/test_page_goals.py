"""`simulate --page` counts the page's goal, and the bot aims at it."""

import pytest

import bookc as api
from tests.runtime.bots import bot_books
from tests.runtime.bots.soak import shipped
from tests.support import compiled, with_header

LEFT = "The party left without meeting the page's goal"
HOUSE = with_header("""
    item key "Key"
    flag lit
    page porch "Porch"
      entry start
      on action "In" repeat: turn to hall
      on action "Round the side" repeat: turn to vault
    page hall "Hall"
      entry start
      on action "Out" repeat: turn to porch
      on action "Down" repeat: turn to cellar
      on action "Climb" repeat
        test strength 3
          pass: turn to vault
          fail: > You slip.
    page cellar "Cellar"
      entry start
      on action "Up" repeat: turn to hall
      on action "Grope"
        test wits 3
          pass
            gain key
            set lit
          fail: turn to hall
    page vault "Vault"
      entry start
        if not has key: turn to hall
      on action "Back" repeat: turn to hall
      on action "Open" if lit: end win
""")


def causes(summary):
    return [loss["cause"] for loss in summary["losses"]]


def test_the_way_back_and_a_dead_end_are_not_onward():
    summary = api.simulate(compiled(HOUSE), 6, page="hall")
    assert (summary["goal"], summary["wins"]["count"], summary["tests"][0]["count"]) == ("go on to Vault", 6, 6)


def test_a_dead_end_is_won_by_leaving_with_what_it_gives():
    summary = api.simulate(compiled(HOUSE), 10, page="cellar")
    assert summary["goal"] == "leave with Key, or leave with lit set" and causes(summary) == [LEFT]
    assert 0 < summary["wins"]["count"] == summary["tests"][0]["count"] < 10


def test_a_page_that_needs_something_from_elsewhere_leaves_the_bot_lost_until_it_is_given():
    without, given = (api.simulate(compiled(HOUSE), 2, page="vault", values=values) for values in ({}, {"lit": True}))
    assert (without["goal"], without["wins"]["count"], without["bot_lost"]["count"]) == ("win the game", 0, 2)
    assert (given["values"], given["wins"]["count"]) == ({"key": True, "lit": True}, 2)


def test_the_random_bot_doesnt_win_by_walking_out():
    summary = api.simulate(compiled(HOUSE), 20, page="hall", bot="random")
    assert causes(summary) == [LEFT] and summary["wins"]["count"] == summary["tests"][0]["count"]


@pytest.mark.parametrize("rules", ["comanauts", "aftermath"])
def test_a_map_that_is_a_dead_end_is_searched_before_it_is_left(rules):
    summary = api.simulate(bot_books.case(rules, "a key on another page"), 1, page="cellar")
    assert (summary["goal"], summary["wins"]["count"]) == ("leave with Brass Key", 1)


def test_a_mission_isnt_won_by_travelling_on():
    book = bot_books.book("aftermath", "on exit porch: travel\non reach attic\n  roll 1d2\n    1: WIN\n    2: travel")
    summary = api.simulate(book, 8, page="room", players=[2])
    assert (summary["goal"], causes(summary)) == ("complete Errand", [LEFT]) and summary["wins"]["count"]


def test_a_page_to_cross_isnt_won_by_the_exit_where_the_party_came_in():
    book = bot_books.book("aftermath", "on exit porch: travel\non exit attic: travel")
    competent, random = (api.simulate(book, 3, page="room", players=[2], bot=bot) for bot in ("competent", "random"))
    steps = {space["id"]: space["steps"] for space in competent["pages"][0]["spaces"]}
    assert (competent["wins"]["count"], steps["room.attic"]) == (3, 6) and causes(random) == [LEFT]


def test_a_demon_must_be_defeated_whether_or_not_it_is_the_prime():
    book = shipped("comanauts")
    summary = api.simulate(book, 1, page="frontier", values={"prime": "head_girl"})
    hits = sum(test["count"] for test in summary["tests"] if test["id"] in ("melee hush", "ranged hush"))
    assert (summary["goal"], summary["wins"]["count"]) == ("defeat Hush", 1) and hits

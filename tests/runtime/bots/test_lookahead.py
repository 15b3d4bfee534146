"""The competent bot on pages that it can play only by trying things on a copy of the table."""

from functools import cache
from types import SimpleNamespace

import pytest

import bookc
from bookc.runtime.bots import aims, make_bot
from bookc.runtime.bots.lookahead import deed_following
from bookc.runtime.table.state.decisions import Decision, Option
from tests.runtime.bots.inventions import PAGES, invention
from tests.support import ROOT, compiled

RULES = ["comanauts", "aftermath"]


@cache
def sound(name):
    return compiled((ROOT / "tests/compiler/confirm/sound" / f"{name}.book").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ["rowing", "crate"])
def test_it_steers_a_pick_at_each_player_count(name):
    summary = bookc.simulate(sound(name), 6)
    assert [row["count"] for row in summary["by_players"]] == [2, 2, 2] and summary["length"]["ninetieth"] < 15


@pytest.mark.parametrize(("name", "rules"), [(name, RULES[index % 2]) for index, name in enumerate(PAGES)])
def test_it_wins_a_page_with_a_rule_of_its_own(name, rules):
    game, bot = (
        bookc.Engine(invention(rules, name), seed=1, players=2),
        make_bot("competent", invention(rules, name), 1),
    )
    while not game.ending and game.table.state.turns < 25:
        game.answer(bot.answer(game))
    assert game.ending and game.ending.result == "win"


def test_it_sees_where_a_way_out_leads_on_a_page_that_hears_every_turn_end():
    summary = bookc.simulate(invention("aftermath", "a cart to push while the floor creaks"), 1, players=[2])
    assert summary["wins"]["count"] == 1 and summary["length"]["median"] <= 3


@pytest.mark.parametrize("rules", RULES)
def test_looking_ahead_neither_reads_the_secrets_nor_changes_the_game(rules, monkeypatch):
    book, searches, search = invention(rules, "a cart to push"), [], deed_following.search
    monkeypatch.setattr(deed_following, "search", lambda *given: searches.append(given) or search(*given))
    game, bots = bookc.Engine(book, seed=2, players=2), [make_bot("competent", book, 2) for _ in "ab"]
    while not game.ending:
        table, before = game.table, (game.view(), dict(game.values), repr(game.table.secrets))
        answer = bots[0].answer(game)
        assert (game.view(), dict(game.values), repr(table.secrets)) == before
        secrets, values = table.secrets, table.story.memory.values
        table.secrets, table.story.memory.values = None, values | dict.fromkeys(book.board.secrets, "nobody")
        assert bots[1].answer(game) == answer
        table.secrets, table.story.memory.values = secrets, values
        game.answer(answer)
    assert searches and game.ending.result == "win"


def test_a_game_with_look_ahead_is_the_same_whichever_were_played_before_it():
    def lengths(book, seeds):
        return {seed: bookc.simulate(book, 1, seed=seed, players=[3])["pages"] for seed in seeds}

    assert lengths(sound("crate"), [1, 2]) == lengths(sound.__wrapped__("crate"), [2, 1])


def test_a_way_goes_round_a_border_that_can_be_crossed_only_the_other_way():
    borders = {"a": {"b": "open", "c": "open"}, "b": {"a": "open", "c": "open"}, "c": {"a": "open", "b": "open"}}
    terrain = type("OneWay", (), {"spaces": borders, "borders": borders, "ways": borders | {"a": {"c": "open"}}})()
    assert (aims.path(terrain, "a", "b"), aims.path(terrain, "b", "a")) == (["c", "b"], ["a"])


def asked_something_new(*options, kind="decision"):
    """Gives the bot's answers to it, one after another, in the middle of a turn."""
    book = invention("comanauts", "a cart to push")
    game, bot = bookc.Engine(book, seed=1, players=2), make_bot("competent", book, 1)
    while game.question.id != "action":
        game.answer(bot.answer(game))
    bot.answer(game)
    game.asked = game.question = Decision(kind, "novelty", "Well?", options, 0)
    return SimpleNamespace(aim=bot.aim, answers=(bot.answer(game) for _ in range(60)))


@pytest.mark.parametrize("kind", ["decision", "wager"])
def test_a_new_kind_of_decision_is_answered_by_its_odds(kind):
    asked = asked_something_new(Option("Long", odds=0.2), Option("Short", odds=0.8), kind=kind)
    assert next(asked.answers) == "Short"


def test_a_new_kind_of_decision_is_answered_toward_the_aim():
    asked = asked_something_new(Option("Attic", space="room.attic"), Option("Hall", space="room.hall"))
    assert (asked.aim.spaces, next(asked.answers)) == (("room.hall",), "Hall")


def test_a_new_kind_of_decision_that_keeps_coming_gets_its_other_answers():
    assert "Done" in asked_something_new(Option("Again"), Option("Done")).answers

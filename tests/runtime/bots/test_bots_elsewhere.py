"""The competent bot on books that it wasn't tuned for."""

import pytest

import bookc
from benchmarks.shapes.hub import hub
from benchmarks.shapes.open_world import open_world
from bookc.runtime.bots import make_bot, story_bot
from tests.runtime.bots.bot_books import CASES, book, case
from tests.support import compiled, with_header

RULES = ["comanauts", "aftermath"]


def play(board_book, seed, most_turns):
    """Gives the game, and everything that the rules did in it."""
    game, bot, played = bookc.Engine(board_book, seed=seed, players=2), make_bot("competent", board_book, seed), []
    while not game.ending and game.table.state.turns <= most_turns:
        played += [event for event in game.answer(bot.answer(game)) if event.type == "played"]
    return game, played


@pytest.mark.parametrize(("rules", "name"), CASES)
def test_it_finds_the_way_on_without_running_out_of_patience(rules, name):
    for seed in (1, 2):
        game, _ = play(case(rules, name), seed, 20)
        assert game.ending and game.ending.result == "win"


@pytest.mark.parametrize("rules", RULES)
def test_it_goes_round_a_space_that_hurts_every_time(rules):
    trapped = case(rules, "a trap on the way")
    assert not [event for seed in range(4) for event in play(trapped, seed, 20)[1] if event.what == "wound"]


@pytest.mark.parametrize("rules", RULES)
def test_it_doesnt_repeat_an_action_that_changes_nothing(rules):
    game, _ = play(book(rules, 'counter clicks 0..3\non action "Click" repeat: set clicks to 1\non threat: WIN'), 1, 20)
    assert game.table.state.turns > 1 and game.moves.count('do "Click"') == 1


def test_it_gives_up_a_mission_that_cant_be_finished():
    hopeless = book("aftermath", 'on action "Wish" if any crumb: WIN\non exit stairs: travel')
    summary = bookc.simulate(hopeless, 1, players=[2])
    assert (summary["wins"]["count"], summary["faults"], summary["bot_lost"]["count"]) == (0, [], 1)
    assert summary["length"]["median"] < 60


def test_with_no_plan_it_goes_back_for_what_it_hasnt_tried(monkeypatch):
    monkeypatch.setattr(story_bot, "MOST_SEARCHED", 1)
    monkeypatch.setattr(story_bot, "_MOST_SEARCHED_AGAIN", 1)
    rooms = [
        f'page room{n}\n  entry start\n  on action "Home" repeat: turn to hall\n'
        f'  on action "Idle" repeat: > Nothing.\n  on action "On" repeat: turn to room{n + 1}\n'
        for n in range(10)
    ]
    hall = 'item key\npage hall\n  entry start\n  on action "Out" repeat: turn to room0\n'
    hall += '  on action "Open" if has key: end win\n'
    last = "page room10\n  entry start\n    gain key\n    turn to room9\n"
    summary = bookc.simulate(compiled(with_header(hall + "".join(rooms) + last)), 5)
    assert summary["wins"]["count"] == 5 and summary["length"]["ninetieth"] < 150


def test_it_walks_a_story_that_is_too_long_to_search(monkeypatch):
    monkeypatch.setattr(story_bot, "MOST_SEARCHED", 5)
    monkeypatch.setattr(story_bot, "_MOST_SEARCHED_AGAIN", 5)
    forks = [
        f'  entry fork{n}\n    choose\n      option "Back": goto fork0\n      option "Jump": end loss\n'
        f'      option "On": goto fork{n + 1}\n'
        for n in range(40)
    ]
    story = compiled(with_header(f"page hall\n  entry start: goto fork0\n{''.join(forks)}  entry fork40: end win\n"))
    summary = bookc.simulate(story, 3)
    assert summary["wins"]["count"] == 3 and summary["length"]["counts"] == [[40, 3]]


@pytest.mark.parametrize(
    "text",
    [hub(1, False, chapters=4, pages=3, triggers=120), open_world(1, False, pages=60, flags=25, regions=6)],
    ids=["hub", "world"],
)
def test_with_no_plan_it_tries_failed_tests_again_and_works_dials_and_levers(monkeypatch, text):
    monkeypatch.setattr(story_bot, "MOST_SEARCHED", 1)
    monkeypatch.setattr(story_bot, "_MOST_SEARCHED_AGAIN", 1)
    summary = bookc.simulate(compiled(text), 3)
    assert summary["wins"]["count"] == 3 and summary["length"]["ninetieth"] < 600


@pytest.mark.parametrize(("question", "verb"), [("refill", "discard"), ("action", "move")])
def test_it_parts_with_a_card_of_a_full_hand_to_get_at_an_enemy_that_wont_come(question, verb):
    statue = 'enemy statue "Statue"\n  defense 3\n  action 1..3 "Stare": speed 0\n'
    fight = book("aftermath", "on reach hall: encounter statue\non cleared: WIN", statue)
    game, bot = bookc.Engine(fight, seed=1, players=2), make_bot("competent", fight, 1)
    while not game.table.state.foes:
        game.answer(bot.answer(game))
    for hero in game.table.state.heroes:
        hero.hand[:] = ["red 1"] * 5
    game.answer("End turn")
    if question == "action":
        game.answer(next(option.label for option in game.question.options if option.verb == "draw"))
    chosen = game.question.options[game.question.answers.index(bot.answer(game))]
    assert (game.question.id, chosen.verb) == (question, verb)

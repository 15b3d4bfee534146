"""Secret rolls in play: their odds, saves, undo and walkthroughs, and that no bot looks."""

from collections import Counter

import pytest

from bookc import Game
from bookc.runtime.bots import make_bot, visible_game
from bookc.runtime.walkthroughs.runner import run
from tests.runtime.table.either_game import Room
from tests.support import ROOT, check, compiled, in_entry, with_header

CUPS = (ROOT / "conformance" / "books" / "secrets.book").read_text(encoding="utf-8")
RULES = ["comanauts", "aftermath"]


def failure_of(text, *lines):
    report = check(text + '\nwalkthrough "w"\n' + "".join(f"  {line}\n" for line in lines))
    return run(report.walkthroughs[0], report.book).failure


def test_two_secret_dice_fall_as_two_dice():
    book = compiled(in_entry("set n to 2d2", "counter n 0..9 secret"))
    totals = Counter(Game(book, seed=seed).values["n"] for seed in range(800))
    assert {total: round(count / 200) for total, count in totals.items()} == {2: 1, 3: 2, 4: 1}


def test_a_save_and_an_undo_keep_how_the_dice_fell():
    book = compiled(CUPS)
    for seed in range(5):
        game = Game(book, seed=seed)
        game.answer("Watch")
        game.answer("Again")
        values = dict(game.values)
        resumed = Game.resume(book, game.save())
        assert (resumed.values, resumed.notices) == (values, ())
        assert game.undo() and game.question.kind == "action"
        game.answer("Again")
        assert game.values == values
        assert failure_of(CUPS, *game.moves, f"expect pea is {values['pea']} and cup is {values['cup']}") is None


def test_no_notice_gives_a_secret_away():
    game = Game(compiled(CUPS), seed=1)
    game.answer("Watch")
    resumed = Game.resume(compiled(CUPS.replace("pea 2..12", "pea 20..30")), game.save())
    assert resumed.notices
    assert "pea" not in " ".join(resumed.notices)


def test_a_walkthrough_may_fix_secret_rolls_or_leave_them_out():
    fixed = ('choose "Watch"', "roll 11", "expect pea is 11", "roll 3", "roll 2")
    assert failure_of(CUPS, *fixed, 'do "Lift"', 'expect text "Pea 11, under the right cup"') is None
    assert failure_of(CUPS, 'choose "Watch"', 'expect text "They stop"', 'do "Lift"', "expect end") is None
    assert "a total from 2 to 12" in failure_of(CUPS, 'choose "Watch"', "roll 13").happened


def test_secret_rolls_for_ever_are_a_loop():
    game = Game(
        compiled(with_header("counter n 1..6 secret\npage hall\n  entry start\n    set n to d6\n    goto start"))
    )
    assert game.stuck.reason == "loop"


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("secret", ["", "secret"])
def test_an_engine_rolls_and_the_narrator_agrees(rules, secret):
    room = Room.doing(rules, "", "set n to 2d6\nset s at random", f"counter n 0..12 {secret}\nstate s: a, b {secret}")
    total, face = (int(line.removeprefix("roll ")) for line in room.agrees().engine.moves if line.startswith("roll "))
    assert (room.engine.values["n"], room.engine.values["s"]) == (total, "ab"[face - 1])


@pytest.mark.parametrize("rules", RULES)
def test_an_ordinary_card_can_set_a_counter_to_dice(rules):
    room = Room(rules, cards="counter n 0..12", charm='on action "Do" repeat: set n to 2d6').do("Do").agrees()
    assert [event.total for event in room.told if hasattr(event, "faces")] == [room.engine.values["n"]]


def test_a_story_bot_cannot_see_which_door_wins():
    doors = "".join(
        f'      option "{door}"\n        if prize is {door}: end win\n        end loss\n' for door in ("a", "b", "c")
    )
    book = compiled(
        with_header(
            f"state prize: a, b, c secret\npage hall\n  entry start\n    set prize at random\n    choose\n{doors}"
        )
    )
    games = [Game(book, seed=seed) for seed in range(12)]
    assert len({game.values["prize"] for game in games}) == 3
    assert len({make_bot("competent", book, 0).answer(game) for game in games}) == 1


@pytest.mark.parametrize("rules", RULES)
def test_a_board_bot_is_shown_a_secret_at_its_start(rules):
    engine = Room.doing(rules, "", "set n to 7", "counter n 0..9 secret").engine
    assert (engine.values["n"], visible_game.story_of(engine).memory.values["n"]) == (7, 0)

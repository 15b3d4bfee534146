"""Each command runs in a process of its own, so that no other test sees the third game."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from bookc.runtime.registry import GAMES, register_game
from bookc.runtime.vocabulary.kinds import Effect
from tests.support import ROOT
from tests.toy_game.embers import EMBERS

CAMP = Path(__file__).with_name("camp.book")


def bookc(*arguments, typed=""):
    command = [sys.executable, "-m", "tests.toy_game", *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, input=typed, capture_output=True, encoding="utf-8", timeout=60)
    assert "Traceback" not in done.stderr
    return done.returncode, done.stdout + done.stderr


def problems_after(tmp_path, old, new):
    book = tmp_path / "camp.book"
    book.write_text(CAMP.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    status, said = bookc("check", book)
    assert status == 1
    return said


def test_its_book_is_proved_and_confirmed_by_play():
    status, said = bookc("check", "--strict", CAMP)
    assert status == 0 and "proved over every playthrough" in said and "the book won, with 1 player and with 2" in said


def test_its_own_rules_decide_whether_a_book_can_be_won(tmp_path):
    assert "unconfirmed-way" in problems_after(tmp_path, "test wits 4", "test wits 7")


def test_its_own_row_checks_itself(tmp_path):
    off_the_map = "page road\n  entry start\n    douse the embers\n    end loss\n\nwalkthrough"
    assert "there are no embers to douse off a map" in problems_after(tmp_path, "walkthrough", off_the_map)


def test_another_games_row_is_named_as_that_games(tmp_path):
    assert "`reveal clue` belongs to Comanauts" in problems_after(tmp_path, "douse the embers", "reveal clue")


def test_its_compiled_book_is_played_saved_and_resumed(tmp_path):
    compiled, save = tmp_path / "camp.json", tmp_path / "save.json"
    assert bookc("build", CAMP, "-o", compiled)[0] == 0
    _, said = bookc("play", compiled, "--players", 1, "--seed", 1, "--save", save, typed="move well\ndraw water\n")
    assert "The embers go out." in said and json.loads(save.read_bytes())["rules"] == "embers"
    _, said = bookc("play", compiled, "--save", save, typed="move gate\n" + "force the gate\n" * 20)
    assert "You win: Out" in said


def test_a_part_that_it_lacks_is_refused_once():
    status, said = bookc("simulate", CAMP, "--games", 5, "--jobs", 1)
    assert status != 0 and said.count("Embers has no competent bot") == 1


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"name": "comanauts"}, "is taken"),
        ({"settings": {"threat_limit": 3, "inventory_size": 1}}, "need the setting `enemy_slots`"),
        ({"rows": (Effect("dance", "dance"),)}, "must be `opt_in`"),
        ({"rows": (Effect("gain", "gain", opt_in=True),)}, "another row called `effect gain`"),
    ],
)
def test_a_faulty_specification_is_refused(change, reason):
    with pytest.raises(ValueError, match=reason):
        register_game(replace(EMBERS, **change))
    assert "embers" not in GAMES

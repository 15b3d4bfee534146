"""The tumbler safe plays by its rule."""

from pathlib import Path

import pytest

import bookc
from tests.runtime.games.comanauts.harness import Loaded
from tests.runtime.table.vocabulary import compiled

SAFE = Path(__file__).with_name("03_safe.book")
HINTS = ("Click.", "Higher.", "Lower.")


def at_the_safe(*tumblers):
    book = compiled(SAFE.read_text(encoding="utf-8"))
    return Loaded(book, 2, "yellow yellow yellow yellow yellow", tumblers).pick_avatars()


def tries(game, *faces):
    """What is heard at each."""
    told = len(game.log)
    for face in faces:
        game.rolls(face).do("Try the tumbler")
        while game.topic != "action":
            game.do(game.offered[0])
    return [event.text for event in game.log[told:] if getattr(event, "text", "") in HINTS]


def test_it_is_proved_and_confirmed_by_play():
    assert not bookc.check(SAFE).diagnostics


@pytest.mark.parametrize("setting", ["one is 6", "one is 2 and two is 5 and three is 3"])
def test_the_search_for_games_gets_the_tumblers_that_it_needs(tmp_path, setting):
    rare = f'  on action "Kick it" if {setting}: > It swings open.\n  on threat:'
    (tmp_path / "safe.book").write_text(
        SAFE.read_text(encoding="utf-8").replace("  on threat:", rare), encoding="utf-8"
    )
    assert not bookc.check(tmp_path / "safe.book").diagnostics


@pytest.mark.parametrize(
    ("face", "hint"), [(1, "Higher."), (2, "Higher."), (3, "Click."), (5, "Click."), (6, "Lower.")]
)
def test_a_roll_within_one_opens_a_tumbler(face, hint):
    game = at_the_safe(4, 1, 1)
    assert tries(game, face) == [hint]
    assert game.values["vault.opened"] == (hint == "Click.")


def test_each_tumbler_has_its_own_number_and_the_third_gives_insight():
    game = at_the_safe(6, 1, 4)
    assert tries(game, 6, 6, 1) == ["Click.", "Lower.", "Click."]
    assert game.values["insight"] == 0
    assert tries(game, 4) == ["Click."]
    assert game.values["insight"] == 2
    assert "Try the tumbler" not in game.offered


def test_three_misses_close_every_tumbler_and_add_threat():
    game = at_the_safe(6, 1, 4)
    tries(game, 6, 6, 6)
    assert (game.values["vault.opened"], len(game.state.threat)) == (1, 0)
    tries(game, 6)
    assert (game.values["vault.opened"], len(game.state.threat)) == (0, 1)
    assert [game.values[f"vault.{name}"] for name in ("one", "two", "three")] == [6, 1, 4]

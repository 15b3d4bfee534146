"""Mechanics that were designed before the language was known, and that turn on movement and borders."""

from pathlib import Path

import pytest

import bookc
from tests.books.mechanics.recipes import begun
from tests.runtime.games.aftermath.harness import Play
from tests.runtime.games.comanauts.harness import Loaded
from tests.runtime.table.vocabulary import compiled

FOLDER = Path(__file__).parent


def book(name):
    text = (FOLDER / f"{name}.book").read_text(encoding="utf-8")
    return compiled(text.replace("  draft\n", '  draft\n  on action "Wait" repeat\n'))


@pytest.mark.parametrize("name", ["01_liner", "08_drain", "09_ruler"])
def test_it_is_clean(name):
    assert bookc.check(FOLDER / f"{name}.book").diagnostics == ()


def test_the_liner_leans_to_the_heavier_side():
    game = Loaded(book("01_liner"), 2, "")
    while game.topic != "action":
        game.do(game.offered[0])
    game.end_turn()
    assert (game.ann.space, {foe.space for foe in game.foes}) == ("here.port_deck", {"here.port_rail"})


def test_the_drain_floods_by_height_slows_and_drowns():
    play = begun(Play(book("08_drain")))
    for _ in range(4):
        begun(play.do("End turn"))
    assert [token["space"] for token in play.view["tokens"]] == ["drain.plug"]
    assert "plug" not in play.hold("white 1").do("Move").offered
    play.do("brick").put("Stand-in 2", "drain.plug")
    for _ in range(6):
        begun(play.do("End turn"))
    assert [play[name]["toxic"] for name in ("Stand-in 1", "Stand-in 2")] == [0, 2]


def test_the_ruler_is_carried_at_double_cost_laid_over_a_chosen_gap_and_snapped_by_someone_big():
    play = begun(Play(book("09_ruler"))).do("Lift the ruler")
    assert "Move" not in play.hold("white 1").offered
    play.go_to("edge", "white 2").do("Lay the ruler", "sill")
    assert (play["Pip"]["space"], list(play.table.terrain.ways["shelf.edge"])) == (
        "shelf.edge",
        ["shelf.books", "shelf.sill"],
    )
    play.go_to("sill", "white 1")
    assert (play["Tam"]["space"], play.table.terrain.ways["shelf.sill"], play.view["tokens"]) == ("shelf.sill", {}, [])

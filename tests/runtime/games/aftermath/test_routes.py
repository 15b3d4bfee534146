"""A move goes by a route, which the player chooses where it matters."""

from tests.runtime.games.aftermath.harness import seated

RING = "| a b\n| d c\nspace a gate: start\nspace b path\nspace c lawn\nspace d hedge"
THORNS = "on move at hedge: active takes 1 wound"


def to_the_lawn(page, hand="white 3"):
    play = seated(page, map=RING).hold(hand).do("Move", "lawn")
    return play.do(play.offered[0]) if play.asked == "pay" else play


def test_the_player_chooses_the_way_and_meets_what_is_on_it():
    assert sorted(to_the_lawn(THORNS).offered) == ["By hedge", "By path"]
    ends = [to_the_lawn(THORNS).do(way)["Ash"] for way in ("By hedge", "By path")]
    assert [(ash["space"], ash["wounds"]) for ash in ends] == [("yard.lawn", 1), ("yard.lawn", 0)]


def test_nobody_is_asked_where_the_way_makes_no_difference():
    play = to_the_lawn("")
    assert (play.asked, play["Ash"]["space"]) == ("action", "yard.lawn")


def test_a_cancelled_step_ends_the_move_where_it_stands():
    assert to_the_lawn("on before move at lawn: cancel").do("By hedge")["Ash"]["space"] == "yard.hedge"

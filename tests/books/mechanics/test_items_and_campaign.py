"""The recipes for items, decks and the campaign do what they say."""

from tests.books.mechanics.recipes import begun, dreaming, foraging
from tests.runtime.games.comanauts.harness import held

BRUSH = "Put batteries in Electric Toothbrush: "


def test_19_each_power_is_switched_on_by_itself_and_one_opens_the_door():
    play = foraging(19).hold("red 1, blue 1").do("Equip or trade", "blue 1", BRUSH + "Rattle", "Done")
    assert play.do("Shake a door open").view["map"]["borders"][0]["kind"] == "open"
    assert (play.do("Melee attack").played("roll")[-1].number, play.dials["batteries"]) == (1, 1)
    play.hold("red 1, blue 1").do("Equip or trade", "blue 1", BRUSH + "Scrub", "Done")
    assert play.do("Melee attack").played("roll")[-1].number == 3


def test_19_the_toothbrush_breaks_and_the_mothball_defeats():
    play = foraging(19).hold("red 1").dice(-1).do("Melee attack")
    assert (play.pile("broken"), play.held("Floss"), play.foes) == (["toothbrush"], ["mothball"], ["silverfish"])
    assert (play.do("Bowl the mothball").foes, play.held("Floss")) == ([], [])


def test_20_each_player_gets_their_own_default_status():
    game = dreaming(20).do("Mingle")
    assert (held(game.ann), held(game.bob)) == (["jitters"], [])
    assert held(game.do("Step outside").ann) == []
    assert (held(game.fill_track(4).end_turn().ann), held(game.bob)) == (["jitters"], ["miles_away"])


def test_21_the_decks_grow_with_the_discovery():
    play = foraging(21).do("Stamp", "Stamp")
    assert (play.foes, {event.key for event in play.played("encounter")}) == (["woodlouse"], {"stragglers"})
    assert (play.do("Dig", "Stamp").foes, play.played("encounter")[-1].key) == (["woodlouse", "centipede"], "rush_hour")


def test_21_a_token_gives_two_food():
    play = foraging(21).go_to("eggshells").hold("yellow 3").do("Scavenge")
    assert play.dials["food"] == 7


def test_22_the_cress_is_harvested_after_every_game():
    play = foraging(22).do("Sow the flannel", "Call it a day", "End turn")
    assert play.dials["food"] == 5 + 3 - 4
    assert begun(play).do("Call it a day", "End turn").dials["food"] == 4 + 3 - 4


def test_22_the_teapot_raises_the_cap_for_good():
    assert foraging(22).do("Take in lodgers").dials["population"] == 8
    play = begun(foraging(22).do("Air the teapot", "Call it a day", "End turn"))
    assert play.do("Take in lodgers").dials["population"] == 10

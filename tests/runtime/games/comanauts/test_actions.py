"""The Actions step."""

import pytest

from tests.runtime.games.comanauts.harness import CORRIDOR, at, held, seat

TEST = 'on action "Try"\n  test smarts 4\n    pass: > Passed.\n    fail: > Failed.'
SEARCHED = CORRIDOR.replace("start", "start, search")


def test_c7_1_focus_swaps_two_dice_for_one_of_the_pool():
    game = seat(draw="white purple").move("yard", "purple").do("Focus")
    assert game.offered == ["purple"]
    game.do("purple", "1 red + 1 green")
    assert (sorted(game.ann.hand), sorted(game.state.discards)) == (["purple", "yellow"], ["green", "red", "white"])


def test_c7_2_the_two_just_spent_cant_be_taken_back():
    game = seat()
    assert "Focus" not in game.offered
    assert game.move("yard", "blue").do("Focus").offered == ["blue"]


def test_c7_3_any_one_die_crosses_one_dotted_border_unrolled():
    game = seat().do("Move")
    assert game.offered == ["yard"]
    assert game.do("yard").offered == ["red", "green", "yellow", "blue", "purple"]
    game.do("yellow")
    assert (at(game.ann), game.state.discards, game.played("roll")) == ("yard", ["yellow"], [])


@pytest.mark.parametrize("color", ["red", "green", "yellow", "blue"])
def test_c7_3_a_colored_border_takes_its_color_or_purple(color):
    assert seat(map=f"{CORRIDOR}    border hall yard: {color}").do("Move", "yard").offered == [color, "purple"]


@pytest.mark.parametrize(("border", "dice"), [("open", ["green", "purple"]), ("red", ["red", "purple"])])
def test_c7_4_an_enemy_turns_dotted_borders_green(border, dice):
    game = seat(map=f"{CORRIDOR}    border hall yard: {border}", start="encounter 1 rat\nmove rat to hall")
    assert game.do("Move", "yard").offered == dice


def test_c7_5_one_die_is_stored_unrolled_for_a_later_turn():
    game = seat(TEST).store("yellow")
    assert (game.ann.stored, game.played("roll"), "Reserve a die" in game.offered) == ("yellow", [], False)
    game.end_turn().end_turn("red red red green green").do("Try", "yellow (stored)")
    assert (game.times_read("Passed."), game.ann.stored) == (1, None)


def test_c7_6_a_passed_die_replaces_the_one_stored():
    game = seat(start="move bob to pit").do("Encourage: pass a die", "red")
    assert game.bob.stored == "red"
    game.do("Encourage: pass a die", "blue")
    assert (game.bob.stored, game.state.discards, len(game.ann.hand)) == ("blue", ["red"], 3)


def test_c7_7_a_die_carries_one_clarity_any_distance():
    game = seat(start="move bob to pit\ngain 1 clarity").do("Encourage: give clarity", "green")
    assert (game.ann.clarity, game.bob.clarity, game.state.discards) == (0, 1, ["green"])
    assert "Encourage: give clarity" not in game.offered


def test_c7_8_one_die_rearranges_and_trades_with_one_player_on_the_space():
    cards = 'item hat "Hat"\n  slot head\nitem map "Map"\n  slot hand'
    game = seat(cards=cards, ann="starts with rope, hat, map", start="move di to yard", players=4)
    game.do("Equip or trade", "red", "Take off Hat", "Give an item")
    assert game.offered == ["Bob", "Cy"]
    game.do("Cy", "Rope", "Equip it", "Give an item", "Map", "Equip it", "Take an item", "Rope", "Done")
    assert (held(game.ann, False), held(game.bob), held(game.state.heroes[2])) == (["hat", "rope"], [], ["map"])
    assert game.state.discards == ["red"]


@pytest.mark.parametrize(("face", "text"), [(3, "Failed."), (4, "Passed.")])
def test_c7_9_a_test_passes_at_its_difficulty(face, text):
    game = seat(TEST, roll=[face]).do("Try", "yellow")
    assert game.times_read(text) == game.times_read("Failed.") + game.times_read("Passed.") == 1


def test_c7_10_a_test_with_no_suitable_dice_fails():
    game = seat(TEST, draw="red red green green blue").do("Try")
    assert (game.times_read("Failed."), len(game.ann.hand)) == (1, 5)


def test_c7_10_between_turns_a_hand_is_drawn_for_the_test_alone():
    game = seat(start="test smarts 4\n  pass: > Passed.", draw="yellow yellow threat child white")
    assert game.offered == ["yellow", "2 yellow", "Don't roll"]
    game.do("yellow")
    assert (game.times_read("Passed."), game.state.discards, game.state.threat) == (1, ["yellow"], [])
    assert (len(game.ann.hand), game.state.signs) == (5, [])


def test_c7_10_a_test_has_one_attempt_unless_told():
    assert "Try" not in seat(TEST, roll=[1]).do("Try", "yellow").offered
    assert "Try" in seat(TEST.replace('"Try"', '"Try" repeat'), roll=[1]).do("Try", "yellow").offered


def test_c7_11_everyone_adds_to_a_group_task_from_anywhere_without_bonuses():
    game = seat('on task haul strength 8 "Haul": > Hauled.', ann="bonus +3 strength", start="move bob to pit")
    game.rolls(5).do("Haul", "red").end_turn().rolls(2).do("Haul", "red")
    assert (game.view()["tasks"][0]["total"], game.times_read("Hauled.")) == (7, 0)
    assert game.rolls(1).do("Haul").times_read("Hauled.") == 1


def test_c7_11_a_task_may_be_tied_to_a_space():
    game = seat('on task haul strength 8 "Haul" at yard: > Hauled.')
    assert "Haul" not in game.offered and "Haul" in game.move("yard", "blue").offered


def test_c7_12_a_tasks_dice_stay_on_it_until_it_is_done():
    game = seat('on task haul strength 8 "Haul": > Hauled.').do("Haul", "red")
    assert game.state.discards == []
    assert game.do("Haul").state.discards == ["red", "purple"]


def test_c7_12_opening_a_task_abandons_the_other():
    page = 'on task haul strength 8 "Haul": > A.\non task lift agility 8 "Lift": > B.\non action "Swap": open task lift'
    game = seat(page).do("Haul", "red").do("Swap")
    assert ([task["title"] for task in game.view()["tasks"]], game.state.discards) == (["Lift"], ["red"])


@pytest.mark.parametrize(("face", "left"), [(3, 1), (4, 0)])
def test_c7_13_melee_is_red_against_defense_on_the_same_space(face, left):
    game = seat(start="encounter 1 rat\nmove rat to yard")
    assert "Melee attack" not in game.offered
    game.move("yard", "blue").do("Melee attack")
    assert game.offered == ["red", "purple", "1 red + 1 purple"]
    assert len(game.rolls(face).do("red").foes) == left


@pytest.mark.parametrize(
    ("weapon", "space", "in_range"),
    [("", "hall", True), ("", "yard", True), ("", "lane", False), ("bow", "lane", True), ("bow", "pit", False)],
)
def test_c7_14_ranged_reaches_one_space_or_a_weapons_range(weapon, space, in_range):
    card = f"starts with {weapon}" if weapon else ""
    game = seat(cards="item bow\n  slot hand\n  range 2", ann=card, start=f"encounter 1 rat\nmove rat to {space}")
    assert ("Ranged attack" in game.offered) == in_range


def test_c7_14_ranged_is_green_against_defense():
    game = seat(start="encounter 1 rat\nmove rat to yard", draw="green green", roll=(3, 4))
    assert len(game.do("Ranged attack", "green").foes) == 1
    assert game.do("Ranged attack", "green").foes == []


def test_c7_15_a_search_of_four_takes_one_token_and_one_item():
    start = "place search at hall"
    game = seat("search: rope, lamp", 'item lamp "Lamp"', map=SEARCHED, start=start, draw="yellow yellow", roll=(3, 4))
    assert game.do("Search", "yellow").tokens("search") == ["hall", "hall"]
    assert game.do("Search", "yellow").offered == ["Rope", "Lamp"]
    game.do("Lamp", "Equip it")
    assert (game.tokens("search"), held(game.ann)) == (["hall"], ["lamp"])


def test_c7_15_a_search_needs_a_token_on_the_space():
    assert "Search" not in seat("search: rope", map=SEARCHED).move("yard", "red").offered

"""The steps of a turn, and rolls."""

from collections import Counter

import pytest

from tests.runtime.games.comanauts.harness import CORRIDOR, at, map_page, seat

TRY = 'on action "Try" repeat\n  test strength 30\n    fail: > Failed.'
HERE = CORRIDOR.replace("start", "start, enemies").replace("pit: enemies", "pit")


def total(game):
    return game.played("roll")[-1].number


def test_c5_1_the_steps_come_in_order():
    page = "on inner child at pit: > Hello.\non threat: > Trouble."
    game = seat(page, start="add 3 threat", draw="child threat white").move("yard").end_turn()
    told = [event.what for event in game.log if event.type == "played"]
    told = told[told.index("turn") :]
    assert told[:10] == ["turn", "draw", "clarity", "threat", "child", "sign", "child", "move", "threat", "turn"]


def test_c5_2_five_dice_are_drawn_and_the_pool_waits_for_an_empty_bag():
    game = seat().end_turn()
    assert (len(game.bob.hand), len(game.state.discards), game.view()["bag"]) == (5, 5, 28)


def test_c5_3_with_too_few_dice_the_turn_goes_on():
    header = "setting attribute_dice 1\nsetting clarity_dice 0\nsetting threat_dice 0\nsetting suspicious_dice 0"
    game = seat(header=header + "\nsetting dice_drawn 9")
    assert (len(game.ann.hand), game.view()["bag"], game.topic) == (5, 0, "action")


def test_c5_4_white_dice_go_singly_or_in_groups_and_are_discarded():
    game = seat(header="setting starting_clarity 4", draw="white white white", roll=(1, 2, 4))
    assert game.offered == ["One", "2 together", "3 together"]
    game.do("2 together")
    assert [event.number for event in game.played("clarity")] == [0, 1]
    assert (game.ann.clarity, game.state.discards) == (5, ["white"] * 3)


def test_c5_4_nobody_is_asked_while_one_die_cant_miss():
    game = seat(draw="white white white white", roll=(1, 1))
    assert (game.ann.clarity, game.offered) == (2, ["One", "2 together"])
    assert [type(event.number) for event in game.played("clarity")] == [int, int]


def test_c5_4_clarity_has_no_cap():
    game = seat(start="gain 29 clarity", draw="white white white white white").do("5 together")
    assert game.ann.clarity == 30
    assert seat(start="gain 150 clarity").ann.clarity == 150


@pytest.mark.parametrize(("card", "track"), [("", ["threat"]), ("suspicious in dream", ["threat", "suspicious"])])
def test_c5_5_suspicious_dice_count_only_for_a_suspicious_avatar(card, track):
    game = seat(ann=card, draw="threat suspicious")
    assert (game.state.threat, game.state.discards) == (track, [])
    assert game.end_turn("suspicious").state.threat == track
    assert game.secrets.bag.count("suspicious") == 3 - len(track)


def after_two_fall(start="encounter 3 rat", **parts):
    return seat(map=HERE, start=start, draw="red red", **parts).melee().melee()


@pytest.mark.parametrize(("draw", "enemies"), [("threat", 1), ("threat threat", 2)])
def test_c5_6_c5_7_a_hostile_must_return_when_dice_outnumber_enemies(draw, enemies):
    game = after_two_fall().end_turn(draw)
    assert (len(game.foes), game.topic) == (enemies, "action")


def test_c5_6_none_returns_while_it_is_safe():
    game = after_two_fall("encounter 2 rat").end_turn("threat threat")
    assert game.foes == []


def test_c5_6_demons_and_removed_hostiles_never_return():
    cards = "demon imp\n  defense 1\nenemy moth"
    game = seat('on action "Shoo": remove rat', cards, map=HERE, start="encounter demon imp with 1 rat, 1 moth")
    game.melee(target="imp").do("Shoo").end_turn("threat threat threat")
    assert [foe.card for foe in game.foes] == ["moth"]


def test_c5_7_only_those_defeated_on_this_page_return():
    annex = map_page("annex", "on turn start once: encounter 1 rat")
    game = after_two_fall(page='on action "Go": turn to annex', cards=annex).do("Go").end_turn("threat threat threat")
    assert (game.page, len(game.foes)) == ("annex", 1)


def test_c5_8_one_returns_a_turn_on_an_enemy_start():
    page = 'on action "More": gain 1 dice'
    game = seat(page, start="encounter 3 rat\nmove enemies to hall", draw="red red").melee().melee()
    game.end_turn("threat threat threat threat").draws("threat").do("More")
    assert (len(game.state.threat), sorted(at(*game.foes))) == (5, ["hall", "pit"])


def test_c5_8_rebagged_dice_are_not_replaced():
    assert len(seat(draw="suspicious suspicious").ann.hand) == 3


def test_c5_9_the_child_die_is_parked_a_sign_is_revealed_and_the_child_appears():
    view = seat("on inner child at lane: > Hello.", draw="child", roll=[4]).view()
    assert (view["child_die"], len(view["signs"]), view["child"]) == (4, 1, "room.lane")
    view = seat(draw="child", roll=[2]).view()
    assert (view["child_die"], len(view["signs"]), view["child"]) == (2, 1, None)


def test_c5_10_it_stays_parked_until_the_page_changes():
    page = 'on action "Look" if inner child die is 4: turn to annex'
    game = seat(page, map_page("annex"), start="add 4 threat", draw="child", roll=[4]).end_turn()
    assert game.state.threat == [] and "inner child" not in game.secrets.bag
    game.do("Look").end_turn()
    assert game.view()["child_die"] == 0 and "inner child" in game.secrets.bag


def test_c5_11_actions_go_on_while_dice_last():
    game = seat()
    for space in ("yard", "lane", "pit", "lane", "yard"):
        game.move(space)
    assert game.offered == ["End turn"]


def test_c5_11_what_is_neither_spent_nor_stored_is_discarded():
    game = seat().store("blue").end_turn()
    assert (game.ann.hand, game.ann.stored) == ([], "blue")
    assert Counter(game.state.discards) == Counter(["red", "green", "yellow", "purple"])


@pytest.mark.parametrize(("dice", "acts"), [(1, 0), (2, 2), (3, 2)])
def test_c5_12_enemies_act_once_the_dice_match_them(dice, acts):
    assert len(seat(start=f"encounter 2 rat\nadd {dice} threat").end_turn().played("act")) == acts


def test_c5_12_the_threat_entry_waits_while_it_is_hostile():
    game = seat("on threat: > Trouble.", start="encounter 5 rat\nadd 4 threat").end_turn()
    assert (game.times_read("Trouble."), len(game.state.threat)) == (0, 4)


def test_c5_13_four_dice_bring_the_threat_entry_and_its_enemies_act_at_once():
    game = seat("on threat: encounter 5 rat", start="add 3 threat").end_turn("threat")
    assert game.foes == []
    game.end_turn()
    assert len(game.played("act")) == 5
    assert (game.state.threat, game.state.discards, game.view()["bag"]) == ([], [], 33)


def test_c5_13_the_track_is_cleared_even_with_no_entry():
    game = seat(start="add 4 threat").end_turn()
    assert (game.state.threat, game.state.discards) == ([], [])


def test_c6_1_one_color_and_purple_are_summed_and_discarded():
    game = seat(TRY, draw="red red purple green blue").do("Try")
    assert game.offered == ["red", "2 red", "purple", "1 red + 1 purple", "2 red + 1 purple", "Don't roll"]
    game.rolls(1, 2, 5).do("2 red + 1 purple")
    assert (total(game), game.state.discards, game.ann.hand) == (8, ["red", "red", "purple"], ["green", "blue"])


def test_c6_2_purple_gets_only_its_own_bonus():
    assert total(seat(TRY, ann="bonus +2 strength", roll=[3]).do("Try", "purple")) == 3
    assert total(seat(TRY, ann="bonus +2 strength\nbonus +1 purple", roll=[3]).do("Try", "purple")) == 4


def test_c6_3_a_color_bonus_is_for_each_die_and_a_melee_bonus_only_for_melee():
    card = "bonus +1 strength\nbonus +5 agility\nbonus +10 melee\nbonus +20 ranged\nbonus +40 defense"
    assert total(seat(TRY, ann=card, draw="red red", roll=(1, 1)).do("Try", "2 red")) == 4
    assert total(seat(map=HERE, start="encounter 1 rat", ann=card).melee("red", 1)) == 12


def test_c6_3_a_bonus_is_added_to_the_rerolled_face():
    game = seat(TRY, ann="bonus +1 strength", start="gain 1 clarity", roll=(1, 4)).do("Try", "red", "Reroll the 1")
    assert total(game) == 5


def test_c6_4_a_roll_bonus_counts_once_and_needs_a_colored_die():
    def attack(dice, *faces):
        game = seat(map=HERE, start="encounter 1 rat", ann="bonus +2 melee", draw="red red purple purple")
        return total(game.melee(dice, *faces))

    assert (attack("2 red", 1, 1), attack("2 purple", 1, 1), attack("1 red + 1 purple", 1, 1)) == (4, 2, 4)


def test_c6_5_each_clarity_rerolls_one_die():
    game = seat(TRY, start="gain 2 clarity", draw="red red", roll=(1, 2, 3, 5)).do("Try", "2 red")
    game.do("Reroll the 1", "Reroll the 3")
    assert [event.number for event in game.played("roll")] == [3, 5, 7]
    assert (game.ann.clarity, game.topic) == (0, "action")


def test_c6_6_an_ability_costs_clarity_in_its_own_actions_step():
    game = seat(ann='on action "Shine" costs 3 clarity: > Shone.', start="everyone gains 5 clarity")
    assert "Shine" not in game.end_turn().offered
    game.end_turn().do("Shine")
    assert (game.ann.clarity, game.bob.clarity, game.times_read("Shone.")) == (2, 5, 1)
    assert "Shine" not in game.offered


def test_c6_6_one_with_a_timing_is_offered_then():
    game = seat(ann="on move bob costs 3 clarity: > Shone.", start="gain 3 clarity").end_turn().move("yard")
    assert (game.topic, game.question.seat) == ("optional", 0)
    assert (game.do("Yes").ann.clarity, game.times_read("Shone.")) == (0, 1)


def test_c5_8_the_players_say_where_a_hostile_returns():
    map = "| a b c\nspace a hall: start\nspace b yard: enemies\nspace c pit: enemies"
    game = seat(start="encounter 2 rat\npick one from rat at pit: move one to hall", map=map).melee()
    game.end_turn("threat threat")
    assert (game.topic, game.offered) == ("enemy_start", ["pit", "yard"])
    assert at(*game.do("yard").foes) == ["yard", "yard"]


def test_c9_9_threat_that_is_added_in_the_enemy_turn_outlasts_it_and_no_enemy_rolls_it():
    rat = 'enemy rat\n  copies 2\n  defense 4\n  action 1..6 "Squeal": speed 0\n    on act: add 1 threat'
    game = seat(cards=rat, start="encounter 2 rat\nadd 2 threat").end_turn()
    assert (len(game.played("act")), len(game.state.threat)) == (2, 2)


def test_c5_13_threat_that_the_threat_entry_adds_outlasts_it():
    assert seat("on threat: add 1 threat", start="add 4 threat").end_turn().state.threat == ["threat"]

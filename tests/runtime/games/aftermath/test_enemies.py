"""Encounters, the Hunt and the enemy turn."""

from collections import Counter

import pytest

from tests.runtime.games.aftermath.harness import LANE, ONE_ROOM, actions, ash, card, enemy, seated
from tests.runtime.table.vocabulary import exercises

OX, CAT = enemy("ox", "copies 4", life=2), enemy("cat", "boss", "tags vermin")
ROACH = enemy("roach", "swarm", "loot scrap", action="speed 1")
TWO_LAIRS = LANE.replace("lawn", "lawn: enemies")


def slots(play):
    return [(foe["slot"], foe["card"]) for foe in play.view["foes"]]


def hunted_by(force, page, **parts):
    """Back in the yard, having fled from these."""
    play = seated(page + actions(Meet=f"encounter {force}"), **parts)
    return play.do("Meet", "Go on").next_turn().do("Go back").next_turn()


@exercises("effect encounter", "force named")
def test_a8_1_enemies_take_the_next_slots_and_spread_over_the_starts():
    play = seated(actions(More="encounter 3 ox"), start="encounter safe rat", map=TWO_LAIRS, cards=OX)
    assert not play.view["hostile"]
    assert slots(play.do("More")) == [(0, "rat"), (1, "ox"), (2, "ox"), (3, "ox")]
    assert Counter(foe["space"] for foe in play.view["foes"]) == {"yard.lawn": 2, "yard.hedge": 2}
    assert play.view["hostile"]


def test_a8_1_their_cards_are_shuffled():
    orders = {tuple(seated(start="encounter ox, rat", cards=OX, rigged=False, seed=n).foes) for n in range(8)}
    assert orders == {("ox", "rat"), ("rat", "ox")}


def test_a8_1_safe_enemies_never_act():
    play = seated(start="encounter safe rat").threat(3, 3, 2, 2).next_turn()
    assert (play["Rat"]["space"], play.played("act")) == ("yard.hedge", [])


@exercises("property copies")
@pytest.mark.parametrize(("count", "hunt"), [(2, 2), (3, 1), (5, 0)])
def test_a8_2_a8_9_cards_come_from_the_supply_then_the_hunt_and_then_not_at_all(count, hunt):
    play = hunted_by("2 ox", actions(More=f"encounter {count} ox"), cards=OX).do("More")
    assert (len(play.foes), len(play.view["hunt"])) == (min(count, 4), hunt)


def test_a8_2_a8_4_a_card_that_finds_no_slot_stays_in_the_hunt():
    play = hunted_by("4 ox", actions(More="encounter 5 rat\nencounter ox"), cards=OX).do("More")
    assert len(play.view["hunt"]) == 4


@exercises("force random")
def test_a8_3_a_random_encounter_draws_from_a_type_but_never_a_boss():
    cards = OX + CAT + enemy("rat", "tags vermin") + enemy("vole", "tags vermin")
    assert sorted(seated(start="encounter 4 random vermin", cards=cards).foes) == ["rat", "vole"]
    drawn = {seated(start="encounter random vermin", cards=cards, rigged=False, seed=n).foes[0] for n in range(8)}
    assert drawn == {"rat", "vole"}


@exercises("effect encounter card", "declaration encounter")
def test_a8_3_a8_9_an_encounter_card_is_resolved_and_discarded_and_its_deck_reshuffles():
    cards = card("encounter calm", "> Quiet.", "setup: encounter safe rat") + card(
        "encounter storm", "setup: encounter ox"
    )
    play = seated(actions(Draw="encounter card"), cards=cards + OX).do("Draw")
    assert (play.foes, play.view["hostile"], play.view["encounter_discards"]) == (["rat"], False, ["calm"])
    assert "Quiet." in play.text
    assert (play.do("Draw").foes, play.view["hostile"]) == (["rat", "ox"], True)
    assert (play.do("Draw").foes, play.view["encounter_discards"]) == (["rat", "ox", "rat"], ["calm"])


@exercises("property boss")
def test_a8_4_a8_7_example_8_a_boss_replaces_the_last_of_five_and_has_a_life_for_each_character():
    page = actions(Boss="encounter cat", Hurt="cat takes 1 wound")
    play = seated(page, start="encounter 7 rat", cards=CAT, players=3)
    assert play.foes == ["rat"] * 5
    assert slots(play.do("Boss"))[3:] == [(3, "rat"), (4, "cat")]
    assert "cat" in play.do("Hurt", "Hurt").foes
    assert "cat" not in play.do("Hurt").foes


@exercises("setting enemy_slots")
def test_a_book_sets_the_number_of_slots():
    assert len(seated(start="encounter 7 rat", header="setting enemy_slots 6").foes) == 6


@exercises("property swarm")
def test_a8_5_a_swarm_shares_one_card_which_leaves_with_its_last_token():
    play = seated(start="encounter 2 roach\nencounter ox, roach", map=ONE_ROOM, cards=ROACH + OX)
    assert slots(play) == [(0, "roach")] * 3 + [(1, "ox")]
    assert (slots(play.slay().slay()), play.dials["scrap"]) == ([(0, "roach"), (1, "ox")], 5)
    assert (slots(play.slay()), play.dials["scrap"]) == ([(0, "ox")], 6)


def test_a8_5_one_threat_card_moves_the_whole_swarm():
    play = seated(start="encounter 3 roach", cards=ROACH).threat(1).next_turn()
    assert [foe["space"] for foe in play.view["foes"]] == ["yard.lawn"] * 3


@exercises("effect encounter hunt")
def test_a4_7_a8_6_example_7_the_hunt_fills_the_slots_that_are_left():
    play = hunted_by("3 ox", actions(Hunt="encounter safe 4 rat\nencounter the hunt"), cards=OX)
    assert len(play.view["hunt"]) == 3
    assert (play.do("Hunt").foes, len(play.view["hunt"]), play.view["hostile"]) == (["rat"] * 4 + ["ox"], 2, True)


@pytest.mark.parametrize(("start", "hostile"), [("", False), ("encounter safe rat", True)])
def test_a8_6_an_empty_hunt_is_hostile_only_if_an_enemy_is_present(start, hostile):
    assert seated(actions(Hunt="encounter the hunt"), start=start).do("Hunt").view["hostile"] == hostile


def test_a8_6_the_hunt_gives_no_loot():
    play = hunted_by("vole", actions(Hunt="encounter the hunt"), cards=enemy("vole", "loot food"), map=ONE_ROOM)
    assert (play.do("Hunt").slay().foes, play.dials["food"]) == ([], 5)


def test_a8_7_a8_9_an_enemy_falls_at_its_life_and_the_cards_below_shift_up_but_not_the_threat():
    play = seated(start="encounter ox, rat", map=ONE_ROOM, cards=OX).threat(3)
    assert slots(play.slay("Ox")) == [(0, "ox"), (1, "rat")]
    assert (slots(play.slay("Ox")), play.view["threat"]) == ([(0, "rat")], ["black 3"])


@exercises("property loot")
def test_a8_8_an_encounters_loot_comes_with_its_own_last_enemy_and_peace_with_the_last_of_all():
    play = seated(start="encounter 2 rat\n  loot food, scrap\nencounter ox", map=ONE_ROOM, cards=OX)
    assert play.slay().dials["food"] == 5
    assert (play.slay().dials["food"], play.dials["scrap"], play.view["hostile"]) == (6, 6, True)
    assert (play.slay().slay().dials["food"], play.view["hostile"]) == (6, False)


def test_a8_8_an_encounter_cards_loot():
    play = seated(
        start="encounter card", map=ONE_ROOM, cards=card("encounter raid", "loot food", "setup: encounter rat")
    )
    assert play.slay().dials["food"] == 6


def test_a8_9_an_item_that_is_not_there_is_skipped():
    play = seated(start="gain 2 random_item\ngain pin", cards=card("item pin", "slot stash"))
    assert (play.pile("stores"), play.asked) == (["pin"], "action")


@exercises("property action")
def test_a5_7_a9_1_a9_2_a9_6_example_6_each_enemy_acts_once_on_the_card_in_its_slot():
    play = seated(start="encounter 2 rat").hold("").put("Birch", "yard.path").threat(3, 1, 2).next_turn()
    assert [(event.text.split(" acts")[0], event.number) for event in play.played("act")] == [
        ("Rat 1", 3),
        ("Rat 2", 1),
    ]
    assert (play["Rat 1"]["space"], play["Rat 2"]["space"], play["Birch"]["wounds"]) == ("yard.path", "yard.lawn", 1)
    assert play.view["threat"] == []


def after_its_turn(action, map=LANE, ash_at="gate", birch_at="gate"):
    play = seated(start="encounter ox", map=map, cards=enemy("ox", action=action))
    return play.put("Ash", f"yard.{ash_at}").put("Birch", f"yard.{birch_at}").hold("").threat(1).do("End turn")


@pytest.mark.parametrize(
    ("speed", "birch", "ends"), [(2, "gate", "path"), (3, "lawn", "lawn"), (3, "hedge", "hedge"), (0, "gate", "hedge")]
)
def test_a9_3_it_closes_on_the_nearest_and_colors_do_not_slow_it(speed, birch, ends):
    play = after_its_turn(f"speed {speed}", f"{LANE}    border lawn hedge: red", birch_at=birch)
    assert play["Ox"]["space"] == f"yard.{ends}"


def test_a9_3_the_nearest_is_by_steps_and_players_break_ties():
    ring = (
        "| a d b\n| c c e\nspace a gate: start\nspace d hedge: enemies\nspace b east\nspace c south\nspace e corner\n"
    )
    play = after_its_turn("speed 1", ring, birch_at="east")
    assert (play.offered, play.engine.question.seat) == (["gate", "east"], None)
    assert play.do("east")["Ox"]["space"] == "yard.east"
    assert after_its_turn("speed 1", ring + "border gate hedge: gap", birch_at="east")["Ox"]["space"] == "yard.east"


@pytest.mark.parametrize(
    ("reach", "border", "wounds"), [(3, "open", [0, 1]), (1, "open", [0, 0]), (3, "wall", [0, 0]), (3, "gap", [0, 1])]
)
def test_a9_4_it_attacks_the_closest_in_range_and_sight(reach, border, wounds):
    play = after_its_turn(
        f"speed 0, range {reach}, strength 3", f"{LANE}    border lawn hedge: {border}", birch_at="path"
    )
    assert [hero["wounds"] for hero in play.view["heroes"]] == wounds


def test_a9_4_players_break_ties():
    play = after_its_turn("speed 0, range 3, strength 3")
    assert play.offered == ["Ash", "Birch"]
    assert [hero["wounds"] for hero in play.do("Birch").view["heroes"]] == [0, 1]


@pytest.mark.parametrize(
    ("answer", "black", "wounds"),
    [("blue 2", 0, 0), ("blue 2", 1, 1), ("yellow 3", 0, 1), ("white 1", 0, 1), ("Play no card", 0, 1)],
)
@pytest.mark.parametrize("attacker", ["entry", "enemy"])
def test_a9_5_a9_6_a9_7_a_defense_is_opposed_and_has_its_opening_cards_bonus(attacker, answer, black, wounds):
    cards = ash("bonus +2 resistance") + enemy("ox", action="speed 0, range 0, strength 4")
    play = seated(
        actions(Trap="attack ash strength 4"), start="encounter ox\nmove birch to path", map=ONE_ROOM, cards=cards
    )
    play.hold("blue 2, yellow 3, white 1").threat(1).dice(0, black).do("Trap" if attacker == "entry" else "End turn")
    assert play.do(answer)["Ash"]["wounds"] == wounds


def test_a9_6_each_threat_card_is_discarded_once_its_enemy_has_acted():
    play = seated(start="encounter 2 rat\nmove birch to path", map=ONE_ROOM).threat(1, 2, 3).do("End turn")
    assert (play.asked, play.view["threat"], play.view["discards"]) == ("open", ["black 2", "black 3"], ["black 1"])


def test_a9_7_an_enemy_with_no_threat_card_does_not_act():
    play = seated("on act: encounter ox", start="encounter rat", cards=OX).threat(1).next_turn()
    assert (play.foes, [event.key for event in play.played("act")]) == (["rat", "ox"], ["rat"])


def test_a9_7_an_enemy_with_no_way_to_anyone_stays():
    assert after_its_turn("speed 3", f"{LANE}    border gate path: gap")["Ox"]["space"] == "yard.hedge"


def test_a_toxic_action_deals_a_toxic_wound():
    birch = after_its_turn("speed 3, range 0, strength 3, toxic", birch_at="path")["Birch"]
    assert (birch["wounds"], birch["toxic"]) == (0, 1)


def test_a9_6_threat_that_is_added_in_the_enemy_turn_outlasts_it():
    play = seated(start="encounter crier", cards=enemy("crier", "on act: add 2 threat")).threat(1, 2, 3).next_turn()
    assert (len(play.played("act")), len(play.view["threat"])) == (1, 2)


def test_a5_8_threat_that_the_threat_entry_adds_outlasts_it():
    assert len(seated("on threat\n  add -1 threat\n  add 1 threat").threat(1, 1, 2, 2).next_turn().view["threat"]) == 1

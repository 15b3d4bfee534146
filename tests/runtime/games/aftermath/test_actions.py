"""What a character can do on its turn."""

import pytest

from tests.runtime.games.aftermath.harness import LANE, ONE_ROOM, actions, ash, card, enemy, seated
from tests.runtime.table.vocabulary import exercises

GREEN = f"{LANE}    border path lawn: green"
PANTRY = LANE.replace("start", "start, scavenge")
WET = card("status wet", "negative", "copies 4", "removal resistance 4")


def test_a7_1_a7_2_example_3_a_move():
    play = seated(map=GREEN).hold("green 1, green 2").do("Move", "hedge")
    assert (play["Ash"]["space"], play["Ash"]["hand"]) == ("yard.hedge", [])
    assert seated(map=GREEN).hold("green 1, red 2").do("Move").offered == ["path"]
    assert seated(map=GREEN).hold("green 3, red 2").do("Move", "hedge")["Ash"]["hand"] == ["red 2"]
    assert seated(map=GREEN).hold("green 2, red 2").do("Move").offered == ["path", "lawn"]


@exercises("setting colored_border_cost")
def test_a_book_sets_the_cost_of_a_colored_border():
    play = seated(map=GREEN, header="setting colored_border_cost 2")
    assert play.hold("white 3").do("Move").offered == ["path", "lawn"]


def test_a7_1_enemies_do_not_obstruct():
    play = seated(start="encounter 2 rat").put("Rat 1", "yard.path").put("Rat 2", "yard.gate")
    assert play.go_to("hedge", "red 3")["Ash"]["space"] == "yard.hedge"


@pytest.mark.parametrize("entry", ["reach", "objective"])
def test_a7_3_an_entry_ends_the_move_and_the_points_left_are_lost(entry):
    play = seated(f"on {entry} path: raise food").hold("red 3").do("Move")
    assert play.offered == ["path"]
    assert "Move" not in play.do("path").offered
    assert play.go_to("gate").go_to("hedge")["Ash"]["space"] == "yard.hedge"


@exercises("property communicate")
def test_a7_4_a7_5_communicating_removes_the_enemy_and_the_bottom_threat_and_raises_population():
    play = seated(start="encounter safe 2 rat", map=ONE_ROOM).threat(1, 2).hold("yellow 3").dice(2, 1)
    play.do("Communicate with Rat 1")
    assert (play.foes, play.view["threat"], play.dials["population"]) == (["rat"], ["black 1"], 9)
    assert not play.view["hostile"]


def test_a7_4_it_is_opposed_and_failure_turns_the_situation_hostile():
    play = seated(start="encounter safe rat", map=ONE_ROOM).hold("yellow 3").dice(2, 2).do("Communicate with Rat")
    assert (play.foes, play.view["hostile"], play.dials["population"]) == (["rat"], True, 8)


@pytest.mark.parametrize(
    ("start", "map", "hand"),
    [
        ("encounter rat", ONE_ROOM, "yellow 3"),
        ("encounter safe rat", LANE, "yellow 3"),
        ("encounter safe rat", ONE_ROOM, "red 3"),
        ("encounter safe ox", ONE_ROOM, "yellow 3"),
    ],
    ids=["hostile", "far", "no instinct", "no value"],
)
def test_a7_4_a7_5_when_nobody_can_be_addressed(start, map, hand):
    play = seated(start=start, map=map, cards=enemy("ox")).hold(hand)
    assert not any(label.startswith("Communicate") for label in play.offered)


@exercises("property prizes")
def test_a7_5_a7_6_a7_7_scavenging_tests_instinct_and_failure_leaves_the_token():
    play = seated(
        actions(More="place scavenge at gate"), map=PANTRY, header="prizes: scrap\nsetting scavenge_tokens_each 1"
    )
    assert "Scavenge" not in play.hold("red 3").offered
    assert (play.hold("yellow 2").do("Scavenge").pile("tokens"), play.dials["scrap"]) == (["scavenge"], 5)
    assert (play.hold("yellow 3").do("Scavenge").pile("tokens"), play.dials["scrap"]) == ([], 6)
    assert [token["difficulty"] for token in play.do("More").view["tokens"]] == [4]


def test_a7_6_only_on_the_tokens_space():
    assert "Scavenge" not in seated(map=PANTRY).hold("yellow 3").put("Ash", "yard.path").offered


def test_a7_7_the_prizes():
    cards = card("item pin", "slot stash", "repair 1") + card("item cap", "slot head", "repair 1")
    play = seated(start="place 6 scavenge at gate", cards=cards)
    for _ in range(6):
        play.hold("yellow 3").do("Scavenge")
    assert [play.dials[dial] for dial in ("food", "scrap", "morale", "batteries")] == [6, 6, 6, 1]
    assert (play.pile("stores"), play.pile("broken")) == (["pin"], ["cap"])


@exercises("property removal", "declaration status")
@pytest.mark.parametrize(("value", "left"), [(1, ["wet"]), (2, [])])
def test_a7_8_example_11_companions_make_recovery_easier(value, left):
    play = seated(start="ash becomes wet\nmove dock to path", cards=WET, players=4).hold(f"blue {value}")
    assert play.option("Recover from Wet").number == 2
    assert play.do("Recover from Wet").held("Ash") == left


def test_a7_8_only_from_ones_own_status():
    assert "Recover from Wet" not in seated(start="birch becomes wet", cards=WET).hold("blue 3").offered


@exercises("declaration ability", "property cost", "property starts with")
def test_a7_9_an_ability_is_paid_for_in_white_and_the_excess_is_lost():
    cards = card("ability feast", "cost 4", 'on action "Feast": raise food') + ash("starts with feast")
    play = seated(cards=cards)
    assert "Feast" not in play.hold("white 3, red 3").offered
    play.hold("white 3, white 2, red 3").do("Feast")
    assert (play.dials["food"], play["Ash"]["hand"], "Feast" in play.offered) == (6, ["red 3"], False)
    assert "Feast" not in play.next_turn().hold("white 3, white 3").offered


def test_a7_10_encouraging_gives_a_card_to_someone_with_at_most_two():
    play = seated().hold("blue 1, blue 2", "Birch").hold("red 1, red 2").do("Encourage", "red 2")
    assert (play["Ash"]["hand"], play["Birch"]["hand"]) == (["red 1"], ["blue 1", "blue 2", "red 2"])
    assert "Encourage" not in play.offered


def test_a7_11_one_card_pays_for_rearranging_and_trading_on_the_same_space():
    cards = card("item cap", "slot head") + card("item pin", "slot paw") + ash("starts with cap, pin")
    play = seated(cards=cards, players=3, start="move cedar to path").hold("red 1")
    play.do("Equip or trade", "Take off Cap", "Give an item", "Pin")
    assert (play.engine.question.seat, play.offered) == (1, ["Equip it", "Put it in the backpack"])
    play.do("Equip it", "Done")
    assert (play.held("Ash", equipped=False), play.held("Birch", equipped=True)) == (["cap"], ["pin"])
    assert play["Ash"]["hand"] == []


def test_a7_11_an_item_can_be_taken_as_well_as_given():
    play = seated(cards=card("item cap", "slot head") + ash("starts with cap")).next_turn().hold("red 1")
    assert play.do("Equip or trade", "Take an item", "Equip Cap", "Done").held("Birch", equipped=True) == ["cap"]


@exercises("property range", "property defense", "property life", "declaration enemy")
@pytest.mark.parametrize(
    ("space", "weapon", "ways"),
    [("gate", "", "Melee Ranged"), ("path", "", "Ranged"), ("lawn", "", ""), ("lawn", "starts with sling", "Ranged")],
)
def test_a7_12_how_far_an_attack_reaches(space, weapon, ways):
    play = seated(start="encounter rat", cards=card("item sling", "slot paw", "range 2") + ash(weapon))
    play.put("Rat", f"yard.{space}").hold("white 1")
    assert [label.split()[0] for label in play.offered if label.endswith("attack")] == ways.split()


def test_a7_12_a_hit_deals_one_wound_however_high_the_total():
    play = seated(start="encounter ox", map=ONE_ROOM, cards=enemy("ox", life=3)).hold("red 3, red 3")
    assert play.option("Melee attack").piece == play["Ox"]["serial"]
    assert play.do("Melee attack", "Add red 3")["Ox"]["wounds"] == 1


@pytest.mark.parametrize(
    ("kind", "hand", "ways"),
    [("safe", "white 1", []), ("", "red 1", ["Melee attack"]), ("", "green 1", ["Ranged attack"])],
)
def test_a7_13_attacks_need_hostility_and_strength_or_agility(kind, hand, ways):
    play = seated(start=f"encounter {kind} rat", map=ONE_ROOM).hold(hand)
    assert [label for label in play.offered if label.endswith("attack")] == ways


def test_a7_13_a_ranged_attack_is_opposed():
    play = seated(start="encounter rat", map=ONE_ROOM)
    assert play.hold("green 3").dice(0, 1).do("Ranged attack").foes == ["rat"]
    assert play.hold("green 3").dice(0, 0).do("Ranged attack").foes == []

"""Defeat, statuses, items and nesting."""

import pytest

from tests.runtime.games.aftermath.harness import ONE_ROOM, actions, ash, card, enemy, seated
from tests.runtime.table.vocabulary import exercises

HURT = card("status badly_hurt", "negative", "copies 4")
WET = card("status wet", "negative", "copies 4", "bonus -1 life")
PACK = "Put it in the backpack"
LAMP = card("item lamp", "slot paw", "bonus +1 life", "powered 2\n  bonus +2 life") + ash("starts with lamp")


def test_a10_1_a10_2_a10_3_example_10_defeat_and_return():
    start = "birch takes 1 wound\nbirch takes 1 toxic wound\nmove ash to lawn"
    play = seated(actions(Hurt="birch takes 1 wound"), start=start, cards=HURT, values={"time": 4}).do("Hurt")
    assert (play["Birch"]["down"], play["Birch"]["space"], play.dials["time"]) == (True, None, 5)
    birch = play.next_turn()["Birch"]
    assert (birch["wounds"], birch["toxic"], birch["space"], play.held("Birch")) == (0, 0, "yard.lawn", ["badly_hurt"])


def test_a10_1_a10_2_the_defeated_lose_tokens_and_statuses_but_keep_hand_and_items():
    cards = WET + card("token seed") + card("item cap", "slot head") + ash("starts with cap")
    play = seated(actions(Fall="gain seed\nash becomes wet\nash takes 9 wounds"), cards=cards).hold("blue 1").do("Fall")
    assert (play.do("No").held("Ash"), play["Ash"]["hand"], play.view["active"]) == (["cap"], ["blue 1"], 1)


def test_a10_2_a10_3_while_hostile_they_miss_their_turns_until_the_next_page():
    play = seated(start="encounter rat\nbirch takes 3 wounds", cards=HURT).next_turn()
    assert (play.engine.question.seat, play["Birch"]["down"]) == (0, True)
    assert (play.do("Go on", "End turn")["Birch"]["space"], play.held("Birch")) == ("shed.sill", ["badly_hurt"])


@exercises("setting defeat_dial", "setting defeat_status")
def test_a_book_chooses_what_defeat_brings():
    header = "setting defeat_dial scrap\nsetting defeat_status wet"
    play = seated(start="birch takes 3 wounds", header=header, cards=HURT + WET).next_turn()
    assert (play.dials["scrap"], play.dials["time"], play.held("Birch")) == (6, 0, ["wet"])


def test_a10_1_life_that_drops_to_the_wounds_defeats_too():
    assert seated(start="birch takes 2 wounds\nbirch becomes wet", cards=WET)["Birch"]["down"]


def test_a10_4_a_status_applies_at_once_is_never_doubled_and_ends_by_its_own_clause():
    cards = card("status bold", "copies 4", "bonus +1 life", "removal strength 1")
    play = seated(start="ash becomes bold\nash becomes bold", cards=cards)
    assert (play.held("Ash"), play["Ash"]["life"]) == (["bold"], 5)
    assert play.hold("red 1").do("Recover from Bold")["Ash"]["life"] == 4


def carrying(*slots, header=""):
    """Ash gains an item for each slot, and has to decide on the first."""
    cards = "".join(card(f"item i{n}", f"slot {slot}", "bonus +1 life") for n, slot in enumerate(slots))
    return seated(start="\n".join(f"gain i{n}" for n in range(len(slots))), cards=cards, header=header)


@exercises("property slot", "declaration item")
@pytest.mark.parametrize("extra", ["head", "body", "paw", "accessory"])
def test_a10_5_there_are_five_slots_and_only_what_is_equipped_works(extra):
    play = carrying("head", "body", "paw", "paw", "accessory", extra).do(*["Equip it"] * 6)
    if extra == "paw":
        play.do("I2")
    assert (len(play.held("Ash", equipped=True)), len(play.held("Ash", equipped=False))) == (5, 1)
    assert play["Ash"]["life"] == 4 + 5


def test_a10_5_the_backpack_holds_two():
    play = carrying("head", "head", "head").do(PACK, PACK, PACK)
    assert play.offered == ["I0", "I1", "I2"]
    assert play.do("I1").held("Ash") == ["i0", "i2"]


@exercises("setting backpack_size")
def test_a_book_sets_the_size_of_the_backpack():
    assert carrying("head", header="setting backpack_size 0").do(PACK).held("Ash") == []


def test_a10_6_a_two_paw_item_fills_both_paws():
    play = carrying("paw", "paw", "paws").do("Equip it", "Equip it", "Equip it", "I0")
    assert play.held("Ash", equipped=True) == ["i2"]


def test_a10_6_a10_7_stash_items_and_improvements_go_to_the_colony_where_only_improvements_work():
    play = carrying("stash", "colony")
    assert (play.pile("stores"), play.held("Ash"), play["Birch"]["life"]) == (["i0", "i1"], [], 4)


@exercises("property repair")
def test_a10_7_a10_12_a_drawn_item_is_equipped_packed_handed_over_or_discarded_for_scrap():
    def drawn():
        cards = card("item cap", "slot head", "repair 3")
        return seated(start="move cedar to path\ngain random_item", cards=cards, players=3)

    assert drawn().offered == ["Equip it", PACK, "Hand it to Birch", "Discard it"]
    assert drawn().do("Hand it to Birch", "Equip it").held("Birch") == ["cap"]
    play = drawn().do("Discard it")
    assert (play.held("Ash"), play.dials["scrap"]) == ([], 8)


def test_a10_8_a_broken_item_lies_in_a_shared_pile_and_is_not_had():
    page = 'on action "Wear" if has cap\non action "Sell" costs 1 cap\n' + actions(Tidy="lose broken_item")
    play = seated(page, start="gain broken_item", cards=card("item cap", "slot head", "repair 3"))
    assert (play.pile("broken"), play.held("Ash"), {"Wear", "Sell"} & set(play.offered)) == (["cap"], [], set())
    assert play.do("Tidy").pile("broken") == []


def powered(page=""):
    play = seated(page, start="gain 3 battery", cards=LAMP).hold("red 1")
    return play.do("Equip or trade", "Put batteries in Lamp")


@exercises("property powered")
def test_a7_11_a10_9_batteries_add_to_what_an_item_does():
    assert seated(cards=LAMP)["Ash"]["life"] == 5
    assert (powered()["Ash"]["life"], powered().dials["batteries"]) == (7, 1)
    assert (
        "Put batteries in Lamp"
        not in seated(start="gain battery", cards=LAMP).hold("red 1").do("Equip or trade").offered
    )


def test_a10_9_packing_or_trading_discards_them():
    assert powered().do("Take off Lamp", "Equip Lamp")["Ash"]["life"] == 5
    play = powered().do("Give an item", "Equip it")
    assert (play["Birch"]["life"], play.dials["batteries"]) == (4, 1)


def test_a10_10_the_party_may_nest_at_the_end_of_any_turn_while_safe():
    assert "End turn, and nest" in seated().next_turn().offered
    assert "End turn, and nest" not in seated(start="encounter rat").offered
    play = seated("on threat: encounter rat").threat(1, 1, 2, 2).nest()
    assert (play.played("nest"), play.dials["time"]) == ([], 0)


def test_a10_10_a_nest_may_follow_a_turn_that_ends_by_an_exit():
    page = "on exit gate: turn to shed"
    play = seated(page).next_turn(ending="Leave the map, and nest")
    assert (len(play.played("nest")), play.engine.page) == (1, "yard")
    assert (len(play.next_turn(ending="Leave the map, and nest").played("nest")), play.engine.page) == (2, "shed")
    assert seated(page).next_turn(ending="Leave the map").played("nest") == []
    assert "Leave the map, and nest" not in seated(page, start="encounter rat").offered


def test_a10_10_a_nest_may_follow_a_defeat_or_a_fight_that_ends_in_the_enemy_turn():
    assert len(seated(actions(Fall="ash takes 9 wounds")).do("Fall", "Yes").played("nest")) == 1
    play = seated(start="encounter moth", cards=enemy("moth", "on act: remove this")).threat(1).do("End turn")
    assert (play.asked, len(play.do("Yes").played("nest"))) == ("nest", 1)


def test_a10_11_a10_12_example_9_a_nest():
    start = "ash takes 2 wounds\nash takes 1 toxic wound\ngain broken_item"
    play = seated(start=start, cards=card("item cap", "slot head", "repair 3"), values={"time": 2})
    play.nest().do("Yes", "Cap", "Birch", "Equip it")
    assert (play["Ash"]["wounds"], play["Ash"]["toxic"], play.held("Birch")) == (2, 0, ["cap"])
    assert [play.dials[dial] for dial in ("food", "scrap", "time")] == [4, 2, 3]


def test_a10_11_a_toxic_wound_turns_normal_only_after_the_healing():
    play = seated(start="ash takes 1 toxic wound").nest()
    assert (play["Ash"]["wounds"], play["Ash"]["toxic"], play.dials["food"]) == (1, 0, 5)


@exercises("property negative")
def test_a10_11_a10_12_a_nest_ends_negative_statuses_and_drains_batteries():
    play = seated(start="ash becomes wet\nash becomes bold", cards=WET + card("status bold"))
    assert play.nest().held("Ash") == ["bold"]
    assert powered().do("Done").nest()["Ash"]["life"] == 5


def test_a1_9_a10_11_what_cannot_be_paid_for_is_not_offered_in_a_nest():
    cards = card("item cap", "slot head", "repair 6")
    play = seated(start="ash takes 1 wound\ngain broken_item", cards=cards, values={"food": 0}).nest()
    assert (play.asked, play["Ash"]["wounds"], play.pile("broken")) == ("action", 1, ["cap"])


@exercises("setting healing_dial", "setting nest_dial", "setting repair_dial", "setting communicate_dial")
def test_a_book_chooses_the_dials_and_time_is_paid_by_rising():
    dials = {"healing": "morale", "nest": "food", "repair": "time", "communicate": "scrap"}
    header = "\n".join(f"setting {name}_dial {dial}" for name, dial in dials.items())
    start, cards = "ash takes 1 wound\ngain cart\nencounter safe rat", card("vehicle cart", "repair 3")
    play = seated(start=start, map=ONE_ROOM, header=header, cards=cards)
    play.hold("yellow 3").dice(2).do("Communicate with Rat").nest().do("Yes", "Cart", "Ash")
    assert [play.dials[dial] for dial in (*dials.values(), "population")] == [4, 6, 3, 6, 8]
    assert play.pile("shared") == ["cart"]


def test_a_broken_vehicle_is_not_gained_twice():
    assert seated(start="gain cart\ngain cart", cards=card("vehicle cart", "repair 3")).pile("broken") == ["cart"]


@pytest.mark.parametrize("slot", ["stash", "colony", "head"])
def test_an_item_hears_once_of_its_own_gain_and_repair(slot):
    cards = card(
        "item cap", f"slot {slot}", "copies 2", "repair 1", "on gain this: raise food", "on repair this: raise morale"
    )
    play = seated(actions(Find="gain cap"), start="gain broken_item", cards=cards).nest().do("Cap", "Ash")
    play.do(*[PACK] * (slot == "head"), "Find", *["Equip it"] * (slot == "head"))
    assert (play.dials["food"], play.dials["morale"]) == (6, 6)

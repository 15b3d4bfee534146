"""Aftermath's tests as a book reads and alters them, from a page and from an ordinary card."""

from tests.runtime.games.aftermath.harness import ONE_ROOM, actions, ash, card, indented, seated
from tests.runtime.games.aftermath.test_vocabulary import both, having
from tests.runtime.games.comanauts.test_vocabulary_rolls import READINGS, reading
from tests.runtime.table.vocabulary import ON_A_CARD, exercises, exercises_each

PAGE = actions(Lift="test strength 5\n  pass: > Up.\n  fail: > Down.") + 'on task haul strength 9 "Haul": > Hauled.'
HAND = "red 1, red 2, blue 2"


def ready(term, rules, **parts):
    return having(term, rules, PAGE, **parts).hold(HAND)


def lift(play, *faces):
    return play.dice(*faces).do("Lift", "red 2", "Add red 1")


def said(play):
    return [event.text for event in play.told if event.type == "prose"]


# Red 2 and red 1 are played. The white die shows 1, and then any other shows 2.
ALTERATIONS = {
    "effect add to roll": ("add 2 to the roll", 6),
    "effect reroll": ("reroll the white die", 5),
    "effect set face": ("set the lowest card to 3", 6),
    "effect double": ("double cards", 7),
    "effect extra die": ("roll an extra die", 6),
}


@exercises_each(both(ALTERATIONS))
def test_a_roll_is_altered(term, case):
    play = lift(ready(term, f"on roll: {case[0]}"), 1, 2)
    assert (play.played("alter")[-1].number, said(play)) == (case[1], ["Up."])


def test_the_cards_of_a_task_are_altered_and_its_opener_stays():
    play = ready("", "on roll if testing a task\n  double the highest card\n  take back cards")
    assert (play.do("Haul", "red 2", "red 1").view["tasks"][0]["total"], play["Ash"]["hand"]) == (
        5,
        ["blue 2", "red 1"],
    )


def test_the_black_die_is_altered_only_by_name():
    for dice, foes in (("dice", ["rat"]), ("black dice", [])):
        play = ready("", f"on roll: set the {dice} to 0", start="encounter rat", map=ONE_ROOM).hold("red 3")
        assert play.dice(0, 2).do("Melee attack").foes == foes


@exercises_each(both({"effect pass test": "Up.", "effect fail test": "Down.", "before test": "Up."}))
def test_a_test_is_decided_with_no_card(term, case):
    play = ready(term, f"on before test: {'pass' if case == 'Up.' else 'fail'} the test").do("Lift")
    assert (said(play), len(play["Ash"]["hand"])) == ([case], 3)


@exercises_each(both({"effect take back": "roll", "event test": "test"}))
def test_a_card_is_taken_back_and_still_counts(term, case):
    play = lift(ready(term, f"on {case}: take back a card"), 2).do("red 2")
    assert (said(play), play["Ash"]["hand"]) == (["Up."], ["blue 2", "red 2"])


# Of a defense with blue 2 and red 2, white 1 and black 1, against a rat's strength of 3.
TRUE = [
    "testing defense", "testing resistance", "testing against rat", "rolled doubles", "rolled a 1", "rolled a black 1",
    "spent red", "the test passed", "the total is 5", "the difficulty is 4", "the margin is 1", "the black die is 1",
    "the highest card is 2", "the number of red cards is 1",
]  # fmt: skip
FALSE = ["testing strength", "testing a task", "rolled a 2", "spent white", "the test failed"]


@exercises(*READINGS, *(term + ON_A_CARD for term in READINGS))
def test_a_roll_is_read():
    for term in ("", ON_A_CARD):
        play = ready(term, f"on roll\n{reading(TRUE + FALSE)}", start="encounter rat", map=ONE_ROOM).threat(2)
        assert said(play.dice(1, 1).do("End turn", "Ash", "blue 2", "Add red 2")) == TRUE


@exercises("forbid reroll")
def test_a_forbidden_reroll_isnt_made():
    assert said(lift(ready("", "forbid reroll\non roll: reroll dice"), 1, 2)) == ["Down."]


@exercises("rule limit")
def test_cards_are_forbidden_by_color_value_and_number():
    play = ready("", "forbid blue cards\nforbid cards under 2 if testing a task")
    assert play.do("Lift", "red 2").offered == ["Add nothing", "Add red 1"]
    play = play.do("Add nothing").hold(HAND).do("Haul")
    assert (play.view["tasks"][0]["total"], "Haul" in play.offered) == (2, False)
    play = ready("", "forbid more than 2 cards").do("Lift")
    assert (play.option("red 2").number, play.do("red 2").offered) == (4, ["Add nothing", "Add red 1", "Add blue 2"])


@exercises("property plays as")
def test_an_influence_card_is_played_once_a_game():
    cards = card("influence song", "plays as red 3") + ash("influence song")
    play = seated(PAGE, cards=cards, start="gain song").hold("blue 3")
    assert said(play.do("Lift", "red 3 (Song)", "Add blue 3")) == ["Up."]
    assert play.hold("red 1").do("Lift").offered == ["red 1", "Play no card"]
    assert "red 3 (Song)" in play.do("Play no card").next_game().do("Lift").offered


def test_an_influence_card_serves_with_an_empty_hand_and_can_be_taken_back():
    cards = card("influence song", "plays as red 3", "on test: take back a card") + ash("influence song")
    play = seated(PAGE, cards=cards, start="gain song\nencounter 2 rat", map=ONE_ROOM).hold("")
    assert ("Move" in play.offered, "Haul" in play.offered) == (False, False)
    assert play.do("Melee attack", "Rat 1").do("Melee attack").foes == []


@exercises_each(both({"event round end": None}))
def test_a_round_doesnt_wait_for_those_who_sit_out(term, case):
    play = having(term, "on round end: raise food", start="encounter rat\ncedar takes 3 wounds", players=3)
    assert [play.next_turn().dials["food"] for _ in range(4)] == [5, 6, 6, 7]


def doing(term, effect, **parts):
    return having(term, f'on action "Do" repeat\n{indented(effect, 1)}', **parts)


@exercises_each(both({"effect defeat": None, "effect open door": None, "effect raise cap": None}))
def test_a_card_defeats_opens_and_raises(term, case):
    map = f"{ONE_ROOM}\nborder gate path: door"
    effects = "defeat birch\nopen a door at spaces\nraise the population cap by 2\nraise population by 20"
    play = doing(term, effects, map=map).do("Do")
    assert (play["Birch"]["down"], play.view["map"]["borders"][0]["kind"], play.dials["population"]) == (
        True,
        "open",
        17,
    )


@exercises_each(both({"effect break": None}))
def test_an_item_breaks_and_is_repaired(term, case):
    play = doing(term, "break cap", page="on lose cap: > Crack.", start="birch gains cap").do("Equip it", "Do", "Do")
    assert (play.held("Birch"), play.pile("broken"), said(play)) == ([], ["cap"], ["Crack."])
    assert play.nest().do("Cap", "Birch", "Equip it").held("Birch") == ["cap"]


def test_a_broken_starting_item_is_whole_in_the_next_game_and_a_vehicle_stays_broken():
    cards = card("item pin", "copies 2", "repair 1") + card("vehicle cart", "repair 1") + ash("starts with pin")
    play = seated(actions(Snap="break random_item of everyone\nbreak cart", Find="gain cart"), cards=cards)
    play.do("Find").nest().do("Cart", "Ash").next_turn(ending="Wait").do("Snap")
    assert play.pile("broken") == ["pin", "cart"]
    assert (play.next_game().held("Ash"), play.pile("stores"), play.pile("broken")) == (["pin"], [], ["cart"])


def test_each_powered_block_takes_its_own_batteries():
    lamp = card("item lamp", "powered 2\n  bonus +1 life", 'powered 1 "Glare"\n  bonus +3 life')
    play = seated(cards=lamp + ash("starts with lamp"), start="gain 3 batteries").hold("red 1")
    assert play.do("Equip or trade", "Put batteries in Lamp: Glare")["Ash"]["life"] == 7
    assert (play.do("Put batteries in Lamp: power 1")["Ash"]["life"], play.dials["batteries"]) == (8, 0)
    assert play.do("Done").nest()["Ash"]["life"] == 4


@exercises("property adds enemies", "property adds encounters", "property prize")
def test_a_discovery_adds_to_the_decks_for_good():
    cards = card("discovery den", "adds enemies rat", "adds encounters rush")
    cards += card("encounter lull") + card("encounter rush", "copies 2")
    page = actions(Dig="discover den", Draw="encounter card", Stir="encounter 1 random vermin")
    play = seated(page, cards=cards, header="prize 2 food")
    assert (play.do("Stir").foes, play.table.secrets.encounters) == ([], ["lull"])
    assert [event.key for event in play.do("Dig", *["Draw"] * 3).played("encounter")] == ["lull", "rush", "rush"]
    assert (play.do("Stir").foes, sorted(play.next_game().table.secrets.encounters)) == (
        ["rat"],
        ["lull", "rush", "rush"],
    )
    assert [prize.thing for prize in play.table.secrets.prizes if prize.number == 2] == ["food"] * 3


def test_cards_in_play_hear_of_the_missions_end_before_the_colony_eats():
    cards = card("structure plot", "on mission end: raise food by 2") + card(
        "discovery seeds", "on mission end: raise food"
    )
    cards += card("structure unbuilt", "on mission end: raise food by 9")
    play = seated(cards=cards, start="gain plot\ndiscover seeds", values={"food": 1}).finish()
    assert (play.dials["food"], play.dials["population"]) == (0, 8)

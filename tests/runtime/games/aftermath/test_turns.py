"""The steps of a turn, tests and group tasks."""

import pytest

from tests.runtime.games.aftermath.harness import ONE_ROOM, actions, ash, card, enemy, seated
from tests.runtime.table.vocabulary import exercises

CALAMITY = "on calamity 5: raise food"
HAUL = 'on task haul agility 8 "Haul": raise food'


def trying(test, **parts):
    return seated(actions(Try=f"test {test}\n  pass: raise food\n  fail: lower food"), **parts)


def passed(play):
    return {6: True, 4: False}[play.dials["food"]]


def test_a5_1_the_steps_come_in_order():
    play = seated("on calamity 0\n  > Thunder.\non threat\n  > Footsteps.").threat(1, 1, 2)
    play.told.clear()
    play.next_turn("black 3, calamity").do("Move", "path").do(play.offered[0]).do("End turn")
    steps = [getattr(event, "what", None) or getattr(event, "text", None) for event in play.told]
    wanted = ["draw", "Thunder.", "threat", "move", "Footsteps."]
    assert list(dict.fromkeys(step for step in steps if step in wanted)) == wanted


def test_a5_2_any_cards_are_discarded_and_the_hand_is_drawn_up_to_five():
    play = seated().hold("yellow 1, yellow 2, yellow 3").next_turn().do("End turn", "Discard yellow 2", "Draw")
    hand = play["Ash"]["hand"]
    assert (len(hand), hand[3:], play.view["discards"]) == (5, ["yellow 1", "yellow 3"], ["yellow 2"])


def test_a5_2_the_discards_are_shuffled_in_when_the_deck_runs_out():
    play = seated(rigged=False)
    deck = play.table.secrets.deck
    play.table.state.discards += deck[2:]
    last, deck[2:] = deck[:2], []
    drawn = play.do("End turn").played("draw")[-1].text
    assert (drawn.count(","), all(card in drawn for card in last)) == (4, True)
    assert play.view["deck"] > 20


def test_a5_2_a_hand_above_five_is_cut_at_once():
    play = seated(actions(Draw="gain 1 cards")).do("Draw")
    assert (play.asked, len(play["Ash"]["hand"])) == ("pay", 6)
    assert len(play.do("red 1")["Ash"]["hand"]) == 5


@exercises("event calamity")
def test_a5_3_example_5_a_calamity_is_rolled_for_until_it_strikes():
    play = seated(CALAMITY, values={"time": 3})
    assert play.dice(1).next_turn("calamity").dials["food"] == 5
    assert "calamity" in play.view["discards"]
    assert play.dice(2).next_turn("calamity").dials["food"] == 6
    play.dice(2).next_turn("calamity")
    assert (play.dials["food"], len(play.played("calamity")), play.table.faces) == (6, 2, [2])


def test_a5_4_a5_5_threat_cards_fill_the_track_from_the_top_and_are_not_replaced():
    play = seated().threat(2).next_turn("black 3, calamity, black 1")
    assert (play.view["threat"], len(play["Birch"]["hand"])) == (["black 2", "black 3", "black 1"], 2)


def test_a5_4_those_drawn_together_go_in_random_order():
    def track(seed):
        play = seated(rigged=False, seed=seed, header="setting card_values: 1, 2\nsetting hand_size 13")
        return tuple(play.view["threat"])

    assert {track(seed) for seed in range(8)} == {("black 1", "black 2"), ("black 2", "black 1")}


@exercises("setting threat_limit")
def test_a5_5_threat_cards_beyond_five_count():
    play = seated("on threat: raise food", header="setting threat_limit 6").threat(1, 1, 2, 2, 3)
    assert play.next_turn("black 3").dials["food"] == 5
    assert play.next_turn().dials["food"] == 6


def test_a5_5_a4_10_a_calamity_can_strike_again_on_the_next_visit():
    play = seated(CALAMITY, values={"time": 5}).next_turn("calamity")
    assert play.do("Go on").next_turn().do("Go back").next_turn("calamity").dials["food"] == 7


def test_a5_6_actions_last_as_long_as_the_cards_and_unplayed_cards_are_kept():
    play = seated().hold("red 1, red 1, blue 1, blue 1, green 1")
    for space, paid in [("path", "red 1"), ("gate", "red 1"), ("path", "blue 1"), ("gate", "blue 1")]:
        play.do("Move", space, paid)
    assert play.do("End turn")["Ash"]["hand"] == ["green 1"]
    assert "Move" not in play.hold("").offered


@exercises("event threat")
@pytest.mark.parametrize(("threat", "food", "left"), [((1, 2, 3), 5, 3), ((1, 2, 3, 3), 6, 0)])
def test_a5_7_a5_8_four_threat_cards_fire_the_threat_entry_and_are_discarded(threat, food, left):
    play = seated("on threat: raise food").threat(*threat).next_turn()
    assert (play.dials["food"], len(play.view["threat"])) == (food, left)


@pytest.mark.parametrize(("threat", "acts"), [((1,), 0), ((1, 1), 2), ((1, 1, 2, 2), 2)])
def test_a5_7_when_hostile_a_threat_card_for_each_enemy_card_brings_an_enemy_turn(threat, acts):
    play = seated("on threat: raise food", start="encounter 2 rat").threat(*threat).next_turn()
    assert (len(play.played("act")), play.dials["food"]) == (acts, 5)


def test_a5_8_a_threat_entry_that_turns_hostile_keeps_the_cards_for_the_next_check():
    play = seated("on threat: encounter rat").threat(1, 1, 2, 2).next_turn()
    assert (len(play.view["threat"]), play.played("act")) == (4, [])
    assert len(play.next_turn().played("act")) == 1


def test_a6_1_a6_2_example_1_a_test():
    play = trying("strength 7", cards=ash("bonus +1 strength")).hold("red 2, red 1, blue 2, blue 1")
    play.dice(1).do("Try", "red 2")
    assert play.offered == ["Add nothing", "Add red 1", "Add blue 2", "Add blue 2, red 1"]
    assert (passed(play.do("Add blue 2, red 1")), play.played("roll")[-1].number) == (True, 7)


def test_a6_1_white_opens_any_test_and_is_followed_like_any_color():
    play = trying("agility 3").hold("white 1, white 3, red 1, red 2").do("Try")
    assert play.offered == ["white 1", "white 3", "Play no card"]
    assert play.do("white 1").offered == ["Add nothing", "Add red 1", "Add white 3", "Add red 1, white 3"]


@pytest.mark.parametrize(("die", "outcome"), [(-1, False), (0, True)])
def test_a6_2_the_total_has_the_characters_and_its_items_bonuses(die, outcome):
    cards = card("item glove", "slot paw", "bonus +2 strength") + ash("starts with glove", "bonus +1 strength")
    assert passed(trying("strength 5", cards=cards).hold("red 2").dice(die).do("Try", "red 2")) == outcome


@pytest.mark.parametrize(("white", "wounds"), [(0, 0), (1, 1)])
def test_a6_3_example_2_an_opposed_test_adds_the_black_die(white, wounds):
    ox = enemy("ox", life=2).replace("defense 3", "defense 5")
    play = seated(start="encounter ox", map=ONE_ROOM, cards=ox).hold("red 3, red 3").dice(white, 2)
    assert play.do("Melee attack", "Add red 3")["Ox"]["wounds"] == wounds


@pytest.mark.parametrize("difficulty", [1, 9])
def test_a6_4_played_cards_are_discarded_either_way(difficulty):
    play = trying(f"strength {difficulty}").hold("red 2, blue 1").do("Try", "red 2")
    assert (play["Ash"]["hand"], play.view["discards"]) == (["blue 1"], ["red 2"])


def test_a6_4_a_compulsory_test_with_no_opening_card_fails():
    assert not passed(trying("strength 0").hold("blue 3").dice(2).do("Try"))


def test_outside_a_turn_a_hand_is_drawn_for_a_test_or_a_defense():
    assert seated(start="test strength 1\n  pass: raise food").offered[0] == "red 1"
    assert seated(start="attack ash strength 1").offered[0] == "red 1"


@exercises("event task")
def test_a6_5_a6_6_example_4_a_group_task():
    play = seated(HAUL, cards=ash("bonus +3 agility")).hold("green 2, red 2").do("Haul", "red 2")
    assert play.next_turn().hold("green 3").do("Haul").view["tasks"][0]["total"] == 7
    assert "Haul" not in play.hold("red 1").offered
    assert "green 2" not in play.view["discards"]
    play.hold("green 1").do("Haul")
    assert (play.dials["food"], play.view["tasks"], play.played("roll")) == (6, [], [])
    assert "green 2" in play.view["discards"]


def test_a6_6_a_finished_task_starts_again_from_zero():
    play = seated('on task haul agility 3 "Haul" repeat: raise food').hold("green 3").do("Haul")
    assert (play.dials["food"], play.view["tasks"][0]["total"]) == (6, 0)


def test_a6_5_a6_7_only_the_tasks_own_color_opens_it():
    assert "Haul" not in seated(HAUL).hold("white 3, red 3").offered


@exercises("effect open task")
def test_a6_7_one_task_is_open_at_a_time():
    page = f'{HAUL}\non task dig strength 8 "Dig"\n' + actions(Other="open task dig")
    play = seated(page, start="open task haul").hold("green 2").do("Haul", "Other")
    assert ([task["title"] for task in play.view["tasks"]], play.view["discards"]) == (["Dig"], ["green 2"])


def test_a_task_at_a_space_is_done_only_there():
    play = seated('on task haul strength 8 "Haul" at path')
    assert "Haul" not in play.offered
    assert "Haul" in play.put("Ash", "yard.path").offered


def test_a_huge_hand_is_not_offered_every_handful():
    play = trying("strength 9", header="setting hand_size 30")
    assert len(play.do("Move", "hedge").offered) < 200
    assert len(play.do(play.offered[0], "Try", "red 1").offered) < 200

"""Comanauts' tests and rolls as a book reads and alters them, from a page and from an ordinary card."""

import pytest

from tests.runtime.bots.soak import assert_the_narrator_agrees
from tests.runtime.games.comanauts.harness import at, block, held, map_page, seat
from tests.runtime.games.comanauts.test_vocabulary_effects import in_both_places
from tests.runtime.table.vocabulary import ON_A_CARD, exercises, exercises_each

PAGE = """
on action "Lift" repeat
  test strength 8
    pass: > Up.
    fail: > Down.
on action "Dodge" repeat: attack ann strength 5
on task haul strength 20 "Haul": > Hauled.
"""
ALL_THREE = "2 red + 1 purple"
FIGHT = "encounter 1 rat\nmove rat to hall"


def having(rules, term="", cards="", draw="red red purple", **parts):
    """The rules are the page's, or those of a charm which Ann wears."""
    on_a_card = term.endswith(ON_A_CARD)
    charm = 'item charm "Charm"\n' + block(rules) * on_a_card
    return seat(PAGE + rules * (not on_a_card), f"{charm}\n{cards}", ann="starts with charm", draw=draw, **parts)


def lift(game, *faces):
    return game.rolls(*faces).do("Lift", ALL_THREE)


def said(game):
    return [event.text for event in game.log if event.type == "prose"][1:]


# Red 1, red 2 and purple 3 are thrown, and then any other die shows 5. Each has the total that results.
ALTERATIONS = {
    "effect add to roll": ("add 2 to the roll", 8),
    "effect reroll": ("reroll red dice", 13),
    "effect set face": ("set the lowest die to 6", 11),
    "effect double": ("double each die showing 3", 9),
    "effect extra die": ("roll an extra die", 11),
}


@exercises_each(in_both_places(ALTERATIONS))
def test_a_roll_is_altered_for_a_test_and_for_a_task(term, case):
    effect, total = case
    game = lift(having(f"on roll: {effect}", term), 1, 2, 3, 5, 5)
    assert (game.played("alter")[-1].number, said(game)) == (total, ["Up."])
    assert having(f"on roll: {effect}", term).rolls(1, 2, 3, 5, 5).do("Haul", ALL_THREE).state.task.total == total


@exercises_each(in_both_places({"effect pass test": "Up.", "effect fail test": "Down."}))
def test_a_test_is_decided_whatever_the_dice(term, case):
    effect, face = f"{term.split()[1]} the test", 1 if case == "Up." else 6
    game = having(f"on before test: {effect}", term).do("Lift")
    assert (said(game), len(game.ann.hand)) == ([case], 5)
    game = having(f"on roll: {effect}", term, header="setting starting_clarity 2")
    assert (said(lift(game, face, face, face)), game.topic, len(game.ann.hand)) == ([case], "action", 2)
    game = having(f"on roll: {effect}", term).rolls(face).do("Haul", "red")
    assert said(game) == ["Hauled."] if case == "Up." else game.state.task.total == 0


@exercises_each(in_both_places({"effect take back": None}))
def test_a_die_is_taken_back_and_still_counts(term, case):
    for event in ("roll", "test"):
        game = lift(having(f"on {event}: take back the purple die", term), 2, 3, 3)
        assert (said(game), game.ann.hand.count("purple"), game.ann.hand.count("red")) == (["Up."], 1, 1)
        game = having(f"on {event}: take back a die", term).store("purple").rolls(1).do("Dodge")
        assert (game.do(game.offered[0]).ann.stored, game.ann.wounds) == ("purple", 1)
    game = having("on roll: take back a die", term).rolls(4).do("Haul", "purple")
    assert (game.state.task.total, game.state.task.committed, "purple" in game.ann.hand) == (4, [], True)


# Of red 3, red 3 and purple 1, with a bonus of 2, against a rat's defense of 4.
TRUE = [
    "testing strength", "testing melee", "testing attack", "testing against vermin", "rolled doubles", "rolled a 1",
    "rolled a red 3", "spent purple", "the test passed", "the total is 9", "the difficulty is 4", "the margin is 5",
    "the lowest die is 1", "the red die is 3", "the number of dice showing 3 is 2",
]  # fmt: skip
FALSE = [
    "testing agility", "testing ranged", "testing a task", "testing against bob", "rolled triples", "rolled a 6",
    "rolled a red 1", "spent green", "the test failed",
]  # fmt: skip
READINGS = [
    *(f"query {name}" for name in ("testing", "testing task", "testing against", "spent", "outcome")),
    *("query rolled alike", "query rolled face", "event roll"),
    *(f"value {name}" for name in ("total", "difficulty", "margin", "shown", "how many")),
]


def reading(conditions):
    return "".join(f"  if {condition}: > {condition}\n" for condition in conditions)


@exercises(*READINGS, *(term + ON_A_CARD for term in READINGS))
def test_a_roll_is_read():
    for term in ("", ON_A_CARD):
        game = having(f"bonus +2 melee\non roll\n{reading(TRUE + FALSE)}", term, start=FIGHT)
        assert said(game.melee(ALL_THREE, 3, 3, 1)) == TRUE


@exercises("event test", "event test on a card")
def test_a_roll_is_still_read_by_the_events_that_it_decided():
    false = [condition for condition in FALSE if "task" not in condition]
    for term in ("", ON_A_CARD):
        rules = "".join(f"on {event}\n{reading(TRUE + false)}" for event in ("test", "before hit", "attack"))
        game = having(f"bonus +2 melee\n{rules}", term, start=FIGHT).melee(ALL_THREE, 3, 3, 1)
        assert said(game) == 3 * TRUE
        assert_the_narrator_agrees(game)


@pytest.mark.parametrize("term", ["", ON_A_CARD])
def test_each_of_a_blocks_tests_is_read_by_its_own_arms(term):
    test = "  test strength 2\n    pass\n      if the margin >= 3: > Wide.\n      else: > Narrow.\n"
    game = having(f'on action "Twice"\n{test}{test}', term).rolls(6, 2).do("Twice", "red", "red")
    assert said(game) == ["Wide.", "Narrow."]


def test_a_trigger_reads_its_event_though_an_earlier_one_took_a_test():
    rules = "on attack\n  test smarts 1: pass\non attack if the total is 2: > Two."
    game = having(rules.replace(": pass", "\n    pass: > Done."), start=FIGHT, draw="red yellow purple")
    assert said(game.melee("red", 2, 6).do("yellow")) == ["Done.", "Two."]


@exercises("before test", "before test on a card")
def test_a_defense_can_be_passed_with_no_die():
    for term in ("", ON_A_CARD):
        assert having("on before test if testing defense: pass the test", term).do("Dodge").ann.wounds == 0


def test_the_player_chooses_among_different_dice_the_best_first():
    game = lift(having("on roll: double a die"), 1, 1, 4)
    assert (game.topic, game.offered) == ("alter", ["purple 4", "red 1"])
    assert said(game.do("red 1")) == ["Down."]


@pytest.mark.parametrize("holder", ["page", "zone", "header"])
def test_the_storys_trigger_counts_and_is_once_only_in_the_middle_of_its_own_test(holder):
    rules = "on roll once per turn\n  raise luck\n  add luck to the roll\n"
    counter = "counter luck 0..9\n"
    parts = {"page": PAGE, "cards": counter * (holder == "header")}
    parts[holder] = parts.get(holder, "") + counter * (holder != "header") + rules
    game = seat(**parts, draw="red red").rolls(6, 6).do("Lift", "red", "Lift", "red")
    game.end_turn("red").rolls(6).do("Lift", "red")
    assert [event.number for event in game.played("alter")] == [7, 8]
    assert_the_narrator_agrees(game)


def test_a_pages_cost_is_paid_by_whoever_rolls():
    game = seat(
        'on action "Duck": attack bob strength 9\non before test costs 2 clarity: pass the test',
        start="bob gains 2 clarity",
    )
    assert (game.do("Duck", "Yes").bob.clarity, game.bob.wounds) == (0, 0)


def test_a_test_that_on_test_calls_for_sets_off_no_other():
    game = having("on test\n  test resistance 9\n    fail: > Again.", draw="red red red green green")
    assert said(game.do("Lift", "red")) == ["Down.", "Again."]


def test_forbid_reroll_stops_clarity_and_effects_for_the_rolls_that_it_names():
    game = having("forbid reroll if testing defense\non roll: reroll dice", header="setting starting_clarity 2")
    game.store("purple").rolls(1, 1, 1).do("Dodge")
    assert (game.do(game.offered[0]).topic, game.ann.wounds) == ("action", 1)
    assert game.do("Lift", "red").topic == "reroll"


def test_an_enemys_defense_may_depend_on_the_attack():
    rat = 'enemy rat\n  defense 4\n  bonus +2 defense if testing melee\n  action 1..6 "Wait": speed 0'
    game = seat(cards=rat, start=FIGHT).melee("red", 5)
    assert (len(game.foes), game.rolls(5).do("Ranged attack", "green").foes) == (1, [])


@exercises("rule limit")
def test_dice_are_forbidden_by_color_and_by_number():
    game = having("forbid purple dice\nforbid more than 1 die if testing a task", draw="red red purple blue blue")
    assert game.do("Lift").offered == ["red", "2 red", "Don't roll"]
    assert game.do("Don't roll", "Haul").state.task.committed == ["red"]
    offered = having("forbid dice if testing melee", start=FIGHT).offered
    assert ("Melee attack" in offered, "Ranged attack" in offered) == (False, True)


@exercises_each(in_both_places({"event round end": None}))
def test_a_round_ends_once_everyone_has_had_a_turn_on_this_map(term, case):
    annex = map_page("annex", "on round end: > Round." * (term == "event round end"))
    game = seat(
        'on action "Go": turn to annex\n' + "on round end: > Round." * (term == "event round end"),
        annex,
        ann="on round end: > Round." * (term != "event round end"),
        players=3,
    )
    assert [game.end_turn().times_read("Round.") for _ in range(4)] == [0, 0, 1, 1]
    game.do("Go").end_turn()
    assert [game.end_turn().times_read("Round.") for _ in range(3)] == [1, 1, 2]
    assert_the_narrator_agrees(game)


@exercises_each(in_both_places({"effect defeat": None}))
def test_defeat_fells_any_enemy_but_costs_the_prime_one_life(term, case):
    rat = 'enemy rat\n  life 3\n  defense 4\n  action 1..6 "Wait": speed 0'
    game = having('on action "Smite": defeat enemies', term, rat, start="encounter demon dread with rat").do("Smite")
    assert [(foe.card, game.life(foe)) for foe in game.foes] == [("dread", 1)]


@exercises_each(in_both_places({"effect open door": None}))
def test_an_unlocked_door_is_opened_for_free(term, case):
    map = "| a b c\nspace a pit\nspace b hall: start\nspace c yard\nborder pit hall: locked\nborder hall yard: door"
    game = having('on action "Knock" repeat: open a door', term, map=map).do("Knock", "Knock")
    assert ([border["kind"] for border in game.view()["map"]["borders"]], len(game.ann.hand)) == (["locked", "open"], 5)
    assert at(game.move("yard").ann) == "yard"


SWITCHES = ("effect activate", "effect deactivate", "query default status")


@exercises(*SWITCHES, *(term + ON_A_CARD for term in SWITCHES))
def test_the_default_status_is_switched():
    rules = """
on action "On": activate default status for everyone
on action "Off" repeat if active has default status: deactivate default status
"""
    sheets = "sheet a\n  starts with dizzy\nsheet b\n  starts with shy\nstatus shy"
    for term in ("", ON_A_CARD):
        game = having(rules, term, sheets)
        assert "Off" not in game.offered
        assert (held(game.do("On").ann), held(game.bob)) == (["charm", "dizzy"], ["shy"])
        assert (held(game.do("Off").ann), held(game.bob)) == (["charm"], ["shy"])

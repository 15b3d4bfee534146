"""Missions, the Colony Phase, what lasts from game to game, and packs."""

import pytest

from bookc.runtime.errors import FormatError
from tests.runtime.games.aftermath.harness import Play, actions, ash, book_of, card, enemy, errand, seated, source
from tests.runtime.table.vocabulary import exercises

OUTCOMES = errand("on success\n  > Cheers.", "on failure\n  > Groans.")
FED = {"food": 30}


@exercises("event success")
def test_a11_1_meeting_the_goal_succeeds():
    play = seated(cards=OUTCOMES).finish()
    assert ("Cheers." in play.text, "Groans." in play.text, play.story("errand complete")) == (True, False, True)


@exercises("event failure")
def test_a11_1_all_defeated_together_fails():
    play = seated(actions(Doom="everyone takes 4 wounds"), cards=OUTCOMES).do("Doom")
    assert ("Groans." in play.text, play.story("errand complete"), play.offered[0]) == (True, False, "next game")


def test_a11_1_a_goal_once_met_stands_though_everyone_falls_before_the_page_turns():
    play = seated(actions(Doom="everyone takes 4 wounds"), cards=OUTCOMES).do("Finish", "Doom")
    assert ("Cheers." in play.text, "Groans." in play.text) == (True, False)


@pytest.mark.parametrize(
    ("deeds", "heard"),
    [
        (("Leave", "Finish"), "Cheers."),
        (("Leave", "Quit"), "Groans."),
        (("Finish", "Leave"), "Cheers."),
        (("Leave", "Finish", "Quit"), "Cheers."),
        (("Quit", "Finish"), "Groans."),
    ],
)
def test_a11_1_the_first_outcome_stands_whatever_other_page_change_is_waiting(deeds, heard):
    play = seated(actions(Leave="travel", Quit="mission fails"), cards=OUTCOMES).do(*deeds, "End turn")
    assert [words for words in ("Cheers.", "Groans.") if words in play.text] == [heard]


@exercises("effect mission fails")
def test_a_book_fails_a_mission():
    assert "Groans." in seated(actions(Quit="mission fails"), cards=OUTCOMES).do("Quit", "End turn").text


@exercises("property allowance")
@pytest.mark.parametrize(("time", "morale"), [(3, 5), (4, 4)])
def test_a11_2_a11_4_running_over_the_allowance_costs_morale_but_not_the_mission(time, morale):
    play = seated(values={"time": time}).next_turn().finish()
    assert (play.story("errand complete"), play.dials["morale"]) == (True, morale)


@exercises("event mission end", "effect end game")
@pytest.mark.parametrize("ending", [("Finish", "End turn"), ("Doom",)])
def test_a11_3_either_outcome_leads_to_the_books_colony_phase(ending):
    colony = "page colony\n  entry start\n    raise scrap\n    end game"
    play = seated(actions(Doom="everyone takes 4 wounds"), header="on mission end: turn to colony", cards=colony)
    play.do(*ending, "next game").sit_down()
    assert (play.dials["scrap"], play.dials["food"]) == (6, 5)


def test_a11_3_characters_and_their_number_may_change_between_games():
    play = Play(book_of(source()), players=None).do("2 players").sit_down().finish()
    play.do("next game", "3 players", "Dock", "Ash", "Cedar").sit_down()
    assert play.pile("heroes") == ["dock", "ash", "cedar"]


@pytest.mark.parametrize(("food", "population", "after"), [(5, 8, (1, 8)), (5, 9, (0, 9)), (2, 9, (0, 6))])
def test_a11_4_the_colony_eats_and_the_unfed_leave(food, population, after):
    dials = seated(values={"food": food, "population": population}).finish().dials
    assert (dials["food"], dials["population"]) == after


@exercises("property class", "property species", "declaration character")
def test_a11_5_what_lasts_and_what_is_reset():
    cards = (
        ash("class scout", "species vole", "starts with pin")
        + card("item pin", "slot paw")
        + card("item cap", "slot head", "repair 9")
        + card("item junk", "slot head")
        + card("ability dash", "class scout")
        + card("status wet")
        + card("discovery seeds")
        + card("environment rain")
        + "flag known lasts campaign\nflag passing\n"
    )
    gains = "gain cap\ngain dash\nash becomes wet\nash takes 1 wound\ndiscover seeds\nbanish junk\ngain rain"
    play = seated(actions(Live=f"{gains}\nset known\nset passing\nencounter rat"), cards=cards)
    play.do("Live", "Equip it", "Go on").next_turn().do("Go back").next_turn()
    assert play.pile("hunt") == ["rat"]
    view = play.next_game().view
    assert (play.held("Ash"), play.pile("stores"), view["party_has"]) == (["pin", "dash"], ["cap"], ["seeds"])
    assert (view["banished"], view["items_left"], play.story("known")) == (["junk"], 0, True)
    assert (play["Ash"]["wounds"], view["hunt"], view["shared"], play.story("passing")) == (0, [], [], False)


@pytest.mark.parametrize("copies", [1, 2])
def test_a11_5_a_starting_item_that_was_traded_is_its_owners_again(copies):
    play = seated(cards=ash("starts with pin") + card("item pin", "slot paw", f"copies {copies}")).hold("red 1")
    play.do("Equip or trade", "Give an item", "Equip it", "Done").next_game()
    assert (play.held("Ash"), play.held("Birch"), play.view["stores"]) == (["pin"], [], [])


def test_a_starting_item_found_while_its_owner_is_away_goes_back_to_its_owner():
    cards = card("character cedar", "starts with pin") + card("item pin", "slot paw", "repair 9")
    play = seated(actions(Find="gain pin"), cards=cards).do("Find", "Equip it").finish()
    assert play.do("next game", "Cedar", "Ash").held("Cedar") == ["pin"]


def test_what_a_character_starts_with_does_not_pile_up():
    cards = ash("starts with jam, battery") + card("item jam", "slot stash", "copies 3")
    play = seated(cards=cards).next_game()
    assert (play.pile("stores"), play.dials["batteries"]) == (["jam"], 2)


def test_a_broken_improvement_stays_broken_between_games():
    play = seated(actions(Find="gain broken_item"), cards=card("item pump", "slot colony", "repair 2"))
    assert (play.do("Find").next_game().pile("broken"), play.view["stores"]) == (["pump"], [])


def test_a11_5_an_ability_of_no_class_stays_with_whoever_gained_it():
    play = seated(actions(Learn="birch gains dash\nash gains dash"), cards=card("ability dash"), values=FED).do("Learn")
    assert (play.held("Ash"), play.held("Birch")) == ([], ["dash"])
    assert play.finish().do("next game", "Ash", "Cedar", "Errand").held("Cedar") == []
    assert play.finish().do("next game", "Dock", "Birch", "Errand").held("Birch") == ["dash"]


def test_a11_5_a_classs_ability_waits_for_its_character_unless_it_is_lost():
    cards = card("character cedar", "class scout") + card("ability dash", "class scout", "on gain this: raise scrap")
    play = seated(actions(Learn="gain dash", Forget="lose dash"), cards=cards, values=FED).do("Learn", "Learn")
    assert play.finish().do("next game", "Ash", "Cedar", "Errand").held("Cedar") == ["dash"]
    assert (play.dials["scrap"], play.do("Forget").held("Cedar")) == (6, [])
    assert play.finish().do("next game", "Ash", "Cedar", "Errand").held("Cedar") == []


SEEDS = card("discovery seeds", "> Sprouts.", "gives hoe, food") + card("item hoe", "slot stash")


@exercises("effect discover", "declaration discovery", "property gives")
@pytest.mark.parametrize("effect", ["discover seeds", "gain seeds", "birch gains seeds"])
def test_a11_6_a_discovery_is_retrieved_once_and_its_items_go_under_the_deck(effect):
    cards = SEEDS + card("item pin", "slot stash") + ash("on gain seeds: raise scrap")
    play = seated(actions(Find=f"{effect}\ndiscover seeds", Draw="gain 2 random_item"), cards=cards)
    assert play.view["items_left"] == 1
    play.do("Find", "Find", "Draw")
    assert (play.pile("stores"), play.dials["food"], play.dials["scrap"]) == (["pin", "hoe"], 6, 6)
    assert (play.text.count("Sprouts."), play.view["party_has"]) == (1, ["seeds"])


@pytest.mark.parametrize("effect", ["banish", "lose"])
def test_a_discovery_that_goes_leaves_what_it_gave_and_gives_it_only_once(effect):
    cards = SEEDS.replace("> Sprouts.", "bonus +1 life") + ash("on lose seeds: raise scrap")
    play = seated(actions(Find="discover seeds", Drop=f"{effect} seeds"), cards=cards, values={"food": 9})
    assert play.do("Find")["Ash"]["life"] == 5
    view = play.do("Drop", "Drop").next_game().view
    assert (view["party_has"], view["discovered"], view["items_left"], play["Ash"]["life"]) == ([], [], 1, 4)
    assert (view["banished"], play.dials["scrap"]) == (["seeds"] * (effect == "banish"), 6)
    assert (play.do("Find").dials["food"], play.view["banished"]) == (6, [])


def test_a_discovery_that_play_begins_with_gives_its_cards():
    assert seated(actions(Find="discover seeds"), cards=SEEDS, values={"seeds": True}).view["items_left"] == 1


@pytest.mark.parametrize("kind", ["item", "status", "ability", "influence", "structure", "token"])
def test_a11_5_a_banished_card_cannot_be_had_again(kind):
    cards = card(f"{kind} gift", *["slot stash"] * (kind == "item"))
    play = seated(actions(Get="gain gift", Ban="banish gift"), cards=cards).do("Get", "Ban").next_game().do("Get")
    assert (play.held("Ash"), play.view["stores"], play.view["shared"]) == ([], [], [])
    assert play.view["banished"] == ["gift"]


def test_banishing_takes_the_copy_that_is_out_wherever_it_is():
    play = seated(actions(Ban="banish cap"), start="gain broken_item", cards=card("item cap", "copies 2", "repair 1"))
    assert (play.do("Ban").view["broken"], play.view["items_left"]) == ([], 1)
    play = seated(start="banish random_item", cards=card("item cap") + ash("starts with cap"))
    assert (play.held("Ash"), play.view["banished"]) == ([], ["cap"])


def with_goals(header=""):
    levels = {"ash": 6, "birch": 6, "cedar": 7, "dock": 0}
    cards = "".join(card(f"character {name}", f'goal "Save." if scrap >= {level}') for name, level in levels.items())
    cards = cards.replace("scrap >= 0", "scrap is 0")
    page = actions(Save="raise scrap by 2", Spend="set scrap to 0")
    return seated(
        page, cards=cards + "page party\n  entry start\n    choose mission\n    turn to yard", values=FED, header=header
    )


@exercises("property goal")
def test_a11_7_four_goals_win_and_count_for_the_absent_and_stay_complete():
    play = with_goals().do("Save").finish()
    assert (play.view["goals"], play.engine.ending.result) == (["ash", "birch", "cedar"], None)
    play.do("next game").sit_down().do("Spend").finish()
    assert (play.engine.ending.result, play.offered) == ("win", ["next game", "end campaign"])
    assert play.do("next game").sit_down().finish().engine.ending.result is None
    assert (play.do("end campaign").engine.ending.result, play.engine.question) == ("win", None)


@exercises("property ends when won")
def test_a11_7_a_book_may_end_with_the_win():
    play = with_goals("setting goal_target 3\nends when won").do("Save").finish()
    assert (play.engine.ending.result, play.engine.question) == ("win", None)


def test_a11_7_the_books_own_win_is_final_unless_the_goals_have_won():
    header = 'setting goal_target 3\non action "Cheat": end win\non campaign won: end win "Home"'
    assert with_goals(header).do("Cheat").engine.question is None
    ending = with_goals(header).do("Save").finish().engine.ending
    assert (ending.title, ending.goes_on) == ("Home", True)


def test_a11_7_a_won_campaign_ends_when_no_mission_is_left():
    cards = card("mission errand", "main", "at yard") + ash('goal "Be." if scrap > 0')
    play = seated(cards=cards, header="setting goal_target 1").finish().do("next game").sit_down()
    assert (play.engine.ending.result, play.engine.question, play.engine.stuck) == ("win", None, None)


@exercises("event campaign won", "setting goal_target")
def test_a11_7_a_book_lets_play_go_on_after_the_win():
    play = with_goals("setting goal_target 3\non campaign won once per campaign: turn to party").do("Save").finish()
    assert (play.sit_down().engine.page, play.engine.ending) == ("yard", None)
    assert play.finish().engine.ending.result == "win"


@exercises("property play on")
def test_a11_7_play_may_go_on_and_the_campaign_stays_won():
    play = with_goals("setting goal_target 3\nplay on").do("Save").finish()
    assert (play.engine.ending.result, play.engine.ending.goes_on) == ("win", True)
    assert play.do("next game").sit_down().finish().engine.ending.result is None
    assert (play.do("end campaign").engine.ending.result, play.engine.question) == ("win", None)


def about_to_lose(dial, header=""):
    ruin = 'page ruin\n  map\n    | a\n    space a pit: start\n  entry start\n    > Dust.\n  on action "Weep": end loss'
    values = {"morale": 9, "population": 9} | {dial: 1}
    return seated(actions(Slip=f"lower {dial}"), header=header, cards=ruin, values=values).do("Slip")


@exercises("event campaign lost")
@pytest.mark.parametrize("dial", ["morale", "population"])
def test_a11_8_a11_9_example_12_either_dial_at_zero_loses_and_opens_the_loss_entry(dial):
    play = about_to_lose(dial, "on campaign lost: turn to ruin").do("Accept the loss")
    assert ("Dust." in play.text, play.do("Weep").engine.ending.result) == (True, "loss")
    assert about_to_lose(dial).do("Accept the loss").engine.ending.result == "loss"


@pytest.mark.parametrize("dial", ["food", "scrap"])
def test_a11_9_no_other_dial_does(dial):
    assert about_to_lose(dial).asked == "action"


def test_a11_8_the_colony_phase_can_lose_the_campaign():
    assert seated(values={"food": 0, "population": 1}).finish().offered == ["Accept the loss", "Use infinite lives"]


def test_a11_10_example_12_infinite_lives_set_both_to_five_and_the_mission_goes_on():
    play = about_to_lose("morale").do("Use infinite lives")
    assert (play.dials["morale"], play.dials["population"], play.engine.page, play.asked) == (5, 5, "yard", "action")


@exercises("setting infinite_lives")
def test_a_book_sets_what_infinite_lives_restore():
    assert about_to_lose("morale", "setting infinite_lives 2").do("Use infinite lives").dials["population"] == 2


def test_a11_11_a_new_campaign_keeps_nothing_of_the_last():
    cards = SEEDS + ash("starts with pin", "influence charm") + card("item pin") + card("influence charm")
    play = seated(actions(Live="discover seeds\ngain charm\nbanish pin"), cards=cards)
    fresh = play.view
    assert play.do("Live").next_game().held("Ash") == ["charm"]
    assert Play(play.engine.book).sit_down().view == fresh


PACK = """
    pack wood "Wood"
      for "Test"
    character elm "Elm"
      life 5
      starts with pin
    item pin "Thorn"
      slot paw
    item acorn "Acorn"
      slot stash
    encounter mist "Mist"
    enemy rat "Wood Rat"
      tags vermin
      life 1
      defense 1
      action 1..3 "Sit": speed 0
    extend page yard
      on action "Listen": raise morale
    travel forest
      | a b
      space a stump: start
      space b glade
    page stump
      entry start: travel
    page glade "Glade"
      entry start: mission succeeds
    mission forage "Forage"
      main
      at glade
"""


def joined():
    cards = enemy("rat", "tags vermin") + card("item pin", "slot stash") + SEEDS
    cards += "page dawn\n  entry start\n    choose mission\n    travel"
    text = source(actions(Meet="encounter 2 random vermin", Live="gain pin\ndiscover seeds"), cards=cards)
    before = Play(book_of(text)).sit_down().do("Yard", "Live").finish()
    return before, Play(book_of(text, PACK), save=before.engine.save())


@exercises("declaration pack", "property for", "declaration extend")
def test_a12_1_a12_2_a_pack_joins_between_games_under_its_own_names_and_changes_nothing_saved():
    before, play = joined()
    assert (play.engine.notices, play.view) == ((), before.view)
    play.do("next game", "Elm", "Ash", "Errand", "Yard", "Meet", "Listen")
    assert [foe["name"] for foe in play.view["foes"]] == ["Rat", "Wood Rat"]
    assert (play.pile("stores"), play.view["items_left"], play.dials["morale"]) == (["pin"], 2, 6)
    assert play.held("Elm") not in ([], ["pin"])


def test_a12_1_a12_2_a_packs_mission_is_played_on_its_own_travel_map():
    play = joined()[1].do("next game", "Elm", "Ash", "Forage")
    assert play.offered == ["Glade"]
    assert "The mission Forage is complete." in play.do("Glade").text


def test_a12_2_a_pack_cannot_join_in_the_middle_of_a_game():
    with pytest.raises(FormatError, match="only between games"):
        Play(book_of(source(), PACK), save=seated().engine.save())


def test_a12_2_a_packs_goals_count_toward_the_same_four():
    goals = "".join(card(f"character {name}", 'goal "Be." if food >= 0') for name in ("ash", "birch", "cedar"))
    pack = 'pack wood\n  for "Test"\n' + card("character elm", 'goal "Be." if food >= 0')
    pack += card("character fir", 'goal "Hoard." if food >= 30')
    assert seated(cards=goals).finish().engine.ending.result is None
    assert seated(cards=goals, packs=[pack]).finish().engine.ending.result == "win"

"""Components, dials, setup and travel."""

from collections import Counter

import pytest

from bookc.runtime.errors import BookcError
from tests.runtime.games.aftermath.harness import Play, actions, ash, book_of, card, errand, seated, source
from tests.runtime.table.vocabulary import exercises

GARAGE = card("structure workshop") + card("vehicle cart")
DAWN = "\npage dawn\n  entry start\n    choose mission\n    travel\n"


@pytest.mark.parametrize(("players", "characters"), [(1, 2), (2, 2), (3, 3), (4, 4)])
def test_a1_1_each_character_counts_as_a_player(players, characters):
    play = seated(players=players, start="encounter safe 1 rat per player")
    assert len(play.view["heroes"]) == len(play.foes) == play.story("players") == characters


def test_a1_1_a_solo_player_takes_both_characters_turns():
    play = seated(players=1)
    assert [play.next_turn().engine.question.seat for _ in range(3)] == [1, 0, 1]


def test_a1_1_two_players_may_run_two_characters_each():
    play = Play(book_of(source()), players=None).do("2 players, with two characters each").sit_down()
    assert len(play.view["heroes"]) == play.story("players") == 4


@pytest.mark.parametrize("players", [0, 5])
def test_a1_1_other_counts_are_refused(players):
    with pytest.raises(BookcError, match="1 to 4 players"):
        seated(players=players)


def every_action_card(play):
    hands = [card for hero in play.view["heroes"] for card in hero["hand"]]
    return Counter([*play.table.secrets.deck, *hands, *play.view["threat"], *play.view["discards"]])


def test_a1_4_a1_5_the_deck_has_two_of_each_value_in_six_colors_and_a_calamity():
    colors = ("red", "green", "blue", "yellow", "white", "black")
    expected = {f"{color} {value}": 2 for color in colors for value in (1, 2, 3)} | {"calamity": 1}
    assert every_action_card(seated()) == expected


@pytest.mark.parametrize(
    ("attribute", "color"), [("strength", "red"), ("agility", "green"), ("resistance", "blue"), ("instinct", "yellow")]
)
def test_a1_4_each_attribute_has_its_color(attribute, color):
    play = seated(actions(Try=f"test {attribute} 3\n  pass: raise food"))
    play.hold("red 1, green 1, blue 1, yellow 1").do("Try")
    assert play.offered == [f"{color} 1", "Play no card"]


def test_a1_6_the_resolution_die():
    play, faces = seated(actions(Try="test strength 3\n  pass: raise food")), []
    for side in range(6):
        play.table.random = lambda count, side=side: side if count == 6 else pytest.fail("not a six-sided die")
        faces.append(play.hold("red 1").do("Try", "red 1").played("roll")[-1].number - 1)
    assert faces == [-1, 0, 0, 1, 1, 2]


def test_a1_7_scavenge_tokens_and_cards_run_out_but_other_tokens_do_not():
    start = "place 30 scavenge at path\nplace 30 fire at lawn\nplace 30 fire at lawn\neveryone becomes wet"
    play = seated(start=start, cards=card("token fire") + card("status wet"))
    tokens = Counter((token["card"], token["difficulty"]) for token in play.view["tokens"])
    assert tokens == {("scavenge", 3): 7, ("scavenge", 4): 7, ("scavenge", 5): 7, ("fire", None): 60}
    assert (play.held("Ash"), play.held("Birch")) == (["wet"], [])


def test_a1_8_clue_rises_once_a_mission():
    play = seated(actions(Ponder="raise clue"))
    assert {"time", "clue", "scrap", "food", "population", "morale"} <= play.dials.keys()
    assert play.do("Ponder", "Ponder").dials["clue"] == 1
    assert play.next_game().do("Ponder", "Ponder").dials["clue"] == 2


def test_a1_9_dials_clamp_and_costs_are_paid_in_full():
    page = actions(Boom="raise food by 99\nraise population by 99\nlower scrap by 99")
    play = seated(page + 'on action "Build" costs 6 scrap: raise morale\non action "Patch" costs 5 scrap')
    assert ("Build" in play.offered, "Patch" in play.offered) == (False, True)
    dials = play.do("Boom").dials
    assert (dials["food"], dials["population"], dials["scrap"]) == (30, 15, 0)


def test_a1_10_the_partys_choices_are_no_one_seats_and_the_view_names_the_bookkeeper():
    play = seated(actions(Ask='choose\n  option "Left"\n  option "Right"')).do("Ask")
    assert (play.engine.question.seat, play.view["bookkeeper"]) == (None, 0)


def test_a2_1_the_decks_are_shuffled():
    cards = "".join(card(f"item i{n}", "slot stash") + card(f"encounter e{n}") for n in range(6))
    plays = [seated(start="gain random_item\nencounter card", cards=cards, rigged=False, seed=n) for n in range(6)]
    assert len({tuple(play["Ash"]["hand"]) for play in plays}) > 1
    assert len({play.pile("stores")[0] for play in plays}) > 1
    assert len({play.view["encounter_discards"][0] for play in plays}) > 1


@exercises("declaration travel", "effect travel", "effect choose mission", "declaration mission", "property at")
def test_a2_1_a2_7_a2_10_the_party_walks_from_the_colony_one_place_at_a_time_for_nothing():
    grid = "travel garden\n  | a b\n  | c d\n  space a home: start\n  space b yard\n  space c shed\n  space d pond\n"
    play = seated(actions(Leave="travel"), cards=DAWN + grid + 'page pond "Pond"\n  entry start: travel')
    assert (play.view["location"], play.offered) == ("home", ["Yard", "Shed"])
    assert play.do("Yard", "Leave", "End turn").offered == ["Home", "Pond"]
    assert (play.do("Pond").view["location"], play.offered, play.dials["time"]) == ("pond", ["Yard", "Shed"], 0)


def test_a2_7_a_main_mission_is_completed_only_at_its_location():
    play = seated(cards=card("mission errand", "main", "at shed")).finish()
    assert (play.engine.page, play.story("errand complete")) == ("yard", False)


def test_a2_8_a_travel_map_may_have_a_place_that_cannot_be_entered():
    grid = "travel garden\n  | a . c\n  | b b b\n  space a home: start\n  space b yard\n  space c shed\n"
    assert seated(cards=DAWN + grid).offered == ["Yard"]


@exercises("property later games", "property draft", "effect mission succeeds")
def test_a2_2_later_games_open_at_another_page():
    play = seated(header="later games start noon", cards="page noon\n  entry start\n    > Again.\n    turn to yard")
    assert "Again." not in play.text
    assert "Again." in play.next_game().text


@exercises("property rank", "property available", "property repeat", "property setup")
def test_a2_3_a_later_game_chooses_a_main_and_a_side_mission_from_those_available():
    cards = card("mission raid", "main", "available if known", "setup: raise scrap") + "flag known lasts campaign\n"
    cards += card("mission favour", "side", "available if known") + errand("on success: set known")
    play = Play(book_of(source(cards=cards))).do("Ash", "Birch")
    assert play.offered == ["Errand"]
    play.do("Errand").finish().do("next game", "Ash", "Birch")
    assert play.offered == ["Errand", "Raid"]
    assert play.do("Raid").offered == ["Favour"]
    assert (play.do("Favour").view["in_force"], play.dials["scrap"]) == (["raid", "favour"], 6)


def test_a2_4_a_campaign_starts_with_the_ruled_dials_and_later_games_reset_only_time():
    play = seated(actions(Toil="raise time by 2\nraise scrap\nraise morale\nraise clue\ngain battery"))
    assert play.dials == {"time": 0, "clue": 0, "food": 5, "scrap": 5, "morale": 5, "population": 8, "batteries": 0}
    play.do("Toil").next_game()
    assert play.dials == {"time": 0, "clue": 1, "food": 1, "scrap": 6, "morale": 6, "population": 8, "batteries": 1}


def test_a2_5_the_bookkeeper_goes_first_and_turns_go_round():
    play = seated(players=3)
    assert play.engine.question.seat == play.view["bookkeeper"] == 0
    assert [play.next_turn().engine.question.seat for _ in range(3)] == [1, 2, 0]


@exercises("declaration influence", "property influence")
def test_a2_5_an_influence_card_stays_out_until_it_is_given_and_goes_to_its_owner():
    play = seated(actions(Give="gain charm"), cards=card("influence charm") + ash("influence charm"))
    assert play.held("Ash") == []
    play.next_turn().do("Give")
    assert (play.held("Ash"), play.held("Birch")) == (["charm"], [])


def test_a2_6_items_in_the_colony_supply_are_equipped_for_their_repair_cost():
    cards = card("item helm", "slot head", "repair 2") + card("item crown", "slot head", "repair 6")
    play = seated(actions(Find="gain helm\ngain crown"), cards=cards).do("Find", "Equip it", "Put it in the backpack")
    assert play.next_game().offered == ["Helm", "Set out"]
    play.do("Helm", "Birch").sit_down()
    assert (play.held("Birch", equipped=True), play.dials["scrap"], play.pile("stores")) == (["helm"], 3, ["crown"])


def about_to_travel(having, header="", cards=GARAGE):
    mission = card("mission errand", "main", "at shed", "fast travel 2", "vehicle travel road")
    road = 'page road\n  entry start\n  on action "Arrive": turn to shed'
    start = "\n".join(f"gain {thing}" for thing in having)
    play = seated(actions(Leave="travel"), start=start, header=header, cards=cards + mission + road)
    return play.do("Leave", "End turn")


@pytest.mark.parametrize("having", [("cart", "2 battery"), ("workshop", "2 battery"), ("workshop", "cart", "battery")])
def test_a2_9_rides_need_a_workshop_a_vehicle_and_two_batteries(having):
    assert about_to_travel(having).offered == ["Home", "Shed"]


def test_a2_9_a_broken_vehicle_will_not_do():
    cards = card("structure workshop") + card("vehicle cart", "repair 1")
    assert about_to_travel(("workshop", "cart", "2 battery"), cards=cards).offered == ["Home", "Shed"]


@exercises("property fast travel", "property vehicle travel", "declaration vehicle", "declaration structure")
def test_a2_9_a2_10_fast_travel_jumps_for_time_and_vehicle_travel_opens_its_page():
    play = about_to_travel(("workshop", "cart", "3 battery")).do("Fast travel: Errand")
    assert (play.engine.page, play.dials["batteries"], play.dials["time"]) == ("shed", 1, 2)
    play = about_to_travel(("workshop", "cart", "3 battery")).do("Vehicle travel: Errand")
    assert (play.engine.page, play.dials["batteries"], play.dials["time"]) == ("road", 1, 0)


@exercises("setting travel_dial", "setting travel_batteries", "setting travel_structure", "property setting")
def test_a_book_chooses_what_travel_takes():
    header = "setting travel_dial food\nsetting travel_batteries 0\nsetting travel_structure barn"
    cards = GARAGE + card("structure barn")
    assert about_to_travel(("barn", "cart"), header, cards).do("Fast travel: Errand").dials["food"] == 3
    assert about_to_travel(("workshop", "cart"), header, cards).offered == ["Home", "Shed"]
    hungry = about_to_travel(("barn", "cart"), header + "\nsetting starting_food 1", cards)
    assert hungry.offered == ["Home", "Shed", "Vehicle travel: Errand"]


@exercises(*(f"setting starting_{dial}" for dial in ("time", "food", "scrap", "morale", "population")))
def test_a_book_sets_the_dials_that_a_campaign_starts_with():
    dials = {"time": 1, "food": 2, "scrap": 3, "morale": 4, "population": 6}
    play = seated(header="\n".join(f"setting starting_{dial} {level}" for dial, level in dials.items()))
    assert play.dials == dials | {"batteries": 0, "clue": 0}


@exercises("setting dial_top", "setting population_cap")
def test_a1_9_a_book_moves_the_caps():
    header = "setting dial_top 20\nsetting population_cap 18"
    dials = seated(start="raise food by 99\nraise population by 99", header=header).dials
    assert (dials["food"], dials["population"]) == (20, 18)


@exercises("setting card_values", "setting calamity_cards", "setting resolution_die", "setting hand_size")
def test_a_book_makes_up_its_own_deck_and_dice():
    header = "setting card_values: 1, 3\nsetting calamity_cards 3\nsetting resolution_die: 7\nsetting hand_size 2"
    play = seated(actions(Try="test strength 8\n  pass: raise food"), header=header)
    assert (every_action_card(play).total(), every_action_card(play)["calamity"]) == (15, 3)
    assert play["Ash"]["hand"] == ["red 1", "red 3"]
    assert play.do("Try", "red 1", "Add nothing").dials["food"] == 6


@exercises("setting scavenge_difficulties", "setting scavenge_tokens_each")
def test_a_book_makes_up_its_own_scavenge_tokens():
    header = "setting scavenge_difficulties: 6, 2\nsetting scavenge_tokens_each 2"
    tokens = seated(start="place 9 scavenge at path", header=header).view["tokens"]
    assert [token["difficulty"] for token in tokens] == [2, 2, 6, 6]

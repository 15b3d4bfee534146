"""Vital signs, clues, totems, the Nexus and the endings."""

import pytest

from tests.runtime.games.comanauts.harness import at, dream, held, map_page, seat

SIGN = 'on action "Check" repeat: reveal vital sign\n'
FALL = 'on action "Fall" repeat: active takes 9 wounds\n'
PRIME_HERE = "encounter demon dread\nmove dread to hall\ndread takes 1 wound"


def with_a_totem(answer="Equip it"):
    return dream().do("Learn", "T4", answer)


def defeat_the_prime(game):
    """From the start of a turn in the Prime's comazone."""
    game.do("Fight").move("yard").move("lane").move("pit").end_turn().end_turn("red red")
    return game.melee().melee()


def test_c12_1_the_morass_the_child_and_the_book_each_reveal_a_sign():
    game = seat(SIGN + FALL, draw="child")
    assert [len(game.do(*answers).state.signs) for answers in ((), ["Check"], ["Fall"])] == [1, 2, 3]


def test_c12_2_only_a_pages_first_critical_fires_its_entry():
    annex = map_page("annex", SIGN + "on critical: > Alarm.")
    game = seat(SIGN + 'on critical: > Alarm.\non action "Go": turn to annex', annex)
    game.stack_signs("Stable", "Critical", "Critical", "Critical")
    assert [game.do("Check").times_read("Alarm.") for _ in range(3)] == [0, 1, 1]
    assert game.do("Go").end_turn().do("Check").times_read("Alarm.") == 2


@pytest.mark.parametrize("holder", ["zone", "header", "ann"])
def test_c12_2_a_comazone_the_book_and_a_card_hear_only_a_pages_first_critical(holder):
    game = seat(SIGN + 'on action "Go": turn to annex', map_page("annex", SIGN), **{holder: "on critical: > Alarm."})
    game.stack_signs("Critical", "Critical", "Critical")
    assert [game.do("Check").times_read("Alarm.") for _ in range(2)] == [1, 1]
    assert game.do("Go").end_turn().do("Check").times_read("Alarm.") == 2


@pytest.mark.parametrize("late", ["on critical if armed: > Alarm.", "on cleared"])
def test_c12_2_a_trigger_that_missed_the_first_critical_hears_no_later_one(late):
    arm = 'flag armed\non action "Arm"\n  set armed\n  encounter 1 rat\n    on critical: > Alarm.\n'
    game = seat(SIGN + arm + late).stack_signs("Critical", "Critical")
    assert game.do("Check", "Arm", "Check").times_read("Alarm.") == 0


def test_c12_2_a_critical_on_a_page_with_no_map_isnt_the_next_pages_first():
    aside = "page aside\n  entry start\n    reveal vital sign\n    turn to room"
    game = seat(SIGN + 'on critical: > Alarm.\non action "Go": turn to aside', aside).do("Go").end_turn()
    assert (game.times_read("Alarm."), game.view()["critical_here"]) == (0, False)
    assert game.do("Check").times_read("Alarm.") == 1


def test_c12_3_the_partys_third_insight_buys_a_clue():
    game = dream().do("Notice")
    assert (game.view()["insight"], game.view()["clues"]) == (2, 0)
    game.end_turn().do("Notice")
    assert (game.view()["insight"], game.view()["clues"]) == (1, 1)
    assert sum(event.type == "prose" and event.text.endswith("of d2.") for event in game.log) == 1


def test_c12_4_each_clue_grants_a_chosen_totem():
    game = with_a_totem().do("Learn")
    assert held(game.ann) == ["t4"]
    assert (game.topic, len(game.offered), "T4" in game.offered) == ("totem", 4, False)


def test_c12_4_a_packed_totem_does_nothing():
    assert "Use T4" not in with_a_totem("Put it in the inventory").move("yard").offered


def test_c12_5_c12_6_a_totem_is_used_at_the_rabbit_hole_and_goes_back_to_its_deck():
    game = with_a_totem()
    assert "Use T4" not in game.offered
    game.move("yard").do("Use T4")
    assert (game.page, held(game.ann)) == ("room1", [])
    assert game.end_turn().page == "room4"
    assert "T4" in game.do("Learn").offered


def test_c12_6_an_empty_deck_gives_nothing():
    game = dream("setting nexus_size 2\nsetting clues_per_demon 3").do("Learn", "T1", "Equip it", "Learn", "Equip it")
    assert (game.do("Learn").topic, game.view()["clues"], held(game.ann)) == ("action", 3, ["t1", "t2"])
    assert (game.do("Learn").topic, game.view()["clues"]) == ("action", 3)


def test_c12_7_c12_8_from_the_nexus_any_of_its_comazones_may_be_chosen():
    game = dream().do("Leave").end_turn()
    assert at(game.ann, game.bob) == [None, None]
    assert game.offered == [zone.upper() for zone in game.view()["nexus"]] and "Z1" in game.offered
    assert (game.do("Z4").page, game.ann.suspicious) == ("room4", False)
    assert (game.do("Leave").end_turn().do("Z1").page, game.ann.suspicious) == ("room1", True)


def test_c13_1_the_primes_defeat_wins_and_no_other_does():
    game = dream().do("Fight").move("yard", "blue").move("lane", "green").move("pit", "yellow").melee()
    assert (game.foes, game.ending) == ([], None)
    defeat_the_prime(game.do("Leave").end_turn().do("Z2"))
    assert (game.ending.result, game.times_read("The end of d2.")) == ("win", 1)


def test_c13_2_flatline_loses():
    game = seat(SIGN).stack_signs("Flatline").do("Check")
    assert (game.ending.result, game.played("loss")[0].key) == ("loss", "flatline")


def test_c13_2_a_players_third_avatar_loses():
    game = seat(FALL).do("Fall").end_turn().do("Fall").end_turn()
    assert game.ending is None
    assert (game.do("Fall").ending.result, game.played("loss")[0].key) == ("loss", "last avatar")


def test_c13_2_everyone_in_the_morass_loses():
    game = seat(FALL, players=3).do("Fall", "Fall")
    assert game.ending is None
    assert (game.do("Fall").ending.result, game.played("loss")[0].key) == ("loss", "morass")


def test_c13_3_a_loss_stops_the_body_that_caused_it():
    game = (
        seat('on action "Check"\n  reveal vital sign\n  > Afterwards.\n  end win').stack_signs("Flatline").do("Check")
    )
    assert (game.ending.result, game.times_read("Afterwards.")) == ("loss", 0)


def test_c13_3_a_loss_on_a_page_with_no_map_is_told_at_the_next_map():
    aside = 'page aside\n  entry start\n  on action "Check"\n    reveal vital sign\n    turn to room'
    game = seat('on action "Go": turn to aside', aside).stack_signs("Flatline").do("Go").end_turn().do("Check")
    assert (game.ending.result, len(game.played("turn"))) == ("loss", 1)


def test_c13_3_a_loss_doesnt_undo_a_body_that_had_finished():
    page = 'on action "Learn"\n  set wiser\n  ann takes 2 wounds'
    cards = 'flag wiser lasts campaign\nenemy rat\n  action 1..6 "Bite": speed 0, strength 3'
    game = seat(page, cards, start="encounter 1 rat\nadd 1 threat\nmove ann to pit").stack_signs("Flatline")
    game.do("Learn").end_turn()
    assert (game.ending.result, game.open_values["wiser"]) == ("loss", True)


@pytest.mark.parametrize("blow", ["attack", "card", "page"])
def test_c13_3_nothing_that_the_last_blow_sets_off_can_lose_the_game(blow):
    ann = (
        'on hit dread: reveal vital sign\non defeat dread: reveal vital sign\non action "card": attack dread strength 7'
    )
    game = seat('on action "page": attack dread strength 7', ann=ann, start=PRIME_HERE).stack_signs("Flatline")
    assert (game.melee("1 red + 1 purple") if blow == "attack" else game.do(blow)).ending.result == "win"


def test_c13_3_a_win_stickers_the_prime_and_a_loss_nothing():
    game = defeat_the_prime(dream(zones=5, header="setting campaign_target 3").do("Leave").end_turn().do("Z2"))
    nexus = game.do("next game").pick_avatars().view()["nexus"]
    assert nexus == ["z1", "z3", "z4", "z5"]
    game.stack_signs("Flatline").end_turn("child")
    assert game.ending.result == "loss"
    assert game.do("next game").view()["nexus"] == nexus


@pytest.mark.parametrize(("zones", "wins"), [(5, 1), (6, 2), (11, 7)])
def test_c13_4_the_campaign_takes_four_fewer_wins_than_there_are_comazones(zones, wins):
    game, won = dream(zones=zones), 0
    while game.question:
        if won:
            game.do("next game").pick_avatars()
        home = game.table.story.memory.values["prime"].replace("d", "Z")
        won += defeat_the_prime(game.do("Leave").end_turn().do(home)).ending.result == "win"
    assert (won, game.ending.title) == (wins, "The campaign is won")

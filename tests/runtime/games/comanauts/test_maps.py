"""Maps, sight, and what a page does."""

import pytest

from tests.runtime.games.comanauts.harness import CORRIDOR, at, dream, held, map_page, seat

BOW = "item bow\n  slot hand\n  range 3"
ONWARD = 'on action "Go" repeat: turn to annex\n'
ANNEX = map_page("annex", 'on action "Back" repeat: turn to room')


def archer(map, **parts):
    return seat(cards=BOW, map=map, ann="starts with bow", start="encounter 1 rat", **parts)


def test_c3_1_borders_are_dotted_colored_or_solid():
    map = """
        | . b .
        | c a d
        space a hall: start
        space b dotted
        space c colored
        space d solid
        border hall colored: yellow
        border hall solid: wall
    """
    assert seat(map=map).do("Move").offered == ["dotted", "colored"]
    assert seat(map=map, draw="red red red blue green").do("Move").offered == ["dotted"]


def test_c3_2_a_wall_stops_everyone_and_hides_a_target():
    walled = CORRIDOR + "    border yard lane: wall"
    assert "Ranged attack" in archer(CORRIDOR).offered
    assert "Ranged attack" not in archer(walled).offered
    rat = 'enemy rat\n  action 1..6 "Spit": speed 3, range 3, strength 3'
    game = seat(cards=rat, map=walled, start="encounter 1 rat\nadd 1 threat").move("yard").end_turn()
    assert (at(*game.foes), game.played("attack")) == ("pit", [])
    assert game.move("yard").do("Move").offered == ["hall"]


def test_c3_3_a_space_shows_its_markers():
    page = "on reach yard: > A.\non insight lane: > B.\non objective pit: > C.\non inner child at lane: > D."
    game = seat(page, map=CORRIDOR.replace("yard", "yard: search"))
    assert [space["markers"] for space in game.view()["map"]["spaces"]] == [
        ["start"],
        ["search", "point of interest"],
        ["rabbit hole"],
        ["enemies"],
    ]
    assert [game.tokens(kind) for kind in ("search", "insight", "objective")] == [["yard"], ["lane"], ["pit"]]


def test_c3_4_distance_counts_borders_of_any_kind():
    map = "| a b\n| c d\nspace a hall: start\nspace b pit: enemies\nspace c yard\nspace d lane\nborder hall pit: gap"
    assert "Ranged attack" in seat(map=map, start="encounter 1 rat").offered


@pytest.mark.parametrize(
    ("cells", "more", "in_sight"),
    [
        ("| a b\n| c d", "", True),
        ("| a b\n| c d", "border yard pit: wall", False),
        ("| a b\n| c d", "border yard pit: wall\nsight hall pit: clear", True),
        ("| a b\n| c d", "sight hall pit: blocked", False),
        ("| a b b\n| a c d", "border yard pit: wall", True),
    ],
)
def test_c3_4_sight_is_a_clear_line_between_any_two_cells_unless_overridden(cells, more, in_sight):
    map = f"{cells}\nspace a hall: start\nspace b yard\nspace c lane\nspace d pit: enemies\n{more}"
    assert ("Ranged attack" in archer(map).offered) == in_sight


def test_c3_5_a_door_blocks_until_a_die_is_discarded_for_it():
    game = archer(CORRIDOR + "    border hall yard: door")
    assert not {"Move", "Ranged attack"} & set(game.offered)
    game.do("Open the door to yard", "blue")
    assert {"Move", "Ranged attack"} <= set(game.offered)
    assert game.state.discards == ["blue"]


def test_c3_5_only_the_page_opens_a_locked_door():
    game = archer(CORRIDOR + "    border hall yard: locked door", page='on action "Key": set border hall yard to open')
    assert not {"Move", "Ranged attack", "Open the door to yard"} & set(game.offered)
    assert {"Move", "Ranged attack"} <= set(game.do("Key").offered)


def test_c4_1_avatars_begin_on_the_start_and_the_page_puts_out_tokens():
    game = seat(map="| a b\nspace a porch\nspace b hall: start", start="place 2 fire at porch", players=3)
    assert at(*game.state.heroes) == ["hall"] * 3
    assert game.tokens("fire") == ["porch", "porch"]


@pytest.mark.parametrize("event", ["reach", "insight", "objective"])
def test_c4_2_the_turn_pauses_for_the_active_avatar_alone(event):
    game = seat(f'on {event} yard: > Found.\non action "Push": move bob to yard').do("Push")
    assert game.times_read("Found.") == 0
    assert game.move("yard").times_read("Found.") == 1
    assert (game.question.seat, len(game.ann.hand)) == (0, 4)


@pytest.mark.parametrize("event", ["reach", "insight", "objective"])
def test_c4_2_one_who_was_pushed_there_looks_around_on_their_own_turn(event):
    game = seat(f'on {event} yard: > Found.\non action "Push": move bob to yard').do("Push")
    assert game.end_turn().times_read("Found.") == 1


@pytest.mark.parametrize(("modifier", "times"), [("", 1), ("repeat", 2)])
def test_c4_3_a_point_of_interest_fires_once_unless_it_repeats(modifier, times):
    game = seat(f"on reach yard {modifier}: > Found.").move("yard").move("hall").move("yard")
    assert game.end_turn().end_turn().times_read("Found.") == times


@pytest.mark.parametrize("token", ["insight", "objective"])
def test_c4_4_a_token_goes_as_it_fires_unless_the_entry_keeps_it(token):
    assert seat(f"on {token} yard: > Found.").move("yard").tokens(token) == []
    place = f"place {token} at yard"
    game = seat(f"on {token} yard repeat\n  > Found.\n  {place}", start=place).move("yard")
    assert (game.tokens(token), game.times_read("Found.")) == (["yard"], 1)


def test_c4_4_a_token_stays_while_its_trigger_would_not_fire():
    game = seat('on objective yard if active has rope: > Found.\non action "Take": gain rope').move("yard")
    assert game.tokens("objective") == ["yard"]
    game.do("Take", "Equip it").move("hall").move("yard")
    assert (game.tokens("objective"), game.times_read("Found.")) == ([], 1)


def test_c4_5_any_avatar_entering_the_childs_space_meets_it():
    page = 'on inner child at yard: > Hello.\non action "Push": move bob to yard'
    assert seat(page).move("yard").times_read("Hello.") == 0
    assert seat(page, draw="child").move("yard").times_read("Hello.") == 1
    assert seat(page, draw="child").do("Push").times_read("Hello.") == 1


def test_c4_6_the_child_may_appear_under_the_active_avatar_and_then_leaves():
    game = seat("on inner child at hall repeat: > Hello.", draw="child")
    assert (game.times_read("Hello."), game.view()["child"]) == (1, None)
    assert game.move("yard").move("hall").times_read("Hello.") == 1


def test_c4_7_the_page_changes_after_check_threat():
    game = seat(ONWARD + "on threat: > Trouble.", ANNEX, start="add 4 threat").do("Go").move("yard")
    assert game.page == "room"
    game.end_turn()
    assert (game.times_read("Trouble."), game.page) == (1, "annex")


def test_c4_8_leaving_clears_the_map_and_lifts_avatars_from_the_morass():
    game = seat(ONWARD, ANNEX, start="encounter 2 rat\nplace fire at yard\nbob takes 3 wounds")
    assert game.bob.down
    view = game.move("yard").do("Go").end_turn().view()
    assert view["foes"] == view["tokens"] == []
    assert [hero["space"] for hero in view["heroes"]] == ["annex.hall"] * 2


def test_c4_9_an_introduction_rebags_updates_suspicion_and_passes_the_bookmark():
    game = dream(draw="threat purple").store("purple").do("Leave").end_turn().do("Z4")
    view = game.view()
    assert (view["bookkeeper"], game.ann.suspicious, game.ann.stored) == (1, False, "purple")
    assert (view["threat"], view["discards"], view["bag"]) == ([], [], 38 - 1 - len(game.bob.hand))


def test_c4_10_a_page_change_rebags_and_resets():
    page = ONWARD + 'on task haul strength 20 "Haul": > Hauled.'
    game = seat(page, ANNEX + "environment fog", start="gain fog\nencounter 3 rat", draw="threat red blue", players=3)
    view = game.do("Haul", "red").store("blue").do("Go").end_turn().view()
    assert (view["hostile"], view["shared"], view["threat"], view["discards"]) == (False, [], [], [])
    assert (view["active"], game.ann.stored, view["bag"]) == (1, "blue", 38 - 1 - 5)
    assert game.do("Back").end_turn().view()["tasks"][0]["total"] == 0


def test_c4_10_so_does_leaving_a_page_with_no_map():
    aside = (
        "environment fog\npage aside\n  entry start\n    gain fog\n    add 2 threat\n    gain rope\n    turn to room"
    )
    view = seat('on action "Go": turn to aside', aside).do("Go").end_turn().do("Equip it").view()
    assert (view["page"], view["shared"], view["threat"]) == ("room", [], [])


def test_c4_10_a_revisited_page_starts_fresh():
    map = CORRIDOR.replace("start", "start, search") + "    border hall yard: door"
    game = seat(ONWARD + "search: rope\non objective yard: > Found.", ANNEX, map=map)
    game.do("Search", "yellow", "Equip it", "Open the door to yard", "red").move("yard").do("Go").end_turn()
    game.do("Back").end_turn()
    assert (game.tokens("search"), game.tokens("objective"), held(game.ann)) == (["hall"], ["yard"], ["rope"])
    assert "Open the door to yard" in game.offered

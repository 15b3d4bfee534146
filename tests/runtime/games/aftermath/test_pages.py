"""Maps, sight, entries, exits and the turning of pages."""

import pytest

from bookc.compiler.pipeline import compile_sources
from tests.runtime.games.aftermath.harness import LANE, ONE_ROOM, actions, ash, card, enemy, seated
from tests.runtime.table.vocabulary import exercises
from tests.support import ROOT, source_of

SLING = card("item sling", "slot paw", "range 3") + ash("starts with sling")
ZIGZAG = """
art "lane.svg"
canvas 600 by 200
space a gate: start
space b path
space c hedge: enemies
shape gate: 0 0, 150 0, 250 200, 0 200
shape path: 150 0, 450 0, 350 200, 250 200
shape hedge: 450 0, 600 0, 600 200, 350 200
"""
EXITS = """
    on exit gate
      > Out.
      turn to shed
    on exit path: turn to shed
"""


def destinations(play, cards):
    play.hold(cards)
    return play.do("Move").offered if "Move" in play.offered else []


def can_shoot(map, cards=SLING):
    return "Ranged attack" in seated(start="encounter rat", map=map, cards=cards).hold("green 1").offered


@pytest.mark.parametrize(("kind", "sight"), [("gap", True), ("wall", False)])
def test_a3_1_a3_2_white_borders_stop_feet_and_only_the_double_one_stops_sight(kind, sight):
    map = f"{LANE}    border path lawn: {kind}"
    assert destinations(seated(map=map), "white 3, white 3") == ["path"]
    assert can_shoot(map) == sight


@exercises("property map", "property space", "property border")
def test_a3_1_a3_2_a_colored_border_slows_but_hides_nothing():
    map = f"{LANE}    border gate path: blue"
    assert destinations(seated(map=map), "red 2") == []
    assert destinations(seated(map=map), "red 3") == ["path"]
    assert can_shoot(map)


def test_a3_1_nothing_moves_diagonally():
    map = "| a b\n| c d\nspace a gate: start\nspace b east\nspace c south\nspace d corner"
    assert destinations(seated(map=map), "red 1") == ["east", "south"]


def test_a3_3_distance_counts_borders_of_any_kind():
    bend = "| a b\n| c c\nspace a gate: start\nspace b hedge: enemies\nspace c path\nborder gate hedge: gap"
    assert can_shoot(bend, cards="")
    assert not can_shoot(LANE, SLING.replace("range 3", "range 2"))


def test_a3_3_a_line_from_any_cell_will_do():
    spaces = "space a gate: start\nspace b path\nspace c lawn\nspace d hedge: enemies\nborder gate path: wall\n"
    assert not can_shoot("| a b d\n| c c c\n" + spaces)
    assert can_shoot("| a b d\n| a c d\n" + spaces)


@exercises("property sight")
def test_a3_3_a_page_overrides_a_line_of_sight():
    assert not can_shoot(f"{LANE}    sight gate hedge: blocked")
    assert can_shoot(f"{LANE}    border path lawn: wall\n    sight gate hedge: clear")


@exercises("property canvas", "property shape", "property touch", "property art")
def test_a3_1_a3_2_a_map_of_polygons_has_the_same_borders_and_sight():
    assert can_shoot(ZIGZAG) and not can_shoot(f"{ZIGZAG}border path hedge: wall")
    assert destinations(seated(map=ZIGZAG), "red 1") == ["path"]
    assert destinations(seated(map=f"{ZIGZAG}touch gate path: no"), "red 1") == []


def test_a3_4_the_markers():
    map = "| a b c d\nspace a gate: start\nspace b path: scavenge\nspace c lawn: hiding\nspace d hedge: enemies"
    view = seated("on reach path\non objective lawn\non exit hedge: turn to shed", map=map).view
    markers = [space["markers"] for space in view["map"]["spaces"]]
    assert markers == [["start"], ["scavenge", "point of interest"], ["hiding"], ["enemies", "exit"]]
    tokens = [(token["card"], token["space"]) for token in view["tokens"]]
    assert tokens == [("scavenge", "yard.path"), ("objective", "yard.lawn")]


def test_a3_5_the_easiest_scavenge_tokens_go_out_first():
    play = seated(start="place 9 scavenge at path", rigged=False)
    assert [token["difficulty"] for token in play.view["tokens"]] == [3] * 7 + [4] * 2


HIDEOUT = "| a b c d\nspace a gate: start\nspace b path\nspace c lawn: hiding\nspace d hedge: enemies"
ARCHER = enemy("rat", action="speed 0, range 3, strength 9")


def wounded_with_ash_in_hiding(cards, page="", rat="yard.hedge"):
    play = seated(page, start="encounter rat", map=HIDEOUT, cards=cards).put("Ash", "yard.lawn").put("Rat", rat)
    play.hold("").threat(1).do("End turn")
    return [hero["name"] for hero in play.view["heroes"] if hero["wounds"]]


def test_a3_6_someone_hiding_is_a_target_only_from_that_space():
    assert wounded_with_ash_in_hiding(ARCHER) == ["Birch"]
    assert wounded_with_ash_in_hiding(ARCHER, rat="yard.lawn") == ["Ash"]


@exercises("property tags", "forbid hide")
def test_a3_6_the_big_and_the_noisy_cannot_hide():
    bell = card("item bell", "slot head", "tags noisy")
    assert wounded_with_ash_in_hiding(ARCHER + ash("tags big")) == ["Ash"]
    assert wounded_with_ash_in_hiding(ARCHER + bell + ash("starts with bell")) == ["Ash"]
    assert wounded_with_ash_in_hiding(ARCHER, page="forbid hide") == ["Ash"]
    packed = bell + card("item cap", "slot head") + ash("starts with bell, cap")
    assert wounded_with_ash_in_hiding(ARCHER + packed) == ["Birch"]


@pytest.mark.parametrize(("birch", "rat"), [("yard.gate", "yard.gate"), ("yard.lawn", "yard.lawn")])
def test_a3_6_someone_hiding_is_pursued_only_if_nobody_else_can_be(birch, rat):
    play = seated(start="encounter rat", map=HIDEOUT, cards=enemy("rat", action="speed 3"))
    play.put("Ash", "yard.lawn").put("Birch", birch).threat(1).do("End turn")
    assert play["Rat"]["space"] == rat


def test_a4_1_only_the_start_entry_is_read_unless_another_is_named():
    play = seated("entry 1\n  > One.\n" + actions(Look="read 1"), start="> Start.")
    assert "Start." in play.text
    assert "One." not in play.text
    assert "One." in play.do("Look").text


@exercises("event reach")
@pytest.mark.parametrize(("mark", "food"), [("", 6), ("repeat", 7)])
def test_a4_2_a_point_of_interest_is_read_once_unless_it_repeats(mark, food):
    play = seated(f"on reach path {mark}: raise food").go_to("path")
    assert (play.dials["food"], play.asked, play.view["active"]) == (6, "action", 0)
    assert play.go_to("gate").go_to("path").dials["food"] == food


def test_a4_2_it_waits_until_whoever_is_there_is_the_active_character():
    play = seated("on reach path: raise food\n" + actions(Push="move birch to path")).do("Push")
    assert play.dials["food"] == 5
    assert play.next_turn().dials["food"] == 6


@exercises("event objective")
@pytest.mark.parametrize(("stays", "food", "tokens"), [("", 6, []), ("place objective at path", 7, ["objective"])])
def test_a4_3_an_objective_fires_only_while_its_token_is_there(stays, food, tokens):
    play = seated(f"on objective path repeat\n  raise food\n  {stays}", start=stays)
    play.go_to("path").go_to("gate").go_to("path")
    assert (play.dials["food"], play.pile("tokens")) == (food, tokens)


@exercises("event exit")
def test_a4_4_the_first_exit_binds_everyone_and_is_read_when_all_have_left():
    play = seated(EXITS).put("Birch", "yard.path").do("Leave the map")
    assert (play.view["active"], "Leave the map" in play.offered, "Out." in play.text) == (1, False, False)
    play.go_to("gate").do("Leave the map")
    assert (play.engine.page, "Out." in play.text) == ("shed", True)


def test_a4_4_an_exit_is_previewed_as_it_would_now_read_and_nothing_comes_of_it():
    page = """
        flag lit
        on exit gate
          if lit: > Bright.
          else: > Dark.
          raise food
          goto away
        entry away
          > Away.
          test agility 3
            pass: > Quick.
          turn to shed
    """
    play = seated(page)
    assert [event.text for event in play.engine.answer("Preview the exit")] == ["Dark.", "Away."]
    assert (play.dials["food"], play["Ash"]["space"]) == (5, "yard.gate")


def test_an_exit_that_turns_no_page_puts_back_those_who_are_still_standing():
    play = seated("on exit gate: birch takes 3 wounds", start="encounter rat").do("Leave the map", "Leave the map")
    assert (play["Ash"]["space"], play["Birch"]["space"], play["Birch"]["down"]) == ("yard.gate", None, True)


def test_an_exit_that_closes_behind_one_character_does_not_strand_the_party():
    play = seated("flag shut\non exit gate if not shut: turn to shed\n" + actions(Slam="set shut"))
    play.do("Leave the map", "Slam", "Leave the map")
    assert [hero["space"] for hero in play.view["heroes"]] == ["yard.gate"] * 2


def test_someone_who_is_cut_off_from_the_exit_may_follow_the_others():
    play = seated(EXITS, map=f"{LANE}    border lawn hedge: wall", start="move birch to hedge")
    assert play.do("Leave the map", "Leave the map").engine.page == "shed"


def test_a4_5_the_defeated_need_not_leave():
    play = seated(EXITS, start="encounter rat\nbirch takes 3 wounds")
    assert play.do("Leave the map").engine.page == "shed"


def test_a4_5_the_turn_is_finished_first_with_its_threat_check():
    play = seated("on threat: raise food").do("Go on")
    assert (play.engine.page, "Move" in play.offered) == ("yard", True)
    play.threat(1, 1, 2, 2).do("End turn")
    assert (play.engine.page, play.dials["food"]) == ("shed", 6)


def test_a4_6_the_next_bookkeeper_takes_the_first_turn_on_the_new_page():
    play = seated(players=4).next_turn().next_turn().do("Go on", "End turn")
    assert (play.view["bookkeeper"], play.engine.question.seat) == (1, 1)


@pytest.mark.parametrize(("kind", "hunt"), [("", ["ox"]), ("safe", [])])
def test_a4_7_hostile_enemies_that_are_left_behind_join_the_hunt(kind, hunt):
    play = seated(start=f"encounter {kind} ox\nox takes 1 wound", cards=enemy("ox", life=3)).do("Go on", "End turn")
    assert (play.foes, play.pile("hunt")) == ([], hunt)


def test_a4_7_they_go_unwounded():
    start = "if first time\n  encounter ox\n  ox takes 2 wounds\nelse: encounter the hunt"
    play = seated(start=start, cards=enemy("ox", life=3)).do("Go on").next_turn().do("Go back").next_turn()
    assert play["Ox"]["wounds"] == 0


def test_a4_8_the_map_the_track_and_the_group_task_are_cleared():
    play = seated('on task haul strength 9 "Haul" once', start="place fire at path", cards=card("token fire"))
    play.hold("red 2").do("Haul").threat(3).do("Go on").next_turn()
    assert (play.view["tokens"], play.view["threat"]) == ([], [])
    assert {"red 2", "black 3"} <= set(play.view["discards"])
    assert {hero["space"] for hero in play.view["heroes"]} == {"shed.sill"}
    assert play.do("Go back").next_turn().view["tasks"][0]["total"] == 0


def there_and_back(play):
    return play.do("Go on").next_turn().do("Go back").next_turn()


def test_a4_9_a4_10_a_revisited_page_has_no_scavenge_or_objective_tokens_until_the_next_mission():
    map = LANE.replace("path", "path: scavenge")
    play = seated("on objective lawn", map=map, header="setting scavenge_tokens_each 1")
    assert play.pile("tokens") == ["scavenge", "objective"]
    assert there_and_back(play).pile("tokens") == []
    assert play.next_game().pile("tokens") == ["scavenge", "objective"]


def test_a4_9_a4_10_a_cleared_scavenge_token_is_withheld():
    play = seated(start="place scavenge at path", header="setting scavenge_tokens_each 1")
    assert [token["difficulty"] for token in there_and_back(play).view["tokens"]] == [4]


def test_a4_9_a4_10_start_threat_and_exit_entries_repeat_and_unmarked_ones_do_not():
    page = "on reach gate: raise morale\non threat: raise scrap\non exit gate\n  raise time\n  turn to shed"
    play = seated(page, start="raise food")
    for _ in range(2):
        play.threat(1, 1, 2, 2).next_turn().next_turn(ending="Leave the map").next_turn(ending="Leave the map")
        play.do("Go back").next_turn()
    assert [play.dials[dial] for dial in ("morale", "scrap", "time", "food")] == [6, 7, 2, 8]


def test_a4_10_on_a_revisit_an_unmarked_trigger_is_ignored_though_it_never_fired():
    page = 'on reach path: raise food\non action "Peek"\non task haul strength 9 "Haul"\non hostile: raise scrap\n'
    play = seated(page + actions(Stir="encounter rat")).hold("red 1")
    assert {"Peek", "Haul"} <= set(play.offered)
    play = there_and_back(play).hold("red 1")
    assert {"Peek", "Haul"}.isdisjoint(play.offered)
    play.go_to("path").do("Stir")
    assert (play.dials["food"], play.dials["scrap"]) == (5, 5)
    assert "Peek" in play.next_game().offered


def test_a4_10_once_per_game_waits_and_so_does_what_an_entry_opens_places_or_begins():
    page = 'on reach path once per game: raise food\non objective path: raise scrap\non task haul strength 9 "Haul"'
    start = "open task haul\nplace objective at path\nencounter safe rat\n  on cleared: raise morale"
    play = there_and_back(seated(f"{page}\n{actions(Shoo='remove rat')}", start=start)).hold("red 1")
    assert "Haul" in play.offered
    dials = play.go_to("path").do("Shoo").dials
    assert [dials[dial] for dial in ("food", "scrap", "morale")] == [6, 6, 6]


def test_a4_11_a_page_opens_safe_and_hands_wounds_and_statuses_carry_over():
    start = "encounter rat\nash takes 1 wound\nash becomes wet"
    play = seated(start=start, cards=card("status wet"), map=ONE_ROOM).hold("blue 3").do("Go on", "End turn")
    assert not play.view["hostile"]
    assert (play["Ash"]["hand"], play["Ash"]["wounds"], play.held("Ash")) == (["blue 3"], 1, ["wet"])


def test_a4_11_those_who_have_left_skip_their_turns():
    play = seated(EXITS, players=3).do("Leave the map")
    assert [play.next_turn().engine.question.seat for _ in range(3)] == [2, 1, 2]


def test_a_door_takes_a_card_to_open():
    play = seated(map=f"{LANE}    border gate path: door").hold("red 1, blue 1")
    assert "Move" not in play.offered
    assert play.do("Open the door to path", "red 1", "Move", "path")["Ash"]["space"] == "yard.path"


def test_a_soft_lock_on_a_revisit_names_the_rule():
    text = (
        (ROOT / "tests/studio/books/garden.book").read_text(encoding="utf-8").replace("rafter once per game", "rafter")
    )
    helps = [each.help for each in compile_sources([source_of(text)], confirm=False).errors]
    assert ["`once per game`" in help for help in helps] == [True, False]

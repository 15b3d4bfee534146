"""A book's own figures, and what enemies go for, in both games."""

import pytest

from bookc.runtime.registry import GAMES
from tests.runtime.table.either_game import CORRIDOR, Room, source
from tests.runtime.table.vocabulary import exercises
from tests.support import check

pytestmark = pytest.mark.parametrize("rules", GAMES)


def rat(*lines, action="speed 1, range 0, strength 3"):
    written = ("copies 3", "life 1", "defense 3", *lines, f'action ACTS "Act": {action}')
    return 'enemy rat "Rat"\n' + "".join(f"  {line}\n" for line in written)


def diva(*lines):
    return 'figure diva "Diva"\n' + "".join(f"  {line}\n" for line in lines)


@exercises("declaration figure", "property ally")
@pytest.mark.parametrize(("lines", "wounds"), [(("ally", "defense 3"), 1), (("ally", "defense 4"), 0)])
def test_enemies_attack_an_ally_unless_its_defense_holds(rules, lines, wounds):
    room = Room(rules, "", rat() + diva("life 2", *lines), start="place diva at well\nencounter rat").enemies_act()
    assert (room.agrees().at("Rat"), room.wounds("Diva")) == ("well", [wounds])


def test_enemies_pass_by_a_figure_that_is_no_ally(rules):
    room = Room(rules, "", rat() + diva("life 2"), start="place diva at pit\nencounter rat").enemies_act()
    assert (room.at("Rat"), room.wounds("Diva")) == ("well", [0])


def test_a_figures_defeat_is_an_event_and_its_cards_go_back(rules):
    cards = diva("life 1", "on defeat: > Alas.") + 'status dazed "Dazed"'
    page = 'on action "Do": diva takes 1 wound\non defeat diva: > Curtain.'
    room = Room(rules, page, cards, start="place diva at well\ndiva becomes dazed").do("Do").agrees()
    assert room["Diva"] is None and "Curtain. Diva takes effect. Alas." in room.text


@pytest.mark.parametrize(("lines", "can"), [(["life 1"], True), (["life 1", "ally"], False), ([], False)])
def test_the_party_can_attack_a_figure_with_life_that_is_no_ally(rules, lines, can):
    room = Room(rules, "", diva(*lines), start="place diva at hall").hold("red", "red 3")
    assert ("Melee attack" in room.offered) is can
    if can:
        room.rigged("Melee attack")
        while room.engine.question.id != "action":
            room.rigged(room.offered[0])
        assert room["Diva"] is None and not room.engine.view()["hostile"]


@pytest.mark.parametrize(
    ("card", "line", "said"),
    [
        ("token diva", "diva takes 1 wound", "declare it as `figure diva`"),
        ("token diva", "attack diva strength 3", "write `everyone at diva`"),
        ("figure diva", "diva takes 1 wound", "`diva` has no life"),
        ("figure diva", "lift everyone", "this can't do what it says"),
    ],
)
def test_an_effect_that_can_do_nothing_to_its_subject_is_an_error(rules, card, line, said):
    errors = check(source(rules, cards=card, start=f"place diva at well\n{line}")).errors
    assert any(error.code == "type-mismatch" and said in error.message + error.help for error in errors)


@exercises("property carries")
def test_a_vehicle_takes_along_those_on_its_space(rules):
    page = 'on action "Do": move diva 2 toward pit\non reach lane: > Here.'
    room = Room(rules, page, diva("carries everyone"), start="place diva at hall\nmove bob to yard").do("Do").agrees()
    assert room.at("Diva", "Ann", "Bob") == "lane lane yard" and "Here." in room.text


@exercises("property blocks sight")
@pytest.mark.parametrize(("space", "wounds"), [("lane", 0), ("hall", 1), ("pit", 1)])
def test_a_figure_can_block_an_enemys_sight(rules, space, wounds):
    cards = rat(action="speed 0, range 9, strength 3") + diva("blocks sight")
    room = Room(rules, "", cards, start=f"place diva at {space}\nencounter rat").enemies_act()
    assert sum(room.wounds("Ann", "Bob")) == wounds


@exercises("rule prefer")
def test_enemies_pass_the_nearest_for_whom_they_prefer(rules):
    cards, start = rat(action="speed 9, range 0, strength 3"), "move bob to well\nencounter rat"
    room = Room(rules, "", cards, start=start, charm="prefer bearer").enemies_act().agrees()
    assert (room.at("Rat"), room.wounds("Ann", "Bob")) == ("hall", [1, 0])


def test_an_enemy_runs_for_a_token(rules):
    cards = rat("prefer crumb") + "token crumb"
    room = Room(rules, "", cards, start="place crumb at pit\nencounter rat at yard").enemies_act().agrees()
    assert room.at("Rat") == "lane"


@pytest.mark.parametrize(("border", "wounds"), [("open", [0, 1]), ("wall", [0, 0])])
def test_an_action_with_a_range_and_no_strength_has_a_target_in_sight(rules, border, wounds):
    cards = rat(action="speed 0, range 2\n    on act: target takes 1 wound")
    map = f"{CORRIDOR}border well pit: {border}"
    room = Room(rules, "", cards, start="move bob to lane\nencounter rat", map=map).enemies_act().agrees()
    assert room.wounds("Ann", "Bob") == wounds and room["Rat"]


@exercises("property acts as one")
def test_a_band_attacks_once_with_a_strength_that_grows(rules):
    cards = rat("acts as one", "bonus count rat at this strength")
    room = Room(rules, "", cards, start="move bob to well\nencounter 3 rat").enemies_act().agrees()
    assert room.at("Rat 1", "Rat 2", "Rat 3") == "well well well"
    assert room.wounds("Bob") == [1] and "with strength 6" in room.text


def test_a_bonus_that_depends_on_itself_counts_once(rules):
    room = Room(rules, "", diva("life 2", "bonus life of this life"), start="place diva at well")
    assert room["Diva"]["life"] == 4


def test_a_lifted_enemy_neither_acts_nor_comes_back_with_the_next(rules):
    page = 'on action "More": encounter rat'
    room = Room(rules, page, rat(), start="encounter rat at hall\nlift rat").do("More").enemies_act().agrees()
    assert (room.at("Rat 1", "Rat 2"), room.wounds("Ann", "Bob")) == ("None well", [0, 0])

"""The invented pages that set things aside, steal, and hear of wounds and threat, each held to its rule."""

from pathlib import Path

import pytest

from bookc.compiler.pipeline import compile_sources
from bookc.dsl.source import from_text
from tests.books.inventions.test_hands import GREENS, PLAIN, Page
from tests.runtime.table.dealing import Fated, deal, set_threat


def tumble(page, color, face):
    page.holding(color, "purple")
    Fated(page.table, own_roll=[face])
    return page.do("Try a tumbler", color)


@pytest.mark.parametrize(
    ("color", "face", "aside", "threat", "insight"),
    [("blue", 5, ["red 2", "green 4", "blue 5"], 0, 1), ("red", 5, [], 1, 0), ("blue", 4, [], 1, 0)],
)
def test_the_safe_keeps_rising_dice_of_new_colors_out_of_the_bag(color, face, aside, threat, insight):
    page = tumble(tumble(Page("12_safe"), "red", 2), "green", 4)
    state = page.table.state
    assert [*page.table.secrets.bag, *state.discards].count("red") == 4
    set_threat(page.table)
    discarded = len(state.discards)
    tumble(page, color, face)
    assert (state.aside, len(state.threat), page.engine.view()["insight"]) == (aside, threat, insight)
    assert len(state.discards) - discarded == (0 if aside else 3)


def statuses(hero):
    return [held.card for held in hero.held]


@pytest.mark.parametrize(
    ("faces", "end", "hushed"), [([3, 4], "desk", 0), ([4, 4], "poetry", 0), ([6, 6], "atlases", 1)]
)
def test_the_librarian_moves_by_the_noise_and_stops_at_the_first_avatar(faces, end, hushed):
    page = Page("15_library").holding("red", "red")
    page.heroes[1].space = "here.atlases"
    Fated(page.table, own_roll=faces)
    page.do("Heave a shelf", "2 red")
    assert page.table.state.others[0].space == f"here.{end}"
    assert [statuses(hero) for hero in page.heroes] == [[], ["hushed"] * hushed]


@pytest.mark.parametrize(("first", "stays"), [("green", False), ("white", True)])
def test_the_hush_lasts_until_a_turn_with_no_roll_even_for_clarity(first, stays):
    page = Page("15_library").holding("red", "red")
    page.heroes[1].space = "here.poetry"
    Fated(page.table, own_roll=[4, 4])
    page.do("Heave a shelf", "2 red").end_turn(first, "green", "green", "blue", "blue")
    assert len(page.heroes[1].hand) == 4 - stays and "Encourage" not in page.offered
    assert statuses(page.end_turn(*GREENS).heroes[1]) == ["hushed"] * stays


def lay(page, card, *others):
    page.holding(card, *others)
    set_threat(page.table)
    Fated(page.table, card=["yellow 1", "yellow 1", "yellow 2", "yellow 2", "yellow 3"])
    deal(page.table, 1 - page.table.state.active)
    page.do("End turn")
    return page.offered, page.do(card).go_on()


def test_the_lullaby_takes_a_neighbour_or_the_same_color_and_five_cards_end_it():
    page = Page("17_lullaby")
    food = page.engine.view()["dials"]["food"]
    lay(page, "red 1")
    assert lay(page, "red 3", "blue 1", "blue 2", "blue 3")[0] == ("blue 2", "red 3", "Play no card")
    for card in ("green 2", "blue 1", "blue 3"):
        lay(page, card)
    assert page.table.state.aside == ["red 1", "red 3", "green 2", "blue 1", "blue 3"]
    assert page.engine.view()["dials"]["food"] == food + 2 and page.end_turn(*PLAIN[:1]).table.state.foes == []


def test_a_broken_lullaby_discards_the_row_and_wakes_the_dog():
    page = lay(Page("17_lullaby"), "red 1")[1].holding("blue 3").end_turn("green 1")
    state = page.table.state
    assert (state.aside, [foe.card for foe in state.foes], page.table.story.hostile) == ([], ["dog"], True)
    assert "red 1" in state.discards


@pytest.mark.parametrize(
    ("threats", "burning", "scavenge"),
    [
        (["black 1"], ["jars", "stove"], ["sacks"]),
        (["black 3", "black 2"], ["floor", "stove"], ["jars", "sacks"]),
        (["black 2", "black 3"], ["floor", "sacks", "stove"], ["jars"]),
    ],
)
def test_the_fire_spreads_one_step_for_each_threat_card_by_its_value(threats, burning, scavenge):
    page = Page("18_pantry")
    assert page.tokens("fire") == ["stove"]
    page.holding().end_turn(*threats, *PLAIN)
    assert (sorted(page.tokens("fire")), sorted(page.tokens("scavenge"))) == (burning, scavenge)


def test_a_blue_card_smothers_a_fire():
    assert Page("18_pantry").holding("blue 1").do("Squeak", "Smother").tokens("fire") == []


def tied():
    page = Page("19_tether")
    for _ in page.heroes:
        page.holding("green 1").do("Move", "spool").end_turn(*PLAIN)
    return page


def test_the_tether_holds_within_two_spaces_until_any_wound():
    page = tied()
    assert page.holding("green 3", "green 2").do("Move").offered[:3] == ("door", "rug", "chair")
    assert "sill" not in page.offered
    page = tied().holding("green 3").do("Touch the thorn", "Move")
    assert "The thread snaps." in page.told and "sill" in page.offered


def test_the_tethered_partner_adds_a_card_that_matches_the_first():
    page = tied().holding("red 1", "red 3")
    deal(page.table, 1, "red 2", "blue 1", "blue 3")
    Fated(page.table, own_roll=[0])
    assert page.do("Heave", "red 1", "Add red 3").offered == ("blue 1", "red 2", "Play no card")
    assert "It gives." in page.do("blue 1").told


def robbed():
    page = Page("20_magpie")
    for hero in page.heroes:
        deal(page.table, hero.serial)
    page.heroes[1].space = None
    page.heroes[1].down = True
    for _ in range(2):
        page.holding().end_turn(*PLAIN, threat=["black 1"])
    return page


def test_the_magpie_steals_the_dearest_item_and_one_is_won_back():
    page = robbed()
    (nest,), view = page.table.state.others, page.engine.view()
    assert (statuses(nest), page.heroes[0].wounds, view["foes"][0]["defense"]) == (["cap", "pin"], 0, 6)
    page.holding("yellow 3", "yellow 2", "green 1")
    Fated(page.table, own_roll=[0])
    page.do("Rummage", "yellow 3", "Add yellow 2", "Pin", "Equip it")
    assert (statuses(page.heroes[0]), statuses(nest), page.engine.view()["foes"][0]["defense"]) == (["pin"], ["cap"], 5)
    page.do("Move", "bough", "Leave the map")
    assert "Cap breaks." in page.told


def test_a_location_that_nothing_travels_to_is_blamed_on_that():
    house = 'travel house "The House"\n  | a\n  space a here: start\n'
    home = "page home\n  entry start: travel\n\ntravel house\n  | a b\n  space a home: start\n  space b here\n"
    text = (Path(__file__).parent / "17_lullaby.book").read_text(encoding="utf-8")
    text = text.replace(house, home).replace("turn to here", "travel")
    (dead,) = compile_sources([from_text("story.book", text)], confirm=False).diagnostics
    assert (dead.message, dead.related) == ("no playthrough reads `home.start`: the party never travels here", ())
    assert dead.help.startswith("Write `travel`")

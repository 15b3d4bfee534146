"""Who is nearest or in sight, moving by steps, and borders of a book's own kinds, in both games."""

import pytest

from bookc.runtime.messages.cards import CardReader
from bookc.runtime.registry import GAMES
from tests.runtime.table.either_game import CORRIDOR, Room, source
from tests.runtime.table.vocabulary import ON_A_CARD, exercises, exercises_each
from tests.support import check

pytestmark = pytest.mark.parametrize("rules", GAMES)

CARDS = """
token flag
token fog
  blocks sight
figure cart "Cart"
  life 4
  defense 2
border vines "Vines"
  like green
"""
SCENE = "move bob to lane\nplace flag at pit\nplace cart at yard\ncart takes 1 wound"
RING = "| a b\n| d c\nspace a hall: start\nspace b yard\nspace c lane\nspace d pit\n"


def both(cases):
    return {term + place: case for term, case in cases.items() for place in ("", ON_A_CARD)}


CONDITIONS = {
    "filter nearest": ("any everyone nearest to flag at bob", "any everyone nearest to flag at ann"),
    "filter farthest": ("any everyone farthest from flag at bookkeeper", "any spaces farthest at cart"),
    "filter in sight": ("count spaces in sight of ann is 4", "any everyone not in sight of cart"),
    "filter beyond": ("count spaces beyond open from bob is 2", "any spaces beyond a wall"),
    "filter marked": ("any flag marked enemies", "any bob marked start"),
    "value distance": ("distance from ann to flag is 4", "distance from everyone to flag is 4"),
    "value life": ("life of cart is 3", "life of cart is 4"),
    "value wounds": ("wounds of cart is 1", "wounds of everyone is 1"),
    "value defense": ("defense of cart is 2", "defense of cart is 0"),
}


@exercises_each(both(CONDITIONS))
def test_a_condition(rules, term, case):
    body = f"if {case[0]}: > Right.\nif {case[1]}: > Wrong."
    room = Room.doing(rules, term, body, CARDS, start=f"{SCENE}\nplace fog at spaces next to flag").agrees()
    assert "Right." in room.text and "Wrong." not in room.text


MOVES = {
    "effect move toward": ("move cart 2 spaces toward flag\nmove flag 9 toward bob", "hall lane well lane"),
    "effect move away": ("move cart 9 away from ann\nmove bob away from flag", "hall yard pit pit"),
    "effect lift": ("lift cart", "hall lane None pit"),
}


@exercises_each(both(MOVES))
def test_a_move(rules, term, case):
    room = Room.doing(rules, term, case[0], CARDS, start=SCENE).agrees()
    assert room.at("Ann", "Bob", "Cart", "flag") == case[1]


def test_a_lifted_figure_comes_back_as_it_left(rules):
    room = Room(rules, 'on action "Back": move cart to well', CARDS, start=f"{SCENE}\nlift cart").agrees()
    assert (room.do("Back").at("Cart"), room.wounds("Cart")) == ("well", [1])


@exercises("effect move along")
@pytest.mark.parametrize(
    ("route", "trail"),
    [
        ("yard, well", "lane well well well"),
        ("yard, well and round", "lane well lane yard lane"),
        ("yard, lane, yard, hall and round", "lane yard hall yard lane"),
    ],
)
def test_a_route_is_followed_even_where_it_crosses_itself(rules, route, trail):
    room = Room(rules, f'on action "Do" repeat: move cart along {route}', CARDS, start=SCENE)
    assert [room.do("Do").agrees().at("Cart") for _ in trail.split()] == trail.split()


def test_players_settle_a_tie_between_two_ways(rules):
    room = Room(rules, 'on action "Do": move active toward lane', map=RING).do("Do")
    assert room.offered == ("yard", "pit") and room.do("pit").at("Ann") == "pit"


def test_each_step_is_a_move_and_a_cancel_ends_the_route(rules):
    page = 'on action "Do": move cart 3 toward pit\non move cart at lane: > Creak.'
    room = Room(rules, page, CARDS.replace("  life 4", "  life 4\n  on before move at flag: cancel"), start=SCENE)
    assert (room.do("Do").agrees().at("Cart"), room.text.count("Creak.")) == ("well", 1)


@exercises("effect change borders", "effect change borders on a card", "declaration border", "property like")
def test_borders_change_around_a_group_but_walls_stay(rules):
    for term in ("", ON_A_CARD):
        map = f"{CORRIDOR}border lane well: wall"
        room = Room.doing(rules, term, "change borders of bob to vines", CARDS, start=SCENE, map=map).agrees()
        assert [each["kind"] for each in room.engine.view()["map"]["borders"]] == ["open", "green", "wall", "open"]


def test_the_story_asks_of_a_border_that_the_table_may_have_changed(rules):
    page = """
        on action "Do": change wall borders of spaces to vines
        on action "Look" repeat if border hall yard is vines and border hall yard is green: > Green.
        on reach pit: end win
    """
    room = Room(rules, page, CARDS, map=f"{CORRIDOR}border hall yard: wall")
    assert "Look" not in room.offered and "Green." in room.do("Do", "Look").agrees().text


def can_go(room, *hand):
    if "Move" not in room.hold(*hand).offered:
        return ()
    return room.rigged("Move").offered


@exercises("property crossing takes")
def test_a_ladder_joins_distant_spaces_and_takes_more(rules):
    parts = {"cards": 'border ladder "Ladder"\n  crossing takes 2', "map": f"{CORRIDOR}border hall pit: ladder"}
    assert "pit" not in can_go(Room(rules, **parts), "red", "red 1")
    assert "pit" in can_go(room := Room(rules, **parts), "red", "red", "red 2")
    assert room.engine.view()["page_rules"] == ["Between hall and pit: Ladder."]


@pytest.mark.parametrize(("border", "ways"), [("hall yard", ("yard",)), ("yard hall", ())])
def test_a_one_way_border(rules, border, ways):
    assert can_go(Room(rules, map=f"{CORRIDOR}border {border}: open one way"), "red", "red 1") == ways


@exercises("rule cross")
def test_only_its_bearer_crosses_a_gap_as_open(rules):
    parts = {"page": "on reach yard: end win", "map": f"{CORRIDOR}border hall yard: gap"}
    assert can_go(Room(rules, **parts, charm="cross gap as open"), "red", "red 1") == ("yard",)
    assert can_go(Room(rules, **parts, charm="cross gap as open for bob"), "red", "red 1") == ()


@pytest.mark.parametrize(
    ("rule", "is_walled_off"),
    [
        ("", True),
        ("cross gap as red", False),
        ("cross gap as locked", True),
        ("cross wall as open", True),
        ('on action "Leap": move bearer to spaces across a gap', False),
        ('on action "Bridge": change gap borders of bearer to open', False),
    ],
)
def test_the_check_knows_what_lets_the_party_over(rules, rule, is_walled_off):
    text = source(rules, "on reach yard: end win", map=f"{CORRIDOR}border hall yard: gap", charm=rule)
    assert ("walled-off" in [each.code for each in check(text).diagnostics]) is is_walled_off


@exercises("query crossing", "query crossing on a card")
def test_a_trigger_can_tell_what_a_step_crossed(rules):
    trigger = "on move if crossing vines: > Rustle."
    parts = {"cards": CARDS, "map": f"{CORRIDOR}border yard lane: vines"}
    action = 'on action "Do" repeat: move active toward pit\n'
    for room in (Room(rules, action + trigger, **parts), Room(rules, action, charm=trigger, **parts)):
        assert [room.do("Do").agrees().text.count("Rustle.") for _ in range(3)] == [0, 1, 1]


@exercises("effect draw", "effect draw on a card")
def test_a_deck_is_gone_through_before_any_card_comes_again(rules):
    cards = "".join(f"environment {name}\n  tags road\n  > {name}!\n  on gain this: lose this\n" for name in "abc")
    for term in ("", ON_A_CARD):
        room = Room.doing(rules, term, "draw from road", cards, answers=["Do"] * 5).agrees()
        drawn = [word[0] for word in room.text.split() if word.endswith("!")]
        assert sorted(drawn[:3]) == sorted(drawn[3:]) == list("abc")


@pytest.mark.parametrize("place", ["page", "charm"])
def test_the_triggers_of_each_step_find_the_piece_on_it(rules, place):
    parts = {"page": 'on action "Do": move cart 3 toward pit\n', "charm": ""}
    parts[place] += "on move cart: remove flag at cart"
    start = "place cart at yard\nplace flag at hall\nplace flag at lane\nplace flag at well"
    room = Room(rules, cards=CARDS, start=start, **parts).do("Do").agrees()
    assert (room.at("Cart"), [each["space"] for each in room.engine.view()["tokens"]]) == ("pit", ["room.hall"])


@exercises_each(
    {
        "rule entering": ("entering yard takes 2 more", 3),
        "rule entering double": ("entering spaces takes double\nentering yard takes 1 more", 4),
    }
)
def test_entering_a_space_takes_more_and_leaving_it_doesnt(rules, term, case):
    def hand(count):
        return ["red"] * count + [f"red {value}" for value in ([3, 1] if count == 4 else [count])]

    assert "yard" not in can_go(Room(rules, case[0]), *hand(case[1] - 1))
    assert "yard" in can_go(Room(rules, case[0]), *hand(case[1]))
    assert "hall" in can_go(Room(rules, case[0], start="move ann to yard"), *hand(2))


def test_a_colored_border_that_takes_more_is_never_the_cheaper_for_it(rules):
    parts = {"cards": "border mud\n  like red\n  crossing takes 2", "map": f"{CORRIDOR}border hall yard: mud"}
    hands = [("red", "red 1"), ("green", "green", "green 3"), ("red", "red", "red 2")]
    assert ["yard" in can_go(Room(rules, **parts), *hand) for hand in hands] == [False, False, True]


@exercises("rule forbid entering")
def test_enemies_go_round_a_space_that_they_may_not_enter(rules):
    rat = 'enemy rat "Rat"\n  life 1\n  defense 3\n  action ACTS "Run": speed 1'
    for barred, other in (("yard", "pit"), ("pit", "yard")):
        room = Room(rules, f"forbid entering {barred} for enemies", rat, start="encounter rat at lane", map=RING)
        assert (room.enemies_act().at("Rat"), barred in can_go(room, "red", "red 1")) == (other, True)


@exercises("effect change border", "effect change border on a card")
def test_one_border_changes_between_picked_spaces(rules):
    body = "pick far from spaces beyond a gap\n  change gap border between active and far to vines"
    for term in ("", ON_A_CARD):
        map = f"{CORRIDOR}border hall yard: gap\nborder yard lane: gap"
        room = Room.doing(rules, term, body, CARDS, map=map).agrees()
        assert [each["kind"] for each in room.engine.view()["map"]["borders"]] == ["green", "gap", "open", "open"]
        assert "between hall and yard is now Vines" in room.text


def test_set_border_says_what_takes_a_group(rules):
    (error,) = check(source(rules, "on threat: set border active yard to open")).errors
    assert "`change border between`" in error.help


@exercises("property terrain", "property palette")
def test_how_a_map_looks_has_no_rules(rules):
    room = Room(rules, "palette dusk", map=f"{CORRIDOR}terrain yard: water")
    map = room.engine.table.terrain.map
    assert (map.palette, map.spaces[1].terrain, "yard" in can_go(room, "red", "red 1")) == ("dusk", "water", True)


def test_one_of_a_supply_is_in_the_singular(rules):
    plural, one = ("cards", "card") if rules == "aftermath" else ("dice", "die")
    book = check(
        source(rules, charm=f'on action "Do" costs 1 {plural}\n  bob gains 1 {plural}\n  gain 2 {plural}')
    ).book
    said = " ".join(text for _, text in CardReader(book).rules(book.card_by_id["charm"]))
    assert f"Give 1 {one} to Bob. Gain 2 {plural}." in said and f"costs 1 {one}:" in said

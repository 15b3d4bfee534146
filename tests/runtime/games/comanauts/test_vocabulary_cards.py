"""Comanauts' declarations, properties, standing rules and settings."""

from collections import Counter

import pytest

from tests.runtime.games.comanauts.harness import CORRIDOR, at, block, dream, held, map_page, seat
from tests.runtime.table.vocabulary import exercises, exercises_each

TESTS = "".join(
    f'on action "{name}"\n  test {name} 30\n    fail: > Failed.\n'
    for name in ("strength", "agility", "smarts", "resistance")
)
PAGE = f'{TESTS}search: rope\non action "Slip": attack active strength 30'
SCENE = "encounter 1 rat\nmove rat to hall\ngain 1 clarity\nmove bob to lane"
STORE = ["Reserve a die", "red"]


def ruled(rule, on_a_card):
    """The rule is the page's, for everyone, or that of a charm which Ann wears."""
    return seat(
        PAGE + f"\n{rule}" * (not on_a_card),
        "item charm\n" + block(rule) * on_a_card,
        map=CORRIDOR.replace("start", "start, search"),
        start=SCENE,
        ann='starts with charm\non action "Shine": > Shone.',
    )


def rolled(*answers):
    return lambda game: game.do(*answers).played("roll")[0].number


BONUSES = {
    "bonus strength": rolled("strength", "red"),
    "bonus agility": rolled("agility", "green"),
    "bonus smarts": rolled("smarts", "yellow"),
    "bonus resistance": rolled("resistance", "blue"),
    "bonus purple": rolled("strength", "purple"),
    "bonus melee": rolled("Melee attack", "red"),
    "bonus ranged": rolled("Ranged attack", "green"),
    "bonus defense": rolled(*STORE, "Slip", "Roll the stored red die"),
    "bonus search": rolled("Search", "yellow"),
    "bonus life": lambda game: game.life(game.ann),
    "bonus dice": lambda game: len(game.ann.hand),
}


@exercises_each(BONUSES)
def test_a_bonus_adds_to_its_own_roll_and_no_other(term, case):
    rule = term.replace("bonus", "bonus +2")
    others = "\n".join(
        other.replace("bonus", "bonus +1") for other in ("bonus purple", "bonus search") if other != term
    )
    plain = case(ruled(others, True))
    assert plain == {"bonus life": 3, "bonus dice": 5}.get(term, 6)
    assert [case(ruled(rule, on_a_card)) for on_a_card in (False, True)] == [plain + 2] * 2


@exercises("bonus range")
@pytest.mark.parametrize(("amount", "reaches"), [(1, False), (2, True)])
def test_range_lengthens_an_avatars_reach(amount, reaches):
    assert ("Ranged attack" in seat(ann=f"bonus +{amount} range", start="encounter 1 rat").offered) == reaches


@exercises("bonus speed", "rule bonus", "property action", "property defense", "declaration enemy")
def test_an_enemy_takes_bonuses_to_its_speed_range_strength_defense_and_life():
    rules = "\n".join(
        f"bonus +1 {roll} for enemies" for roll in ("speed", "range", "strength", "ranged", "defense", "life")
    )
    rat = 'enemy rat\n  defense 4\n  action 1..6 "Spit": speed 1, strength 3'
    game = seat(rules, rat, start="encounter 1 rat\nadd 1 threat").end_turn().do("Ann")
    (foe,) = game.view()["foes"]
    assert (foe["space"], game.played("attack")[0].number, foe["defense"], foe["life"]) == ("room.yard", 5, 5, 2)


def test_a_rule_is_for_its_bearer_or_its_group_and_only_if_it_holds():
    def lives(game):
        return [game.life(figure) for figure in (game.ann, game.bob, *game.foes)]

    start = "encounter 1 rat"
    assert lives(seat(ann="bonus +1 life", start=start)) == [4, 3, 1]
    assert lives(seat(header="bonus +1 life", start=start)) == [4, 4, 1]
    assert lives(seat(zone="bonus +1 life for bob", start=start)) == [3, 4, 1]
    game = seat(ann="bonus +1 life for other avatars if bearer at bob", start=start)
    assert (lives(game), lives(game.move("yard"))) == ([3, 4, 1], [3, 3, 1])


def test_an_avatar_falls_when_its_life_drops_to_its_wounds():
    game = seat("bonus +1 life for avatars at hall", start="ann takes 3 wounds")
    assert (game.ann.card, game.move("yard").ann.card) == ("ann", "heir")


def offers(label, *answers):
    return lambda game: label in game.do(*answers).offered


DEEDS = {
    "forbid focus": offers("Focus", "Encourage: give clarity", "red"),
    "forbid move": offers("Move"),
    "forbid reserve": offers("Reserve a die"),
    "forbid encourage": lambda game: any(label.startswith("Encourage") for label in game.offered),
    "forbid equip": offers("Equip or trade"),
    "forbid melee": offers("Melee attack"),
    "forbid ranged": offers("Ranged attack"),
    "forbid search": offers("Search"),
    "forbid defend": offers("Take the hit", *STORE, "Slip"),
    "forbid reroll": lambda game: game.rolls(1).do("strength", "red").topic == "reroll",
    "forbid ability": offers("Shine"),
}


@exercises_each(DEEDS)
def test_a_forbidden_deed_isnt_offered(term, case):
    assert case(ruled(f"{term} for bob", True))
    assert [case(ruled(term, on_a_card)) for on_a_card in (False, True)] == [False, False]


@exercises("rule forbid")
@pytest.mark.parametrize(
    ("deed", "space", "attacks"), [("move", "pit", 1), ("melee", "lane", 0), ("ranged", "lane", 1)]
)
def test_an_enemy_can_be_forbidden_to_move_or_attack(deed, space, attacks):
    rat = f'enemy rat\n  forbid {deed}\n  action 1..6 "Bite": speed 1, range 1, strength 3'
    game = seat(cards=rat, start="encounter 1 rat\nadd 1 threat\nmove ann to lane").end_turn()
    assert (at(*game.foes), len(game.played("attack"))) == (space, attacks)


def dice(kind):
    return lambda game: Counter(game.secrets.bag + game.ann.hand)[kind]


def signs(kind):
    return lambda game: game.secrets.signs.count(kind)


def clues_in_the_deck(game):
    for _ in range(6):
        game.do("Learn")
        while game.topic != "action":
            game.do(game.offered[-1])
    return game.view()["clues"]


def packed(game):
    while game.topic != "action":
        game.do("Put it in the inventory" if game.topic == "item" else game.offered[0])
    return len(held(game.ann, False))


def first_threat(game):
    return next(count for count in range(1, 6) if game.end_turn("threat").end_turn().played("threat")[-1].key == "full")


SETTINGS = {
    "attribute_dice": (3, {}, dice("purple")),
    "clarity_dice": (1, {}, dice("white")),
    "threat_dice": (9, {}, dice("threat")),
    "suspicious_dice": (0, {}, dice("suspicious")),
    "dice_drawn": (3, {}, lambda game: len(game.ann.hand)),
    "flatline_signs": (2, {}, signs("Flatline")),
    "stable_signs": (1, {}, signs("Stable")),
    "critical_signs": (7, {}, signs("Critical")),
    "enemy_slots": (2, {"start": "encounter 4 rat"}, lambda game: len(game.foes)),
    "threat_limit": (2, {}, first_threat),
    "reserve_avatars": (1, {}, lambda game: game.view()["reserves_left"][0]),
    "starting_life": (5, {}, lambda game: game.life(game.ann)),
    "starting_clarity": (2, {}, lambda game: game.bob.clarity),
    "search_difficulty": (6, {"start": "place search at hall"}, lambda game: game.do("Search").question.about.number),
    "inventory_size": (1, {"start": "gain 2 rope"}, packed),
    "nexus_size": (3, None, lambda game: len(game.view()["nexus"])),
    "clues_per_demon": (2, None, clues_in_the_deck),
    "insight_per_clue": (1, None, lambda game: game.do("Notice").view()["clues"] - 1),
}


@exercises_each({f"setting {name}": case for name, case in SETTINGS.items()})
def test_a_setting_overrides_its_number(term, case):
    number, parts, measure = case
    header = f"{term} {number}"
    assert measure(dream(header) if parts is None else seat(header=header, **parts)) == number


@exercises("setting campaign_target", "property setting", "property draft", "property ending")
@pytest.mark.parametrize(("target", "title"), [(1, "The campaign is won"), (2, "The Prime is defeated")])
def test_the_campaign_target_counts_wins(target, title):
    game = dream(f"setting campaign_target {target}").do("Leave").end_turn().do("Z2")
    game.do("Fight").move("yard").move("lane").move("pit").end_turn().end_turn("red red").melee().melee()
    assert (game.ending.title, game.times_read("The end of d2.")) == (title, 1)


@exercises(
    *("declaration comazone", "declaration demon", "declaration totem", "declaration avatar"),
    *("property start", "property demon", "property totem", "property clue", "property in", "property suspicious"),
)
def test_a_comazone_ties_its_pages_demon_and_totem_together():
    game = dream()
    assert (game.page, game.view()["in_force"], game.ann.suspicious) == ("room1", ["z1"], True)
    game.do("Learn", "T2", "Equip it").move("yard").do("Use T2").end_turn()
    assert (game.page, game.view()["in_force"], game.life(game.do("Fight").foes[0])) == ("room2", ["z2"], 2)


@exercises("property leads to", "property used at")
def test_a_totem_may_name_its_marker_and_its_page():
    cards = 'totem key "Key"\n  leads to annex\n  used at enemies' + map_page("annex")
    game = seat(cards=cards, zone="totem key", start="reveal clue").do("Equip it").move("yard").move("lane")
    assert "Use Key" not in game.offered
    assert game.move("pit").do("Use Key").end_turn().page == "annex"


@exercises("property map", "property space", "property border", "property sight", "property goal", "property search")
def test_a_page_brings_its_map_goal_and_finds():
    map = "| a b\nspace a hall: start, search\nspace b pit: enemies\nborder hall pit: red\nsight hall pit: blocked"
    game = seat('goal "Get out."\nsearch: rope', map=map, start="encounter 1 rat")
    view = game.view()
    assert (view["goal"], view["map"]["borders"][0]["kind"], "Ranged attack" in game.offered) == (
        "Get out.",
        "red",
        False,
    )
    assert held(game.do("Search", "yellow", "Equip it").ann) == ["rope"]


@exercises("property canvas", "property shape", "property touch", "property art")
def test_a_map_of_polygons_is_played_as_its_lines_say():
    map = 'art "hall.svg"\ncanvas 600 by 200\nspace a hall: start\nspace b pit: enemies\n'
    map += "shape hall: 0 0, 290 0, 290 200, 0 200\nshape pit: 310 0, 600 0, 600 200, 310 200\n"
    assert "Move" not in seat(map=map).offered
    assert seat(map=f"{map}touch hall pit: yes").move("pit").ann.space.endswith(".pit")


@exercises("declaration item", "property tags", "property copies", "property slot", "property range", "property loot")
def test_an_item_has_copies_a_slot_and_a_range():
    cards = "item bow\n  tags weapon\n  copies 2\n  slot hands\n  range 3\nenemy rat\n  copies 3\n  loot bow"
    page = "forbid move for avatars with weapon"
    game = seat(page, cards, ann="starts with bow", start="encounter 3 rat", draw="green green")
    assert "Move" not in game.offered
    game.do("Ranged attack", "Rat 1", "green", "Equip it", "Ranged attack", "Rat 2", "green")
    assert (held(game.ann, True), held(game.ann, False), game.topic) == (["bow"], ["bow"], "action")


@exercises("property life")
def test_an_enemy_with_life_takes_that_many_successes_and_returns_whole():
    game = seat(cards="enemy rat\n  copies 2\n  life 2", start="encounter 2 rat\nmove rat to hall", draw="red red")
    assert [game.life(foe) for foe in game.melee().foes] == [1, 2]
    assert [game.life(foe) for foe in game.melee().end_turn("threat threat").foes] == [2, 2]


@exercises("property starts with", "declaration sheet", "property home")
def test_an_avatar_may_start_with_a_status_or_a_counter_and_its_home_is_only_told():
    cards = "sheet nurse\n  bonus +1 life"
    game = seat(cards=cards, ann="home dream\nstarts with dizzy, clarity")
    assert (held(game.ann), game.ann.clarity, game.bob.clarity) == (["dizzy"], 1, 0)
    assert (game.life(game.ann), game.ann.suspicious) == (4, False)


@exercises("property quest")
def test_a_quest_item_is_the_partys_and_outlasts_whoever_took_it():
    page = 'on action "Take"\n  gain key\n  ann takes 9 wounds'
    game = seat(page, "item key\n  quest\n  bonus +1 life").do("Take")
    assert (game.view()["party_has"], held(game.ann), game.life(game.bob)) == (["key"], [], 4)


@exercises("declaration status", "property removal", "declaration environment", "declaration token")
def test_statuses_environments_and_tokens_bring_their_rules():
    cards = """
        status dizzy "Dizzy"
          removal smarts 2
          forbid reserve
        environment fog
          forbid encourage
        token fire
          on move avatars at this
            target takes 1 wound
            remove this
    """
    game = seat(cards=cards, start="ann becomes dizzy\ngain fog\nplace fire at yard\nplace fire at lane")
    assert game.offered == ["Move", "Shake off Dizzy", "End turn"]
    game.do("Shake off Dizzy", "yellow").move("yard")
    assert ("Reserve a die" in game.offered, game.life(game.ann), game.tokens("fire")) == (True, 2, ["lane"])


@exercises("declaration pack", "declaration extend", "property for")
def test_a_pack_adds_to_a_page_with_names_of_its_own():
    pack = """
        pack more
          for "Test"
        counter heat 0..9
        enemy rat "Other Rat"
          on act: raise heat
          action 1..6 "Wait": speed 0
        extend page room
          on reach yard
            encounter 1 rat
            raise heat by 2
            > Heat {heat}.
    """
    game = seat(cards="counter heat 0..9", ann="on move: raise heat by 5", packs=[block(pack, 0) + "\n"]).move("yard")
    assert (game.view()["foes"][0]["name"], game.times_read("Heat 2.")) == ("Other Rat", 1)

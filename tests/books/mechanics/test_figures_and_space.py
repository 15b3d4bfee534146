"""The recipes for figures, movement, sight and named rules do what they say."""

from tests.books.mechanics.recipes import begun, foraging


def figure(play, card):
    return next((each for each in (*play.view["foes"], *play.view["others"]) if each["card"] == card), None)


def where(play, *cards):
    pieces = [
        figure(play, card) or next(each for each in play.view["tokens"] if each["card"] == card) for card in cards
    ]
    return " ".join(str(piece["space"]).partition(".")[2] for piece in pieces)


def party(play):
    return " ".join(hero["space"].partition(".")[2] for hero in play.view["heroes"])


def names(play):
    return [hero["name"] for hero in play.view["heroes"]]


def turns(play, count=1):
    for _ in range(count):
        begun(play.do("End turn"))
    return play


def enemies_act(play, *values):
    return begun(play.threat(*values or (1, 2, 3, 1)).do("End turn"))


def put(play, *spaces):
    for name, space in zip(names(play), spaces, strict=False):
        play.put(name, f"{play.engine.page}.{space}")
    return play


def test_01_the_escort_walks_and_is_attacked():
    play = turns(foraging("01"), 2)
    assert where(play, "gran") == "cold_frame"
    figure_before = figure(play, "gran")["wounds"]
    assert (figure_before, figure(enemies_act(play), "gran")["wounds"] > 0) == (0, True)


def test_02_the_patrol_sees_along_the_aisle_but_not_through_the_crate():
    hidden, seen = turns(put(foraging("02"), "drain", "drain"), 3), turns(put(foraging("02"), "scales", "drain"), 3)
    assert (where(hidden, "beetle"), hidden.foes, seen.foes) == ("floor", [], ["rat"])


def test_03_the_nest_stings_back_and_is_destroyed():
    play = put(foraging("03"), "rafter", "rafter").slay()
    assert (figure(play, "nest")["wounds"], "attack" in play.text.lower()) == (1, True)
    assert turns(play).hold("red 3").dice(2, -1).do("Melee attack").engine.ending.result == "win"


def test_04_a_road_card_moves_the_vehicle_and_its_riders():
    play = foraging("04").do("Push off")
    play.do(*play.offered[:1] * (play.asked != "action"))
    assert (where(play, "skate", "barrow"), party(play)) == ("market top", "market market")


def test_05_the_encounter_arrives_at_the_named_space():
    play = foraging("05").go_to("boards")
    assert [foe["space"] for foe in play.view["foes"]] == ["pantry.boards"] * 2


def test_06_the_mole_leaves_the_map_and_comes_back_wounded():
    play = foraging("06").slay()
    assert figure(play, "mole")["space"] is None
    assert (where(turns(play), "mole"), figure(play, "mole")["wounds"]) == ("first_hill", 1)


def test_07_only_the_nearest_in_sight_is_dazzled():
    play = turns(put(foraging("07"), "store", "stair"))
    assert [play.held(name) for name in names(play)] == [[], ["dazzled"]]


def test_08_figures_are_drawn_toward_and_a_token_is_blown_away():
    play = turns(foraging("08"), 2)
    assert (party(play), where(play.do("Reverse the fan"), "crumb")) == ("fan fan", "mouth")


def test_09_the_rat_passes_one_for_the_other_and_the_magpie_goes_for_the_thimble():
    play = put(foraging("09").go_to("jar"), "jar", "sill")
    assert where(enemies_act(play), "rat", "magpie") == "step sill"


def test_10_the_flood_changes_the_borders_that_it_reaches():
    play = foraging("10")
    assert play.table.terrain.ways["cellar.crates"]["cellar.coal"] == "open"
    assert turns(play).table.terrain.ways["cellar.crates"]["cellar.coal"] == "blue"


def test_11_ice_is_tested_a_ladder_costs_two_and_a_drop_is_one_way():
    play = put(foraging("11"), "trough")
    assert "loft" not in play.hold("white 1").do("Move").offered
    assert "loft" in put(foraging("11"), "trough").hold("white 2").do("Move").offered
    assert "barn.loft" not in play.table.terrain.ways["barn.straw"]
    assert "barn.straw" in play.table.terrain.ways["barn.loft"]
    slipped = foraging("11").go_to("trough", "white 1")
    assert (party(slipped), "Ice takes effect." in slipped.text) == ("yard yard", True)


def test_12_crampons_ease_a_border_and_a_friend_is_thrown_over_the_gap():
    assert party(foraging("12").go_to("ridge", "green 1")) == "ridge skylight"
    play = put(foraging("12"), "ridge", "ridge").hold("white 1").do("Throw a friend")
    assert (party(play), play.do("End turn").engine.ending.result) == ("ridge chimney", "win")


def test_13_the_spider_webs_only_one_that_it_can_see():
    play = enemies_act(put(foraging("13"), "pot", "bench"))
    assert [play.held(name) for name in names(play)] == [[], ["webbed"]]


def test_17_the_toad_is_faster_for_its_wounds():
    assert where(enemies_act(foraging("17")), "toad") == "stone"
    play = put(put(foraging("17"), "stone").slay(), "reeds")
    assert where(enemies_act(play), "toad") == "mud"


def test_18_the_swarm_attacks_once_with_the_strength_of_its_number():
    assert [event.number for event in enemies_act(foraging("18")).played("attack")] == [4]


def test_24_each_use_keeps_its_own_count():
    play = put(foraging("24"), "treble").do(*["Pump the bellows at treble"] * 2)
    put(play, "bass").do("Pump the bellows at bass")
    values = play.table.story.memory.values
    assert [values[f"loft.{name}"] for name in ("bellows_air", "bellows_air_2", "pipes")] == [2, 1, 1]

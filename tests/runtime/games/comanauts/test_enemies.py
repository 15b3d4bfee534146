"""Encounters and the enemy turn."""

import pytest

from bookc.runtime.session.engine import Engine
from tests.runtime.games.comanauts.harness import CORRIDOR, at, book_text, dream, held, seat
from tests.runtime.table.vocabulary import compiled

IMP = 'demon imp "Imp"\n  defense 3'
TWO_DENS = CORRIDOR.replace("lane", "lane: enemies")


def rat(action):
    return f'enemy rat "Rat"\n  copies 6\n  defense 4\n  action 1..6 "Act": {action}'


def cards(game):
    return [foe.card for foe in game.foes]


def bitten(stored=None, **parts):
    """Ann alone is in reach of a rat whose strength is 4, and her turn has ended."""
    start = "encounter 1 rat\nadd 1 threat\nmove ann to pit"
    game = seat(cards=rat("speed 0, strength 4"), start=start, **parts)
    return (game.store(stored) if stored else game).end_turn()


def test_c8_1_an_encounter_spreads_its_enemies_and_turns_hostile():
    game = seat('on action "Stir": encounter 4 rat', map=TWO_DENS)
    assert not game.hostile
    assert (sorted(at(*game.do("Stir").foes)), game.hostile) == (["lane", "lane", "pit", "pit"], True)


def test_c8_1_the_cards_are_shuffled():
    book, tops = compiled(book_text(cards="enemy moth", start="encounter 1 rat, 1 moth")), set()
    for seed in range(8):
        engine = Engine(book, seed=seed, players=2)
        engine.answer(engine.question.answers[0])
        tops.add(engine.view()["foes"][0]["card"])
    assert tops == {"rat", "moth"}


def test_c8_2_slots_fill_from_the_top():
    game = seat('on action "More": encounter 1 moth', "enemy moth", start="encounter 3 rat\nmove enemies to hall")
    game.melee(target="Rat 2").do("More")
    assert [(foe.slot, foe.card) for foe in game.foes] == [(0, "rat"), (1, "moth"), (2, "rat")]


def test_c8_2_surplus_hostiles_stay_out_but_a_demon_displaces_the_lowest():
    game = seat(
        'on action "More": encounter 1 moth\non action "Worse": encounter demon imp',
        f"enemy moth\n{IMP}",
        start="encounter 5 rat",
    )
    assert cards(game.do("More")) == ["rat"] * 5
    assert cards(game.do("Worse")) == ["rat"] * 4 + ["imp"]


def test_c8_2_a_demon_with_no_hostile_to_displace_waits_for_a_slot():
    start = "encounter demon imp\nencounter demon dread\nmove imp to hall"
    game = seat(cards=IMP, header="setting enemy_slots 1", start=start)
    assert cards(game) == ["imp"]
    assert (cards(game.melee()), game.hostile) == (["dread"], True)


def test_c8_3_a_summoned_demon_is_the_prime_only_if_it_was_drawn_so():
    game = dream().do("Fight")
    assert [event.row for event in game.events if event.type == "effect"] == ["effect not prime"]
    game.do("Leave").end_turn().do("Z2", "Fight")
    assert [event.row for event in game.events if event.type == "effect"] == ["effect prime"]


def test_c8_4_a_lesser_demon_can_be_summoned_again():
    game = seat('on action "Call" repeat\n  encounter demon imp\n  move imp to hall', IMP)
    assert cards(game.do("Call").melee()) == []
    assert cards(game.do("Call")) == ["imp"]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_c8_5_the_prime_has_a_life_for_each_player_and_others_have_one(players):
    game = seat(cards=IMP, start="encounter demon dread\nencounter demon imp with 1 rat", players=players)
    assert {foe.card: game.life(foe) for foe in game.foes} == {"dread": players, "imp": 1, "rat": 1}


@pytest.mark.parametrize(("answer", "kept"), [("Equip it", ["rope"]), ("Discard it", [])])
def test_c8_6_the_victor_may_take_the_loot(answer, kept):
    game = seat(cards="enemy rat\n  loot rope", start="encounter 1 rat\nmove rat to hall").end_turn().melee()
    assert (held(game.do(answer).bob), held(game.ann)) == (kept, [])


def test_c8_7_an_item_with_no_free_copy_is_not_gained():
    cards = "enemy rat\n  loot lamp\nitem lamp"
    game = seat(cards=cards, ann="starts with lamp", start="encounter 1 rat\nmove rat to hall").melee()
    assert (game.topic, held(game.ann)) == ("action", ["lamp"])


def test_c8_8_it_is_safe_when_the_last_enemy_goes():
    game = seat('on action "Shoo": remove rat', start="encounter 2 rat\nmove enemies to hall")
    assert game.melee().hostile
    assert not game.do("Shoo").hostile


def test_c9_1_each_enemy_moves_and_attacks_in_slot_order():
    both = rat("speed 3, strength 3") + '\nenemy moth\n  action 1..6 "Flap": speed 3, strength 3'
    game = seat(cards=both, start="encounter 1 moth, 1 rat\nadd 2 threat\nmove ann to yard").end_turn()
    told = [event for event in game.events if event.type == "played" and event.what in ("act", "move", "attack")]
    assert [event.what for event in told] == ["act", "move", "attack"] * 2
    assert [event.key for event in game.played("act")] == cards(game) == ["moth", "rat"]


@pytest.mark.parametrize(("face", "space", "life"), [(2, "lane", 3), (3, "pit", 2), (6, "pit", 2)])
def test_c9_2_the_die_selects_the_action(face, space, life):
    card = 'enemy rat\n  action 1..2 "Creep": speed 1\n  action 3..6 "Spit": speed 0, range 2, strength 3'
    game = seat(cards=card, start="encounter 1 rat\nadd 1 threat\nmove ann to yard", roll=[face]).end_turn()
    assert (at(*game.foes), game.life(game.ann)) == (space, life)


def test_c9_3_an_enemy_acts_though_the_track_has_run_out():
    game = seat("on threat: encounter 5 rat", start="add 4 threat", roll=(1, 2, 3, 4, 5)).end_turn()
    assert [event.number for event in game.played("act")] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(("ann", "speed", "ends"), [("pit", 3, "pit"), ("yard", 1, "lane"), ("yard", 3, "yard")])
def test_c9_4_an_enemy_closes_on_the_nearest_over_any_color(ann, speed, ends):
    map = CORRIDOR + "    border lane pit: red\n    border yard lane: blue"
    game = seat(cards=rat(f"speed {speed}"), map=map, start=f"encounter 1 rat\nadd 1 threat\nmove ann to {ann}")
    assert at(*game.end_turn().foes) == ends


def test_c9_4_nearest_is_by_the_way_that_it_can_walk():
    map = """
        | a b c d
        | e e e e
        space a hall: start
        space b pit: enemies
        space c lane
        space d yard
        space e cellar
        border hall pit: wall
        border pit cellar: wall
    """
    game = seat(cards=rat("speed 2"), map=map, start="encounter 1 rat\nadd 1 threat\nmove bob to yard")
    assert at(*game.end_turn().foes) == "yard"


@pytest.mark.parametrize("border", ["wall", "door", "gap"])
def test_c9_5_with_nobody_in_reach_it_stays(border):
    game = seat(
        cards=rat("speed 2"), map=f"{CORRIDOR}    border hall yard: {border}", start="encounter 1 rat\nadd 1 threat"
    )
    assert (at(*game.end_turn().foes), len(game.played("act"))) == ("pit", 1)


@pytest.mark.parametrize(("reach", "lives"), [(3, [3, 2]), (2, [3, 2]), (1, [3, 3])])
def test_c9_6_it_attacks_the_closest_in_range(reach, lives):
    start = "encounter 1 rat\nadd 1 threat\nmove bob to yard"
    game = seat(cards=rat(f"speed 0, range {reach}, strength 3"), start=start).end_turn()
    assert [game.life(hero) for hero in game.state.heroes] == lives


@pytest.mark.parametrize(("face", "life", "stored"), [(4, 3, "blue"), (3, 2, None)])
def test_c9_7_a_stored_die_may_block(face, life, stored):
    game = bitten("blue").rolls(face).do("Roll the stored blue die")
    assert (game.life(game.ann), game.ann.stored) == (life, stored)


def test_c9_7_not_defending_costs_a_life_and_no_die():
    game = bitten("blue").do("Take the hit")
    assert (game.life(game.ann), game.ann.stored) == (2, "blue")
    assert (game := bitten()).life(game.ann) == 2


def test_c9_8_an_entrys_attack_takes_no_threat_die():
    game = seat('on action "Slip" repeat: attack active strength 4', start="add 2 threat", roll=(4, 3)).store("red")
    game.do("Slip", "Roll the stored red die", "Slip", "Roll the stored red die")
    assert (game.life(game.ann), game.ann.stored, len(game.state.threat)) == (2, None, 2)


def test_c9_9_the_track_and_the_pool_go_back_in_the_bag():
    game = seat(start="encounter 1 rat\nadd 3 threat").end_turn()
    assert (game.state.threat, game.state.discards, game.view()["bag"]) == ([], [], 33)

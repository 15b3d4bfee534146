"""The Morass, items and statuses."""

import pytest

from tests.runtime.games.comanauts.harness import at, held, seat

FALL = 'on action "Fall" repeat: active takes 9 wounds\n'
GEAR = "".join(
    f'item {name} "{name.title()}"\n  copies 4\n  slot {slot}\n'
    for name, slot in {"hat": "head", "coat": "body", "club": "hand", "pike": "hands", "ring": "accessory"}.items()
)
STUCK = 'status stuck "Stuck"\n  copies 2\n  forbid move\n  removal strength 4'


def test_c10_1_a_fallen_avatar_leaves_with_all_that_was_its_own():
    game = seat(FALL, ann="starts with rope\nsuspicious in dream", start="ann becomes dizzy").do("Fall")
    assert (len(game.state.signs), game.ann.space, held(game.ann), game.ann.suspicious) == (1, None, [], False)
    assert (game.ann.hand, len(game.state.discards), game.question.seat) == ([], 5, 1)


def test_c10_1_the_blow_that_fells_an_avatar_leaves_no_status_on_the_next():
    rat = 'enemy rat\n  action 1..6 "Bite": speed 0, strength 3\n    on hit: target becomes dizzy'
    game = seat(cards=rat, start="encounter 1 rat\nadd 1 threat\nmove ann to pit\nann takes 2 wounds").end_turn()
    assert (game.ann.card, held(game.ann)) == ("heir", [])


def test_c10_2_the_stored_die_goes_but_clarity_and_other_items_stay():
    game = seat(FALL, start="gain 2 clarity\ngain rope").do("Equip it").store("red").do("Fall")
    assert (game.ann.stored, game.ann.clarity, held(game.ann)) == (None, 2, ["rope"])


def test_c10_3_the_next_avatar_waits_with_full_life():
    game = seat(FALL, heir="life 2").do("Fall")
    assert (game.ann.card, game.life(game.ann), game.ann.down) == ("heir", 5, True)


def test_c10_4_it_equips_what_is_available_at_once():
    game = seat(FALL, "item lamp", heir="starts with rope, lamp", start="bob gains lamp").do("Equip it", "Fall")
    assert (held(game.ann, equipped=True), game.ann.down) == (["rope"], True)


def test_c10_5_displaced_items_are_packed_and_the_surplus_discarded():
    game = seat(FALL, GEAR, heir="starts with pike", start="gain 2 club\ngain hat")
    game.do("Equip it", "Equip it", "Put it in the inventory", "Fall", "Club")
    assert game.topic == "shed"
    game.do("Hat")
    assert (held(game.ann, True), held(game.ann, False)) == (["pike"], ["club", "club"])


def test_c10_6_it_joins_another_avatar_as_its_turn_starts():
    game = seat(FALL, heir="suspicious in dream", start="move bob to lane\nmove cy to pit", players=3).do("Fall")
    assert game.end_turn().ann.space is None
    assert game.end_turn("suspicious").offered == ["lane", "pit"]
    game.do("pit")
    assert (at(game.ann), game.ann.suspicious, game.state.threat) == ("pit", True, ["suspicious"])


@pytest.mark.parametrize(
    ("items", "fits"),
    [
        ("hat coat club club ring", True),
        ("hat coat club ring ring", True),
        ("pike ring", True),
        ("hat hat", False),
        ("coat coat", False),
        ("club club club", False),
        ("ring ring ring", False),
        ("club club ring ring", False),
        ("pike club", False),
        ("pike ring ring", False),
    ],
)
def test_c11_1_what_the_five_slots_hold(items, fits):
    game = seat(cards=GEAR, start="\n".join(f"gain {item}" for item in items.split()))
    while game.topic != "action":
        game.do(game.offered[0])
    assert (held(game.ann, equipped=True) == items.split()) == fits


def test_c11_1_the_inventory_holds_two():
    game = seat(cards=GEAR, start="gain hat\ngain coat\ngain club").do(*["Put it in the inventory"] * 3, "Coat")
    assert (held(game.ann), game.secrets.supply["coat"]) == (["hat", "club"], 4)


@pytest.mark.parametrize(("answer", "works"), [("Equip it", True), ("Put it in the inventory", False)])
def test_c11_2_only_an_equipped_item_works(answer, works):
    charm = 'item charm\n  bonus +1 life\n  on action "Rub": > Rubbed.\n  on turn start: > Hum.'
    game = seat(cards=charm, start="gain charm").do(answer)
    assert (game.life(game.ann), "Rub" in game.offered, game.times_read("Hum.")) == (3 + works, works, works)


def test_c11_3_a_gained_item_is_placed_or_handed_over_for_nothing():
    game = seat('on action "Take": gain rope', start="move cy to yard", players=3).do("Take")
    assert game.offered == ["Equip it", "Put it in the inventory", "Hand it to Bob", "Discard it"]
    assert (game.do("Hand it to Bob").offered, game.question.seat) == (["Equip it", "Put it in the inventory"], 1)
    assert (held(game.do("Equip it").bob), len(game.ann.hand)) == (["rope"], 5)


def test_c11_4_a_status_applies_at_once_and_only_once():
    game = seat('on action "Step" repeat: active becomes stuck', STUCK).do("Step")
    assert "Move" not in game.offered
    assert held(game.do("Step").ann) == ["stuck"]


def test_c11_5_the_bearer_may_try_a_removal_again_and_again():
    game = seat(cards=STUCK, start="ann becomes stuck", draw="red red", roll=(3, 4)).do("Shake off Stuck", "red")
    assert (held(game.ann), game.life(game.ann)) == (["stuck"], 3)
    assert held(game.do("Shake off Stuck", "red").ann) == []


def test_c11_5_so_may_anyone_on_its_space():
    game = seat(cards=STUCK, start="bob becomes stuck\nmove bob to yard")
    assert "Rid Bob of Stuck" not in game.offered
    assert held(game.move("yard", "blue").do("Rid Bob of Stuck", "red").bob) == []


def test_c11_6_a_sheets_status_goes_on_and_off_and_never_runs_out():
    cards = "status tired\n  removal strength 3\nsheet nurse\n  starts with tired"
    game = seat('on action "Toil" repeat: everyone becomes tired', cards).do("Toil")
    assert held(game.ann) == held(game.bob) == ["tired"]
    assert held(game.do("Shake off tired", "red").ann) == []
    assert held(game.do("Toil").ann) == ["tired"]


def test_c11_7_suspicion_is_no_status_and_doesnt_stack():
    page = 'on action "Blunder" repeat: active becomes suspicious\non action "Blend in": lose suspicious'
    game = seat(page).do("Blunder", "Blunder")
    assert game.ann.suspicious and held(game.ann) == []
    assert not any(option.verb == "recover" for option in game.question.options)
    assert not game.do("Blend in").ann.suspicious

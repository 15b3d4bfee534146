"""The twelve worked examples of the rules, with their own numbers."""

import pytest

from bookc.runtime.session.engine import Engine
from tests.runtime.games.comanauts.harness import at, book_text, dream, held, seat
from tests.runtime.table.vocabulary import compiled


def test_example_1_clarity():
    assert seat(start="gain 3 clarity", draw="white white", roll=(3, 3)).do("One").ann.clarity == 4
    assert seat(start="gain 5 clarity", draw="white white", roll=(2, 3)).do("2 together").ann.clarity == 6


@pytest.mark.parametrize(("card", "placed", "fired", "left"), [("", 3, 0, 3), ("suspicious in dream", 4, 1, 0)])
def test_example_2_suspicion(card, placed, fired, left):
    game = seat("on threat: > Trouble.", ann=card, start="add 2 threat", draw="threat suspicious")
    assert len(game.state.threat) == placed
    assert (game.end_turn().times_read("Trouble."), len(game.state.threat)) == (fired, left)


def test_example_3_return():
    game = seat(start="encounter 3 rat\nmove enemies to hall", draw="red red").melee().melee()
    assert len(game.end_turn("threat threat threat").foes) == 2
    assert (len(game.end_turn().played("act")), game.state.threat) == (2, [])


@pytest.mark.parametrize(("dice", "faces", "total"), [("2 red + 1 purple", (2, 3, 1), 10), ("purple", [4], 4)])
def test_example_4_bonuses(dice, faces, total):
    card, start = "bonus +1 strength\nstarts with axe", "encounter 1 rat\nmove rat to hall"
    game = seat(cards="item axe\n  slot hand\n  bonus +2 melee", ann=card, start=start, draw="red red purple")
    assert game.melee(dice, *faces).played("roll")[0].number == total


@pytest.mark.parametrize("die", ["green", "purple"])
def test_example_5_movement(die):
    start = "encounter 1 rat\nmove rat to hall"
    assert "Move" not in seat(start=start, draw="red red red red red").offered
    game = seat(start=start, draw=f"red red red red {die}").move("yard")
    assert (at(game.ann), game.state.discards) == ("yard", [die])


def test_example_6_group_task():
    page = 'on task hold resistance 12 "Hold": > Held.'
    game = seat(page, ann="bonus +1 resistance", draw="blue blue blue purple", roll=(5, 2, 4, 1))
    game.do("Hold", "2 blue + 1 purple")
    assert (game.view()["tasks"][0]["total"], game.times_read("Held.")) == (11, 0)
    assert game.do("Hold").times_read("Held.") == 1


@pytest.mark.parametrize(("face", "life", "stored"), [(4, 3, "red"), (3, 2, None)])
def test_example_7_enemy(face, life, stored):
    rat = 'enemy rat\n  action 1..6 "Lunge": speed 2, range 1, strength 4'
    game = seat(cards=rat, start="encounter 1 rat\nadd 1 threat").store("red").end_turn().do("Ann")
    game.rolls(face).do("Roll the stored red die")
    assert (at(*game.foes), game.life(game.ann), game.ann.stored) == ("yard", life, stored)


def test_example_8_prime():
    game = seat(start="encounter demon dread\nmove dread to hall", draw="red red red red", players=3)
    (prime,) = game.foes
    assert game.life(game.melee("2 red", 3, 4).foes[0]) == 2
    assert game.melee("2 red", 3, 3).life(prime) == 2
    assert game.end_turn("red red red red").melee("2 red", 6, 6).life(prime) == 1
    assert game.melee("2 red", 4, 4).ending.result == "win"


def test_example_9_vital_signs():
    book, flatlines = compiled(book_text('on action "Check" repeat: reveal vital sign\non critical: > Alarm.')), set()
    for seed in range(16):
        engine, told = Engine(book, seed=seed, players=2), []
        while not engine.ending:
            answers = engine.question.answers
            told += engine.answer("Check" if "Check" in answers else answers[0])
        flatlines.add(len(engine.view()["signs"]))
        assert sum(event.type == "prose" and event.text == "Alarm." for event in told) == 1
    assert flatlines == {8, 9, 10}


def test_example_10_insight():
    game = dream().do("Notice", "Notice", "T1", "Equip it")
    assert (game.view()["clues"], held(game.ann), game.view()["insight"]) == (1, ["t1"], 1)


def test_example_11_morass():
    game = seat('on action "Slip": attack ann strength 4', heir="life 1", start="gain 4 clarity\nann takes 2 wounds")
    game.do("Slip")
    assert (len(game.state.signs), game.ann.down, game.life(game.ann), game.ann.clarity) == (1, True, 4, 4)


def test_example_12_short_bag():
    # 22 dice can be drawn, and the inner child's is parked.
    header = "setting attribute_dice 4\nsetting clarity_dice 0\nsetting threat_dice 2\nsetting suspicious_dice 0"
    game = seat(header=header, draw="child")
    game.state.discards += [die for die in game.secrets.bag if die != "threat"]
    game.secrets.bag[:] = ["threat", "threat"]
    assert len(game.state.discards + game.ann.hand) == 20
    game.end_turn("threat threat")
    assert (len(game.state.threat), len(game.bob.hand), game.view()["bag"], game.state.discards) == (2, 3, 17, [])

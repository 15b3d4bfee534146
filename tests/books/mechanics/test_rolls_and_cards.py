"""The recipes for dice, cards and rounds do what they say."""

from tests.books.mechanics.recipes import dreaming, foraging
from tests.runtime.games.comanauts.harness import held


def test_14_the_crib_sheet_passes_a_test_with_no_die():
    game = dreaming(14).do("Read the number plate", "Yes")
    assert ([foe.card for foe in game.foes], len(game.ann.hand), held(game.ann)) == (
        ["the_examiner"],
        5,
        ["fluffy_dice"],
    )


def test_14_only_red_dice_are_rerolled_and_a_failure_is_counted():
    game = dreaming(14, "red purple").rolls(1, 1, 1).do("Let off the handbrake", "1 red + 1 purple", "Yes")
    assert [event.text for event in game.played("alter")] == ["The red 1 is rerolled, and shows 1: 2 against 4."]
    assert game.values["car_park.minor_faults"] == 1


def test_14_no_defense_against_the_examiner_is_rerolled():
    game = dreaming(14).do("Read the number plate", "Yes").store("blue").fill_track(1)
    game.ann.clarity = 3
    game.rolls(1, 1).end_turn()
    while game.topic != "defend":
        game.do(game.offered[0])
    assert (game.do("Roll the stored blue die").topic, game.ann.wounds, game.ann.clarity) == ("action", 1, 3)


def test_15_doubles_add_a_one_is_turned_and_the_margin_pays():
    game = dreaming(15, "red red").rolls(3, 3).do("Swing the mallet", "2 red")
    assert (game.played("alter")[-1].number, game.ann.clarity) == (8, 1)
    game.rolls(1).do("Swing the mallet", "red")
    assert (game.played("alter")[-1].number, game.ann.clarity) == (6, 1)


def test_15_a_die_is_doubled_on_the_task():
    game = dreaming(15, "red purple").rolls(2, 5).do("Turn the big wheel by hand", "1 red + 1 purple")
    assert game.state.task.total == 12


def test_16_cards_are_limited_and_one_comes_back_from_a_failure():
    play = foraging(16).hold("green 1, green 2, red 1, white 3").do("Tiptoe to the slot")
    assert play.offered == ["green 1", "green 2", "green 3 (Old Lullaby)", "Play no card"]
    assert play.do("green 1").offered == ["Add nothing", "Add green 2", "Add green 3 (Old Lullaby)"]
    assert play.do("Add green 2", "green 2")["Quarto"]["hand"] == ["green 2", "red 1", "white 3"]
    assert play.do("Tiptoe to the slot", "green 2", "Add green 3 (Old Lullaby)").engine.ending.result == "win"


def test_23_the_music_stops_after_everyones_turn():
    game = dreaming(23, players=3).move("chairs")
    assert [game.end_turn().times_read("The music stops.") for _ in range(3)] == [0, 0, 1]
    assert [avatar.wounds for avatar in game.state.heroes] == [0, 1, 1]

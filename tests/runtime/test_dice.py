import pytest

from bookc.runtime import dice
from bookc.runtime.messages.events import Rolled
from tests.runtime.playing import played
from tests.support import in_entry

# From Mulberry32 written in JavaScript, with Math.imul, and run under Node.
VECTORS = [
    (0, [1144304738, 1416247, 958946056], (2, 1, 2, 1, 3)),
    (1, [2693262067, 11749833, 2265367787], (4, 1, 4, 6, 6)),
    (42, [2581720956, 1925393290, 3661312704], (4, 3, 6, 5, 2)),
    (4294967295, [3850105811, 813802916, 3073704848], (6, 2, 5, 6, 6)),
]


@pytest.mark.parametrize(("seed", "outputs", "faces"), VECTORS)
def test_python_rolls_as_javascript_does(seed, outputs, faces):
    state = seed
    for expected in outputs:
        state, output = dice.next_random(state)
        assert output == expected
    assert dice.roll(seed, 5, 6)[1] == faces


def test_a_game_draws_from_its_seed_only_when_it_rolls():
    game = played(in_entry("roll 2d6\n  2..12: goto start"), seed=42 + 2**32)
    assert game.answer()[0] == Rolled((4, 3), 7)
    assert not isinstance(game.answer(2)[0], Rolled)
    assert game.answer()[0] == Rolled((6, 5), 11)

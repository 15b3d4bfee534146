"""Small maps whose roads and deeds are guarded at random, so that play can go astray, agree with the oracle."""

from collections import Counter
from functools import cache
from random import Random

import pytest

from benchmarks.maze import maze
from tests.compiler.proof.differential.compare import check, falsehoods
from tests.compiler.proof.differential.modes import running

# Round trips seldom fail in so small a maze, but do in the last two.
SEEDS = [*range(40), 64, 76]


@cache
def trial(seed):
    text = maze(seed, pages=6, flags=5, guarded=0.45, negated=Random(seed).choice((0, 0.25)))
    with running(("walked", "reduced")[seed % 2]) as outcomes:
        report, oracle = check(text)
    return report.proof, list(falsehoods(report, oracle)), outcomes


@pytest.mark.parametrize("seed", SEEDS)
def test_a_maze_agrees_with_the_oracle(seed):
    assert trial(seed)[:2] == ("complete", [])


@pytest.mark.parametrize("outcome", ["round-trips: works", "round-trips: fails", "values: impossible"])
def test_the_methods_for_mazes_are_tried(outcome):
    assert Counter(each for seed in SEEDS for each in trial(seed)[2])[outcome] >= 2

"""Tiny books of the benchmark shapes, decided by the methods meant for the full-sized ones, agree with the oracle."""

from collections import Counter
from functools import cache, partial

import pytest

from benchmarks.shapes import SHAPES
from tests.compiler.proof.differential.compare import check, falsehoods
from tests.compiler.proof.differential.modes import running

TINY = {
    "story": partial(SHAPES["story"], entries=24, chapter_length=4),
    "dungeon": partial(SHAPES["dungeon"], rooms=3, locks=5),
    "needle": partial(SHAPES["needle"], forks=6),
    "world": partial(SHAPES["world"], pages=4, flags=4, regions=2),
}
TRIALS = [(shape, faulty, mode) for shape in TINY for faulty in (False, True) for mode in ("reduced", "walked")]


@cache
def trial(shape, faulty, mode):
    with running(mode) as outcomes:
        report, oracle = check(TINY[shape](len(mode), faulty))
    return report.proof, list(falsehoods(report, oracle)), outcomes


@pytest.mark.parametrize(("shape", "faulty", "mode"), TRIALS)
def test_a_tiny_shape_agrees_with_the_oracle(shape, faulty, mode):
    assert trial(shape, faulty, mode)[:2] == ("complete", [])


@pytest.mark.parametrize(
    "outcome",
    [
        "milestones: settled",
        "candidates: narrowed",
        "estimate: impossible",
        "gain-matching: works",
        "quest: can be spoilt",
    ],
)
def test_the_methods_for_quests_are_tried(outcome):
    books = Counter(outcome for each in TRIALS for outcome in trial(*each)[2])
    assert books[outcome] >= 2

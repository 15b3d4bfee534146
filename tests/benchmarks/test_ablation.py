"""The ablation tells a method that is needed from one that isn't."""

import pytest

from benchmarks import ablation
from benchmarks.maze import maze
from bookc.compiler.proof.schedule import SCHEDULE


@pytest.fixture(scope="module")
def books():
    return {"maze": ablation.lowered(maze(1, pages=30, flags=10))}


def test_a_method_that_saves_nothing_is_not_needed(books):
    whole = {"maze": ablation.trial(books["maze"], SCHEDULE)}
    assert ablation.without("counter-draining", books, whole) == "maze: 1.0 times the work"


def test_a_method_that_no_other_can_replace_is_needed(books, monkeypatch):
    fewer = SCHEDULE.without("components").changing("unreduced-fixpoint", work_an_edge=10_000)
    monkeypatch.setattr(ablation, "SCHEDULE", fewer)
    whole = {"maze": ablation.trial(books["maze"], fewer)}
    assert whole["maze"].settled_by["unreduced-fixpoint"] == 1
    assert ablation.without("unreduced-fixpoint", books, whole) == "maze: more is left undecided"

"""Small strewn hubs agree with the oracle, when only estimates, plans and playing to lose may decide them."""

from collections import Counter
from functools import cache
from unittest.mock import patch

import pytest

from bookc.compiler.proof.budget import Budget
from tests.compiler.proof.differential import hubs, purses
from tests.compiler.proof.differential.compare import check, falsehoods
from tests.compiler.proof.differential.modes import running

TRIALS = [(mode, seed) for mode in ("losing", "planned") for seed in range(30)]


@cache
def trial(mode, seed):
    with running(mode) as outcomes:
        return purses.trial(hubs.generate(seed))[0], outcomes


@pytest.mark.parametrize(("mode", "seed"), TRIALS)
def test_a_hub_agrees_with_the_oracle(mode, seed):
    assert trial(mode, seed)[0] == [], (
        f"python -m tests.compiler.proof.differential {seed} 1 --hubs --mode {mode} --show"
    )


@pytest.mark.parametrize(
    "outcome", ["plan: found", "trap-play: soft-lock", "trap-play: winnable", "counter-draining: soft-lock"]
)
def test_the_methods_for_hubs_are_tried(outcome):
    assert Counter(each for run in TRIALS for each in trial(*run)[1])[outcome] >= 1


@pytest.mark.parametrize("seed", [0, 4, 5])
def test_draining_does_not_spend_the_budget_repeating_an_action(seed):
    allowance = Budget(1)
    with running("losing"), patch("bookc.compiler.pipeline.Budget", return_value=allowance):
        assert purses.trial(purses.generate(seed))[0] == []
    assert 0 < allowance.spent_by["counter-draining"] < allowance.total // 10


LAST_FAVOUR = """book "The Last Favour"
  rules story
  start court
counter favour 0..3 starts 2
page court
  entry start: > The queen is busy.
  on action "Wait" repeat: > The clock ticks.
  on action "Sing": raise favour
  on action "Yawn" repeat: lower favour
  on action "Ask to leave" if favour >= 2: end win
"""


def test_playing_to_lose_names_the_move_the_counter_and_the_gate():
    with running("losing"):
        report, oracle = check(LAST_FAVOUR)
    [lock] = report.errors
    assert (report.proof, lock.code, lock.at.line) == ("partial", "soft-lock", 9)
    assert [(label.at.line, label.text) for label in lock.related] == [
        (10, "this could be a way on if `favour` were higher")
    ]
    assert list(falsehoods(report, oracle)) == []


def test_a_partial_proof_names_the_counter_that_can_run_out():
    with running("losing"):
        report, _ = check(LAST_FAVOUR)
    assert [question.text for question in report.undecided] == [
        "whether the book can always be finished, as players may be left with no way to raise `favour`"
    ]


TWO_DOORS = """book "Two Doors"
  rules story
  start yard
counter nerve 0..2 starts 1
counter coins 0..2 starts 1
counter candles 0..2 starts 2
page yard
  entry start: > The guard dozes.
  on action "Read" repeat if candles >= 1: lower candles
  on action "Breathe": raise nerve
  on action "Look down" repeat: lower nerve
  on action "Gamble" repeat: lower coins
  on action "Drink" repeat: lower coins
  on action "Bribe him" if coins >= 1: end win
  on action "Jump" if nerve >= 1: end win
"""


@cache
def trapped():
    with running("trapped"):
        return check(TWO_DOORS)


def test_a_trap_is_shown_by_each_last_move_with_the_counter_that_it_ran_down():
    report, oracle = trapped()
    assert [(lock.at.line, lock.label) for lock in report.errors] == [
        (12, "after this, `coins` is 0"),
        (13, "after this, `coins` is 0"),
    ]
    assert list(falsehoods(report, oracle)) == []


def test_a_counter_that_can_run_out_harmlessly_is_not_blamed():
    assert [question.text for question in trapped()[0].undecided] == [
        "whether the book can always be finished, as players may be left with no way to raise `nerve` or raise `coins`"
    ]


TWO_MASTERS = """book "Two Masters"
  rules story
  start inn
flag guild
flag crown
flag seal
flag ring
page inn
  entry start: > Two letters wait.
  on action "Serve the guild" if not crown: set guild
  on action "Serve the crown" if not guild: set crown
  on action "Take the seal" if guild: set seal
  on action "Take the ring" if crown: set ring
  on action "Show both" if seal and ring: > They match.
  on action "Leave": end win
"""


def test_mutexes_alone_refute_what_lies_behind_two_rival_quests():
    with running("planned", without=["delete-relaxation"]):
        report, _ = check(TWO_MASTERS)
    assert (report.proof, [(each.code, each.at.line) for each in report.diagnostics]) == (
        "complete",
        [("dead-branch", 14)],
    )


SLUICE = """book "The Sluice"
  rules story
  start mill
counter water 0..6 starts 3
flag open
page mill
  entry start: > The wheel is still.
  on action "Wait" repeat: > A heron lands.
  on action "Pour a bucket": raise water
  on action "Draw a bucket": lower water
  on action "Float the gate" if water >= 4: set open
  on action "Wade to the gate" if water <= 2: set open
  on action "Leave" if open: end win
"""


def test_a_counter_that_is_stuck_midway_is_a_trap():
    with running("trapped") as outcomes:
        report, oracle = check(SLUICE)
    assert outcomes["trap-play: soft-lock"]
    assert [(error.code, len(error.witness)) for error in report.errors] == [("soft-lock", 2)]
    assert list(falsehoods(report, oracle)) == []

"""Books whose counters can be wasted agree with the oracle, when only the methods for large ones may decide them."""

from collections import Counter
from functools import cache

import pytest

from tests.compiler.proof.differential import purses
from tests.compiler.proof.differential.compare import check, falsehoods
from tests.compiler.proof.differential.modes import running

SEEDS = range(30)


@cache
def trial(seed):
    with running("rough") as outcomes:
        return purses.trial(purses.generate(seed))[0], outcomes


@pytest.mark.parametrize("seed", SEEDS)
def test_a_purse_agrees_with_the_oracle(seed):
    assert trial(seed)[0] == []


@pytest.mark.parametrize("seed", SEEDS)
def test_what_is_found_with_no_lemmas_is_true(seed):
    with running("unsettled"):
        assert purses.trial(purses.generate(seed))[0] == []


@pytest.mark.parametrize(
    "outcome",
    [
        "reserves: works",
        "gain-matching: works",
        "gain-matching: fails",
        "losses: made up",
        "waste: confirmed",
        "waste: unconfirmed",
    ],
)
def test_the_methods_for_purses_are_tried(outcome):
    assert Counter(each for seed in SEEDS for each in trial(seed)[1])[outcome] >= 1


LAST_MATCH = """book "The Last Match"
  rules story
  start cave
counter matches 0..3 starts 2
flag lit
page cave
  entry start: > It is dark.
  on action "Read the map" costs 1 matches repeat: > It shows a door.
  on action "Light the lamp" costs 1 matches: set lit
  on action "Leave" if lit: end win
  on action "Listen" repeat: > Water drips.
"""


def test_a_partial_proof_still_reports_the_waste_that_it_found():
    with running("unsettled"):
        report, oracle = check(LAST_MATCH)
    assert report.proof == "partial"
    assert [(error.code, error.at.line, error.witness) for error in report.errors] == [
        ("soft-lock", 8, ('do "Read the map"',) * 2)
    ]
    assert list(falsehoods(report, oracle)) == []


BEYOND_THE_LAMP = LAST_MATCH.replace("flag lit", 'flag lit\nflag across\nflag opened\nitem key "Key"').replace(
    '  on action "Leave" if lit: end win\n',
    """  on action "Search" if lit: gain key
  on action "Unlock" if has key: set opened
  on action "Pry at the wall" if has key: lose key
  on action "Jump" if lit
    test agility 4
      pass: set across
      fail: > The ledge is gone.
  on action "Leave" if opened and across: end win
""",
)


def test_a_partial_proof_reports_a_lost_key_and_a_failed_only_try_behind_a_counter():
    with running("unsettled"):
        report, oracle = check(BEYOND_THE_LAMP)
    assert report.proof == "partial"
    assert [(error.code, error.witness[-1]) for error in report.errors] == [
        ("soft-lock", 'do "Read the map"'),
        ("soft-lock", 'do "Pry at the wall"'),
        ("soft-lock", "fail"),
    ]
    assert list(falsehoods(report, oracle)) == []

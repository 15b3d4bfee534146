"""Small maps whose roads and deeds are guarded at random, so that play can go astray, agree with the oracle."""

from collections import Counter
from functools import cache
from random import Random
from unittest.mock import patch

import pytest

from bookc.compiler.proof.liveness.milestones import MilestoneLemmas
from bookc.compiler.proof.refute.value_analysis import ValueAnalysis
from tests.compiler.proof.differential.compare import check, falsehoods
from tests.compiler.proof.differential.modes import running

SEEDS = range(40)
PAGES, FLAGS = 6, 5


def tangle(seed):
    chance = Random(seed)
    negated = chance.choice((0, 0.25))

    def guard(flags):
        tests = [f"{'not ' * (chance.random() < negated)}f{chance.randrange(flags)}" for _ in range(2)]
        return " if " + chance.choice((tests[0], " or ".join(tests), " and ".join(tests)))

    pages = [[f"page p{n}", "  entry start: > Land.", '  on action "Wait" repeat: > Wind.'] for n in range(PAGES)]
    for number, page in enumerate(pages):
        for road, target in enumerate(((number + 1) % PAGES, (number - 1) % PAGES, chance.randrange(PAGES))):
            gate = guard(FLAGS) if chance.random() < 0.45 else ""
            page.append(f'  on action "Road {road}" repeat{gate}: turn to p{target}')
    for flag in range(FLAGS):
        chance.choice(pages).append(f'  on action "Deed {flag}"{guard(flag) if flag > 1 else ""}: set f{flag}')
    chance.choice(pages).append(f'  on action "Leave" if f{FLAGS - 1} and f{FLAGS - 2}: end win')
    head = ['book "Tangle"', "  rules story", "  start p0", *(f"flag f{flag}" for flag in range(FLAGS))]
    return "\n".join([*head, *(line for page in pages for line in page)]) + "\n"


@cache
def trial(seed):
    outcomes = set()

    def watching(owner, name):
        method = getattr(owner, name)

        def watched(*arguments):
            result = method(*arguments)
            outcomes.add((name, bool(result)))
            return result

        return patch.object(owner, name, watched)

    with (
        running(("walked", "reduced")[seed % 2]),
        watching(MilestoneLemmas, "_by_round_trips"),
        watching(ValueAnalysis, "allow"),
    ):
        report, oracle = check(tangle(seed))
    return report.proof, list(falsehoods(report, oracle)), outcomes


@pytest.mark.parametrize("seed", SEEDS)
def test_a_tangle_agrees_with_the_oracle(seed):
    assert trial(seed)[:2] == ("complete", [])


@pytest.mark.parametrize("outcome", [("_by_round_trips", True), ("_by_round_trips", False), ("allow", False)])
def test_the_methods_for_tangles_are_tried(outcome):
    assert Counter(each for seed in SEEDS for each in trial(seed)[2])[outcome] >= 2

"""A door wants a dial high and the prize behind it wants it low, so that it must be turned in between."""

from functools import cache
from random import Random

import pytest

from benchmarks.source import block, header, text_of
from tests.compiler.proof.differential import purses
from tests.compiler.proof.differential.modes import running

SEEDS = range(24)


def generate(seed):
    chance = Random(seed)

    def guard():
        return chance.choice(("", "", " if rope", " if rope or lamp", " if not lamp", " if prize"))

    lines = [*header("Corridor", "home"), "flag rope", "flag lamp", "flag prize", "counter air 0..4 starts 2"]
    lines += block(
        "page home",
        "entry start",
        'on action "Breathe in" repeat: raise air',
        'on action "Breathe out" repeat: lower air',
        'on action "Rope": set rope',
        f'on action "Lamp"{chance.choice(("", " if rope", " if air <= 1"))}: set lamp',
        f'on action "Dive" repeat if air >= {chance.choice((3, 3, 4))}: turn to cave0',
        'on action "Finish" if prize: end win',
    )
    length = chance.randint(1, 2)
    for page in range(length):
        turns = [
            f'on action "Swim {page}.{number}"{guard()}: {chance.choice(("lower", "lower", "lower", "raise"))} air'
            for number in range(chance.randint(1, 2))
        ]
        prize = f'on action "Take it" if air <= 2{chance.choice(("", " and rope"))}: set prize'
        onward = f'on action "Go on" repeat: turn to cave{page + 1}' if page + 1 < length else prize
        lines += block(f"page cave{page}", "entry start", *turns, onward, 'on action "Surface" repeat: turn to home')
    return text_of(lines) + "promise winnable\n" * (chance.random() < 0.3)


@cache
def trial(seed):
    with running("rough") as outcomes:
        problems, oracle = purses.trial(generate(seed))
    return problems, outcomes, {fault.code for fault in oracle.faults}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_corridor_agrees_with_the_oracle(seed):
    assert trial(seed)[0] == []


def test_the_lemmas_find_the_trap_and_then_settle_the_book():
    trapped = [outcomes for _, outcomes, codes in map(trial, SEEDS) if "soft-lock" in codes]
    assert sum(bool(each["candidates: narrowed"] and each["milestones: settled"]) for each in trapped) >= 3

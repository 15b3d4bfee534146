"""The proof and the oracle agree on generated board books, and both are fit to judge by."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from bookc.runtime.model import book as m
from tests.compiler.proof.differential import board_compare
from tests.compiler.proof.differential.board_books import generate
from tests.compiler.proof.differential.board_compare import check, disagreements, unplayable_witnesses
from tests.compiler.proof.differential.board_oracle import CODES, MISSABLE_GOAL
from tests.compiler.proof.differential.board_play import BOARD_NODES
from tests.compiler.proof.differential.modes import BOARD_MODES, MODES, running
from tests.compiler.proof.differential.oracle import Fault
from tests.compiler.proof.differential.shrink import shrunk
from tests.compiler.proof.differential.written import everything_in, expected_in

SEEDS = range(60)
CASES = {path.stem: path for path in sorted((Path(__file__).parent / "board_cases").glob("*.book"))}


def mode_of(seed):
    """Walks settle most small books, so over half have another method forced."""
    return (*MODES, *BOARD_MODES, "localized", "usual", "usual")[seed % 9]


class Trial(NamedTuple):
    problems: list[str]
    codes: set[str]
    played: set[type]
    moves: set[str]
    outcomes: set[str]


@cache
def trial(seed):
    with running(mode_of(seed)) as outcomes:
        problems, oracle = board_compare.trial(generate(seed, packs=True))
    return Trial(
        problems,
        {fault.code for fault in oracle.faults},
        {
            type(node)
            for node in everything_in(tuple(node for node in oracle.entered if isinstance(node, m.Entry | m.Offer)))
        },
        {answer.move.text for answer in oracle.answers},
        set(outcomes),
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_the_proof_agrees_with_the_oracle(seed):
    assert trial(seed).problems == [], (
        f"python -m tests.compiler.proof.differential --board {seed} 1 --mode {mode_of(seed)} --shrink"
    )


def test_a_seed_always_gives_the_same_book():
    books = [generate(seed, packs=True) for seed in SEEDS]
    assert books == [generate(seed, packs=True) for seed in SEEDS]
    assert len(set(books)) == len(SEEDS)


@pytest.mark.parametrize("code", CODES)
def test_each_verdict_is_present_and_absent(code):
    assert 3 <= sum(code in trial(seed).codes for seed in SEEDS) <= len(SEEDS) // 2


@pytest.mark.parametrize("game", [SEEDS[::2], SEEDS[1::2]], ids=["comanauts", "aftermath"])
def test_many_books_have_faults_and_many_have_none(game):
    assert len(game) // 4 <= sum(bool(trial(seed).codes) for seed in game) <= len(game) * 3 // 4


@pytest.mark.parametrize(
    "outcome",
    [
        *("part: summarised", "part: walked through"),
        *("localization: found", "localization: none", "localization: refined"),
        *("subgoal: always achievable", "subgoal: can be missed"),
        *("simpler set: everything", "simpler set: some", "simpler set: none"),
        *("winning by subgoals: everything", "winning by subgoals: some"),
    ],
)
def test_each_method_of_proving_in_parts_is_used(outcome):
    assert any(outcome in trial(seed).outcomes for seed in SEEDS)


def test_every_board_node_is_played():
    played = Counter(kind for seed in SEEDS for kind in trial(seed).played)
    assert [kind for kind in BOARD_NODES if played[kind] < 5] == []


MOVES = [
    *("reach ", "objective ", "task ", "exit ", "threat", "cleared", "hostile", "defeat rat", "defeat attic_demon"),
    *("turn end", "inner child", "totem", "game lost", "failure", "campaign lost", "next game", "end campaign"),
    *('do "Unlock"', 'choose "Yes"', 'choose "favour"', 'choose "(Fast|Vehicle) travel', "draw cellar", "draw 1"),
    *("table another ", "table any rat is ", r"table (food|time) is \d"),
]


def test_every_kind_of_move_is_made():
    moves = set().union(*(trial(seed).moves for seed in SEEDS))
    assert [kind for kind in MOVES if not any(re.match(kind, move) for move in moves)] == []


SPELLINGS = [
    *(
        f"{words} {span}"
        for words in ("lasts", "once per")
        for span in ("turn", "visit", "comazone", "game", "campaign")
    ),
    *(rf"^{card} .*\n( .*\n)*  on " for card in ("book", "comazone", "mission", "item", "discovery")),
    r"^( +)encounter .*\n\1  on ",
    r"^entry .*\n( .*\n)* +(turn to|travel)",
    *(rf"^ +{word}\b" for word in ("pick", "each", "assert", "stop", "goto", "side", "move", "gain insight")),
    *("optional", "costs 1", "open task", "place objective", "to locked door", "if players", "available if"),
    *("promise never", "promise winnable", "campaign_target 2", "later games start", "on mission end"),
    *("^pack ", "^extend page ", "^comazone porch", "^mission outing"),
]


def test_the_books_use_every_spelling():
    books = [generate(seed, packs=True) for seed in SEEDS]
    assert [spelling for spelling in SPELLINGS if not any(re.search(spelling, book, re.M) for book in books)] == []


def case(name):
    return CASES[name].read_text(encoding="utf-8")


@cache
def checked(name):
    return check(case(name))


@pytest.mark.parametrize("name", CASES)
def test_the_oracle_finds_the_errors_of_each_case(name):
    expected = {MISSABLE_GOAL if code == MISSABLE_GOAL.code else Fault(code, n) for code, n in expected_in(case(name))}
    assert checked(name)[1].faults == expected


@pytest.mark.parametrize("name", CASES)
def test_the_proof_agrees_on_each_case(name):
    report, oracle = checked(name)
    assert [*disagreements(report, oracle), *unplayable_witnesses(case(name), report)] == []


def excused(lock):
    return replace(lock, code="table-dependent", severity="warning", message=f"depending on the table, {lock.message}")


@pytest.mark.parametrize(
    ("tamper", "complaint"),
    [
        (lambda lock: [], "missed"),
        (lambda lock: [lock, replace(lock, code="dead-end")], "false alarm: dead-end"),
        (lambda lock: [lock, replace(lock, code="no-way-out")], "false alarm: no-way-out"),
        (lambda lock: [lock, replace(lock, code="missable-goal")], "false alarm: missable-goal"),
        (lambda lock: [lock, replace(lock, code="dead-branch")], "false alarm: dead-branch"),
        (lambda lock: [lock, lock], "twice"),
        (lambda lock: [replace(lock, severity="warning")], "isn't an error"),
        (lambda lock: [replace(lock, witness=None)], "doesn't bring it about"),
        (lambda lock: [replace(lock, witness=lock.witness[:-1])], "doesn't bring it about"),
        (lambda lock: [replace(lock, witness=lock.witness * 2)], "can't be played"),
        (lambda lock: [excused(lock)], "holds no answer from the table"),
    ],
)
def test_a_wrong_report_is_caught(tamper, complaint):
    report, oracle = checked("key_thrown_away")
    [lock] = [found for found in report.diagnostics if found.code == "soft-lock"]
    [problem] = disagreements(replace(report, diagnostics=tuple(tamper(lock))), oracle)
    assert complaint in problem


@pytest.mark.parametrize(
    ("change", "complaint"), [({"never_read": ("loft.start",)}, "never_read"), ({"proof": "partial"}, "partial")]
)
def test_a_wrong_summary_is_caught(change, complaint):
    report, oracle = checked("key_thrown_away")
    [problem] = disagreements(replace(report, **change), oracle)
    assert complaint in problem


@pytest.mark.parametrize(("move", "complaint"), [("fail", "fails as a walkthrough"), ("dance", "don't compile")])
def test_a_witness_that_a_writer_could_not_replay_is_caught(move, complaint):
    report, _ = checked("key_thrown_away")
    [lock] = [found for found in report.diagnostics if found.code == "soft-lock"]
    tampered = replace(report, diagnostics=(replace(lock, witness=(*lock.witness, move)),))
    [problem] = unplayable_witnesses(case("key_thrown_away"), tampered)
    assert complaint in problem


def test_shrinking_keeps_only_what_the_failure_needs():
    text = "page a\n  entry b\n    if c\n      set d\n    set e\npage f\n"
    assert shrunk(text, lambda smaller: "entry b" in smaller and "set d" in smaller) == "page a\n  entry b\n    set d\n"

"""The proof and the oracle agree on generated books, and both the books and the oracle are fit to judge by."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache
from typing import NamedTuple, get_args

import pytest

from bookc.runtime.model import book as m
from tests.compiler.proof.differential.board_play import BOARD_NODES
from tests.compiler.proof.differential.books import generate
from tests.compiler.proof.differential.compare import Recompiler, check, disagreements, oracle_for
from tests.compiler.proof.differential.modes import running
from tests.compiler.proof.differential.oracle import CODES
from tests.compiler.proof.differential.written import everything_in, expected_in
from tests.support import ROOT

SEEDS = range(300)
FORCED = [(("reduced", "unreduced", "reduced", "walked")[seed % 4], seed) for seed in range(120)]
CASES = ROOT / "tests" / "cases"


class Trial(NamedTuple):
    problems: list[str]
    codes: set[str]
    longest_witness: int
    played: set[type]
    """The kinds of node in the entries and actions that some playthrough enters."""
    loops: bool
    forced: dict[str, tuple[list[str], Counter]]
    """By mode: the problems, and what the methods came to."""


@cache
def trial(seed):
    book, forced = Recompiler(generate(seed)), {}
    oracle = oracle_for(report := book.report())
    for mode in (mode for mode, its_seed in FORCED if its_seed == seed):
        with running(mode) as outcomes:
            forced[mode] = list(disagreements(book.report(), oracle)), outcomes
    return Trial(
        list(disagreements(report, oracle)),
        {fault.code for fault in oracle.faults},
        max(map(len, oracle.shortest.values()), default=0),
        {type(node) for node in everything_in(tuple(oracle.entered))},
        any(stretch.halt.kind == "loop" for _, _, stretch in oracle.answers),
        forced,
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_the_proof_agrees_with_the_oracle(seed):
    assert trial(seed).problems == [], f"python -m tests.compiler.proof.differential {seed} 1 --show"


def forced_trial(mode, seed):
    return trial(seed).forced[mode]


@pytest.mark.parametrize(("mode", "seed"), FORCED)
def test_the_methods_for_large_books_agree_with_the_oracle(mode, seed):
    assert forced_trial(mode, seed)[0] == [], (
        f"python -m tests.compiler.proof.differential {seed} 1 --mode {mode} --show"
    )


def test_forcing_the_methods_makes_them_run():
    books = Counter(outcome for forced in FORCED for outcome in forced_trial(*forced)[1])
    searches = [
        f"{graph}Graph search: {outcome}" for graph in ("Reduced", "Unreduced") for outcome in ("found", "none")
    ]
    often = [*searches, "ReducedGraph search: unsure", "milestones: settled"]
    assert [outcome for outcome in often if books[outcome] < 20] == []
    assert books["candidates: narrowed"] >= 3
    assert books["candidates: stale somewhere"] >= 3


def test_a_seed_always_gives_the_same_book():
    books = [generate(seed) for seed in SEEDS]
    assert books == [generate(seed) for seed in SEEDS]
    assert len(set(books)) == len(SEEDS)


@pytest.mark.parametrize("code", CODES)
def test_each_verdict_is_often_present_and_often_absent(code):
    assert 15 <= sum(code in trial(seed).codes for seed in SEEDS) <= len(SEEDS) - 15


def test_many_books_have_no_errors_and_many_faults_lie_deep():
    assert sum(trial(seed).codes <= {"dead-branch"} for seed in SEEDS) >= len(SEEDS) // 6
    assert sum(trial(seed).longest_witness >= 5 for seed in SEEDS) >= len(SEEDS) // 10


def test_every_kind_of_node_is_played():
    played = Counter(kind for seed in SEEDS for kind in trial(seed).played)
    kinds = [*get_args(m.Statement), *get_args(m.Condition), *get_args(m.Value), m.Show, m.Either, m.Styled, m.Cost]
    assert {kind for kind in kinds if played[kind] < 5} == {*BOARD_NODES}


STORY_LIFETIMES = ("visit", "game", "campaign")
SPELLINGS = [
    *(rf"^\s*{kind} .* lasts {span}$" for kind in ("flag", "counter", "state") for span in STORY_LIFETIMES),
    *(rf"^  {kind} " for kind in ("flag", "counter", "state")),
    *(
        rf'{offer} ".*"{modifier}'
        for offer in ("option", "on action")
        for modifier in ("$", " costs", " once$", " once per visit", " once per game", " once per campaign", " repeat")
    ),
    *(rf" {comparator} -?\d" for comparator in ("is", "is not", "==", "=", "!=", "<", "<=", ">", ">=")),
    *(rf"^\s*{word}\b" for word in ("clear", "raise", "lower", "gain", "lose", "else if", "stop", "test opposed")),
    r"^item ",
    r"counter \w+ -\d\.\.-\d",
    r"counter \w+ -\d\.\.\d",
    r"set c\d+ to c\d+",
    r"lower c\d+ by c\d+",
    r"c\d+ < c\d+",
    r"rounded up",
    r"rounded down",
    r"^\s*else$",
    r"\{if [^{}]* \| ",
    r"\{if [^}]*\{if ",
    r"^( +)choose\n(\1 .*\n)*\1  otherwise",
    r"^( +)riddle .*\n(\1 .*\n)*\1  otherwise",
    r"^( +)riddle .*\n\1  answer .*\n(?!\1 )",
    r"^( +)test .*\n\1  pass.*\n(?!\1 )",
    r"^( +)test .*\n\1  fail.*\n(?!\1 )",
    r"^( +)test .*\n\1  pass.*\n\1  fail",
    *(rf"^entry .*\n( .*\n)* .*\b{word}\b" for word in ("read", "goto", "stop", "turn to", "choose", "first time")),
    r"turn to \w+$",
    r"turn to \w+\.\w+$",
    r"turn to \d+-\d+$",
    r"^  start \w+\.\w+",
    r"end win",
    r"end loss",
    r'end "',
    r"^promise never",
    r"^promise winnable",
]


def test_the_books_use_every_spelling():
    books = [generate(seed) for seed in SEEDS]
    assert [spelling for spelling in SPELLINGS if not any(re.search(spelling, book, re.M) for book in books)] == []


def test_some_books_loop_without_asking():
    assert any(trial(seed).loops for seed in SEEDS)


@cache
def provable_cases():
    texts = {path.stem: path.read_text(encoding="utf-8") for path in sorted(CASES.glob("*.book"))}
    return {name: text for name, text in texts.items() if all(code in CODES for code, _ in expected_in(text))}


@pytest.mark.parametrize("name", provable_cases())
def test_the_oracle_finds_the_errors_of_each_case(name):
    text = provable_cases()[name]
    found = check(text)[1].faults
    assert {fault for fault in found if fault.code != "dead-branch"} == {
        (code, line) for code, line in expected_in(text) if code != "dead-branch"
    }


def test_the_cases_show_every_error():
    assert {code for text in provable_cases().values() for code, _ in expected_in(text)} >= {*CODES} - {"dead-branch"}


PANTRY = ('do "Open the pantry"',)


@pytest.mark.parametrize(
    ("tamper", "complaint"),
    [
        (lambda lock: [], "missed"),
        (lambda lock: [lock, replace(lock, code="dead-end")], "false alarm"),
        (lambda lock: [lock, lock], "twice"),
        (lambda lock: [replace(lock, witness=None)], "is missing"),
        (lambda lock: [replace(lock, witness=())], "doesn't bring it about"),
        (lambda lock: [replace(lock, witness=PANTRY * 2)], "can't be played"),
        (lambda lock: [replace(lock, witness=('do "Pace about"', *PANTRY))], "isn't the shortest"),
    ],
)
def test_a_wrong_report_is_caught(tamper, complaint):
    report, oracle = check(provable_cases()["spent_key"])
    [lock] = report.errors
    [problem] = disagreements(replace(report, diagnostics=tuple(tamper(lock))), oracle)
    assert complaint in problem


@pytest.mark.parametrize(
    ("change", "complaint"), [({"never_read": ("hall.start",)}, "never_read"), ({"proof": "partial"}, "partial")]
)
def test_a_wrong_summary_is_caught(change, complaint):
    report, oracle = check(provable_cases()["spent_key"])
    [problem] = disagreements(replace(report, **change), oracle)
    assert complaint in problem

"""Wherever the budget runs out, the proof says nothing false, and is `partial` unless it is entirely right."""

import gc
import os
import subprocess
import sys
from collections import Counter
from random import Random
from unittest.mock import patch

import pytest

from bookc.compiler.pipeline import compile_sources
from bookc.compiler.proof import budget
from bookc.dsl.source import from_text
from tests.compiler.proof.differential import board_books, board_compare
from tests.compiler.proof.differential.books import generate
from tests.compiler.proof.differential.compare import Recompiler, falsehoods, oracle_for
from tests.compiler.proof.differential.modes import MODES, running
from tests.support import ROOT


def report_with(text, work):
    with patch.object(budget, "WORK", work):
        return compile_sources([from_text("b.book", text)])


@pytest.fixture(scope="module")
def books():
    """Each with its oracle, and with what is said of it when the proof is skipped."""
    books = {}
    for seed in Random(0).sample(range(10_000), 20):
        quick = (book := Recompiler(generate(seed))).report(effort=0)
        books[seed] = book, oracle_for(quick), quick.diagnostics
    gc.freeze()  # Or each collection of finished proofs would walk the oracles' states.
    return books


@pytest.mark.parametrize("mode", MODES)
def test_a_small_budget_never_gives_a_false_verdict(mode, books):
    chance, statuses = Random(mode), Counter()
    for seed, (book, oracle, quick) in books.items():
        for work in [0, *(int(10 ** chance.uniform(2.5, 5)) for _ in range(10))]:
            with running(mode), patch.object(budget, "WORK", work):
                report = book.report()
            assert list(falsehoods(report, oracle, quick)) == [], f"seed {seed}, work {work}"
            statuses[report.proof] += 1
    assert min(statuses["partial"], statuses["complete"]) >= 20


def test_a_small_budget_never_gives_a_false_verdict_on_a_board_book():
    chance, statuses = Random(0), Counter()
    for seed in range(200, 206):
        text = board_books.generate(seed, packs=True)
        _, oracle = board_compare.check(text)
        for work in [0, *(int(10 ** chance.uniform(3.5, 5.5)) for _ in range(5))]:
            with patch.object(budget, "WORK", work):
                report = board_compare.compiled(text)
            assert list(board_compare.falsehoods(report, oracle)) == [], f"seed {seed}, work {work}"
            statuses[report.proof] += 1
    assert min(statuses["partial"], statuses["complete"]) >= 6


HOPELESS = """
book "The Long Count"
  rules story
  start cell
counter days 0..1000000
page cell
  entry start: > Another morning.
  on action "Scratch the wall" repeat: raise days
  on action "Walk free" if days >= 999990: end win
"""


def test_a_hopeless_book_is_partial_within_its_budget():
    allowance = budget.Budget(1)
    with patch("bookc.compiler.pipeline.Budget", return_value=allowance):
        report = report_with(HOPELESS, 500_000)
    assert (report.proof, report.errors) == ("partial", ())
    assert any("Walk free" in question.text for question in report.undecided)
    assert allowance.spent < 1.25 * 500_000


_COUNT_THE_WORK = """
from benchmarks.shapes import SHAPES
from bookc.compiler import pipeline
from bookc.compiler.proof.budget import Budget
from bookc.dsl.source import from_text
allowance = Budget(1)
pipeline.Budget = lambda *_: allowance
report = pipeline.compile_sources([from_text("b.book", SHAPES["doors"](1, True, locks=20))])
print(allowance.spent, report.diagnostics)
"""


def test_the_work_done_is_the_same_whatever_the_hash_seed():
    command = [sys.executable, "-c", _COUNT_THE_WORK]
    outputs = {subprocess.check_output(command, cwd=ROOT, env={**os.environ, "PYTHONHASHSEED": n}) for n in "123"}
    assert len(outputs) == 1

"""Wherever the budget runs out, the proof says nothing false, and is `partial` unless it is entirely right."""

from collections import Counter
from random import Random
from unittest.mock import patch

import pytest

from bookc.compiler.pipeline import compile_sources
from bookc.compiler.proof import budget
from bookc.dsl.source import from_text
from tests.differential.books import generate
from tests.differential.compare import check, falsehoods
from tests.differential.modes import MODES, running


def report_with(text, work):
    with patch.object(budget, "WORK", work):
        return compile_sources([from_text("b.book", text)])


@pytest.mark.parametrize("mode", MODES)
def test_a_small_budget_never_gives_a_false_verdict(mode):
    chance, statuses = Random(mode), Counter()
    for seed in chance.sample(range(10_000), 20):
        text = generate(seed)
        _, oracle = check(text)
        quick = compile_sources([from_text("b.book", text)], effort=0).diagnostics
        for work in [0, *(int(10 ** chance.uniform(2.5, 5)) for _ in range(10))]:
            with running(mode):
                report = report_with(text, work)
            assert list(falsehoods(report, oracle, quick)) == [], f"seed {seed}, work {work}"
            statuses[report.proof] += 1
    assert min(statuses["partial"], statuses["complete"]) >= 20

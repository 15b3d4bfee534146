"""Full-sized books on which a method must not run out of its share. The budget counts work, so no clock is read."""

import pytest

from benchmarks.proof import HARD
from benchmarks.shapes import SHAPES
from benchmarks.source import expected_errors
from benchmarks.strewn import KINDS, strewn
from bookc.compiler.pipeline import compile_sources
from bookc.dsl.source import from_text
from tests.compiler.proof.differential.modes import running

# One for each of the lemmas' hard cases. The benchmark `hard` has the rest.
BOOKS = [("rations", 11), ("rivals", 304), ("standing", 221), ("world", 104)]


@pytest.mark.parametrize(("shape", "seed"), BOOKS, ids=[HARD[book] for book in BOOKS])
def test_a_faulty_book_gets_a_complete_and_right_verdict_with_most_of_the_budget_to_spare(shape, seed):
    book, spent = SHAPES[shape](seed, True), []
    report = compile_sources([from_text("b.book", book)], progress=lambda _, share: spent.append(share))
    assert report.proof == "complete"
    assert max(spent) < 1 / 3
    assert sorted((error.at.line, error.code) for error in report.errors) == sorted(expected_errors(book))


@pytest.mark.parametrize(("kind", "seed"), [("locked", 10), ("scarce", 26)])
def test_traps_alone_show_a_soft_lock_and_leave_only_one_question_open(kind, seed):
    with running("trapped"):
        report = compile_sources([from_text("b.book", strewn(KINDS[kind], seed))])
    lengths = [len(error.witness) for error in report.errors if error.code == "soft-lock"]
    assert len(lengths) >= 10
    assert max(lengths) < 700
    assert len(report.undecided) == 1

"""inkjs tells the same story as the Python runtime: events, styles, choices and variables, turn by turn.

`BOOKC_INK_BOOKS=300` plays that many generated books of each kind, and adds random plays of the shipped books.
"""

import os

import pytest

from bookc.cli.starter import new
from bookc.project import find_shelf
from bookc.runtime.session.game import Game
from bookc.runtime.walkthroughs import script as walkthrough
from tests.compiler.proof.differential import board_books, books
from tests.export.books import SHIPPED, checked, job_of, shipped
from tests.export.inkjs import compare, job_for, random_answers
from tests.support import ROOT

GENERATED = int(os.environ.get("BOOKC_INK_BOOKS", "6"))
RECIPES = sorted((ROOT / "books" / "mechanics").glob("*.book"))


def answers_of(script, book):
    game = Game(book, draws_by_hand=True)
    assert walkthrough.run(script, game) is None
    return game.answers_since(Game(book, draws_by_hand=True))


def test_no_shipped_book_or_pack_is_left_out_of_these_tests():
    exported = {file for name in SHIPPED for file in shipped(name)[0].texts}
    on_the_shelf = {file for project in find_shelf([ROOT / "books"], []).projects for file in project.texts}
    assert exported | {file for path in RECIPES for file in checked(path)[0].texts} == on_the_shelf


def test_random_plays_of_the_recipes():
    cases = [
        (project.name, job_of(project, report), [random_answers(report.book, seed, 40) for seed in range(2)])
        for project, report in map(checked, RECIPES)
    ]
    assert compare(cases) > 10 * len(RECIPES)


def test_every_shipped_walkthrough(tmp_path):
    editions = list(map(shipped, SHIPPED))
    for rules in ("story", "comanauts", "aftermath"):
        new(tmp_path / rules, rules)
        editions.append(checked(tmp_path / rules))
    cases = []
    for project, report in editions:
        plays = [answers_of(script, report.book) for script in report.walkthroughs]
        assert plays, project.name
        if "BOOKC_INK_BOOKS" in os.environ:
            plays += [random_answers(report.book, seed, 300) for seed in range(10)]
        cases.append((project.name, job_of(project, report), plays))
    print(sum(len(plays) for *_, plays in cases), "plays,", compare(cases), "turns")


@pytest.mark.parametrize("generate", [books.generate, board_books.generate], ids=["story", "board"])
def test_random_plays_of_generated_books(tmp_path, generate):
    cases = []
    for seed in range(GENERATED):
        job = job_for(tmp_path / str(seed), generate(seed))
        cases.append((f"seed {seed}", job, [random_answers(job.book, play, 40) for play in range(3)]))
    turns = compare(cases)
    print(turns, "turns")
    assert turns > 10 * GENERATED

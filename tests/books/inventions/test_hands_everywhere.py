"""The invented pages about what is held are sound, and the same to the bots, the narrator, the web player and ink."""

from pathlib import Path

import pytest

from conformance.generate import FOLDER
from conformance.recorder import random_play, trace
from tests.export.books import checked, job_of
from tests.export.inkjs import compare, random_answers
from tests.export.web import node
from tests.runtime.bots import soak

NAMES = (
    *("02_echo", "04_copycat", "05_pawnshop", "06_vacuum", "07_cat", "10_auction"),
    *("12_safe", "15_library", "17_lullaby", "18_pantry", "19_tether", "20_magpie"),
)


@pytest.fixture(scope="module")
def editions():
    return {name: checked(Path(__file__).parent / f"{name}.book") for name in NAMES}


@pytest.mark.parametrize("name", NAMES)
def test_the_competent_bot_wins_and_the_narrator_agrees(editions, name):
    report = editions[name][1]
    assert report.diagnostics == ()
    assert soak.play(report.book, "competent", 1, most_games=1)[0] == ["win"]


def test_ink_agrees(editions):
    cases = [
        (name, job_of(project, report), [random_answers(report.book, 0, 40)])
        for name, (project, report) in editions.items()
    ]
    assert compare(cases) > 5 * len(NAMES)


def test_the_web_player_agrees(editions, tmp_path):
    for name, (_, report) in editions.items():
        (tmp_path / f"{name}.json").write_text(trace(report.book, random_play(report.book, 0, 40)), encoding="utf-8")
    result = node(FOLDER / "run.mjs", *sorted(tmp_path.iterdir()))
    assert (result.returncode, len(result.stdout.splitlines())) == (0, len(NAMES)), result.stdout + result.stderr

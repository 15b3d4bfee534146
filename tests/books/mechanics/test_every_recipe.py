"""Each recipe is a whole book: clean, canonical, playable and exportable."""

import pytest
from typer.testing import CliRunner

import bookc
from bookc.cli.main import app
from tests.runtime.bots import soak
from tests.support import ROOT

RECIPES = sorted((ROOT / "books" / "mechanics").glob("*.book"))
each_recipe = pytest.mark.parametrize("path", RECIPES, ids=lambda path: path.stem)


def test_there_is_one_for_each_number_and_each_has_a_test_of_its_effect():
    tests = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "tests/books/mechanics").glob("test_*.py"))
    assert [path.name[:2] for path in RECIPES if f"def test_{path.name[:2]}_" in tests] == [
        f"{n:02}" for n in range(1, 27)
    ]


@each_recipe
def test_it_is_clean_proved_and_confirmed(path):
    report = bookc.check(path)
    assert (report.diagnostics, report.proof, report.played is not None) == ((), "complete", True)


def test_all_are_canonical():
    assert CliRunner().invoke(app, ["fmt", "--check", *map(str, RECIPES)]).exit_code == 0


@each_recipe
def test_a_game_agrees_with_the_narrator_and_its_save(path):
    results, _ = soak.play(bookc.compile(path), "competent", 0, most_games=1)
    assert len(results) == 1


@each_recipe
@pytest.mark.parametrize("target", ["web", "ink"])
def test_it_is_exported(path, target, tmp_path):
    result = CliRunner().invoke(app, ["export", target, str(path), "-o", str(tmp_path / "out")])
    assert (result.exit_code, bookc.compile(path).title in (tmp_path / "out").read_text(encoding="utf-8")) == (0, True)

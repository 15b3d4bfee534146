"""Each recipe is a whole book: clean, canonical, playable and exportable."""

import re

import pytest
from typer.testing import CliRunner

import bookc
from bookc.cli.main import app
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from tests.export.pdf_support import job_for, manuscript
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


@each_recipe
def test_it_is_printed_with_every_action_and_ending(path):
    job = job_for(path)
    printed, parts = (
        str(manuscript(job)),
        [statement for each, _ in tree.routines(job.book) for statement in tree.statements(each.body)],
    )
    endings = {each.title for each in parts if isinstance(each, m.End) and each.title and not each.at.made}
    actions = {
        offer.label for page in job.book.pages for offer in page.actions if not offer.event and not offer.at.made
    }
    wanted = {*endings, *actions, *(page.title for page in job.book.pages if page.title and not page.at.made)}
    assert [words for words in wanted if words.replace("'", "") not in re.sub(r"\\?['’]", "", printed)] == []


def test_the_words_of_a_rule_and_a_use_are_given_for_proofreading(tmp_path):
    text = (
        RECIPES[23]
        .read_text(encoding="utf-8")
        .replace("  on threat", '  use push x from bass to stool by "Heave" paying 1 cards\n  on threat')
    )
    (tmp_path / "a.book").write_text(text + "token x\n", encoding="utf-8")
    CliRunner().invoke(app, ["export", "text", str(tmp_path / "a.book"), "-o", str(tmp_path / "a.txt")])
    proofs = (tmp_path / "a.txt").read_text(encoding="utf-8")
    assert all(
        words in proofs
        for words in ("(label) Pump the bellows at {where}", ": The leather at {where} swells", "(label) Heave")
    )

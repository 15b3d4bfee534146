"""Recorded games in the editor."""

import pytest
from lsprotocol import types

import bookc
from bookc.lsp.completion.completion_list import completions
from bookc.lsp.rename.renaming import rename
from bookc.runtime.bots import make_bot
from bookc.runtime.walkthroughs import runner
from tests.lsp.rename.test_renaming import declarations, renamed_sources
from tests.lsp.shipped import opened
from tests.support import ROOT, check


@pytest.mark.parametrize(
    ("name", "old"), [("dream", "shallows"), ("dream", "diver"), ("colony", "shelf"), ("colony", "wasp")]
)
def test_a_rename_edits_the_decisions_and_outcomes(tmp_path, name, old):
    text = (ROOT / "tests" / "formats" / f"{name}.book").read_text(encoding="utf-8")
    game = bookc.Engine(check(text).book, seed=1, players=2)
    bot = make_bot("random", game.book, 1)
    for _ in range(100):
        game.answer(bot.answer(game))
    assert any(old in line for line in game.record if line.startswith(("decide", "chance")))
    path = tmp_path / "a.book"
    path.write_text("\n  ".join([f'{text}\nwalkthrough "a"', *(f"{line}  # kept" for line in game.record)]), "utf-8")
    book = opened(path)
    edits = rename(book.names, next(each for each in declarations(book.names) if each.mention.text == old), "zed")
    renamed = renamed_sources(book, edits)[path].text
    assert renamed == path.read_text(encoding="utf-8").replace(old, "zed")
    report = check(renamed)
    assert runner.run(report.walkthroughs[0], report.book).failure is None


def test_a_walkthrough_offers_decide_and_chance(tmp_path):
    text = (ROOT / "tests" / "formats" / "dream.book").read_text(encoding="utf-8") + 'walkthrough "a"\n  '
    path, cursor = tmp_path / "a.book", types.Position(text.count("\n"), 2)
    assert {"decide", "chance"} <= {item.label for item in completions(opened(path, text), path, cursor, True).items}

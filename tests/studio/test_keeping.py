"""Keeping a play as a walkthrough."""

import pytest
from typer.testing import CliRunner

from bookc.cli.main import app
from bookc.runtime.errors import BookcError
from bookc.studio.plays import PlayOptions
from tests.studio.support import Writer, edit


def passes(*arguments):
    """How many walkthroughs `bookc test` runs, all of which must pass."""
    result = CliRunner().invoke(app, ["test", *map(str, arguments)])
    assert result.exit_code == 0, result.output
    return result.output.count("  ok ")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_folders_walkthroughs_go_in_a_file_of_their_own(copy):
    book = copy("cellar")
    source, writer = book.read_bytes(), Writer(book.parent)
    writer.answer("Go down", "Light a candle", 4, "the sea")
    assert writer.desk.keep() == {"title": "to Lost", "at": {"build": 0, "file": "walkthroughs.book", "line": 1}}
    assert (book.parent / "walkthroughs.book").read_text() == (
        'walkthrough "to Lost"\n  do "Go down"\n  choose "Light a candle"\n  roll 4\n  answer "the sea"\n'
        '  expect end loss "Lost"\n'
    )
    assert writer.desk.keep()["title"] == "to Lost (2)"
    assert (passes(book.parent), book.read_bytes()) == (2, source)


def test_a_book_of_one_file_is_added_to_in_its_own_line_endings(copy):
    book = copy("cellar")
    source = b"\xef\xbb\xbf" + book.read_bytes().replace(b"\n", b"\r\n")
    book.write_bytes(source)
    writer = Writer(book)
    writer.answer("Go down")
    line = writer.desk.keep()["at"]["line"]
    assert (
        book.read_bytes()
        == source + b'\r\nwalkthrough "as far as The Cellar Steps"\r\n  do "Go down"\r\n  expect at cellar\r\n'
    )
    assert book.read_text().split("\n")[line - 1].startswith("walkthrough") and passes(book) == 1


@pytest.mark.parametrize("name", ["laundry", "garden"])
def test_a_play_by_the_full_rules_passes_wherever_it_stops(copy, name):
    book = copy(name)
    writer = Writer(book.parent)
    for _ in range(3):
        writer.bot()
        writer.bot()
        writer.desk.keep()
    assert passes(book.parent) == 3


def test_a_play_that_needs_a_pack_is_kept_in_the_pack(copy, tmp_path):
    book, pack = copy("garden"), copy("potting")
    writer = Writer(book.parent, [pack.parent])
    writer.go_to_the_actions()
    assert writer.desk.keep()["at"]["file"] == "walkthroughs.book"
    writer.answer("Tip a pot")
    assert writer.desk.keep()["at"]["file"] == "../potting/walkthroughs.book"
    assert (passes(book.parent), passes(book.parent, "--with", pack.parent), passes(tmp_path)) == (1, 2, 2)


def began_elsewhere(writer, book):
    writer.desk.start(PlayOptions(0, start="cellar"))
    writer.answer("Feel your way")


def began_with_values(writer, book):
    writer.desk.start(PlayOptions(0, values={"candles": 3}))
    writer.answer("Go down")


def outlived_a_move(writer, book):
    writer.answer("Pace about", "Go down")
    writer.edit(book, "Pace about", "Wander")


def got_stuck(writer, book):
    writer.edit(book, '"Pace about" repeat', '"Pace about" if has key')
    writer.answer("Open the pantry")


def was_broken_since(writer, book):
    writer.answer("Go down")
    edit(book, "gain key", "gain kye")


def is_in_utf_16(writer, book):
    writer.answer("Go down")
    book.write_text(book.read_text(), encoding="utf-16")


@pytest.mark.parametrize(
    ("history", "reason"),
    [
        (began_elsewhere, "a walkthrough starts at the book's own start"),
        (began_with_values, "a walkthrough starts at the book's own start"),
        (lambda writer, book: None, "no move yet"),
        (outlived_a_move, 'no longer work: expected to be able to `do "Pace about"`'),
        (got_stuck, "it would fail"),
        (was_broken_since, "doesn't compile now"),
        (is_in_utf_16, "isn't saved as UTF-8"),
    ],
)
def test_a_play_that_would_not_pass_is_refused_and_nothing_is_written(copy, history, reason):
    book = copy("cellar")
    writer = Writer(book)
    history(writer, book)
    before = contents(book.parent)
    with pytest.raises(BookcError, match=reason):
        writer.desk.keep()
    assert contents(book.parent) == before

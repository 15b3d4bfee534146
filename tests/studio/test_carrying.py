"""A play loses nothing to an edit in silence, follows `renamed` lines, and can be had back."""

import re

import pytest

from bookc.runtime.errors import BookcError
from bookc.studio.plays import PlayOptions
from tests.studio.support import Writer, edit


def rename(writer, book, old, new, line=None):
    book.write_text(re.sub(rf"\b{old}\b", new, book.read_text()) + (f"\nrenamed {line}\n" if line else ""))
    assert writer.desk.reread() and writer.state["good"] == writer.state["latest"]


def declare(writer, book, line):
    book.write_text(f"{book.read_text()}\nrenamed {line}\n")
    assert writer.desk.reread() and writer.state["good"] == writer.state["latest"]


def door(writer):
    borders = (writer.scene["table"] or writer.scene)["map"]["borders"]
    return next(border["kind"] for border in borders if "press" in border["one"] + border["other"])


def told(writer):
    return " ".join(writer.scene["notices"])


@pytest.fixture(params=["engine", "narrator"])
def opened(request, copy):
    """A writer who has gone to the tubs, which opened the door to the press, and the book."""
    book = copy("laundry")
    edit(book, "    space c press\n", "    space c press\n    border tubs press: locked door\n")
    edit(book, "  on reach press", "  on reach tubs: set border tubs press to open\n  on reach press")
    edit(book, "    encounter 2 sock\n", "")
    writer = Writer(book)
    writer.desk.start(PlayOptions(0, 2, narrator=request.param == "narrator"))
    for _ in range(60):
        if writer.scene["page"] == "wash" and door(writer) == "open":
            break
        question = writer.scene["question"]
        choices = [*question["shortcuts"], *question["choices"]]
        wanted = (each for words in ("tubs", "End turn") for each in choices if words in " ".join(each["answers"]))
        writer.answer(*next(wanted, choices[0])["answers"])
    assert door(writer) == "open"
    return writer, book


def play_on(writer):
    labels = [choice["answers"][0] for choice in writer.scene["question"]["choices"]]
    writer.answer(next((label for label in ("End turn", "threat") if label in labels), labels[0]))


def test_a_declared_rename_costs_nothing_not_even_undo(opened):
    writer, book = opened
    steps = writer.scene["steps"]
    rename(writer, book, "tubs", "wash_tubs", "space wash.tubs to wash.wash_tubs")
    rename(writer, book, "wash", "scullery", "page wash to scullery")
    assert (door(writer), told(writer), writer.scene["steps"], writer.state["kept_play"]) == ("open", "", steps, None)


def test_an_undeclared_rename_is_told_of_and_declaring_it_gives_all_back(opened):
    writer, book = opened
    steps = writer.scene["steps"]
    rename(writer, book, "tubs", "vats")
    assert told(writer) and writer.state["kept_play"] == "waiting"
    declare(writer, book, "space wash.tubs to wash.vats")
    assert (door(writer), told(writer), writer.scene["steps"], writer.state["kept_play"]) == ("open", "", steps, None)


@pytest.mark.parametrize("mending", ["declare", "undo"])
def test_the_door_comes_back_after_playing_on(opened, mending):
    writer, book = opened
    for _ in range(4):
        play_on(writer)
    rename(writer, book, "tubs", "vats")
    assert door(writer) == "locked" and "tubs" in told(writer)
    play_on(writer)
    if mending == "declare":
        declare(writer, book, "space wash.tubs to wash.vats")
    else:
        rename(writer, book, "vats", "tubs")
    if writer.state["kept_play"] == "restorable":
        writer.desk.restore()
    assert (door(writer), writer.state["kept_play"]) == ("open", None)


def test_a_play_that_goes_on_from_a_save_is_told_what_a_later_edit_costs(copy):
    writer = Writer(book := copy("cellar"))
    writer.answer("Pace about", "Go down")
    writer.edit(book, "Pace about", "Wander")
    writer.answer("Light a candle")
    rename(writer, book, "key", "latchkey")
    assert "`key`" in told(writer) and writer.scene["values"]["latchkey"] is False
    writer.answer(None)
    declare(writer, book, "variable key to latchkey")
    assert (writer.scene["values"]["latchkey"], writer.scene["question"]["kind"]) == (True, "riddle")
    assert writer.state["kept_play"] is None


def test_each_of_several_spoilt_plays_can_be_gone_back_to(copy):
    writer = Writer(book := copy("cellar"))
    writer.answer("Go down", "Light a candle", None)
    first = writer.read
    writer.edit(book, "Light a candle", "Strike a match")
    writer.answer("Feel your way", None)
    second = writer.read
    writer.edit(book, "Feel your way", "Grope")
    writer.answer("Grope")
    with pytest.raises(BookcError, match="no earlier play fits"):
        writer.desk.restore()
    for edited, original, read in (("Grope", "Feel your way", second), ("Strike a match", "Light a candle", first)):
        writer.edit(book, edited, original)
        writer.desk.restore()
        assert (writer.read, writer.state["kept_play"]) == (read, None)


def test_a_spoilt_play_that_is_not_wanted_is_discarded(copy):
    writer = Writer(book := copy("cellar"))
    writer.answer("Go down", "Light a candle")
    writer.edit(book, "Light a candle", "Strike a match")
    writer.answer("Feel your way")
    writer.edit(book, "Strike a match", "Light a candle")
    writer.desk.discard()
    writer.edit(book, "is wet", "is dry")
    assert (writer.read[-1], writer.state["kept_play"]) == ("The wall is dry.", None)


def test_an_opening_follows_renames(copy):
    writer = Writer(book := copy("cellar"))
    writer.desk.start(PlayOptions(0, start="cellar", values={"candles": 3}))
    writer.answer("Light a candle")
    rename(writer, book, "cellar", "crypt", "page cellar to crypt")
    rename(writer, book, "candles", "tapers", "variable candles to tapers")
    scene = writer.scene
    assert (scene["page"], scene["values"]["tapers"], scene["steps"], told(writer)) == ("crypt", 2, 2, "")


def test_the_same_moves_coming_out_differently_is_told(copy):
    writer = Writer(book := copy("cellar"))
    writer.answer("Go down", "Light a candle")
    writer.edit(book, "costs 1", "costs 2")
    assert told(writer) == "After that edit the same moves leave `candles` at 0, not 1."

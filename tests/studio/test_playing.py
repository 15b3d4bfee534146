"""Playing on a desk, and what becomes of the play when the book is edited."""

import json
import random

import pytest

import bookc
from bookc.runtime.errors import BookcError
from bookc.studio import catalog, questions
from bookc.studio.desk import Outdated
from bookc.studio.paragraphs import place_of
from bookc.studio.plays import PlayOptions
from tests.studio.support import Writer
from tests.support import ROOT


@pytest.fixture
def cellar(copy):
    return copy("cellar")


def test_an_edit_is_read_anew_at_the_same_place_with_undo_intact(cellar):
    writer = Writer(cellar)
    writer.answer("Pace about", "Go down", "Light a candle")
    writer.edit(cellar, "The boards creak", "The boards groan")
    assert writer.read[1:] == ["The boards groan.", "It is cold down here.", "The flame leans."]
    assert (writer.scene["question"]["kind"], writer.scene["notices"]) == ("roll", ())
    writer.undo()
    writer.undo()
    assert writer.labels == ["Pace about", "Open the pantry", "Go down"]


def test_play_stays_put_when_a_move_on_an_earlier_page_is_gone(cellar):
    writer = Writer(cellar)
    writer.answer("Pace about", "Go down", "Light a candle")
    writer.edit(cellar, "Pace about", "Wander")
    scene = writer.scene
    assert (scene["page"], scene["question"]["kind"], scene["values"]["candles"]) == ("cellar", "roll", 1)
    assert "goes on from how things stood" in scene["notices"][0]
    assert "The boards creak." in writer.read


def test_play_goes_back_only_to_the_move_that_is_gone(cellar):
    writer = Writer(cellar)
    writer.answer("Go down", "Light a candle", None)
    writer.edit(cellar, "Light a candle", "Strike a match")
    assert writer.labels == ["Strike a match", "Feel your way"]
    assert writer.scene["notices"] == (
        """After that edit "Light a candle" can't be played, nor the 1 move after it, so play goes on from here.""",
    )


def test_an_edit_that_is_taken_back_costs_nothing(cellar):
    writer = Writer(cellar)
    writer.answer("Go down", "Light a candle", None)
    before = writer.scene
    writer.edit(cellar, "Light a candle", "Strike a match")
    writer.edit(cellar, "Strike a match", "Light a candle")
    assert (writer.read, writer.scene["question"]) == (
        ["Dust lies on everything. You have 2 candles.", "It is cold down here.", "The flame leans.", "A step gives."],
        before["question"],
    )


def test_the_last_good_build_stays_playable(cellar):
    writer = Writer(cellar)
    writer.edit(cellar, "gain key", "gain kye")
    state = writer.state
    assert (state["good"], state["latest"], state["checks"]["errors"]) == (1, 2, 1)
    (excerpt,) = state["checks"]["problems"][0]["excerpts"]
    line = excerpt["lines"][excerpt["at"]["line"] - excerpt["first"]]
    assert line[excerpt["column"] - 1 : excerpt["end"] - 1] == "kye"
    writer.answer("Go down")
    writer.edit(cellar, "gain kye", "gain key\n    > Mended.")
    assert writer.read[1:] == ["Mended.", "It is cold down here."]


def test_each_builds_source_is_shown_as_it_was_read(cellar):
    writer = Writer(cellar)
    writer.edit(cellar, "gain key", "gain kye")
    good, latest = (catalog.source_around(writer.desk.build_numbered(n), "cellar.book", 1)["lines"] for n in (1, 2))
    assert "    gain key" in good and "    gain kye" in latest


def test_a_page_that_is_gone_starts_a_new_game_if_play_began_there(cellar):
    writer = Writer(cellar)
    writer.desk.start(PlayOptions(0, start="cellar"))
    cellar.write_text(cellar.read_text().replace("cellar", "crypt"))
    writer.desk.reread()
    assert writer.scene["page"] == "hall"
    assert "`cellar`" in writer.scene["notices"][0]


def test_a_change_of_rules_starts_a_new_game(cellar, copy):
    writer = Writer(cellar)
    writer.answer("Go down")
    cellar.write_text(copy("laundry").read_text())
    writer.desk.reread()
    assert writer.scene["table"]["rules"] == "comanauts" and writer.scene["notices"]


def test_a_dead_end_opens_once_it_is_mended(cellar):
    writer = Writer(cellar)
    writer.edit(cellar, 'on action "Pace about" repeat', 'on action "Pace about" if has key')
    writer.answer("Open the pantry")
    assert writer.scene["question"] is None and writer.scene["log"]["steps"][-1]["events"][-1]["type"] == "stuck"
    writer.edit(cellar, "repeat if has key: turn", "repeat: turn")
    assert writer.labels == ["Go down"]


@pytest.mark.parametrize(("name", "prose"), [("laundry", "The floor is awash"), ("garden", "It smells of creosote")])
def test_an_engines_table_is_the_same_after_an_edit_to_the_prose(copy, name, prose):
    book = copy(name)
    writer = Writer(book)
    writer.go_to_the_actions()
    writer.answer("End turn")
    before = writer.scene
    writer.edit(book, prose, "All is changed")
    assert "All is changed." in writer.read
    assert [writer.scene[key] for key in ("table", "question", "steps")] == [
        before[key] for key in ("table", "question", "steps")
    ]


def test_replaying_a_page_shows_an_edit_that_spoilt_its_moves(copy):
    book = copy("laundry")
    writer = Writer(book)
    writer.go_to_the_actions()
    writer.answer("Hum", "End turn")
    before = writer.scene["table"]
    writer.edit(book, 'on action "Hum"', 'on action "Sing"')
    writer.edit(book, "encounter 2 sock", "encounter 3 sock")
    assert (writer.scene["table"]["turns"], len(writer.scene["table"]["foes"])) == (before["turns"], 2)
    assert writer.desk.replay_page(writer.scene["number"])
    assert (writer.scene["table"]["turns"], len(writer.scene["table"]["foes"])) == (1, 3)


def test_play_starts_at_any_page_with_chosen_values(copy):
    writer = Writer(copy("laundry"))
    writer.desk.start(PlayOptions(0, 3, "yard", {"drained": True, "insight": 2}))
    writer.go_to_the_actions()
    table = writer.scene["table"]
    assert (table["page"], len(table["heroes"]), table["insight"]) == ("yard", 3, 2)
    assert "The yard is dry." in writer.read


def test_a_wrong_opening_or_answer_leaves_play_as_it_was(cellar):
    writer = Writer(cellar)
    writer.answer("Pace about")
    before = writer.scene
    with pytest.raises(BookcError, match="from 0 to 3"):
        writer.desk.start(PlayOptions(0, values={"candles": 9}))
    with pytest.raises(BookcError, match="the answers on offer are"):
        writer.desk.answer(before["number"], ["Go down", "Fly"])
    with pytest.raises(Outdated):
        writer.desk.answer(before["number"] - 1, ["Go down"])
    assert writer.scene == before
    writer.answer("Go down")
    assert writer.read[1:] == ["The boards creak.", "It is cold down here."]


def test_a_fault_of_bookcs_own_in_showing_a_move_takes_the_move_back(copy, monkeypatch):
    writer = Writer(copy("laundry"))
    writer.go_to_the_actions()
    before = writer.scene
    with monkeypatch.context() as patched, pytest.raises(ZeroDivisionError):
        patched.setattr(questions, "_committed", lambda question: 1 / 0)
        writer.answer("Hum")
    writer.answer("Hum")
    assert writer.scene["steps"] == before["steps"] + 1


def test_one_undo_takes_back_a_bots_whole_turn(copy):
    book = copy("garden")
    writer = Writer(book)
    writer.edit(book, "mission succeeds", "> A spider.")
    writer.edit(book, "on exit sill: travel", "on defeat wasp: > It drops.")
    writer.go_to_the_actions()
    before = writer.scene
    writer.bot()
    assert writer.scene["table"]["turns"] == before["table"]["turns"] + 1
    assert writer.scene["steps"] > before["steps"] + 1
    writer.undo()
    assert (writer.scene["table"], writer.scene["question"]) == (before["table"], before["question"])


@pytest.mark.parametrize("name", ["comanauts", "aftermath"])
def test_the_studio_plays_the_same_game_as_a_bare_engine(name):
    """Finding the shortcuts takes moves back, which must leave no trace. Every shortcut must be legal."""
    writer = Writer(ROOT / "books" / name, [ROOT / "books" / f"{name}_packs"], seed=5)
    engine, chance, shortcuts = bookc.Engine(writer.desk.good.book, seed=5, players=2), random.Random(5), 0
    json.dumps(catalog.catalog_of(writer.desk.good))
    for _ in range(60):
        scene = json.loads(json.dumps(writer.scene))
        assert scene["table"] == json.loads(json.dumps(engine.view()))
        if scene["question"] is None:
            break
        choice = chance.choice([*scene["question"]["choices"], *scene["question"]["shortcuts"]] or [{"answers": [""]}])
        shortcuts += len(choice["answers"]) > 1
        writer.desk.answer(scene["number"], choice["answers"])
        for answer in choice["answers"]:
            engine.answer(answer)
    assert shortcuts
    for event in (event for step in scene["log"]["steps"] for event in step["events"] if event["type"] == "prose"):
        at = place_of(writer.desk.good, event["text"], event["page"])
        assert ">" in writer.desk.good.lines[at["file"]][at["line"] - 1]


def test_a_paragraph_is_traced_to_its_own_page_and_past_its_blanks(cellar):
    writer = Writer(cellar)
    writer.edit(cellar, "> The wall is wet.", "> The boards creak.\n\n        > {candles}")
    lines = cellar.read_text().split("\n")

    def line_of(text, page):
        return place_of(writer.desk.good, text, page)["line"]

    assert "Dust lies" in lines[line_of("Dust lies on everything. You have 2 candles.", "cellar") - 1]
    assert [line_of("The boards creak.", page) for page in ("hall", "cellar")] == [
        number for number, line in enumerate(lines, 1) if "boards creak" in line
    ]

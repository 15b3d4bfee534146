"""`{toll}` in a label: by the full rules, in walkthroughs and witnesses, and for bots and the studio."""

import json
import re

import pytest

from bookc.compiler.pipeline import compile_sources
from bookc.lsp.rename.renaming import rename
from bookc.runtime.bots import make_bot
from bookc.runtime.messages import events as e
from bookc.runtime.messages.cards import CardReader
from bookc.runtime.session.engine import Engine
from bookc.runtime.session.game import Game
from bookc.runtime.walkthroughs import recorded_game
from bookc.runtime.walkthroughs import script as walkthrough
from bookc.studio.plays import Play, PlayOptions
from tests.export.inkjs import job_for
from tests.export.pdf_support import manuscript
from tests.lsp.rename.test_renaming import renamed_sources
from tests.lsp.shipped import opened
from tests.runtime.story.test_labels import BOARD, STORY, played, refusal, told
from tests.support import ROOT, check, compiled, source_of


def scripted(text, lines):
    report = check(text + 'walkthrough "It"\n' + "".join(f"  {line}\n" for line in lines))
    return report.book, report.walkthroughs[-1]


def failure(text, lines):
    book, script = scripted(text, lines)
    if script.by_the_rules:
        return recorded_game.run(script, book)[1]
    return walkthrough.run(script, Game(book, draws_by_hand=True))


def at_the_first_action(text=BOARD):
    engine = Engine(compiled(text), seed=1, players=2)
    while engine.question.id != "action":
        engine.answer(engine.question.answers[0])
    return engine


@pytest.mark.parametrize(("toll", "passes"), [("{toll}", True), ("3", True), ("4", False)])
def test_a_walkthrough_names_a_label_as_written_or_as_shown(toll, passes):
    moves = ['do "Haggle"', 'choose "Offer 2"', 'answer "nothing"']
    assert (failure(STORY, [*moves, f'do "Pay {toll} coins"']) is None) == passes
    assert (failure(STORY, [*moves, 'do "Pay 3 coins"', f'expect end win "Poorer by {toll}"']) is None) == passes


def test_a_recording_outlives_a_change_of_value():
    game = played(STORY, "Haggle", "Offer 3", "nothing", "Pay 2 coins")
    assert failure(STORY.replace("starts 3", "starts 7"), [*game.moves, *walkthrough.expectation(game)]) is None


def test_a_witness_replays():
    text = STORY.replace("    raise knocks\n", "    assert toll > 3\n")
    (fault,) = compile_sources([source_of(text)]).errors
    assert fault.witness[-1] == 'do "Knock for {toll}"'
    assert failure(text, fault.witness) is None


def test_the_full_rules_show_the_values_of_the_story_and_of_the_table():
    engine = at_the_first_action()
    assert engine.view()["title"] == "Belfry of 2 bells"
    engine.answer("Ring 2 bells")
    assert told(engine, e.Direction)[0].text == "The racket is 3."
    assert engine.question.answers == ("Shout over 3", "Wait")
    engine = Engine.resume(engine.book, engine.save())
    assert (engine.notices, engine.events[0].title) == ((), "Belfry of 3 bells")
    engine.answer("Wait")
    engine.answer("Hush {racket} echoes")
    assert "Echo: Hush 3 echoes." in [event.text for event in engine.events]
    assert told(engine, e.Direction)[0].text == "There were 3 echoes."
    assert engine.question.answers == ("Leave 3", "Leave 3 (2)")
    engine.answer("Leave 3 (2)")
    engine.answer("Listen")
    assert engine.question.prompt == "What is louder than 4?"
    engine.answer("silence")
    assert engine.ending.title == "Deafened by 4"


def test_a_recorded_game_names_labels_as_written_and_may_name_them_as_shown():
    engine = at_the_first_action()
    engine.answer("Ring 2 bells")
    engine.answer("Shout over 3")
    assert failure(BOARD.replace("starts 2", "starts 5"), engine.record) is None
    shown = [line.replace("{bells}", "2").replace("{racket}", "3") for line in engine.record]
    assert failure(BOARD, shown) is None
    assert failure(BOARD.replace("starts 2", "starts 5"), shown) is not None


def test_the_editor_renames_a_name_in_a_recorded_game(tmp_path):
    engine = at_the_first_action()
    engine.answer("Ring 2 bells")
    text = BOARD + 'walkthrough "It"\n' + "".join(f"  {line}\n" for line in engine.record)
    book = opened(path := tmp_path / "story.book", text)
    edits = rename(book.names, book.names.at(path, 7, 10), "chimes")
    assert renamed_sources(book, edits)[path].text == re.sub(r"(\{|counter |raise |lower )bells", r"\1chimes", text)


def test_a_declared_rename_carries_a_table_save_whole():
    engine = at_the_first_action()
    engine.answer("Ring 2 bells")
    engine.answer("Shout over 3")
    renamed = compiled(BOARD.replace("racket", "din") + "renamed variable racket to din\n")
    resumed = Engine.resume(renamed, engine.save())
    assert (resumed.notices, resumed.values["bells"]) == ((), 2)


@pytest.mark.parametrize(("text", "kind"), [(STORY, Game), (BOARD, Engine)], ids=["story", "board"])
def test_a_bot_gives_the_answers_that_are_shown(text, kind):
    game, given = kind(compiled(text), seed=1), []
    bot = make_bot("competent", game.book, 1)
    while game.question and not game.ending and len(given) < 60:
        answer = bot.answer(game)
        assert game.question.kind == "riddle" or answer in game.question.answers
        given.append(answer)
        game.answer(answer)
    assert game.ending.result == "win"


def test_the_studio_carries_a_play_over_a_change_of_value():
    play = Play(compiled(STORY), PlayOptions(1))
    play.answer("Knock for 3")
    edited = Play(compiled(STORY.replace("starts 3", "starts 7")), PlayOptions(1))
    assert edited.follow(play.steps)
    assert edited.steps[-1].answer == "Knock for 7"


def test_a_card_spells_out_what_it_shows(tmp_path):
    job = job_for(tmp_path, BOARD)
    lines = [text for _, text in CardReader(job.book).rules(job.book.card_by_id["echo"])]
    assert {"Action: Hush [racket] echoes:", "There were [racket] echoes.", "Leave [bells]:"} <= set(lines)
    printed = json.dumps(manuscript(job), ensure_ascii=False)
    assert "Belfry of ⟨bells⟩ bells" in printed
    assert "{bells}" not in printed


def test_a_board_page_refuses_a_title_that_could_not_be_right():
    assert "can't be asked for it in a page's title" in refusal(BOARD.replace("of {bells}", "of {racket}"))[0]
    assert "may change once the page has opened" in refusal(BOARD.replace("starts 2", "lasts comazone"))[0]
    colony = (ROOT / "conformance/books/aftermath.book").read_text(encoding="utf-8")
    book = compiled(colony)
    page = next(page for page in book.pages if page.id == book.board.travel[0].spaces[0].id)
    assert "printed on a travel map" in refusal(colony.replace(f'"{page.title}"', '"For {players}"'))[0]

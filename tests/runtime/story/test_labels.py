"""`{toll}` in a label. The books are the conformance suite's, so the JavaScript player is held to them too."""

import json

import pytest

from bookc.compiler.incremental import Checker
from bookc.compiler.pipeline import compile_sources
from bookc.dsl.formatting.layout import formatted
from bookc.runtime.errors import FormatError, IllegalAnswer
from bookc.runtime.messages import events as e
from bookc.runtime.persistence import book_json
from bookc.runtime.session.game import Game
from tests.support import ROOT, check, compiled, found, in_entry, source_of, with_header

STORY = (ROOT / "conformance/books/labels.book").read_text(encoding="utf-8")
BOARD = (ROOT / "conformance/books/comanauts_labels.book").read_text(encoding="utf-8")
TOLL = "counter toll 0..9 starts 3"


def played(text, *answers):
    game = Game(compiled(text), seed=1)
    for answer in answers:
        game.answer(answer)
    return game


def told(game, kind):
    return [event for event in game.events if isinstance(event, kind)]


def refusal(text):
    """The one error's message, and the words that it points at."""
    (error,) = check(text).errors
    return error.message, text.split("\n")[error.at.line - 1][error.at.column - 1 : error.at.end - 1]


def test_every_label_that_players_read_shows_its_values():
    game = played(STORY)
    assert told(game, e.PageOpened)[0].title == "Bridge (toll 3, knocks 0)"
    assert told(game, e.Direction)[0].text == "Put 3 coins under a clear sky, {toll} { } {a b} {"
    assert told(game, e.Image)[0].description == "A booth that wants the Brass Ticket"
    assert game.question.answers == ("Knock for 3", "Haggle", "Come again")
    game = played(STORY, "Knock for 3", "Haggle", "Offer 2")
    assert game.question.prompt == "What is 4 less 4?"
    game.answer("nothing")
    game.answer("pay 4 COINS")
    assert game.ending.title == "Poorer by 4"


def test_a_title_shows_what_the_new_visit_begins_with():
    game = played(STORY, "Knock for 3", "Come again")
    assert game.events[:2] == (e.PageOpened("bridge", "Bridge (toll 4, knocks 0)"), e.Changed("bridge.knocks", 0))


@pytest.mark.parametrize(
    ("written", "read"),
    [
        *(
            (text, text)
            for text in ("{ }", "{}", "a {b c}", "{toll", "toll}", "{3}", "{not}", "{a-b}", "{if a: b | c}")
        ),
        ("*{toll}* { TOLL }", "*3* 3"),
        ("{{toll}} {{ x }}", "{3} {{ x }}"),
        (r"\{toll} \{toll\} \{{toll}\}", "{toll} {toll} {3}"),
        (r"\\{toll} \"{toll}\" C:\new \}", r'\3 "3" C:\new \}'),
        ("{hall.own}", "0"),
    ],
)
def test_only_a_name_in_braces_is_a_value_and_the_formatter_keeps_it_so(written, read):
    text = with_header(f"{TOLL}\npage hall\n  counter own 0..1\n  entry start\n    NOTE   “{written}”\n    end")
    tidy = formatted("story.book", text)
    assert tidy != text
    assert [told(played(each), e.Direction)[0].text for each in (text, tidy)] == [read, read]


@pytest.mark.parametrize(
    "line",
    ['note "@"', 'end "@"', 'picture "a.png" "@"', 'riddle "@"\n  answer "x": stop', 'choose\n  option "@": stop'],
)
def test_a_name_is_checked_and_counts_as_used(line):
    text = in_entry(line.replace("@", r"\"a\" {tol}"), TOLL)
    assert refusal(text) == ("nothing called `tol` is declared", "tol")
    assert check(text).errors[0].help == "Did you mean `toll`?"
    assert "unused-name" not in dict(found(text.replace("{tol}", "{toll}"))).values()
    assert "unused-name" in dict(found(text.replace("{tol}", r"\{toll}"))).values()


def test_a_title_or_an_action_alone_uses_a_name():
    for page in ('page hall "{toll}"\n  entry start: end', 'page hall\n  entry start: > A.\n  on action "{toll}": end'):
        assert found(with_header(f"{TOLL}\n{page}")) == []


@pytest.mark.parametrize(
    ("text", "label", "name", "message"),
    [
        (STORY, '"Labels"', "toll", "a book's title always reads the same"),
        (STORY, '"Labels"', "knocks", "a book's title always reads the same"),
        (STORY, '"Brass Ticket"', "toll", "an item's title always reads the same"),
        (STORY, '"nothing"', "toll", "a riddle's answer always reads the same"),
        (STORY + "flag lit\n", '"Haggle"', "lit", "`lit` is a flag"),
        (BOARD, '"Labels on a board"', "bells", "a book's title always reads the same"),
        (BOARD, '"Echo"', "bells", "an environment's title always reads the same"),
        (BOARD, '"Toll"', "bells", "an action's title always reads the same"),
        (BOARD + '  on task pull strength 3 "Pull": stop\n', '"Pull"', "bells", "a task's label always reads the same"),
        (BOARD, '"Wait"', "prime", "`prime` is a secret"),
        (BOARD, '"Listen"', "racket", "the table keeps `racket`, and can't be asked for it in an action's label"),
    ],
    ids=lambda value: value[:24],
)
def test_a_label_that_cannot_show_a_value_says_so_unless_its_brace_is_escaped(text, label, name, message):
    assert refusal(text.replace(label, f'"{{{name}}}"'))[0].startswith(message)
    assert check(text.replace(label, f'"\\{{{name}}}"')).book is not None


def test_braces_around_no_variable_are_text_in_a_title():
    assert compiled(STORY.replace('"Labels"', r'"{draft} \{toll}"')).title == "{draft} {toll}"


def test_options_that_read_alike_can_each_be_picked_as_shown_or_as_written():
    text = STORY.replace("starts 3", "starts 2")
    shown = played(text, "Haggle").question.answers
    assert shown == ("Offer 2 (2)", "Offer 2 (3)", "Offer 2")
    for answers in (shown, ("Offer {toll}", "Offer {tip}", "Offer 2")):
        changed = [told(played(text, "Haggle", answer), e.Changed)[0].variable for answer in answers]
        assert changed == ["toll", "tip", "sky"]
    with pytest.raises(IllegalAnswer, match=r'on offer are "Offer 2 \(2\)"'):
        played(text, "Haggle", "Offer 3")


def test_marks_moves_and_saves_outlive_a_change_of_value():
    game = played(STORY, "Knock for 3", "Haggle", "Offer 4", "no")
    assert game.question.answers == ("Haggle", "Come again")
    assert game.moves == ('do "Knock for {toll}"', 'do "Haggle"', 'choose "Offer {toll}"', 'answer "no"')
    text = in_entry('set toll to 5\nchoose\n  option "Pay {toll}": > Paid.\nchoose\n  option "Go": > Gone.', TOLL)
    resumed = Game.resume(compiled(text.replace("to 5", "to 6")), played(text, "Pay 5").save())
    assert resumed.question.answers == ("Go",)
    assert resumed.undo()
    assert resumed.question.answers == ("Pay 6",)


def test_a_declared_rename_carries_a_save_whole():
    game = played(STORY, "Knock for 3", "Haggle", "Offer 4")
    renamed = STORY.replace("toll", "fee") + "renamed variable toll to fee\n"
    resumed = Game.resume(compiled(renamed), game.save())
    assert (resumed.notices, resumed.question) == ((), played(renamed, "Knock for 3", "Haggle", "Offer 4").question)
    assert resumed.moves == tuple(move.replace("toll", "fee") for move in game.moves)
    resumed.answer("no")
    assert resumed.question.answers == ("Haggle", "Come again")


def test_a_compiled_book_holds_the_values_and_one_of_version_1_keeps_its_braces():
    text = book_json.dumps(compiled(STORY))
    assert Game(book_json.loads(text)).question.answers[0] == "Knock for 3"
    old = json.loads(text, object_hook=lambda node: {key: node[key] for key in node if key != "parts"})
    assert Game(book_json.loads(json.dumps(old | {"version": 1}))).question.answers[0] == "Knock for {toll}"
    pieces = text.split(show := '"op":"show","variable":"toll"')
    assert len(pieces) == 9
    for index in range(1, len(pieces)):
        for damage in ('"op":"show","variable":"gone"', '"op":"count","variable":"toll"'):
            with pytest.raises(FormatError):
                book_json.loads(show.join(pieces[:index]) + damage + show.join(pieces[index:]))


def test_the_narrator_asks_for_what_the_table_keeps():
    game = played(BOARD, "2 players")
    assert "Ring 2 bells (at stairs)" in game.question.happenings
    game.answer("Ring 2 bells")
    assert game.question.prompt == "What is racket now?"
    game.answer(4)
    assert (told(game, e.Direction)[0].text, game.question.answers) == ("The racket is 4.", ("Shout over 4", "Wait"))
    for answer in ("Wait", "Listen", 5):
        game.answer(answer)
    assert game.question.prompt == "What is louder than 5?"
    game.answer("silence")
    assert game.ending.title == "Deafened by 5"


def test_the_incremental_compiler_equals_a_cold_one():
    edits = [
        ("", ""),
        ("counter tip", "counter tips"),
        ("counter tips 0..9 starts 2", "flag tip"),
        ("flag tip", "\n\ncounter tip 0..9"),
        ('"nothing"', '"{fee}"'),
        ("state sky", "counter fee 0..1\nstate sky"),
        ('"{fee}"', r'"\{fee}"'),
        ("{knocks})", "{fee})"),
    ]
    checker, text, built = Checker(), STORY, []
    for old, new in edits:
        text = text.replace(old, new)
        warm, cold = checker.check([source_of(text)]), compile_sources([source_of(text)], effort=0)
        assert warm.diagnostics == cold.diagnostics
        assert (warm.book and book_json.dumps(warm.book)) == (cold.book and book_json.dumps(cold.book))
        built.append(cold.book is not None)
    assert built == [True, False, False, True, True, False, True, True]

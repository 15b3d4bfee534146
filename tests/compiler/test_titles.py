"""Titles for variables, values and spaces: what is refused, and what goes on using names."""

import pytest

from bookc import Engine, Game
from bookc.compiler.incremental import Checker
from bookc.runtime.errors import FormatError
from bookc.runtime.persistence import book_json
from bookc.runtime.walkthroughs.script import run
from tests.runtime.table.either_game import CORRIDOR, Room, source
from tests.support import check, compiled, in_entry, placeless, source_of

TIDE = 'state tide "The tide": low "Low water", high "High", slack'


def on_a_map(**titles):
    map = CORRIDOR
    for name, title in titles.items():
        map = map.replace(f" {name}", f' {name} "{title}"')
    return map


def test_a_story_shows_a_values_title_or_else_its_name():
    body = '> {tide}\nset tide to slack\n> {tide}\nset tide to high\nchoose\n  option "Sail at {tide}"'
    game = Game(compiled(in_entry(body, TIDE)))
    assert [event.text for event in game.events if event.type == "prose"] == ["Low water", "slack"]
    assert (game.question.answers, game.values["tide"]) == (("Sail at High",), "high")


def test_a_book_without_titles_stores_none():
    flag, counter, state = placeless(compiled(in_entry("stop", "flag a\ncounter b 0..1\nstate c: d, e")))["variables"]
    assert {*flag, *counter, *state} == {"op", "id", "lasts", "low", "high", "starts", "values"}
    assert "title" not in placeless(compiled(source("aftermath")))["pages"][0]["map"]["spaces"][0]


def test_a_compiled_book_needs_a_title_for_each_value():
    text = book_json.dumps(compiled(in_entry("> {tide}", TIDE)))
    with pytest.raises(FormatError, match="titles of `tide`"):
        book_json.loads(text.replace('"High",""', '"High"'))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (in_entry("stop", 'flag lit ""'), "nothing between these quotes"),
        (in_entry("stop", 'counter a "{b}" 0..1\ncounter b 0..1'), "can't show `b`"),
        (in_entry("stop", 'state s: a "Same", b "same"'), '"same" already stands for the value `a`'),
        (in_entry("stop", 'state s: a "Big B", big_b'), "already stands for the value `big_b`"),
        (source("aftermath", map=on_a_map(yard="Out", lane="OUT")), "already stands for the space `yard`"),
        (source("aftermath", map=on_a_map(yard="Lane")), "already stands for the space `lane`"),
        (source("aftermath", cards='travel town\n  | a\n  space a room "Inn": start'), "the title of its page"),
    ],
    ids=range(7),
)
def test_a_title_that_players_couldnt_use_is_refused(text, message):
    (error,) = check(text).errors
    assert message in error.message


@pytest.mark.parametrize("answer", ["low", "Low water"])
def test_the_table_is_asked_by_title_and_answers_by_either(answer):
    cards = f"{TIDE}\nitem buoy\n  on turn end: set tide to high"
    game = Game(compiled(source("aftermath", cards=cards, start="> It is {tide}.")))
    game.answer("2 players")
    assert (game.question.prompt, game.question.answers) == ("What is The tide now?", ("Low water", "High", "slack"))
    assert game.answer(answer)[0].text.endswith("It is Low water.")
    assert game.moves[-1] == "table tide is low"


def test_a_walkthrough_names_a_titled_value():
    cards = f"{TIDE}\nitem buoy\n  on turn end: set tide to high\n"
    cards += 'walkthrough "w"\n  table tide is low\n  expect text "It is Low water."'
    report = check(source("aftermath", cards=cards, start="> It is {tide}."))
    assert run(report.walkthroughs[0], Game(report.book, draws_by_hand=True)) is None


@pytest.mark.parametrize("rules", ["aftermath", "comanauts"])
@pytest.mark.parametrize("answer", ["yard", "The Yard"])
def test_a_save_outlasts_a_change_of_title(rules, answer):
    page = 'on action "Do" repeat\n  pick spot from spaces next to lane\n    move ann to spot'
    room = Room(rules, page, map=on_a_map(yard="The Yard", well="Well")).do("Do")
    assert room.offered == ("The Yard", "Well")
    save = room.do(answer).engine.save()
    resumed = Engine.resume(compiled(source(rules, page, map=on_a_map(yard="The Court"))), save)
    assert (resumed.notices, resumed.view()["heroes"][0]["space"]) == ((), "room.yard")


def test_a_route_is_offered_by_titles_and_recorded_by_names():
    ring = '| a b\n| d c\nspace a hall: start\nspace b yard "The Yard"\nspace c lane\nspace d pit'
    room = Room("aftermath", "on move: > Steps.", map=ring).hold("green 3").rigged("Move", "lane")
    assert sorted(room.offered) == ["By The Yard", "By pit"]
    assert sorted(room.engine.asked.answers) == ["By pit", "By yard"]


def test_a_check_after_an_edit_sees_a_new_title():
    checker, text = Checker(), in_entry("> {tide} {own}", TIDE).replace("page hall", 'page hall\n  state own: a "A"')
    for edited in (text, text.replace("Low water", "Ebb"), text.replace('"A"', '"B"')):
        assert book_json.dumps(checker.check([source_of(edited)]).book) == book_json.dumps(compiled(edited))

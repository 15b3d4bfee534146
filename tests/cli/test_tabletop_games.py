"""Seeded games of the shipped books, with every question drawn, typed, sent as JSON and recorded.

`BOOKC_TABLETOP_SEEDS=N` plays N of each to the end of a game.
"""

import io
import json
import os
import random
import re
from pathlib import Path

import pytest

import bookc as api
from bookc import schemas
from bookc.cli.play import option_matching
from bookc.cli.play.engine_protocol import table_messages
from bookc.cli.render import engine_map
from bookc.cli.render.engine_screen import TableScreen
from bookc.cli.render.piece_signs import marks_by_space
from bookc.compiler.fragments import moves_in
from bookc.project import read_file
from bookc.runtime.bots import make_bot
from bookc.runtime.text import spoken
from bookc.runtime.walkthroughs import script
from tests.cli.tabletop_books import shipped
from tests.support import ROOT

SEEDS = int(os.environ.get("BOOKC_TABLETOP_SEEDS", "0"))
NAMES = ["comanauts", "aftermath"]


def questions(name, seed):
    book = shipped(name)
    game, bot = (
        api.Engine(book, seed=seed, players=2 + seed % 3),
        make_bot("random" if seed % 2 else "competent", book, seed),
    )
    for _ in range(2_000 if SEEDS else 90):
        yield game
        if game.ending or game.question is None:
            return
        game.answer(bot.answer(game))


@pytest.mark.parametrize("seed", range(SEEDS or 1))
@pytest.mark.parametrize("name", NAMES)
def test_every_question_fits_the_screen_and_every_option_can_be_typed(name, seed):
    screen, width = TableScreen(), (80, 60, 40)[seed % 3]
    screen.console.width = width
    for game in questions(name, seed):
        screen.console.file = io.StringIO()
        screen.events(game)
        if (question := game.question) and question.options:
            screen.question(game)
            shown = " ".join(screen.console.file.getvalue().split())
            for number, option in option_matching.numbered(question).items():
                assert f"{number}. {option.label}" in shown
                assert option.note in shown
                assert option_matching.match(question, [str(number)]) == (option, [])
                assert option_matching.match(question, option_matching.words_of(option.label)) == (option, [])
        assert max(map(len, screen.console.file.getvalue().split("\n"))) <= width


@pytest.mark.parametrize("seed", range(SEEDS or 1))
@pytest.mark.parametrize("name", NAMES)
def test_a_game_is_valid_protocol_and_a_passing_walkthrough_wherever_it_stops(name, seed):
    chance, book = random.Random(seed), shipped(name)
    for game in questions(name, seed):
        if not game.ending and chance.random() > 0.06:
            continue
        for message in json.loads(json.dumps(table_messages(game))):
            assert schemas.first_problem("play-message", message) is None
        Path("moves.txt").write_text("\n".join(game.moves), encoding="utf-8")
        moves, problems = moves_in(read_file(Path("moves.txt")).source, book)
        narrated = api.Game(book, draws_by_hand=True)
        assert not problems
        assert not any(script.make_move(narrated, move) for move in moves)
        assert script.expectation(game) in ([], script.expectation(narrated))


@pytest.mark.parametrize("name", NAMES)
def test_every_map_shows_each_space_and_all_that_is_on_it(name):
    book = shipped(name)
    for page in (page for page in book.pages if page.map):
        game = api.Engine(book, seed=1, players=4, start=page.id)
        while game.view()["page"] != page.id or not game.view()["heroes"][-1]["space"]:
            game.answer(game.question.answers[0])
        view = game.view()
        assert schemas.first_problem("play-message", json.loads(json.dumps(table_messages(game)[-2]))) is None
        for width in (80, 30):
            lines = [line.plain for line in engine_map.draw(view, width)]
            words = re.split(r"[\s|:#~]+", " ".join(lines))
            assert max(len(line) for line in lines if line.lstrip()[:1] == "+") <= width
            for space, marks in marks_by_space(view).items():
                for wanted in (
                    *(book.space_titles.get(space) or spoken(space)).split(),
                    *(mark.sign for mark in marks),
                ):
                    assert any(wanted in word for word in words), (page.id, wanted)


def test_the_manual_and_the_schema_name_the_same_fields_and_the_view_has_them():
    manual = (ROOT / "docs" / "engine.md").read_text(encoding="utf-8")
    definitions = schemas.validator("play-message").schema["$defs"]
    for part in ("view", "option", "held"):
        assert [name for name in definitions[part]["properties"] if f"`{name}`" not in manual] == []
    views = [api.Engine(shipped(name)).view() for name in NAMES]
    assert definitions["view"]["properties"].keys() <= views[0].keys() | views[1].keys()

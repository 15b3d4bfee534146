"""Seeded random play. `BOOKC_GAMES=500` plays more."""

import os
import random
from pathlib import Path

import pytest

from bookc.runtime.session.engine import Engine
from bookc.runtime.table.persistence import audit
from tests.compiler.proof.differential.board_books import generate
from tests.runtime.games.aftermath.harness import book_of, replayed

GAMES = int(os.environ.get("BOOKC_GAMES", "6"))
AWKWARD = Path(__file__).with_name("awkward.book").read_text(encoding="utf-8")


def any_answer(question, chance):
    answers = [answer for answer in question.answers if answer != "end campaign"]
    return chance.choice(answers) if answers else ""


def played(text, seed, answers):
    engine, chance = Engine(book_of(text), seed=seed, players=1 + seed % 4), random.Random(seed)
    for _ in range(answers):
        assert audit.faults(engine.table) == []
        if engine.question is None:
            break
        assert engine.question.answers or engine.question.kind == "riddle"
        engine.answer(any_answer(engine.question, chance))
    # The narrator runs on past an effect that the table is still carrying out.
    while engine.question and engine.table.story.waits_for:
        engine.answer(any_answer(engine.question, chance))
    return engine


def assert_replays(text, engine):
    game, memory = replayed(text, engine.moves), engine.table.story.memory
    assert (game.page, dict(game.values), game.seen) == (engine.page, memory.values, memory.seen)
    assert bool(game.stuck) == bool(engine.stuck)


@pytest.mark.parametrize("seed", range(GAMES * 2))
def test_a_generated_book_plays_and_replays_on_the_narrator(seed):
    text = generate(2 * seed + 1)
    assert_replays(text, played(text, seed, 100))


@pytest.mark.parametrize("seed", range(GAMES))
def test_an_awkward_book_plays_and_replays_on_the_narrator(seed):
    engine = played(AWKWARD, seed, 300)
    assert engine.stuck is None
    assert_replays(AWKWARD, engine)

"""Saves, undo and recordings are all replays. None may change a game."""

import gc
import json
import random
import weakref

import pytest

from bookc import Game
from bookc.runtime.persistence import book_json
from bookc.runtime.walkthroughs import script
from tests.compiler.proof.differential.books import generate
from tests.runtime.playing import book, played, random_answer, standing
from tests.support import FERRY, check, compiled, in_entry

SEEDS = range(48)


def text_for(seed):
    return FERRY if seed < 6 else generate(seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_saving_and_loading_at_every_question_changes_nothing(seed):
    book, chance = compiled(text_for(seed)), random.Random(seed)
    reloaded = book_json.loads(book_json.dumps(book))
    steady, resumed = Game(book, seed=seed), Game(reloaded, seed=seed)
    for _ in range(30):
        resumed = Game.resume(reloaded, resumed.save())
        assert (standing(resumed), resumed.notices, resumed.save()) == (standing(steady), (), steady.save())
        if steady.question is None:
            break
        answer = random_answer(steady, chance)
        assert resumed.answer(answer) == steady.answer(answer)


@pytest.mark.parametrize("seed", SEEDS)
def test_undo_goes_back_through_every_moment_exactly(seed):
    game, chance, moments = played(text_for(seed)), random.Random(seed), []
    while game.question and len(moments) < 15:
        moments.append((standing(game), game.events, game.save()))
        game.answer(random_answer(game, chance))
    for moment in reversed(moments):
        assert game.undo()
        assert (standing(game), game.events, game.save()) == moment
    assert not game.undo()


def test_a_resumed_game_undoes_as_far_as_its_checkpoint():
    game = played(FERRY, "Go to the chandlery", "Buy a lantern")
    game = Game.resume(game.book, game.save())
    assert (game.undo(), game.undo(), game.page, game.values["lantern"]) == (True, False, "chandlery", False)


@pytest.mark.parametrize(
    "said", ['a "b" \\ “c” ‘d’ # e', "x" * 9000, "\x1b[A\0", "a\nb", "\ud800", "ye" + " " * 9000 + "s"]
)
def test_whatever_is_typed_at_a_riddle_makes_a_move_that_replays(said):
    text = in_entry('riddle "?"\n  answer "yes": end loss')
    game = played(text, said)
    report = check(f'{text}walkthrough "w"\n  {game.moves[0]}\n  expect end {game.ending.result}\n')
    assert report.errors == ()
    assert script.run(report.walkthroughs[0], Game(report.book)) is None


def test_a_save_holds_what_had_been_seen_at_its_checkpoint():
    game = book(
        """
        page hall
          entry start
            choose
              option "Out": turn to yard
        page yard
          entry start: goto well
          entry well
            choose
              option "Stay": end
        """,
        "Out",
    )
    save = json.loads(game.save())
    assert (save["checkpoint"]["seen"], save["begun"]) == (["hall.start"], ["yard.start", "yard.well"])


def test_a_book_that_was_played_can_still_be_freed():
    played = weakref.ref(book("page hall\n  entry start: end win").book)
    gc.collect()
    assert played() is None

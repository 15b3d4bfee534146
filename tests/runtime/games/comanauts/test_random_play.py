"""Whatever the engine does, the narrator allows.

`python -m tests.runtime.games.comanauts.test_random_play N` plays more.
"""

import sys
from random import Random

import pytest

from bookc.runtime.model.hidden_ids import hidden_id
from bookc.runtime.session.engine import Engine
from bookc.runtime.session.game import Game
from bookc.runtime.table.persistence import audit
from bookc.runtime.table.state import modifiers
from bookc.runtime.walkthroughs import script
from tests.compiler.proof.differential import board_books
from tests.runtime.games.comanauts import awkward
from tests.runtime.games.comanauts.harness import block, seat
from tests.support import check, compiled

WRITERS = {"plain": lambda seed: board_books.generate(2 * seed), "awkward": awkward.generate}


def play(text, seed, answers):
    engine, random = Engine(compiled(text), seed=seed, players=2 + seed % 3), Random(seed)
    # The narrator doesn't wait for effects, so the two are compared where the engine isn't in the middle of one.
    while engine.question and (answers > 0 or (engine.table.story.waits_for and answers > -500)):
        assert not (faults := audit.faults(engine.table)), faults
        if engine.question.id == "action":
            assert_settled(engine.table)
        engine.answer(random.choice([answer for answer in engine.question.answers if answer != "end campaign"]))
        answers -= 1
    if not engine.stuck and not engine.table.story.waits_for:
        replay(text, engine)
        resumed = Engine.resume(engine.book, engine.save())
        assert (resumed.notices, resumed.view(), resumed.question) == ((), engine.view(), engine.question)
    return engine


def assert_settled(table):
    """When a player is free to act, the story and the table agree about the fight, and everyone is somewhere."""
    state, running = table.state, table.story.memory.values[hidden_id("encounter running")]
    assert bool(state.foes) == running and (running or not table.story.hostile)
    assert all(hero.down == (hero.space is None) for hero in state.heroes)
    assert all(table.wounds(figure) < modifiers.life(table, figure) for figure in (*table.standing, *state.foes))
    assert not (table.due or table.running or table.passing or state.loose or state.rolling)


def replay(text, engine):
    report = check(text + 'walkthrough "As played"\n' + block("\n".join(engine.moves)) + "\n")
    assert report.book, report.errors
    narrator = Game(report.book, draws_by_hand=True)
    assert (failure := script.run(report.walkthroughs[0], narrator)) is None, failure
    story = engine.table.story
    assert (narrator.page, narrator.seen, dict(narrator.values)) == (engine.page, engine.seen, story.memory.values)


@pytest.mark.parametrize("writer", WRITERS)
def test_random_play_stays_sound_and_replays_on_the_narrator(writer):
    played = [play(WRITERS[writer](seed), seed, 100) for seed in range(6)]
    assert sum(len(engine.moves) for engine in played if not engine.stuck) > 100


RUNAWAYS = {
    "a card and itself": {"ann": "on gain dizzy: lose dizzy\non lose dizzy: gain dizzy", "start": "gain dizzy"},
    "the story and itself": {
        "page": "on cleared repeat\n  encounter 1 rat\n  remove rat",
        "start": "encounter 1 rat\nremove rat",
    },
    "befores that nest": {
        "cards": "token fire\n  on before attack: attack active strength 1",
        "start": "place 40 fire at spaces\nattack active strength 1",
    },
    "copies without end": {"cards": "token fire\n  on before gain this: gain this", "start": "gain fire"},
    "tokens that breed": {
        "cards": "token fire\n  on gain\n    place 40 fire at spaces\n    gain fire",
        "start": "place fire at hall\ngain fire",
    },
    "pages that turn to each other": {
        "cards": "page one\n  entry start\n    add 1 threat\n    turn to two\npage two\n  entry start: turn to one",
        "start": "turn to one",
    },
    "loops in loops": {
        "start": "place 40 fire at spaces\neach a in fire\n  each b in fire\n    each c in fire: c heals 1"
    },
}


@pytest.mark.parametrize("parts", RUNAWAYS.values(), ids=RUNAWAYS)
def test_runaway_triggers_end_in_a_stuck(parts):
    game = seat(**parts)
    if game.question:
        game.end_turn()
    assert (game.question, game.stuck.reason, game.stuck.at.file) == (None, "loop", "story.book")


if __name__ == "__main__":
    for seed in range(int(sys.argv[1])):
        for name, write in WRITERS.items():
            print(name, seed, play(write(seed), seed, 400).stuck or "")

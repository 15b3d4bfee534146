"""Whole games by the bots, checked at every step.

`python -m tests.runtime.bots.soak FIRST COUNT [RULES]` plays many.
"""

import random
import sys
from collections import Counter
from functools import cache

import bookc
from bookc.compiler.fragments import moves_in
from bookc.dsl.source import from_text
from bookc.runtime.bots import make_bot
from bookc.runtime.registry import GAMES
from bookc.runtime.table.persistence import audit
from bookc.runtime.walkthroughs.script import make_move
from tests.support import ROOT

MOST_TURNS = 2_000
MOST_GAMES = {"comanauts": 1, "aftermath": 8}


def shipped(rules, with_packs=False):
    """The cache would take a default that is spelt out for another book."""
    return _shipped(rules, with_packs)


@cache
def _shipped(rules, with_packs):
    return bookc.compile(ROOT / "books" / rules, packs=[ROOT / "books" / f"{rules}_packs"] * with_packs)


def play(book, skill, seed, most_games=None):
    """One Comanauts game or Aftermath campaign. Gives the result of each of its games."""
    seats, chance = GAMES[book.rules].players, random.Random(seed)
    game, bot = bookc.Engine(book, seed=seed, players=seats[seed % len(seats)]), make_bot(skill, book, seed)
    twin, results, answers = None, [], 0
    while game.question and len(results) < (most_games or MOST_GAMES[book.rules]):
        assert not audit.faults(game.table)
        assert game.table.state.turns < MOST_TURNS, f"stalled on {game.page}"
        if twin is None and game.table.state.in_turn and chance.random() < 0.05:
            twin = bookc.Engine.resume(book, game.save())
            assert (twin.notices, twin.question, twin.view()) == ((), game.question, game.view())
        answer = bot.answer(game)
        game.answer(answer)
        answers += 1
        if twin:
            assert (twin.answer(answer), twin.question) == (game.events, game.question)
        assert not game.stuck
        if game.ending:
            results.append(game.ending.result)
    assert twin is None or twin.save() == game.save()
    assert_the_narrator_agrees(game)
    return results, twin is not None


def assert_the_narrator_agrees(game):
    moves, problems = moves_in(from_text("moves.book", "\n".join(game.moves)), game.book)
    narrator = bookc.Game(game.book, draws_by_hand=True)
    assert not problems
    for move in moves:
        assert make_move(narrator, move) is None
    story = game.table.story
    assert narrator.moves == game.moves
    assert (narrator.page, narrator.values, narrator.seen) == (game.page, story.memory.values, story.memory.seen)


def main(first, count, only):
    for rules in only or MOST_GAMES:
        for skill in ("competent", "random"):
            tally = Counter()
            for seed in range(first, first + count):
                try:
                    results, resumed = play(shipped(rules, seed // 4 % 2 == 1), skill, seed)
                    tally.update(seeds=1, games=len(results), won=results[-1] == "win", resumed=resumed)
                except Exception as error:
                    tally.update(failed=1)
                    print(f"{rules}, {skill} bot, seed {seed}: {error!r}", flush=True)
            print(f"{rules}, {skill} bot: {dict(tally)}", flush=True)
            yield tally["failed"]


if __name__ == "__main__":
    sys.exit(bool(sum(main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:]))))

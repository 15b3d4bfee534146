"""Plays the games of one seed, and keeps a tally of each. This is what a worker runs."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from bookc.runtime.bots import Skill, make_bot
from bookc.runtime.bots.page_goals import PageGoal, goal_of
from bookc.runtime.errors import BookcError
from bookc.runtime.messages.events import PageOpened
from bookc.runtime.model import book as m
from bookc.runtime.model.hidden_ids import whereabouts
from bookc.runtime.model.memory import Held
from bookc.runtime.persistence import book_json
from bookc.runtime.session.engine import Engine
from bookc.runtime.session.game import Game
from bookc.simulation.tally import GameTally, conclude, count, is_one_long_campaign, trigger_id

MOST_GAMES = 8
"""Of one campaign, so that a mission which repeats doesn't drown the others."""
MOST_TURNS = 2_000
MOST_ANSWERS = 50_000
_MOST_ANSWERS_FOR_AN_ENTRY = 25
"""A long story may take more than MOST_TURNS and be going well."""


class Setup(NamedTuple):
    """What all the games of a run have in common."""

    bot: Skill = "competent"
    page: str | None = None
    values: Mapping[str, Held] = {}


@lru_cache(maxsize=2)
def _loaded(compiled: str) -> m.Book:
    return book_json.loads(compiled)


def play_batch(
    compiled: str, setup: Setup, players: int | None, seeds: Sequence[int], most: int
) -> list[list[GameTally]]:
    """It takes the book as text and needs nothing set up first, so that any executor can run it anywhere."""
    return [list(islice(play_seed(_loaded(compiled), setup, players, seed), most)) for seed in seeds]


def begin(book: m.Book, setup: Setup, players: int | None, seed: int) -> Engine | Game:
    if book.board:
        return Engine(book, seed=seed, players=players, start=setup.page, values=setup.values)
    return Game(book, seed=seed, start=setup.page, values=setup.values)


def play_seed(book: m.Book, setup: Setup, players: int | None, seed: int) -> Iterator[GameTally]:
    tally, game = GameTally(seed, players), None
    most_turns = MOST_TURNS if book.board else max(MOST_TURNS, _MOST_ANSWERS_FOR_AN_ENTRY * len(book.entry_by_id))
    try:
        bot, answers, heard = make_bot(setup.bot, book, seed, setup.page), 0, 0
        game = begin(book, setup, players, seed)
        goal: PageGoal | None = None
        while True:
            for event in game.events:
                if setup.page and not goal and isinstance(event, PageOpened):
                    goal = goal_of(book, book.page_of[setup.page], game.story.memory.values)
                    tally.goal = goal.in_words(book)
                if count(tally, event, goal):
                    conclude(tally, game, event, goal)
                    tally.lost_on = bot.lost_on if tally.result == "loss" else None
                    heard = _count_triggers(tally, game, heard)
                    yield tally
                    goes_on = is_one_long_campaign(book) and game.question and not setup.page
                    if not goes_on or tally.campaign or tally.number == MOST_GAMES:
                        return
                    tally, answers = GameTally(seed, players, tally.number + 1), 0
            if tally.turns > most_turns or answers > MOST_ANSWERS:
                tally.cause = f"still going after {tally.turns:,} turns, {whereabouts(game.page)}"
                tally.lost_on = bot.lost_on
                _count_triggers(tally, game, heard)
                break
            if isinstance(game, Engine):
                game.answer(str(bot.answer(game)))
            else:
                _answer_the_story(tally, game, bot.answer(game))
            answers += 1
    except Exception as error:
        if game is None and isinstance(error, BookcError):
            raise
        # One game's fault must not cost the run the rest.
        tally.result, tally.cause = "broken", f"bookc failed: {type(error).__name__}: {error}"
    yield tally


def _answer_the_story(tally: GameTally, game: Game, answer: str | int | None) -> None:
    assert game.question is not None
    tally.turns += 1
    tally.page_turns[game.page] += 1
    if game.question.kind == "test":
        tally.taken[game.question.id] += 1
        tally.passed[game.question.id] += answer == "pass"
    elif game.question.kind == "action":
        label = game.as_written(str(answer))
        tally.read.update(trigger_id(offer) for offer in game.story.offers if offer.label == label)
    game.answer(answer)


def _count_triggers(tally: GameTally, game: Engine | Game, heard: int) -> int:
    reported = game.table.reported if isinstance(game, Engine) else []
    tally.read.update(map(trigger_id, reported[heard:]))
    return len(reported)

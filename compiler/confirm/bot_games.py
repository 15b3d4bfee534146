"""The competent bot's games, with honest dice: a second opinion before a win is given up."""

from collections.abc import Iterator
from itertools import islice

from bookc.compiler.confirm.attempt import Work
from bookc.compiler.confirm.games import GameScript
from bookc.compiler.confirm.planning.marks import Mark
from bookc.runtime.bots import make_bot
from bookc.runtime.model import book as m
from bookc.runtime.model import lookup
from bookc.runtime.registry import GAMES
from bookc.runtime.session.engine import Engine

_GAMES, _SEEDS = 6, 300
_MOST_WORK = 2_000
_MOST_MISSIONS, _MOST_ANSWERS, _MOST_ON_A_PAGE = 12, 3_000, 300
_ANSWERS_A_TURN = 2
"""As many take about as long as one of the search's turns."""


def bot_games(book: m.Book, win: Mark, players: int, work: Work) -> Iterator[GameScript]:
    if GAMES[book.rules].bot is None:
        return
    until = min(work.most, work.total + _MOST_WORK)
    games = (_played(book, win, players, seed, work) for seed in range(_SEEDS) if work.total < until)
    for game in islice(filter(None, games), _GAMES):
        yield GameScript.of(game.table.record)


def _played(book: m.Book, win: Mark, players: int, seed: int, work: Work) -> Engine | None:
    """None if the seed draws the wrong Prime."""
    game, prime = Engine(book, seed=seed), lookup.builtin(book, "prime")
    game.answer(next(each.label for each in game.question.options if each.number == players) if game.question else "")
    if prime and win.kind == "sticker" and game.values[prime] != win.subject:
        return None
    bot, endings, page, arrived = make_bot("competent", book, seed), 0, game.page, 0
    for answers in range(_MOST_ANSWERS):
        if not game.question or endings == (1 if prime else _MOST_MISSIONS) or answers - arrived > _MOST_ON_A_PAGE:
            break
        game.answer(str(bot.answer(game)))
        endings += game.ending is not None
        page, arrived = game.page, arrived if game.page == page else answers
    work.turns += answers // _ANSWERS_A_TURN
    return game

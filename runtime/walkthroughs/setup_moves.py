"""Settles a board game's setup and draws for a walkthrough."""

from collections.abc import Iterator
from itertools import count, islice

from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Memory
from bookc.runtime.session.game import Game

_MOST_SETUPS = 5_000
_REST_OF_THE_NEXUS = "@nexus "
"""No condition can name what these draws settle, and varying them would multiply the search many times over."""


def is_setting_up(game: Game) -> bool:
    """A secret roll is asked as a draw too, but is no part of the setup."""
    is_asked = game.question is not None and game.question.kind in ("setup", "draw")
    return is_asked and isinstance(game.story.asking, m.Choose)


def players_answer(game: Game, players: int) -> str | int | None:
    """The answer that sets a game up for so many, if that is what is being asked."""
    if game.question is None or game.question.kind != "setup":
        return None
    return next((answer for answer in game.question.answers if str(answer).split()[0] == str(players)), None)


def set_up(game: Game, given: m.Condition | None = None) -> bool:
    """Answers the pending setup so that `given` holds, straying from the first answers as early as can be."""
    if given is None:
        while game.question is not None and is_setting_up(game):
            game.answer(game.question.answers[0])
        return True
    for trial in islice(_setups(game), _MOST_SETUPS):
        if Memory(dict(trial.values), set(trial.seen)).holds(given):
            for answer in trial.answers_since(game):
                game.answer(answer)
            return True
    return False


def _is_worth_varying(game: Game) -> bool:
    return game.question is not None and is_setting_up(game) and not game.question.id.startswith(_REST_OF_THE_NEXUS)


def _setups(game: Game) -> Iterator[Game]:
    for varied in count():
        deeper = False
        for trial in _varying(game.fork(), varied):
            deeper |= _is_worth_varying(trial)
            set_up(trial)
            yield trial
        if not deeper:
            return


def _varying(game: Game, questions: int) -> Iterator[Game]:
    if not questions or game.question is None or not _is_worth_varying(game):
        yield game
        return
    for answer in game.question.answers:
        trial = game.fork()
        trial.answer(answer)
        yield from _varying(trial, questions - 1)

"""Playing small books in tests."""

from bookc import Game
from bookc.runtime.messages.events import Paragraph
from tests.support import compiled, in_entry, with_header


def played(text, *answers, **options):
    game = Game(compiled(text), **{"seed": 0} | options)
    for answer in answers:
        game.answer(answer)
    return game


def book(snippet, *answers):
    return played(with_header(snippet), *answers)


def entry(body, declarations="", *answers):
    return played(in_entry(body, declarations), *answers)


def read(game):
    return [event.text for event in game.events if isinstance(event, Paragraph)]


def random_answer(game, chance):
    question = game.question
    if question.kind == "riddle":
        return chance.choice([answer.text for answer in game._interpreter.asking.answers] + ["", "a guess"])
    if question.kind == "roll" and chance.random() < 0.7:
        return None
    return chance.choice(question.answers)


def standing(game):
    return game.page, game.question, dict(game.values), game.seen, game.ending, game.stuck, game.moves

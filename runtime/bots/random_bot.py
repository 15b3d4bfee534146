"""The bot that answers at random."""

import random

from bookc.runtime.bots import visible_game
from bookc.runtime.model import book as m
from bookc.runtime.session.engine import Engine
from bookc.runtime.session.game import Game
from bookc.runtime.story.interpreter import Interpreter


def settled(story: Interpreter) -> str | None:
    """No bot gives up a campaign, or goes on with one that it has lost: either would hide how the book plays."""
    if story.page.id == m.BETWEEN_GAMES[0] and story.asking is story.page:
        return story.offers[0].label
    if isinstance(story.asking, m.Choose) and story.asking.key == "@losing":
        return story.offers[0].label
    return None


class RandomBot:
    """Every legal answer is as likely as any other, and a riddle is solved half the time."""

    page_on_trial: m.Page | None = None
    lost_on = None
    """It has no way to lose."""

    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)

    def answer(self, game: Engine | Game) -> str | int | None:
        question = game.question
        assert question is not None
        if question.kind == "roll":
            return None
        if question.kind == "riddle":
            asking = visible_game.story_of(game).asking
            right = [answer.text for answer in asking.answers] if isinstance(asking, m.Riddle) else []
            return self.chance.choice(right) if right and self.chance.random() < 0.5 else ""
        if question.id.startswith("@") and (answer := settled(visible_game.story_of(game))):
            return answer
        answers = question.answers
        return answers[self.chance.randrange(len(answers))]

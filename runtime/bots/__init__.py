"""Players that need no person. Each answers through the same loop as people, and sees only what they see."""

from typing import Literal, Protocol

from bookc.runtime.bots.random_bot import RandomBot
from bookc.runtime.bots.story_bot import StoryBot
from bookc.runtime.errors import BookcError
from bookc.runtime.model.book import Book
from bookc.runtime.registry import GAMES, load
from bookc.runtime.session.engine import Engine
from bookc.runtime.session.game import Game

Skill = Literal["random", "competent"]


class Bot(Protocol):
    def answer(self, game: Engine | Game, /) -> str | int | None:
        """What to pass to `game.answer`. A board book's game is an `Engine`."""


def make_bot(skill: Skill, book: Book, seed: int) -> Bot:
    """For one game or campaign. The same seed and the same game give the same answers."""
    if skill == "random":
        return RandomBot(seed)
    if book.rules == "story":
        return StoryBot(book, seed)
    competent = load(GAMES[book.rules].bot)
    if competent is None:
        raise BookcError(f"{GAMES[book.rules].title} has no competent bot; use the random one")
    bot: Bot = competent(book, seed)
    return bot

"""Players that need no person. Each answers through the same loop as people, and sees only what they see."""

from typing import Literal, Protocol

from bookc.runtime.bots.random_bot import RandomBot
from bookc.runtime.bots.story_bot import StoryBot
from bookc.runtime.errors import BookcError
from bookc.runtime.model import lookup
from bookc.runtime.model.book import Book, Page
from bookc.runtime.registry import GAMES, load
from bookc.runtime.session.engine import Engine
from bookc.runtime.session.game import Game

Skill = Literal["random", "competent"]


class Bot(Protocol):
    page_on_trial: Page | None
    """It plays for this page's own goal, until that is met or the page is left."""

    @property
    def lost_on(self) -> str | None:
        """The page where it lost its way in this game, if it has. A loss is then not to be blamed on the book."""

    def answer(self, game: Engine | Game, /) -> str | int | None:
        """What to pass to `game.answer`. A board book's game is an `Engine`."""


def make_bot(skill: Skill, book: Book, seed: int, start: str | None = None) -> Bot:
    """For one game or campaign. The same seed and the same game give the same answers.

    `start` is the page or entry that the game was made to begin at.
    """
    bot = _new_bot(skill, book, seed)
    bot.page_on_trial = book.page_of[lookup.find_entry(book, start).id] if start else None
    return bot


def _new_bot(skill: Skill, book: Book, seed: int) -> Bot:
    if skill == "random":
        return RandomBot(seed)
    if book.rules == "story":
        return StoryBot(book, seed)
    competent = load(GAMES[book.rules].bot)
    if competent is None:
        raise BookcError(f"{GAMES[book.rules].title} has no competent bot; use the random one")
    bot: Bot = competent(book, seed)
    return bot

"""Players that need no person. Each answers through the same loop as people, and sees only what they see."""

from typing import Literal, Protocol

from bookc.runtime.bots.aftermath import AftermathBot
from bookc.runtime.bots.chance import RandomBot
from bookc.runtime.bots.comanauts import ComanautsBot
from bookc.runtime.bots.reader import Reader
from bookc.runtime.engine import Engine
from bookc.runtime.game import Game
from bookc.runtime.model import Book

Skill = Literal["random", "competent"]


class Bot(Protocol):
    def answer(self, game: Engine | Game, /) -> str | int | None:
        """What to pass to `game.answer`. A board book's game is an `Engine`."""


def make_bot(skill: Skill, book: Book, seed: int) -> Bot:
    """For one game or campaign. The same seed and the same game give the same answers."""
    if skill == "random":
        return RandomBot(seed)
    if book.rules == "story":
        return Reader(book, seed)
    return ComanautsBot(book, seed) if book.rules == "comanauts" else AftermathBot(book, seed)

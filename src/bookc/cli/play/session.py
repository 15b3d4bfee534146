"""A game with its files: the save that follows it, and the walkthrough that records it."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from bookc.cli.play.recording import Recording
from bookc.cli.play.save_files import keep_copy
from bookc.files import FileError, read_json_bytes, stored_in, write_atomically
from bookc.runtime.model.book import BETWEEN_GAMES, Book
from bookc.runtime.model.lookup import builtin
from bookc.runtime.session.game import Game
from bookc.runtime.walkthroughs.setup_moves import players_answer

if TYPE_CHECKING:
    from bookc.runtime.session.engine import Engine

G = TypeVar("G", bound="Game | Engine")


def resumed(book: Book, save: Path) -> Game:
    with stored_in(save):
        return Game.resume(book, read_json_bytes(save))


class Session(ABC, Generic[G]):
    """Both files are rewritten after every move, so nothing is lost however play stops."""

    def __init__(self, game: G, save: Path | None, record: Path | None, players: int | None = None) -> None:
        if record and game.moves is None:
            raise FileError(
                "a walkthrough starts at the book's own start, so a game begun with --from or --set can't be recorded"
            )
        self.save, self.record, self._players = save, record, players
        self._recording = Recording(record) if record else None
        self._behind = False
        self.take_up(game)

    @abstractmethod
    def resumed(self, save: Path) -> G:
        """Another game of the same book, played in the same way."""

    @abstractmethod
    def play(self, answer: str | int | None) -> None:
        """Answers, and leaves the files for later."""

    @abstractmethod
    def undo(self) -> bool: ...

    def answer(self, answer: str | int | None) -> None:
        self.play(answer)
        self.store_or_warn()

    def take_up(self, game: G) -> None:
        self.game, self._notices = game, list(game.notices)
        seated = game.values.get(builtin(game.book, "players") or "")
        if self._figures() not in (None, seated) and game.question and game.page not in BETWEEN_GAMES:
            self._notices.append(f"This game was set up for {seated}. --players will apply from the next game.")

    def keep_old_save(self) -> None:
        """Before the next move overwrites a save that the book's edits have cost something."""
        if self.save and self.game.notices:
            self._notices.append(f"The save as it was is kept in {keep_copy(self.save)}.")

    def _figures(self) -> int | None:
        return self._players

    def take_notices(self) -> list[str]:
        """What players haven't yet been told."""
        notices, self._notices = self._notices, []
        return notices

    def store(self) -> None:
        # A stuck game is no place to come back to; the move before it is, once the book is mended.
        if self.save and not self.game.stuck:
            write_atomically(self.save, self.game.save())
        if self._recording:
            self._recording.update(self.game)

    def close(self) -> None:
        """Raises FileError if the files still can't be brought up to date. A game with no moves is kept too."""
        if self._behind or (self.game.ending and self.game.moves == ()):
            self.store()

    def store_or_warn(self) -> None:
        """A full disk shouldn't end the game: the next move tries again."""
        try:
            self.store()
        except FileError as error:
            if not self._behind:
                self._notices = [*self.take_notices(), f"Play goes on, but bookc {error}."]
            self._behind = True
        else:
            self._behind = False


class StorySession(Session[Game]):
    """Of a story book, or with the narrator."""

    def take_up(self, game: Game) -> None:
        self.game = game
        self._seat_players()
        super().take_up(game)

    def resumed(self, save: Path) -> Game:
        return resumed(self.game.book, save)

    def play(self, answer: str | int | None) -> None:
        self.game.answer(answer)
        self._seat_players()

    def undo(self) -> bool:
        undone = self.game.undo()
        if undone and self._players is not None and players_answer(self.game, self._players):
            # That answer was --players', so the one to take back is the one before.
            undone = self.game.undo()
            self._seat_players()
        if undone:
            self.store_or_warn()
        return undone

    def _seat_players(self) -> None:
        if self._players is not None and (answer := players_answer(self.game, self._players)):
            self.game.answer(answer)

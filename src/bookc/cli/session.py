"""A game with its files: the save that follows it, and the walkthrough that records it."""

from pathlib import Path

from bookc.files import FileError, read_json_bytes, stored_in, trouble_with, write_atomically
from bookc.runtime.game import Game
from bookc.runtime.model import Book
from bookc.runtime.text import quoted
from bookc.runtime.walkthrough import ending_line


def resumed(book: Book, save: Path) -> Game:
    with stored_in(save):
        return Game.resume(book, read_json_bytes(save))


class Session:
    """Both files are rewritten after every move, so nothing is lost however play stops."""

    def __init__(self, game: Game, save: Path | None, record: Path | None) -> None:
        self.game, self.save, self.record = game, save, record
        self._recorded_before = _existing_text(record) if record else ""
        if record and game.moves is None:
            raise FileError(
                "a walkthrough starts at the book's own start, so a game begun with --from or --set can't be recorded"
            )

    def answer(self, answer: str | int | None) -> None:
        self.game.answer(answer)
        self.store()

    def undo(self) -> bool:
        undone = self.game.undo()
        if undone:
            self.store()
        return undone

    def store(self) -> None:
        # A stuck game is no place to come back to; the move before it is, once the book is mended.
        if self.save and not self.game.stuck:
            write_atomically(self.save, self.game.save())
        if self.record:
            write_atomically(self.record, self._recorded_before + self._walkthrough())

    def _walkthrough(self) -> str:
        game, number = self.game, 1
        while quoted(f"recorded play {number}") in self._recorded_before:
            number += 1
        last = (
            f"expect {ending_line(game.ending.result, game.ending.title)}" if game.ending else f"expect at {game.page}"
        )
        lines = [
            f"walkthrough {quoted(f'recorded play {number}')}",
            *(f"  {line}" for line in (*(game.moves or ()), last)),
        ]
        return "\n".join(lines) + "\n"


def _existing_text(record: Path) -> str:
    """A recording is added to what the file holds, never put in its place."""
    if not record.is_file():
        return ""
    with trouble_with(record, "read"):
        data = record.read_bytes()
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError:
        raise FileError(f"can't add a walkthrough to {record}, as it isn't UTF-8 text; name a new file") from None
    if text.lstrip().startswith("{"):
        raise FileError(f"can't add a walkthrough to {record}, as it holds JSON; name a .book file")
    return text + "\n" * (2 - len(text) + len(text.rstrip("\n"))) if text else ""

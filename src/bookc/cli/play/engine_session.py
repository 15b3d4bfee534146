"""A game by the full rules, with its files."""

from pathlib import Path

from bookc.cli.play.session import Session
from bookc.files import read_json_bytes, stored_in
from bookc.runtime.errors import IllegalAnswer
from bookc.runtime.model.book import Book
from bookc.runtime.session.engine import Engine


def resumed_table(book: Book, save: Path, players: int | None) -> Engine:
    with stored_in(save):
        return Engine.resume(book, read_json_bytes(save), players=players)


class TableSession(Session[Engine]):
    def take_up(self, game: Engine) -> None:
        super().take_up(game)
        if self._recording and game.record is None and not self._recording.carry_on(game):
            self._notices.append(
                f"{self.record} holds no recorded game that leads to this save, so only the story's moves will be "
                "recorded. They won't count as a game by the full rules."
            )

    def resumed(self, save: Path) -> Engine:
        return resumed_table(self.game.book, save, self._players)

    def play(self, answer: str | int | None) -> None:
        if not isinstance(answer, str):
            raise IllegalAnswer("by the full rules, every answer is text: send one of the question's `answers`")
        self.game.answer(answer)

    def undo(self, answers: int = 1) -> bool:
        undone = [self.game.undo() for _ in range(answers)]
        if any(undone):
            self.store_or_warn()
        return any(undone)

    def _figures(self) -> int | None:
        return self._players and max(self._players, self.game.table.index.game.fewest_figures)

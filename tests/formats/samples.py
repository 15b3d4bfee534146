"""`python -m tests.formats.samples` writes the current version's samples. A released version's never change."""

from pathlib import Path

import bookc
from bookc.runtime import codec, saves

FOLDER = Path(__file__).parent
SOURCE = FOLDER / "sample.book"


def sample_game():
    game = bookc.Game(bookc.compile(SOURCE), seed=42)
    for answer in ("Knock", "Enter", "Dice", None):
        game.answer(answer)
    return game


def current_samples():
    game = sample_game()
    return {f"book-v{codec.VERSION}.json": codec.dumps(game.book), f"save-v{saves.VERSION}.json": game.save()}


if __name__ == "__main__":
    for name, text in current_samples().items():
        (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")

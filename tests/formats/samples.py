"""`python -m tests.formats.samples` writes the current version's missing samples. A released one never changes."""

from pathlib import Path

import bookc
from bookc.runtime.persistence import book_json, saves

FOLDER = Path(__file__).parent
SOURCE = FOLDER / "sample.book"
BOARD_ANSWERS = {
    "comazone": ("3 players", "objective tubs", "pass", "threat", "turn end", 2),
    "mission": ("2 players", "Fetch the Twine", "The Shed", 1, "threat"),
}


def _played(source, answers):
    game = bookc.Game(bookc.compile(source), seed=42)
    for answer in answers:
        game.answer(answer)
    return game


def sample_game():
    return _played(SOURCE, ("Knock", "Enter", "Dice", None))


def board_game(name):
    return _played(FOLDER / f"{name}.book", BOARD_ANSWERS[name])


def current_samples():
    games = {"": sample_game()} | {f"{name}-": board_game(name) for name in BOARD_ANSWERS}
    return {f"{prefix}book-v{book_json.VERSION}.json": book_json.dumps(game.book) for prefix, game in games.items()} | {
        f"{prefix}save-v{saves.VERSION}.json": game.save() for prefix, game in games.items()
    }


if __name__ == "__main__":
    for name, text in current_samples().items():
        if not (FOLDER / name).exists():
            (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")

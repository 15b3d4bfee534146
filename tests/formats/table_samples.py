"""`python -m tests.formats.table_samples` writes the sample saves of games by the full rules.

A released version's never change.
"""

from pathlib import Path

import bookc
from bookc.runtime.table.persistence import table_saves

FOLDER = Path(__file__).parent
NAMES = ("colony", "dream")
_PREFERRED = ("Fetch the Twine", "Leave the map", "The Bed", "Haul the twine", "Pull the plug", "End turn")


def sample_game(book):
    """In the middle of a turn, with a little of everything on the table."""
    engine = bookc.Engine(book, seed=3, players=2)
    while not (engine.view()["tasks"] and engine.view()["turns"] > 4 and engine.question.id == "action"):
        wanted = _PREFERRED if engine.page != "bed" else _PREFERRED[2:]
        engine.answer(next((label for label in wanted if label in engine.question.answers), engine.question.answers[0]))
    engine.answer("Equip or trade")
    return engine


if __name__ == "__main__":
    for name in NAMES:
        save = sample_game(bookc.compile(FOLDER / f"{name}.book")).save()
        (FOLDER / f"{name}-table-save-v{table_saves.VERSION}.json").write_text(save, encoding="utf-8", newline="\n")

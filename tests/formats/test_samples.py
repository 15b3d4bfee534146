import json
import re
from itertools import product

import pytest

import bookc
from bookc import schemas
from tests.formats.samples import FOLDER, SOURCE, current_samples
from tests.support import ROOT


@pytest.mark.parametrize("save", sorted(FOLDER.glob("save-v*.json")), ids=lambda path: path.name)
@pytest.mark.parametrize("path", [SOURCE, *sorted(FOLDER.glob("book-v*.json"))], ids=lambda path: path.name)
def test_every_version_still_opens_and_plays_on(path, save):
    game = bookc.Game.resume(bookc.compile(path) if path == SOURCE else bookc.load(path), save.read_bytes())
    assert (game.notices, game.question.prompt, game.values["lit"]) == ((), "opposed wits 3", True)
    game.answer("pass")
    game.answer("me")
    assert game.ending.title == "Out"


@pytest.mark.parametrize(
    ("name", "question", "answers"),
    [
        ("comazone", "another victim", ("no", "Unlock", "reach press", "no", "defeat mangle")),
        ("mission", "shed", ("cleared", "task haul", "turn end", "no")),
    ],
)
def test_every_version_of_a_board_book_still_opens_and_is_won(name, question, answers):
    books = [bookc.compile(FOLDER / f"{name}.book"), *map(bookc.load, FOLDER.glob(f"{name}-book-v*.json"))]
    saves = [path.read_bytes() for path in FOLDER.glob(f"{name}-save-v*.json")]
    assert len(books) > 1 and saves
    for book, save in product(books, saves):
        game = bookc.Game.resume(book, save)
        assert (game.notices, game.question.id) == ((), question)
        for answer in answers:
            game.answer(answer)
        assert game.ending.result == "win"


@pytest.mark.parametrize("name", current_samples())
def test_the_current_version_has_a_sample_that_fits_its_schema(name):
    assert schemas.first_problem(name.split("-")[-2], json.loads((FOLDER / name).read_bytes())) is None


def test_the_sample_uses_every_op():
    schema = (ROOT / "schemas" / "book.schema.json").read_text(encoding="utf-8")
    used = re.findall(r'"op":"(\w+)"', "".join(current_samples().values()))
    assert set(used) == set(re.findall(r'"op": {\s*"const": "(\w+)"', schema))

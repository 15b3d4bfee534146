"""The engines know the vocabulary, and nothing of any book."""

import ast
import re

import pytest

from bookc.runtime.registry import GAMES, GROUPS
from bookc.runtime.vocabulary.declarations import CARDS
from bookc.runtime.vocabulary.kinds import Effect
from bookc.runtime.vocabulary.rows import ROWS
from tests.runtime.games.comanauts import (
    test_vocabulary_cards,
    test_vocabulary_effects,
    test_vocabulary_rolls,
    test_vocabulary_triggers,
)
from tests.runtime.games.comanauts.harness import seat
from tests.runtime.table.modules import EITHER_GAME
from tests.runtime.table.vocabulary import exercises, unexercised, unimplemented
from tests.support import ROOT

MODULES = [
    test_vocabulary_cards,
    test_vocabulary_effects,
    test_vocabulary_rolls,
    test_vocabulary_triggers,
    *EITHER_GAME,
]


@pytest.mark.parametrize("rules", GAMES)
def test_every_row_is_implemented(rules):
    assert unimplemented(rules) == []


def test_every_term_of_comanauts_is_exercised():
    assert unexercised("comanauts", MODULES) == []


def test_a_new_row_is_noticed(monkeypatch):
    row = Effect("dance", "dance")
    monkeypatch.setitem(ROWS, row.id, row)
    monkeypatch.setattr("tests.runtime.table.vocabulary.WRITTEN", (row,))
    assert unimplemented("comanauts") == ["effect dance"]
    assert unexercised("comanauts", MODULES) == ["effect dance", "effect dance on a card"]


def test_a_test_cant_claim_what_its_book_doesnt_spell():
    def test():
        seat(start="gain clarity")

    exercises("effect gain")(test)()
    with pytest.raises(AssertionError):
        exercises("effect gain on a card")(test)()


@pytest.mark.parametrize("rules", GAMES)
def test_no_shipped_card_is_named_in_the_engines(rules):
    books, game = ROOT / "books", GAMES[rules]
    text = "\n".join(path.read_text(encoding="utf-8") for path in books.glob(f"{rules}*/**/*.book"))
    words_of_the_rules = {*GROUPS, *game.supplies, *game.tokens, *game.statuses, *game.dials, *game.deeds}
    cards = set(re.findall(rf"^(?:{'|'.join(CARDS)}) (\w+)", text, re.MULTILINE)) - words_of_the_rules
    runtime = ROOT / "runtime"
    sources = [runtime / "session" / "engine.py", *runtime.glob("table/**/*.py"), *runtime.glob("games/*/*.py")]
    # A setting may name the card that the rules speak of, and a book can name another.
    sources = [path for path in sources if path.name != "spec.py"]
    texts = {
        (path.name, node.value)
        for path in sources
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    assert len(cards) > 50 and len(texts) > 500
    # A one-word id may be a plain word of a message, so it counts only as a whole string.
    named = [(file, text) for file, text in texts if cards & {text, *re.findall(r"\w+_\w+", text)}]
    assert named == []

"""Rules on the source's shape that import-linter can't state."""

import ast
import re
from collections import Counter

import pytest

from bookc.runtime.registry import GAMES, games_with, load
from bookc.runtime.vocabulary.rows import ROWS
from tests.support import ROOT

_FOLDERS = [ROOT / name for name in ("dsl", "compiler", "runtime", "src")]
SOURCES = [path for folder in _FOLDERS for path in folder.rglob("*") if path.suffix in (".py", ".mjs", ".css", ".typ")]
MODULES = [path for path in SOURCES if path.suffix == ".py"]
_LISTS_THE_STARTERS = ROOT / "src" / "bookc" / "cli" / "commands" / "books.py"


def test_no_folder_holds_more_than_twenty_modules():
    sizes = Counter(path.parent for path in MODULES)
    assert len(sizes) > 20 and {folder: size for folder, size in sizes.items() if size > 20} == {}


@pytest.mark.parametrize("name", GAMES)
def test_only_a_games_own_folders_hold_its_name_as_a_value(name):
    holders = {path for path in SOURCES if re.search(f"""["']{name}["']""", path.read_text(encoding="utf-8"))}
    assert {path for path in holders if name not in path.parts} == {_LISTS_THE_STARTERS}


def test_code_names_a_row_by_its_object():
    texts = (
        (path.name, node.value)
        for path in MODULES
        if "dsl" not in path.parts
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    )
    assert [(file, text) for file, text in texts if text in ROWS] == []


def test_some_game_has_each_row():
    assert [row for row in ROWS.values() if not games_with(row)] == []


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_part_of_a_game_is_its_own(game):
    parts = [game.compiler, game.table, game.bot, game.luck, game.panels, game.printed_book]
    assert all(load(part) is not None and f".{game.name}." in part for part in parts)


def test_only_one_module_marks_a_claim_as_refuted():
    """import-linter keeps the code that finds witnesses from importing it, but can't see an assignment."""
    marking = {
        path.name
        for path in MODULES
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute) and node.attr == "refuted" and isinstance(node.ctx, ast.Store)
    }
    assert marking == {"refutation.py"}

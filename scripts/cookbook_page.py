"""docs/cookbook.md, read off the books of books/mechanics and the standard rules."""

import re
import textwrap
from itertools import takewhile
from pathlib import Path

from bookc.compiler.board.named_rules.rules import standard_source

_INTRODUCTION = """\
Each recipe is the heart of a small book that you can play, as in
`bookc play books/mechanics/01_escort.book`. [Rules of your own](rules.md) says how the parts behave.
A recipe serves either game, unless it names that game's dice, cards or dials."""
_SECTIONS = {
    1: "Figures and things on the map",
    7: "Movement, sight and targets",
    14: "Dice and cards",
    19: "Items, decks and the campaign",
    24: "Writing less",
}
_RECIPE = re.compile(r"^# The recipe\n(.*?)^# The rest of the book$", re.MULTILINE | re.DOTALL)


def cookbook_page(root: Path) -> str:
    blocks = ["<!-- Generated from books/mechanics/ by `python -m scripts.generate`. -->", "# Cookbook", _INTRODUCTION]
    for path in sorted((root / "books" / "mechanics").glob("*.book")):
        text, number = path.read_text(encoding="utf-8"), int(path.name[:2])
        title, *about = (line[2:] for line in takewhile(lambda line: line.startswith("#"), text.split("\n")))
        (recipe,) = _RECIPE.findall(text)
        link = f"[The book](../{path.relative_to(root).as_posix()})."
        blocks += [f"## {_SECTIONS[number]}"] if number in _SECTIONS else []
        blocks += [
            f"### {number}. {title}",
            textwrap.fill(" ".join([*about, link]), 116, break_on_hyphens=False, break_long_words=False),
            _fenced(recipe),
        ]
    blocks += ["## The standard rules", "To change one, copy it into your book, where yours is used in its place."]
    return "\n\n".join([*blocks, _fenced(standard_source())]) + "\n"


def _fenced(source: str) -> str:
    return f"```book\n{source.strip()}\n```"

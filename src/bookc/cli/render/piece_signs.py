"""The short signs that stand for figures and tokens. None depends on colour."""

import re
from collections import Counter
from typing import Any, NamedTuple

from rich.text import Text

from bookc.cli.render.maps import SIGNS
from bookc.cli.render.screen import plain
from bookc.cli.render.terminal import printable
from bookc.runtime.text import spoken

View = dict[str, Any]
"""What `Engine.view` gives, or a part of it."""

_LAID_OUT_AS_TOKENS = ("search", "scavenge", "objective", "insight")
_COLORS = {
    "red": "red",
    "green": "green",
    "blue": "bright_blue",
    "yellow": "yellow",
    "purple": "magenta",
    "white": "bold",
    "black": "bright_black",
    "calamity": "bold red",
}
_DIE_OR_CARD = re.compile(rf"\b({'|'.join(_COLORS)})\b(?: -?\d+\b)?")


class PieceSign(NamedTuple):
    sign: str
    style: str
    meaning: str = ""
    """For the legend, if the sign needs one."""


def tinted(text: str, style: str = "") -> Text:
    """With each die or action card in its own colour."""
    shown = plain(text, style)
    for found in _DIE_OR_CARD.finditer(shown.plain):
        shown.stylize(_COLORS[found[1]], *found.span())
    return shown


def hero_mark(view: View, hero: View) -> PieceSign:
    style = "bold reverse cyan" if hero["serial"] == view["active"] else "bold cyan"
    return PieceSign(f"[{hero['serial'] + 1}]", style)


def foe_marks(view: View) -> dict[int, PieceSign]:
    """By serial. Each has its initial and its own number, unless that would make two alike."""
    signs = {foe["serial"]: f"{_initial(foe['name'])}{foe['number'] or ''}" for foe in view["foes"]}
    uses, marks = Counter(signs.values()), {}
    for place, foe in enumerate(view["foes"], 1):
        sign = signs[foe["serial"]] if uses[signs[foe["serial"]]] == 1 else str(place)
        marks[foe["serial"]] = PieceSign(f"<{sign}>", "bold red")
    return marks


def other_mark(other: View) -> PieceSign:
    return PieceSign(f"({_initial(other['name'])}{other['number'] or ''})", "bold green" if other["ally"] else "bold")


def _initial(name: str) -> str:
    return next((letter.upper() for letter in name.removeprefix("The ") if letter.isalpha()), "E")


def marks_by_space(view: View) -> dict[str, list[PieceSign]]:
    foes = foe_marks(view)
    placed = [
        *((hero["space"], hero_mark(view, hero)) for hero in view["heroes"]),
        *((foe["space"], foes[foe["serial"]]) for foe in view["foes"]),
        *((other["space"], other_mark(other)) for other in view["others"]),
        (view.get("child"), PieceSign("@", "bold magenta", "inner child")),
        *((token["space"], _token_mark(token)) for token in view["tokens"]),
        *(
            (space, PieceSign("T", "bold yellow", "group task"))
            for task in view["tasks"]
            for space in task["spaces"] or ()
        ),
    ]
    return {
        space["id"]: [
            *(mark for where, mark in placed if where == space["id"]),
            *(PieceSign(SIGNS[each], "yellow", each) for each in space["markers"] if each not in _LAID_OUT_AS_TOKENS),
        ]
        for space in view["map"]["spaces"]
    }


def _token_mark(token: View) -> PieceSign:
    kind, difficulty = token["card"], token["difficulty"]
    if kind in _LAID_OUT_AS_TOKENS:
        said = "" if difficulty is None else str(difficulty)
        return PieceSign(SIGNS[kind] + said, "bold yellow", f"{kind} {said}".strip())
    return PieceSign(f"+{printable(spoken(kind))}", "green")

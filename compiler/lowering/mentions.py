"""The record of what each name stands for, which lowering keeps only when an editor asks for it."""

import re
from typing import Literal, NamedTuple

from bookc.runtime.model import book as m
from bookc.runtime.model.lookup import without_pack

SymbolKind = Literal[
    "page", "entry", "variable", "value", "card", "space", "letter", "tag", "class", "task", "picked", "attribute",
    "pack", "travel", "rule", "builtin",
]  # fmt: skip
"""Each is named apart from the others. A `builtin` is anything that the game's rules bring."""


class Symbol(NamedTuple):
    """A thing that has a name. It says nothing of places, so what incremental.py keeps stays true as lines move."""

    kind: SymbolKind
    id: str
    """As in the compiled book. A state's value is `state=value`."""
    serial: int = 0
    """Tells apart the `pick`s that give one name."""

    @property
    def path(self) -> tuple[str, ...]:
        """Its name after those of its owners, as a `renamed` line writes it."""
        return tuple(re.split(r"[./=]", without_pack(self.id)))

    @property
    def owner_kind(self) -> Literal["page", "card", ""]:
        return "card" if "/" in self.id else "page" if "." in self.id else ""


class Mention(NamedTuple):
    """A name, where it is written."""

    at: m.Place
    text: str
    meanings: tuple[Symbol, ...]
    """None if it is unknown. Several only in a walkthrough's move, where it depends on the page that is then open."""
    declares: str = ""
    """For a declaration, what a writer would call the thing: `flag`, `enemy`, `entry`."""
    label: str = ""
    """The folded label that it stands in."""
    is_former: bool = False
    """It is the old name in a `renamed` line."""

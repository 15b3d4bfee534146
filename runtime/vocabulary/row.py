"""One row of the vocabulary."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Rules = Literal["comanauts", "aftermath"]
BOTH: tuple[Rules, ...] = ("comanauts", "aftermath")
COMANAUTS: tuple[Rules, ...] = ("comanauts",)
AFTERMATH: tuple[Rules, ...] = ("aftermath",)

Kind = Literal[
    "declaration",
    "property",
    "rule",
    "trigger",
    "event",
    "effect",
    "query",
    "value",
    "group",
    "filter",
    "force",
    "move",
]


@dataclass(frozen=True)
class Row:
    """A pattern is words, `a|b` choices, `[optional parts]` and `{slot:type}` blanks.

    A type is `number`, `value`, `condition`, `label`, `word`, `text`, a kind of row, a choice such as `main|side`
    (or `=toxic`, for one word), or the kind of name that must stand there. `type,` is a list with commas, and
    `type*` one without.
    """

    kind: Kind
    name: str
    pattern: str
    says: str = ""
    """The narrator's wording. A `[part]` is left out when one of its slots is."""
    meaning: str = ""
    """For the reference, where the wording doesn't say it all."""
    rules: tuple[Rules, ...] = BOTH
    owner: Literal["story", "table"] = "table"
    """The story's rows are tracked exactly by the interpreter and the proof. The table's are worded or asked."""
    on: tuple[str, ...] = ()
    """What a property or a standing rule may stand under."""
    opens: Literal["", "block", "card", "map", "page", "header", "test"] = ""
    many: bool = False
    """A property that may be given more than once."""
    usually: Literal["", "repeat", "visit", "page"] = ""
    """How often an event's trigger fires unless told. `page` is once a visit in Comanauts, once a game in Aftermath."""

    @property
    def id(self) -> str:
        return f"{self.kind} {self.name}"

    @cached_property
    def slots(self) -> dict[str, str]:
        return dict(re.findall(r"\{(\w+):([^}]+)\}", self.pattern))

    @cached_property
    def required(self) -> set[str]:
        pattern = self.pattern
        while (shorter := re.sub(r"\[[^\[\]]*\]", "", pattern)) != pattern:
            pattern = shorter
        return set(re.findall(r"\{(\w+):", pattern))

"""One row of the board's vocabulary. runtime/vocabulary/ has a subclass for each kind, and the rows themselves."""

import re
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from types import ModuleType
from typing import ClassVar, Literal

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
    "use",
    "outcome",
]
Opens = Literal["", "block", "card", "map", "page", "header", "test", "template", "use"]


@dataclass(frozen=True, eq=False, repr=False)
class Row:
    """A pattern is words, `a|b` choices, `[optional parts]` and `{slot:type}` blanks.

    A type is `number`, `value`, `condition`, `label`, `word`, `text`, `lexemes`, a kind of row, a choice such as
    `main|side` (or `=toxic`, for one word), or the kind of name that must stand there. `type,` is a list with commas,
    and `type*` one without.
    """

    kind: ClassVar[Kind]
    name: str
    pattern: str
    says: str = ""
    """The narrator's wording. A `[part]` is left out when one of its slots is."""
    meaning: str = ""
    """For the reference, where the wording doesn't say it all."""
    _: KW_ONLY
    asks: str = ""
    """The narrator's wording, when the story needs to be told the answer."""
    opt_in: bool = False
    """Only the games that list it have it."""
    owner: Literal["story", "table"] = "table"
    """The story's rows are tracked exactly by the interpreter and the proof. The table's are worded or asked."""
    on: tuple[str, ...] = ()
    """What a property or a standing rule may stand under."""
    opens: Opens = ""
    many: bool = False
    """A property that may be given more than once."""
    signed: bool = False
    """Its numbers may be negative."""
    takes_any_label: bool = False
    """Its labels may hold `{values}`."""

    @cached_property
    def id(self) -> str:
        """As compiled books and the syntax tree name it."""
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

    def __repr__(self) -> str:
        return f"<{self.id}>"


def rows_in(*modules: ModuleType) -> tuple[Row, ...]:
    """In the order in which they are defined."""
    return tuple(row for module in modules for row in vars(module).values() if isinstance(row, Row))

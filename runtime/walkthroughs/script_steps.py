"""A compiled walkthrough. It stands apart from script.py, which plays one, so that compiling loads no player."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from bookc.runtime.model import book as m

Unsaid = Mapping[object, str | int]
"""By the statement that asks."""


class ScriptedMove(NamedTuple):
    kind: Literal["choose", "action", "test", "roll", "riddle", "event", "table", "draw"]
    answer: str | int
    at: m.Place
    about: str = ""
    """The question that a `table` move answers."""


class Given(NamedTuple):
    condition: m.Condition
    at: m.Place


class Expect(NamedTuple):
    condition: m.Condition
    at: m.Place


class ExpectText(NamedTuple):
    text: str
    at: m.Place


class ExpectAt(NamedTuple):
    page: str
    at: m.Place


class ExpectEnd(NamedTuple):
    """Whatever is None may be anything."""

    result: m.Result | None
    title: str | None
    at: m.Place


class Decide(NamedTuple):
    """An answer by the full rules."""

    answer: str
    at: m.Place


class Chance(NamedTuple):
    outcomes: tuple[str, ...]
    at: m.Place


Step = Decide | Chance | ScriptedMove | Given | Expect | ExpectText | ExpectAt | ExpectEnd


class Walkthrough(NamedTuple):
    title: str
    steps: tuple[Step, ...]
    at: m.Place
    unsaid: Unsaid | None = None
    """The answers that it gives to questions for the table that its next step doesn't answer."""

    @property
    def by_the_rules(self) -> bool:
        """Then recorded_game.py plays it. The narrator passes over its decisions and outcomes."""
        return any(isinstance(step, Decide) for step in self.steps)

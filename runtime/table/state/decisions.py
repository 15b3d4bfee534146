"""How the rules talk to players: they tell what happens, and wait for decisions."""

from collections.abc import Generator
from typing import ClassVar, NamedTuple, TypeVar

from bookc.runtime.messages import labels
from bookc.runtime.model.records import record


class Option(NamedTuple):
    """One answer. Its label says it all to a person; the rest lets a frontend draw it, or a bot weigh it."""

    label: str
    verb: str = ""
    """What kind of thing it does, such as `move` or `equip`."""
    space: str | None = None
    piece: int | None = None
    """The serial of the figure, token or held card that it is about."""
    card: str | None = None
    pay: tuple[str, ...] = ()
    """The dice or cards that it spends."""
    attribute: str | None = None
    number: int | None = None
    """The difficulty of the test that it leads to; for dice or cards, what they add to the roll."""
    odds: float | None = None
    note: str = ""
    shown: str = ""
    """The label with its values, if it shows any. In an engine's `question`, the label is that already."""


class Decision(NamedTuple):
    """A question of the story's, or with the kind `decision` one of the rules'."""

    kind: str
    id: str
    prompt: str
    options: tuple[Option, ...]
    """A riddle takes any text and lists none."""
    seat: int | None = None
    """Whose it is; None if it is the whole party's."""
    about: Option | None = None
    """What is being decided on, such as the test that the dice are for."""

    @property
    def answers(self) -> tuple[str, ...]:
        return tuple([option.label for option in self.options])

    def as_shown(self) -> "Decision":
        shown = [option.shown for option in self.options]
        if not any(shown):
            return self
        pairs = zip(self.options, labels.distinct(self.answers, shown), strict=True)
        return self._replace(options=tuple([option._replace(label=label) for option, label in pairs]))


@record
class Played:
    """Something that the rules did. `text` says it all to a person."""

    type: ClassVar = "played"
    what: str
    text: str
    seat: int | None = None
    key: str = ""
    number: int = 0


T = TypeVar("T")
Play = Generator[Decision, str, T]
"""Rules code: it yields each decision, and is sent the answer's label."""

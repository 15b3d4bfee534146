"""What has been answered and read in one game."""

from typing import Any

from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.model.tree import AnyArm
from bookc.runtime.persistence.saves import SavedAnswer


class History:
    """Play only adds to flat lists, which are sorted out when someone asks.

    An object kept for each answer would wake the garbage collector, and it would then go over the whole book.
    """

    __slots__ = ("_answers", "_read", "noted", "told")

    def __init__(self) -> None:
        self.noted: list[Any] = []
        """Four fields for each answer that isn't yet in `answers`: the arguments of `_answered`."""
        self.told: list[e.Event] = []
        """The events that `read` hasn't yet taken in."""
        self._answers: list[SavedAnswer] = []
        self._read: set[str] = set()

    @property
    def answers(self) -> list[SavedAnswer]:
        fields = iter(self.noted)
        self._answers += map(_answered, fields, fields, fields, fields)
        self.noted.clear()
        return self._answers

    @property
    def read(self) -> frozenset[str]:
        self._read.update(event.entry for event in self.told if isinstance(event, e.EntryBegun))
        self.told.clear()
        return frozenset(self._read)


def _answered(question: e.Question, answer: str | int, arm: AnyArm | None, chance: int) -> SavedAnswer:
    kind = "event" if isinstance(arm, m.Offer) and arm.reports else question.kind
    return SavedAnswer(kind, question.id, answer, _arm_name(arm), chance)


def _arm_name(arm: AnyArm | None) -> str:
    """Tells arms apart where the answer alone doesn't, so that a save notices when it leads to another."""
    if isinstance(arm, m.Totals):
        return f"{arm.low}..{arm.high}"
    return "right" if isinstance(arm, m.Answer) else ""

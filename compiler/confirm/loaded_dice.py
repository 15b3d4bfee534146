"""Loaded dice. Whatever they show, honest ones could have shown it too."""

import random
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(slots=True)
class Wishes:
    attribute: str | None = None
    """That the next test or task will call for."""
    trouble: str = ""
    """The event that a draw should bring about: `threat`, `calamity` or `inner child`."""
    failing: bool = False


class Luck:
    """A game's subclass adds what it wishes of its own draws."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance

    def loaded(self, what: str, outcomes: Sequence[str], wishes: Wishes) -> int | None:
        """The index of the outcome to have, or None if any will do."""
        if what in ("own roll", "opposing roll"):
            return self.face(outcomes, high=(what == "opposing roll") == wishes.failing)
        return None

    def is_for(self, die_or_card: str, attribute: str | None) -> bool:
        return False

    def face(self, faces: Sequence[str], high: bool) -> int:
        return self.best([int(face) * (1 if high else -1) for face in faces])

    def best(self, scores: Sequence[float]) -> int:
        best = max(scores)
        return self._chance.choice([index for index, score in enumerate(scores) if score == best])

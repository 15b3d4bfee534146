"""Loaded dice. Whatever they show, honest ones could have shown it too."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from bookc.runtime.games.aftermath import pieces as cards
from bookc.runtime.games.comanauts import pieces as dice

_TOP_FIRST = (dice.CRITICAL, dice.STABLE)
"""With the Critical signs on top, their triggers can be met."""


@dataclass(slots=True)
class Wishes:
    attribute: str | None = None
    """That the next test or task will call for."""
    trouble: str = ""
    """The event that a draw should bring about: `threat`, `calamity` or `inner child`."""
    failing: bool = False


def loaded(what: str, outcomes: Sequence[str], wishes: Wishes, chance: random.Random) -> int | None:
    """The index of the outcome to have, or None if any will do."""
    if what == "die":
        return _best([_die(die, wishes) for die in outcomes], chance)
    if what == "card":
        return _best([_card(card, wishes) for card in outcomes], chance)
    if what == "sign":
        return next((outcomes.index(sign) for sign in _TOP_FIRST if sign in outcomes), None)
    high = {"own roll": not wishes.failing, "opposing roll": wishes.failing, "calamity": wishes.trouble == "calamity"}
    if what in high:
        return _best([int(face) * (1 if high[what] else -1) for face in outcomes], chance)
    return None


def is_for(die_or_card: str, attribute: str | None) -> bool:
    return die_or_card == dice.PURPLE or cards.color(die_or_card) == (dice.COLOR_OF | cards.COLOR_OF).get(
        attribute or ""
    )


def _best(scores: Sequence[float], chance: random.Random) -> int:
    best = max(scores)
    return chance.choice([index for index, score in enumerate(scores) if score == best])


def _die(die: str, wishes: Wishes) -> float:
    if die == {"threat": dice.THREAT, "inner child": dice.CHILD}.get(wishes.trouble):
        return 5
    if die in dice.ATTRIBUTE_OF:
        return 4 if die == dice.PURPLE or dice.ATTRIBUTE_OF[die] == wishes.attribute else 3
    return {dice.WHITE: 2, dice.SUSPICIOUS: 1, dice.THREAT: 0}.get(die, -1)


def _card(card: str, wishes: Wishes) -> float:
    color = cards.color(card)
    if color in (cards.BLACK, cards.CALAMITY):
        return 200 if color == {"threat": cards.BLACK, "calamity": cards.CALAMITY}.get(wishes.trouble) else -200
    return cards.value(card) + 2.5 * (color == cards.COLOR_OF.get(wishes.attribute or ""))

"""What the search for games wishes of the dice bag and the vital signs."""

from collections.abc import Sequence

from bookc.compiler.confirm.loaded_dice import Luck, Wishes
from bookc.runtime.games.comanauts import pieces as dice

_TOP_FIRST = (dice.CRITICAL, dice.STABLE)
"""With the Critical signs on top, their triggers can be met."""


class ComanautsLuck(Luck):
    def loaded(self, what: str, outcomes: Sequence[str], wishes: Wishes) -> int | None:
        if what == "die":
            return self.best([_die(die, wishes) for die in outcomes])
        if what == "sign":
            return next((outcomes.index(sign) for sign in _TOP_FIRST if sign in outcomes), None)
        return super().loaded(what, outcomes, wishes)

    def is_for(self, die_or_card: str, attribute: str | None) -> bool:
        return die_or_card in (dice.PURPLE, dice.COLOR_OF.get(attribute or ""))


def _die(die: str, wishes: Wishes) -> float:
    if die == {"threat": dice.THREAT, "inner child": dice.CHILD}.get(wishes.trouble):
        return 5
    if die in dice.ATTRIBUTE_OF:
        return 4 if die == dice.PURPLE or dice.ATTRIBUTE_OF[die] == wishes.attribute else 3
    return {dice.WHITE: 2, dice.SUSPICIOUS: 1, dice.THREAT: 0}.get(die, -1)

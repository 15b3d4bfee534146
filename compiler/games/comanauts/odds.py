"""What the dice of Comanauts can reach, and how often."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from math import comb

from bookc.compiler.board.analysis.best_figure import MOST_IN_HAND, BestFigure

_COLORS_OF_DICE = 5
_OTHER_DICE = ("clarity_dice", "threat_dice", "suspicious_dice")


class BestAvatar(BestFigure):
    def total(self, attribute: str, roll: str = "", opposed: bool = False) -> int:
        return self._dice(attribute) + self.bonus(roll)

    def chance(self, attribute: str, needed: int, opposed: bool) -> Fraction:
        drawn = self.draft.setting("dice_drawn") + self.bonus("dice") + self.extra_draws
        return Fraction(1) if drawn > MOST_IN_HAND else _with_dice(self, drawn, attribute, needed)

    def _dice(self, attribute: str) -> int:
        """Sixes on dice of the color and on purple ones: those drawn, and one that was stored."""
        faces = [6 + self.bonus(attribute), 6 + self.bonus("purple")] * self.draft.setting("attribute_dice")
        held = len(faces) if self.draws_more else self.draft.setting("dice_drawn") + 1 + self.bonus("dice")
        return sum(sorted(faces, reverse=True)[:held])


def _with_dice(best: BestFigure, drawn: int, attribute: str, needed: int) -> Fraction:
    draft, bonus = best.draft, max(best.bonus(attribute), best.bonus("purple"))
    each = draft.setting("attribute_dice")
    # The last is the inner child's.
    usable, bag = 2 * each, _COLORS_OF_DICE * each + sum(map(draft.setting, _OTHER_DICE)) + 1
    drawn, chance = min(drawn, bag), Fraction(0)
    for count in range(min(drawn, usable) + 1):
        in_hand = Fraction(comb(usable, count) * comb(bag - usable, drawn - count), comb(bag, drawn))
        dice = count + 1
        ways = sum(ways for total, ways in _rerolled_totals(dice).items() if total + dice * bonus >= needed)
        chance += in_hand * Fraction(ways, 36**dice)
    return chance


@lru_cache(maxsize=MOST_IN_HAND + 2)
def _rerolled_totals(dice: int) -> Counter[int]:
    """Each die is the better of two throws, which shows a face in 2 * face - 1 ways of 36."""
    totals = Counter[int]({} if dice else {0: 1})
    for total, ways in _rerolled_totals(dice - 1).items() if dice else ():
        for face in range(1, 7):
            totals[total + face] += ways * (2 * face - 1)
    return totals

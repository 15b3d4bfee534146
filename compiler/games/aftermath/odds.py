"""What the cards and dice of Aftermath can reach, and how often."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import comb

from bookc.compiler.board.analysis.best_figure import MOST_IN_HAND, BestFigure
from bookc.compiler.board.analysis.survey import Survey
from bookc.compiler.board.draft import Draft
from bookc.dsl.diagnostic import Code, Diagnostic
from bookc.runtime import vocabulary as v

_OTHER_PLAYABLE_COLORS = 4
_MOST_TOTALS = 2000


class BestCharacter(BestFigure):
    def total(self, attribute: str, roll: str = "", opposed: bool = False) -> int:
        die = _numbers_of(self.draft, "resolution_die")
        return self._cards() + self.bonus(attribute) + self.bonus(roll) + max(die) - (min(die) if opposed else 0)

    def chance(self, attribute: str, needed: int, opposed: bool) -> Fraction:
        drawn = self.draft.setting("hand_size") + self.bonus("cards") + self.extra_draws
        if drawn > MOST_IN_HAND:
            return Fraction(1)
        return _with_cards(self, max(3, drawn), needed - self.bonus(attribute), opposed)

    def help_with_a_removal(self) -> int:
        """One from each companion."""
        return self.draft.game.players[-1] - 1

    def _cards(self) -> int:
        """An opening card, and the highest that share its color or its value."""
        values = _numbers_of(self.draft, "card_values")
        # Encouragement can bring even a smaller hand to three.
        held = None if self.draws_more else max(3, self.draft.setting("hand_size") + self.bonus("cards"))
        hands = ([*values, *[first] * values.count(first) * _OTHER_PLAYABLE_COLORS] for first in values)
        return max(sum(sorted(hand, reverse=True)[:held]) for hand in hands)


def _with_cards(best: BestFigure, drawn: int, needed: int, opposed: bool) -> Fraction:
    """Adds up the chances with each opening card, though one hand may hold several."""
    draft = best.draft
    values, die = _numbers_of(draft, "card_values"), _numbers_of(draft, "resolution_die")
    if len(values) > MOST_IN_HAND or drawn * (max(values) - min(values)) > _MOST_TOTALS:
        return Fraction(1)
    # One more suit is the threat cards'.
    deck = (_OTHER_PLAYABLE_COLORS + 2) * len(values) + draft.setting("calamity_cards")
    swings = [white - black for white in die for black in (die if opposed else (0,))]
    chance = Fraction(0)
    for first in set(values):
        playable = (*values, *[first] * values.count(first) * _OTHER_PLAYABLE_COLORS)
        for total, share in _totals_in_hand(playable, deck, min(drawn, deck)).items():
            # The opening card is of the test's color, or white.
            chance += 2 * share * Fraction(sum(total + swing >= needed for swing in swings), len(swings))
    return chance


@lru_cache(maxsize=32)
def _totals_in_hand(playable: tuple[int, ...], deck: int, drawn: int) -> dict[int, Fraction]:
    """The chance of each sum of the playable cards among those drawn."""
    ways = Counter({(0, 0): 1})
    for value in playable:
        ways.update({(count + 1, total + max(0, value)): n for (count, total), n in ways.items() if count < drawn})
    totals: dict[int, Fraction] = defaultdict(Fraction)
    for (count, total), n in ways.items():
        totals[total] += Fraction(n * comb(deck - len(playable), drawn - count), comb(deck, drawn))
    return totals


def _numbers_of(draft: Draft, setting: str) -> tuple[int, ...]:
    numbers = draft.settings[setting]
    assert isinstance(numbers, tuple)
    return numbers


IMPOSSIBLE_CALAMITY = Code(
    "impossible-calamity",
    "warning",
    meaning="""
        A calamity strikes when its card is drawn and the black die plus the time dial comes to its number. This
        number is higher than they can ever come to, or the deck has no calamity card.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        page hall
          map
            | a
            space a floor: start
          entry start
          on calamity 40: end loss
          on threat: end loss
    """,
    fix="Lower the number. One near the mission's allowance strikes when the party is running late.",
)


def impossible_calamities(survey: Survey) -> Iterator[Diagnostic]:
    draft = survey.draft
    for event in survey.phrases(v.events.CALAMITY):
        rises = "time" in (draft.settings[name] for name in ("nest_dial", "defeat_dial", "communicate_dial"))
        rises = rises or bool(survey.phrases(v.properties.FAST_TRAVEL))
        rises = rises or any(verb != "lower" for verb, _ in survey.changes("time"))
        latest = draft.setting("dial_top" if rises else "starting_time")
        highest = latest + max(_numbers_of(draft, "resolution_die"))
        if not draft.setting("calamity_cards"):
            message = "this calamity can never strike: the deck has no calamity card"
            yield IMPOSSIBLE_CALAMITY.at(event.at, message, help="Raise the setting `calamity_cards`.")
        elif (event.number("number") or 0) > highest:
            message = f"this calamity can never strike: the black die and time come to {highest} at most"
            yield IMPOSSIBLE_CALAMITY.at(event.at, message, help=IMPOSSIBLE_CALAMITY.fix)

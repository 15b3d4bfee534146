"""The best that one figure could do at a test, with every bonus in the book at once."""

from abc import ABC, abstractmethod
from fractions import Fraction

from bookc.compiler.board.analysis.bounds import bounds
from bookc.compiler.board.analysis.survey import Survey, amount_of, phrases_in
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m

MOST_IN_HAND = 12
"""With more, any test is taken to be sure, as counting the hands would be slow."""


class BestFigure(ABC):
    """Errs high, so that whatever is above it is surely out of reach."""

    def __init__(self, survey: Survey) -> None:
        self.draft = survey.draft
        heroes = [
            phrases_in(survey.under[card], v.standing_rules.BONUS) for card in self.draft.of_kind("avatar", "character")
        ]
        self._personal = [[bonus for bonus in bonuses if not bonus.get("for")] for bonuses in heroes]
        personal = {bonus for bonuses in self._personal for bonus in bonuses}
        self._shared = [bonus for bonus in survey.phrases(v.standing_rules.BONUS) if bonus not in personal]
        draws = [gain for gain in survey.phrases(*v.effects.GAINING) if gain.name("thing") in ("dice", "cards")]
        self.draws_more = bool(draws)
        self.extra_draws = sum(max(0, bounds(self.draft, amount_of(gain))[1]) for gain in draws)
        defenses = (bounds(self.draft, amount_of(bonus))[0] for bonus in self._shared if bonus.name("to") == "defense")
        boosts = (*v.rolls.ALTERATIONS, v.properties.PLAYS_AS)
        self.is_unbounded = not self.draft.rows_used.isdisjoint(set(boosts) - {v.rolls.FAIL})
        """The book alters rolls, so that nothing is surely out of reach."""
        self.weakening = -sum(amount for amount in defenses if amount < 0)

    def bonus(self, to: str) -> int:
        def added(bonuses: list[m.Phrase]) -> int:
            return sum(max(0, bounds(self.draft, amount_of(bonus))[1]) for bonus in bonuses if bonus.name("to") == to)

        return added(self._shared) + max(map(added, self._personal), default=0)

    @abstractmethod
    def total(self, attribute: str, roll: str = "", opposed: bool = False) -> int: ...

    @abstractmethod
    def chance(self, attribute: str, needed: int, opposed: bool) -> Fraction:
        """Of passing with a fresh hand, where `total` can."""

    def help_with_a_removal(self) -> int:
        return 0

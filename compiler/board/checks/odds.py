"""Numbers that no dice or cards can reach."""

from collections.abc import Iterator

from bookc.compiler.board.analysis.bounds import bounds
from bookc.compiler.board.analysis.survey import GAINING, Survey, amount_of, only, phrases_in
from bookc.compiler.board.draft import Draft
from bookc.dsl.diagnostic import Code, Diagnostic
from bookc.runtime.model import book as m
from bookc.runtime.text import bare

IMPOSSIBLE_TEST = Code(
    "impossible-test",
    "warning",
    meaning="""
        The difficulty is above the best total there can be: the best dice or cards that one player can hold, with the
        best avatar's or character's bonus, and every other bonus in the book at once. Removal tests, communicate
        values and defenses are tests too. The proof takes it that any test can be passed, so it won't find this.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        page hall
          entry start
            test strength 18
              pass: end win
              fail: end loss
    """,
    fix="Lower the difficulty, or make it a group `task`, to which everyone adds.",
)
OTHER_PLAYABLE_COLORS = 4


def impossible_tests(survey: Survey) -> Iterator[Diagnostic]:
    draft, best, aftermath = survey.draft, BestFigure(survey), survey.draft.rules == "aftermath"

    def beyond(at: m.Place, what: str, needed: int, total: int, help: str) -> Iterator[Diagnostic]:
        if needed > total:
            message = f"nobody can {what}: it takes {needed}, and the best possible total is {total}"
            yield IMPOSSIBLE_TEST.at(at, message, help=help)

    for test in only(m.Test, survey.everything):
        needed, total = bounds(draft, test.difficulty)[0], best.total(test.attribute, opposed=test.opposed)
        yield from beyond(test.at, "pass this test", needed, total, IMPOSSIBLE_TEST.fix)
    for card in draft.cards.values():
        name, help = bare(card.id), "Lower the number."
        if removal := card.its("removal"):
            companions = draft.game.players[-1] - 1 if aftermath else 0
            total = best.total(removal.name("attribute"), "recover") + companions
            yield from beyond(removal.at, f"shake off `{name}`", removal.number("difficulty") or 0, total, help)
        if talk := card.its("communicate"):
            total = best.total("instinct", "communicate", opposed=True)
            yield from beyond(talk.at, f"communicate with `{name}`", talk.number("difficulty") or 0, total, help)
        if defense := card.its("defense"):
            total = max(best.total("strength", "melee", opposed=True), best.total("agility", "ranged", opposed=True))
            needed = (defense.number("defense") or 0) - best.weakening
            yield from beyond(defense.at, f"beat the defense of `{name}`", needed, total, help)


class BestFigure:
    """Errs high, so that whatever is above it is surely out of reach."""

    def __init__(self, survey: Survey) -> None:
        self.draft = survey.draft
        heroes = [phrases_in(survey.under[card], "rule bonus") for card in self.draft.of_kind("avatar", "character")]
        self._personal = [[bonus for bonus in bonuses if not bonus.get("for")] for bonuses in heroes]
        personal = {bonus for bonuses in self._personal for bonus in bonuses}
        self._shared = [bonus for bonus in survey.phrases("rule bonus") if bonus not in personal]
        draws = [gain for gain in survey.phrases(*GAINING) if gain.name("thing") in ("dice", "cards")]
        self._draws_more = bool(draws)
        self.extra_draws = sum(max(0, bounds(self.draft, amount_of(gain))[1]) for gain in draws)
        defenses = (bonus.number("amount") or 0 for bonus in self._shared if bonus.name("to") == "defense")
        self.weakening = -sum(amount for amount in defenses if amount < 0)

    def bonus(self, to: str) -> int:
        def added(bonuses: list[m.Phrase]) -> int:
            return sum(max(0, bonus.number("amount") or 0) for bonus in bonuses if bonus.name("to") == to)

        return added(self._shared) + max(map(added, self._personal), default=0)

    def total(self, attribute: str, roll: str = "", opposed: bool = False) -> int:
        if self.draft.rules == "comanauts":
            return self._dice(attribute) + self.bonus(roll)
        die = numbers_of(self.draft, "resolution_die")
        return self._cards() + self.bonus(attribute) + self.bonus(roll) + max(die) - (min(die) if opposed else 0)

    def _dice(self, attribute: str) -> int:
        """Sixes on dice of the color and on purple ones: those drawn, and one that was stored."""
        faces = [6 + self.bonus(attribute), 6 + self.bonus("purple")] * self.draft.setting("attribute_dice")
        held = len(faces) if self._draws_more else self.draft.setting("dice_drawn") + 1 + self.bonus("dice")
        return sum(sorted(faces, reverse=True)[:held])

    def _cards(self) -> int:
        """An opening card, and the highest that share its color or its value."""
        values = numbers_of(self.draft, "card_values")
        # Encouragement can bring even a smaller hand to three.
        held = None if self._draws_more else max(3, self.draft.setting("hand_size") + self.bonus("cards"))
        hands = ([*values, *[first] * values.count(first) * OTHER_PLAYABLE_COLORS] for first in values)
        return max(sum(sorted(hand, reverse=True)[:held]) for hand in hands)


def numbers_of(draft: Draft, setting: str) -> tuple[int, ...]:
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
    for event in survey.phrases("event calamity"):
        rises = "time" in (draft.settings[name] for name in ("nest_dial", "defeat_dial", "communicate_dial"))
        rises = rises or bool(survey.phrases("property fast travel"))
        rises = rises or any(verb != "lower" for verb, _ in survey.changes("time"))
        latest = draft.setting("dial_top" if rises else "starting_time")
        highest = latest + max(numbers_of(draft, "resolution_die"))
        if not draft.setting("calamity_cards"):
            message = "this calamity can never strike: the deck has no calamity card"
            yield IMPOSSIBLE_CALAMITY.at(event.at, message, help="Raise the setting `calamity_cards`.")
        elif (event.number("number") or 0) > highest:
            message = f"this calamity can never strike: the black die and time come to {highest} at most"
            yield IMPOSSIBLE_CALAMITY.at(event.at, message, help=IMPOSSIBLE_CALAMITY.fix)

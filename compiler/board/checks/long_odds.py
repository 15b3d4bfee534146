"""Rolls and tests that almost never succeed, where play can't go on without them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import comb

from bookc.compiler.board.analysis.bounds import bounds
from bookc.compiler.board.analysis.reachability import Milestone, Outcome, Reachability, falling
from bookc.compiler.board.analysis.survey import Survey, only
from bookc.compiler.board.checks.odds import OTHER_PLAYABLE_COLORS, BestFigure, numbers_of
from bookc.dsl.diagnostic import Code, Diagnostic, label
from bookc.runtime.model import book as m

LONG_ODDS = Code(
    "long-odds",
    "warning",
    meaning="""
        This roll or test succeeds less than once in 1,000 tries, and without it the party can't win, meet a demon,
        leave a comazone or complete a mission. A test is taken with a fresh hand and every bonus in the book; in
        Comanauts, also with a stored die and a reroll of each die. The proof takes it that any total can be rolled,
        so it won't find this.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        page hall
          entry start
          on action "Try the lock" repeat
            roll 4d6
              24: end win
              4..23: > It holds.
    """,
    fix="Make it likelier, or give the party another way onward.",
)
_RARE = Fraction(1, 1000)
_COLORS_OF_DICE = 5
_OTHER_DICE = ("clarity_dice", "threat_dice", "suspicious_dice")
_MOST_IN_HAND = 12
"""With more, no test is taken to be long odds, as counting the hands would be slow."""
_MOST_TOTALS = 2000


def long_odds(survey: Survey) -> Iterator[Diagnostic]:
    rare = dict(_rare_outcomes(survey))
    if not rare:
        return
    play = Reachability(survey, {outcome for outcomes in rare.values() for outcome in outcomes})
    pending: list[m.Roll | m.Test] = [throw for throw in rare if throw in play.known]
    for throw in pending:
        ways: dict[Milestone, list[Outcome]] = defaultdict(list)
        for outcome in rare[throw]:
            for goal in only(Milestone, play.would_follow(falling(outcome))):
                ways[goal].append(outcome)
        chance, needed = min(
            ((sum((rare[throw][each] for each in way), Fraction()), way) for way in ways.values()),
            key=lambda pair: pair[0],
            default=(Fraction(1), []),
        )
        # What has no chance at all is an `impossible-test`.
        if 0 < chance < _RARE:
            yield _report(throw, chance, needed)
        onward = play.assume(*map(falling, rare[throw]))
        pending += [fact for fact in onward if isinstance(fact, m.Roll | m.Test) and fact in rare]


def _report(throw: m.Roll | m.Test, chance: Fraction, needed: list[Outcome]) -> Diagnostic:
    tries = round(1 / chance)
    often = f"once in {tries:,} tries" if tries <= 10**9 else "once in over a billion tries"
    if isinstance(throw, m.Roll):
        message = f"the only way onward needs this roll, which succeeds {often}"
    else:
        message = f"the only way onward needs this test, which the best-equipped figure passes at most {often}"
    related = tuple(label(each.at, "this must come up") for each in needed[:3] if isinstance(each, m.Totals))
    return LONG_ODDS.at(throw.at, message, related=related, help=LONG_ODDS.fix)


def _rare_outcomes(survey: Survey) -> Iterator[tuple[m.Roll | m.Test, dict[Outcome, Fraction]]]:
    for roll in only(m.Roll, survey.everything):
        chances = ((arm, chance_of_totals(roll.dice, roll.sides, arm.low, arm.high)) for arm in roll.arms)
        rare: dict[Outcome, Fraction] = {arm: chance for arm, chance in chances if chance < _RARE}
        if rare:
            yield roll, rare
    best, known = BestFigure(survey), dict[object, Fraction]()
    for test in only(m.Test, survey.everything):
        key = test.attribute, bounds(survey.draft, test.difficulty)[0], test.opposed
        if key not in known:
            known[key] = _chance_of_passing(best, *key)
        if known[key] < _RARE:
            yield test, {test.passed or test: known[key]}


def chance_of_totals(dice: int, sides: int, low: int, high: int) -> Fraction:
    def ways_up_to(total: int) -> int:
        """By inclusion and exclusion over the dice that would have to go past their top face."""
        over = range((total - dice) // sides + 1)
        return sum((-1) ** count * comb(dice, count) * comb(total - count * sides, dice) for count in over)

    return Fraction(ways_up_to(high) - ways_up_to(low - 1), sides**dice)


def _chance_of_passing(best: BestFigure, attribute: str, needed: int, opposed: bool) -> Fraction:
    """It errs high."""
    draft = best.draft
    if needed > best.total(attribute, opposed=opposed):
        return Fraction(0)
    size, more = ("dice_drawn", "dice") if draft.rules == "comanauts" else ("hand_size", "cards")
    drawn = draft.setting(size) + best.bonus(more) + best.extra_draws
    if drawn > _MOST_IN_HAND:
        return Fraction(1)
    if draft.rules == "comanauts":
        return _with_dice(best, drawn, attribute, needed)
    return _with_cards(best, max(3, drawn), needed - best.bonus(attribute), opposed)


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


@lru_cache(maxsize=_MOST_IN_HAND + 2)
def _rerolled_totals(dice: int) -> Counter[int]:
    """Each die is the better of two throws, which shows a face in 2 * face - 1 ways of 36."""
    totals = Counter[int]({} if dice else {0: 1})
    for total, ways in _rerolled_totals(dice - 1).items() if dice else ():
        for face in range(1, 7):
            totals[total + face] += ways * (2 * face - 1)
    return totals


def _with_cards(best: BestFigure, drawn: int, needed: int, opposed: bool) -> Fraction:
    """Adds up the chances with each opening card, though one hand may hold several."""
    draft = best.draft
    values, die = numbers_of(draft, "card_values"), numbers_of(draft, "resolution_die")
    if len(values) > _MOST_IN_HAND or drawn * (max(values) - min(values)) > _MOST_TOTALS:
        return Fraction(1)
    # One more suit is the threat cards'.
    deck = (OTHER_PLAYABLE_COLORS + 2) * len(values) + draft.setting("calamity_cards")
    swings = [white - black for white in die for black in (die if opposed else (0,))]
    chance = Fraction(0)
    for first in set(values):
        playable = (*values, *[first] * values.count(first) * OTHER_PLAYABLE_COLORS)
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

"""Rolls and tests that almost never succeed, where play can't go on without them."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from math import comb

from bookc.compiler.board.analysis.best_figure import BestFigure
from bookc.compiler.board.analysis.bounds import bounds
from bookc.compiler.board.analysis.reachability import Milestone, Outcome, Reachability, falling
from bookc.compiler.board.analysis.survey import Survey, only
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


def long_odds(survey: Survey, best: BestFigure) -> Iterator[Diagnostic]:
    rare = dict(_rare_outcomes(survey, best))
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


def _rare_outcomes(survey: Survey, best: BestFigure) -> Iterator[tuple[m.Roll | m.Test, dict[Outcome, Fraction]]]:
    for roll in only(m.Roll, survey.everything):
        chances = ((arm, chance_of_totals(roll.dice, roll.sides, arm.low, arm.high)) for arm in roll.arms)
        rare: dict[Outcome, Fraction] = {arm: chance for arm, chance in chances if chance < _RARE}
        if rare:
            yield roll, rare
    known = dict[object, Fraction]()
    for test in () if best.is_unbounded else only(m.Test, survey.everything):
        needed = bounds(survey.draft, test.difficulty)[0]
        if (key := (test.attribute, needed, test.opposed)) not in known:
            is_possible = needed <= best.total(test.attribute, opposed=test.opposed)
            known[key] = best.chance(*key) if is_possible else Fraction(0)
        if known[key] < _RARE:
            yield test, {test.passed or test: known[key]}


def chance_of_totals(dice: int, sides: int, low: int, high: int) -> Fraction:
    def ways_up_to(total: int) -> int:
        """By inclusion and exclusion over the dice that would have to go past their top face."""
        over = range((total - dice) // sides + 1)
        return sum((-1) ** count * comb(dice, count) * comb(total - count * sides, dice) for count in over)

    return Fraction(ways_up_to(high) - ways_up_to(low - 1), sides**dice)

"""The steps that every test goes through, whatever it is rolled with: its events, and limits on what is spent."""

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.table.state import modifiers
from bookc.runtime.table.state.attempts import Attempt
from bookc.runtime.table.state.context import Happening, SkillTest
from bookc.runtime.table.state.decisions import Play
from bookc.runtime.table.state.occurrences import Due
from bookc.runtime.table.state.pieces import Foe, Hero
from bookc.runtime.table.state.table import AnyTable

_COMPARED = {"worth": operator.eq, "over": operator.gt, "under": operator.lt}


@contextmanager
def under_way(table: AnyTable, attempt: Attempt) -> Iterator[None]:
    """For standing rules to ask about. A trigger may call for another test inside it."""
    outer, table.attempt = table.attempt, attempt
    try:
        yield
    finally:
        table.attempt = outer


def of_test(table: AnyTable, hero: Hero, test: SkillTest) -> Attempt:
    purpose = "recover" if test.key.startswith("removal ") else test.roll
    attempt, cause = Attempt(hero, purpose, test.attribute, test.difficulty), test.cause
    if cause:
        cause.attempt = attempt
        attempt.opponent = next((piece for piece in (*cause.whom, *cause.by) if piece is not hero), None)
    if purpose in ("melee", "ranged") and isinstance(foe := attempt.opponent, Foe):
        # A bonus to its defense may depend on how it is attacked.
        attempt.difficulty -= modifiers.bonus(table, foe, "defense")
        with under_way(table, attempt):
            attempt.difficulty += modifiers.bonus(table, foe, "defense")
    return attempt


def begin(table: AnyTable, attempt: Attempt) -> Play[bool]:
    """Whether it is still to be rolled for, once the `before` triggers have run."""
    if "before test" in table.index.ruled:
        was_up = not attempt.hero.down
        yield from table.allowed(_happening(v.events.TEST.name, attempt))
        if was_up and attempt.hero.down:
            attempt.verdict = bool(attempt.verdict)
    return attempt.verdict is None


def thrown(table: AnyTable, attempt: Attempt, event: str = v.events.ROLL.name) -> Play[None]:
    if event in table.index.ruled:
        yield from table.allowed(_happening(event, attempt))


def finish(table: AnyTable, attempt: Attempt) -> bool:
    """Whether it was passed. A test that an `on test` trigger calls for sets off no other, or they would never end."""
    if v.events.TEST.name in table.index.ruled and not table.is_hearing_a_test:
        waiting = len(table.due)
        table.happen(_happening(v.events.TEST.name, attempt))
        for place in range(waiting, len(table.due)):
            table.due[place] = partial(_hear, table, table.due[place])
    return attempt.passed


def _hear(table: AnyTable, trigger: Due) -> Play[None]:
    was_hearing, table.is_hearing_a_test = table.is_hearing_a_test, True
    try:
        yield from trigger()
    finally:
        table.is_hearing_a_test = was_hearing


def _happening(event: str, attempt: Attempt) -> Happening:
    hero = attempt.hero
    return Happening(event, (hero,), (hero,), hero.space, attempt=attempt)


def is_limited(table: AnyTable) -> bool:
    return v.standing_rules.LIMIT.name in table.index.ruled


def permitted(table: AnyTable, attempt: Attempt) -> Callable[[Sequence[str]], bool]:
    """Says whether some dice or cards may be spent together. A card is its color and value, as in `red 2`."""
    if not is_limited(table):
        return _anything
    with under_way(table, attempt):
        limits = modifiers.limits(table, attempt.hero)
    return lambda spent: all(
        sum(_is_covered(each, rule) for each in spent) <= (rule.number("most") or 0) for rule in limits
    )


def _anything(spent: Sequence[str]) -> bool:
    return True


def _is_covered(spent: str, limit: m.Phrase) -> bool:
    color, *rest = spent.split()
    if limit.name("color") not in ("", color):
        return False
    compare = _COMPARED.get(limit.name("compared"))
    return compare is None or (bool(rest) and compare(int(rest[0]), limit.number("worth") or 0))


def worded(test: SkillTest, attempt: Attempt) -> str:
    """What is rolled, and what it must reach."""
    against = "against defense " * (test.roll in ("melee", "ranged"))
    return f"{test.attribute or 'any attribute'} {against}{attempt.difficulty}"


def key_of_defense(attack: Happening) -> str:
    """Names the test in statistics."""
    return " ".join(["defense", *(piece.card for piece in attack.by if isinstance(piece, Foe))])

"""Spending dice: choosing them, rolling, rerolling and adding bonuses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from bookc.runtime.games.comanauts import bag
from bookc.runtime.games.comanauts.pieces import (
    ATTRIBUTE_DICE,
    ATTRIBUTE_OF,
    COLOR_OF,
    PURPLE,
    Avatar,
    DreamTable,
    unrolled,
)
from bookc.runtime.table.rules import attempts, hands
from bookc.runtime.table.state import modifiers
from bookc.runtime.table.state.attempts import TASK, Attempt, Part
from bookc.runtime.table.state.context import Happening, SkillTest
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.pieces import Foe

Dice = tuple[str, ...]


def usable(avatar: Avatar) -> list[str]:
    """A stored die is kept for a later turn too."""
    return [die for die in (*avatar.hand, avatar.stored) if die in ATTRIBUTE_OF and die]


def take(avatar: Avatar, dice: Sequence[str]) -> None:
    for die in dice:
        if die in avatar.hand:
            avatar.hand.remove(die)
        else:
            avatar.stored = None


def spend(table: DreamTable, avatar: Avatar, dice: Sequence[str]) -> None:
    take(avatar, dice)
    table.state.discards += dice
    hands.note_spent(table, avatar, unrolled(dice))


def hand_of(avatar: Avatar) -> list[Part]:
    stored = [Part(avatar.stored, 0, spent=avatar.stored, is_stored=True)] if avatar.stored else []
    return sorted([*unrolled(avatar.hand), *stored], key=lambda part: ATTRIBUTE_DICE.index(part.color))


def discard(table: DreamTable, avatar: Avatar, part: Part) -> None:
    if part.is_stored:
        avatar.stored = None
    else:
        avatar.hand.remove(part.spent)
    table.state.discards.append(part.spent)


def worded(avatar: Avatar, dice: Dice) -> str:
    said = " + ".join(f"{count} {die}" if len(dice) > 1 else die for die, count in Counter(dice).items())
    uses_stored = avatar.stored in dice and dice.count(avatar.stored or "") > avatar.hand.count(avatar.stored or "")
    return said + " (stored)" * uses_stored


def one_die(table: DreamTable, avatar: Avatar, about: Option, colors: Sequence[str] = ATTRIBUTE_DICE) -> Play[str]:
    """Asks which, and leaves it where it is."""
    have = usable(avatar)
    choices = [(Option(worded(avatar, (die,)), "pay", pay=(die,)), die) for die in colors if die in have]
    return (yield from table.ask("pay", f"{about.label}: with which die?", choices, avatar, about))


def handfuls(avatar: Avatar, color: str) -> Iterator[Dice]:
    have = usable(avatar)
    for purple in range(have.count(PURPLE) + 1):
        for own in range(have.count(color) + 1):
            if own or purple:
                yield (color,) * own + (PURPLE,) * purple


@cache
def odds(dice: int, needed: int) -> float:
    if needed <= dice:
        return 1.0
    return sum(odds(dice - 1, needed - face) for face in range(1, 7)) / 6 if dice else 0.0


def _bonuses(table: DreamTable, avatar: Avatar, color: str, roll: str) -> tuple[int, int, int]:
    """For each die of the color, for each purple die, and once for the roll."""
    each = modifiers.bonus(table, avatar, ATTRIBUTE_OF[color]) if color != PURPLE else 0
    return each, modifiers.bonus(table, avatar, PURPLE), modifiers.bonus(table, avatar, roll) if roll else 0


def _bonus(dice: Dice, bonuses: tuple[int, int, int]) -> int:
    purple = dice.count(PURPLE)
    colored = len(dice) - purple
    return colored * bonuses[0] + purple * bonuses[1] + bonuses[2] * bool(colored)


def roll(table: DreamTable, avatar: Avatar, attempt: Attempt, dice: Dice, about: Option) -> Play[None]:
    """With its triggers, and then any rerolls for clarity. Whoever calls says where the dice go."""
    attempt.parts = [Part(die, table.roll("own roll"), spent=die, can_return=True) for die in dice]
    if attempt.purpose != "defense":
        hands.note_spent(table, avatar, unrolled(dice))
    _show(table, attempt)
    yield from attempts.thrown(table, attempt)
    while attempt.verdict is None and (total := attempt.total) < (needed := attempt.needed):
        faces = sorted({part.value for part in attempt.parts if part.value < 6})
        if avatar.clarity < 1 or not faces or avatar.down or "reroll" in modifiers.forbidden(table, avatar):
            return
        choices: list[tuple[Option, int | None]] = [(_reroll(face, needed - total), face) for face in faces]
        choices.append((Option(f"Keep {total}", "keep", number=total), None))
        prompt = f"{table.name(avatar)} has {total}, needs {needed}, and holds {avatar.clarity} clarity."
        face = yield from table.ask("reroll", prompt, choices, avatar, about._replace(number=needed))
        if face is None:
            return
        avatar.clarity -= 1
        next(part for part in attempt.parts if part.value == face).value = table.roll("own roll")
        _show(table, attempt)


def _show(table: DreamTable, attempt: Attempt) -> None:
    bonus, total = attempt.bonus + attempt.added, attempt.total
    shown = ", ".join([f"{part.color} {part.value}" for part in attempt.parts]) + (f" {bonus:+}" if bonus else "")
    table.say("roll", f"{table.name(attempt.hero)} rolls {shown}: {total}.", attempt.hero, "", total)


def take_back(table: DreamTable, avatar: Avatar, attempt: Attempt, die: str) -> bool:
    """A die that defends goes back to the sheet, and so does one of another's turn, if there is room."""
    state, defends = table.state, attempt.purpose == "defense"
    if avatar.down:
        return False
    if defends and (table.attempt is attempt or attempt.passed):
        return True  # It hasn't left the sheet, and `defend` now leaves it there.
    on_the_task = state.task.committed if state.task and attempt.purpose == TASK else []
    being_rolled = state.rolling if table.attempt is attempt else []
    for pile in (pile for pile in (on_the_task, being_rolled, state.discards, table.secrets.bag) if die in pile):
        pile.remove(die)
        if avatar.stored is None and (defends or avatar is not table.active):
            avatar.stored = die
        else:
            avatar.hand.append(die)
        return True
    return False


def _reroll(face: int, short_by: int) -> Option:
    return Option(f"Reroll the {face}", "reroll", number=face, odds=odds(1, face + short_by), note="costs 1 clarity")


def take_test(table: DreamTable, avatar: Avatar, test: SkillTest) -> Play[bool]:
    attempt = attempts.of_test(table, avatar, test)
    with attempts.under_way(table, attempt):
        if (yield from attempts.begin(table, attempt)):
            yield from _roll_for(table, avatar, test, attempt)
    passed, has_tried = attempts.finish(table, attempt), attempt.parts or attempt.verdict is not None
    outcome = (
        "passes" if passed else "fails" if has_tried else f"rolls no {COLOR_OF[test.attribute or '']} dice, and fails"
    )
    text = f"{table.name(avatar)} {outcome} {test.purpose} ({attempts.worded(test, attempt)})."
    table.say("test", text, avatar, test.key, passed)
    return passed


def _roll_for(table: DreamTable, avatar: Avatar, test: SkillTest, attempt: Attempt) -> Play[None]:
    assert test.attribute is not None
    lent = [] if table.state.in_turn else _lend(table, avatar)
    yield from hands.drawn(table, avatar, unrolled(lent))
    color, choices = COLOR_OF[test.attribute], list[tuple[Option, Dice]]()
    bonuses = _bonuses(table, avatar, color, test.roll)
    for dice in filter(attempts.permitted(table, attempt), handfuls(avatar, color)):
        bonus = _bonus(dice, bonuses) + attempt.added
        chance = odds(len(dice), attempt.difficulty - bonus)
        choices.append((Option(worded(avatar, dice), "roll", pay=dice, number=bonus, odds=chance), dice))
    if test.compulsory or not choices:
        choices.append((Option("Don't roll", "decline", odds=0.0), ()))
    about = Option(test.purpose, test.roll or "test", attribute=test.attribute, number=attempt.difficulty)
    prompt = f"{table.name(avatar)}: which dice for {test.purpose} ({attempts.worded(test, attempt)})?"
    if dice := (yield from table.ask("dice", prompt, choices, avatar, about)):
        take(avatar, dice)
        # A trigger may call for this test in the middle of another.
        rolling, outer = table.state.rolling, len(table.state.rolling)
        rolling += dice
        attempt.bonus = _bonus(dice, bonuses)
        yield from roll(table, avatar, attempt, dice, about)
        table.state.discards += rolling[outer:]
        del rolling[outer:]
    if lent:
        bag.rebag(table, avatar.hand)


def can_try(table: DreamTable, avatar: Avatar, attribute: str, purpose: str) -> bool:
    dice = {COLOR_OF[attribute], PURPLE}.intersection(usable(avatar))
    if not dice or not attempts.is_limited(table):
        return bool(dice)
    is_permitted = attempts.permitted(table, Attempt(avatar, purpose, attribute, 0))
    return any(is_permitted([die]) for die in dice)


def _lend(table: DreamTable, avatar: Avatar) -> list[str]:
    """Between turns nobody has dice, so the taker of a test draws some for it alone."""
    drawn = bag.take_from_bag(table, table.setting("dice_drawn"))
    avatar.hand += [die for die in drawn if die in ATTRIBUTE_OF]
    bag.rebag(table, [die for die in drawn if die not in ATTRIBUTE_OF])
    table.say("draw", f"{table.name(avatar)} draws {', '.join(drawn) or 'nothing'} for the test.", avatar)
    return drawn


def defend(table: DreamTable, avatar: Avatar, strength: int, attack: Happening) -> Play[bool]:
    key = attempts.key_of_defense(attack)
    test = SkillTest(ATTRIBUTE_OF.get(avatar.stored or ""), strength, "defense", key, "defense", cause=attack)
    attempt = attempts.of_test(table, avatar, test)
    with attempts.under_way(table, attempt):
        if (yield from attempts.begin(table, attempt)) and avatar.stored:
            yield from _roll_to_block(table, avatar, avatar.stored, attempt)
    blocked = attempts.finish(table, attempt)
    if attempt.parts or attempt.verdict is not None:
        # A trigger may have taken the die back, or done away with it.
        is_lost = not blocked and any(part.can_return and part.spent == avatar.stored for part in attempt.parts)
        if is_lost:
            table.state.discards.append(attempt.parts[0].spent)
            avatar.stored = None
        outcome = "blocks it" if blocked else "fails to block it" + ", and loses the die" * is_lost
        table.say("test", f"{table.name(avatar)} {outcome}.", avatar, key, blocked)
    return blocked


def _roll_to_block(table: DreamTable, avatar: Avatar, die: str, attempt: Attempt) -> Play[None]:
    dice, strength = (die,), attempt.difficulty
    if not attempts.permitted(table, attempt)(dice):
        return
    bonus = _bonus(dice, _bonuses(table, avatar, die, "defense"))
    attacker = attempt.opponent.card if isinstance(attempt.opponent, Foe) else None
    about, in_all = Option("defense", "defense", card=attacker, number=strength), bonus + attempt.added
    block = Option(f"Roll the stored {die} die", "roll", pay=dice, number=in_all, odds=odds(1, strength - in_all))
    choices = [(block, True), (Option("Take the hit", "decline", odds=0.0), False)]
    prompt = f"{table.name(avatar)}: defend against strength {strength}?"
    if (yield from table.ask("defend", prompt, choices, avatar, about)):
        attempt.bonus = bonus
        yield from roll(table, avatar, attempt, dice, about)

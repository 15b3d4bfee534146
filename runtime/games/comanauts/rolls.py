"""Spending dice: choosing them, rolling, rerolling and adding bonuses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from bookc.runtime.games.comanauts import bag
from bookc.runtime.games.comanauts.pieces import ATTRIBUTE_DICE, ATTRIBUTE_OF, COLOR_OF, PURPLE, Avatar, DreamTable
from bookc.runtime.table.state import modifiers
from bookc.runtime.table.state.context import SkillTest
from bookc.runtime.table.state.decisions import Option, Play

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


def roll(table: DreamTable, avatar: Avatar, dice: Dice, bonus: int, needed: int, about: Option) -> Play[int]:
    """The total, after any rerolls. Whoever calls says where the dice go."""
    faces = [table.roll("own roll") for _ in dice]
    while True:
        total = sum(faces) + bonus
        shown = ", ".join(f"{die} {face}" for die, face in zip(dice, faces, strict=True))
        shown += f" {bonus:+}" if bonus else ""
        table.say("roll", f"{table.name(avatar)} rolls {shown}: {total}.", avatar, "", total)
        if total >= needed or avatar.clarity < 1 or min(faces) == 6 or "reroll" in modifiers.forbidden(table, avatar):
            return total
        choices: list[tuple[Option, int | None]] = [
            (_reroll(face, needed - total), face) for face in sorted(set(faces) - {6})
        ]
        choices.append((Option(f"Keep {total}", "keep", number=total), None))
        prompt = f"{table.name(avatar)} has {total}, needs {needed}, and holds {avatar.clarity} clarity."
        face = yield from table.ask("reroll", prompt, choices, avatar, about._replace(number=needed))
        if face is None:
            return total
        avatar.clarity -= 1
        faces[faces.index(face)] = table.roll("own roll")


def _reroll(face: int, short_by: int) -> Option:
    return Option(f"Reroll the {face}", "reroll", number=face, odds=odds(1, face + short_by), note="costs 1 clarity")


def take_test(table: DreamTable, avatar: Avatar, test: SkillTest) -> Play[bool]:
    assert test.attribute is not None
    lent = [] if table.state.in_turn else _lend(table, avatar)
    color, choices = COLOR_OF[test.attribute], list[tuple[Option, Dice]]()
    bonuses = _bonuses(table, avatar, color, test.roll)
    for dice in handfuls(avatar, color):
        bonus = _bonus(dice, bonuses)
        chance = odds(len(dice), test.difficulty - bonus)
        choices.append((Option(worded(avatar, dice), "roll", pay=dice, number=bonus, odds=chance), dice))
    if test.compulsory or not choices:
        choices.append((Option("Don't roll", "decline", odds=0.0), ()))
    about = Option(test.purpose, test.roll or "test", attribute=test.attribute, number=test.difficulty)
    prompt = f"{table.name(avatar)}: which dice for {test.purpose} ({test.attribute} {test.difficulty})?"
    dice = yield from table.ask("dice", prompt, choices, avatar, about)
    take(avatar, dice)
    table.state.rolling += dice
    needed = test.difficulty
    passed = bool(dice) and (yield from roll(table, avatar, dice, _bonus(dice, bonuses), needed, about)) >= needed
    bag.discard(table, table.state.rolling)
    if lent:
        bag.rebag(table, avatar.hand)
    outcome = "passes" if passed else "fails" if dice else f"rolls no {color} dice, and fails"
    text = f"{table.name(avatar)} {outcome} {test.purpose} ({test.attribute} {needed})."
    table.say("test", text, avatar, test.key, passed)
    return passed


def _lend(table: DreamTable, avatar: Avatar) -> list[str]:
    """Between turns nobody has dice, so the taker of a test draws some for it alone."""
    drawn = bag.take_from_bag(table, table.setting("dice_drawn"))
    avatar.hand += [die for die in drawn if die in ATTRIBUTE_OF]
    bag.rebag(table, [die for die in drawn if die not in ATTRIBUTE_OF])
    table.say("draw", f"{table.name(avatar)} draws {', '.join(drawn) or 'nothing'} for the test.", avatar)
    return drawn


def defend(table: DreamTable, avatar: Avatar, strength: int, attacker: str) -> Play[bool]:
    if avatar.stored is None:
        return False
    dice = (avatar.stored,)
    bonus = _bonus(dice, _bonuses(table, avatar, avatar.stored, "defense"))
    about = Option("defense", "defense", card=attacker or None, number=strength)
    block = Option(f"Roll the stored {dice[0]} die", "roll", pay=dice, number=bonus, odds=odds(1, strength - bonus))
    choices = [(block, True), (Option("Take the hit", "decline", odds=0.0), False)]
    prompt = f"{table.name(avatar)}: defend against strength {strength}?"
    if not (yield from table.ask("defend", prompt, choices, avatar, about)):
        return False
    blocked = (yield from roll(table, avatar, dice, bonus, strength, about)) >= strength
    if not blocked:
        table.state.discards += dice
        avatar.stored = None
    outcome = "blocks it" if blocked else "fails to block it, and loses the die"
    table.say("test", f"{table.name(avatar)} {outcome}.", avatar, f"defense {attacker}".strip(), blocked)
    return blocked

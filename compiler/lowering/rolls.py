"""Checks a roll's dice and that its arms cover every total once, and makes the roll that a `set` stands for."""

from bookc.compiler.lowering.symbols import Scope
from bookc.dsl import syntax as s
from bookc.dsl.mistake import SYNTAX
from bookc.dsl.parsing.lines import DICE
from bookc.dsl.wording import names
from bookc.runtime import limits
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import clamped
from bookc.runtime.text import fold


def written_dice(value: s.Expression | None) -> s.Word | None:
    """The value, if it is spelt like dice. It may be a variable's name all the same."""
    if type(value) is s.Reference and value.page is None and DICE.fullmatch(text := fold(value.name.text)):
        return s.Word(text, value.span)
    return None


def roll_for_counter(key: str, counter: m.Counter, dice: int, sides: int, at: m.Place) -> m.Roll:
    """The totals past either end of the counter's range share an arm."""
    least, most = dice, dice * sides
    first, last = clamped(counter, least), clamped(counter, most)
    arms = (
        m.Totals(
            least if value == first else value,
            most if value == last else value,
            (m.Store("set", counter.id, m.Number(value), at),),
            at,
        )
        for value in range(first, last + 1)
    )
    return m.Roll(key, dice, sides, tuple(arms), at, counter.secret)


def roll_for_state(key: str, state: m.State, at: m.Place) -> m.Roll:
    arms = (m.Totals(face, face, (m.Put(state.id, value, at),), at) for face, value in enumerate(state.values, 1))
    return m.Roll(key, 1, len(state.values), tuple(arms), at, state.secret)


def dice_of(scope: Scope, line: int, word: s.Word) -> tuple[int, int] | None:
    """How many dice, and how many sides."""
    count, _, faces = word.text.partition("d")
    dice, sides = int(count or 1), int(faces)
    if 1 <= dice <= limits.DICE and 1 <= sides <= limits.SIDES:
        return dice, sides
    message = f"`{word.text}` is past the limits: a roll has 1 to {limits.DICE} dice, of 1 to {limits.SIDES:,} sides"
    scope.symbols.diagnostics.append(SYNTAX.at(scope.place(line, word.span), message))
    return None


def totals_of(scope: Scope, roll: s.Node, dice: tuple[int, int] | None) -> list[tuple[s.Node, int, int]]:
    """Each arm with its lowest and highest total."""
    arms = [
        (node, node.head.low.value, (node.head.high or node.head.low).value)
        for node in roll.children
        if isinstance(node.head, s.Totals)
    ]
    if dice and arms and not any(isinstance(node.head, s.Broken) for node in roll.children):
        _check_coverage(scope, roll, arms, dice[0], dice[0] * dice[1])
    return arms


def _check_coverage(scope: Scope, roll: s.Node, arms: list[tuple[s.Node, int, int]], least: int, most: int) -> None:
    gaps, faulty = [], False
    covered_to, covered_by = least - 1, roll
    for node, low, high in sorted(arms, key=lambda arm: arm[1]):
        if low > high:
            scope.mismatch(node.line, node.span, "this range runs backwards", f"Write `{high}..{low}`.")
        elif low < least or high > most:
            scope.mismatch(node.line, node.span, f"this roll's totals run only from {least} to {most}")
        elif low <= covered_to:
            shared, line = _range(low, min(high, covered_to)), scope.symbols.true_line(scope.file, covered_by.line)
            scope.mismatch(
                node.line,
                node.span,
                f"line {line} already covers `{shared}`",
                "Give each total one arm.",
            )
        elif low > covered_to + 1:
            gaps.append(_range(covered_to + 1, low - 1))
        faulty |= not least <= low <= high <= most
        if high > covered_to:
            covered_to, covered_by = high, node
    if covered_to < most:
        gaps.append(_range(covered_to + 1, most))
    if gaps and not faulty:
        help = "Every total needs an arm, even an empty one."
        scope.mismatch(roll.line, roll.span, f"this roll has no arm for {names(gaps, 'or')}", help)


def _range(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}..{high}"

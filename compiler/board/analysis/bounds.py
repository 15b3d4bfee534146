"""How small or large a value can be, and at which player counts a line can be read."""

import operator
from collections.abc import Iterator, Sequence
from math import ceil, floor

from bookc.compiler.board.draft import Draft
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.vocabulary.kinds import Quantity

# Stands for no bound on a count of things on the table.
_PLENTY = 1000
_COMPARE = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def bounds(draft: Draft, value: m.Value, players: int | None = None) -> tuple[int, int]:
    match value:
        case m.Number():
            return value.value, value.value
        case m.Count():
            if players and value.variable == draft.builtins["players"].id:
                return players, players
            counter = next(each for each in draft.variables if each.id == value.variable)
            assert isinstance(counter, m.Counter)
            return counter.low, counter.high
        case m.Sum():
            terms = [bounds(draft, term, players) for term in value.terms]
            return sum(low for low, _ in terms), sum(high for _, high in terms)
        case m.Times():
            ends = [value.factor * end for end in bounds(draft, value.value, players)]
            return min(ends), max(ends)
        case m.Half():
            (low, high), rounded = bounds(draft, value.value, players), ceil if value.rounded == "up" else floor
            return rounded(low / 2), rounded(high / 2)
    return -_PLENTY if isinstance(value.row, Quantity) and value.row.smallest < 0 else 0, _PLENTY


def _holds(draft: Draft, condition: m.Given | None, players: int) -> bool | None:
    """None if the player count doesn't settle it."""
    if isinstance(condition, m.Compare):
        left, right = bounds(draft, condition.left, players), bounds(draft, condition.right, players)
        settled = left[0] == left[1] and right[0] == right[1]
        return bool(_COMPARE[condition.comparator](left[0], right[0])) if settled else None
    if isinstance(condition, m.Not):
        inner = _holds(draft, condition.condition, players)
        return None if inner is None else not inner
    if isinstance(condition, m.All | m.AnyOf):
        parts, decisive = (
            {_holds(draft, part, players) for part in condition.conditions},
            isinstance(condition, m.AnyOf),
        )
        return decisive if decisive in parts else None if None in parts else not decisive
    return None


def counts_allowed(draft: Draft, condition: m.Given | None, counts: Sequence[int]) -> list[int]:
    return [count for count in counts if _holds(draft, condition, count) is not False]


def with_player_counts(
    draft: Draft, block: m.Block, counts: Sequence[int]
) -> Iterator[tuple[m.Statement, Sequence[int]]]:
    """Each statement at any depth, with the player counts that the conditions around it allow."""
    for statement in block:
        yield statement, counts
        left = counts
        for arm in tree.arms(statement):
            condition = arm.condition if isinstance(arm, m.Branch | m.Offer) else None
            yield from with_player_counts(draft, arm.body, counts_allowed(draft, condition, left))
            if isinstance(arm, m.Branch):
                left = [count for count in left if not _holds(draft, condition, count)]

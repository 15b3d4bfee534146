"""How much of a book real games have shown. It stands apart, so that a report can be read without the engines."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from bookc.compiler.confirm.planning.marks import Kind

if TYPE_CHECKING:
    from bookc.compiler.confirm.games import SearchTurn
    from bookc.compiler.confirm.goals import Goal


class PlayTally(NamedTuple):
    players: tuple[int, int]
    """The fewest and the most. Each win was played with both."""
    confirmed: Mapping[Kind, int]
    unconfirmed: int
    games: Mapping["Goal", "SearchTurn"]

"""What a game's frame asks of the proof, in terms that know no game."""

from typing import NamedTuple

from bookc.dsl.diagnostic import Diagnostic
from bookc.runtime.model import book as m

FIRED = "fired "
"""Begins the name of the flag that stands for a board trigger's `once`."""


class Demand(NamedTuple):
    """That for each player count, some playthrough begins the entry (or, with none, waits or ends) while this holds."""

    entry: str | None
    condition: m.Condition
    otherwise: Diagnostic


class Demands(NamedTuple):
    each: tuple[Demand, ...] = ()
    players: str = ""
    """The counter of players."""
    winnable_while: m.Condition | None = None
    """The campaign must be winnable wherever play waits while this holds."""
    at: m.Place | None = None

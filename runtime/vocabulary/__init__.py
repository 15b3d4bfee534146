"""What board books can say, as rows. Code names a row by its object, as in `v.effects.OPEN_TASK`."""

from bookc.runtime.vocabulary import (
    declarations,
    directions,
    effects,
    events,
    groups,
    hands,
    moves,
    properties,
    queries,
    rolls,
    standing_rules,
)

__all__ = [
    "declarations",
    "directions",
    "effects",
    "events",
    "groups",
    "hands",
    "moves",
    "properties",
    "queries",
    "rolls",
    "standing_rules",
]

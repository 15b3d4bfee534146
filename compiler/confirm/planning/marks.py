"""The things that a game can be seen to do. Planning and play name them alike."""

from typing import Literal, NamedTuple

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row

Kind = Literal["entry", "trigger", "page left", "comazone left", "won", "sticker", "mission done", "goal done"]
_SUBJECTS: dict[Row, tuple[Kind, str]] = {
    v.directions.STICKER: ("sticker", "demon"),
    v.directions.MISSION_DONE: ("mission done", "mission"),
    v.directions.GOAL_DONE: ("goal done", "character"),
}


class Mark(NamedTuple):
    kind: Kind
    subject: str | m.Place = ""
    """An id or, for a trigger, the place of its scene."""


WON = Mark("won")


def mark_of(effect: m.Phrase) -> Mark | None:
    kind, slot = _SUBJECTS.get(effect.row) or (None, "")
    return kind and Mark(kind, effect.name(slot))


def comazone_of(page: m.Page) -> str:
    return next((feature.name("comazone") for feature in page.features if feature.row == v.properties.IN), "")


def is_the_nexus(page: m.Page) -> bool:
    """It is the one page of a frame that players see."""
    return page.at.made and page.title is not None

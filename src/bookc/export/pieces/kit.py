"""What a game needs on the table besides its book, as each game's folder lists it."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from bookc.compiler.board.draft import Draft, event_of
from bookc.runtime import vocabulary as v

_LONGEST_DIAL = 41


class Token(NamedTuple):
    title: str
    glyph: str
    suit: str
    copies: int = 1
    sign: str = ""
    """A number to show in place of the glyph."""
    reverse: "Token | None" = None
    """Its other side, which is folded behind it."""


class Area(NamedTuple):
    """A part of a mat."""

    kind: Literal["well", "slots", "dial", "table", "text"]
    title: str
    says: str = ""
    values: Sequence[str] = ()
    """A dial's or slots' labels, or a table's cells in two rows."""
    starts: int | None = None
    """An index of `values`."""


class Mat(NamedTuple):
    """Half a sheet. Cards lie along its edges, by the labels `above` and `below`."""

    title: str
    rows: Sequence[Sequence[Area]]
    copies: int = 1
    holds: str = ""
    """The card that lies on it."""
    above: Sequence[str] = ()
    below: Sequence[str] = ()


class Kit(NamedTuple):
    tokens: Sequence[Token] = ()
    standees: Sequence[Token] = ()
    mats: Sequence[Mat] = ()
    dice: Sequence[Token] = ()
    """Chits that are drawn blind, in place of special dice."""


def dial(title: str, high: int, starts: int = 0, says: str = "") -> Area:
    if high >= _LONGEST_DIAL:
        return Area("well", title, f"Write it in pencil: 0 to {high}, and {starts} at first. {says}")
    return Area("dial", title, says, [str(value) for value in range(high + 1)], min(starts, high))


def pointers(mats: Sequence[Mat]) -> Token:
    dials = sum(mat.copies for mat in mats for row in mat.rows for area in row if area.kind == "dial")
    return Token("Pointer", "pointer", "orange", dials)


def enemy_slots(draft: Draft, says: str) -> Area:
    count = draft.setting("enemy_slots")
    return Area("slots", "Enemies", says, [str(slot + 1) for slot in range(count)] if count <= 10 else ["In order"])


def enough(draft: Draft, name: str, at_least: int) -> int:
    """Of a marker, a kind of border or a token that a trigger waits at: as many as any one page begins with."""
    counts = [at_least]
    for page in draft.pages:
        found = Counter(
            event_of(trigger).row.name for trigger in page.triggers if event_of(trigger).row in v.events.OF_STORY_TOKENS
        )
        if page.map:
            found.update(marker for space in page.map.spaces for marker in space.markers)
            found.update(border.kind for border in page.map.borders)
        counts.append(found[name])
    return max(counts)


def map_tokens(draft: Draft) -> list[Token]:
    """Those that both games put on a map, or pass round."""
    return [
        Token("Objective", "flag", "green", enough(draft, "objective", 6)),
        Token("Door", "door", "orange", enough(draft, "door", 4)),
        Token("Locked", "lock", "black", enough(draft, "locked", 4)),
        Token("Bookkeeper", "paper", "teal"),
        Token("Safe", "shield", "green", reverse=Token("Hostile", "claws", "red")),
    ]

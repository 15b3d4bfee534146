"""What may fill each slot of a compiled phrase. The decoder and the JSON Schema both derive from this."""

from functools import cache
from typing import Literal, NamedTuple, get_args

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Kind, Row
from bookc.runtime.registry import GAMES
from bookc.runtime.vocabulary.geometry import BORDERS
from bookc.runtime.vocabulary.rows import ROWS, card_kinds


class Slot(NamedTuple):
    holds: Literal["text", "true", "choice", "number", "value", "condition", "phrase"]
    among: tuple[str, ...] = ()
    """The words of a choice, or the kinds of row that a phrase may be."""
    listed: bool = False


Slots = dict[str, Slot]

_FEATURES = Slot("phrase", ("property", "rule"), listed=True)


def compiled_rows() -> list[Row]:
    """Declarations become cards and maps, and walkthroughs aren't compiled."""
    return [row for row in ROWS.values() if row.kind not in ("declaration", "move", "use", "outcome")]


def choices() -> dict[tuple[type, str], tuple[str, ...]]:
    """The fields of the model whose text comes from the vocabulary."""
    return {
        (m.Book, "rules"): ("story", *GAMES),
        (m.Phrase, "row"): tuple(row.id for row in compiled_rows()),
        (m.Card, "kind"): tuple(card_kinds()),
        (m.Space, "markers"): tuple(v.properties.MARKERS.split("|")),
        (m.Border, "kind"): tuple(BORDERS.split("|")),
    }


def settings() -> Slots:
    return {
        name: Slot("text") if isinstance(usual, str) else Slot("number", listed=isinstance(usual, tuple))
        for game in GAMES.values()
        for name, usual in game.settings.items()
    } | {"header": _FEATURES}


@cache
def slots_of(row: Row) -> Slots:
    """Any of them may be left out, as the frames do."""
    slots = {name: _slot(kind) for name, kind in row.slots.items()}
    if row.kind == "effect" and row.opens == "card":
        slots["rules"] = _FEATURES
    if "border" in row.slots.values():
        slots["own"] = Slot("text")
    if row.kind == "rule" or row is v.properties.ACTION:
        slots["says"] = Slot("text")
    if row is v.events.ACTION:
        slots |= {"cost": Slot("number"), "paid": Slot("text")}
    return slots


def _slot(kind: str) -> Slot:
    if kind[-1] in ",*":
        return _slot(kind[:-1])._replace(listed=True)
    if kind in get_args(Kind) and kind != "value":
        return Slot("phrase", (kind,))
    if kind[0] == "=":
        return Slot("true")
    if kind == "border":
        return _slot(BORDERS)
    if "|" in kind:
        return Slot("choice", tuple(kind.split("|")))
    return {"number": Slot("number"), "value": Slot("value"), "condition": Slot("condition")}.get(kind, Slot("text"))


def misfit(arguments: tuple[m.Argument, ...], slots: Slots) -> str | None:
    """What is wrong with these arguments, if anything is."""
    for argument in arguments:
        if argument.name not in slots:
            return f"there is no slot `{argument.name}` here"
        if not _fills(argument.value, slots[argument.name]):
            return f"the slot `{argument.name}` holds the wrong kind of thing"
    return None


def _fills(value: m.Given, slot: Slot) -> bool:
    if slot.listed:
        return isinstance(value, m.Listed) and all(_fills(item, slot._replace(listed=False)) for item in value.items)
    match slot.holds:
        case "text":
            return isinstance(value, str)
        case "true":
            return value is True
        case "choice":
            return value in slot.among
        case "number":
            return isinstance(value, m.Number)
        case "value":
            return isinstance(value, m.Value)
        case "condition":
            return isinstance(value, m.Condition)
        case "phrase":
            return isinstance(value, m.Phrase) and value.row.kind in slot.among

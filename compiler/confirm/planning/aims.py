"""What one of the story's offers asks of the party on the map."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.table.rules.combat import is_an_ally
from bookc.runtime.table.state import groups
from bookc.runtime.table.state.context import Context
from bookc.runtime.table.state.pieces import Figure, Foe, Other
from bookc.runtime.table.state.table import AnyTable

_AGAINST_FOES = ("defeat", "cleared", "hit", "wound", "attack", "hostile", "communicate")
_BROUGHT_BY = {"threat": "threat", "calamity": "calamity", "inner child": "inner child", "critical": "inner child"}
_BY_FALLING = ("game lost", "failure", "campaign lost", "act")
_VERBS = {"action": "story", "repair": "nest", "calamity": "nest"}
"""Of the option that brings an event about, where it isn't the event's own name. Nesting makes time pass."""


class Aim(NamedTuple):
    verb: str = ""
    """Of the option to take, or `fight`, `reach`, or `suffer` to be attacked."""
    label: str = ""
    spaces: tuple[str, ...] = ()
    """Where; anywhere, if none."""
    attribute: str | None = None
    foes: tuple[Figure, ...] = ()
    trouble: str = ""


def event_of(offer: m.Offer) -> m.Phrase | None:
    event = offer.event
    return event.phrases("event")[0] if event and event.row == v.directions.BEFORE else event


def aim_of(table: AnyTable, offer: m.Offer) -> Aim:
    header, context = event_of(offer), Context()
    if header is None:
        return Aim("story", offer.label)
    event = header.row.name
    spaces = [header.name("space")] if header.name("space") else []
    for group in (*header.phrases("at"), *(each for whom in header.phrases("whom") for each in _places(whom))):
        spaces += groups.spaces_of(table, groups.members(table, group.name("what") or group.name("of"), context))
    if event in _AGAINST_FOES:
        whom = [
            piece for group in header.phrases("whom") for piece in groups.members(table, group.name("what"), context)
        ]
        foes = tuple(piece for piece in whom if isinstance(piece, Foe | Other) and not is_an_ally(table, piece))
        by = [piece for group in header.phrases("by") for piece in groups.members(table, group.name("what"), context)]
        if (whom and not foes) or any(isinstance(piece, Foe) for piece in by):
            return Aim("suffer", "", tuple(spaces), trouble="threat")
        return fight(table, foes or table.state.foes, "communicate" if event == "communicate" else "fight")
    if event in _BY_FALLING:
        return Aim("suffer", "", tuple(groups.spaces_of(table, table.state.foes)), trouble="threat")
    if event in ("search", "scavenge"):
        spaces = spaces or [token.space for token in table.state.tokens if token.card == event]
    elif event == "totem":
        spaces = [hole.name("space") for _, hole in table.index.offers[table.story.page.id].get("inner child", ())]
    usual = {"search": "smarts", "scavenge": "instinct"}.get(event)
    attribute = header.name("attribute") or usual or _first_test(offer)
    return Aim(_VERBS.get(event, event), header.name("label"), tuple(spaces), attribute, (), _BROUGHT_BY.get(event, ""))


def fight(table: AnyTable, foes: Iterable[Figure], verb: str = "fight") -> Aim:
    foes = tuple(foes)
    attribute = "instinct" if verb == "communicate" else None
    return Aim(verb, "", tuple(groups.spaces_of(table, foes)), attribute, foes)


def _places(group: m.Phrase) -> Iterator[m.Phrase]:
    return (each for each in group.phrases("narrowed") if each.row == v.groups.AT and not each.get("not"))


@lru_cache(maxsize=4096)
def _first_test(offer: m.Offer) -> str | None:
    return next((each.attribute for each in tree.with_steps(offer.body) if isinstance(each, m.Test)), None)


def names_in(given: m.Given | None) -> Iterator[str]:
    """The cards, spaces, tags and variables that a phrase, a condition or a value speaks of."""
    if isinstance(given, str):
        yield given
    elif isinstance(given, m.Phrase):
        yield from (name for each in given.arguments if each.name != "label" for name in names_in(each.value))
    elif isinstance(given, m.Listed):
        yield from (name for item in given.items for name in names_in(item))
    elif isinstance(given, m.Value):
        yield from tree.counters_in(given)
    elif isinstance(given, m.Condition):
        yield from tree.variables_in(given)

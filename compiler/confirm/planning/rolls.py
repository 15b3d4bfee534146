"""For a step that waits for a roll, or reads one: where the party can roll, since no best roll will do."""

from collections.abc import Iterator
from functools import lru_cache

from bookc.compiler.confirm.planning.aims import Aim, aim_of, event_of, fight
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.table.scripting import reporting
from bookc.runtime.table.state import groups
from bookc.runtime.table.state.table import AnyTable


def waits_for_a_roll(offer: m.Offer) -> bool:
    return (event := event_of(offer)) is not None and event.row in (v.events.TEST, v.events.ROLL)


@lru_cache(maxsize=4096)
def reads_a_roll(offer: m.Offer) -> bool:
    asked = (each.query for each in tree.statements(offer.body) if isinstance(each, m.Ask))
    return any(isinstance(query, m.Phrase) and query.row in v.rolls.READINGS for query in asked)


def ways_to_roll(table: AnyTable) -> Iterator[Aim]:
    offers = (offer for event in ("action", "task", "reach") for offer, _ in reporting.offered(table, event))
    yield from (aim for offer in offers if (aim := aim_of(table, offer)).attribute)
    yield from (
        Aim(token.card, "", (token.space,)) for token in table.state.tokens if token.card in table.index.game.rolls
    )
    if foes := table.state.foes:
        yield fight(table, foes)
        yield Aim("ranged", attribute="agility")
        yield Aim("reserve" if "reserve" in table.index.game.deeds else "suffer", trouble="threat")
        yield Aim("suffer", "", tuple(groups.spaces_of(table, foes)), trouble="threat")

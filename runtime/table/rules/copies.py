"""Takes the copies of cards from the supply, and puts them back. Neither is an event."""

from bookc.runtime.table.state.pieces import Figure, Held
from bookc.runtime.table.state.table import AnyTable


def new_copy(table: AnyTable, card: str, holder: Figure | None) -> Held | None:
    """From the supply, if it has one left."""
    counted = table.is_counted(card, holder)
    return Held(card, table.serial(), counted=counted) if not counted or table.take_card(card) else None


def release(table: AnyTable, held: Held) -> None:
    if held.counted:
        table.put_back(held.card)


def strip(table: AnyTable, pile: list[Held], *kinds: str) -> None:
    """Takes away the cards of these kinds, or of any."""
    for held in [held for held in pile if not kinds or table.index.kind(held.card) in kinds]:
        pile.remove(held)
        release(table, held)

"""One event as the story is told of it: the table's side of a chain, which runtime/vocabulary/chains.py describes."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.table.state.context import Happening
from bookc.runtime.table.state.decisions import Play
from bookc.runtime.vocabulary import chains

Due = Callable[[], Play[None]]


@dataclass(eq=False)
class Occurrence:
    """With no `happening`, the story is told of something that it waits for in vain."""

    happening: Happening | None = None
    fitting: list[m.Offer] = field(default_factory=list)
    """Settled as it happens. They are all `before` offers, or none is."""
    fitting_ahead: list[m.Offer] = field(default_factory=list)
    """The `before` offers that fit it however figures stand, if it is over."""
    cards: deque[Due] = field(default_factory=deque)
    """The triggers of ordinary cards that have yet to run."""
    is_told: bool = False
    is_paused: bool = False
    """The story has left the rest of its chain until the cards have run."""

    def next_card(self) -> Play[None]:
        if self.cards:
            yield from self.cards.popleft()()

    def answer(self, ask: m.Ask) -> bool:
        """To any of a chain's questions."""
        match chains.question_in(ask):
            case v.directions.ALSO:
                return any(
                    ask.key == f"{v.directions.ALSO.name} {offer.label}"
                    for offer in (*self.fitting, *self.fitting_ahead)
                )
            case v.directions.CARD_FIRST:
                self.is_paused = bool(self.cards)
                return self.is_paused
            case v.directions.AFTER_A_CARD:
                was_paused, self.is_paused = self.is_paused, False
                return was_paused
            case v.directions.CANCELLED:
                return self.happening is not None and self.happening.cancelled
            case v.directions.UNDEFEATED:
                return self.happening is None
        # Each report is of another event, and the `before` triggers have had their turn.
        return True

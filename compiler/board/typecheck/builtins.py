"""The variables that a game's rules bring to a book."""

from collections.abc import Callable, Sequence

from bookc.compiler.board.draft import Draft, made
from bookc.compiler.board.typecheck.units import Unit
from bookc.compiler.lowering.symbols import Declared, Namespace
from bookc.runtime.model import book as m

NONE = "@none"
MOST_TABLE_VALUES = 100
_USUAL_TOP = 20


class Builtins:
    """A book's own name beats each of these, which then goes by an id that no writer can spell."""

    def __init__(self, draft: Draft, units: Sequence[Unit]) -> None:
        self.draft, self._units, self._symbols, self._at = draft, units, units[0].symbols, made(draft.at)
        self.top = min(draft.setting("dial_top"), MOST_TABLE_VALUES) if "dial_top" in draft.settings else _USUAL_TOP
        """The highest that a dial goes."""

    def counter(self, name: str, low: int, high: int, lasts: m.Lifetime) -> None:
        self._add(name, m.Counter(self._id_for(name), low, high, low, lasts, self._at))

    def state(self, name: str, values: Sequence[str], lasts: m.Lifetime) -> None:
        self._add(name, m.State(self._id_for(name), tuple(values), lasts, self._at))

    def card(self, name: str, kind: str) -> None:
        """A state that names one card of a kind, or none, for a game."""
        cards = (written.card for unit in self._units for written in unit.cards)
        self.state(name, (NONE, *(card.id for card in cards if card.kind == kind)), "game")

    def page(self, name: str) -> str:
        """One of the frame's, which a book can turn to. Gives its id."""
        id = f"@{name}" if name in self._symbols.pages else name
        page = Namespace(Declared(id, self._at), {"start": Declared(f"{id}.start", self._at)})
        self._symbols.pages.setdefault(name, page)
        return id

    def _id_for(self, name: str) -> str:
        return f"@{name}" if name in self._symbols.top.variables or name in self._symbols.cards else name

    def _add(self, name: str, variable: m.Variable) -> None:
        self.draft.builtins[name] = variable
        self.draft.variables.append(variable)
        if variable.id == name:
            self._symbols.top.variables[name] = variable


def declare_builtins(draft: Draft, units: Sequence[Unit], of_the_game: Callable[[Builtins], None]) -> None:
    builtins, game = Builtins(draft, units), draft.game
    builtins.counter("players", game.players[0], game.players[-1], "game")
    builtins.state("situation", ("safe", "hostile"), "visit")
    for name in (*game.dials, *game.purses):
        builtins.counter(name, 0, builtins.top, "campaign")
        draft.table_keeps[draft.builtins[name].id] = None
    of_the_game(builtins)

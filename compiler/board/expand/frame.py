"""What a game puts around a book: setting up, the time between games, and what the proof should expect."""

from bookc.compiler.board.draft import DraftPage
from bookc.compiler.board.expand.builder import Builder
from bookc.compiler.board.expand.map_state import MapState
from bookc.compiler.board.expand.story import Story
from bookc.compiler.demands import Demands
from bookc.dsl.wording import counted
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m

BETWEEN, SETUP = m.BETWEEN_GAMES
FRAME = "@frame"


class Frame:
    """As it stands, it frames one game, from the book's `start` to any ending. A subclass adds a campaign."""

    def __init__(self, story: Story) -> None:
        self.story, self.draft, self.hidden = story, story.draft, story.hidden
        self.make = Builder(self.draft.at)
        self.players = self.draft.builtins["players"].id
        self.shared: dict[str, m.Entry] = {}
        self.won = self.hidden.flag("game won", "game")

    def atom(self, atom: m.Condition) -> m.Condition | None:
        """The frame's own form of a condition, where it has one."""
        return None

    def is_side(self, card: m.Card) -> bool:
        return (rank := card.its(v.properties.RANK)) is not None and rank.name("rank") == "side"

    def in_play(self, card: m.Card) -> m.Condition | None:
        return m.Has(card.id, self.make.at) if card.id in self.story.variables else None

    def defeat(self, enemy: m.Card) -> list[m.Statement]:
        return []

    def effect(self, statement: m.Do) -> list[m.Statement]:
        return [statement]

    def store(self, statement: m.Store) -> list[m.Statement]:
        return [statement]

    def ending(self, statement: m.End) -> list[m.Statement]:
        return [statement]

    def offers(self, map_state: MapState) -> list[m.Offer]:
        """What the rules themselves let happen on a map page."""
        return []

    def arrival(self, page: DraftPage) -> list[m.Statement]:
        return []

    def pages(self) -> list[m.Page]:
        return [self.setup_page(self.make.direct(v.directions.SET_UP), self.make.turn(self.draft.start or ""))]

    def demands(self) -> Demands:
        return Demands(players=self.players)

    def page(self, id: str, title: str | None, *entries: m.Entry, actions: tuple[m.Offer, ...] = ()) -> m.Page:
        return m.Page(id, 0, title, entries, actions, self.make.at, defers=id == FRAME)

    def setup_page(self, *then: m.Statement) -> m.Page:
        make = self.make
        counts = [
            make.offer(counted(count, "player"), None, make.store(self.players, count))
            for count in self.draft.game.players
        ]
        choose = m.Choose("@players", tuple(counts), None, make.at, "setup")
        return self.page(SETUP, None, make.entry(f"{SETUP}.start", choose, *then))

    def between_page(self) -> m.Page:
        make = self.make
        again = make.report(v.directions.NEXT_GAME, None, m.Expire("game", make.at), make.turn(f"{SETUP}.start"))
        enough = make.report(
            v.directions.END_CAMPAIGN,
            None,
            make.when(make.is_set(self.won), m.End("win", None, make.at)),
            m.End(None, None, make.at),
        )
        return self.page(BETWEEN, None, make.entry(f"{BETWEEN}.start"), actions=(again, enough))

    def end_of_game(self, result: m.Result | None, title: str | None, at: m.Place) -> list[m.Statement]:
        return [*([self.make.put(self.won)] if result == "win" else []), m.End(result, title, at, f"{BETWEEN}.start")]

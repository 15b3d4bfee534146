"""What the search keeps of all its games: what each has shown, and the positions worth going back to."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from bookc.compiler.confirm.games import PlayedTurn, Position, SearchTurn
from bookc.compiler.confirm.planning.errands import Want
from bookc.compiler.confirm.planning.marks import Mark
from bookc.runtime.model import book as m
from bookc.runtime.model.tree import AnyArm
from bookc.runtime.table.state.paused_story import ArmTaken
from bookc.runtime.table.state.table import AnyTable

_RECORD_HOLDERS = 3
HELD, _BROKEN = 12, 4
"""What a card is worth to a party that wants it, in steps of a dial."""
RICHEST = Want("@riches", 1)


class Archive:
    """Of the games with one number of players."""

    def __init__(self, players: int) -> None:
        self.players = players
        self.shown: dict[Mark, SearchTurn] = {}
        self.taken: set[AnyArm | None] = set()
        self.passed: set[AnyArm | None] = set()
        """The arms that some game has taken, and been further on its way for it."""
        self.chosen: Counter[m.Offer] = Counter()
        self.visits: dict[m.Page, list[list[SearchTurn]]] = defaultdict(list)
        """Ways through each page that were hard to find, or that the writer gave."""
        self.well_equipped: list[Position] = []
        """Where errands have led that were of use, as they may be again."""
        self._after: dict[object, list[Position]] = defaultdict(list)
        self._holders: dict[Want, list[Position]] = defaultdict(list)
        self._records: dict[Want, int] = {}

    def note(self, played: PlayedTurn, table: AnyTable, position: Position | None) -> None:
        for mark in played.marks:
            self.shown.setdefault(mark, played.turn)
        answers = [heard for heard in played.log if isinstance(heard, ArmTaken)]
        self.taken.update(answer.arm for answer in answers)
        if position is None:
            return
        choices = [answer.arm for answer in answers if isinstance(answer.asking, m.Choose)]
        goals = [mark for mark in played.marks if mark.kind == "goal done"]
        for key in (*choices, *goals, *([position.story.page] if played.turn.turned else [])):
            self._after[key][1:] = [position]
        self._note_holdings(table, position)

    def keep_visits(self, game: SearchTurn, since: SearchTurn | None) -> None:
        turns = game.game()
        visit: list[SearchTurn] = []
        for turn in turns[turns.index(since) + 1 if since in turns else 0 :]:
            visit.append(turn)
            if turn.page.map and (turn.turned or turn is game):
                self.visits[turn.page].append(visit)
            visit = [] if turn.turned else visit

    def after(self, key: m.Page | AnyArm | Mark | None) -> list[Position]:
        """The first and the latest position just after arriving on a page, choosing an option or meeting a goal."""
        return self._after.get(key, [])

    def after_goals(self) -> list[Position]:
        return [position for mark in self.shown if mark.kind == "goal done" for position in self._after[mark]]

    def holding(self, want: Want) -> list[Position]:
        """The first and the latest with this card, or the last few to take this dial further than ever."""
        return self._holders.get(want, [])

    def wants_met(self) -> list[Want]:
        return list(self._holders)

    def _note_holdings(self, table: AnyTable, position: Position) -> None:
        dials = {name: value for name, value in table.state.values.items() if type(value) is int}
        cards = dict(_cards_of(table))
        position.holdings = dials | cards
        levels = {Want(name, sign): sign * value for name, value in dials.items() for sign in (1, -1)}
        levels |= {Want(card, 1): worth for card, worth in cards.items()}
        levels[RICHEST] = sum(min(value, HELD) for value in position.holdings.values())
        for want, level in levels.items():
            holders = self._holders[want]
            if not holders or level > self._records[want]:
                self._records[want] = level
                holders[:] = [*holders[1 - _RECORD_HOLDERS :], position]
            elif want.name in cards and level == self._records[want]:
                holders[1:] = [position]


def _cards_of(table: AnyTable) -> Iterator[tuple[str, int]]:
    yield from ((held.card, _BROKEN) for held in getattr(table.state, "broken", ()))
    yield from ((held.card, HELD) for hero in table.state.heroes for held in hero.held)
    yield from ((held.card, HELD) for pile in table.party_cards() for held in pile)

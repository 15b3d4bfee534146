"""What is counted of one game, and how its result is judged."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from bookc.runtime.bots.page_goals import PageGoal, completed
from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.hidden_ids import hidden_id, whereabouts
from bookc.runtime.model.memory import Held
from bookc.runtime.registry import GAMES, Subject
from bookc.runtime.session.engine import Engine
from bookc.runtime.session.game import Game
from bookc.runtime.table.state.decisions import Played
from bookc.runtime.walkthroughs.script import written_title

Result = Literal["win", "loss", "stall", "broken"]


@dataclass
class GameTally:
    """One game."""

    seed: int
    players: int | None
    number: int = 1
    """In its campaign."""
    result: Result = "stall"
    cause: str = ""
    subject: str = ""
    """The comazone that held the Prime, or the main mission."""
    goal: str = ""
    """Of the page on trial, in words."""
    campaign: str = ""
    """`win` or `loss`, if this game settled that."""
    lost_on: str | None = None
    """The page where the bot lost its way, if it did and then didn't win."""
    turns: int = 0
    page: str = ""
    """The latest."""
    visits: Counter[str] = field(default_factory=Counter)
    page_turns: Counter[str] = field(default_factory=Counter)
    wounds: Counter[str] = field(default_factory=Counter)
    defeats: Counter[str] = field(default_factory=Counter)
    steps_to: Counter[str] = field(default_factory=Counter)
    wounds_at: Counter[str] = field(default_factory=Counter)
    taken: Counter[str] = field(default_factory=Counter)
    passed: Counter[str] = field(default_factory=Counter)
    read: set[str] = field(default_factory=set)
    """Entries by id, and triggers by `trigger_id`."""


def is_one_long_campaign(book: m.Book) -> bool:
    return book.rules in GAMES and GAMES[book.rules].is_one_long_campaign


def subject_of(rules: str) -> Subject | None:
    return GAMES[rules].subject if rules in GAMES else None


def trigger_id(offer: m.Offer) -> str:
    return f"{offer.at.file}:{offer.at.line}"


def count(tally: GameTally, event: e.Event | Played, goal: PageGoal | None) -> bool:
    """Whether the game is over. `goal` is that of the page on trial, once it is open."""
    if isinstance(event, Played):
        _count_played(tally, event)
        return _fells_a_demon(event, goal)
    if isinstance(event, e.EntryBegun):
        tally.read.add(event.entry)
    elif isinstance(event, e.PageOpened):
        if goal and goal.turned_to([event]):
            return True
        tally.visits[event.page] += 1
        tally.page = event.page
    return isinstance(event, e.Ending | e.Stuck)


def _fells_a_demon(event: e.Event | Played, goal: PageGoal | None) -> bool:
    return bool(goal and isinstance(event, Played) and event.what == "defeat" and event.key in goal.demons)


def _count_played(tally: GameTally, event: Played) -> None:
    what, of_the_party = event.what, event.seat is not None
    if what == "turn":
        tally.turns += 1
        tally.page_turns[event.key] += 1
    elif what == "test":
        tally.taken[event.key] += 1
        tally.passed[event.key] += event.number
    elif what == "move" and of_the_party:
        tally.steps_to[event.key] += 1
    elif what == "wound" and of_the_party:
        tally.wounds[tally.page] += event.number
        tally.wounds_at[event.key] += event.number
    elif what == "defeat" and of_the_party:
        tally.defeats[tally.page] += 1
    elif what == "loss" and not tally.cause:
        tally.cause = event.text.rstrip(".")


def conclude(tally: GameTally, game: Engine | Game, last: e.Event | Played, goal: PageGoal | None) -> None:
    """`last` ended the game: an ending or a fault or, for a page on trial, another's opening or its demon's defeat."""
    book, values = game.book, game.values
    if subject := subject_of(book.rules):
        tally.subject = subject.of(book, values)
    if is_one_long_campaign(book):
        tally.campaign = (last.result or "") if isinstance(last, e.Ending) else ""
    succeeded = values.get(completed(tally.subject))
    failed = values.get(hidden_id("mission over")) and not succeeded
    got_through = not failed and not tally.cause and not (game.ending and game.ending.result == "loss")
    if isinstance(last, e.Stuck):
        tally.result, tally.cause = "broken", f"{last.at.file}:{last.at.line}: {last.message}"
    elif succeeded or (not failed and _wins(book, last)) or (goal and _meets(goal, game, last, got_through)):
        tally.result, tally.cause = "win", ""
    elif goal and got_through and not isinstance(last, e.Ending):
        tally.result, tally.cause = "loss", "The party left without meeting the page's goal"
    else:
        title = written_title(game) if game.ending else None
        written = "The book fails the mission" if failed else title or f"An ending {whereabouts(tally.page)}"
        tally.result, tally.cause = "loss", tally.cause or written


def _meets(goal: PageGoal, game: Engine | Game, last: e.Event | Played, got_through: bool) -> bool:
    retreated = isinstance(game, Engine) and not goal.retreats.isdisjoint(game.table.reported)
    is_met = goal.is_met(_values_at_the_end(game), goal.turned_to([last]), got_through and not retreated)
    return is_met or _fells_a_demon(last, goal)


def _values_at_the_end(game: Engine | Game) -> Mapping[str, Held]:
    """A campaign that goes on has forgotten them since."""
    return ((game.ending and game.story.at_the_ending) or game.story.memory).values


def _wins(book: m.Book, last: e.Event | Played) -> bool:
    if not isinstance(last, e.Ending):
        return False
    return last.result == "win" or (last.result is None and book.rules == "story" and not _can_be_won(book))


@lru_cache(maxsize=2)
def _can_be_won(book: m.Book) -> bool:
    statements = (each for routine, _ in tree.routines(book) for each in tree.statements(routine.body))
    return any(isinstance(each, m.End) and each.result == "win" for each in statements)

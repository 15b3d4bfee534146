"""What is the same in every play of a book: its blocks linked into steps, and its events and questions.

Each is made when a game first needs it, and then shared with the others.
"""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeVar
from weakref import WeakKeyDictionary

from bookc.runtime import vocabulary as v
from bookc.runtime.messages import events as e
from bookc.runtime.messages import prose
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.memory import ENDS_WITH, Held, starting_value
from bookc.runtime.story import questions as q
from bookc.runtime.story import steps as s

_Key = TypeVar("_Key")
_Made = TypeVar("_Made")

_PARTS = attrgetter("parts")
_MOST_KEPT = 1 << 16
"""Of the things that a book can give rise to without bound."""


class _OnDemand(dict[_Key, _Made]):
    __slots__ = ("_make", "_most")

    def __init__(self, make: Callable[[_Key], _Made], most: int | None = None) -> None:
        self._make, self._most = make, most

    def __missing__(self, key: _Key) -> _Made:
        if len(self) == self._most:
            self.clear()
        made = self[key] = self._make(key)
        return made


@dataclass(slots=True, eq=False, repr=False)
class Arrival:
    """A visit that begins at one entry."""

    page: m.Page
    opening: e.PageOpened | None
    start: s.Start
    first: s.Step
    """The page's `arrival`, which leads on to the entry's body."""


class LinkedBook:
    """An event is None where players are told nothing, as of a secret, or of what the compiler made."""

    def __init__(self, book: m.Book) -> None:
        # Nothing here may refer to the book itself, or it would never be freed.
        variables, entries = book.variable_by_id, book.entry_by_id
        self._variables, self._pages = variables, book.page_of
        self.starts: dict[m.Lifetime, dict[str, Held]] = _OnDemand(
            lambda lifetime: {v.id: starting_value(v) for v in variables.values() if v.lasts in ENDS_WITH[lifetime]}
        )
        """The variables that are reset when a lifetime ends, with their starting values."""
        self.entries: dict[str, s.Start] = _OnDemand(lambda id: s.Start(entries[id]))
        self.arrivals = _OnDemand(self._arrival)
        self._actions: q.Arms = _OnDemand(self._action)
        self.tables: dict[m.Page, q.AtTable] = _OnDemand(
            lambda page: q.AtTable(page, self._actions, _any_values(page.actions))
        )
        self.questions: dict[tuple[m.Choose | m.Page, tuple[m.Offer, ...]], e.Question] = _OnDemand(
            lambda asked: q.offering(*asked), _MOST_KEPT
        )
        self.changes: dict[tuple[str, Held], e.Changed | None] = _OnDemand(
            lambda change: _told(variables[change[0]], change[1]), _MOST_KEPT
        )

    def link(self, block: m.Block, then: s.Step) -> s.Step:
        """The first step of a block that leads on to `then`."""
        step: s.Step = s.Leave(then)
        for statement in reversed(block):
            step = self._step(statement, step)
        return step

    def _step(self, statement: m.Statement, then: s.Step) -> s.Step:
        match statement:
            case m.Prose():
                paragraph = prose.unchanging(statement)
                return s.Tell(paragraph, then) if paragraph else s.Render(statement, then)
            case m.Link(verb="goto"):
                return self.entries[statement.entry]
            case m.Link(verb="read"):
                return s.Read(self.entries[statement.entry], then)
            case m.Link():
                return s.Turn(self.entries[statement.entry].id, statement.at_once)
            case m.Put():
                return s.Put(self._variables[statement.variable].id, statement.value, then)
            case m.Store():
                counter = self._variables[statement.variable]
                assert isinstance(counter, m.Counter)
                return s.Store(statement, counter, then)
            case m.Choose(options=options):
                can_narrow, whole = not all(map(tree.always_offered, options)), q.offering(statement, options)
                return q.Choose(
                    statement, self._arms(statement, then), options, can_narrow, whole, _any_values(options)
                )
            case m.If():
                branches = tuple([(branch.condition, self.link(branch.body, then)) for branch in statement.branches])
                return s.If(branches, self.link(statement.otherwise.body, then) if statement.otherwise else then)
            case m.Test():
                return q.Test(statement, self._arms(statement, then))
            case m.Roll():
                return q.Roll(statement, self._arms(statement, then))
            case m.Riddle():
                return q.Riddle(statement, self._arms(statement, then))
            case m.Stop():
                return s.Leave(s.RUN_OUT)
            case m.End():
                return s.End(statement)
            case m.Assert():
                return s.Assert(statement, then)
            case m.Note() | m.Picture():
                return s.Fill(statement, then) if statement.parts else s.Tell(s.event_of(statement), then)
            case m.Cue():
                return s.Tell(e.Signal(statement.name), then)
            case m.Do():
                return s.Direct(statement, then)
            case m.Ask():
                return self._ask(statement, then)
            case m.Each():
                return self._each(statement, then)
            case m.Scene():
                return s.Scene(statement, self.link(statement.arm.body, s.RUN_OUT), then)
            case m.Expire():
                return s.Expire(statement.lifetime, then)
            case m.Depart():
                return s.Depart(then)

    def _arms(self, statement: m.Statement, then: s.Step) -> q.Arms:
        return {arm: _paid(arm, self.link(arm.body, then)) for arm in tree.arms(statement)} | {None: then}

    def _arrival(self, id: str) -> Arrival:
        start, page = self.entries[id], self._pages[id]
        return Arrival(page, opening(page), start, self.link(page.arrival, start.body(self)))

    def _action(self, action: tree.AnyArm | None) -> s.Step:
        assert isinstance(action, m.Offer)
        return _paid(action, q.Act(action, self.link(action.body, s.RUN_OUT)))

    def _ask(self, ask: m.Ask, then: s.Step) -> q.Ask:
        arms: q.Arms = _OnDemand(lambda arm: self.link(arm.body, then) if arm else then)
        guess = self._variables[ask.variable]
        guesses: dict[str | int, m.Arm] = _OnDemand(lambda answer: m.Arm((q.guessed(ask, answer),), ask.at))
        return q.Ask(ask, arms, starting_value(guess), guesses, isinstance(guess, m.State) and bool(guess.value_titles))

    def _each(self, each: m.Each, then: s.Step) -> s.Step:
        if not each.asks:
            return s.Direct(each, self.link(each.arm.body, then))
        forget = m.Expire("guess", each.at)  # The answers so far were about someone else.
        yes = m.Arm((forget, *each.arm.body), each.at)
        arms: q.Arms = {None: then}
        arms[yes] = self.link(yes.body, q.Each(each, arms, yes, True) if each.over.row is v.effects.EACH else then)
        return q.Each(each, arms, yes, False)


_STOCKS: WeakKeyDictionary[m.Book, LinkedBook] = WeakKeyDictionary()


def linked_book(book: m.Book) -> LinkedBook:
    return _STOCKS.get(book) or _STOCKS.setdefault(book, LinkedBook(book))


def opening(page: m.Page) -> e.PageOpened | None:
    return e.PageOpened(page.id, page.title) if page.title or not page.at.made else None


def _told(variable: m.Variable, value: Held) -> e.Changed | None:
    return None if variable.at.made or variable.secret else e.Changed(variable.id, value)


def _any_values(offers: tuple[m.Offer, ...]) -> bool:
    return any(map(_PARTS, offers))


def _paid(arm: tree.AnyArm, body: s.Step) -> s.Step:
    return q.Pay(arm, body) if isinstance(arm, m.Offer) and (arm.cost or arm.once) else body

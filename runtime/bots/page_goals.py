"""What it is to win one page alone, worked out from the book's links. docs/simulate.md gives the definition."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from bookc.runtime import vocabulary as v
from bookc.runtime.messages import events as e
from bookc.runtime.messages import wording
from bookc.runtime.model import book as m
from bookc.runtime.model import lookup, tree
from bookc.runtime.model.hidden_ids import hidden_id
from bookc.runtime.model.memory import Held
from bookc.runtime.text import bare

_MISSION_SUCCESS = "@frame.success"

_Links = Mapping[m.Page, Collection[m.Page]]


class PageGoal(NamedTuple):
    """Any one of these meets it, and so does winning the game."""

    page: m.Page
    mission: str = ""
    """Its success."""
    demons: tuple[str, ...] = ()
    """The defeat of one."""
    onward: tuple[m.Page, ...] = ()
    """Turning to one."""
    by_leaving: bool = False
    """Leaving for anywhere without a loss, which the next two narrow."""
    gifts: tuple[str, ...] = ()
    """One of these variables must have been set."""
    retreats: frozenset[m.Offer] = frozenset()
    """Not by these."""

    @property
    def flags(self) -> tuple[str, ...]:
        """The variables that it turns on."""
        return (*self.gifts, *([completed(self.mission)] if self.mission else ()))

    def is_met(self, values: Mapping[str, Held], turned_to: str | None, got_away: bool) -> bool:
        """But for the demons. `got_away` is whether the page is over, with no loss and no retreat."""
        if (self.mission and values[completed(self.mission)]) or any(page.id == turned_to for page in self.onward):
            return True
        return self.by_leaving and got_away and (not self.gifts or any(values[gift] for gift in self.gifts))

    def turned_to(self, events: Iterable[object]) -> str | None:
        """The first other page that these open."""
        opened = (event.page for event in events if isinstance(event, e.PageOpened))
        return next((page for page in opened if page != self.page.id), None)

    def in_words(self, book: m.Book) -> str:
        ways = [f"complete {wording.title_of(self.mission, book)}"] if self.mission else []
        ways += [f"defeat {wording.title_of(demon, book)}" for demon in self.demons]
        ways += [f"go on to {page.title or bare(page.id)}" for page in self.onward]
        for gift in map(book.variable_by_id.__getitem__, self.gifts):
            name = gift.title if isinstance(gift, m.Item) and gift.title else wording.title_of(gift.id, book)
            ways.append(f"leave with {name}" if isinstance(gift, m.Item) else f"leave with {name} set")
        if self.by_leaving and not self.gifts:
            ways.append("leave by another way than the party came in" if self.retreats else "leave by any way")
        return ", or ".join(ways) or "win the game"


def completed(mission: str) -> str:
    return hidden_id(f"{mission} completed this game")


def goal_of(book: m.Book, page: m.Page, values: Mapping[str, Held]) -> PageGoal:
    """`values` are the story's, once the page is open."""
    in_force = (values.get(id) for id in (lookup.builtin(book, "mission"), hidden_id("side mission")) if id)
    cards = (book.card_by_id[str(id)] for id in in_force if id in book.card_by_id)
    here = (card.id for card in cards if (at := card.its(v.properties.AT)) and at.name("page") == page.id)
    return _goal(book, page, next(here, ""))


@lru_cache(maxsize=8)
def _goal(book: m.Book, page: m.Page, mission: str) -> PageGoal:
    pages = {each: list(_statements(book, each)) for each in book.pages}
    links = {each: _turns(book, statements) - {each} for each, statements in pages.items()}
    result = "win" if book.board or any(_ends(statements, "win") for statements in pages.values()) else None
    finishes = {
        each
        for each, statements in pages.items()
        if not each.at.made and (_ends(statements, result) or _demons(statements) or _succeeds(statements))
    }
    own = pages[page]
    can_complete = _succeeds(own) or any(isinstance(s, m.Put) and s.variable == completed(mission) for s in own)
    goal = PageGoal(page, mission * can_complete, _demons(own), _onward(book, links, page, finishes))
    if goal.mission or goal.demons or goal.onward or _ends(own, result):
        return goal
    to_the_frame = {each for each in pages if not each.at.made and any(to.at.made for to in links[each])}
    if page not in to_the_frame:
        onward = _onward(book, links, page, to_the_frame)
        return PageGoal(page, onward=onward) if onward else PageGoal(page, by_leaving=True, gifts=_gifts(book, page))
    return PageGoal(page, by_leaving=True, retreats=_retreats(book, page))


def _statements(book: m.Book, page: m.Page, routines: Iterable[tree.Routine] | None = None) -> Iterator[m.Statement]:
    """All that can be read before the page turns, but for the rules' own last resorts."""
    own: tuple[tree.Routine, ...] = (
        *page.entries,
        *(offer for offer in page.actions if not (offer.last_resort and offer.at.made)),
    )
    pending = list(own if routines is None else routines)
    for routine in pending:
        for statement in tree.statements(routine.body):
            yield statement
            if isinstance(statement, m.Link) and statement.verb != "turn":
                pending += [entry] if (entry := book.entry_by_id[statement.entry]) not in pending else []


def _turns(book: m.Book, statements: Iterable[m.Statement]) -> set[m.Page]:
    return {book.page_of[each.entry] for each in statements if isinstance(each, m.Link) and each.verb == "turn"}


def _ends(statements: Iterable[m.Statement], result: str | None) -> bool:
    return any(isinstance(each, m.End) and each.result == result for each in statements)


def _succeeds(statements: Iterable[m.Statement]) -> bool:
    return any(isinstance(each, m.Link) and each.entry == _MISSION_SUCCESS for each in statements)


def _demons(statements: Iterable[m.Statement]) -> tuple[str, ...]:
    effects = (each.effect for each in statements if isinstance(each, m.Do))
    return tuple(dict.fromkeys(each.name("demon") for each in effects if each.row == v.effects.ENCOUNTER_DEMON))


def _onward(book: m.Book, links: _Links, page: m.Page, finishes: Collection[m.Page]) -> tuple[m.Page, ...]:
    """The pages that it turns to, from which a finish can be reached without it, and that aren't the way back."""
    sources = defaultdict[m.Page, list[m.Page]](list)
    for source in (each for each in links if not each.at.made):
        for to in links[source]:
            sources[to].append(source)
    start = [book.page_of[book.start]]
    togo, leading_here = _distances(sources, finishes), _distances(sources, [page])
    is_reached, without_it = page in _distances(links, start), _distances(sources, finishes, page)

    def is_behind(other: m.Page) -> bool:
        must_be_passed = is_reached and page not in _distances(links, start, other)
        return must_be_passed or (other in leading_here and togo[other] >= togo[page])

    return tuple(each for each in book.pages if each in links[page] and each in without_it and not is_behind(each))


def _distances(links: _Links, starts: Iterable[m.Page], avoiding: m.Page | None = None) -> dict[m.Page, int]:
    order = [page for page in starts if page is not avoiding]
    found = dict.fromkeys(order, 0)
    for page in order:
        for other in links[page]:
            if other not in found and other is not avoiding:
                found[other] = found[page] + 1
                order.append(other)
    return found


def _gifts(book: m.Book, page: m.Page) -> tuple[str, ...]:
    """The quest items and flags that the party can earn here, and that other pages ask about."""
    asked = set[str]()
    for other in (each for each in book.pages if each is not page):
        arms = [*other.actions, *(arm for statement in _statements(book, other) for arm in tree.arms(statement))]
        conditions = (arm.condition for arm in arms if isinstance(arm, m.Offer | m.Branch) and arm.condition)
        asked.update(variable for condition in conditions for variable in tree.variables_in(condition))
    on_arrival = page.entries[0].body if page.entries else ()
    routines: tuple[tree.Routine, ...] = (*page.entries, *page.actions)
    written = _statements(book, page, [routine for routine in routines if not routine.at.made])
    puts = (each for each in written if isinstance(each, m.Put) and each not in on_arrival)
    given = (put.variable for put in puts if put.value is True and put.variable in asked)
    lasting = (id for id in given if book.variable_by_id[id].lasts not in ("guess", "turn", "visit"))
    return tuple(dict.fromkeys(id for id in lasting if lookup.is_open(book, id)))


def _retreats(book: m.Book, page: m.Page) -> frozenset[m.Offer]:
    """The exits on the spaces where the party comes in, unless there is no other way out."""
    starts = [space.id for space in page.map.spaces if "start" in space.markers] if page.map else []
    ways = [
        offer
        for offer in page.actions
        if not offer.last_resort and _turns(book, _statements(book, page, [offer])) - {page}
    ]
    back = [way for way in ways if way.event and way.event.row == v.events.EXIT and way.event.name("space") in starts]
    return frozenset(back if len(back) < len(ways) else ())

"""What must be done on the table before a step of the plan can work: standing somewhere, or getting something."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from itertools import dropwhile, product

from bookc.runtime import vocabulary as v
from bookc.runtime.bots import aims
from bookc.runtime.bots.aims import Aim
from bookc.runtime.bots.planning.plan_following import PlanFollower
from bookc.runtime.bots.planning.question_graph import Transition
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.table.rules import costs
from bookc.runtime.table.scripting import reporting
from bookc.runtime.table.state import evaluate, groups
from bookc.runtime.table.state.context import Context
from bookc.runtime.table.state.pieces import Foe, Hero
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.table.state.terrain import FAR
from bookc.runtime.vocabulary.chains import question_in

_MOST_POSTS = 3
"""The spaces that a condition names, of which every arrangement of the party is tried."""
_BRINGS = ("gain", "gains", "becomes", "place", "raise", "set", "encounter")
_TAKES_AWAY = ("lose", "loses", "remove", "lower", "set")
_SCAVENGED = frozenset(("food", "scrap", "batteries", "battery"))


def prepared(table: AnyTable, route: PlanFollower, step: Transition, aim: Aim) -> Aim | None:
    """The step's own aim, or what must be done first for it to work; None if nothing on the page would do."""
    ahead, more, fewer = list(route.questions_ahead()), _lacking(table, aim), set[str]()
    the_party = {table.index.game.figures, "active", "everyone"}

    def works(supposed: AnyTable) -> bool:
        return route.gains_by(
            route.graph.past_the_table(step.to, lambda ask: evaluate.answer(supposed, ask, Context()))
        )

    if ahead and isinstance(step.to.asking, m.Test) and ahead[0][1].answer == "fail":
        passing = next(each for each in route.graph.steps(step.to) if each.answer == "pass")
        aim = aim if route.gains_by(passing.to) else aim._replace(attribute=None, to_fail=True)
    if isinstance(step.to.asking, m.Ask) and aim.event != "fight":
        asks = [(stop.asking, hoped.answer) for stop, hoped in ahead if isinstance(stop.asking, m.Ask)]
        named = list(dict.fromkeys(name for ask, _ in asks for name in _names_in(ask.query)))
        ready = _posted(table, aim, named, works) if the_party.intersection(named) else aim if works(table) else None
        if ready and not more:
            return ready
        for ask, hoped in asks:
            if (now := evaluate.answer(table, ask, Context())) != hoped:
                is_short = now < hoped if isinstance(now, int) and isinstance(hoped, int) else hoped != "no"
                (more if is_short else fewer).update(_names_in(ask.query))
    elif not more:
        return aim
    # Whose a thing is, and where, says nothing of what would bring it.
    more, fewer = (names.difference(the_party, table.terrain.spaces) for names in (more, fewer))
    sources = (each for each in _supplied(table, more, fewer) if each.offer is not aim.offer)
    return next((each._replace(sought=frozenset(more)) for each in sources if aims.can_reach(table, each)), None)


def asks_later(route: PlanFollower) -> bool:
    """Whether the step asks the table something after a test, a roll or a choice, which `prepared` can't foresee."""
    later = dropwhile(lambda asking: isinstance(asking, m.Ask), (stop.asking for stop, _ in route.questions_ahead()))
    return any(isinstance(asking, m.Ask) and not question_in(asking) for asking in later)


def _lacking(table: AnyTable, aim: Aim) -> set[str]:
    """What the aim's own header calls for: a price, or someone for its event to befall."""
    header = aim.offer.event if aim.offer else None
    if header and not costs.can_pay(table, table.active, header, Context()):
        return set(_names_in(header.name("paid")))
    if header and aim.event in ("gain", *aims.FOUGHT_FOR) and not aim.foes:
        return set(_names_in(header.get("whom")))
    return set()


def _names_in(given: m.Given | None) -> Iterator[str]:
    """Of the cards, tokens, spaces and variables that a query or an effect speaks of."""
    if isinstance(given, str):
        yield given.removeprefix("@")
    elif isinstance(given, m.Phrase):
        for argument in given.arguments:
            yield from _names_in(argument.value)
    elif isinstance(given, m.Listed):
        for item in given.items:
            yield from _names_in(item)
    elif isinstance(given, m.Count | m.Has | m.IsSet | m.Is):
        yield from _names_in(given.variable)


def _posted(table: AnyTable, aim: Aim, named: Iterable[str], works: Callable[[AnyTable], bool]) -> Aim | None:
    """The active figure's part in the nearest arrangement of the party that works, if any does."""
    party, me = [hero for hero in table.standing if hero.space], table.active
    if me not in party:
        return None
    places = groups.spaces_of(table, [piece for name in named for piece in groups.members(table, name, Context())])
    walk, posts = table.terrain.walk, [*places[:_MOST_POSTS], *aim.spaces[:1]]
    choices = [_within_reach(table, hero.space, posts) for hero in party]

    def steps(spaces: tuple[str, ...]) -> int:
        return sum(walk[hero.space][space] for hero, space in zip(party, spaces, strict=True))

    for spaces in sorted(product(*choices), key=steps):
        post_of = {hero.serial: space for hero, space in zip(party, spaces, strict=True)}
        for doer in sorted(party, key=lambda hero: hero is not me):
            if (not aim.spaces or post_of[doer.serial] in aim.spaces) and works(_supposing(table, post_of, doer)):
                mine = (post_of[me.serial],)
                return aim._replace(spaces=mine) if doer is me and not steps(spaces) else Aim("post", None, mine)
    return None


def _within_reach(table: AnyTable, here: str, posts: list[str]) -> list[str]:
    """With one space beside, for a condition that wants the figure gone."""
    aside = [space for space in table.terrain.ways[here] if space not in posts][:1]
    return [space for space in dict.fromkeys((here, *posts, *aside)) if table.terrain.walk[here][space] < FAR]


def _supposing(table: AnyTable, spaces: dict[int, str], active: Hero) -> AnyTable:
    supposed = copy(table)
    state = supposed.state = copy(table.state)
    state.heroes, state.active = [copy(hero) for hero in state.heroes], state.heroes.index(active)
    for hero in state.heroes:
        hero.space = spaces.get(hero.serial)
    return supposed


def _supplied(table: AnyTable, more: set[str], fewer: set[str]) -> Iterator[Aim]:
    """Whatever on this page would bring more of some things, or take others away."""
    foes = [piece for name in sorted(fewer) for piece in groups.members(table, name, Context())]
    if foes := [foe for foe in foes if isinstance(foe, Foe)]:
        yield aims.fight(table, [foe for foe in table.state.foes if foe in foes])
    for offer in table.story.offers:
        if offer.event and not offer.last_resort and reporting.would_fire(table, offer):
            effects = list(_effects(table.book, offer.body, set()))
            if _touch(effects, _BRINGS, more) or _touch(effects, _TAKES_AWAY, fewer):
                yield aims.aim_of(table, offer)
    listed = {
        name for each in table.story.page.features if each.row == v.properties.SEARCH for name in each.names("items")
    }
    for event, finds in (("search", listed), ("scavenge", _SCAVENGED)):
        if more & finds and (spaces := aims.tokens(table, event)):
            yield Aim(event, None, spaces)


def _effects(book: m.Book, block: m.Block, entered: set[str]) -> Iterator[m.Phrase]:
    for statement in tree.with_steps(block):
        if isinstance(statement, m.Do):
            yield statement.effect
        elif isinstance(statement, m.Link) and statement.verb != "turn" and statement.entry not in entered:
            entered.add(statement.entry)
            yield from _effects(book, book.entry_by_id[statement.entry].body, entered)


def _touch(effects: list[m.Phrase], verbs: tuple[str, ...], things: set[str]) -> bool:
    return any(
        (effect.name("verb") or effect.row.name.split()[0]) in verbs and not things.isdisjoint(_names_in(effect))
        for effect in effects
    )

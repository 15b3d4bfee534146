"""Maps that players can skip: an exit where they start, and a door that they can walk round."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from bookc.compiler.board.analysis.bodies import is_a_turn, sure_statements
from bookc.compiler.board.analysis.survey import Survey, moves_enemies, only, phrases_in
from bookc.compiler.board.draft import DraftPage, event_of, named
from bookc.dsl.diagnostic import Code, Diagnostic, label
from bookc.dsl.wording import names
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import bare
from bookc.runtime.vocabulary.geometry import IMPASSABLE

EXIT_ON_START = Code(
    "exit-on-start",
    "warning",
    meaning="""
        The only way onward from this map is on a `start` space, and has no `if`, cost or test, so the party can go on
        without setting foot on the rest. A way back to the page before, to the Nexus or to the travel map may be
        there.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        page hall
          map
            | a b
            space a floor: start
            space b hatch
          entry start
          on exit floor: end win
          on threat: end loss
    """,
    fix="Move it to another space, or give it an `if` that sends the party across the map first.",
)


def exits_on_start(survey: Survey) -> Iterator[Diagnostic]:
    leads_to: dict[DraftPage, set[str]] = {}
    pages = {page.id: page for page in survey.draft.pages}

    def leads_back(link: m.Link, page: DraftPage) -> bool:
        if (target := pages.get(_page_of(link))) is None:
            return True
        if target not in leads_to:
            nodes = survey.with_entries_read(survey.under[target])
            leads_to[target] = {_page_of(each) for each in only(m.Link, nodes) if each.verb == "turn"}
        return target is page or page.id in leads_to[target]

    for page, map in survey.map_pages:
        starts = {space.id for space in map.spaces if "start" in space.markers}
        for trigger in page.triggers if len(starts) < len(map.spaces) else ():
            event = event_of(trigger)
            is_guarded = any(trigger.header.get(slot) for slot in ("if", "paid"))
            if event.row not in (v.events.EXIT, v.events.REACH) or event.name("space") not in starts or is_guarded:
                continue
            *_, way = None, *sure_statements(survey, trigger.body)
            goes_back = leads_back(way, page) if isinstance(way, m.Link) else is_a_turn(way)
            if not _leads_on(way) or goes_back or _party_is_moved(survey, page):
                continue
            onward = [each for each in survey.with_entries_read(survey.under[page]) if _leads_on(each)]
            if all(each is way or (isinstance(each, m.Link) and leads_back(each, page)) for each in onward):
                where = f"`{bare(event.name('space'))}`"
                message = f"the party can skip this map: its only way onward is on {where}, where they start"
                yield EXIT_ON_START.at(trigger.at, message, help=EXIT_ON_START.fix)


def _page_of(link: m.Link) -> str:
    return link.entry.rpartition(".")[0]


def _leads_on(node: object) -> bool:
    if isinstance(node, m.Do) and node.effect.row in (v.effects.ENCOUNTER_DEMON, v.effects.MISSION_SUCCEEDS):
        return True
    return is_a_turn(node) or (isinstance(node, m.End) and node.result != "loss")


def _party_is_moved(survey: Survey, page: DraftPage) -> bool:
    moves = phrases_in(survey.with_entries_read(survey.nodes(*page.entries)), v.effects.MOVE)
    return not all(moves_enemies(survey.draft, move) for move in moves)


NEEDLESS_DOOR = Code(
    "needless-door",
    "warning",
    meaning="""
        The story opens this locked door, wall or gap, but players needn't wait for that: a way round it is at most
        two steps longer, and has no colored border, no danger and nothing that shuts. Spaces that touch share an open
        border unless told.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        page hall
          map
            | a b
            | c c
            space a floor: start
            space b pantry
            space c passage
            border floor pantry: locked door
          entry start
          on action "Unlock" at floor: set border floor pantry to open
          on exit pantry: end win
          on threat: end loss
    """,
    fix="Put a `wall` on the way round, or take the door out.",
)
_MOST_EXTRA_STEPS = 2
_HARMLESS = (
    *v.effects.GAINING,
    v.effects.HEALS,
    v.effects.SET_BORDER,
    v.effects.DISCOVER,
    v.effects.REVEAL_CLUE,
    v.effects.OPEN_TASK,
)
_CHOSEN = (v.events.ACTION, v.events.TASK, v.events.EXIT)


def needless_doors(survey: Survey) -> Iterator[Diagnostic]:
    for page, map in survey.map_pages:
        written = survey.under[page]
        changes = phrases_in(written, v.effects.SET_BORDER)
        opened = {_sides(each) for each in changes if each.name("kind") not in IMPASSABLE}
        # A door that the story asks about matters, however it is walked round.
        opened -= {_sides(each) for each in phrases_in(written, v.queries.BORDER)}
        doors = [each for each in map.borders if each.kind in IMPASSABLE and {each.one, each.other} in opened]
        # A way round that only some can take, or that leads only one way, doesn't make a door needless.
        if not doors or page.id in survey.draft.shifting or any(each.one_way or each.own for each in map.borders):
            continue
        changed, dangers = {_sides(each) for each in changes}, _dangerous_spaces(survey, page)
        free = [each for each in map.borders if each.kind in ("open", "door") and {each.one, each.other} not in changed]
        starts = [space.id for space in map.spaces if "start" in space.markers]
        walkable = _routes(starts, [each for each in map.borders if each.kind not in IMPASSABLE], set())
        for door in doors:
            # If both sides lie behind another door, either could be the near one.
            near, far = sorted((door.one, door.other), key=lambda side: len(walkable.get(side, map.spaces)))
            way = _short_way([near], 1, far, free, dangers)
            if way is None and near in walkable:
                way = _short_way(starts, len(walkable[near]), far, free, dangers)
            if way and not _opens_from(survey, page, door, far):
                yield _walked_round(door, way, map)


def _short_way(
    starts: list[str], by_the_door: int, goal: str, borders: list[m.Border], dangers: set[str]
) -> tuple[str, ...] | None:
    way = _routes(starts, borders, dangers).get(goal, ())
    return way if 0 < len(way) - 1 <= by_the_door + _MOST_EXTRA_STEPS else None


def _sides(phrase: m.Phrase) -> frozenset[str]:
    return frozenset((phrase.name("one"), phrase.name("other")))


def _walked_round(door: m.Border, way: tuple[str, ...], map: m.Map) -> Diagnostic:
    what = "locked door" if door.kind == "locked" else door.kind
    one, other = way[-2:]
    through = f" through {names(bare(id) for id in way[1:-1])}" if len(way) > 2 else ""
    return NEEDLESS_DOOR.at(
        door.at,
        f"players can walk round this {what}, from `{bare(way[0])}`{through} to `{bare(other)}`",
        related=tuple(label(each.at, f"this touches `{bare(other)}`") for each in map.spaces if each.id == one),
        help=f"Shut the way round, as with `border {bare(one)} {bare(other)}: wall`, or take the {what} out.",
    )


def _opens_from(survey: Survey, page: DraftPage, door: m.Border, side: str) -> bool:
    """A door that is opened from behind is a short cut, which is meant to be walked round first."""
    return any(
        side in (event_of(trigger).name("space"), named(event_of(trigger).get("at")))
        and frozenset((door.one, door.other)) in map(_sides, phrases_in(survey.nodes(trigger), v.effects.SET_BORDER))
        for trigger in page.triggers
    )


def _dangerous_spaces(survey: Survey, page: DraftPage) -> set[str]:
    """Those where something can befall whoever passes, which makes the way round a choice."""
    spaces, where_it_happens = set[str](), set[object]()
    for trigger in survey.draft.triggers_on(page):
        event, body = event_of(trigger), survey.with_entries_read(survey.nodes(trigger.body))
        where_it_happens.update(event.phrases("at"))
        harms = any(each.effect.row not in _HARMLESS for each in only(m.Do, body))
        harms = harms or any(isinstance(each, m.End | m.Store | m.Test) or is_a_turn(each) for each in body)
        if harms and event.row not in _CHOSEN:
            spaces |= {event.name("space"), named(event.get("at"))}
    harmless = {
        place.get("at") for place in phrases_in(survey.under[page], v.effects.PLACE) if _is_a_find(survey, place)
    }
    for phrase in phrases_in(survey.under[page], v.groups.GROUP, v.groups.AT, v.groups.WITHIN, v.groups.NEXT_TO):
        if phrase not in where_it_happens and phrase not in harmless:
            spaces.add(phrase.name("what") or phrase.name("of"))
    return spaces


def _is_a_find(survey: Survey, place: m.Phrase) -> bool:
    return place.name("token") in survey.draft.game.tokens


def _routes(starts: Iterable[str], borders: list[m.Border], avoided: set[str]) -> dict[str, tuple[str, ...]]:
    """The spaces on a shortest walk to each space. It may begin or end on an `avoided` one."""
    beside: dict[str, list[str]] = defaultdict(list)
    for border in borders:
        beside[border.one].append(border.other)
        beside[border.other].append(border.one)
    routes: dict[str, tuple[str, ...]] = {start: (start,) for start in starts}
    pending = list(routes)
    for space in pending:
        for onward in beside[space]:
            if onward not in routes:
                routes[onward] = (*routes[space], onward)
                pending += [] if onward in avoided else [onward]
    return routes

"""Spaces that matter, and that nobody can get to."""

from collections.abc import Iterator
from dataclasses import replace

from bookc.compiler.board.analysis.reachability import Fact, Milestone, Reachability, standing_on
from bookc.compiler.board.analysis.survey import Survey, moves_enemies, only, phrases_in
from bookc.compiler.board.draft import DraftPage, event_of, named
from bookc.dsl.diagnostic import Code, Diagnostic, Location, label
from bookc.dsl.wording import names
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import bare
from bookc.runtime.vocabulary.geometry import IMPASSABLE

WALLED_OFF = Code(
    "walled-off",
    "error",
    meaning="""
        A trigger waits for someone on this space, but walls, gaps or doors that nothing unlocks stand on every way
        there. On a travel map: no road leads to this location, and nothing else turns to its page.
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
            space b pantry
            border floor pantry: locked door
          entry start
          on reach pantry: end win
          on threat: end loss
    """,
    fix="Change a border, open one with `set border`, or `move` someone there.",
)
STRANDED_MARKER = Code(
    "stranded-marker",
    "warning",
    meaning="""
        Nobody can walk to this search or scavenge spot; or enemies start on this space, where the party can neither
        reach nor see them.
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
            space b shelf: scavenge
            border floor shelf: gap
          entry start
          on threat: end loss
    """,
    fix="Open a way there, or move the marker.",
)
_IN_PERSON = (
    v.events.ACTION,
    v.events.REACH,
    *v.events.OF_STORY_TOKENS,
    v.events.INNER_CHILD,
    v.events.EXIT,
    v.events.TASK,
)


def walled_off_spaces(survey: Survey) -> Iterator[Diagnostic]:
    from bookc.compiler.board.expand.builder import Hidden
    from bookc.compiler.board.expand.map_state import MapState

    walls: list[tuple[Diagnostic, DraftPage, list[m.Space]]] = []
    for page, map in survey.map_pages:
        routes = MapState(survey.draft, page, Hidden(page.at)).routes
        walkable = {id for id in routes if routes[id]}
        for region in _regions(map, walkable):
            waiting = {space: triggers for space in region if (triggers := _waiting_at(survey, page, space))}
            if waiting:
                walls.append((_walled_off(map, region, waiting, walkable), page, region))
            for space in region:
                if space not in waiting and (fault := _stranded(survey, page, map, space, walkable)):
                    yield STRANDED_MARKER.at(space.at, fault, help=STRANDED_MARKER.fix)
    play = Reachability(survey) if walls else None
    for wall, page, region in walls:
        # What lies behind a wall that is meant is judged by itself.
        if play and not survey.is_allowed(wall):
            lost = play.assume(*(standing_on(space.id) for space in region))
            wall = replace(wall, covers=(*wall.covers, *(Location(*at) for at in _places_of(survey, page, lost))))
        yield wall


def _regions(map: m.Map, walkable: set[str]) -> list[list[m.Space]]:
    """The spaces that nobody can get to, grouped so that one opening would do for each group."""
    cut_off = {space.id: [space] for space in map.spaces if space.id not in walkable}
    for border in map.borders:
        one, other = cut_off.get(border.one), cut_off.get(border.other)
        if one and other and one is not other and border.kind not in IMPASSABLE:
            one += other
            cut_off |= {space.id: one for space in other}
    return list({id(region): region for region in cut_off.values()}.values())


def _walled_off(
    map: m.Map, region: list[m.Space], waiting: dict[m.Space, list[m.Trigger]], walkable: set[str]
) -> Diagnostic:
    inside, triggers = {space.id for space in region}, [trigger for each in waiting.values() for trigger in each]
    around = [border for border in map.borders if (border.one in inside) != (border.other in inside)]
    in_the_way = [border for border in around if walkable & {border.one, border.other}] or around
    message, at = f"nobody can get to {names(bare(space.id) for space in waiting)}", next(iter(waiting)).at
    if in_the_way:
        kind, at = in_the_way[0].kind, in_the_way[0].at
        message += ": nothing unlocks this door" if kind == "locked" else f": this {kind} is in the way"
    related = [label(border.at, "this way is shut too") for border in in_the_way[1:4]]
    related += [label(trigger.at, "so this can never happen") for trigger in triggers]
    covers = tuple(Location(*trigger.at) for trigger in triggers)
    return WALLED_OFF.at(at, message, related=tuple(related), help=WALLED_OFF.fix, covers=covers)


def _places_of(survey: Survey, page: DraftPage, lost: list[Fact]) -> Iterator[m.Place]:
    """Where the proof would tell of each thing that is lost behind a wall."""
    draft, goals = survey.draft, only(Milestone, lost)
    yield from (entry.at for entry in only(m.Entry, lost))
    for card in draft.of_kind("comazone", "mission") if goals else ():
        named_by = [
            its.name(slot)
            for slot in ("demon", "page")
            for its in (card.its(v.properties.DEMON), card.its(v.properties.AT))
            if its
        ]
        if any(goal.of in (card.id, *filter(None, named_by)) or goal == ("mission", "") for goal in goals):
            yield card.at
    if Milestone("win") in goals:
        yield from (promise.at for promise in draft.promises if promise.never is None)


def _waiting_at(survey: Survey, page: DraftPage, space: m.Space) -> list[m.Trigger]:
    return [
        trigger
        for trigger in survey.draft.triggers_on(page)
        if (event := event_of(trigger)).row in _IN_PERSON and space.id in (event.name("space"), named(event.get("at")))
    ]


def _stranded(survey: Survey, page: DraftPage, map: m.Map, space: m.Space, walkable: set[str]) -> str:
    written = survey.under[page]
    moves = phrases_in(written, *v.effects.MOVES)
    # A move to a picked space might be to this one.
    carried = any(page.space(named(move.get("to"))) is None for move in moves)
    if not carried and (spot := next((each for each in space.markers if each in ("search", "scavenge")), None)):
        return f"nobody can get to the {spot} spot on `{bare(space.id)}`"
    if "enemies" not in space.markers or not phrases_in(written, *v.effects.ENCOUNTERS):
        return ""
    seen = any(sight.space in walkable and space.id in sight.sees for sight in map.sight)
    may_change = phrases_in(written, v.effects.SET_BORDER) or any(moves_enemies(survey.draft, move) for move in moves)
    if seen or carried or may_change:
        return ""
    return f"enemies start on `{bare(space.id)}`, where the party can neither reach nor see them"

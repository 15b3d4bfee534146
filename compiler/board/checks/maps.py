"""What every map page needs: a threat, a start, and a way to each space that matters."""

from collections.abc import Iterator

from bookc.compiler.board.checks.survey import Survey, moves_enemies, only, phrases_in
from bookc.compiler.board.draft import ENCOUNTERS, DraftPage, event_of, named
from bookc.dsl.diagnostic import Code, Diagnostic, Location, label
from bookc.runtime import model as m
from bookc.runtime.text import bare

NO_THREAT = Code(
    "no-threat",
    "warning",
    meaning="""
        When the threat track fills while the situation is safe, the rules send players to the page's threat
        entry. This map page has no `on threat`, and neither the header nor a card supplies one.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        page hall
          map
            | a
            space a floor: start
          entry start
          on exit floor: end win
    """,
    fix="Add `on threat`, with what happens when the party lingers.",
)


def no_threat(survey: Survey) -> Iterator[Diagnostic]:
    for page, _ in survey.map_pages:
        heard = {event_of(each).row for each in page.triggers + survey.visiting_triggers(page)}
        if "event threat" not in heard and not _is_a_last_fight(survey, page):
            message = f"nothing happens on `{bare(page.id)}` when the threat track fills"
            yield NO_THREAT.at(page.at, message, help=NO_THREAT.fix)


def _is_a_last_fight(survey: Survey, page: DraftPage) -> bool:
    """It is hostile from its first line until the game ends, so the track never fills while it is safe."""
    start = survey.entries.get(f"{page.id}.start")
    for fight in only(m.Do, start.body if start else ()):
        if fight.effect.row in ("effect encounter", "effect encounter demon") and not fight.effect.get("safe"):
            triggers = page.triggers + survey.draft.encounter_triggers.get(fight, [])
            cleared = (each for each in triggers if event_of(each).row == "event cleared" and not each.header.get("if"))
            return any(only(m.End, each.body) for each in cleared)
    return False


NO_START = Code(
    "no-start",
    "error",
    meaning="No space of this map is marked `start`, and no entry moves the party onto one.",
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        page hall
          map
            | a
            space a floor
          entry start
          on threat: end loss
    """,
    fix="Mark a space, as in `space a floor: start`.",
)


def no_start(survey: Survey) -> Iterator[Diagnostic]:
    party = ("everyone", survey.draft.game.figures)
    for page, map in survey.map_pages:
        if map.spaces and not any("start" in space.markers for space in map.spaces):
            moves = phrases_in(survey.nodes(*page.entries), "effect move")
            if not any(named(move.get("who")) in party for move in moves):
                help = f"Mark a space, as in `space {map.spaces[0].letter} {bare(map.spaces[0].id)}: start`."
                yield NO_START.at(map.at, "this map doesn't say where the party starts", help=help)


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
_IN_PERSON = {f"event {name}" for name in ("action", "reach", "insight", "objective", "inner child", "exit", "task")}


def walled_off_spaces(survey: Survey) -> Iterator[Diagnostic]:
    from bookc.compiler.board.ground import Ground
    from bookc.compiler.board.make import Hidden

    for page, map in survey.map_pages:
        routes = Ground(survey.draft, page, Hidden(page.at)).routes
        for space in (space for space in map.spaces if not routes[space.id]):
            if waiting := _waiting_at(survey, page, space):
                yield WALLED_OFF.at(
                    space.at,
                    f"nobody can get to `{bare(space.id)}`",
                    related=tuple(label(trigger.at, "so this can never happen") for trigger in waiting),
                    help=WALLED_OFF.fix,
                    covers=tuple(Location(*trigger.at) for trigger in waiting),
                )
            elif fault := _stranded(survey, page, map, space, {id for id in routes if routes[id]}):
                yield STRANDED_MARKER.at(space.at, fault, help=STRANDED_MARKER.fix)


def _waiting_at(survey: Survey, page: DraftPage, space: m.Space) -> list[m.Trigger]:
    return [
        trigger
        for trigger in survey.draft.triggers_on(page)
        if (event := event_of(trigger)).row in _IN_PERSON and space.id in (event.name("space"), named(event.get("at")))
    ]


def _stranded(survey: Survey, page: DraftPage, map: m.Map, space: m.Space, walkable: set[str]) -> str:
    written = survey.under[page]
    moves = phrases_in(written, "effect move")
    # A move to a picked space might be to this one.
    carried = any(page.space(named(move.get("to"))) is None for move in moves)
    if not carried and (spot := next((each for each in space.markers if each in ("search", "scavenge")), None)):
        return f"nobody can get to the {spot} spot on `{bare(space.id)}`"
    if "enemies" not in space.markers or not phrases_in(written, *ENCOUNTERS):
        return ""
    seen = any(sight.space in walkable and space.id in sight.sees for sight in map.sight)
    may_change = phrases_in(written, "effect set border") or any(moves_enemies(survey.draft, move) for move in moves)
    if seen or carried or may_change:
        return ""
    return f"enemies start on `{bare(space.id)}`, where the party can neither reach nor see them"

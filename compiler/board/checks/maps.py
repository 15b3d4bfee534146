"""What every map page needs: a threat and a start."""

from collections.abc import Iterator

from bookc.compiler.board.analysis.survey import Survey, only, phrases_in
from bookc.compiler.board.draft import DraftPage, event_of, named
from bookc.dsl.diagnostic import Code, Diagnostic
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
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
        if v.events.THREAT not in heard and not _is_a_last_fight(survey, page):
            message = f"nothing happens on `{bare(page.id)}` when the threat track fills"
            yield NO_THREAT.at(page.at, message, help=NO_THREAT.fix)


def _is_a_last_fight(survey: Survey, page: DraftPage) -> bool:
    """It is hostile from its first line until the game ends, so the track never fills while it is safe."""
    start = survey.entries.get(f"{page.id}.start")
    for fight in only(m.Do, start.body if start else ()):
        if fight.effect.row in (v.effects.ENCOUNTER, v.effects.ENCOUNTER_DEMON) and not fight.effect.get("safe"):
            triggers = page.triggers + survey.draft.encounter_triggers.get(fight, [])
            cleared = (
                each for each in triggers if event_of(each).row == v.events.CLEARED and not each.header.get("if")
            )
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
            moves = phrases_in(survey.nodes(*page.entries), v.effects.MOVE)
            if not any(named(move.get("who")) in party for move in moves):
                help = f"Mark a space, as in `space {map.spaces[0].letter} {bare(map.spaces[0].id)}: start`."
                yield NO_START.at(map.at, "this map doesn't say where the party starts", help=help)

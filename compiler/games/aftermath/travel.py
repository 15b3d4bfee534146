"""Whether the party can get to each location and mission, and in time."""

from collections.abc import Iterator

from bookc.compiler.board.analysis.bounds import bounds
from bookc.compiler.board.analysis.journeys import Journeys, roads_of
from bookc.compiler.board.analysis.survey import Survey, only
from bookc.compiler.board.checks.walls import WALLED_OFF
from bookc.compiler.board.draft import DraftPage
from bookc.dsl.diagnostic import Code, Diagnostic
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import bare


def cut_off_locations(survey: Survey) -> Iterator[Diagnostic]:
    draft, roads = survey.draft, roads_of(survey.draft)
    locations = [space for map in draft.travel for space in map.spaces]
    reached = [space.id for space in locations if "start" in space.markers] + [(draft.start or "").rpartition(".")[0]]
    reached += [each.name("page") for each in survey.phrases(v.properties.LATER_GAMES, v.properties.VEHICLE_TRAVEL)]
    reached += [
        at.name("page")
        for card in draft.of_kind("mission")
        if card.its(v.properties.FAST_TRAVEL) and (at := card.its(v.properties.AT))
    ]
    for holder, nodes in survey.under.items():
        turns = [link.entry.rpartition(".")[0] for link in only(m.Link, nodes) if link.verb == "turn"]
        if isinstance(holder, DraftPage) and holder.id in roads:
            roads[holder.id] += turns
        else:
            reached += turns
    for page in reached:
        reached += [onward for onward in roads.get(page, ()) if onward not in reached]
    for space in locations:
        if space.id not in reached:
            help = "Change a border of the travel map, move it beside another location, or `turn to` it."
            yield WALLED_OFF.at(space.at, f"the party can never travel to `{bare(space.id)}`", help=help)


MISSION_OFF_MAP = Code(
    "mission-off-map",
    "error",
    meaning="A mission is `at` a location, and this page is a space of no travel map.",
    example="""
        book "Example"
          rules aftermath
          start hall
          later games start hall
          draft
        mission errand
          main
          repeat
          at hall
        page hall
          entry start
            choose mission
            mission succeeds
    """,
    fix="Give the page a space on a travel map, or name the location from which the party comes to it.",
)


def missions_off_the_map(survey: Survey) -> Iterator[Diagnostic]:
    locations = roads_of(survey.draft)
    for at in survey.phrases(v.properties.AT):
        if at.name("page") not in locations:
            message = f"this mission is at `{bare(at.name('page'))}`, which is on no travel map"
            yield MISSION_OFF_MAP.at(at.at, message, help=MISSION_OFF_MAP.fix)


SHORT_ALLOWANCE = Code(
    "short-allowance",
    "warning",
    meaning="""
        The party is over this allowance before it arrives, by every route, fast and vehicle travel included. Travel
        costs only the time that pages charge on the way; each is taken at its cheapest, and whatever lowers time
        is taken to help once.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          later games start hall
          draft
        travel town
          | a b
          space a hall: start
          space b shed
        mission errand
          main
          repeat
          at shed
          allowance 2
        page hall
          entry start
            choose mission
            raise time by 3
            travel
        page shed
          entry start
            mission succeeds
    """,
    fix="Raise the allowance, charge less time on the way, or move the mission nearer.",
)


def short_allowances(survey: Survey) -> Iterator[Diagnostic]:
    draft = survey.draft
    if not draft.travel or any(survey.changes("allowance")) or any(verb == "set" for verb, _ in survey.changes("time")):
        return
    journeys = Journeys(survey)
    refunds = sum(
        max(0, bounds(draft, amount)[1] if verb == "lower" else -bounds(draft, amount)[0])
        for verb, amount in survey.changes("time")
    )
    for mission in draft.of_kind("mission"):
        at, allowance = mission.its(v.properties.AT), mission.its(v.properties.ALLOWANCE)
        if at and allowance and (route := journeys.quickest(mission, at.name("page"))):
            time, allowed = draft.setting("starting_time") + route.time - refunds, allowance.number("allowance") or 0
            if time > allowed:
                yield SHORT_ALLOWANCE.at(
                    allowance.at,
                    f"getting to `{bare(at.name('page'))}` takes at least {time} time, but the allowance is {allowed}",
                    help=f"The quickest way is {', '.join(map(bare, route.pages))}. {SHORT_ALLOWANCE.fix}",
                )

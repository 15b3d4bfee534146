"""Checks on a board book that need no proof. Each code is documented beside its check.

Story books load these modules for their codes, so none may import the board's lowering or expansion at its top.
"""

from collections.abc import Iterator

from bookc.compiler.board.checks import campaign, cards, encounters, ignored, insight, maps, odds, tokens, travel
from bookc.compiler.board.checks.survey import Survey
from bookc.compiler.board.draft import Draft
from bookc.dsl.diagnostic import Diagnostic

_CHECKS = (
    maps.no_threat,
    maps.no_start,
    maps.walled_off_spaces,
    ignored.the_other_games_words,
    ignored.markers_on_travel_maps,
    ignored.doors_that_arent,
    tokens.tokens_never_placed,
    tokens.tokens_that_wait_for_themselves,
    encounters.nowhere_to_stand,
    encounters.nobody_to_draw,
    encounters.too_few_copies,
    cards.action_tables,
    cards.incomplete_enemies,
    cards.starting_items,
    cards.permanent_statuses,
    cards.out_of_the_story,
    odds.impossible_tests,
    odds.impossible_calamities,
    insight.endless_insight,
    campaign.incomplete_comazones,
    campaign.unfinished_demons,
    campaign.too_few_cards,
    campaign.discoveries_never_granted,
    travel.cut_off_locations,
    travel.missions_off_the_map,
    travel.short_allowances,
)
_ECHOES = ("dead-branch", "unused-name")


def board_checks(draft: Draft) -> Iterator[Diagnostic]:
    survey = Survey(draft)
    for check in _CHECKS:
        yield from check(survey)


def without_echoes(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Drops the general warnings about lines that one of these checks has explained already."""
    causes = (maps.WALLED_OFF, tokens.NEVER_PLACED, campaign.NEVER_DISCOVERED)
    names = {code.name for code in causes}
    explained = {at[:2] for each in diagnostics if each.code in names for at in each.covers}
    return [each for each in diagnostics if each.code not in _ECHOES or each.at[:2] not in explained]

"""Checks on a board book that need no proof. Each code is documented beside its check.

Story books load these modules for their codes, so none may import the board's lowering or expansion at its top.
"""

from collections.abc import Callable, Iterator, Sequence

from bookc.compiler.board.analysis.best_figure import BestFigure
from bookc.compiler.board.analysis.survey import Survey
from bookc.compiler.board.checks import (
    campaign,
    cards,
    cycles,
    destinations,
    encounters,
    groups,
    ignored,
    long_odds,
    maps,
    odds,
    possessions,
    shortcuts,
    tokens,
    walls,
)
from bookc.dsl.diagnostic import Diagnostic

Check = Callable[[Survey], Iterator[Diagnostic]]

_CHECKS = (
    maps.no_threat,
    maps.no_start,
    walls.walled_off_spaces,
    shortcuts.exits_on_start,
    shortcuts.needless_doors,
    destinations.second_destinations,
    cycles.trigger_cycles,
    groups.groups_that_are_never_there,
    possessions.possessions_of_no_player,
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
    campaign.discoveries_never_granted,
)
_IDLE = ("dead-branch", "unused-name")
_ECHOES = {
    walls.WALLED_OFF.name: _IDLE,
    tokens.NEVER_PLACED.name: _IDLE,
    campaign.NEVER_DISCOVERED.name: _IDLE,
    groups.NEVER_ENCOUNTERED.name: (*_IDLE, "table-dependent"),
    groups.NEVER_GIVEN.name: (*_IDLE, "table-dependent"),
    groups.EMPTY_GROUP.name: (*_IDLE, "table-dependent"),
}
"""The general warnings that each of these explains, on the lines that it covers."""
_BEHIND_A_WALL = ("dead-entry", "unwinnable-comazone", "no-way-out", "impossible-mission", "broken-promise")


def board_checks(survey: Survey, best: BestFigure | None, of_the_game: Sequence[Check]) -> Iterator[Diagnostic]:
    for check in (*_CHECKS, *of_the_game):
        yield from check(survey)
    if best:
        yield from odds.impossible_tests(survey, best)
        yield from long_odds.long_odds(survey, best)


def without_echoes(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Drops what one of these checks has explained already."""
    explained = {(echo, at[:2]) for each in diagnostics for echo in _ECHOES.get(each.code, ()) for at in each.covers}
    walled = {at for each in diagnostics if each.code == walls.WALLED_OFF.name for at in each.covers}

    def is_an_echo(each: Diagnostic) -> bool:
        if each.code in _BEHIND_A_WALL:
            return each.at in walled
        # One that points to an answer elsewhere is about a fault of its own.
        return (each.code, each.at[:2]) in explained and not (each.code == "table-dependent" and each.related)

    return [each for each in diagnostics if not is_an_echo(each)]

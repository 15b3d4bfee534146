"""Whether an Aftermath book holds all the cards that a campaign needs."""

from collections.abc import Iterator

from bookc.compiler.board.analysis.survey import Survey
from bookc.compiler.board.checks.campaign import too_few
from bookc.dsl.diagnostic import Diagnostic
from bookc.runtime import vocabulary as v


def too_few_cards(survey: Survey) -> Iterator[Diagnostic]:
    draft = survey.draft
    characters, players = draft.of_kind("character"), draft.game.players[-1]
    yield from too_few(survey, "character", characters, players, f"for {players} players")
    goals = [card for card in characters if card.its(v.properties.GOAL)]
    # More characters would bring their goals, so a shortage of both is one mistake.
    if len(characters) >= players or len(goals) < len(characters):
        yield from too_few(survey, "goal", goals, draft.setting("goal_target"), "for the campaign to be won")

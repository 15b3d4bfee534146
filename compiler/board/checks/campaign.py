"""Whether a book holds all the cards that a campaign needs."""

from collections.abc import Iterator

from bookc.compiler.board.analysis.survey import Survey, only
from bookc.compiler.board.draft import is_story_card
from bookc.dsl.diagnostic import Code, Diagnostic, Location
from bookc.dsl.wording import counted
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import bare

WHILE_WRITING = "While you are still writing, put `draft` under the header."

TOO_FEW_CARDS = Code(
    "too-few-cards",
    "error",
    meaning="""
        Comanauts needs enough comazones to fill the Nexus in every game of the campaign, and a starting avatar and
        the reserves for each of four players. Aftermath needs a character for each of four players, and as many
        goals as win the campaign. `draft` lifts this check.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
        page hall
          entry start: end win
    """,
    fix=f"Write more of them. {WHILE_WRITING}",
)


def too_few(survey: Survey, what: str, cards: list[m.Card], needed: int, why: str) -> Iterator[Diagnostic]:
    if not survey.is_draft and len(cards) < needed:
        message = f"this book has {counted(len(cards), what)}, but needs {needed} {why}"
        yield TOO_FEW_CARDS.at(survey.draft.at, message, help=TOO_FEW_CARDS.fix)


NEVER_DISCOVERED = Code(
    "never-discovered",
    "warning",
    meaning="No line grants this discovery. If the story tests it, `never-set` says so instead.",
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        discovery seeds
        page hall
          entry start: end win
    """,
    fix="Add `discover` where the party finds it, or remove the card.",
)


def discoveries_never_granted(survey: Survey) -> Iterator[Diagnostic]:
    grants = survey.phrases(v.effects.DISCOVER, *v.effects.GAINING)
    granted = {grant.name("discovery") or grant.name("thing") for grant in grants}
    for card in survey.draft.of_kind("discovery"):
        if card.id not in granted and not card.triggers and card.id not in tested_by_the_story(survey):
            yield NEVER_DISCOVERED.at(
                card.at,
                f"the party can never discover `{bare(card.id)}`",
                help=f"Add `discover {bare(card.id)}` where they find it.",
                covers=(Location(*card.at),),
            )


def tested_by_the_story(survey: Survey) -> set[str]:
    """The tests that `never-set` sees: not those in standing rules, assertions or ordinary cards."""
    ordinary = [card for card in survey.draft.cards.values() if not is_story_card(card)]
    unseen = set(
        survey.nodes(
            *ordinary,
            *survey.phrases(v.standing_rules.BONUS, v.standing_rules.FORBID, v.standing_rules.LIMIT),
            *only(m.Assert, survey.everything),
        )
    )
    unseen -= set(survey.nodes(*survey.phrases(v.properties.GOAL)))
    return {test.variable for test in only(m.Has, survey.everything) if test not in unseen}

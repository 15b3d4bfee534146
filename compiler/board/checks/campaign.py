"""Whether a book holds all the cards that a campaign needs."""

from collections.abc import Iterator

from bookc.compiler.board.analysis.survey import GAINING, Survey, only
from bookc.compiler.board.draft import Draft, is_story_card
from bookc.dsl.diagnostic import Code, Diagnostic, Location
from bookc.dsl.wording import counted
from bookc.runtime.model import book as m
from bookc.runtime.text import bare

_WHILE_WRITING = "While you are still writing, put `draft` under the header."

INCOMPLETE_COMAZONE = Code(
    "incomplete-comazone",
    "error",
    meaning="""
        A comazone needs a demon and a totem, and its demon needs five clues (`clues_per_demon`). A `draft` may do
        without the totem and the clues.
    """,
    example="""
        book "Example"
          rules comanauts
          draft
        comazone attic
          start hall
        page hall
          in attic
          entry start: end win
    """,
    fix="Add the `demon` or `totem` line to the comazone, or more `clue` blocks to its demon.",
)


def incomplete_comazones(survey: Survey) -> Iterator[Diagnostic]:
    draft = survey.draft
    for zone in draft.of_kind("comazone"):
        for part in ("demon",) if survey.is_draft else ("demon", "totem"):
            if zone.its(part) is None:
                help = f"Write a `{part}` card, and name it here with `{part} NAME`."
                yield INCOMPLETE_COMAZONE.at(zone.at, f"the comazone `{bare(zone.id)}` has no {part}", help=help)
        if not survey.is_draft and (its := zone.its("demon")):
            demon, needed = draft.cards[its.name("demon")], draft.setting("clues_per_demon")
            if (clues := len(demon.having("clue"))) < needed:
                message = f"`{bare(demon.id)}` has {counted(clues, 'clue')}, but needs {needed}"
                help = f"Add {counted(needed - clues, '`clue` block')}. {_WHILE_WRITING}"
                yield INCOMPLETE_COMAZONE.at(demon.at, message, help=help)


UNFINISHED_DEMON = Code(
    "unfinished-demon",
    "warning",
    meaning="""
        No comazone names this demon, so it is never the Prime; or it has no `ending` to read when it falls as the
        Prime; or it has more clues than are ever revealed.
    """,
    example="""
        book "Example"
          rules comanauts
          draft
        comazone attic
          start hall
          demon moth
        demon moth
          defense 5
          action 1..6 "Flutter": speed 2, strength 4
        page hall
          in attic
          map
            | a
            space a floor: start, enemies
          entry start
          on threat: encounter demon moth
    """,
    fix="Name it in a comazone, give it an `ending`, and keep to `clues_per_demon` clues.",
)


def unfinished_demons(survey: Survey) -> Iterator[Diagnostic]:
    housed = {its.name("demon") for its in survey.phrases("property demon")}
    for demon in survey.draft.of_kind("demon"):
        name, most = bare(demon.id), survey.draft.setting("clues_per_demon")
        if demon.id not in housed:
            help = f"Write `demon {name}` under a comazone, or make this an `enemy`."
            yield UNFINISHED_DEMON.at(demon.at, f"`{name}` belongs to no comazone, so it is never the Prime", help=help)
        elif demon.its("ending") is None:
            message = f"there is nothing to read when `{name}` falls as the Prime"
            yield UNFINISHED_DEMON.at(demon.at, message, help="Add an `ending` block.")
        for spare in demon.having("clue")[most : most + 1]:
            message = f"this clue is never revealed: a demon has only {most}"
            yield UNFINISHED_DEMON.at(
                spare.phrase.at, message, help="Remove it, or raise the setting `clues_per_demon`."
            )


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
    fix=f"Write more of them. {_WHILE_WRITING}",
)


def too_few_cards(survey: Survey) -> Iterator[Diagnostic]:
    for what, cards, needed, why in () if survey.is_draft else _sizes(survey.draft):
        if len(cards) < needed:
            message = f"this book has {counted(len(cards), what)}, but needs {needed} {why}"
            yield TOO_FEW_CARDS.at(survey.draft.at, message, help=TOO_FEW_CARDS.fix)


def _sizes(draft: Draft) -> Iterator[tuple[str, list[m.Card], int, str]]:
    players = draft.game.players[-1]
    if draft.rules == "comanauts":
        stickered = max(0, draft.setting("campaign_target") - 1)
        why = "to fill the Nexus" + " in the campaign's last game" * bool(stickered)
        yield "comazone", draft.of_kind("comazone"), draft.setting("nexus_size") + stickered, why
        each = 1 + draft.setting("reserve_avatars")
        yield "avatar", draft.of_kind("avatar"), players * each, f"to give {players} players {each} each"
    else:
        characters = draft.of_kind("character")
        yield "character", characters, players, f"for {players} players"
        goals = [card for card in characters if card.its("goal")]
        # More characters would bring their goals, so a shortage of both is one mistake.
        if len(characters) >= players or len(goals) < len(characters):
            yield "goal", goals, draft.setting("goal_target"), "for the campaign to be won"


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
    grants = survey.phrases("effect discover", *GAINING)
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
        survey.nodes(*ordinary, *survey.phrases("rule bonus", "rule forbid"), *only(m.Assert, survey.everything))
    )
    unseen -= set(survey.nodes(*survey.phrases("property goal")))
    return {test.variable for test in only(m.Has, survey.everything) if test not in unseen}

"""Whether a Comanauts book holds all the cards that a campaign needs."""

from collections.abc import Iterator

from bookc.compiler.board.analysis.survey import Survey
from bookc.compiler.board.checks.campaign import WHILE_WRITING, too_few
from bookc.dsl.diagnostic import Code, Diagnostic
from bookc.dsl.wording import counted
from bookc.runtime import vocabulary as v
from bookc.runtime.text import bare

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
        for part in (v.properties.DEMON,) if survey.is_draft else (v.properties.DEMON, v.properties.TOTEM):
            if zone.its(part) is None:
                help = f"Write a `{part.name}` card, and name it here with `{part.name} NAME`."
                yield INCOMPLETE_COMAZONE.at(zone.at, f"the comazone `{bare(zone.id)}` has no {part.name}", help=help)
        if not survey.is_draft and (its := zone.its(v.properties.DEMON)):
            demon, needed = draft.cards[its.name("demon")], draft.setting("clues_per_demon")
            if (clues := len(demon.having(v.properties.CLUE))) < needed:
                message = f"`{bare(demon.id)}` has {counted(clues, 'clue')}, but needs {needed}"
                help = f"Add {counted(needed - clues, '`clue` block')}. {WHILE_WRITING}"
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
    housed = {its.name("demon") for its in survey.phrases(v.properties.DEMON)}
    for demon in survey.draft.of_kind("demon"):
        name, most = bare(demon.id), survey.draft.setting("clues_per_demon")
        if demon.id not in housed:
            help = f"Write `demon {name}` under a comazone, or make this an `enemy`."
            yield UNFINISHED_DEMON.at(demon.at, f"`{name}` belongs to no comazone, so it is never the Prime", help=help)
        elif demon.its(v.properties.ENDING) is None:
            message = f"there is nothing to read when `{name}` falls as the Prime"
            yield UNFINISHED_DEMON.at(demon.at, message, help="Add an `ending` block.")
        for spare in demon.having(v.properties.CLUE)[most : most + 1]:
            message = f"this clue is never revealed: a demon has only {most}"
            yield UNFINISHED_DEMON.at(
                spare.phrase.at, message, help="Remove it, or raise the setting `clues_per_demon`."
            )


def too_few_cards(survey: Survey) -> Iterator[Diagnostic]:
    draft = survey.draft
    stickered = max(0, draft.setting("campaign_target") - 1)
    why = "to fill the Nexus" + " in the campaign's last game" * bool(stickered)
    yield from too_few(survey, "comazone", draft.of_kind("comazone"), draft.setting("nexus_size") + stickered, why)
    players, each = draft.game.players[-1], 1 + draft.setting("reserve_avatars")
    yield from too_few(
        survey, "avatar", draft.of_kind("avatar"), players * each, f"to give {players} players {each} each"
    )

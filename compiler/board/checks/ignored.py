"""Words that fit a line's pattern, and yet do nothing there."""

from collections.abc import Iterator

from bookc.compiler.board.analysis.survey import Survey, only
from bookc.dsl.diagnostic import Code, Diagnostic
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import fold

IGNORED_WORD = Code(
    "ignored-word",
    "warning",
    meaning="""
        This word changes nothing in play. It is the other game's (`search` in Aftermath; `scavenge`, `hiding`,
        `stash`, `colony`, `toxic` or `opposed` in Comanauts), a marker other than `start` on a travel map, or `door`
        after a border that has none, as in `wall door`.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        page hall
          map
            | a
            space a floor: start, search
          entry start
          on threat: end loss
    """,
    fix="Take the word out, or write the one that these rules use.",
)
_INSTEAD = {"search": "Did you mean `scavenge`?", "scavenge": "Did you mean `search`?"}
_MAY_SAY_DOOR = ("locked", "open", "door")


def the_other_games_words(survey: Survey) -> Iterator[Diagnostic]:
    game = survey.draft.game
    for word, at in _words_of_one_game(survey):
        if word in game.ignored_words:
            message = f"{game.title} has no `{word}`, so it does nothing here"
            yield IGNORED_WORD.at(at, message, help=_INSTEAD.get(word, "Take it out."))


def _words_of_one_game(survey: Survey) -> Iterator[tuple[str, m.Place]]:
    for _, map in survey.map_pages:
        yield from ((marker, space.at) for space in map.spaces for marker in space.markers)
    for phrase in only(m.Phrase, survey.everything):
        if phrase.get("toxic"):
            yield "toxic", phrase.at
        elif phrase.row in (v.properties.SLOT, v.properties.USED_AT):
            yield phrase.name("slot") or phrase.name("marker"), phrase.at
    yield from (("opposed", test.at) for test in only(m.Test, survey.everything) if test.opposed)


def markers_on_travel_maps(survey: Survey) -> Iterator[Diagnostic]:
    for space in (space for map in survey.draft.travel for space in map.spaces):
        for marker in (marker for marker in space.markers if marker != "start"):
            help = "Mark a space of this page's own map instead."
            yield IGNORED_WORD.at(space.at, f"`{marker}` does nothing on a travel map", help=help)


def doors_that_arent(survey: Survey) -> Iterator[Diagnostic]:
    for phrase in (*survey.draft.border_lines, *survey.phrases(v.effects.SET_BORDER, v.queries.BORDER)):
        if (kind := phrase.name("kind")) not in _MAY_SAY_DOOR and fold(phrase.text).endswith(" door"):
            help = f"Write `{kind}` alone, or else `door` or `locked door`."
            yield IGNORED_WORD.at(phrase.at, f"a `{kind}` border has no door in it", help=help)

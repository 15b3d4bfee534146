"""Tokens that a book waits for and never puts out."""

from collections.abc import Iterator

from bookc.compiler.board.analysis.survey import Survey, only, phrases_in
from bookc.compiler.board.draft import DraftPage, event_of, named
from bookc.dsl.diagnostic import Code, Diagnostic, Location, label
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import bare

NEVER_PLACED = Code(
    "never-placed",
    "warning",
    meaning="""
        A condition, an effect or a trigger counts on a token or a figure that is never put out. Both leave with the
        page, so one that another page places doesn't help. An objective or insight token starts on its space only if
        the page has no `place` for it there.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        token fire
        page hall
          map
            | a
            space a floor: start
          entry start
          on turn end: everyone at fire takes 1 wound
          on threat: end loss
    """,
    fix="Add a `place` for it, or remove what waits for it.",
)
_SOUGHT = {v.events.SEARCH: "search", v.events.SCAVENGE: "scavenge", v.properties.SEARCH: "search"}


def tokens_never_placed(survey: Survey) -> Iterator[Diagnostic]:
    draft = survey.draft
    tokens = {*draft.game.tokens, *(card.id for card in draft.of_kind("token", "figure"))}
    on_page = {page: _put_out(survey.under[page]) | _markers(page) for page in draft.pages}
    elsewhere = [node for holder, nodes in survey.under.items() if holder not in on_page for node in nodes]
    everywhere = _put_out(elsewhere) | _carried(survey)
    for page, placed in on_page.items():
        yield from _missing(survey, survey.under[page], tokens - placed - everywhere, " on this page")
    # A stock card may speak of the rules' own tokens in a book that has none.
    yield from _missing(survey, elsewhere, tokens.difference(draft.game.tokens, everywhere, *on_page.values()), "")


def _markers(page: DraftPage) -> set[str]:
    return {marker for space in page.map.spaces for marker in space.markers} if page.map else set()


def _put_out(nodes: list[object]) -> set[str]:
    placed = {place.name("token") for place in phrases_in(nodes, v.effects.PLACE)}
    return placed | {event.row.name for event in phrases_in(nodes, *v.events.OF_STORY_TOKENS)}


def _carried(survey: Survey) -> set[str]:
    gifts = survey.phrases(
        *v.effects.GAINING,
        v.properties.STARTS_WITH,
        v.properties.GIVES,
        v.properties.LOOT,
        v.properties.PRIZES,
        v.properties.PRIZE,
    )
    return {name for gift in gifts for slot in ("thing", "cards", "loot", "prizes") for name in gift.names(slot)}


def _missing(survey: Survey, nodes: list[object], absent: set[str], where: str) -> Iterator[Diagnostic]:
    waits: dict[str, list[m.Place]] = {}
    for phrase in only(m.Phrase, nodes):
        members = [phrase.name(slot) for slot, kind in phrase.row.slots.items() if kind == "member"]
        for token in sorted(absent.intersection([*members, _SOUGHT.get(phrase.row, "")])):
            waits.setdefault(token, []).append(phrase.at)
    for token, places in waits.items():
        name, card = bare(token), survey.draft.cards.get(token)
        marking = f", or mark a space `{name}`" if token in _SOUGHT.values() else ""
        yield NEVER_PLACED.at(
            places[0],
            f"this counts on the {card.kind if card else 'token'} `{name}`, but none is ever placed{where}",
            help=f"Add `place {name} at` a space{marking}.",
        )


def tokens_that_wait_for_themselves(survey: Survey) -> Iterator[Diagnostic]:
    for page, _ in survey.map_pages:
        places = phrases_in(survey.under[page], v.effects.PLACE)
        # Those with no `place` start on the map. The rest drop out as a `place` that can happen is found.
        waiting = {
            trigger: own
            for trigger in survey.draft.triggers_on(page)
            if event_of(trigger).row in v.events.OF_STORY_TOKENS and (own := _places_for(trigger, places))
        }
        while waiting:
            blocked = {node for trigger in waiting for node in survey.nodes(trigger)}
            possible = [place for place in places if place not in blocked]
            anywhere = {place.name("token") for place in possible if page.space(named(place.get("at"))) is None}
            freed = [each for each in waiting if _places_for(each, possible) or _token_of(each) in anywhere]
            if not freed:
                break
            waiting = {trigger: own for trigger, own in waiting.items() if trigger not in freed}
        for trigger, own in waiting.items():
            yield NEVER_PLACED.at(
                trigger.at,
                f"the {_token_of(trigger)} token is never placed on `{bare(event_of(trigger).name('space'))}`",
                related=(label(own[0].at, "this would place it, but waits for a token that never comes"),),
                help="A token that has a `place` doesn't start on the map. Place it in `entry start` too.",
                covers=(Location(*trigger.at),),
            )


def _token_of(trigger: m.Trigger) -> str:
    return event_of(trigger).row.name


def _places_for(trigger: m.Trigger, places: list[m.Phrase]) -> list[m.Phrase]:
    wanted = (_token_of(trigger), event_of(trigger).name("space"))
    return [place for place in places if (place.name("token"), named(place.get("at"))) == wanted]

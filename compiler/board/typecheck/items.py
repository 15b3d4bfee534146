"""Effects and properties that could do nothing to the cards, doors or dials that a book has."""

from collections.abc import Iterator

from bookc.compiler.board.analysis.survey import Survey, default_statuses, phrases_in
from bookc.compiler.board.draft import Draft, DraftPage, is_story_card
from bookc.compiler.lowering.symbols import TYPE_MISMATCH
from bookc.dsl.diagnostic import Diagnostic
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import bare

_OF_SHEETS = (v.effects.ACTIVATE, v.effects.DEACTIVATE, v.queries.DEFAULT_STATUS)
_CHECKED = (
    *_OF_SHEETS, v.effects.BREAK, v.effects.BREAK_ITEMS, v.effects.OPEN_DOOR, v.effects.RAISE_CAP, v.properties.PRIZE,
    v.properties.PLAYS_AS, v.properties.ENDS_WHEN_WON,
)  # fmt: skip


def misuses(draft: Draft) -> Iterator[Diagnostic]:
    if draft.rows_used.isdisjoint(_CHECKED):
        return
    survey = Survey(draft)
    for holder, nodes in survey.under.items():
        for phrase in phrases_in(nodes, *_CHECKED):
            if problem := _problem(survey, phrase, holder):
                yield TYPE_MISMATCH.at(phrase.at, problem[0], help=problem[1])


def _problem(survey: Survey, phrase: m.Phrase, holder: DraftPage | m.Card | None) -> tuple[str, str] | None:
    draft, row = survey.draft, phrase.row
    if row is v.effects.BREAK_ITEMS and not any(item.its(v.properties.REPAIR) for item in draft.of_kind("item")):
        return "no item has a `repair`, so none can break", "Give the items one."
    if row is v.effects.BREAK:
        return _unbreakable(draft, phrase, holder)
    if row in _OF_SHEETS and not default_statuses(draft):
        return "no sheet has a default status", "Give a `sheet` one, as in `starts with homesick`."
    if row is v.effects.OPEN_DOOR and not _has_a_door(survey, holder):
        help = "A `locked door` opens only by its page's `set border`, as in an action that `costs` this item."
        return f"there is no unlocked `door` on {'this page' if isinstance(holder, DraftPage) else 'any map'}", help
    if row is v.effects.RAISE_CAP and draft.setting("population_cap") >= draft.setting("dial_top"):
        return "the population cap is at the top of the dial already", "Lower `population_cap`, or raise `dial_top`."
    if row is v.properties.PRIZE and phrase.number("count") == 0:
        return "this prize gives nothing", "Write 1 or more."
    if row is v.properties.PLAYS_AS and isinstance(holder, m.Card) and _is_nobodys(holder):
        return "no character holds this card, so nobody could play it", "Take out its `quest`, `stash` or `colony`."
    if row is v.properties.ENDS_WHEN_WON and draft.feature(v.properties.PLAY_ON):
        return "the header also says `play on`", "Keep one of the two."
    return None


def _is_nobodys(card: m.Card) -> bool:
    slot = card.its(v.properties.SLOT)
    return is_story_card(card) or (slot is not None and slot.name("slot") in ("stash", "colony"))


def _has_a_door(survey: Survey, holder: DraftPage | m.Card | None) -> bool:
    pages = [holder] if isinstance(holder, DraftPage) else survey.draft.pages
    drawn = (border.kind for page in pages if page.map for border in page.map.borders)
    return "door" in (*drawn, *(each.name("kind") for each in survey.phrases(v.effects.SET_BORDER)))


def _unbreakable(draft: Draft, phrase: m.Phrase, holder: DraftPage | m.Card | None) -> tuple[str, str] | None:
    name = phrase.name("thing")
    card = draft.cards.get(name) or (holder if name == "this" and isinstance(holder, m.Card) else None)
    if card is None and name == "random_item":
        is_any = any(item.its(v.properties.REPAIR) for item in draft.of_kind("item"))
        return None if is_any else ("no item has a `repair`, so none can break", "Write `lose random_item`.")
    if card is None or card.kind not in ("item", "vehicle") or is_story_card(card):
        return "only an ordinary item or a vehicle can break", f"Write `lose {bare(name)}`."
    if not card.its(v.properties.REPAIR):
        return f"`{bare(card.id)}` has no `repair`, so it can't be broken", "Give it one, or write `lose`."
    if phrase.get("who") and (card.kind == "vehicle" or name == "this" or _is_nobodys(card)):
        return f"there is no choice of whose `{bare(name)}` breaks", "Take out the `of`."
    return None

"""The rules of the tokens, figures, borders and environments that can be on a map, for its facing sheet."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass

from bookc.compiler.board.draft import DraftPage
from bookc.export.pdf.board import BoardBook
from bookc.export.pdf.cards import card_rules
from bookc.export.pdf.manuscript import Line, Panel
from bookc.export.pdf.writer import Setting
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m

_ON_THE_MAP = ("token", "figure", "border", "environment")
_FOES = ("enemy", "demon")
_ONLY_WHERE_NAMED = (*_ON_THE_MAP, *_FOES, "comazone")
_ANY_ENEMY = "@enemy"


def add_page_rules(writer: BoardBook) -> None:
    """Gives each such card a panel, ahead of the page's triggers."""
    draft = writer.draft
    entries = (*draft.shared, *(entry for page in draft.pages for entry in page.entries))
    holders: list[m.Entry | m.Card] = [*entries, *draft.cards.values()]
    names = {holder.id: set(_named_in(holder, writer, brought=True)) for holder in holders}
    names[_ANY_ENEMY] = {card.id for card in draft.of_kind("enemy")}
    anywhere = set(_named_in((*draft.features, *(trigger for _, trigger in draft.triggers)), writer, brought=True))
    anywhere |= {card.id for card in draft.cards.values() if card.kind not in _ONLY_WHERE_NAMED}
    # An environment that any card can bring is read from its own card, or every sheet would hold them all.
    anywhere = {id for id in _closure(anywhere, names) if id in draft.cards and draft.cards[id].kind != "environment"}
    panels = {card.id: panel for card in draft.of_kind(*_ON_THE_MAP) if (panel := _panel(writer, card)).lines}
    for page, chapter in writer.pages.items():
        if page.map:
            here = anywhere | _closure(_named_on(page, writer), names)
            chapter.panels[-1:-1] = [panel for id, panel in panels.items() if id in here]


def _panel(writer: BoardBook, card: m.Card) -> Panel:
    lines: list[Line] = [*writer.lines(card.text, Setting(None)), *card_rules(writer, card, False)]
    return Panel(f"{card.title} ({card.kind})", lines)


def _named_on(page: DraftPage, writer: BoardBook) -> set[str]:
    zone = writer.draft.cards.get(page.comazone)
    own = (*page.entries, *page.triggers, *page.features, *(zone.triggers if zone else ()))
    borders = {border.own for border in page.map.borders} if page.map else set()
    return {*_named_in(own, writer), *borders}


def _named_in(node: object, writer: BoardBook, brought: bool = False) -> Iterator[str]:
    """The cards that it names and the entries that it reads. A comazone, or a turn to a page, leads elsewhere.

    With `brought`, only what it may bring into play: a group names what is there already.
    """
    cards = writer.draft.cards
    if brought and isinstance(node, m.Phrase) and node.row.kind == "group":
        return
    if isinstance(node, str):
        yield from [node] if node in cards and cards[node].kind != "comazone" else []
    elif isinstance(node, m.Link):
        yield from [node.entry] if node.verb != "turn" else []
    elif type(node) is tuple:
        for each in node:
            yield from _named_in(each, writer, brought)
    elif is_dataclass(node) and not isinstance(node, m.Prose | m.Note | m.Is):
        found = {
            name
            for field in fields(node)
            if field.name not in ("row", "id", "text", "title", "name")
            for name in _named_in(getattr(node, field.name), writer, brought)
        }
        if isinstance(node, m.Do) and node.effect.row in v.effects.ENCOUNTERS:
            found |= set() if any(id in cards and cards[id].kind in _FOES for id in found) else {_ANY_ENEMY}
            found |= set(_named_in(tuple(writer.draft.encounter_triggers.get(node, ())), writer, brought))
        yield from found


def _closure(start: set[str], names: dict[str, set[str]]) -> set[str]:
    reached, pending = set(start), list(start)
    while pending:
        new = names.get(pending.pop(), set()) - reached
        reached |= new
        pending += new
    return reached

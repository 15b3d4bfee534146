"""What the page shows beside a board book's story, in words: cards, each page's rules and signs, and the campaign."""

from bookc.export.web.worded import Json
from bookc.runtime import vocabulary as v
from bookc.runtime.messages import wording
from bookc.runtime.messages.cards import CardReader
from bookc.runtime.model import book as m
from bookc.runtime.model.hidden_ids import hidden_id
from bookc.runtime.model.lookup import builtin
from bookc.runtime.registry import GAMES
from bookc.runtime.vocabulary.markers import STORY_TOKENS, drawn_on, token_name

_OF_THE_PAGE = ("reach", "insight", "objective", "inner child", "task", "exit")
_SPOILERS = ("comazone", "demon", "discovery", "mission", "totem")
"""Listed only once players have met them."""


def narration(book: m.Book, board: m.Board) -> Json:
    settings = {setting.name: setting.value for setting in board.settings}
    header = settings.get("header")
    features = [item for item in header.items if isinstance(item, m.Phrase)] if isinstance(header, m.Listed) else []
    return {
        "builtins": {name: builtin(book, name) for name in ("players", "prime", "comazone", "mission")},
        "rules": _rules(features, book),
        "cards": [_card(card, book) for card in board.cards],
        "pages": [_page(page, book) for page in book.pages],
        "journeys": _journeys(book),
        "campaign": _campaign(book, {name: n.value for name, n in settings.items() if isinstance(n, m.Number)}),
    }


def _rules(phrases: list[m.Phrase], book: m.Book) -> list[str]:
    return [wording.sentence(phrase, book) for phrase in phrases if phrase.row.kind == "rule"]


def _card(card: m.Card, book: m.Book) -> Json:
    reader, goal, at = CardReader(book), card.its(v.properties.GOAL), card.its(v.properties.AT)
    errand = (fact for fact in (at, card.its(v.properties.ALLOWANCE)) if fact)
    return {
        "id": card.id,
        "kind": card.kind,
        "title": card.title,
        "spoils": card.kind in _SPOILERS or card.its(v.properties.QUEST) is not None,
        "text": list(reader.block(tuple(line for line in card.text if not isinstance(line, m.Picture)))),
        "rules": list(reader.rules(card)),
        "standing": _rules([feature.phrase for feature in card.features], book),
        "inNexus": hidden_id(f"{card.id} in the Nexus") if card.kind == "comazone" else None,
        "goal": goal and goal.name("goal"),
        "at": at and at.name("page"),
        "errand": ", ".join(wording.uncapitalized(wording.word(fact, book)).removesuffix(".") for fact in errand),
        "clues": [" ".join(text for _, text in reader.block(clue.body)) for clue in card.having(v.properties.CLUE)],
    }


def _page(page: m.Page, book: m.Book) -> Json:
    facts = (wording.sentence(phrase, book) for phrase in page.features if phrase.row.kind != "rule")
    spaces = {space.id for space in page.map.spaces} if page.map else set()
    return {
        "id": page.id,
        "title": wording.title_of(page.id, book),
        "facts": list(filter(None, facts)),
        "rules": _rules(list(page.features), book),
        "signs": [_sign(page, marker, space) for marker, space in drawn_on(page)],
        "offers": [
            {
                "label": offer.label,
                "space": space if (space := _space_of(_heard(offer.event))) in spaces else None,
                "ofThePage": offer.event.row.name in _OF_THE_PAGE,
            }
            for offer in page.actions
            if offer.event
        ],
    }


def _heard(event: m.Phrase) -> m.Phrase:
    return event.phrases("event")[0] if event.row == v.directions.BEFORE else event


def _space_of(event: m.Phrase) -> str:
    """Empty for a group such as `spaces next to gallery`."""
    groups = (group.name("what") for group in event.phrases("at") if not group.phrases("narrowed"))
    return event.name("space") or next(groups, event.name("at"))


def _sign(page: m.Page, marker: str, space: str) -> Json:
    token = hidden_id(token_name(marker, space), page.id) if marker in STORY_TOKENS else ""
    return {"space": space, "marker": marker, "token": token}


def _journeys(book: m.Book) -> list[Json]:
    """Where on the travel map each answer to the frame's question leads."""
    made = (entry for entry in book.entry_by_id.values() if entry.at.made)
    asked = (line for entry in made for line in entry.body if isinstance(line, m.Choose) and line.key == "@travel")
    return [
        {"label": option.label, "space": book.page_of[link.entry].id}
        for choose in asked
        for option in choose.options
        for link in option.body
        if isinstance(link, m.Link)
    ]


def _campaign(book: m.Book, settings: dict[str, int]) -> list[Json]:
    """Lists of cards, each ticked off by a flag of the frame's. `target` ticks win the campaign."""
    return [
        {
            "heading": heading,
            "target": target,
            "ticks": [
                {"card": card, "flag": id} for card in flags if (id := hidden_id(flags[card])) in book.variable_by_id
            ],
        }
        for heading, target, flags in GAMES[book.rules].checklists(book, settings)
    ]

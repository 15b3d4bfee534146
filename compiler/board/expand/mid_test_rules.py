"""Words the story's `on roll` and `on before test` as standing rules.

At a narrator nothing can be reported while the book's own test is being taken, so players must know these already.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from bookc.compiler.board.draft import Draft, is_story_card, runs_mid_test
from bookc.compiler.board.expand.builder import Builder
from bookc.runtime import vocabulary as v
from bookc.runtime.messages.cards import CardReader
from bookc.runtime.model import book as m


def with_mid_test_rules(draft: Draft, book: m.Book) -> m.Book:
    if not any(map(runs_mid_test, draft.story_triggers())):
        return book
    assert book.board is not None

    def rules(triggers: Iterable[m.Trigger], effects: Iterable[m.Do] = ()) -> Iterator[m.Phrase]:
        of_fights = (trigger for effect in effects for trigger in draft.encounter_triggers.get(effect, ()))
        for own, ending in ((triggers, ""), (of_fights, " (This holds only while its encounter lasts.)")):
            for trigger in filter(runs_mid_test, own):
                text = _in_one_line(list(CardReader(book).trigger(trigger))) + ending
                yield Builder(trigger.at).phrase(v.directions.MID_TEST_RULE, text=text)

    on_pages = {page.id: tuple(rules(page.triggers, draft.effects_on(page))) for page in draft.pages}
    on_cards = {
        id: tuple(map(m.Feature, rules(card.triggers))) for id, card in draft.cards.items() if is_story_card(card)
    }
    header = (*draft.features, *rules((trigger for _, trigger in draft.triggers), draft.effects_on(None)))
    board = replace(
        book.board,
        settings=tuple(
            m.Argument(each.name, m.Listed(header)) if each.name == "header" else each for each in book.board.settings
        ),
        cards=tuple(replace(card, features=card.features + on_cards.get(card.id, ())) for card in book.board.cards),
    )
    pages = tuple(replace(page, features=page.features + on_pages.get(page.id, ())) for page in book.pages)
    return replace(book, board=board, pages=pages)


def _in_one_line(lines: list[tuple[int, str]]) -> str:
    """Brackets stand for the indentation below the first level."""
    said, open = "", 1
    for depth, text in lines:
        depth = max(depth, 1)
        said += ")" * (open - depth) + " " + "(" * (depth - open) + text
        open = depth
    return said.strip() + ")" * (open - 1)

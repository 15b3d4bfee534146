"""What a page's triggers put on its map: markers, and the tokens that the story keeps."""

from collections.abc import Iterator, Mapping

from bookc.runtime.model import book as m
from bookc.runtime.model.hidden_ids import hidden_id
from bookc.runtime.model.memory import Held
from bookc.runtime.text import bare
from bookc.runtime.vocabulary.kinds import event_row

STORY_TOKENS = ("objective", "insight")
SECOND_VISIT = "second visit"
"""Names a page's hidden flag."""


def token_name(token: str, space: str) -> str:
    """Of the page's hidden state that says whether it is `there` or `gone`."""
    return f"{token} on {bare(space)}"


def drawn_on(page: m.Page) -> Iterator[tuple[str, str]]:
    """Each marker or token that a trigger waits at, with its space. No `before` can have such an event."""
    for event in (offer.event for offer in page.actions if offer.event):
        if marker := event_row(event).draws:
            yield marker, event.name("space")


def is_there(book: m.Book, page: m.Page, token: str, space: str, values: Mapping[str, Held]) -> bool:
    state = book.variable_by_id[hidden_id(token_name(token, space), page.id)]
    assert isinstance(state, m.State)
    left_out = state.values[0] == "there" and values.get(hidden_id(SECOND_VISIT, page.id))
    return values[state.id] == "there" and not left_out

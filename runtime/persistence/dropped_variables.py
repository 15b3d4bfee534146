"""Decides which of a save's variables are a loss, once the book no longer declares them.

A save holds every variable, touched or not, but not where each started. So one is compared with the variables that
are new to the book, which it may have become.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from bookc.runtime.messages import notices
from bookc.runtime.model import book as m
from bookc.runtime.model.hidden_ids import is_hidden, page_and_name
from bookc.runtime.model.memory import Held, starting_value
from bookc.runtime.text import bare, fold

# The names that compiler/board/ gives to hidden variables.
_OF_A_CARD = re.compile(
    r"(?:(?:goal of|gain|lose|success|failure) )?(\S+) "
    r"(stickered|complete|completed this game|in the Nexus|in play|undefeated|due|due here)"
)
_OF_SPACES = re.compile(r"(?:border|way opened from|moved to|objective on|insight on) (\S+)(?: (?:to )?(\S+))?")
_FOR_THE_CAMPAIGN = ("stickered", "complete")


def lost_with(book: m.Book, id: str, otherwise: str) -> str:
    """If its page or card is gone too, one notice stands for all that was in that."""
    page, card = id.rpartition(".")[0], id.rpartition("/")[0]
    if page and not any(fold(each.id) == fold(page) for each in book.pages):
        return notices.gone("page", page)
    if card and fold(card) not in map(fold, book.card_by_id):
        return notices.gone("card", card)
    return otherwise


class Dropped:
    """`values` are by id, with any page or card under today's name. `page` is where play resumes."""

    def __init__(self, book: m.Book, page: m.Page, values: Mapping[str, Held], added: Sequence[m.Variable]) -> None:
        self._book, self._page, self._values, self._added = book, page, values, added
        self._in_a_game = page.id not in m.BETWEEN_GAMES

    def notices(self) -> Iterator[str]:
        for id, value in self._values.items():
            if value is not False and (notice := (self._hidden if is_hidden(id) else self._written)(id, value)):
                yield lost_with(self._book, id, notice)

    def _written(self, id: str, value: Held) -> str | None:
        heirs = [each for each in self._added if not each.at.made and type(starting_value(each)) is type(value)]
        # The story's copy of what the table keeps never leaves its start.
        kept = self._book.board.table_keeps if self._book.board else ()
        if any(each.id in kept and starting_value(each) == value for each in heirs):
            return None
        return notices.undeclared(id, value) if value or any(map(starting_value, heirs)) else None

    def _hidden(self, id: str, value: Held) -> str | None:
        page, name = page_and_name(id)
        if name.endswith(" ?"):
            return None  # A guess, which is asked again.
        if name.startswith("fired "):
            return self._trigger(name.removeprefix("fired "))
        if found := _OF_A_CARD.fullmatch(name):
            matters = self._in_a_game or found[2] in _FOR_THE_CAMPAIGN
            return notices.gone("card", found[1]) if matters and found[1] not in self._book.card_by_id else None
        if not self._in_a_game or (value is not True and not self._has_changed(id, value)):
            return None
        if found := _OF_SPACES.fullmatch(name):
            spaces = [fold(space.id) for space in self._page.map.spaces] if self._page.map else []
            ids = (f"{page}.{space}" for space in found.groups() if space)
            missing = next((space for space in ids if fold(space) not in spaces), None)
            if missing:
                return notices.gone("space", missing)
        if name.startswith(("border ", "task ")):
            return f"The book no longer changes the `{name}`, which was {notices.shown(value)} in this save."
        if name.startswith("in encounter"):
            return f"The encounter has been rewritten, so it goes on without its own triggers. {notices.ANY_RENAME}"
        return notices.HIDDEN_CHANGE

    def _trigger(self, name: str) -> str | None:
        heirs = (each for each in self._added if page_and_name(each.id)[1].startswith("fired "))
        if not any(self._in_a_game or each.lasts == "campaign" for each in heirs):
            return None
        return (
            f"The book no longer has the trigger `{name}`, which had fired. "
            f"If it was reworded, it can fire again. {notices.ANY_RENAME}"
        )

    def _has_changed(self, id: str, value: Held) -> bool:
        """For the state of a border, a token or a task, which lasts a visit. Renaming keeps them in order."""
        page, name = page_and_name(id)
        if fold(page) != fold(self._page.id):
            return False
        family = fold(f"{page}.{name.partition(' ')[0]}") + " "
        siblings = [other for other in self._values if _is_a_state_of(family, other)]
        starts = [starting_value(each) for each in self._added if _is_a_state_of(family, each.id)]
        if len(starts) == len(siblings) and id in siblings:
            return starts[siblings.index(id)] != value
        for border in self._page.map.borders if self._page.map else ():
            if fold(name) == fold(f"border {bare(border.one)} {bare(border.other)}"):
                return border.kind != value
        return any(start != value for start in starts)


def _is_a_state_of(family: str, id: str) -> bool:
    return fold(id).startswith(family) and not id.endswith(" ?")

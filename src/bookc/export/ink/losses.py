"""What ink can't carry. Each kind is reported once, at its first place, with a count of the others."""

import re

from bookc.dsl.wording import counted
from bookc.export.job import Loss
from bookc.runtime.model import book as m

SPACING = "ink closes up runs of spaces and tabs, and trims them from the ends of a text"
MARKUP = "this paragraph has styles, and also spells out their markup, so an engine can't tell the two apart"
OVERFLOW = "this sum can pass 2,147,483,647, where ink's numbers overflow"
_WIDE_SPACE = re.compile(r"  |\t")


class Losses:
    def __init__(self, book: m.Book) -> None:
        self._book = book
        self._places: dict[str, set[m.Place | None]] = {}

    def add(self, message: str, at: m.Place | None) -> None:
        self._places.setdefault(message, set()).add(at)

    def check_spacing(self, text: str, at: m.Place | None, whole: bool = True) -> None:
        if _WIDE_SPACE.search(text) or (whole and text != text.strip(" ")):
            self.add(SPACING, at)

    def all(self) -> tuple[Loss, ...]:
        found = []
        for message, places in self._places.items():
            others = f" (and in {counted(len(places) - 1, 'more place')})" if len(places) > 1 else ""
            found.append(Loss(min(filter(None, places), default=None), message + others))
        if board := self._book.board:
            maps = [*(page.map for page in self._book.pages if page.map), *board.travel]
            if maps:
                message = f"ink draws no maps, and this book has {len(maps)}; `bookc export pdf` prints them"
                found.append(Loss(maps[0].at, message))
            if board.cards:
                message = (
                    f"ink has no cards to look up, and this book has {len(board.cards)}; "
                    "`bookc export pdf --cards` prints them"
                )
                found.append(Loss(board.cards[0].at, message))
        return tuple(found)

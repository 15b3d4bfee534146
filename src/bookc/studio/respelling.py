"""Follows a book's `renamed` lines through the ids and labels that a play remembers."""

import re
from collections import defaultdict
from collections.abc import Iterable

from bookc.runtime.model import book as m
from bookc.runtime.text import fold


class Respelling:
    """It works on words, as an answer is free text. So it only matches, and the book says what there is to match."""

    def __init__(self, book: m.Book) -> None:
        self._today: dict[str, list[str]] = defaultdict(list)
        for rename in book.renames:
            old, new = (_words(re.split("[./:]", id)[-1]) for id in (rename.old, rename.new))
            self._today[old].append(new)
        olds = "|".join(map(re.escape, sorted(self._today, key=len, reverse=True)))
        self._old_name = re.compile(rf"\b({olds})\b")

    def is_same(self, earlier: str, now: str) -> bool:
        if earlier == now or not self._today:
            return earlier == now
        pieces = self._old_name.split(_words(earlier))
        choices = ([piece, *self._today[piece]] if index % 2 else [piece] for index, piece in enumerate(pieces))
        return bool(re.fullmatch("".join(f"(?:{'|'.join(map(re.escape, each))})" for each in choices), _words(now)))

    def among(self, earlier: str, candidates: Iterable[object]) -> str:
        """The one candidate that it has become, or else itself."""
        found = [each for each in candidates if isinstance(each, str) and self.is_same(earlier, each)]
        return found[0] if len(found) == 1 else earlier


def _words(text: str) -> str:
    """A label shows `west_end` as "west end"."""
    return fold(text).replace("_", " ")

"""Numbers pages and passages. A number that the writer gave is kept, since the prose may quote it."""

from collections.abc import Container, Hashable, Mapping, Sequence
from itertools import count, pairwise
from typing import TypeVar

from bookc.export.job import Print
from bookc.export.pdf.chance import shuffled
from bookc.export.pdf.manuscript import Chapter, Passage
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.text import bare

_T = TypeVar("_T", bound=Hashable)
_ATTEMPTS = 40


def page_numbers(book: m.Book, printing: Print) -> dict[str, int]:
    pages = [page for page in book.pages if not page.at.made]
    if not printing.shuffle:
        return {page.id: page.number for page in pages}
    links = {
        frozenset((page.id, book.page_of[link.entry].id))
        for routine, page in tree.routines(book)
        for link in tree.statements(routine.body)
        if page and isinstance(link, m.Link) and link.entry in book.page_of
    }
    fixed = {page.id: page.number for page in pages if bare(page.id).isdecimal()}
    return _scattered(fixed, [page.id for page in pages if page.id not in fixed], links, printing.seed)


def number_passages(chapter: Chapter, printing: Print) -> None:
    """Also sorts them, so that a number is easy to find. Unshuffled, an outcome follows what led to it."""
    position = {passage: index for index, passage in enumerate(chapter.passages)}
    fixed = {p: -1 if p.is_start else p.number or 0 for p in position if p.is_start or p.number is not None}
    loose = sorted((p for p in position if p not in fixed), key=lambda passage: position[passage.parent or passage])
    if chapter.shuffled == "always" or (chapter.shuffled == "if asked" and printing.shuffle):
        spans = ((passage, span) for passage in position for line in passage.lines for span in line.every_span())
        links = {frozenset((passage, span)) for passage, span in spans if isinstance(span, Passage)}
        numbers = _scattered(fixed, loose, links, printing.seed, chapter.key)
    else:
        numbers = _in_order(fixed, loose)
    chapter.passages.sort(key=numbers.__getitem__)
    for passage in chapter.passages:
        passage.number = numbers[passage]


def _in_order(fixed: Mapping[_T, int], loose: Sequence[_T]) -> dict[_T, int]:
    taken = set(fixed.values())
    return {**fixed, **dict(zip(loose, (number for number in count(1) if number not in taken), strict=False))}


def _scattered(
    fixed: Mapping[_T, int], loose: Sequence[_T], links: Container[frozenset[_T]], *purpose: object
) -> dict[_T, int]:
    """Of several shuffles, the one that puts the fewest beside something that they lead to."""

    def neighbours(numbers: dict[_T, int]) -> int:
        return sum(frozenset(pair) in links for pair in pairwise(sorted(numbers, key=numbers.__getitem__)))

    return min((_in_order(fixed, shuffled(loose, *purpose, attempt)) for attempt in range(_ATTEMPTS)), key=neighbours)

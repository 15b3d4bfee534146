"""Numbers pages and passages. A number that the writer gave is kept, since the prose may quote it."""

from collections.abc import Container, Hashable, Mapping, Sequence
from itertools import count, pairwise
from typing import TypeVar

from bookc.export.job import Job, Print
from bookc.export.pdf.chance import shuffled
from bookc.export.pdf.manuscript import Chapter, Passage
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.text import bare

_T = TypeVar("_T", bound=Hashable)
_ATTEMPTS = 40


def book_files(job: Job) -> set[str]:
    """Those that are no pack's, as places name them."""
    return {source.name for source in job.project.sources[0]}


def page_numbers(job: Job) -> dict[str, int]:
    """The book's pages come before any pack's, and those with no map first, so that the spreads are unbroken."""
    book, printing, own = job.book, job.printing, book_files(job)
    pages = sorted((page for page in book.pages if not page.at.made), key=lambda page: page.number)
    if book.rules == "story" and not printing.shuffle:
        return {page.id: page.number for page in pages}
    links = [
        (link.at.file, frozenset((page.id, book.page_of[link.entry].id)))
        for routine, page in (tree.routines(book) if printing.shuffle else ())
        for link in tree.statements(routine.body)
        if page and isinstance(link, m.Link) and link.entry in book.page_of
    ]
    numbers: dict[str, int] = {}
    for is_own in (True, False):
        unit = [page for page in pages if (page.at.file in own) == is_own]
        for page in unit:
            if bare(page.id).isdecimal() and int(bare(page.id)) not in numbers.values():
                numbers[page.id] = int(bare(page.id))
        joined = {pair for file, pair in links if file in own or not is_own}
        for has_map in (False, True):
            loose = [page.id for page in unit if page.id not in numbers and (page.map is not None) == has_map]
            numbers = (
                _scattered(numbers, loose, joined, printing.seed) if printing.shuffle else _in_order(numbers, loose)
            )
    return numbers


def number_passages(chapter: Chapter, printing: Print, printed: Chapter | None = None) -> None:
    """Also sorts them, so that a number is easy to find. Unshuffled, an outcome follows what led to it.

    A passage that is in the `printed` chapter keeps its number there, and no other takes one of those.
    """
    position = {passage: index for index, passage in enumerate(chapter.passages)}
    old = {passage.key: passage.number or 0 for passage in printed.passages} if printed else {}
    taken = set(old.values())
    fixed = {p: -1 if p.is_start else p.number or 0 for p in position if p.is_start or p.number is not None}
    fixed = {p: number for p, number in fixed.items() if number not in taken}
    fixed |= {passage: old.pop(passage.key) for passage in position if passage.key in old}
    fixed |= {Passage(chapter): number for number in old.values()}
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
    if not loose:
        return dict(fixed)

    def neighbours(numbers: dict[_T, int]) -> int:
        return sum(frozenset(pair) in links for pair in pairwise(sorted(numbers, key=numbers.__getitem__)))

    return min((_in_order(fixed, shuffled(loose, *purpose, attempt)) for attempt in range(_ATTEMPTS)), key=neighbours)

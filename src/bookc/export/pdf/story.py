"""The chapters of a story book."""

from collections.abc import Iterable

from bookc.export.job import Job
from bookc.export.pdf.manuscript import Chapter, Json, Line, PageOf, Panel, Passage, plain, row, way
from bookc.export.pdf.writer import GO_BACK, Setting, Writer
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.text import spoken

SHARED = ("S", "Shared Entries", "These belong to no page, so keep your bookmark where it is")
WIPE = plain("Whenever you turn to this page, wipe “This visit” on the record sheet.")


def endings(entries: Iterable[m.Entry], others: Iterable[m.Statement], start: str | None) -> dict[str, set[bool]]:
    """For each entry, whether a reading of it has somewhere to come back to: always, never, or both."""
    bodies = {entry.id: list(tree.statements(entry.body)) for entry in entries}
    ways: dict[str, set[bool]] = {id: set() for id in bodies}
    written = [link for body in bodies.values() for link in body if isinstance(link, m.Link) and link.verb != "goto"]
    pending = [(link.entry, link.verb == "read") for link in (*written, *others) if isinstance(link, m.Link)]
    pending += [(start, False)] if start else []
    while pending:
        id, comes_back = pending.pop()
        if id in ways and comes_back not in ways[id]:
            ways[id].add(comes_back)
            pending += [(s.entry, comes_back) for s in bodies[id] if isinstance(s, m.Link) and s.verb == "goto"]
    return ways


def page_chapter(id: str, number: int, title: str | None) -> Chapter:
    name = spoken(id)
    return Chapter(str(number), title or ("" if name.isdecimal() else name[:1].upper() + name[1:]), page=id)


class StoryBook(Writer):
    def __init__(self, job: Job) -> None:
        super().__init__(job, job.book.variables)
        self.shared = Chapter(*SHARED)
        self.pages = {
            page: page_chapter(page.id, self.page_numbers[page.id], self.words.plain_label(page.title, page.parts))
            for page in self.book.pages
        }

    def chapters(self) -> list[Chapter]:
        book = self.book
        for entry in book.entry_by_id.values():
            self.claim(self.pages[book.page_of[entry.id]] if entry.id in book.page_of else self.shared, entry)
        actions = (s for page in book.pages for action in page.actions for s in tree.statements(action.body))
        ways = endings(book.entry_by_id.values(), actions, book.start)
        for id, entry in book.entry_by_id.items():
            passage = self.passage_of[id]
            self.write(entry.body, Setting(passage, _done(passage.chapter, ways[id]), entry=entry))
        for page, chapter in self.pages.items():
            rows = []
            for action in page.actions:
                setting = Setting(
                    chapter.add(self.words.plain_label(action.label, action.parts)), _done(chapter, {False})
                )
                rows.append(row(self.offer(action, setting), self.write(action.body, setting)))
            chapter.panels += [Panel("Actions", rows)] if rows else []
        for variable in book.variables:
            self.record.keep(variable)
        self.finish()
        for chapter in self.pages.values():
            chapter.lead += [WIPE] if self.record.must_be_wiped_on(chapter.page) else []
        return [*sorted(self.pages.values(), key=lambda chapter: int(chapter.key)), self.shared, self.verdicts]

    def opening(self) -> Passage:
        return self.passage_of[self.book.start]

    def settings(self) -> Json:
        return {}


def _done(chapter: Chapter, comes_back: set[bool]) -> Line:
    if comes_back == {True}:
        return GO_BACK
    start = next((passage for passage in chapter.passages if passage.is_start), None)
    page = PageOf(start) if start else f"page {chapter.key}" if chapter.page else "your page"
    if True in comes_back:
        return way("Go back, if you were told to come back. If not, choose an action on ", page, ".")
    return way("Choose an action on ", page, ".")

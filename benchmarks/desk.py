"""What a writer waits for beyond diagnostics: the studio after a save, and the editor's rename and formatting.

The figures are this process's CPU time, so they leave out the browser's drawing and the editor's own work.
"""

import json
import shutil
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from lsprotocol import types

from benchmarks import story
from benchmarks.table import Table, figure
from benchmarks.timing import BenchmarkError, Settings
from bookc.collecting import collect_seldom
from bookc.lsp import navigation, outline
from bookc.lsp.formatting import layout_edits
from bookc.lsp.open_books import OpenBooks, Snapshot
from bookc.studio.builds import Subject
from bookc.studio.catalog import catalog_of
from bookc.studio.desk import Desk
from bookc.studio.plays import PlayOptions

ENTRIES, TURNS, SECONDS_TO_PLAY = 10_000, 20, 1
_BOOKS = Path(__file__).parent.parent / "books"
_SAVES = {"a word": "> Oh. ", "a line": "> Oh.\n    > "}
"""What takes the place of a file's first `> `. A line moves all that is below it."""
_Row = tuple[str, list[float]]


def measure(settings: Settings) -> Table:
    table, path = Table("The writer's desk", ("Wait", "Median s", "Slowest s")), settings.folder / "desk" / "story.book"
    path.parent.mkdir()
    collect_seldom()
    text = story.as_book(story.generate(settings.seeds[0], ENTRIES))
    path.write_text(text, encoding="utf-8")
    for name, seconds in _saves(path, settings):
        target = f"≤ {SECONDS_TO_PLAY} s"
        failure = target if median(seconds) > SECONDS_TO_PLAY else ""
        table.add_row(name, figure(median(seconds)), figure(max(seconds)), target=target, failure=failure)
    for name, seconds in _requests(path.resolve(), text, settings.repeats):
        table.add_row(name, figure(median(seconds)), figure(max(seconds)))
    return table


def _timed(work: Callable[[], object]) -> float:
    began = time.process_time()
    if not work():
        raise BenchmarkError(f"nothing came of {work}")
    return time.process_time() - began


def _saves(long_story: Path, settings: Settings) -> Iterator[_Row]:
    for name in ("comanauts", "aftermath"):
        book = shutil.copytree(_BOOKS / name, settings.folder / f"desk-{name}")
        desk = _opened(book)
        for _ in range(TURNS):
            desk.let_the_bot_play(desk.state()["scene"]["number"])
        saves = [_save(desk, book / "book.book", _SAVES["a line"]) for _ in range(settings.repeats)]
        yield f"Save to play: books/{name}, {TURNS} turns in", saves
    desk = _opened(long_story)
    for added, new in _SAVES.items():
        saves = [_save(desk, long_story, new) for _ in range(settings.repeats)]
        yield f"Save to play: {ENTRIES:,} entries, {added} added at the top", saves


def _opened(path: Path) -> Desk:
    desk = Desk(Subject(path), PlayOptions(seed=0, players=2), proves=False)
    desk.reread()
    return desk


def _save(desk: Desk, file: Path, new: str) -> float:
    file.write_text(file.read_text(encoding="utf-8").replace("> ", new, 1), encoding="utf-8")
    # Both of the documents that the page is sent.
    return _timed(
        lambda: desk.reread() and desk.good is desk.latest and json.dumps([desk.state(), catalog_of(desk.playable)])
    )


def _requests(path: Path, text: str, repeats: int) -> Iterator[_Row]:
    """Each follows an edit and its diagnostics, as in an editor."""
    open_books, uri = OpenBooks([path.parent], len), path.as_uri()
    open_books.open(uri, text, 1)

    def after_an_edit(request: Callable[[Snapshot], object]) -> float:
        nonlocal text
        text = text.replace("> ", ">  Oh.\n    > ", 1)
        open_books.change(uri, [types.TextDocumentContentChangeWholeDocument(text)], 1)
        book = open_books.books[0]
        book.family[0].diagnose(open_books.checkers[path])
        return _timed(partial(request, book))

    def renaming(declaration: str) -> Callable[[Snapshot], object]:
        def rename(book: Snapshot) -> object:
            line = next(
                number for number, line in enumerate(book.documents[path].lines) if line.startswith(declaration)
            )
            return navigation.renamed(book, path, types.Position(line, len(declaration)), "renamed")

        return rename

    yield "The first outline, which finds every name", [after_an_edit(partial(outline.outline, path=path))]
    for what, declaration in (("a flag", "flag met_"), ("a counter that most pages use", "counter courage")):
        yield f"Renaming {what}", [after_an_edit(renaming(declaration)) for _ in range(repeats)]
    yield "Formatting, the first time", [after_an_edit(partial(layout_edits, path=path))]
    yield "Formatting again", [after_an_edit(partial(layout_edits, path=path)) for _ in range(repeats)]

"""`bookc export pdf`: the book, or its cards."""

import json
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple, cast

from bookc.compiler.board.dialect import dialect_of
from bookc.dsl import syntax as s
from bookc.dsl.parser import parse
from bookc.export.job import Exported, ExportError, Job, Loss
from bookc.export.pdf.board import BoardBook
from bookc.export.pdf.cards import backs_of, cards_of
from bookc.export.pdf.crowding import crowded
from bookc.export.pdf.manuscript import Chapter, Json, Line, PageOf, Panel, Passage, PrintedText, RecordBox, as_json
from bookc.export.pdf.numbering import number_passages, page_numbers
from bookc.export.pdf.page_rules import add_page_rules
from bookc.export.pdf.story import StoryBook
from bookc.export.pdf.supplement import changed_chapters
from bookc.export.pdf.typesetting import FONTS, Press, press_for
from bookc.export.pdf.volumes import in_volumes, is_long
from bookc.export.pieces.inventory import pieces_of
from bookc.export.quotes import with_curly_quotes
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.registry import load
from bookc.runtime.text import spoken

_PAPERS = {"a4": "a4", "letter": "us-letter"}
_MOST_NAMED = 8


def export(job: Job) -> Exported:
    return typeset(job, *manuscript_of(job))


def typeset(job: Job, manuscript: Json, losses: list[Loss]) -> Exported:
    with press_for(job.project) as press:
        data = cast(Json, with_curly_quotes(plain_data(manuscript, press.picture)))
        own = (
            ["faces.typ", "cards.typ", "pieces.typ"]
            if job.printing.cards
            else ["map.typ", f"{job.book.rules}.typ", "book.typ"]
        )
        context = {name: manuscript[name] for name in ("title", "rules", "paper", "seed")}
        characters: set[str] = set()

        def print_one(part: Json) -> bytes:
            characters.update(text := json.dumps(part, ensure_ascii=False))
            press.free_memory()
            return press.print(["theme.typ", "text.typ", *own], text, context)

        # A book's own `book.typ` may know nothing of volumes.
        is_split = is_long(data) and not press.is_overridden("book.typ")
        pdf = in_volumes(data, print_one, press.reports) if is_split else print_one(data)
        losses = [*losses, *_of_the_layout(job, press.reports)]
        return Exported(pdf, press_losses(job, press, "".join(characters), losses))


def press_losses(job: Job, press: Press, data: str, losses: list[Loss]) -> tuple[Loss, ...]:
    """`losses`, and those that come to light in typesetting."""
    fonts = [
        Loss(None, f"there is no font `{family}`; put its files in the book's `{FONTS}` folder")
        for family in sorted(press.unknown_fonts)
    ]
    return (*dict.fromkeys([*losses, *fonts, *press.warnings]), *_missing_glyphs(job, press, data))


def _of_the_layout(job: Job, reports: list[list[str]]) -> Iterator[Loss]:
    """What only Typst can know: how large each map came out, and whether its rules had to be made very small."""
    numbers = page_numbers(job) if reports else {}
    maps = {str(numbers[page.id]): page.map for page in job.book.pages if page.map and page.id in numbers}
    for report in reports:
        match report:
            case ["map", key, micrometres] if key in maps and micrometres.isdecimal():
                yield from filter(None, [crowded(maps[key], max(1, int(micrometres)) / 1000)])
            case ["shrunk", key] if key in maps:
                message = "this page has so many rules and triggers that they are printed very small, to face its map"
                yield Loss(maps[key].at, f"{message}; move some to another page")


class _Written(NamedTuple):
    writer: StoryBook | BoardBook
    chapters: list[Chapter]
    cards: list[Json]
    book_losses: list[Loss]


def _write(job: Job, printed: _Written | None = None) -> _Written:
    """Both the book and the cards are always written, so that they agree on the numbers of boxes."""
    writer: StoryBook | BoardBook
    # The compiled book has its triggers expanded into hidden variables, which no player should have to read.
    if draft := job.project.draft():
        if draft.game.printed_book is None:
            raise ExportError(f"{draft.game.title} books can't be printed")
        writer = load(draft.game.printed_book)(job, draft)
    else:
        writer = StoryBook(job)
    chapters = writer.chapters()
    if isinstance(writer, BoardBook):
        add_page_rules(writer)
    book_losses, writer.losses = writer.losses, []
    cards = cards_of(writer)
    writer.settle_boxes(printed.writer.record if printed else None)
    before = {chapter.key: chapter for chapter in printed.chapters} if printed else {}
    for chapter in chapters:
        number_passages(chapter, job.printing, before.get(chapter.key))
    return _Written(writer, [chapter for chapter in chapters if chapter.passages or chapter.page], cards, book_losses)


def _without_packs(job: Job) -> _Written | None:
    """The book as it is printed alone, whose numbers its packs must keep."""
    if not job.project.packs:
        return None
    project = job.project.with_packs(())
    if book := project.check().book:
        return _write(job._replace(project=project, book=book))
    if job.printing.only_packs:
        raise ExportError(f"{project.name} has errors without its packs, so there is no printed book for them to fit")
    return None


def manuscript_of(job: Job) -> tuple[Json, list[Loss]]:
    book, printing = job.book, job.printing
    alone = _without_packs(job)
    writer, chapters, cards, book_losses = _write(job, alone)
    owned = alone if printing.only_packs else None
    manuscript: Json = {
        "title": book.title,
        "rules": book.rules,
        "paper": _PAPERS[printing.paper],
        "seed": printing.seed,
        "bleed": printing.bleed,
        "packs": list(_pack_titles(job)),
        "only_packs": owned is not None,
    }
    if printing.cards:
        parts = {"cards": cards, **pieces_of(writer)}
        for name, before in {"cards": owned.cards, **pieces_of(owned.writer)}.items() if owned else ():
            old = [_comparable(each) for each in before]
            parts[name] = [each for each in parts[name] if _comparable(each) not in old]
        if not any(parts.values()):
            holder = job.project.packs[-1].name if owned else job.project.name
            raise ExportError(f"{holder} has no cards to print; leave out --cards for the book")
        return manuscript | parts | {"backs": backs_of(parts["cards"])}, writer.losses
    manuscript |= {
        "settings": writer.settings(),
        "sealed": writer.words.seals is not None,
        "opening": writer.destination(writer.opening()),
        "chapters": chapters,
        "record": (record := writer.record.panels()),
        "has_keeper": any(panel["secret"] for panel in record),
    }
    if owned:
        had_keeper = any(panel["secret"] for panel in owned.writer.record.panels())
        changed = list(changed_chapters(chapters, owned.chapters))
        names = [{passage.name for chapter in each for passage in chapter.passages} for each in (chapters, changed)]
        manuscript |= {
            "chapters": changed,
            "elsewhere": dict.fromkeys(sorted(names[0] - names[1]), True),
            "same_rules": writer.settings() == owned.writer.settings() and manuscript["has_keeper"] == had_keeper,
            "record": [] if manuscript["record"] == owned.writer.record.panels() else manuscript["record"],
        }
        book_losses = [loss for loss in book_losses if loss not in owned.book_losses]
    return manuscript, book_losses


def components_of(job: Job) -> tuple[Json, dict[str, list[Json]], list[Loss]]:
    """What every template may ask about the book, and its maps, cards, standees, tokens and mats."""
    writer, chapters, cards, _ = _write(job, _without_packs(job))
    printing, maps = job.printing, [draw() for chapter in chapters for draw in chapter.maps]
    header: Json = {"title": job.book.title, "rules": job.book.rules, "paper": _PAPERS[printing.paper]}
    header |= {"seed": printing.seed, "bleed": printing.bleed}
    return header, {"maps": maps, "cards": cards, **pieces_of(writer)}, writer.losses


def _comparable(card: Json) -> object:
    return plain_data(card, lambda picture: picture.path)


def _pack_titles(job: Job) -> Iterator[str]:
    """The compiled book keeps only their names."""
    if job.book.rules == "story":
        return
    headers = (source for pack in job.project.sources[1:] for source in pack if source.is_pack_header)
    for node in (node for source in headers for node in parse(source, "top", dialect_of(job.book.rules))[0].nodes):
        if isinstance(node.head, s.Phrase) and node.head.row == v.declarations.PACK.id:
            yield title.text if (title := node.head.get("title")) else spoken(node.head.get("name").text)


def plain_data(value: object, file_of: Callable[[m.Picture], str]) -> object:
    """As the templates see it."""
    match value:
        case PrintedText() | RecordBox() | Passage() | PageOf():
            return as_json(value)
        case m.Picture():
            return file_of(value)
        case Line():
            fields = {"kind": value.kind, "spans": value.spans, "depth": value.depth, "cells": value.cells}
            value = fields | ({"file": file_of(value.picture)} if value.picture else {})
        case Panel():
            value = value._asdict()
        case Chapter():
            passages = [
                {"name": p.name, "start": p.is_start, "heading": p.heading, "lines": p.lines} for p in value.passages
            ]
            public = {name: part for name, part in vars(value).items() if not name.startswith("_")}
            value = public | {"page": bool(value.page), "passages": passages, "maps": [draw() for draw in value.maps]}
    if isinstance(value, dict):
        return {key: plain_data(inner, file_of) for key, inner in value.items()}
    return [plain_data(inner, file_of) for inner in value] if isinstance(value, list | tuple) else value


def _missing_glyphs(job: Job, press: Press, data: str) -> Iterator[Loss]:
    """One loss for each file, at the first character that it can't show."""
    doubtful = sorted(c for c in set(data) if not c.isascii() and unicodedata.category(c) not in ("Cf", "Zs"))
    missing = set(press.unprintable(doubtful))
    unplaced = set(missing)
    for source in (source for unit in job.project.sources for source in unit) if missing else ():
        if found := [character for character in dict.fromkeys(source.text) if character in missing]:
            unplaced -= set(found)
            before = source.text[: source.text.index(found[0])].split("\n")
            yield _no_font_for(found, m.Place(source.name, len(before), len(before[-1]) + 1, len(before[-1]) + 2))
    if unplaced:
        yield _no_font_for(sorted(unplaced), None)


def _no_font_for(characters: list[str], at: m.Place | None) -> Loss:
    named = ", ".join(f"{character} (U+{ord(character):04X})" for character in characters[:_MOST_NAMED])
    more = f" and {len(characters) - _MOST_NAMED} more" if len(characters) > _MOST_NAMED else ""
    return Loss(at, f"no font has {named}{more}; put one that does in the book's `{FONTS}` folder")

"""`bookc export pdf`: the book, or its cards."""

import json
import unicodedata
from collections.abc import Callable, Iterator

from bookc.compiler.board.dialect import dialect_of
from bookc.dsl import syntax as s
from bookc.dsl.parser import parse
from bookc.export.job import Exported, ExportError, Job, Loss
from bookc.export.pdf.board import BoardBook
from bookc.export.pdf.cards import backs_of, cards_of
from bookc.export.pdf.manuscript import Chapter, Json, Line, PageOf, Panel, Passage, PrintedText, RecordBox, as_json
from bookc.export.pdf.numbering import number_passages
from bookc.export.pdf.story import StoryBook
from bookc.export.pdf.typesetting import FONTS, Press, press_for
from bookc.export.pieces.inventory import pieces_of
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.registry import load
from bookc.runtime.text import bare, spoken

_PAPERS = {"a4": "a4", "letter": "us-letter"}
_MOST_NAMED = 8


def export(job: Job) -> Exported:
    with press_for(job.project) as press:
        manuscript, losses = manuscript_of(job)
        data = json.dumps(plain_data(manuscript, press.picture), ensure_ascii=False)
        own = ["faces.typ", "cards.typ", "pieces.typ"] if job.printing.cards else ["map.typ", f"{job.book.rules}.typ", "book.typ"]
        context = {name: manuscript[name] for name in ("title", "rules", "paper", "seed")}
        pdf = press.print(["theme.typ", "text.typ", *own], data, context)
        for family in sorted(press.unknown_fonts):
            losses.append(Loss(None, f"there is no font `{family}`; put its files in the book's `{FONTS}` folder"))
        return Exported(pdf, (*dict.fromkeys([*losses, *press.warnings]), *_missing_glyphs(job, press, data)))


def manuscript_of(job: Job) -> tuple[Json, list[Loss]]:
    """Both the book and the cards are always written, so that they agree on the numbers of boxes."""
    book, printing = job.book, job.printing
    writer: StoryBook | BoardBook
    # The compiled book has its triggers expanded into hidden variables, which no player should have to read.
    if draft := job.project.draft():
        if draft.game.printed_book is None:
            raise ExportError(f"{draft.game.title} books can't be printed")
        writer = load(draft.game.printed_book)(job, draft)
    else:
        writer = StoryBook(job)
    chapters = writer.chapters()
    book_losses, writer.losses = [*_open_secrets(book), *writer.losses], []
    cards = cards_of(writer)
    writer.settle_boxes()
    for chapter in chapters:
        number_passages(chapter, printing)
    manuscript: Json = {
        "title": book.title,
        "rules": book.rules,
        "paper": _PAPERS[printing.paper],
        "seed": printing.seed,
        "packs": list(_pack_titles(job)),
    }
    if printing.cards:
        if not cards:
            raise ExportError(f"{job.project.name} has no cards to print; leave out --cards for the book")
        return manuscript | {"cards": cards, "backs": backs_of(cards)} | pieces_of(writer), writer.losses
    return manuscript | {
        "settings": writer.settings(),
        "sealed": writer.words.seals is not None,
        "opening": writer.destination(writer.opening()),
        "chapters": [chapter for chapter in chapters if chapter.passages or chapter.page],
        "record": writer.record.panels(),
    }, book_losses


def _open_secrets(book: m.Book) -> Iterator[Loss]:
    for secret in (variable for variable in book.variables if variable.secret):
        yield Loss(secret.at, f"paper can't keep `{bare(secret.id)}` secret; players will see it on the record sheet")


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
            value = vars(value) | {"page": bool(value.page), "passages": passages}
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

"""`--only-packs`: what differs between a book's manuscript with its packs and without."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bookc.export.pdf.manuscript import Chapter, Line, Panel, Passage, as_json


def changed_chapters(chapters: Sequence[Chapter], printed: Sequence[Chapter]) -> Iterator[Chapter]:
    """A new chapter comes whole. Of one that is printed already, only the entries and panels that are new or differ."""
    before = {chapter.key: chapter for chapter in printed}
    for chapter in chapters:
        old = before.get(chapter.key)
        if old is None or not (old.passages or old.page):
            yield chapter
            continue
        old_lines = {passage.name: _wording(passage.lines) for passage in old.passages}
        old_panels = {panel.title: _wording(panel.lines) for panel in old.panels}
        passages = [
            _as_replacement(passage) if passage.name in old_lines else passage
            for passage in chapter.passages
            if old_lines.get(passage.name) != _wording(passage.lines)
        ]
        panels = [
            Panel(f"{panel.title} (replaces the book's)", panel.lines) if panel.title in old_panels else panel
            for panel in chapter.panels
            if old_panels.get(panel.title) != _wording(panel.lines)
        ]
        lead = [line for line in chapter.lead if _wording([line])[0] not in _wording(old.lead)]
        # A pack can only add markers to a page's map, and its panels say where.
        maps = [] if chapter.page else chapter.maps[len(old.maps) :]
        if passages or panels or lead or maps:
            yield replace(chapter, kicker="Adds to the book", lead=lead, maps=maps, panels=panels, passages=passages)


def _as_replacement(passage: Passage) -> Passage:
    return replace(passage, heading=f"{passage.heading} (replaces the book's)".lstrip())


def _wording(lines: Sequence[Line]) -> list[object]:
    return [(line.kind, line.depth, [as_json(span) for span in line.every_span()]) for line in lines]

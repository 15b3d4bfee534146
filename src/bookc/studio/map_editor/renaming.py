"""Carries a space's new name to the triggers and walkthroughs that name it."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from bookc.compiler.board.dialect import rules_of
from bookc.compiler.incremental import Checker
from bookc.dsl.formatting.layout import with_comment
from bookc.dsl.syntax import Span
from bookc.project import Project
from bookc.runtime.text import fold
from bookc.studio.map_editor.reading import Page
from bookc.studio.map_editor.saved_files import SavedFile

Edits = dict[int, dict[Span, str]]
_COMMENTED = re.compile(r'((?:[^"#>“]|"[^"\\]*")*?) +(#.*)')


def uses_of(project: Project, checker: Checker, page: Page, renames: Mapping[str, str]) -> dict[Path, Edits]:
    """Outside the map. A walkthrough's move that may mean another page's space of the same name is left alone."""
    book, *packs = project.sources
    resolution = checker.names(rules_of(book), book, packs)
    new_names = {fold(f"{page.id}.{old}"): new for old, new in renames.items()}
    uses: dict[Path, Edits] = defaultdict(lambda: defaultdict(dict))
    for mention in resolution.mentions:
        if len(mention.meanings) != 1 or mention.is_former or mention.meanings[0].kind != "space":
            continue
        if new := new_names.get(fold(mention.meanings[0].id)):
            at = project.locate(mention.at)
            path, line = Path(at.file), resolution.outlines[mention.at.file].true_line(at.line)
            if path != page.path or line not in page.map_lines:
                uses[path][line][at.column, at.end] = new
    return uses


def renamed_lines(file: SavedFile, edits: Edits) -> dict[int, list[str]]:
    replacements = {}
    for number, spans in edits.items():
        line = before = file.lines[number - 1]
        for span, new in sorted(spans.items(), reverse=True):
            start, end = (file.index_of(number, column) for column in span)
            line = line[:start] + new + line[end:]
        was, now = _COMMENTED.fullmatch(before), _COMMENTED.fullmatch(line)
        if was and now and with_comment(was[1], was[2]) == before:
            line = with_comment(now[1], now[2])
        replacements[number] = [line]
    return replacements

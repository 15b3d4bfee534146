"""Finds the book that a file belongs to, which the file alone doesn't say."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bookc.compiler.board.dialect import dialect_of, rules_of
from bookc.dsl.parsing.outline import sections_of
from bookc.dsl.patterns import Dialect
from bookc.dsl.source import Source, from_text
from bookc.files import FileError
from bookc.project import Project, _File, find_packs, find_shelf, read_file
from bookc.runtime.registry import GAMES
from bookc.runtime.vocabulary.rows import ROWS

Family = list[Project]
"""A book, and then that book with each of its packs. A pack whose book wasn't found stands alone."""


def families_under(path: Path, buffers: Mapping[Path, str]) -> list[Family]:
    try:
        projects, strays = find_shelf([path], [], buffers)
    except FileError as error:
        try:
            projects, strays = [], find_packs(path, buffers)
        except FileError:
            raise error from None
    families: list[Family] = []
    for project in (*projects, *strays):
        if project.for_last_pack:
            families[-1].append(project)
        else:
            families.append([project])
    return families


def family_of(path: Path, roots: Sequence[Path], buffers: Mapping[Path, str]) -> Family:
    """As `bookc check` would group the file from a root that holds it, or else from the nearest folder with a header.

    All paths are absolute.
    """
    headless: Family = []
    for folder in _folders_to_try(path, roots, buffers):
        with suppress(FileError):
            for family in families_under(folder, buffers):
                if any(file.path == path for project in family for file in own_files(project)):
                    if has_header(family):
                        return family
                    headless = headless or family
    return headless or [alone(path, from_text(path.name, buffers[path]) if path in buffers else read_file(path).source)]


def _folders_to_try(path: Path, roots: Sequence[Path], buffers: Mapping[Path, str]) -> Iterator[Path]:
    yield from sorted((root for root in roots if root in path.parents), key=lambda root: len(root.parts))[:1]
    for folder in path.parents:
        unsaved = (from_text("", text) for other, text in buffers.items() if other.parent == folder)
        if any(map(is_headed, unsaved)) or any(map(is_headed, _sources_in(folder))):
            yield folder
            return
        if os.path.exists(folder / ".git"):  # noqa: PTH110 (unlike Path's, it takes a closed folder for a no)
            return


def _sources_in(folder: Path) -> Iterator[Source]:
    with suppress(OSError):
        for path in folder.glob("*.[bB][oO][oO][kK]"):
            with suppress(FileError):
                yield read_file(path).source


def has_header(family: Family) -> bool:
    return any(is_headed(file.source) for file in family[0].files)


def is_headed(source: Source) -> bool:
    return source.has_header or source.is_pack_header


def alone(path: Path, source: Source) -> Project:
    return Project(path, (_File(path, source),))


def own_files(project: Project) -> tuple[_File, ...]:
    """Those of the book, or of the pack for whose sake it is here."""
    return project.packs[-1].files if project.for_last_pack else project.files


def with_sources(project: Project, sources: Mapping[Path, Source]) -> Project:
    return replace(
        project,
        files=tuple(file._replace(source=sources.get(file.path, file.source)) for file in project.files),
        packs=tuple(with_sources(pack, sources) for pack in project.packs),
    )


def rules_for(family: Family) -> str | None:
    """A pack without its book is taken for the game that has most of its declarations."""
    sources = [file.source for file in family[0].files]
    if not family[0].is_pack:
        return rules_of(sources)
    said = [line.split()[0].lower() for source in sources for line in sections_of(source.text) if line.strip()]
    rows = [row for word in said if (row := ROWS.get(f"declaration {word}"))]
    return max(GAMES, key=lambda rules: sum(GAMES[rules].has(row) for row in rows))


def dialect_for(family: Family) -> Dialect | None:
    rules = rules_for(family)
    return dialect_of(rules) if rules else None

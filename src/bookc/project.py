"""Finds the books under a path, and compiles them."""

import os
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from bookc import assets
from bookc.compiler.board.dialect import dialect_of, rules_of
from bookc.compiler.checks.unchecked import STRAY_PACK, UNREAD_FOLDER, PictureFault
from bookc.compiler.fragments import title_in
from bookc.compiler.pipeline import Report, compile_sources
from bookc.compiler.proof.budget import Progress
from bookc.dsl import limits
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Diagnostic, Label, Location
from bookc.dsl.parser import parse
from bookc.dsl.source import Source, decode, from_text
from bookc.dsl.wording import listing, nearest
from bookc.files import FileError, read_bytes, trouble_with
from bookc.runtime.errors import BookcError
from bookc.runtime.model import book as m
from bookc.runtime.text import fold, quoted
from bookc.runtime.vocabulary.properties import ART

if TYPE_CHECKING:
    from bookc.compiler.board.draft import Draft
    from bookc.compiler.incremental import Checker

Buffers = Mapping[Path, str]
"""Unsaved texts, which stand in for the files at these paths. A file need not exist yet."""

OVERRIDES = "templates"
_PICTURES = (re.compile(r"picture\s*[^\w\s]"), re.compile(r"art(?<!\wart)\s*[^\w\s]"))
"""For small letters. Each begins with a fixed word, which makes the search of a large book ten times as quick."""
_ALL_SAVED: Buffers = MappingProxyType({})
SKIPPED_FOLDERS = {"node_modules", "site-packages", "__MACOSX"}


class _File(NamedTuple):
    path: Path
    source: Source


@dataclass(frozen=True)
class Project:
    """The files of one book."""

    path: Path
    """The book's folder, or its file if it is one of several books there."""
    files: tuple[_File, ...]
    packs: tuple["Project", ...] = ()
    for_last_pack: bool = False
    """The book is here only so that its last pack can be checked and tested."""
    unread: tuple[Diagnostic, ...] = ()
    """For each folder that may hold more of its files, and couldn't be read."""

    @property
    def folder(self) -> Path:
        return self.path if self.path.is_dir() else self.path.parent

    @property
    def templates(self) -> Path:
        return self.folder / OVERRIDES

    @property
    def name(self) -> str:
        own = (self.path.absolute().name or ".") if self.path == Path() else str(self.path)
        return f"{own} with {listing([pack.name for pack in self.packs])}" if self.packs else own

    @property
    def subject(self) -> Path:
        return self.packs[-1].path if self.for_last_pack else self.path

    @property
    def identity(self) -> tuple[Path, ...]:
        return tuple(file.path.resolve() for file in self.files)

    @cached_property
    def title(self) -> str | None:
        """A book's own title, or that of the book that a pack is `for`."""
        headers = (file.source for file in self.files if file.source.has_header or file.source.is_pack_header)
        return next(filter(None, map(title_in, headers)), None)

    def concerns(self, place: tuple[str, int, int, int]) -> bool:
        return not self.for_last_pack or place[0] in self._units[-1]

    @property
    def is_pack(self) -> bool:
        return not any(file.source.has_header for file in self.files) and any(
            f.source.is_pack_header for f in self.files
        )

    def with_packs(self, paths: Sequence[str | os.PathLike[str]], buffers: Buffers = _ALL_SAVED) -> "Project":
        if isinstance(paths, str | os.PathLike):
            raise BookcError("`packs` is a list of paths, not one path")
        named = {pack.identity: pack for path in paths for pack in find_packs(path, buffers)}
        return replace(self, packs=tuple(named.values()))

    @cached_property
    def _units(self) -> list[dict[str, _File]]:
        """The book's files, and then each pack's."""
        packs = enumerate(self.packs, 1)
        return [
            self._by_name,
            *({f"pack {number}/{name}": file for name, file in pack._by_name.items()} for number, pack in packs),
        ]

    @cached_property
    def _by_name(self) -> dict[str, _File]:
        """By the name that the compiled book knows a file by, which is the same wherever the book is kept."""
        root = self.path.parent if self.path == self.files[0].path else self.path
        named = {file.path.relative_to(root).as_posix(): file for file in self.files}
        return dict(sorted(named.items(), key=lambda item: unicodedata.normalize("NFC", item[0])))

    @cached_property
    def texts(self) -> dict[str, str]:
        """Each file's text, by its path as diagnostics give it."""
        return {path: source.text for path, source in self._sources.items()}

    @cached_property
    def _sources(self) -> dict[str, Source]:
        return {file.path.as_posix(): file.source for unit in self._units for file in unit.values()}

    def locate(self, place: tuple[str, int, int, int]) -> Location:
        """A place in the compiled book, with its file as reached from the working folder."""
        name, line, column, end = place
        return Location(self._paths[name], line, column, end)

    @cached_property
    def _paths(self) -> dict[str, str]:
        return {name: file.path.as_posix() for unit in reversed(self._units) for name, file in unit.items()}

    def as_saved(self, at: Location) -> Location:
        """Counted in the file's own characters, as other programs count."""
        source = self._sources.get(at.file)
        if source is None:
            return at
        (line, column), (_, end) = source.as_saved(at.line, at.column), source.as_saved(at.line, at.end)
        return Location(at.file, line, column, end)

    def holder_of(self, place: tuple[str, int, int, int]) -> "Project":
        """The book, or the pack, in which a place is."""
        return next(holder for holder, unit in zip((self, *self.packs), self._units, strict=True) if place[0] in unit)

    def check(self, effort: int = 0, progress: Progress | None = None) -> Report:
        """With no `effort`, the proof is skipped."""
        book, *packs = self.sources
        return self._located_report(compile_sources(book, effort, progress, packs, self._picture_faults()))

    def recheck(self, checker: "Checker") -> Report:
        """As `check()`, but redoing only what has changed since `checker` last saw the book."""
        book, *packs = self.sources
        return self._located_report(checker.check(book, packs, self._picture_faults()))

    def _located_report(self, report: Report) -> Report:
        return replace(
            report,
            diagnostics=self._with_unread(report.diagnostics),
            undecided=self._located_labels(report.undecided),
            accepted=self._located_labels(report.accepted),
        )

    def _with_unread(self, diagnostics: Sequence[Diagnostic]) -> tuple[Diagnostic, ...]:
        return *(each for unit in (self, *self.packs) for each in unit.unread), *map(self.located, diagnostics)

    def _picture_faults(self) -> PictureFault | None:
        """None if no source could name one, which spares a large book the search."""

        @cache
        def fault_of(file: str, name: str) -> str | None:
            try:
                assets.check_picture(self.holder_of(m.Place(file, 0, 0, 0)).folder, name)
            except FileError as error:
                return str(error)
            return None

        named = any(command.search(text) for text in map(str.lower, self.texts.values()) for command in _PICTURES)
        return (lambda picture: fault_of(picture.at.file, picture.path)) if named else None

    def picture_files(self) -> Iterator[Path]:
        """From the sources, so that they are known even while the book doesn't compile."""
        for unit, files in zip((self, *self.packs), self._parsed(), strict=True):
            nodes = [node for file in files for node in file.nodes]
            for node in nodes:
                nodes += node.children
                if path := _picture_path(node.head):
                    yield unit.folder / path.text
                    with suppress(FileError):
                        yield assets.find_inside(unit.folder, path.text)

    def diagnose(self, checker: "Checker") -> tuple[Diagnostic, ...]:
        """The diagnostics of `recheck`, which come sooner alone."""
        book, *packs = self.sources
        return self._with_unread(checker.diagnose(book, packs, self._picture_faults()))

    def syntax(self, checker: "Checker") -> dict[str, s.File]:
        """Each file's syntax tree, by its path as diagnostics give it."""
        book, *packs = self.sources
        paths = [file.path.as_posix() for unit in self._units for file in unit.values()]
        return {path: tree._replace(name=path) for path, tree in zip(paths, checker.syntax(book, packs), strict=True)}

    @property
    def sources(self) -> list[list[Source]]:
        """The book's and then each pack's, under the names that the compiled book's places use."""
        return [[file.source.renamed(name) for name, file in unit.items()] for unit in self._units]

    def draft(self) -> "Draft | None":
        """A board book that compiles, as it was written: its triggers aren't yet expanded. None for a story book."""
        from bookc.compiler.board.game_compiler import compiler_for
        from bookc.compiler.board.typecheck.lower import lower_board

        if (rules := rules_of(self.sources[0])) is None:
            return None
        book, *packs = self._parsed()
        return lower_board(rules, compiler_for(rules).builtins, book, packs, damaged=False).draft

    def _parsed(self) -> list[list[s.File]]:
        """The book's files and then each pack's, with the lines that each `use` stands for."""
        dialect = dialect_of(rules) if (rules := rules_of(self.sources[0])) else None
        units = [[parse(source, "top", dialect)[0] for source in unit] for unit in self.sources]
        if dialect is None:
            return units
        from bookc.compiler.board.named_rules.expansion import expand_uses

        return expand_uses(units, dialect).units

    def located(self, diagnostic: Diagnostic) -> Diagnostic:
        return replace(diagnostic, at=self.locate(diagnostic.at), related=self._located_labels(diagnostic.related))

    def _located_labels(self, labels: tuple[Label, ...]) -> tuple[Label, ...]:
        return tuple(Label(self.locate(at), text) for at, text in labels)


class Shelf(NamedTuple):
    projects: list[Project]
    """Each book, and then that book with each pack that is for it."""
    strays: list[Project]
    """Packs whose book wasn't found."""

    def report_on(self, stray: Project) -> Report:
        path, source = next(file for file in stray.files if file.source.is_pack_header)
        header = re.search(r"^[ \t]*(for\b.*\S)" if stray.title else r"^(pack.*\S)", source.text, re.I | re.M)
        start, end = header.span(1) if header else (0, 1)
        line, margin = source.text.count("\n", 0, start) + 1, source.text.rfind("\n", 0, start)
        reason = (
            f"its book, {quoted(stray.title)}, isn't here" if stray.title else "it doesn't say which book it is `for`"
        )
        meant = nearest(stray.title or "", filter(None, (book.title for book in self.projects)), 0.5)
        at, help = (path.as_posix(), line, start - margin, end - margin), STRAY_PACK.fix
        help = f"Did you mean {quoted(meant)}?" if meant else help
        return Report(None, (STRAY_PACK.at(at, f"this pack can't be checked: {reason}", help=help),))


def find_shelf(paths: Sequence[Path], named_packs: Sequence[Path], buffers: Buffers = _ALL_SAVED) -> Shelf:
    found = {project.identity: project for path in paths for project in _projects(path, buffers)}
    books = [project.with_packs(named_packs, buffers) for project in found.values() if not project.is_pack]
    if not books:
        raise _only_a_pack(paths[0])
    named = {pack.identity for pack in books[0].packs}
    packs = [project for project in found.values() if project.is_pack and project.identity not in named]
    projects, placed = [], set()
    for book in books:
        own = [pack for pack in packs if pack.title and fold(pack.title) == fold(book.title or "")]
        projects += [book, *(replace(book, packs=(*book.packs, pack), for_last_pack=True) for pack in own)]
        placed |= {pack.identity for pack in own}
    return Shelf(projects, [pack for pack in packs if pack.identity not in placed])


def _only_a_pack(path: str | os.PathLike[str]) -> FileError:
    return FileError(f"{path} is a pack, not a book; name its book, and this with --with")


def find_books(path: str | os.PathLike[str], buffers: Buffers = _ALL_SAVED) -> list[Project]:
    books = [project for project in _projects(path, buffers) if not project.is_pack]
    if not books:
        raise _only_a_pack(path)
    return books


def find_packs(path: str | os.PathLike[str], buffers: Buffers = _ALL_SAVED) -> list[Project]:
    packs = [project for project in _projects(path, buffers) if project.is_pack]
    if not packs:
        raise FileError(f"there is no pack in {path}; a pack begins with a line such as `pack rookery`")
    return packs


def _projects(path: str | os.PathLike[str], buffers: Buffers) -> list[Project]:
    """A file is one book. In a folder, each `book` or `pack` header makes one, with the headerless files around it."""
    path = Path(path)
    with trouble_with(path, "read"):
        unsaved = {_real(file): text for file, text in buffers.items()}
        if not path.is_dir():
            return [Project(path, (read_file(path, unsaved),))]
        unread: dict[Path, str] = {}
        books, loose = _books_in(path, unsaved, unread, (_real(path),))
    # A folder that books share by links is no book of its own.
    claimed = {file for book in books for file in book.identity} if loose else set()
    if loose := [file for file in loose if file.path.resolve() not in claimed]:
        books.append(Project(path, tuple(loose)))
    if not books:
        raise FileError(f"there are no .book files in {path.resolve()} (`bookc new` starts a book)")
    books = _once_each(books)
    for folder, reason in unread.items():
        problem = UNREAD_FOLDER.at((folder.as_posix(), 1, 1, 1), reason, help=UNREAD_FOLDER.fix)
        for index in [index for index, book in enumerate(books) if book.folder in folder.parents] or [0]:
            books[index] = replace(books[index], unread=(*books[index].unread, problem))
    return books


def _once_each(books: list[Project]) -> list[Project]:
    """Links can lead to one file, or to one book, by several paths."""
    distinct: dict[frozenset[Path], Project] = {}
    for book in books:
        files: dict[Path, _File] = {}
        for real, file in zip(book.identity, book.files, strict=True):
            files.setdefault(real, file)
        distinct.setdefault(frozenset(files), replace(book, files=tuple(files.values())))
    return list(distinct.values())


def find_book(path: str | os.PathLike[str], buffers: Buffers = _ALL_SAVED) -> Project:
    first, *others = find_books(path, buffers)
    if others:
        found = listing(
            [str(book.path if book.path != Path(path) else book.files[0].path) for book in (first, *others)]
        )
        raise FileError(f"{Path(path).resolve()} holds several books, so name one: {found}")
    return first


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def read_file(path: Path, unsaved: Buffers = _ALL_SAVED) -> _File:
    """`unsaved` is keyed by real paths."""
    if unsaved and (text := unsaved.get(_real(path))) is not None:
        return _File(path, from_text(path.as_posix(), text))
    return _File(path, decode(path.as_posix(), read_bytes(path, limits.FILE_BYTES)))


def _books_in(
    folder: Path, unsaved: Buffers, unread: dict[Path, str], way_here: tuple[Path, ...]
) -> tuple[list[Project], list[_File]]:
    """The books in and below a folder, and the headerless files that none of them has claimed.

    What can't be read is added to `unread`. `way_here` holds the real path of this folder, and of each above it.
    """
    books: list[Project] = []
    loose: list[_File] = []
    headed: list[_File] = []
    broken_links: list[Path] = []
    real = way_here[-1]
    below = [path.relative_to(real).parts for path in unsaved if real in path.parents]
    unsaved_folders = {folder / first for first, *rest in below if rest}
    saved = folder.iterdir() if folder.exists() or not below else ()
    for child in sorted({*saved, *(folder / first for first, *_ in below)}):
        if child.name.startswith((".", "~$")) or child.name in SKIPPED_FOLDERS:
            continue
        if child.is_dir() or child in unsaved_folders:
            inner = _real(child) if child.is_symlink() else real / child.name
            if any(above.is_relative_to(inner) for above in way_here):
                continue
            try:
                inner_books, inner_loose = _books_in(child, unsaved, unread, (*way_here, inner))
            except OSError as error:
                unread[child] = f"this folder can't be read: {(error.strerror or str(error)).lower()}"
            else:
                books += inner_books
                loose += inner_loose
        elif child.suffix.lower() == ".book":
            file = read_file(child, unsaved)
            (headed if file.source.has_header or file.source.is_pack_header else loose).append(file)
        elif not child.suffix and child.is_symlink() and not child.exists():
            broken_links.append(child)
    if books or loose or headed:
        unread |= {link: f"this link leads to {link.readlink()}, which isn't there" for link in broken_links}
    owners = [file for file in headed if file.source.has_header] or headed
    if len(owners) == 1 and loose:
        others = [Project(file.path, (file,)) for file in headed if file is not owners[0]]
        return [Project(folder, (*owners, *loose)), *others, *books], []
    books = [Project(file.path, (file,)) for file in headed] + books
    if len(books) == 1 and loose:
        return [Project(folder, (*books[0].files, *loose))], []
    return books, loose


def _picture_path(head: s.Head) -> s.Word | None:
    if isinstance(head, s.Picture):
        return head.path
    return head.get("path") if isinstance(head, s.Phrase) and head.row == ART.id else None

"""Definitions, references and renaming, in the protocol's terms."""

import unicodedata
from pathlib import Path

from lsprotocol import types

from bookc.lsp.documents import Document
from bookc.lsp.names import former_names, labels
from bookc.lsp.names.index import Name
from bookc.lsp.open_books import Snapshot
from bookc.lsp.rename import renaming
from bookc.lsp.rename.offers import Rename
from bookc.runtime.text import fold


def definitions(book: Snapshot, path: Path, position: types.Position) -> list[types.Location]:
    if name := _name_at(book, path, position):
        return [_location(book, declared) for declared in book.names.meanings(name)]
    quoted = labels.quoted_by(book.names, path, position.line + 1)
    return [book.location(label.path, label.line, label.word.span) for label in quoted]


def references(book: Snapshot, path: Path, position: types.Position, with_declaration: bool) -> list[types.Location]:
    declared = _declared_at(book, path, position)
    uses = book.names.uses(declared) if declared else []
    return [_location(book, use) for use in uses if with_declaration or use != declared]


def highlights(book: Snapshot, path: Path, position: types.Position) -> list[types.DocumentHighlight]:
    declared = _declared_at(book, path, position)
    uses = book.names.uses(declared, only_in=path) if declared else []
    return [types.DocumentHighlight(_location(book, use).range) for use in uses]


def renamable_range(book: Snapshot, path: Path, position: types.Position) -> types.Range:
    """Raises Refused."""
    name = _name_at(book, path, position)
    renaming.renamable(book.names, name)
    assert name is not None
    return _location(book, name).range


def renamed(book: Snapshot, path: Path, position: types.Position, new: str) -> dict[Path, list[types.TextEdit]]:
    """Raises Refused."""
    return {
        file: [_text_edit(book.documents[file], edit) for edit in edits]
        for file, edits in renaming.rename(book.names, _name_at(book, path, position), new).items()
    }


def rename_for_saves(book: Snapshot, path: Path, position: types.Position, new: str) -> Rename | None:
    """None if there is nothing that a `renamed` line could say. Raises Refused."""
    declared, new = (
        renaming.renamable(book.names, _name_at(book, path, position)),
        unicodedata.normalize("NFC", new.strip()),
    )
    old = former_names.full_name(declared)
    if old is None or fold(new) == declared.key:
        return None
    return Rename(old, old._replace(words=(*old.words[:-1], new)))


def _text_edit(document: Document, edit: renaming.Edit) -> types.TextEdit:
    where = document.range(edit.line, edit.span)
    if edit.span[1] > len(document.line(edit.line)) + 1 and edit.line < len(document.lines):
        where = types.Range(where.start, document.position(edit.line + 1, 1))
    return types.TextEdit(where, edit.text)


def _name_at(book: Snapshot, path: Path, position: types.Position) -> Name | None:
    return book.names.at(path, *book.documents[path].place(position))


def _declared_at(book: Snapshot, path: Path, position: types.Position) -> Name | None:
    name = _name_at(book, path, position)
    return name and book.names.declaration(name)


def _location(book: Snapshot, name: Name) -> types.Location:
    return book.location(name.path, name.line, name.span)

"""One editor's connection: what it understands, what it has open, and how it is answered."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from lsprotocol import types as t
from pygls.lsp.server import LanguageServer

from bookc import __version__
from bookc.lsp.capabilities import Capabilities
from bookc.lsp.open_books import OpenBooks, Snapshot
from bookc.lsp.protocol import Protocol

_Answer = TypeVar("_Answer")


class Connection(LanguageServer):
    editor: Capabilities
    open_books: OpenBooks

    def __init__(self) -> None:
        super().__init__("bookc", __version__, protocol_cls=Protocol)
        self._answering = ThreadPoolExecutor(max_workers=1)

    async def aside(self, answer: Callable[..., _Answer], *arguments: object) -> _Answer:
        """In a thread, so that a slow answer in a large book doesn't hold up its diagnostics."""
        return await asyncio.wrap_future(self._answering.submit(answer, *arguments))

    def workspace_edit(self, book: Snapshot, edits: dict[Path, list[t.TextEdit]]) -> t.WorkspaceEdit:
        """With versions where the editor takes them, so that it refuses edits to a text that has changed since."""
        documents = book.documents
        if not self.editor.versioned_edits:
            return t.WorkspaceEdit(changes={documents[path].uri: own for path, own in edits.items()})
        identify = t.OptionalVersionedTextDocumentIdentifier
        return t.WorkspaceEdit(
            document_changes=[
                t.TextDocumentEdit(identify(documents[path].uri, documents[path].version), own)
                for path, own in edits.items()
            ]
        )

"""The Language Server Protocol: which message goes where."""

import asyncio
import logging
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types as t
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from bookc import __version__
from bookc.collecting import collect_seldom
from bookc.dsl.diagnostic import Diagnostic
from bookc.dsl.formatting import Unformattable
from bookc.lsp import completion, navigation, outline, problems
from bookc.lsp.fixes import fixes
from bookc.lsp.hover import hover
from bookc.lsp.layout import layout_edits
from bookc.lsp.library import Library, Snapshot, path_of
from bookc.lsp.renaming import Refused
from bookc.lsp.reporting import Reporter

_Answer = TypeVar("_Answer")


class _Protocol(LanguageServerProtocol):
    @lsp_method(t.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: t.DidChangeTextDocumentParams) -> Generator[Any, Any, None]:
        """Leaves out pygls' own copy of the text; documents.py says why."""
        yield self.fm.features[t.TEXT_DOCUMENT_DID_CHANGE], (params,), None


class BookServer(LanguageServer):
    library: Library
    reporter: Reporter

    def __init__(self) -> None:
        super().__init__("bookc", __version__, protocol_cls=_Protocol)
        self.effort = 1
        self.was_shut_down = False
        self._answering = ThreadPoolExecutor(max_workers=1)

    @property
    def roots(self) -> list[Path]:
        uris = list(self.workspace.folders) or filter(None, [self.workspace.root_uri])
        return [path for path in map(path_of, uris) if path.is_absolute()]

    def reread(self) -> None:
        self.library.regroup()
        self.reporter.check()

    async def ask(
        self, about: t.TextDocumentIdentifier, answer: Callable[..., _Answer], *arguments: object
    ) -> _Answer | None:
        """Calls `answer` with the file's book and its path. None for a file of no open book."""
        if self.library.is_behind_the_disk():
            self.reread()
        book = self.library.book_of(path := path_of(about.uri))
        return await self.aside(answer, book, path, *arguments) if book else None

    async def aside(self, answer: Callable[..., _Answer], *arguments: object) -> _Answer:
        """In a thread, so that a slow answer in a large book doesn't hold up its diagnostics."""
        return await asyncio.wrap_future(self._answering.submit(answer, *arguments))

    def workspace_edit(self, book: Snapshot, edits: dict[Path, list[t.TextEdit]]) -> t.WorkspaceEdit:
        """With versions where the editor takes them, so that it refuses edits to a text that has changed since."""
        documents, workspace = book.documents, self.client_capabilities.workspace
        if not (workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes):
            return t.WorkspaceEdit(changes={documents[path].uri: own for path, own in edits.items()})
        identify = t.OptionalVersionedTextDocumentIdentifier
        return t.WorkspaceEdit(
            document_changes=[
                t.TextDocumentEdit(identify(documents[path].uri, documents[path].version), own)
                for path, own in edits.items()
            ]
        )


_server = BookServer()


def serve(effort: int) -> int:
    """Returns the exit status that the protocol asks for. An `effort` of 0 skips the proof."""
    logging.getLogger("pygls").setLevel(logging.ERROR)  # It warns of every cancellation that comes too late.
    # pygls logs a refusal, which is an answer like any other, with a traceback.
    logging.getLogger("pygls.protocol.json_rpc").addFilter(
        lambda record: not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))
    )
    collect_seldom()
    _server.effort = effort
    _server.start_io()
    return 0 if _server.was_shut_down else 1


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        raise JsonRpcException(str(refusal), t.LSPErrorCodes.RequestFailed.value) from None


@_server.feature(t.INITIALIZE)
def _initialize(ls: BookServer, params: t.InitializeParams) -> None:
    ls.library = Library(ls.roots, ls.workspace.position_codec.client_num_units)
    ls.reporter = Reporter(ls, ls.library, ls.effort)


@_server.feature(t.INITIALIZED)
def _watch_files(ls: BookServer, params: t.InitializedParams) -> None:
    workspace = ls.client_capabilities.workspace
    if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
        watched = t.DidChangeWatchedFilesRegistrationOptions([t.FileSystemWatcher("**/*.book")])
        registration = t.Registration("sources", t.WORKSPACE_DID_CHANGE_WATCHED_FILES, watched)
        ls.client_register_capability(t.RegistrationParams([registration]))


@_server.feature(t.SHUTDOWN)
async def _shutdown(ls: BookServer, params: None) -> None:
    ls.was_shut_down = True
    await ls.reporter.stop()


@_server.feature(t.TEXT_DOCUMENT_DID_OPEN)
def _opened(ls: BookServer, params: t.DidOpenTextDocumentParams) -> None:
    ls.library.open(params.text_document.uri, params.text_document.text, params.text_document.version)
    ls.reporter.check()
    ls.reporter.prove()


@_server.feature(t.TEXT_DOCUMENT_DID_CHANGE)
def _changed(ls: BookServer, params: t.DidChangeTextDocumentParams) -> None:
    ls.library.change(params.text_document.uri, params.content_changes, params.text_document.version)
    ls.reporter.check()


@_server.feature(t.TEXT_DOCUMENT_DID_CLOSE)
def _closed(ls: BookServer, params: t.DidCloseTextDocumentParams) -> None:
    ls.library.close(params.text_document.uri)
    ls.reporter.check()


@_server.feature(t.TEXT_DOCUMENT_DID_SAVE)
def _saved(ls: BookServer, params: t.DidSaveTextDocumentParams) -> None:
    ls.reread()
    ls.reporter.prove()


@_server.feature(t.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _changed_on_disk(ls: BookServer, params: t.DidChangeWatchedFilesParams) -> None:
    ls.reread()
    ls.reporter.prove()


@_server.feature(t.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def _folders_changed(ls: BookServer, params: t.DidChangeWorkspaceFoldersParams) -> None:
    ls.library.roots = ls.roots
    ls.reread()


@_server.feature(t.TEXT_DOCUMENT_COMPLETION, t.CompletionOptions(trigger_characters=completion.TRIGGERS))
async def _completion(ls: BookServer, params: t.CompletionParams) -> t.CompletionList | None:
    asked = not (params.context and params.context.trigger_character)
    return await ls.ask(params.text_document, completion.completions, params.position, asked)


@_server.feature(t.TEXT_DOCUMENT_HOVER)
async def _hover(ls: BookServer, params: t.HoverParams) -> t.Hover | None:
    return await ls.ask(params.text_document, hover, params.position)


@_server.feature(t.TEXT_DOCUMENT_DEFINITION)
async def _definition(ls: BookServer, params: t.DefinitionParams) -> list[t.Location] | None:
    return await ls.ask(params.text_document, navigation.definitions, params.position)


@_server.feature(t.TEXT_DOCUMENT_REFERENCES)
async def _references(ls: BookServer, params: t.ReferenceParams) -> list[t.Location] | None:
    return await ls.ask(
        params.text_document, navigation.references, params.position, params.context.include_declaration
    )


@_server.feature(t.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
async def _highlights(ls: BookServer, params: t.DocumentHighlightParams) -> list[t.DocumentHighlight] | None:
    return await ls.ask(params.text_document, navigation.highlights, params.position)


@_server.feature(t.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
async def _outline(ls: BookServer, params: t.DocumentSymbolParams) -> list[outline.Symbol] | None:
    return await ls.ask(params.text_document, outline.outline)


@_server.feature(t.WORKSPACE_SYMBOL)
async def _search(ls: BookServer, params: t.WorkspaceSymbolParams) -> list[t.WorkspaceSymbol]:
    return await ls.aside(outline.search, ls.library.books, params.query)


@_server.feature(t.TEXT_DOCUMENT_PREPARE_RENAME)
async def _prepare_rename(ls: BookServer, params: t.PrepareRenameParams) -> t.Range | None:
    with _refusals():
        return await ls.ask(params.text_document, navigation.renamable_range, params.position)


@_server.feature(t.TEXT_DOCUMENT_RENAME)
async def _rename(ls: BookServer, params: t.RenameParams) -> t.WorkspaceEdit | None:
    def renamed(book: Snapshot, path: Path) -> t.WorkspaceEdit:
        return ls.workspace_edit(book, navigation.renamed(book, path, params.position, params.new_name))

    ls.reread()  # A file that has appeared unannounced may use the name.
    with _refusals():
        return await ls.ask(params.text_document, renamed)


@_server.feature(t.TEXT_DOCUMENT_CODE_ACTION, t.CodeActionOptions(code_action_kinds=[t.CodeActionKind.QuickFix]))
async def _quick_fixes(ls: BookServer, params: t.CodeActionParams) -> list[t.CodeAction] | None:
    def offered(book: Snapshot, path: Path, known: list[Diagnostic]) -> list[t.CodeAction]:
        lines = range(params.range.start.line + 1, params.range.end.line + 2)
        return [
            t.CodeAction(
                fix.title,
                kind=t.CodeActionKind.QuickFix,
                diagnostics=[problems.for_the_editor(book, found)],
                is_preferred=fix.is_preferred,
                edit=ls.workspace_edit(book, {path: [fix.edit]}),
            )
            for found in known
            if Path(found.at.file) == path and found.at.line in lines
            for fix in fixes(book, found)
        ]

    await ls.reporter.settled()
    book = ls.library.book_of(path := path_of(params.text_document.uri))
    return await ls.aside(offered, book, path, ls.reporter.found_in(book)) if book else None


@_server.feature(t.TEXT_DOCUMENT_FORMATTING)
async def _formatting(ls: BookServer, params: t.DocumentFormattingParams) -> list[t.TextEdit] | None:
    try:
        return await ls.ask(params.text_document, layout_edits)
    except Unformattable as error:
        # Many editors format at every save, and the mistake is underlined already, so this is only logged.
        first = error.problems[0]
        ls.window_log_message(
            t.LogMessageParams(t.MessageType.Info, f"Not formatted: line {first.at.line}: {first.message}")
        )
        return None

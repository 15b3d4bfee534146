"""The Language Server Protocol: which message goes where."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from lsprotocol import types as t
from pygls.exceptions import JsonRpcException

from bookc.collecting import collect_seldom
from bookc.dsl.diagnostic import Diagnostic
from bookc.dsl.formatting.layout import Unformattable
from bookc.lsp import navigation, outline
from bookc.lsp.capabilities import Capabilities
from bookc.lsp.completion import completion_list
from bookc.lsp.connection import Connection
from bookc.lsp.diagnostics import problems
from bookc.lsp.diagnostics.publishing import Reporter
from bookc.lsp.diagnostics.quick_fixes import fixes
from bookc.lsp.formatting import layout_edits
from bookc.lsp.hover import hover
from bookc.lsp.open_books import OpenBooks, Snapshot, path_of
from bookc.lsp.rename.offers import Rename, RenameOffers
from bookc.lsp.rename.renaming import Refused

_Answer = TypeVar("_Answer")
_APPLY_EDIT = "bookc.applyEdit"


class BookServer(Connection):
    reporter: Reporter

    def __init__(self) -> None:
        super().__init__()
        self.effort = 1
        self.offers = RenameOffers(self)
        self.was_shut_down = False

    @property
    def roots(self) -> list[Path]:
        uris = list(self.workspace.folders) or filter(None, [self.workspace.root_uri])
        return [path for path in map(path_of, uris) if path.is_absolute()]

    def reread(self) -> None:
        self.open_books.regroup()
        self.text_changed()

    def text_changed(self) -> None:
        self.reporter.check()
        self.offers.text_changed()

    async def ask(
        self, about: t.TextDocumentIdentifier, answer: Callable[..., _Answer], *arguments: object
    ) -> _Answer | None:
        """Calls `answer` with the file's book and its path. None for a file of no open book."""
        if self.open_books.is_behind_the_disk():
            self.reread()
        book = self.open_books.book_of(path := path_of(about.uri))
        return await self.aside(answer, book, path, *arguments) if book else None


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
    ls.editor = Capabilities.of(params.capabilities)
    if ls.editor.action_literals:
        ls.protocol.fm.feature_options[t.TEXT_DOCUMENT_CODE_ACTION] = t.CodeActionOptions([t.CodeActionKind.QuickFix])
    else:
        # Not for the others: VS Code fails if a second server announces a command's name.
        ls.command(_APPLY_EDIT)(_apply_edit)
    ls.open_books = OpenBooks(ls.roots, ls.workspace.position_codec.client_num_units)
    ls.reporter = Reporter(ls, ls.open_books, ls.effort)


@_server.feature(t.INITIALIZED)
def _watch_files(ls: BookServer, params: t.InitializedParams) -> None:
    if ls.editor.watches_files:
        watched = t.DidChangeWatchedFilesRegistrationOptions([t.FileSystemWatcher("**/*.book")])
        registration = t.Registration("sources", t.WORKSPACE_DID_CHANGE_WATCHED_FILES, watched)
        ls.client_register_capability(t.RegistrationParams([registration]))


@_server.feature(t.SHUTDOWN)
async def _shutdown(ls: BookServer, params: None) -> None:
    ls.was_shut_down = True
    ls.offers.stop()
    await ls.reporter.stop()


@_server.feature(t.TEXT_DOCUMENT_DID_OPEN)
def _opened(ls: BookServer, params: t.DidOpenTextDocumentParams) -> None:
    ls.open_books.open(params.text_document.uri, params.text_document.text, params.text_document.version)
    ls.text_changed()
    ls.reporter.prove()


@_server.feature(t.TEXT_DOCUMENT_DID_CHANGE)
def _changed(ls: BookServer, params: t.DidChangeTextDocumentParams) -> None:
    ls.open_books.change(params.text_document.uri, params.content_changes, params.text_document.version)
    ls.text_changed()


@_server.feature(t.TEXT_DOCUMENT_DID_CLOSE)
def _closed(ls: BookServer, params: t.DidCloseTextDocumentParams) -> None:
    ls.open_books.close(params.text_document.uri)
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
    ls.open_books.roots = ls.roots
    ls.reread()


@_server.feature(t.TEXT_DOCUMENT_COMPLETION, t.CompletionOptions(trigger_characters=completion_list.TRIGGERS))
async def _completion(ls: BookServer, params: t.CompletionParams) -> t.CompletionList | None:
    asked = not (params.context and params.context.trigger_character)
    found = await ls.ask(params.text_document, completion_list.completions, params.position, asked)
    for item in found.items if found else ():
        item.kind = item.kind and ls.editor.completion_kinds.get(t.CompletionItemKind(item.kind), item.kind)
    return found


@_server.feature(t.TEXT_DOCUMENT_HOVER)
async def _hover(ls: BookServer, params: t.HoverParams) -> t.Hover | None:
    return await ls.ask(params.text_document, hover, params.position, ls.editor.markdown)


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
    return await ls.ask(params.text_document, outline.outline_for, ls.editor)


@_server.feature(t.WORKSPACE_SYMBOL)
async def _search(ls: BookServer, params: t.WorkspaceSymbolParams) -> list[t.WorkspaceSymbol]:
    return await ls.aside(outline.search, ls.open_books.books, params.query, ls.editor)


@_server.feature(t.TEXT_DOCUMENT_PREPARE_RENAME)
async def _prepare_rename(ls: BookServer, params: t.PrepareRenameParams) -> t.Range | None:
    with _refusals():
        return await ls.ask(params.text_document, navigation.renamable_range, params.position)


@_server.feature(t.TEXT_DOCUMENT_RENAME)
async def _rename(ls: BookServer, params: t.RenameParams) -> t.WorkspaceEdit | None:
    def renamed(book: Snapshot, path: Path) -> tuple[t.WorkspaceEdit, Rename | None]:
        asked = (book, path, params.position, params.new_name)
        return ls.workspace_edit(book, navigation.renamed(*asked)), navigation.rename_for_saves(*asked)

    ls.reread()  # A file that has appeared unannounced may use the name.
    with _refusals():
        edit, rename = await ls.ask(params.text_document, renamed) or (None, None)
    ls.offers.expect(rename)
    return edit


@_server.feature(t.TEXT_DOCUMENT_CODE_ACTION)
async def _quick_fixes(ls: BookServer, params: t.CodeActionParams) -> list[t.CodeAction] | list[t.Command] | None:
    def offered(book: Snapshot, path: Path, known: list[Diagnostic]) -> list[t.CodeAction]:
        lines = range(params.range.start.line + 1, params.range.end.line + 2)
        return [
            t.CodeAction(
                fix.title,
                kind=t.CodeActionKind.QuickFix,
                diagnostics=[problems.for_the_editor(book, found)],
                is_preferred=fix.is_preferred if ls.editor.preferred_actions else None,
                edit=ls.workspace_edit(book, {path: [fix.edit]}),
            )
            for found in known
            if Path(found.at.file) == path and found.at.line in lines
            for fix in fixes(book, found)
        ] + [
            t.CodeAction(
                f"Add `{line.text}`, for saved games",
                kind=t.CodeActionKind.QuickFix,
                edit=ls.workspace_edit(book, {line.path: [line.edit]}),
            )
            for line in ls.offers.lines_at(book, path, params.range.start)
        ]

    # Kinds form a tree, whose root is the empty one.
    if params.context.only is not None and not any(kind in ("", "quickfix") for kind in params.context.only):
        return []
    await ls.reporter.settled()
    book = ls.open_books.book_of(path := path_of(params.text_document.uri))
    actions = await ls.aside(offered, book, path, ls.reporter.found_in(book)) if book else None
    if actions is None or ls.editor.action_literals:
        return actions
    return [t.Command(each.title, _APPLY_EDIT, arguments=[each.edit]) for each in actions if ls.editor.applies_edits]


async def _apply_edit(ls: BookServer, edit: t.WorkspaceEdit) -> None:
    await ls.workspace_apply_edit_async(t.ApplyWorkspaceEditParams(edit))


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

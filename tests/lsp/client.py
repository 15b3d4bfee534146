"""An editor, as far as the tests need one: pygls' client, talking to `bookc lsp` over stdio."""

import asyncio
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lsprotocol import types as t
from pygls.lsp.client import LanguageClient

from tests.lsp.shipped import utf16

PATIENCE = 120
_ALL_SYMBOLS = t.ClientSymbolKindOptions(list(t.SymbolKind))
CAPABILITIES = t.ClientCapabilities(
    workspace=t.WorkspaceClientCapabilities(
        apply_edit=True,
        workspace_edit=t.WorkspaceEditClientCapabilities(document_changes=True),
        did_change_watched_files=t.DidChangeWatchedFilesClientCapabilities(dynamic_registration=True),
        symbol=t.WorkspaceSymbolClientCapabilities(symbol_kind=_ALL_SYMBOLS),
    ),
    text_document=t.TextDocumentClientCapabilities(
        document_symbol=t.DocumentSymbolClientCapabilities(
            symbol_kind=_ALL_SYMBOLS, hierarchical_document_symbol_support=True
        ),
        code_action=t.CodeActionClientCapabilities(
            code_action_literal_support=t.ClientCodeActionLiteralOptions(t.ClientCodeActionKindOptions(["quickfix"])),
            is_preferred_support=True,
        ),
        completion=t.CompletionClientCapabilities(
            completion_item_kind=t.ClientCompletionItemOptionsKind(list(t.CompletionItemKind))
        ),
        hover=t.HoverClientCapabilities(content_format=[t.MarkupKind.Markdown]),
    ),
    window=t.WindowClientCapabilities(work_done_progress=True),
)


class Editor:
    """Files are named from `folder`. A place is given as text with `|` at the cursor, and found in the file."""

    def __init__(self, *options, capabilities=CAPABILITIES):
        """With no `capabilities`, the server is left to be initialized."""
        self.loop, self.client, self.folder = asyncio.new_event_loop(), LanguageClient("tests", "1"), None
        self.texts, self.versions, self.published, self.shown, self.progress, self.watched = {}, {}, [], [], [], []
        for method, heard in (
            (t.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, self.published),
            (t.WINDOW_SHOW_MESSAGE, self.shown),
            (t.PROGRESS, self.progress),
            (t.CLIENT_REGISTER_CAPABILITY, self.watched),
            (t.WINDOW_WORK_DONE_PROGRESS_CREATE, []),
            (t.WINDOW_LOG_MESSAGE, []),
        ):
            self.client.feature(method)(_keeping_in(heard))
        self._unanswered = []
        self.to_apply, self.questions = [], []
        """The edits that the server has sent, and its questions, each with a future for the answer."""

        @self.client.feature(t.WORKSPACE_APPLY_EDIT)
        def take(params):
            self.to_apply.append(params.edit)
            return t.ApplyWorkspaceEditResult(applied=True)

        @self.client.feature(t.WINDOW_SHOW_MESSAGE_REQUEST)
        async def ask(params):
            self.questions.append((params, answer := self.loop.create_future()))
            self._unanswered.append(asyncio.current_task())
            return await answer

        self.run(self.client.start_io(sys.executable, "-m", "bookc", "lsp", *options))
        if capabilities:
            self.initialize(capabilities)

    def initialize(self, capabilities):
        self.capabilities = self.request(t.INITIALIZE, t.InitializeParams(capabilities)).capabilities
        self.notify(t.INITIALIZED, t.InitializedParams())

    def run(self, work):
        # Once a test has used the browser, Playwright's loop is running on the main thread.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(self.loop.run_until_complete, asyncio.wait_for(work, PATIENCE)).result()

    def request(self, method, params):
        async def ask():
            return await self.client.protocol.send_request_async(method, params)

        return self.run(ask())

    def notify(self, method, params):
        async def tell():
            self.client.protocol.notify(method, params)

        self.run(tell())

    def until(self, condition):
        async def poll():
            while not (found := condition()):
                assert not self.shown, self.shown
                await asyncio.sleep(0.005)
            return found

        return self.run(poll())

    def quit(self):
        self.request(t.SHUTDOWN, None)
        return self.exit()

    def exit(self):
        """The server's exit status, and what it wrote to standard error."""
        for answer in self._unanswered:
            answer.cancel()
            self.run(asyncio.wait([answer]))
        self.notify(t.EXIT, None)
        process = self.client._server
        errors, status = self.run(process.stderr.read()), self.run(process.wait())
        self.run(self.client.stop())
        self.loop.close()
        return status, errors.decode()

    def move_to(self, folder):
        for uri in list(self.versions):
            self.close(uri)
        added, removed = ([t.WorkspaceFolder(each.as_uri(), "books")] if each else [] for each in (folder, self.folder))
        change = t.WorkspaceFoldersChangeEvent(added, removed)
        self.notify(t.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, t.DidChangeWorkspaceFoldersParams(change))
        self.folder = folder
        self.progress.clear()

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def file(self, name):
        return t.TextDocumentIdentifier(self.uri(name))

    def text(self, name):
        uri = self.uri(name)
        return self.texts[uri] if uri in self.texts else Path.read_bytes(self._path(uri)).decode("utf-8-sig")

    def _path(self, uri):
        return next(path for path in self.folder.rglob("*") if path.as_uri() == uri)

    def write(self, name, content):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def open(self, name, text=None):
        """With `text`, the buffer is unsaved."""
        uri, text = self.uri(name), self.text(name) if text is None else text
        self.texts[uri], self.versions[uri] = text, 1
        self.notify(t.TEXT_DOCUMENT_DID_OPEN, t.DidOpenTextDocumentParams(t.TextDocumentItem(uri, "book", 1, text)))

    def close(self, name):
        del self.texts[self.uri(name)], self.versions[self.uri(name)]
        self.notify(t.TEXT_DOCUMENT_DID_CLOSE, t.DidCloseTextDocumentParams(self.file(name)))

    def save(self, name):
        self.write(name, self.text(name))
        self.notify(t.TEXT_DOCUMENT_DID_SAVE, t.DidSaveTextDocumentParams(self.file(name)))

    def at(self, name, marked):
        before, _, after = marked.partition("|")
        lines = re.split(r"\r\n|\n", self.text(name)[: self.text(name).index(before + after) + len(before)])
        return t.Position(len(lines) - 1, utf16(lines[-1]))

    def type(self, name, old, new):
        self.edit(name, [t.TextEdit(t.Range(self.at(name, f"|{old}"), self.at(name, f"{old}|")), new)])

    def edit(self, name, edits):
        uri = self.uri(name)
        if uri not in self.versions:
            self.open(uri)
        edits = sorted(edits, key=lambda edit: edit.range.start, reverse=True)
        self.texts[uri], self.versions[uri] = edited(self.texts[uri], edits), self.versions[uri] + 1
        changes = [t.TextDocumentContentChangePartial(edit.range, edit.new_text) for edit in edits]
        document = t.VersionedTextDocumentIdentifier(self.versions[uri], uri)
        self.notify(t.TEXT_DOCUMENT_DID_CHANGE, t.DidChangeTextDocumentParams(document, changes))

    def apply(self, change):
        for each in change.document_changes:
            assert each.text_document.version == self.versions.get(each.text_document.uri)
        for each in change.document_changes:
            self.edit(each.text_document.uri, each.edits)

    def under(self, name, where):
        text = self.text(name)
        return text[_offset(text, where.start) : _offset(text, where.end)]

    def diagnostics(self, name, condition=lambda found: True):
        """Waits for those of the file's present text."""
        uri = self.uri(name)

        def latest():
            last = next((each for each in reversed(self.published) if each.uri == uri), None)
            return last and last.version == self.versions.get(uri) and condition(last.diagnostics) and last

        return list(self.until(latest).diagnostics)

    def problems(self, name, condition=lambda found: True):
        return [(found.code, self.under(name, found.range)) for found in self.diagnostics(name, condition)]

    def ask(self, method, name, marked, **more):
        return self.request(
            method, t.METHOD_TO_TYPES[method][2](text_document=self.file(name), position=self.at(name, marked), **more)
        )


def _keeping_in(heard):
    def keep(params):
        heard.append(params)

    return keep


def _offset(text, position):
    lines = re.findall(r"[^\n]*\n?", text)
    line = lines[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
    return sum(map(len, lines[: position.line])) + len(line)


def edited(text, edits):
    for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
        text = text[: _offset(text, edit.range.start)] + edit.new_text + text[_offset(text, edit.range.end) :]
    return text

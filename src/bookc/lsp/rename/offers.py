"""After a rename, offers to write the `renamed` line by which saved games follow it.

The question comes once the editor has applied the rename. One asked sooner would hold the rename up, and an edit that
needs confirming starts unticked in VS Code and is unknown to Neovim 0.11.
"""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types as t

from bookc.dsl import syntax as s
from bookc.lsp.connection import Connection
from bookc.lsp.names.former_names import FullName, today
from bookc.lsp.names.index import Name
from bookc.lsp.open_books import Snapshot

YES, NO = "Add the line", "No saves need it"


@dataclass(eq=False)
class Rename:
    old: FullName
    new: FullName
    is_applied: bool = False
    is_settled: bool = False
    """Its line was written, or declined."""


class Line(NamedTuple):
    text: str
    about: Name
    path: Path
    edit: t.TextEdit


class RenameOffers:
    def __init__(self, server: Connection) -> None:
        self._server = server
        self._renames: list[Rename] = []
        """Oldest first."""
        self._asking: set[asyncio.Task[None]] = set()

    def expect(self, rename: Rename | None) -> None:
        """It may yet be cancelled, in a preview."""
        self._renames = [each for each in self._renames if each.is_applied] + ([rename] if rename else [])

    def text_changed(self) -> None:
        if self._renames and not self._renames[-1].is_applied:
            self._asking.add(task := asyncio.create_task(self._ask(self._renames[-1])))
            task.add_done_callback(self._asking.discard)

    def stop(self) -> None:
        for task in self._asking:
            task.cancel()

    def lines_at(self, book: Snapshot, path: Path, position: t.Position) -> list[Line]:
        """For the name at the cursor, in case the question went unanswered."""
        name = book.names.at(path, *book.documents[path].place(position)) if self._renames else None
        lines = (self._line(book, rename) for rename in self._renames if name and not rename.is_settled)
        return [line for line in lines if line and name and line.about in book.names.meanings(name)]

    async def _ask(self, rename: Rename) -> None:
        server = self._server
        found = await self._line_now(rename)
        if found is None or rename.is_applied:
            return
        rename.is_applied, (_, line) = True, found
        if not server.editor.applies_edits:
            return
        question = f"Saved games know this by its old name. Add `{line.text}` to {line.path.name}, so that they follow?"
        answer = await server.window_show_message_request_async(
            t.ShowMessageRequestParams(t.MessageType.Info, question, [t.MessageActionItem(each) for each in (YES, NO)])
        )
        if answer and answer.title == NO:
            rename.is_settled = True
        # The text may have moved on while the question stood.
        elif answer and (found := await self._line_now(rename)):
            book, line = found
            edit = server.workspace_edit(book, {line.path: [line.edit]})
            result = await server.workspace_apply_edit_async(t.ApplyWorkspaceEditParams(edit, line.text))
            rename.is_settled = result.applied
            if not result.applied:
                refusal = f"The editor didn't add `{line.text}`. A quick fix on the name offers it again."
                server.window_show_message(t.ShowMessageParams(t.MessageType.Warning, refusal))

    async def _line_now(self, rename: Rename) -> tuple[Snapshot, Line] | None:
        book = self._server.open_books.book_of(rename.old.path)
        line = await self._server.aside(self._line, book, rename) if book else None
        return (book, line) if book and line else None

    def _line(self, book: Snapshot, rename: Rename) -> Line | None:
        """None unless the rename stands, and no line tells of it yet."""
        if rename.old.path not in book.documents:
            return None
        names, renames, old, new = book.names, self._renames, rename.old, rename.new
        for later in renames[renames.index(rename) + 1 :] if rename in renames else ():
            if today(names, new) is None:
                old, new = _followed(old, later), _followed(new, later)
        about = today(names, new)
        if about is None or today(names, old):
            return None
        text = f"renamed {new.kind} {old} to {new}"
        return Line(text, about, *_insertion(book, about, text))


def _followed(name: FullName, later: Rename) -> FullName:
    """Its name after a later rename, of itself or of an owner."""
    count = len(later.old.words)
    is_affected = name.words[:count] == later.old.words and (count < len(name.words) or name.kind == later.old.kind)
    return name._replace(words=later.new.words + name.words[count:]) if is_affected else name


def _insertion(book: Snapshot, about: Name, text: str) -> tuple[Path, t.TextEdit]:
    """After the other `renamed` lines, as a demon's code comes from the first; or else at the end of the file."""
    paths = (file.path for file in book.names.files.values() if file.unit == about.unit)
    others = [
        (each, part) for each in paths for part in book.names.parts(each) if isinstance(part.node.head, s.Renamed)
    ]
    path = others[-1][0] if others else about.path
    document = book.documents[path]
    if others:
        after, gap = others[-1][1].line, "\n"
    else:
        after, gap = max(number for number, line in enumerate(document.lines, 1) if line.strip()), "\n\n"
    return path, document.edit(t.Range(document.end_of(after), document.end_of(after)), gap + text)

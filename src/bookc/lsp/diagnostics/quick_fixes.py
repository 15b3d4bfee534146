"""Quick fixes: the edits that a diagnostic's advice spells out."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Diagnostic
from bookc.dsl.parsing.outline import BLANKS
from bookc.lsp.diagnostics.problems import AS_LAST_SAVED
from bookc.lsp.documents import Document
from bookc.lsp.open_books import Snapshot
from bookc.runtime.text import fold, quoted

_MEANT = re.compile(r"Did you mean `([^`]+)`\?")
_A_LINK = re.compile(r"[Ww]rite `((?:turn to|goto|read) [^`]+)`\.$")
_DECLARATION = re.compile(r"Declare it, (?:for example with|as in) `([^`]+)`\.")
_ENTRY = re.compile(r"Write it, beginning with `(entry [^`]+)`\.")
_VERB = re.compile(r"\b(?:goto|read|turn\s+to|seen)\s+$", re.IGNORECASE)


class Fix(NamedTuple):
    title: str
    edit: types.TextEdit
    is_preferred: bool = False


def fixes(book: Snapshot, found: Diagnostic) -> Iterator[Fix]:
    path = Path(found.at.file)
    document = book.documents[path]
    if meant := _MEANT.search(found.help) or _A_LINK.search(found.help):
        yield from _respelt(document, found, meant[1])
    elif found.help == "Add `:`.":
        yield Fix("Add `:`", document.edit(document.range(found.at.line, (found.at.end, found.at.end)), ":"), True)
    elif (declaration := _DECLARATION.search(found.help)) and "..." not in declaration[1]:
        yield Fix(f"Declare `{declaration[1]}`", _declared(book, path, found.at.line, declaration[1]))
    elif entry := _ENTRY.search(found.help):
        yield Fix(f"Add `{entry[1]}`", _entry_added(book, path, found.at.line, entry[1]))
    if found.witness and not found.message.endswith(AS_LAST_SAVED):
        lines = [f"walkthrough {quoted(f'{found.code} at line {found.at.line}')}", *found.witness]
        end = document.end_of(len(document.lines))
        text = "\n" * (1 + bool(document.lines[-1])) + f"\n{_indent_unit(document)}".join(lines) + "\n"
        yield Fix("Keep these moves as a walkthrough", document.edit(types.Range(end, end), text))


def _respelt(document: Document, found: Diagnostic, meant: str) -> Iterator[Fix]:
    """A diagnostic may underline more than the word that is wrong, or less than its advice replaces."""
    _, line, start, end = found.at
    text, new = document.line(line), meant
    written = text[start - 1 : end - 1]
    if _VERB.match(meant.rpartition(" ")[0] + " "):
        verb = _VERB.search(text[: start - 1])
        if verb is None or text[end - 1 : end] == ".":
            return
        start = verb.start() + 1
    elif found.message.endswith("has no entry `start`") and fold(written) != "start":
        new = meant = f"{written}.{meant}"
    elif found.code == "unknown-name" and " " in written.strip():
        start += len(written) - len(written.split()[-1])
    yield Fix(f"Change to `{meant}`", document.edit(document.range(line, (start, end)), new), True)


def _declared(book: Snapshot, path: Path, line: int, declaration: str) -> types.TextEdit:
    """Beside the file's other variables, or else just above what uses it."""
    document, parts = book.documents[path], book.names.parts(path)
    is_variable = declaration.split()[0] in ("flag", "counter") or not book.names.rules
    others = [part.line for part in parts if isinstance(part.node.head, s.Variable)]
    if others and is_variable:
        end = document.end_of(others[-1])
        return document.edit(types.Range(end, end), f"\n{declaration}")
    first = part.line if (part := book.names.part_at(path, line)) else line
    while document.line(first - 1).startswith("#"):
        first -= 1
    return document.edit(document.range(first, (1, 1)), f"{declaration}\n\n")


def _entry_added(book: Snapshot, path: Path, line: int, entry: str) -> types.TextEdit:
    """At the end of the page; or, from a shared entry, after that."""
    document, part = book.documents[path], book.names.part_at(path, line)
    assert part is not None
    top = part.node
    on_a_page = book.names.scope(path, top).home.page is not None
    first_child = document.line(part.shift + top.children[0].line) if on_a_page else ""
    margin, end = _margin(first_child), document.end_of(part.shift + top.last_line)
    return document.edit(types.Range(end, end), f"\n\n{margin}{entry}\n{margin}{_indent_unit(document)}> ")


def _indent_unit(document: Document) -> str:
    return next((_margin(line) for line in document.lines if line.strip() and _margin(line)), "  ")


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip(BLANKS))]

"""A file's outline, and the search for a name through a whole book."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from lsprotocol import types

from bookc.dsl import syntax as s
from bookc.lsp.capabilities import Capabilities
from bookc.lsp.documents import Document
from bookc.lsp.open_books import Snapshot
from bookc.runtime import vocabulary as v
from bookc.runtime.text import fold, quoted
from bookc.runtime.vocabulary.declarations import CARDS
from bookc.runtime.vocabulary.rows import ROWS

Symbol = dict[str, Any]
"""As JSON. Editors ask after every edit, and lsprotocol is slow to make and convert thousands."""

_MOST_FOUND = 500
_LEAVES = ("entry", "trigger", "walkthrough")
_Kind = types.SymbolKind
_ICONS = {
    "book": _Kind.Package,
    "pack": _Kind.Package,
    "page": _Kind.Module,
    "extend": _Kind.Module,
    "entry": _Kind.Method,
    "flag": _Kind.Boolean,
    "counter": _Kind.Number,
    "state": _Kind.Enum,
    "value": _Kind.EnumMember,
    "trigger": _Kind.Event,
    "walkthrough": _Kind.Function,
    **dict.fromkeys(CARDS, _Kind.Class),
}


def outline(book: Snapshot, path: Path, icons: dict[str, _Kind] = _ICONS) -> list[Symbol]:
    """A tree of `DocumentSymbol`s."""
    document, parts = book.documents[path], book.names.parts(path)
    return [symbol for part in parts for symbol in _symbols(document, part.shift, [part.node], icons)]


def outline_for(book: Snapshot, path: Path, editor: Capabilities) -> list[Symbol]:
    """An editor that takes no tree gets a list of `SymbolInformation`."""
    tree = outline(book, path, _icons(editor.outline_kinds))
    return tree if editor.nested_symbols else list(_flattened(tree, book.documents[path].uri, {}))


def _icons(substitutes: Mapping[_Kind, _Kind]) -> dict[str, _Kind]:
    return {kind: substitutes.get(icon, icon) for kind, icon in _ICONS.items()}


def _flattened(symbols: list[Symbol], uri: str, container: Symbol) -> Iterator[Symbol]:
    for symbol in symbols:
        location = {"uri": uri, "range": symbol["range"]}
        yield {"name": symbol["name"], "kind": symbol["kind"], "location": location, **container}
        yield from _flattened(symbol["children"], uri, {"containerName": symbol["name"]})


def search(books: Iterable[Snapshot], query: str, editor: Capabilities) -> list[types.WorkspaceSymbol]:
    icons = _icons(editor.search_kinds)
    found = (
        types.WorkspaceSymbol(
            location=book.location(name.path, name.line, name.span),
            name=name.text,
            kind=icons.get(name.kind, _Kind.Field),
            container_name=name.owner or None,
        )
        for book in books
        for name in book.names.declarations()
        if fold(query) in name.key and name.kind not in ("letter", "picked name")
    )
    return list(islice(found, _MOST_FOUND))


def _symbols(document: Document, shift: int, nodes: Sequence[s.Node], icons: dict[str, _Kind]) -> Iterator[Symbol]:
    for node in nodes:
        if (heading := _heading(node)) is None:
            continue
        (kind, name, title), line = heading, shift + node.line
        yield {
            "name": name.text.strip() or '""',
            "kind": icons.get(kind, _Kind.Field).value,
            "detail": f"{kind} {quoted(title.text)}" if title else kind,
            "range": _range(document.position(line, node.span[0]), document.end_of(shift + node.last_line)),
            "selectionRange": _range(document.position(line, name.span[0]), document.position(line, name.span[1])),
            "children": [] if kind in _LEAVES else list(_symbols(document, shift, node.children, icons)),
        }


def _range(start: types.Position, end: types.Position) -> dict[str, object]:
    return {
        "start": {"line": start.line, "character": start.character},
        "end": {"line": end.line, "character": end.character},
    }


def _heading(node: s.Node) -> tuple[str, s.Word, s.Word | None] | None:
    """What it is, its name and its title."""
    match head := node.head:
        case s.Header(title):
            return "book", title, None
        case s.Walkthrough(title):
            return "walkthrough", title, None
        case s.Action(label):
            return "trigger", label, None
        case s.Page(name, title) | s.Item(name, title):
            return type(head).__name__.lower(), name, title
        case s.Entry(name) | s.Flag(name) | s.Counter(name) | s.State(name):
            return type(head).__name__.lower(), name, None
        case s.Phrase(v.events.ON.id):
            event = head.get("event")
            return (
                "trigger",
                event.get("label") or s.Word(f"on {'before ' * bool(head.get('before'))}{event.text}", event.span),
                None,
            )
        case s.Phrase(v.properties.MAP.id):
            return "map", s.Word("map", node.span), None
        case s.Phrase(row) if ROWS[row].kind == "declaration" or row == v.properties.SPACE.id:
            return ROWS[row].name, head.get("name") or head.get("page"), head.get("title")
    return None

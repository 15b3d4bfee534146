"""`bookc fmt` as edits to a buffer."""

from itertools import zip_longest
from pathlib import Path

from lsprotocol import types

from bookc.dsl.formatting.layout import Formatter
from bookc.lsp.open_books import Snapshot
from bookc.lsp.workspace import dialect_for


def layout_edits(book: Snapshot, path: Path) -> list[types.TextEdit]:
    """Only the lines that change, so that the cursor and marks stay where they are. Raises Unformattable."""
    document = book.documents[path]
    formatter = book.formatters.setdefault(path, Formatter(path.name))
    old, new = document.lines, formatter.formatted(document.text, dialect_for(book.family)).split("\n")
    if old == new:
        return []
    # Formatting adds and removes only blank lines, so the others pair off in order.
    pairs = list(zip_longest(_filled(old), _filled(new)))
    edits, old_start, new_start = [], 0, 0
    for old_index, new_index in pairs:
        if old_index is None or new_index is None or old_index == len(old) - 1:
            break
        before, after = old[old_start : old_index + 1], new[new_start : new_index + 1]
        if before != after:
            kept = next((index for index, pair in enumerate(zip(before, after, strict=False)) if pair[0] != pair[1]), 0)
            where = types.Range(types.Position(old_start + kept, 0), types.Position(old_index + 1, 0))
            edits.append(document.edit(where, "".join(f"{line}\n" for line in after[kept:])))
        old_start, new_start = old_index + 1, new_index + 1
    if old[old_start:] != new[new_start:]:
        where = types.Range(types.Position(old_start, 0), document.end_of(len(old)))
        edits.append(document.edit(where, "\n".join(new[new_start:])))
    return edits


def _filled(lines: list[str]) -> list[int]:
    return [index for index, line in enumerate(lines) if line.strip()]

"""Where a line stands, told from the lines above it, since the line itself is seldom whole while it is typed."""

from pathlib import Path
from typing import NamedTuple

from bookc.compiler.lowering.symbols import Scope
from bookc.dsl import syntax as s
from bookc.dsl.parsing.block_rules import BLOCKS, BLOCKS_BY_KEYWORD
from bookc.dsl.parsing.outline import BLANKS
from bookc.lsp.documents import Document
from bookc.lsp.names.index import Names
from bookc.runtime import vocabulary as v
from bookc.runtime.text import fold
from bookc.runtime.vocabulary.rows import ROWS


class Place(NamedTuple):
    path: Path
    scope: Scope
    context: str = "top"
    """Which lines can stand here, as the parser calls it. Nothing, under a line that takes no block."""
    holder: str = ""
    """What it is directly under, as the vocabulary calls it."""


def place_of(names: Names, path: Path, document: Document, line: int, column: int) -> Place:
    above = [names.nodes_at(path, number) for number in reversed(_enclosing(document, line, column))]
    place = Place(path, names.scope(path, above[0][0] if above and above[0] else None))
    for nodes in above:
        place = inside(place, nodes[0].head) if nodes else place._replace(context="")
    return place


def _enclosing(document: Document, line: int, column: int) -> list[int]:
    """The lines that this one is indented under, innermost first."""
    found, width = [], _indent(document.line(line)[: column - 1])
    for number in range(line - 1, 0, -1):
        if not width:
            break
        text = document.line(number)
        if text.strip(BLANKS)[:1] not in "#＃" and _indent(text) < width:
            found.append(number)
            width = _indent(text)
    return found


def _indent(text: str) -> int:
    return len(text[: len(text) - len(text.lstrip(BLANKS))].expandtabs(4))


def inside(outer: Place, head: s.Head) -> Place:
    """The place of the lines under one."""
    if outer.context == "walkthrough":
        return outer._replace(context="")
    # A rule's lines are parsed only where it is used, which is most often under a page.
    if isinstance(head, s.Template):
        return Place(outer.path, outer.scope, "block")
    if isinstance(head, s.Phrase) and head.row == v.declarations.RULE.id:
        return Place(outer.path, outer.scope, "page", "page")
    if isinstance(head, s.Phrase):
        row, scope = ROWS[head.row], outer.scope
        if row.id in (v.effects.PICK.id, v.effects.EACH.id):
            scope = scope._replace(picked=(*scope.picked, fold(head.get("name").text)))
        return Place(outer.path, scope, row.opens, row.opens if row.opens in ("page", "map") else row.name.split()[0])
    if isinstance(head, s.Broken):
        context, holder = BLOCKS_BY_KEYWORD.get(head.keyword, ""), head.keyword
    else:
        context = BLOCKS.get(type(head), "")
        holder = {"header": "book", "page": "page"}.get(context, "")
    # A move may repeat what a card says, with its `bearer` and `this`.
    scope = outer.scope._replace(in_walkthrough=True, on_card=True) if context == "walkthrough" else outer.scope
    return Place(outer.path, scope, context, holder)

"""Where a line stands, told from the lines above it, since the line itself is seldom whole while it is typed."""

from pathlib import Path
from typing import NamedTuple

from bookc.dsl import syntax as s
from bookc.dsl.parsing.block_rules import BLOCKS, BLOCKS_BY_KEYWORD
from bookc.dsl.parsing.outline import BLANKS
from bookc.lsp.documents import Document
from bookc.lsp.mentions import Home
from bookc.lsp.names import Names
from bookc.runtime.text import fold
from bookc.runtime.vocabulary.rows import ROWS


class Place(NamedTuple):
    unit: int
    context: str = "top"
    """Which lines can stand here, as the parser calls it. Nothing, under a line that takes no block."""
    holder: str = ""
    """What it is directly under, as the vocabulary calls it."""
    home: Home = Home()
    picked: tuple[str, ...] = ()


def place_of(names: Names, path: Path, document: Document, line: int, column: int) -> Place:
    place = Place(names.parts[path][0].unit)
    for number in reversed(_enclosing(document, line, column)):
        nodes = names.nodes_at(path, number)
        place = _inside(place, nodes[0].head) if nodes else place._replace(context="")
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


def _inside(outer: Place, head: s.Head) -> Place:
    if outer.context == "walkthrough":
        return outer._replace(context="")
    if isinstance(head, s.Broken):
        home = Home("page", fold(head.words[1])) if head.keyword == "page" and head.words[1:] else outer.home
        return outer._replace(context=BLOCKS_BY_KEYWORD.get(head.keyword, ""), holder=head.keyword, home=home)
    if isinstance(head, s.Page):
        return outer._replace(context="page", holder="page", home=Home("page", fold(head.name.text)))
    if not isinstance(head, s.Phrase):
        return outer._replace(context=BLOCKS.get(type(head), ""), holder="book" if isinstance(head, s.Header) else "")
    row = ROWS[head.row]
    inner = outer._replace(context=row.opens, holder=row.name.split()[0])
    if row.id == "declaration extend":
        return inner._replace(holder="page", home=Home("page", fold(head.get("page").text)))
    if row.id == "declaration travel":
        return inner._replace(holder="map", home=Home("travel", fold(head.get("name").text)))
    if row.kind == "declaration" and row.opens == "card":
        return inner._replace(home=Home("card", fold(head.get("name").text)))
    if row.id in ("effect pick", "effect each"):
        return inner._replace(picked=(*outer.picked, head.get("name").text))
    return inner

"""Reads a page's map from its syntax tree, so that a map with mistakes in it can still be opened and mended."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

from bookc.compiler.incremental import Checker
from bookc.dsl import syntax as s
from bookc.dsl.soft_breaks import has_soft_breaks
from bookc.project import Project
from bookc.runtime import vocabulary as v
from bookc.runtime.errors import BookcError
from bookc.runtime.text import fold
from bookc.studio.map_editor import outlines
from bookc.studio.map_editor.drawing import Between, Drawing, Point, Space
from bookc.studio.map_editor.saved_files import SavedFile

_T = TypeVar("_T", s.Word, s.Number, s.Point)

KINDS = ("art", "canvas", "|", "space", "shape", "terrain", "touch", "border", "sight")
"""The lines that the editor writes, in the order that it puts them."""
Key = tuple[str, ...]
"""One of the kinds, and what the line is about."""


class Page(NamedTuple):
    id: str
    title: str
    holder: Project
    """The book or the pack that it is in."""
    path: Path
    node: s.Node

    @property
    def map(self) -> s.Node | None:
        return next(_phrases(self.node.children, v.properties.MAP.id), None)

    @property
    def map_lines(self) -> range:
        return range(self.map.line, self.map.last_line + 1) if self.map else range(0)


def _phrases(nodes: tuple[s.Node, ...], row: str) -> Iterator[s.Node]:
    return (node for node in nodes if isinstance(node.head, s.Phrase) and node.head.row == row)


def pages_of(project: Project, checker: Checker) -> Iterator[Page]:
    trees = project.syntax(checker)
    for holder in (project, *project.packs):
        files = [(file.path, trees[file.path.as_posix()].nodes) for file in holder.files]
        headers = (node for _, nodes in files for node in _phrases(nodes, v.declarations.PACK.id))
        prefix = next((f"{_parts(node.head, s.Word)[0].text}:" for node in headers), "")
        for path, nodes in files:
            for node in nodes:
                if isinstance(head := node.head, s.Page):
                    yield Page(prefix + head.name.text, head.title.text if head.title else "", holder, path, node)


def _parts(tree: object, kind: type[_T]) -> list[_T]:
    """In the order that they are written."""
    if isinstance(tree, kind):
        return [tree]
    found = [part for branch in tree for part in _parts(branch, kind)] if isinstance(tree, tuple) else []
    return sorted(found, key=lambda part: part.span)


class WrittenMap:
    """Raises BookcError for a map of which saving would lose something."""

    def __init__(self, page: Page, file: SavedFile) -> None:
        self.page, self.file = page, file
        self.nodes: dict[Key, list[s.Node]] = defaultdict(list)
        """The lines that the drawing stands for. Any other is left as it is."""
        self._spaces: dict[str, Space] = {}
        self._lines: dict[str, list[tuple[s.Node, s.Phrase]]] = defaultdict(list)
        self._rows: list[tuple[s.Node, s.Cells]] = []
        for node in page.map.children if page.map else ():
            self._sort(node)
        self._read_spaces()
        canvas = self._read_grid() if self._rows else self._read_shapes()
        self._read_terrain()
        art = ""
        for node, phrase in self._lines["art"]:
            art = phrase.get("path").text
            self._claim(node, "art")
        spaces = tuple(self._spaces.values())
        self.drawing = Drawing(
            art, canvas, spaces, *(tuple(self._between(kind)) for kind in ("border", "sight", "touch"))
        )

    @property
    def is_grid(self) -> bool:
        return bool(self._rows)

    def _refusal(self, node: s.Node, why: str) -> BookcError:
        return BookcError(f"{self.page.path.name}:{node.line}: {why}")

    def _claim(self, node: s.Node, *key: str) -> None:
        if key in self.nodes:
            raise self._refusal(node, f"line {self.nodes[key][0].line} says this already; take one of the two out")
        self.nodes[key].append(node)

    def _sort(self, node: s.Node) -> None:
        line = self.file.lines[node.line - 1]
        if has_soft_breaks(line):
            raise self._refusal(node, "this line has a soft break in it; run `bookc fmt` first")
        if isinstance(node.head, s.Cells):
            self._rows.append((node, node.head))
        elif isinstance(node.head, s.Phrase):
            self._lines[node.head.row.removeprefix("property ")].append((node, node.head))
        elif isinstance(node.head, s.Broken) and fold(line).startswith(KINDS):
            raise self._refusal(node, f"`{line.strip()[:80]}` can't be read as a line of a map")

    def _read_spaces(self) -> None:
        for node, phrase in self._lines["space"]:
            letter, name, title = phrase.get("letter").text, phrase.get("name").text, phrase.get("title")
            if fold(name) in self._spaces:
                raise self._refusal(node, f"this map already has a space `{name}`")
            markers = tuple(word.text for word in _parts(phrase.get("markers"), s.Word))
            self._spaces[fold(name)] = Space(letter, name, title.text if title else "", markers)
            self._claim(node, "space", letter)

    def _read_grid(self) -> Point:
        for node, _ in self._lines["canvas"] + self._lines["shape"]:
            raise self._refusal(node, "a map has either rows or shapes, and this has both")
        cells: dict[str, list[Point]] = {space.letter: [] for space in self._spaces.values()}
        for y, (node, row) in enumerate(self._rows):
            self.nodes["|",].append(node)
            for x, word in enumerate(row.letters):
                if word.text in cells:
                    cells[word.text].append((x, y))
                elif word.text != ".":
                    raise self._refusal(node, f"no space has the letter `{word.text}`")
        for key, space in self._spaces.items():
            outline = outlines.traced(cells[space.letter]) if cells[space.letter] else ()
            if outline is None:
                raise self._refusal(
                    self.nodes["space", space.letter][0], f"the cells of `{space.name}` don't all touch"
                )
            self._spaces[key] = space._replace(outline=outline)
        columns = max(1, *(len(row.letters) for _, row in self._rows))
        return columns * outlines.CELL, len(self._rows) * outlines.CELL

    def _read_shapes(self) -> Point:
        for node, phrase in self._lines["shape"]:
            if space := self._spaces.get(key := fold(_parts(phrase, s.Word)[0].text)):
                corners = tuple((point.x, point.y) for point in _parts(phrase, s.Point))
                self._spaces[key] = space._replace(outline=corners)
                self._claim(node, "shape", space.letter)
        canvas = Drawing().canvas
        for node, phrase in self._lines["canvas"]:
            width, height = _parts(phrase, s.Number)
            canvas = width.value, height.value
            self._claim(node, "canvas")
        return canvas

    def _read_terrain(self) -> None:
        for node, phrase in self._lines["terrain"]:
            *words, kind = _parts(phrase, s.Word)
            for word in words:
                if (space := self._spaces.get(fold(word.text))) is None:
                    raise self._refusal(node, f"this map has no space `{word.text}`")
                if space.terrain:
                    raise self._refusal(node, f"`{word.text}` has a terrain already")
                self._spaces[fold(word.text)] = space._replace(terrain=kind.text)
            self.nodes["terrain", kind.text].append(node)

    def _between(self, kind: str) -> Iterator[Between]:
        for node, phrase in self._lines[kind]:
            one, other = (self._spaces.get(fold(phrase.get(end).text)) for end in ("one", "other"))
            if one and other:
                said = phrase.get("kind" if kind == "border" else kind).text
                self._claim(node, kind, *sorted((one.letter, other.letter)))
                yield Between(one.letter, other.letter, fold(said), bool(phrase.get("oneway")))


def revision_of(page: Page, file: SavedFile) -> str:
    """Changes with the text of the map's lines, and with nothing else in the file."""
    lines = file.source.text.split("\n")
    return hashlib.sha256("\n".join(lines[number - 1] for number in page.map_lines).encode()).hexdigest()

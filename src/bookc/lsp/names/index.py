"""An index of the names that the compiler resolved in a book and its packs, by the editor's files and lines."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from bookc.compiler.incremental import Checker
from bookc.compiler.lowering.mentions import Mention, Symbol
from bookc.compiler.lowering.symbols import Scope
from bookc.dsl import syntax as s
from bookc.dsl.document import Outline
from bookc.lsp import workspace
from bookc.lsp.names.playback import Played, played
from bookc.runtime.text import fold

Checkers = defaultdict[Path, Checker]
"""By a project's `subject`. Diagnostics and requests share them, so that each finds the other's work done."""

_OF_THE_WHOLE_FAMILY = ("tag", "class")


class File(NamedTuple):
    path: Path
    unit: int
    """0 for the book, and then each pack."""
    outline: Outline


class Part(NamedTuple):
    """A line at the left margin, and its block."""

    node: s.Node
    shift: int
    """Added to the lasting number of one of its lines, gives the true one."""

    @property
    def line(self) -> int:
        return self.node.line + self.shift


class Name(NamedTuple):
    """A mention, and where it stands."""

    path: Path
    line: int
    span: s.Span
    unit: int
    mention: Mention

    @property
    def text(self) -> str:
        return self.mention.text

    @property
    def key(self) -> str:
        """As names are compared."""
        return fold(self.mention.text)

    @property
    def kind(self) -> str:
        return self.mention.declares

    @property
    def is_builtin(self) -> bool:
        return any(symbol.kind == "builtin" for symbol in self.mention.meanings)

    @property
    def symbol(self) -> Symbol:
        """Of a declaration."""
        return self.mention.meanings[0]

    @property
    def owner(self) -> str:
        """Of a declaration: the page or card that it is on, if any."""
        return fold(self.symbol.path[0]) if self.symbol.owner_kind else ""


class Names:
    def __init__(self, family: workspace.Family, checkers: Checkers) -> None:
        self.family, self.checkers, self.rules = family, checkers, workspace.rules_for(family)
        whole = replace(family[0], packs=tuple(project.packs[-1] for project in family[1:]))
        book, *packs = whole.sources
        self.resolution = checkers[family[0].subject].names(self.rules, book, packs)
        self._files = {
            source.name: File(Path(whole.locate((source.name, 1, 1, 1)).file), unit, outlines[source.name])
            for outlines in [self.resolution.outlines]
            for unit, sources in enumerate((book, *packs))
            for source in sources
        }
        self.files = {file.path: file for file in self._files.values()}
        self._parts: dict[Path, list[Part]] = {}
        self._played: dict[int, Played] = {}

    def played(self, unit: int) -> Played:
        if unit not in self._played:
            self._played[unit] = played(self.family[unit], self.checkers[self.family[unit].subject])
        return self._played[unit]

    def parts(self, path: Path) -> list[Part]:
        if path not in self._parts:
            outline = self.files[path].outline
            self._parts[path] = [Part(node, outline.true_line(node.line) - node.line) for node in outline.nodes]
        return self._parts[path]

    def part_at(self, path: Path, line: int) -> Part | None:
        parts = self.parts(path)
        index = bisect_right(parts, line, key=lambda part: part.line)
        return parts[index - 1] if index else None

    def nodes_at(self, path: Path, line: int) -> list[s.Node]:
        """Those that begin on a line: two, if a statement follows a colon. Their lines have lasting numbers."""
        part, found = self.part_at(path, line), []
        nodes, lasting = ((part.node,), line - part.shift) if part else ((), 0)
        while node := next((node for node in reversed(nodes) if node.line <= lasting), None):
            # One with no columns stands in for a line that the parser supposes to be missing.
            found += [node] if node.line == lasting and node.span != (1, 1) else []
            nodes = node.children
        return found

    def scope(self, path: Path, top: s.Node | None = None) -> Scope:
        return self.resolution.scope(self.files[path].outline.name, top)

    def place(self, at: tuple[str, int, int, int]) -> tuple[Path, int]:
        """The file and the true line of one of the compiler's places."""
        file = self._files[at[0]]
        return file.path, file.outline.true_line(at[1])

    def on_line(self, path: Path, line: int) -> list[Name]:
        part = self.part_at(path, line)
        return self._in_order(self._by_line.get((self.files[path].outline.name, line - part.shift), ())) if part else []

    def at(self, path: Path, line: int, column: int) -> Name | None:
        """The mention that the cursor is in or, failing that, just after."""
        return next(
            (name for name in reversed(self.on_line(path, line)) if name.span[0] <= column <= name.span[1]), None
        )

    def all_mentions(self) -> list[Name]:
        return self._in_order(self.resolution.mentions)

    def called(self, *keys: str) -> list[Name]:
        return self._in_order(mention for mention in self.resolution.mentions if fold(mention.text) in keys)

    def declarations(self) -> list[Name]:
        return self._in_order(mention for mention in self.resolution.mentions if mention.declares)

    def anywhere(self, unit: int, kind: str) -> list[Name]:
        """Everything of one kind in the book and one pack, whatever page or card it is on."""
        declared = self._declared.items()
        return self._in_order(each for (own, symbol), each in declared if symbol.kind == kind and own in (unit, 0))

    def declared(self, unit: int, symbol: Symbol | None) -> Name | None:
        """As a line in that unit means it: two copies of one pack have the same ids."""
        found = self._declared.get((unit, symbol)) or self._declared.get((0, symbol)) if symbol else None
        return self._name(found) if found else None

    def declaration(self, name: Name) -> Name | None:
        found = self.meanings(name)
        return found[0] if len(found) == 1 else None

    def meanings(self, name: Name) -> list[Name]:
        """None for a built-in or unknown name. Several for a walkthrough's move, if play doesn't tell which."""
        found = list(filter(None, (self.declared(name.unit, symbol) for symbol in name.mention.meanings)))
        page = self.played(name.unit).pages.get((name.path, name.line)) if len(found) > 1 else None
        if page is None:
            return found
        here = [each for each in found if (each.symbol.owner_kind, each.owner) == ("page", page)]
        shared = [each for each in found if not each.owner and each.symbol.kind != "picked"]
        return here or shared or [each for each in found if each.symbol.owner_kind != "page"]

    def uses(self, declared: Name, only_in: Path | None = None) -> list[Name]:
        """With the declaration itself, and any move of a walkthrough that may mean it, but no former name."""
        return [
            name
            for name in self._standing_for(declared)
            if only_in in (None, name.path) and name.key == declared.key and not name.mention.is_former
        ]

    def former_names(self, declared: Name) -> list[Name]:
        return [name for name in self._standing_for(declared) if name.mention.is_former]

    def _standing_for(self, declared: Name) -> Iterator[Name]:
        symbol = declared.symbol
        names = self._in_order(mention for mention in self.resolution.mentions if symbol in mention.meanings)
        return (name for name in names if declared in self.meanings(name))

    @cached_property
    def _declared(self) -> dict[tuple[int, Symbol], Mention]:
        found: dict[tuple[int, Symbol], Mention] = {}
        for mention in self.resolution.mentions:
            if mention.declares:
                (symbol,) = mention.meanings
                unit = 0 if symbol.kind in _OF_THE_WHOLE_FAMILY else self._files[mention.at.file].unit
                found.setdefault((unit, symbol), mention)
        return found

    @cached_property
    def _by_line(self) -> dict[tuple[str, int], list[Mention]]:
        found = defaultdict(list)
        for mention in self.resolution.mentions:
            found[mention.at[:2]].append(mention)
        return found

    def _name(self, mention: Mention) -> Name:
        path, unit, outline = self._files[mention.at.file]
        return Name(path, outline.true_line(mention.at.line), mention.at[2:], unit, mention)

    def _in_order(self, mentions: Iterable[Mention]) -> list[Name]:
        """Each once, though the compiler may have looked it up twice."""
        distinct = {mention.at: mention for mention in mentions}
        return sorted((self._name(distinct[at]) for at in sorted(distinct)), key=lambda name: name.unit)

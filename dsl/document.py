"""A file that is being edited, of which only the changed declarations are parsed again.

The text is cut into sections, each beginning at the left margin. A section that parses alone means the same wherever
it stands. Its lines are given *lasting* numbers, which keep their order but don't change when lines are added above,
so that its tree, and whatever is made from that, can be kept.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate, chain

from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Diagnostic
from bookc.dsl.errors.indentation import LOOK_AHEAD
from bookc.dsl.parser import parse_rows
from bookc.dsl.parsing.outline import SourceLine, rows_of, sections_of
from bookc.dsl.patterns import Dialect
from bookc.dsl.source import Source

_MOST_LINES = 1 << 32
"""More than any file has. No lasting number is lower, so one can't be taken for a true number."""
_SPACING = _MOST_LINES << 64


class _Section:
    def __init__(self, file: str, text: str, base: int, dialect: Dialect | None) -> None:
        self.text = text
        self.base = base
        """The lasting number of its first line."""
        rows = rows_of(text, base)
        self.line_count, self.row_count = text.count("\n") + 1, len(rows)
        self.indents = set("".join({row.indent for row in rows}))
        """The characters that it is indented with."""
        indented_opening = rows and rows[0].indent
        parsed, problems = parse_rows(file, lambda: rows_of(text, base), "top", dialect)
        self.stands_alone = not problems and not indented_opening
        self.alone = self.nodes = parsed.nodes
        """Its tree when it is read alone, and when it is read in its place."""


@dataclass(frozen=True, eq=False)
class Outline:
    """A document at one moment, with all that could be read of it, even if it couldn't be read whole."""

    name: str
    nodes: tuple[s.Node, ...]
    """With lasting numbers."""
    text: str = ""
    problems: Sequence[Diagnostic] = ()
    whole: bool = True
    bases: Sequence[int] = ()
    starts: Sequence[int] = ()
    """The lasting and the true number of each section's first line."""

    @property
    def file(self) -> s.File:
        return s.File(self.name, self.nodes, self.whole)

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    def true_line(self, line: int) -> int:
        return _true_line(self.bases, self.starts, line)

    def text_of(self, line: int) -> str:
        return self._lines[self.true_line(line) - 1]


def _true_line(bases: Sequence[int], starts: Sequence[int], line: int) -> int:
    if line < _MOST_LINES:
        return line
    index = bisect_right(bases, line) - 1
    return starts[index] + line - bases[index]


class Document:
    """After each `update`, `placed` and `problems` are what `parse` gives for that source."""

    def __init__(self, name: str, dialect: Dialect | None) -> None:
        self.name, self.dialect = name, dialect
        self.file = s.File(name, (), whole=True)
        """With lasting numbers. The node of a declaration that hasn't changed is the same object as before."""
        self.problems: list[Diagnostic] = []
        """With true numbers."""
        self.damaged: list[s.Node] = []
        """Among these are all of the file's nodes that hold a broken line."""
        self._source: Source | None = None
        self._sections: list[_Section] = []
        self._bases: list[int] = []
        self._starts: list[int] = []
        self._placed: dict[tuple[int, int], tuple[s.Node, s.Node]] = {}

    def update(self, source: Source) -> None:
        if source == self._source:
            return
        self._source = None
        self._sections = self._matched(sections_of(source.text))
        self._bases = [section.base for section in self._sections]
        self._starts = list(accumulate((section.line_count for section in self._sections), initial=1))
        for section in self._sections:
            section.nodes = section.alone
        self.problems, self.damaged = [source.problem] if source.problem else [], []
        whole = not source.problem and self._read_mistakes()
        nodes = chain.from_iterable(section.nodes for section in self._sections)
        self.file = s.File(self.name, tuple(nodes) if whole else (), whole)
        self._source = source

    def true_line(self, line: int) -> int:
        return _true_line(self._bases, self._starts, line)

    def outline(self) -> Outline:
        nodes = tuple(chain.from_iterable(section.nodes for section in self._sections))
        text = self._source.text if self._source else ""
        return Outline(self.name, nodes, text, self.problems, self.file.whole, self._bases, self._starts)

    def placed(self) -> s.File:
        """The tree with true numbers, for which each declaration that has moved is copied."""
        known, self._placed = self._placed, {}
        for node in self.file.nodes:
            # Each node is kept beside its copy, so that its id isn't given to another.
            key = id(node), self.true_line(node.line)
            self._placed[key] = known.get(key) or (node, s.shifted(node, key[1] - node.line))
        return self.file._replace(nodes=tuple(copy for _, copy in self._placed.values()))

    def _matched(self, texts: list[str]) -> list[_Section]:
        """A section for each text: the old one where the text is unchanged."""
        old, sections = self._sections, list[_Section]()
        matcher = SequenceMatcher(None, [section.text for section in old], texts)
        for old_index, index, length in matcher.get_matching_blocks():
            fresh = texts[len(sections) : index]
            below = sections[-1].base if sections else 0
            step = (old[old_index].base - below) // (len(fresh) + 1) if length else _SPACING
            if step < _MOST_LINES:
                self._sections = []  # The numbers between two sections are used up, so all are given anew.
                return self._matched(texts)
            sections += [_Section(self.name, text, below + step * n, self.dialect) for n, text in enumerate(fresh, 1)]
            sections += old[old_index : old_index + length]
        return sections

    def _read_mistakes(self) -> bool:
        """Reads the sections that don't stand alone, as one file. Returns whether that could be read whole.

        A mistake may draw in the sections next to it, and the search for its cause looks some way past those. So they
        are read too, with a margin. Only if the margin is disturbed can the rest matter, and then all is read.
        """
        sections, everything = self._sections, set(range(len(self._sections)))
        indents = set().union(*(section.indents for section in sections))
        if len(indents) > 1:
            return self._read(everything, margin=set())  # The width of a tab is judged from the whole file.
        faulty = [index for index, section in enumerate(sections) if not section.stands_alone]
        if not faulty:
            return True
        near = {index + side for index in faulty for side in (-1, 0, 1)} & everything
        margin = {outer for index in faulty for side in (-1, 1) for outer in self._margin(index + side, side)}
        # One indented section shows whether advice should speak of spaces or of tabs.
        margin.add(next(index for index, section in enumerate(sections) if section.indents == indents))
        return self._read(near, margin - near) or self._read(everything, margin=set())

    def _margin(self, index: int, direction: int) -> Iterator[int]:
        rows = 0
        while rows <= LOOK_AHEAD and 0 <= (index := index + direction) < len(self._sections):
            rows += self._sections[index].row_count
            yield index

    def _read(self, chosen: set[int], margin: set[int]) -> bool:
        sections, order = self._sections, sorted(chosen | margin)
        file, self.problems = parse_rows(self.name, lambda: self._rows(order), "top", self.dialect)
        found: dict[int, list[s.Node]] = {index: [] for index in order}
        for node in file.nodes:
            index = self._section_at(node.line)
            found[index].append(s.shifted(node, self._bases[index] - self._starts[index]))
        changed = {index for index in order if not sections[index].stands_alone} | {
            index for index in order if tuple(found[index]) != sections[index].alone
        }
        if not file.whole or margin & {*changed, *(self._section_at(problem.at.line) for problem in self.problems)}:
            return False
        for index in sorted(changed):
            sections[index].nodes = tuple(found[index])
            self.damaged += found[index]
        return True

    def _rows(self, indexes: Sequence[int]) -> list[SourceLine]:
        return [row for index in indexes for row in rows_of(self._sections[index].text, self._starts[index])]

    def _section_at(self, true_line: int) -> int:
        return bisect_right(self._starts, true_line) - 1

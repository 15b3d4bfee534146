"""Lays a file out in the one canonical way, which docs/editors.md describes."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise, repeat, zip_longest
from typing import NamedTuple

from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Diagnostic
from bookc.dsl.formatting.commands import spelt
from bookc.dsl.formatting.saved_text import written_lines
from bookc.dsl.mistake import SYNTAX
from bookc.dsl.parser import parse
from bookc.dsl.parsing.outline import BLANKS, SourceLine, outline, rows_of
from bookc.dsl.parsing.tokens import PROSE_MARKS
from bookc.dsl.patterns import Dialect
from bookc.dsl.soft_breaks import has_soft_breaks, with_hard_breaks
from bookc.dsl.source import Source, from_text

_INDENT = "  "
_COMMENT_COLUMN, _COMMENT_GAP = 27, 4
_PLACES = {"span", "line", "last_line"}
_A_ROW = rf"[^\s#＃{BLANKS}\ufeff\x1a]"
_BEFORE_A_BLOCK = re.compile(rf"\n(?:[ \t]+{_A_ROW}.*)?\n(?=(?:#.*\n)*+{_A_ROW})")
_TABBED, _SPACED = re.compile(rf"[\r\n][{BLANKS}]*\t"), re.compile(rf"[\r\n]\t*(?!\t)[{BLANKS}]")


class Unformattable(Exception):
    """The file is to be left as it is."""

    def __init__(self, problems: Sequence[Diagnostic]) -> None:
        self.problems = problems


class _Line(NamedTuple):
    number: int
    depth: int
    text: str
    comment: str

    @property
    def is_comment(self) -> bool:
        return not self.text


def formatted(name: str, text: str, dialect: Dialect | None = None) -> str:
    """`text` laid out, with `\\n` line ends. Raises Unformattable, with all that is wrong with it."""
    try:
        return Formatter(name).formatted(text, dialect)
    except Unformattable:
        return _laid_out(name, text, dialect)


class Formatter:
    """Lays a file out a block at a time, and remembers the blocks for its next version."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._known: dict[tuple[str, Dialect | None], str] = {}

    def formatted(self, text: str, dialect: Dialect | None) -> str:
        """Raises Unformattable, with what is wrong with the first block that has a fault."""
        known, blocks, above = dict[tuple[str, Dialect | None], str](), [], 0
        for block in _blocks_of(text):
            result = self._known.get((block, dialect))
            if result is None:
                result = self._block(block, above, dialect)
            # The next version may hold it as it was, or as laid out, with or without a blank line under it.
            known |= {(form, dialect): result for form in (block, result, f"{result}\n")}
            blocks.append(result)
            above += block.count("\n")
        self._known = known
        return "\n".join(filter(None, blocks))

    def _block(self, text: str, lines_above: int, dialect: Dialect | None) -> str:
        try:
            return _laid_out(self._name, text, dialect)
        except Unformattable:
            # Again, for the true line numbers.
            return _laid_out(self._name, "\n" * lines_above + text, dialect)


def _blocks_of(text: str) -> list[str]:
    """The text, cut where the layout always has one blank line, and neither side bears on the other."""
    # The width of a tab is judged from the whole file.
    if has_soft_breaks(text) or ("\t" in text and _SPACED.search(text) and _TABBED.search(text)):
        return [text]
    text = "\n".join(written_lines(text)) if "\r" in text else text
    cuts = [0, *(found.end() for found in _BEFORE_A_BLOCK.finditer(text)), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]


def _laid_out(name: str, text: str, dialect: Dialect | None) -> str:
    source = from_text(name, text)
    file, problems = parse(source, "top", dialect)
    if problems:
        raise Unformattable(problems)
    if (broken := with_hard_breaks(text)) != text:
        _verify(source, file, from_text(name, broken), dialect)
        return _laid_out(name, broken, dialect)
    written = written_lines(text)
    top, _ = outline(name, list(rows_of(source.text)))
    rows, nodes = list(_with_depths(top, 0)), _by_line(file.nodes)
    lines = [_Line(row.number, depth, *_row(row, nodes, written[row.number - 1])) for row, depth in rows]
    lines = sorted([*lines, *_comments(rows, written)])
    result = "".join(f"{line}\n" for line in _spaced(lines))
    if result != "\n".join(written):
        _verify(source, file, from_text(name, result), dialect)
    return result


def _verify(source: Source, file: s.File, result: Source, dialect: Dialect | None) -> None:
    again, problems = parse(result, "top", dialect)
    if problems:
        place = (source.name, 1, 1, 1)
        raise Unformattable([SYNTAX.at(place, f"once laid out, this file couldn't be read: {problems[0].message}")])
    for old, new in zip_longest(file.nodes, again.nodes):
        if not _mean_the_same(old, new):
            place = (source.name, old.line if old else 1, 1, 1)
            raise Unformattable([SYNTAX.at(place, "laying this out would change what it means")])


def _mean_the_same(old: object, new: object) -> bool:
    """Compares syntax trees, but for their places."""
    if not (isinstance(old, tuple) and isinstance(new, tuple)):
        return old == new
    if type(old) is not type(new) or len(old) != len(new):
        return False
    for name, one, other in zip(getattr(old, "_fields", repeat("")), old, new, strict=False):
        if name not in _PLACES and one is not other and not _mean_the_same(one, other):
            return False
    return True


def _with_depths(rows: list[SourceLine], depth: int) -> Iterator[tuple[SourceLine, int]]:
    for row in rows:
        yield row, depth
        yield from _with_depths(row.children, depth + 1)


def _by_line(nodes: Sequence[s.Node]) -> dict[int, s.Node]:
    """For a line with a statement after its colon, the outer node."""
    found, pending = dict[int, s.Node](), list(nodes)
    while pending:
        node = pending.pop()
        found.setdefault(node.line, node)
        pending += node.children
    return found


def _row(row: SourceLine, nodes: dict[int, s.Node], written: str) -> tuple[str, str]:
    """The line without its indentation, and the comment at its end."""
    if row.number in nodes and isinstance(nodes[row.number].head, s.Template):
        return _as_written(row.text[row.start :], written).rstrip(BLANKS), ""
    if row.text[row.start] in PROSE_MARKS:
        return _prose(_as_written(row.text[row.start :], written)), ""
    node = nodes[row.number]
    code, end = spelt(row.text, node), node.span[1] - 1
    if node.children and (inline := node.children[0]).line == node.line:
        if isinstance(inline.head, s.Paragraph):
            return f"{code}: {_prose(_tail(row.text, end, PROSE_MARKS, written))}", ""
        code, end = f"{code}: {spelt(row.text, inline)}", inline.span[1] - 1
    # An accent stays composed, or not, unless the command has to be rewritten anyway.
    if code == row.text[row.start : end]:
        code = _as_written(row.text[row.start :], written)
        code = code[: len(code) - len(_as_written(row.text[end:], written))]
    return code, _tail(row.text, end, "#＃", written).rstrip()


def _tail(line: str, start: int, marks: str, written: str) -> str:
    """From the first of `marks` after `start` to the end of the line."""
    found = [index for mark in marks if (index := line.find(mark, start)) >= 0]
    return _as_written(line[min(found) :], written) if found else ""


def _prose(marked: str) -> str:
    text = marked[1:].strip(BLANKS)
    return f"> {text}" if text else ">"


def _as_written(tail: str, written: str) -> str:
    """The end of the writer's line that was normalized to `tail`."""
    if written.endswith(tail):
        return tail
    firsts = tail[0] + unicodedata.normalize("NFD", tail[0])[0]
    ends = (written[index:] for index, character in enumerate(written) if character in firsts)
    return next((end for end in ends if unicodedata.normalize("NFC", end) == tail), tail)


def _comments(rows: list[tuple[SourceLine, int]], written: list[str]) -> Iterator[_Line]:
    """A comment lines up with the line below it, unless it was indented further, as the end of the block above."""
    margin = SourceLine(0, "", 0, "", False)
    end = SourceLine(len(written) + 1, "", 0, "", False)
    open_widths: list[int] = []
    for (above, depth), (below, below_depth) in pairwise([(margin, -1), *rows, (end, 0)]):
        open_widths[max(depth, 0) :] = [_width(above.text)] if depth >= 0 else []
        for number in range(above.number + 1, below.number):
            line = written[number - 1]
            if text := line.lstrip(BLANKS).rstrip():
                own = below_depth
                if _width(line) > _width(below.text):
                    own = max(own, sum(width < _width(line) for width in open_widths))
                yield _Line(number, own, "", text)


def _width(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(BLANKS))].expandtabs(4))


def _spaced(lines: list[_Line]) -> Iterator[str]:
    apart = _block_edges(lines)
    above: _Line | None = None
    for line in lines:
        if above:
            opens_block = line.depth > above.depth and not above.is_comment
            if line.number in apart or (line.number > above.number + 1 and not opens_block):
                yield ""
        code = _INDENT * line.depth + line.text
        yield with_comment(code, line.comment) if line.text else code + line.comment
        above = line


def with_comment(code: str, comment: str) -> str:
    """An indented line, and the comment at its end if it has one."""
    return (code + " " * _COMMENT_GAP).ljust(_COMMENT_COLUMN) + comment if comment else code


def _block_edges(lines: list[_Line]) -> set[int]:
    """The lines that begin a top-level block, counting the comments just above it, or that follow one."""
    edges = set()
    for index, (above, line) in enumerate(pairwise(lines)):
        if above.depth and not line.depth:
            edges.add(line.number)
        elif line.depth and not above.depth and not above.is_comment:
            while index and lines[index - 1].is_comment and not lines[index - 1].depth:
                if lines[index - 1].number + 1 < lines[index].number:
                    break
                index -= 1
            edges.add(lines[index].number)
    return edges

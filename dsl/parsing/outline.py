"""Arranges a file's lines into blocks by their indentation."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import repeat

from bookc.dsl import limits
from bookc.dsl.diagnostic import Diagnostic
from bookc.dsl.mistake import SYNTAX
from bookc.dsl.soft_breaks import has_soft_breaks, parts_of
from bookc.dsl.wording import counted, listing

_SPACES = "\xa0\u2002\u2003\u2007\u2009\u202f"
_NO_WIDTH = "\f\v\u200b\u200e\u200f\u2060"
BLANKS = " \t\u3000" + _SPACES + _NO_WIDTH
_PLAIN_INDENT = str.maketrans({"\u3000": "  "} | dict.fromkeys(_SPACES, " ") | dict.fromkeys(_NO_WIDTH, ""))
_BEFORE_A_SECTION = re.compile(rf"\n(?=[^\s#＃{BLANKS}])")
_TAB_WIDTHS = (4, 8, 2)


@dataclass(slots=True)
class SourceLine:
    """A line that is neither blank nor a comment."""

    number: int
    text: str
    start: int
    indent: str
    after_blank: bool
    children: list["SourceLine"] = field(default_factory=list)
    misaligned: bool = False
    """Its indentation was reported, so whatever else looks wrong with its place is the same mistake."""
    supposed: str = ""
    """For a line that was reported missing, and stands in for it: the command that it would begin with."""


class NoOutline(Exception):
    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic


def outline(file: str, rows: list[SourceLine]) -> tuple[list[SourceLine], list[Diagnostic]]:
    """The file's top-level rows, and its uneven indentation. Raises NoOutline."""
    indents = "".join({row.indent for row in rows})
    width = _tab_width(file, rows) if "\t" in indents and " " in indents else _TAB_WIDTHS[0]
    top = _nest(file, rows, width)
    problems = []
    for odd, usual in _uneven(top, rows):
        for row in odd:
            row.misaligned = True
        problems.append(_misaligned(file, odd[0], usual))
    return top, problems


def sections_of(text: str) -> list[str]:
    """The text, cut before each row at the left margin."""
    return _BEFORE_A_SECTION.split(text)


@lru_cache(maxsize=256)
def _plain_indent(written: str) -> str:
    return written.translate(_PLAIN_INDENT)


def rows_of(text: str, first_line: int = 1) -> list[SourceLine]:
    """The rows that soft breaks part share a number. Each is padded, so that its columns are the file's."""
    rows, after_blank = [], False
    lines: Iterable[tuple[int, tuple[int, str]]] = enumerate(zip(repeat(0), text.split("\n")), first_line)
    if has_soft_breaks(text):
        lines = ((number, part) for number, (_, line) in lines for part in parts_of(line))
    for number, (offset, line) in lines:
        content = line.lstrip(BLANKS)
        if not content or content.isspace():
            after_blank = True
        elif content[0] not in "#＃":
            start = len(line) - len(content)
            rows.append(
                SourceLine(number, " " * offset + line, offset + start, _plain_indent(line[:start]), after_blank, [])
            )
            after_blank = False
    return rows


def _nest(file: str, rows: list[SourceLine], tab_width: int) -> list[SourceLine]:
    top: list[SourceLine] = []
    open_blocks = [(-1, top)]
    widths = {indent: len(indent.expandtabs(tab_width)) for indent in {row.indent for row in rows}}
    for row in rows:
        width = widths[row.indent]
        while width <= open_blocks[-1][0]:
            open_blocks.pop()
        if len(open_blocks) > limits.BLOCK_DEPTH:
            raise NoOutline(
                SYNTAX.at(
                    (file, row.number, row.start + 1, len(row.text) + 1),
                    f"this is nested more than {limits.BLOCK_DEPTH} levels deep, which is the limit",
                    help="Move the inner part into an entry of its own, and `goto` or `read` it.",
                )
            )
        row.children.clear()
        open_blocks[-1][1].append(row)
        open_blocks.append((width, row.children))
    return top


def _uneven(top: list[SourceLine], rows: list[SourceLine]) -> Iterator[tuple[list[SourceLine], SourceLine]]:
    """Each set of siblings indented unlike most of their block, with one of the majority."""
    for block in (top, *(row.children for row in rows if len(row.children) > 1)):
        if len({row.indent for row in block}) > 1:
            counts = Counter(row.indent for row in block)
            usual = "" if block is top and "" in counts else counts.most_common(1)[0][0]
            model = next(row for row in block if row.indent == usual)
            for indent in counts:
                if indent != usual:
                    yield [row for row in block if row.indent == indent], model


def _tab_width(file: str, rows: list[SourceLine]) -> int:
    """The width of a tab in a file that also indents with spaces, if the blocks leave no doubt about it."""
    readings = []
    for width in _TAB_WIDTHS:
        faults = sum(1 for _ in _uneven(_nest(file, rows, width), rows))
        parents = {child.number: row.number for row in rows for child in row.children}
        readings.append((faults, width, parents))
    fewest, width, parents = min(readings, key=lambda reading: reading[0])
    clean = [other for faults, _, other in readings if faults == fewest == 0]
    for row in rows:
        if any(other.get(row.number) != parents.get(row.number) for other in clean):
            raise NoOutline(
                SYNTAX.at(
                    (file, row.number, 1, row.start + 1),
                    "this file mixes tabs and spaces, and which block this line is in depends on the width of a tab",
                    help="Indent the whole file with spaces, or the whole file with tabs.",
                )
            )
    return width


def _misaligned(file: str, row: SourceLine, usual: SourceLine) -> Diagnostic:
    mixed = ("\t" in row.indent) != ("\t" in usual.indent)
    return SYNTAX.at(
        (file, row.number, row.start + 1, len(row.text.rstrip()) + 1),
        f"this line is indented by {measure(row.indent)}, "
        f"but line {usual.number}, in the same block, by {measure(usual.indent)}",
        help="Indent with spaces or with tabs, not a mix." if mixed else "Indent the lines of one block alike.",
    )


def measure(indent: str) -> str:
    amounts = [(indent.count("\t"), "tab"), (indent.count(" "), "space")]
    return listing([counted(number, unit) for number, unit in amounts if number]) or "nothing"

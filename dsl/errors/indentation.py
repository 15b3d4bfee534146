"""Finds the line to blame for blocks that don't fit together.

One line at the wrong depth captures or strands the lines after it, and each of those looks like a mistake.
So at each fault, the lines that could have caused it are tried at other depths, or under a line that may be
missing, and the move that leaves the fewest faults is reported in their place.
This runs only on a file that has such a fault.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

from bookc.dsl import limits
from bookc.dsl.diagnostic import Diagnostic, label
from bookc.dsl.mistake import SYNTAX, Mistake
from bookc.dsl.parsing.block_rules import BLOCKS_BY_KEYWORD
from bookc.dsl.parsing.grammar import CONTEXTS, Context
from bookc.dsl.parsing.lines import commands, parses
from bookc.dsl.parsing.outline import SourceLine, measure
from bookc.dsl.parsing.tokens import PROSE_MARKS, scan

_LOOK_BACK = 200
LOOK_AHEAD = 40
_FAULT = 1_000
_NAMES = {">": "this prose", "totals": "this line", "on": "this action", "turn": "this `turn to`"}
_GAP_NAMES = {"totals": "a total such as `2..6`", "on": "an `on action` line", "pass": "`pass` or `fail`"}
_NEVER_EMPTY = {"book", "choose", "test", "roll", "riddle", "if", "else"}


class _Line(NamedTuple):
    keyword: str
    homes: frozenset[Context]
    """Where it may stand. Empty for a line that is wrong anywhere, which is then no evidence."""
    inline: bool
    takes_else: bool


class _Block(NamedTuple):
    """An open block. It never changes, so that reading can resume from any line."""

    outer: "_Block | None"
    opener: int
    width: int
    holds: Context | str
    """A context, or "nothing", or "anything"."""
    inner_width: int | None = None
    takes_else: bool = False
    never_empty: bool = False


class _Gap(NamedTuple):
    """A line that opens a block, and seems to be missing."""

    keyword: str
    width: int


class _Move(NamedTuple):
    first: int
    stop: int
    shift: int
    gap: _Gap | None = None


def realign(file: str, rows: list[SourceLine], context: Context) -> tuple[list[SourceLine], list[Diagnostic]]:
    """The file's rows as they were probably meant, and a diagnostic for each change."""
    units = set("".join({row.indent for row in rows})) or {" "}
    if len(units) > 1:
        return rows, []
    unit, layout = units.pop(), _Layout(rows, context)
    problems = [_diagnostic(file, layout, move, unit) for move in layout.moves()]
    mended = []
    for row, width in zip(rows, layout.widths, strict=True):
        if gap := layout.gaps.get(row.number):
            mended.append(replace(row, indent=unit * gap.width, children=[], supposed=gap.keyword))
        mended.append(replace(row, indent=unit * width))
    return mended, problems


class _Layout:
    def __init__(self, rows: list[SourceLine], context: Context) -> None:
        self.rows = rows
        self.widths = [len(row.indent) for row in rows]
        self.before = [_Block(None, -1, -1, context, min(self.widths, default=0))]
        """The innermost open block before each line that has been read."""
        self.gaps: dict[int, _Gap] = {}
        """By the number of the line below."""
        self.moved: set[int] = set()
        """The numbers of the lines already blamed."""
        self._lines: dict[str, _Line] = {}

    def line(self, index: int) -> _Line:
        text = self.rows[index].text[self.rows[index].start :]
        if text not in self._lines:
            self._lines[text] = _classified(text)
        return self._lines[text]

    def moves(self) -> Iterator[_Move]:
        """Makes each move before yielding it."""
        searches, unexplained = 0, False
        for index in range(len(self.rows)):
            block, fault = self._read(self.before[index], index, self.widths[index])
            self.before.append(block)
            # A fault just below one that nothing explained is more of the same.
            searching = bool(fault) and not unexplained
            searches += searching
            if searches > limits.SYNTAX_ERRORS_PER_FILE + 1:
                return
            move = self._best_move(index, fault) if searching else None
            unexplained = bool(fault) and move is None
            if move:
                self.moved.add(self.rows[move.first].number)
                if move.gap:
                    self.gaps[self.rows[move.first].number] = move.gap
                for moved in range(move.first, move.stop):
                    self.widths[moved] += move.shift
                for again in range(move.first, index + 1):
                    self.before[again + 1] = self._read(self.before[again], again, self.widths[again])[0]
                yield move

    def _read(self, block: _Block, index: int, width: int, gap: _Gap | None = None) -> tuple[_Block, str]:
        gap_fault = ""
        if gap := gap or self.gaps.get(self.rows[index].number):
            block, gap_fault = _entered(block, _supposed(gap.keyword), index, gap.width)
        block, fault = _entered(block, self.line(index), index, width)
        return block, fault or gap_fault

    def _best_move(self, index: int, fault: str) -> _Move | None:
        horizon, step = min(len(self.rows), index + LOOK_AHEAD), self._step(index)
        faults = self._cost(_Move(index, index, 0), -1, horizon, step, _FAULT * (LOOK_AHEAD + 1)) // _FAULT
        if faults == 1 and fault == "empty":
            return None
        best, least = None, faults * _FAULT
        for move in sorted(self._candidates(index, horizon, step), key=_boldness):
            if (cost := self._cost(move, index, horizon, step, least)) < least:
                best, least = move, cost
        if best and best.stop - best.first > 1:
            return best._replace(stop=self._run_end(best.first, len(self.rows), best.first == index))
        return best

    def _candidates(self, index: int, horizon: int, step: int) -> Iterator[_Move]:
        suspects, depths = [index], set(self.widths[index : index + 8])
        block = self.before[index]
        while block.outer:
            depths.add(block.width)
            if index - block.opener <= _LOOK_BACK and self.rows[block.opener].number not in self.moved:
                suspects.append(block.opener)
            block = block.outer
        for first in suspects[:8]:
            width, homes = self.widths[first], self.line(first).homes
            near = {width - step, width + step, self.widths[max(0, first - 1)] + step}
            shifts = [other - width for other in sorted(depths | near) if 0 <= other != width]
            for shift in sorted(shifts, key=abs)[:12] if homes else ():
                for stop in sorted({first + 1, self._run_end(first, horizon, first == index)}):
                    yield _Move(first, stop, shift)
            above = self.before[first]
            room = width - step > (-1 if above.holds == "nothing" else above.width) or above.width >= width >= step
            for keyword, holds in BLOCKS_BY_KEYWORD.items():
                if holds in homes and room:
                    yield _Move(first, first, 0, _Gap(keyword, width - step))
        # The lines above may have slid into a block that they fit, with only this one left to show the gap.
        for first in range(index - 1, max(0, index - LOOK_AHEAD), -1):
            if self.widths[first] <= self.widths[index]:
                break
            if self.widths[first] > self.widths[first - 1] + step:
                yield from (_Move(first, first, 0, _Gap(keyword, self.widths[index])) for keyword in BLOCKS_BY_KEYWORD)

    def _step(self, index: int) -> int:
        """How far this writer indents a block."""
        widths = self.widths[max(0, index - LOOK_AHEAD) : index + LOOK_AHEAD]
        steps = [inner - outer for outer, inner in pairwise(widths) if inner > outer]
        return mode(steps) if steps else 1 if "\t" in self.rows[index].indent else 2

    def _run_end(self, first: int, horizon: int, with_siblings: bool) -> int:
        """Just past a line's block, and perhaps past the lines of its kind that follow."""
        width, homes, stop = self.widths[first], self.line(first).homes, first + 1
        while stop < horizon and (
            self.widths[stop] > width
            or (with_siblings and self.widths[stop] == width and homes & self.line(stop).homes)
        ):
            stop += 1
        return stop

    def _cost(self, move: _Move, clean_to: int, horizon: int, step: int, enough: int) -> int:
        """The faults that a move leaves, with odd steps to break ties. Counted no further than `enough`."""
        block, cost = self.before[move.first], 0
        for index in range(move.first, horizon):
            width = self.widths[index] + move.shift * (index < move.stop)
            block, fault = self._read(block, index, width, move.gap if index == move.first else None)
            parent = block.outer
            if (
                move.shift
                and index == move.first
                and parent
                and (parent.holds, parent.opener) == ("anything", index - 1)
            ):
                return enough  # A broken line would take anything, which is no reason to put this under it.
            cost += _FAULT if fault else bool(parent and parent.outer and width - parent.width != step)
            if cost >= enough or (fault and index <= clean_to):
                return enough
        return cost


def _boldness(move: _Move) -> tuple[bool, bool, int, int]:
    """Of two moves that mend as much, the one that supposes less is likelier."""
    return move.stop - move.first > 1, move.gap is not None, abs(move.shift), -move.shift


def _entered(block: _Block, line: _Line, index: int, width: int) -> tuple[_Block, str]:
    """The block that a line opens, and what is wrong with its place, if anything."""
    fault = "empty" if width <= block.width and block.never_empty else ""
    while width <= block.width and block.outer:
        block = block.outer
    if block.holds == "nothing" or block.inner_width not in (None, width):
        fault = "uneven"
    elif (line.homes and block.holds != "anything" and block.holds not in line.homes) or (
        line.keyword == "else" and not block.takes_else
    ):
        fault = "misplaced"
    holds: str = "anything"
    if line.homes:
        closed = line.inline or block.holds == "walkthrough"
        holds = "nothing" if closed else BLOCKS_BY_KEYWORD.get(line.keyword, "nothing")
    inner_width = width if block.inner_width is None else block.inner_width
    takes_else = block.takes_else if line.keyword == "allow" else line.takes_else
    outer = _Block(*block[:4], inner_width, takes_else)
    return _Block(outer, index, width, holds, never_empty=holds != "nothing" and line.keyword in _NEVER_EMPTY), fault


@cache
def _supposed(keyword: str) -> _Line:
    opening = "NUMBER" if keyword == "totals" else keyword
    return _Line(keyword, frozenset(home for home in CONTEXTS if opening in commands(home)), False, keyword == "if")


def _classified(text: str) -> _Line:
    if text[0] in PROSE_MARKS:
        return _Line(">", frozenset({"block"}), False, False)
    try:
        lexemes = scan(text, 0)
    except Mistake:
        lexemes = []
    if not lexemes:
        return _Line("", frozenset(), False, True)
    first, last = lexemes[0], lexemes[-1]
    opening = "NUMBER" if first.kind == "number" else first.key
    homes = frozenset(home for home in CONTEXTS if opening in commands(home) and parses(home, text, 0))
    inline = last.key == ":" and text[last.span[1] - 1 :].strip()[:1] not in ("", "#", "＃")
    keyword = "totals" if first.kind == "number" else first.key
    takes_else = not homes or any(lexeme.key == "if" for lexeme in lexemes[:2])
    return _Line(keyword if homes else "", homes, inline, takes_else)


def _place(file: str, row: SourceLine) -> tuple[str, int, int, int]:
    return file, row.number, row.start + 1, len(row.text.rstrip()) + 1


def _diagnostic(file: str, layout: _Layout, move: _Move, unit: str) -> Diagnostic:
    row, width = layout.rows[move.first], layout.widths[move.first]
    at = _place(file, row)
    if move.gap:
        opener = move.gap.keyword
        missing = _GAP_NAMES.get(opener, f"{'an' if opener[0] in 'aeio' else 'a'} `{opener}` line")
        where = f"indented by {measure(unit * move.gap.width)}" if move.gap.width else "at the left margin"
        return SYNTAX.at(at, "a line seems to be missing above this one", help=f"Add {missing}, {where}.")
    parent = layout.before[move.first + 1].outer
    assert parent is not None
    advice = f"Indent it by {measure(unit * width)}" if width else "Move it to the left margin"
    owners = [layout.rows[parent.opener]] if parent.outer else []
    if move.stop - move.first > 1:
        advice += f", and shift what follows with it, as far as line {layout.rows[move.stop - 1].number}"
    keyword = layout.line(move.first).keyword
    fault = "isn't indented far enough" if move.shift > 0 else "is indented too far"
    return SYNTAX.at(
        at,
        f"{_NAMES.get(keyword, f'this `{keyword}`')} {fault}",
        label=f"indented by {measure(row.indent)}" if row.indent else "",
        related=tuple(label(_place(file, owner), "it seems to belong under this") for owner in owners),
        help=f"{advice}.",
    )

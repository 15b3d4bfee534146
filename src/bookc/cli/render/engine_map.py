"""Draws a page's map with what stands on it, in as few lines as its names allow."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from bookc.cli.render import maps
from bookc.cli.render.piece_signs import PieceSign, View, marks_by_space
from bookc.cli.render.screen import flowed, plain
from bookc.cli.render.terminal import printable
from bookc.runtime.session.map_layout import Layout, SpaceLabel
from bookc.runtime.text import spoken

_ROOM_FOR_FIGURES = 11
_Line = list[tuple[str, str]]
"""Words, each with its style."""


class _Patch(NamedTuple):
    """The largest rectangle of a space's cells, which is where it is labelled."""

    rows: range
    columns: range


def draw(view: View, width: int) -> list[Text]:
    marks = marks_by_space(view)
    return _draw(_layout(view), {space["letter"]: marks[space["id"]] for space in view["map"]["spaces"]}, width)


def draw_travel(layout: Layout, width: int) -> list[Text]:
    on = {
        letter: [PieceSign(maps.SIGNS[marker], "bold yellow", marker) for marker in spot.markers]
        for letter, spot in layout.spots.items()
    }
    named = layout._replace(
        spots={letter: SpaceLabel(printable(name), ()) for letter, (name, _) in layout.spots.items()}
    )
    return [*_draw(named, on, width), *flowed(_keys(layout, on), width)]


def _draw(layout: Layout, on: Mapping[str, Sequence[PieceSign]], width: int) -> list[Text]:
    patches = {letter: _patch(layout, letter) for letter in layout.spots}
    widths = _widths(layout, patches, width)
    labels, cramped = dict[str, list[_Line]](), list[Text]()
    for letter, (name, _) in layout.spots.items():
        room = _room(widths, patches[letter].columns)
        label = _label(name, on[letter], room)
        labels[letter] = label or [[(letter, "bold")]]
        if label is None:
            signs = (Text.assemble(" ", (mark.sign, mark.style)) for mark in on[letter])
            cramped.append(Text.assemble(plain(f"{letter}: {name}", "bold"), *signs))
    heights = [1] * len(layout.cells)
    for letter in sorted(patches, key=lambda letter: len(patches[letter].rows)):
        _grow(heights, patches[letter].rows, len(labels[letter]))
    canvas = maps.outline(layout, widths, heights)
    for letter, patch in patches.items():
        _centre(canvas, labels[letter], patch, widths, heights)
    return [*maps.lines_of(canvas), *cramped]


def legend(view: View) -> list[Text]:
    return _keys(_layout(view), marks_by_space(view))


def _keys(layout: Layout, on: Mapping[str, Sequence[PieceSign]]) -> list[Text]:
    meant = {mark.sign: mark for marks in on.values() for mark in marks if mark.meaning}
    keys = [Text.assemble((mark.sign, mark.style), plain(f" {mark.meaning}")) for mark in meant.values()]
    return [*keys, *maps.border_keys(layout)]


def _layout(view: View) -> Layout:
    map = view["map"]
    letter = {space["id"]: space["letter"] for space in map["spaces"]}
    return Layout(
        tuple(tuple(row) for row in map["cells"]),
        {each["letter"]: SpaceLabel(printable(each.get("title") or spoken(each["id"])), ()) for each in map["spaces"]},
        {frozenset((letter[border["one"]], letter[border["other"]])): border["kind"] for border in map["borders"]},
    )


def _patch(layout: Layout, letter: str) -> _Patch:
    def rectangles() -> Iterator[_Patch]:
        for length, top, left in maps.runs(layout, letter):
            columns, bottom = range(left, left + length), top + 1
            while bottom < len(layout.cells) and all(layout.cells[bottom][column] == letter for column in columns):
                bottom += 1
            yield _Patch(range(top, bottom), columns)

    return max(rectangles(), key=lambda patch: (len(patch.columns), len(patch.rows)))


def _room(sizes: Sequence[int], span: range) -> int:
    return sum(sizes[index] + 1 for index in span) - 1


def _grow(sizes: list[int], span: range, wanted: int, limit: int | None = None) -> None:
    """Evenly, until the span has the room that is wanted, or the whole has reached its limit."""
    while _room(sizes, span) < wanted and (limit is None or sum(sizes) + len(sizes) + 1 < limit):
        sizes[min(span, key=sizes.__getitem__)] += 1


def _widths(layout: Layout, patches: Mapping[str, _Patch], width: int) -> list[int]:
    """They depend on the names alone, so that the map keeps its shape as figures move."""
    widths = [1] * len(layout.cells[0])
    names = {letter: layout.spots[letter].name for letter in sorted(patches, key=lambda key: len(patches[key].columns))}
    longest_word = {letter: max([3, *map(cell_len, name.split())]) for letter, name in names.items()}
    whole_name = {letter: cell_len(name) for letter, name in names.items()}
    padded = {letter: max(wide + 2, _ROOM_FOR_FIGURES) for letter, wide in whole_name.items()}
    for wanted in (longest_word, whole_name, padded):
        for letter in names:
            _grow(widths, patches[letter].columns, wanted[letter], width)
    return widths


def _label(name: str, marks: Sequence[PieceSign], room: int) -> list[_Line] | None:
    """None if it can't fit. A line is kept for figures even while there are none."""
    lines: list[_Line] = [[(words, "bold")] for words in textwrap.wrap(name, room, break_long_words=False)]
    lines.append([])
    for mark in marks:
        if lines[-1] and _length(lines[-1]) + 1 + cell_len(mark.sign) > room:
            lines.append([])
        lines[-1].append((mark.sign, mark.style))
    return lines if max(map(_length, lines)) <= room else None


def _length(line: _Line) -> int:
    return cell_len(" ".join(text for text, _ in line))


def _centre(canvas: maps.Canvas, label: list[_Line], patch: _Patch, widths: list[int], heights: list[int]) -> None:
    left, top = maps.grid_lines(widths)[patch.columns[0]] + 1, maps.grid_lines(heights)[patch.rows[0]] + 1
    for y, line in enumerate(label, top + (_room(heights, patch.rows) - len(label)) // 2):
        x = left + (_room(widths, patch.columns) - _length(line)) // 2
        for text, style in line:
            maps.write(canvas, y, x, text, style)
            x += cell_len(text) + 1

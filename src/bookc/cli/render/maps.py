"""Draws a map in characters. Each kind of border has its own, so that none depends on colour."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from rich.cells import cell_len
from rich.text import Text

from bookc.cli.render.screen import flowed
from bookc.cli.render.terminal import printable
from bookc.runtime.session.map_layout import Layout

_Stroke = tuple[str, str]
"""What stands in one column, and its style."""
Canvas = list[list[_Stroke]]

_BLANK: _Stroke = (" ", "")
_WIDEST_CELL, _CELL_HEIGHT = 13, 3
_BORDERS = {
    "edge": ("-", "|", "dim"),
    "open": (".", ":", "dim"),
    "wall": ("#", "#", "bold"),
    "gap": ("~", "~", "cyan"),
    "door": ("D", "D", "magenta"),
    "locked": ("L", "L", "bold magenta"),
    "red": ("r", "r", "red"),
    "green": ("g", "g", "green"),
    "blue": ("b", "b", "blue"),
    "yellow": ("y", "y", "yellow"),
}
"""Across, down, and the style."""
SIGNS = {
    "start": "S",
    "enemies": "E",
    "search": "?",
    "scavenge": "?",
    "hiding": "H",
    "point of interest": "!",
    "objective": "O",
    "insight": "*",
    "rabbit hole": "R",
    "exit": "X",
    "party": "@",
    "mission": "M",
}


def draw(layout: Layout, width: int) -> list[Text]:
    """The grid, the legend, and a line for each space whose name or markers didn't fit in it."""
    columns = len(layout.cells[0])
    cell = max(1, min(_WIDEST_CELL, (width - 1) // columns - 1))
    canvas = outline(layout, [cell] * columns, [_CELL_HEIGHT] * len(layout.cells))
    cramped = [letter for letter in layout.spots if not _label(canvas, layout, letter, cell)]
    lines = lines_of(canvas)
    for letter in cramped:
        name, markers = layout.spots[letter]
        lines.append(Text(printable(f"({letter}) {name}{': ' * bool(markers)}{', '.join(markers)}")))
    return [*lines, *_legend(layout, width)]


def outline(layout: Layout, widths: Sequence[int], heights: Sequence[int]) -> Canvas:
    """The borders alone, with so much room inside each column and each row."""
    xs, ys = grid_lines(widths), grid_lines(heights)
    canvas = [[_BLANK] * (xs[-1] + 1) for _ in range(ys[-1] + 1)]
    for row, y in enumerate(ys):
        for column, x in enumerate(xs):
            here = _letter(layout, row, column)
            if column < len(widths):
                above = _stroke(layout, here, _letter(layout, row - 1, column), False)
                canvas[y][x + 1 : xs[column + 1]] = [above] * widths[column]
            for line in canvas[y + 1 : ys[row + 1]] if row < len(heights) else ():
                line[x] = _stroke(layout, here, _letter(layout, row, column - 1), True)
    _draw_corners(canvas, xs, ys)
    return canvas


def grid_lines(sizes: Sequence[int]) -> list[int]:
    return list(accumulate((size + 1 for size in sizes), initial=0))


def write(canvas: Canvas, y: int, x: int, text: str, style: str) -> None:
    wide = cell_len(text)
    canvas[y][x : x + wide] = [(text, style), *[("", "")] * (wide - 1)][:wide]


def lines_of(canvas: Canvas) -> list[Text]:
    lines = []
    for row in canvas:
        styled = groupby(row, lambda stroke: stroke[1])
        pieces = (("".join(text for text, _ in run), style) for style, run in styled)
        lines.append(Text.assemble(*pieces, no_wrap=True, overflow="crop"))
        lines[-1].rstrip()
    return lines


def _letter(layout: Layout, row: int, column: int) -> str:
    inside = 0 <= row < len(layout.cells) and 0 <= column < len(layout.cells[0])
    return layout.cells[row][column] if inside else "."


def _stroke(layout: Layout, one: str, other: str, down: bool) -> _Stroke:
    if one == other:
        return _BLANK
    *signs, style = _BORDERS[layout.borders.get(frozenset((one, other)), "edge")]
    return signs[down], style


def _draw_corners(canvas: Canvas, xs: list[int], ys: list[int]) -> None:
    def at(y: int, x: int) -> _Stroke:
        return canvas[y][x] if 0 <= y < len(canvas) and 0 <= x < len(canvas[0]) else _BLANK

    for y in ys:
        for x in xs:
            left, right, up, down = at(y, x - 1), at(y, x + 1), at(y - 1, x), at(y + 1, x)
            if left == right and up == down and _BLANK in (left, up):
                canvas[y][x] = up if left == _BLANK else left
            else:
                canvas[y][x] = ("+", "dim")


def runs(layout: Layout, letter: str) -> Iterator[tuple[int, int, int]]:
    """The length, row and first column of each stretch of the space's cells."""
    for row, letters in enumerate(layout.cells):
        for found, run in groupby(enumerate(letters), lambda cell: cell[1]):
            if found == letter:
                columns = [column for column, _ in run]
                yield len(columns), row, columns[0]


def _label(canvas: Canvas, layout: Layout, letter: str, cell: int) -> bool:
    """Writes in the space's widest stretch. False if there was room only for its letter."""
    length, row, column = max(runs(layout, letter), key=lambda run: run[0])
    room, (name, markers) = length * (cell + 1) - 1, layout.spots[letter]
    signs = [SIGNS[marker] for marker in markers]
    marks = next((text for text in (" ".join(signs), "".join(signs)) if len(text) <= room), "")
    words = textwrap.wrap(printable(name), max(1, room - 2), break_long_words=False)
    fits = (
        len(words) + bool(signs) <= _CELL_HEIGHT
        and max(map(cell_len, words), default=0) <= room
        and bool(marks) == bool(signs)
    )
    if not fits:
        words = [text for text in (f"({letter})", letter) if cell_len(text) <= room][:1]
    lines = [*((word, "bold") for word in words), *([(marks, "yellow")] if marks else [])]
    for y, (text, style) in enumerate(lines, row * (_CELL_HEIGHT + 1) + 1 + (len(lines) == 1)):
        write(canvas, y, column * (cell + 1) + 1 + (room - cell_len(text)) // 2, text, style)
    return fits


def _legend(layout: Layout, width: int) -> list[Text]:
    markers = {marker for spot in layout.spots.values() for marker in spot.markers}
    keys = [Text.assemble((sign, "yellow"), f" {marker}") for marker, sign in SIGNS.items() if marker in markers]
    return flowed([*keys, *border_keys(layout)], width)


def border_keys(layout: Layout) -> list[Text]:
    return [
        Text.assemble((across * 3, style), f" {'locked door' if kind == 'locked' else kind}")
        for kind, (across, _, style) in _BORDERS.items()
        if kind in layout.borders.values()
    ]

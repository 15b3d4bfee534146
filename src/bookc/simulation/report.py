"""A simulation as one HTML file, with its plots and heat maps drawn as inline SVG."""

import math
from collections import Counter
from collections.abc import Callable
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from bookc.runtime.model import book as m
from bookc.runtime.text import spoken
from bookc.simulation.summary import Json, interval_of, won_in_words
from bookc.simulation.tally import subject_of

_MOST_BARS = 30


class Bar(NamedTuple):
    first: int
    last: int
    games: int


class Area(NamedTuple):
    """One space of a heat map, in cells."""

    name: str
    cells: list[tuple[int, int]]
    label_at: tuple[float, float]
    label_width: int
    steps: float
    wounds: float


class HeatMap(NamedTuple):
    page: Json
    columns: int
    rows: int
    areas: list[Area]
    lines: list[tuple[int, int, int, int, str]]


def as_html(book: m.Book, summary: Json, replay: Callable[[Json], str]) -> str:
    environment = Environment(
        loader=PackageLoader("bookc.simulation"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = lambda share: f"{share:.0%}"
    environment.filters["points"] = lambda share: f"{share * 100:+.0f}"
    environment.filters.update(won=won_in_words, interval=interval_of)
    maps = {page.id: page.map for page in book.pages if page.map}
    return environment.get_template("report.html.jinja").render(
        run=summary,
        look=files("bookc.export.web").joinpath("static/look/base.css").read_text(encoding="utf-8"),
        subject=subject.in_words if (subject := subject_of(book.rules)) else "",
        unit="answers" if book.rules == "story" else "turns",
        bars=_histogram(summary["length"]["counts"]),
        heat_maps=[_heat_map(page, maps[page["id"]]) for page in summary["pages"] if page["id"] in maps],
        replay=replay,
    )


def _histogram(counts: list[list[int]]) -> list[Bar]:
    if not counts:
        return []
    least, most = counts[0][0], counts[-1][0]
    width, games = math.ceil((most - least + 1) / _MOST_BARS), Counter[int]()
    for turns, count in counts:
        games[(turns - least) // width] += count
    return [Bar(least + i * width, least + (i + 1) * width - 1, games[i]) for i in range(max(games) + 1)]


def _heat_map(page: Json, map: m.Map) -> HeatMap:
    ids, totals = {space.letter: space.id for space in map.spaces}, {space["id"]: space for space in page["spaces"]}
    grid = {(x, y): ids[letter] for y, row in enumerate(map.cells) for x, letter in enumerate(row) if letter in ids}
    kinds = {frozenset((border.one, border.other)): border.kind for border in map.borders}
    areas = []
    for id, title in ((space.id, space.title) for space in map.spaces):
        cells = [cell for cell, space in grid.items() if space == id]
        left, top, width = max(((x, y, _run_from(cells, x, y)) for x, y in cells), key=lambda run: run[2])
        below = sum(all((left + i, y) in cells for i in range(width)) for y in range(top, len(map.cells)))
        steps, wounds = (totals[id][name] / page["visits"] for name in ("steps", "wounds"))
        areas.append(Area(title or spoken(id), cells, (left + width / 2, top + below / 2), width, steps, wounds))
    lines = [
        (x + right, y + down, x + 1, y + 1, kinds.get(frozenset((here or "", there or "")), "edge"))
        for x in range(-1, len(map.cells[0]))
        for y in range(-1, len(map.cells))
        for right, down in ((1, 0), (0, 1))
        if (here := grid.get((x, y))) != (there := grid.get((x + right, y + down)))
    ]
    return HeatMap(page, len(map.cells[0]), len(map.cells), areas, lines)


def _run_from(cells: list[tuple[int, int]], x: int, y: int) -> int:
    return 1 + _run_from(cells, x + 1, y) if (x + 1, y) in cells else 1

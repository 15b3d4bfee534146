"""Maps of polygons: neighbours, sight, the terminal's grid, and each mistake's message."""

import json
import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest
import shapely

from bookc.compiler.pipeline import compile_sources
from bookc.dsl.source import from_text
from bookc.runtime.errors import BookcError
from bookc.runtime.persistence import book_json
from bookc.runtime.table.state.terrain import Terrain
from bookc.runtime.text import bare
from bookc.runtime.vocabulary import geometry
from tests.runtime.table import either_game
from tests.support import ROOT, check

HEADER = 'book "T"\n  rules aftermath\n  start hall\n  draft\n'
FIRST_LINE = 7


def source(lines):
    inside = "".join(f"    {line}\n" for line in lines)
    return f"{HEADER}page hall\n  map\n{inside}  entry start\n  on threat: end loss\n"


def report_of(lines):
    return compile_sources([from_text("story.book", source(lines))], effort=0)


def map_of(lines):
    report = report_of(lines)
    assert report.book, [each.message for each in report.errors]
    return report.book.pages[0].map


def drawn(*more, canvas="1200 by 800", **shapes):
    """The shapes come first, and so are on the lines from FIRST_LINE on."""
    spaces = (f"space {name[0]} {name}: start" for name in shapes)
    return [*(f"shape {name}: {corners}" for name, corners in shapes.items()), f"canvas {canvas}", *spaces, *more]


def box(left, top, right, bottom):
    return f"{left} {top}, {right} {top}, {right} {bottom}, {left} {bottom}"


def neighbours(map):
    return {"".join(sorted(bare(id)[0] for id in (border.one, border.other))) for border in map.borders}


def said(lines):
    about_maps = ("bad-shape", "near-miss", "syntax", "type-mismatch", "unknown-name", "duplicate-name")
    return [(each.code, each.at.line, each.message) for each in report_of(lines).diagnostics if each.code in about_maps]


def random_grid(rng):
    """Each space grows from a cell, and some cells stay empty. Gives each letter's cells as one polygon."""
    rows, columns = rng.randint(2, 5), rng.randint(3, 6)
    cells = [(row, column) for row in range(rows) for column in range(columns)]
    grid = dict(zip(rng.sample(cells, rng.randint(2, 6)), "abcdef", strict=False))
    for _ in range(rng.randint(10, 80)):
        (row, column), (down, right) = rng.choice(sorted(grid)), rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
        if (row + down, column + right) in cells:
            grid.setdefault((row + down, column + right), grid[row, column])
    shapes = {
        letter: shapely.union_all([shapely.box(x, y, x + 1, y + 1) for (y, x), own in grid.items() if own == letter])
        for letter in sorted(set(grid.values()))
    }
    if any(shape.interiors for shape in shapes.values()):
        return random_grid(rng)
    return ["| " + " ".join(grid.get((y, x), ".") for x in range(columns)) for y in range(rows)], shapes


@pytest.mark.parametrize("seed", range(24))
def test_a_grid_and_the_same_shapes_as_polygons_have_the_same_neighbours(seed):
    """Also when the shapes are stretched and sheared, so that corners are rounded off slanting edges."""
    rng = random.Random(seed)
    rows, shapes = random_grid(rng)
    wide, high, shear = rng.uniform(60, 150), rng.uniform(60, 150), seed % 2 * rng.uniform(0, 50)
    outlines = {
        letter: ", ".join(
            f"{round(x * wide + y * shear)} {round(y * high)}" for x, y in shape.simplify(0).exterior.coords
        )
        for letter, shape in shapes.items()
    }
    as_grid, as_polygons = (
        map_of([*rows, *(f"space {each} {each}: start" for each in shapes)]),
        map_of(drawn(**outlines)),
    )
    assert neighbours(as_polygons) == neighbours(as_grid)
    for space in as_polygons.spaces:
        cells = {
            (y, x) for y, row in enumerate(as_polygons.cells) for x, cell in enumerate(row) if cell == space.letter
        }
        assert cells and geometry.is_one_piece(cells)
        outline = shapely.Polygon(zip(space.outline[::2], space.outline[1::2], strict=True))
        assert outline.buffer(-20).contains(shapely.Point(space.label_point))


A, B, C = box(0, 0, 300, 300), box(300, 0, 600, 300), box(600, 0, 900, 300)
CRACKED = "300 0, 600 0, 600 300, 300 300, 300 200, 306 200, 306 100, 300 100"


@pytest.mark.parametrize(
    ("shape", "code", "message"),
    [
        (box(290, 0, 600, 300), "bad-shape", "`b` overlaps `a` near 295 150"),
        (box(297, 0, 600, 300), "bad-shape", "`b` overlaps `a` near 298 150"),
        (A, "bad-shape", "`b` overlaps `a` near 150 150"),
        (box(100, 100, 200, 200), "bad-shape", "`b` lies inside `a`"),
        ("300 0, 600 300, 600 0, 300 300", "bad-shape", "the outline of `b` crosses or touches itself near 450 150"),
        (box(300, 0, 315, 300), "bad-shape", "`b` is a sliver, too thin to stand in"),
        ("300 0, 400 0, 500 0", "bad-shape", "`b` is a sliver, too thin to stand in"),
        ("300 0, 400 0, 300 0", "bad-shape", "the shape of `b` needs at least three corners"),
        (box(300, 0, 1201, 300), "bad-shape", "the corner 1201 0 is off the canvas"),
        (box(300, -1, 600, 300), "bad-shape", "the corner 300 -1 is off the canvas"),
        (box(303, 0, 600, 300), "near-miss", "`b` and `a` aren't neighbours: a gap of 3 parts them near 300 0"),
        (
            box(300, 290, 600, 600),
            "near-miss",
            "`b` and `a` aren't neighbours: they share only 10 of edge near 300 300",
        ),
        (
            box(300, 300, 600, 600),
            "near-miss",
            "`b` and `a` aren't neighbours: they meet only at a corner near 300 300",
        ),
        (CRACKED, "near-miss", "a thin crack between `b` and `a` near 303 150 belongs to no space, and blocks sight"),
    ],
)
def test_a_faulty_shape_gets_one_message_at_its_line(shape, code, message):
    assert said(drawn(a=A, b=shape)) == [(code, FIRST_LINE + 1, message)]


@pytest.mark.parametrize(
    ("shape", "touches"),
    [
        (box(302, 0, 600, 300), True),
        (box(298, 0, 600, 300), True),
        (box(300, 284, 600, 600), True),
        (box(300, 0, 316, 300), True),
        (f"{B}, 300 0", True),
        (box(308, 0, 600, 300), False),
    ],
)
def test_shapes_at_the_stated_tolerances_get_no_message(shape, touches):
    assert (said(drawn(a=A, b=shape)), bool(map_of(drawn(a=A, b=shape)).borders)) == ([], touches)


def test_a_near_miss_leaves_the_book_playable_and_can_be_allowed():
    lines = drawn(a=A, b=box(305, 0, 600, 300))
    assert (len(said(lines)), map_of(lines).borders, said([*lines, 'allow near-miss "A ditch"'])) == (1, (), [])


def test_four_rooms_may_meet_at_a_corner():
    lines = drawn(a=A, b=B, c=box(0, 300, 300, 600), d=box(300, 300, 600, 600))
    assert (said(lines), neighbours(map_of(lines))) == ([], {"ab", "ac", "bd", "cd"})
    assert said([*lines, "border a d: red"]) == [
        ("type-mismatch", 16, "`a` and `d` don't touch, so they have no border")
    ]


@pytest.mark.parametrize("shape", [B, box(305, 0, 600, 300), box(300, 300, 600, 600)])
@pytest.mark.parametrize("answer", ["yes", "no"])
def test_a_touch_line_settles_neighbours_and_sight(shape, answer):
    lines = drawn(f"touch a b: {answer}", a=A, b=shape)
    map = map_of(lines)
    assert (said(lines), bool(map.borders), bool(map.sight[0].sees)) == ([], answer == "yes", answer == "yes")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (drawn(a=A, canvas="0 by 800"), "each side of a canvas must be from 100 to 20000"),
        (drawn(a=A, canvas="1200 by 999999"), "each side of a canvas must be from 100 to 20000"),
        (drawn("canvas 600 by 600", a=A), "this map already has its `canvas`"),
        (drawn('art "a.png"', 'art "b.png"', a=A), "this map already has its `art`"),
        (drawn("space b barn", a=A), "`barn` has no shape"),
        (drawn("space b barn", f"shape bran: {B}", a=A), "this map has no space `bran`"),
        (drawn(f"shape a: {B}", a=A), "`a` already has a shape"),
        (drawn("| a", a=A), "a map with `|` rows can't have a `shape` line"),
        (
            drawn("touch a c: yes", a=A, c=C),
            "`a` and `c` are 300 apart, and `touch` joins only shapes within 64 of each other",
        ),
        (["space a a: start", f"shape a: {A}"], "a map with shapes needs a canvas"),
        (["canvas 600 by 600"], "a map with a canvas needs from 1 to 40 spaces"),
    ],
)
def test_a_faulty_map_gets_one_message(lines, message):
    assert [each[2] for each in said(lines)] == [message]


def test_sight_follows_doors_and_smoke_in_play():
    map = map_of(drawn("border b c: door", a=A, b=B, c=C))
    shut, opened = Terrain.of(map, {}), Terrain.of(map, {"hall.b hall.c": "open"})
    smoky = opened.obscured(frozenset({"hall.b"}))
    assert [each.sees("hall.a", "hall.c") for each in (shut, opened, smoky)] == [False, True, False]
    assert smoky.sees("hall.a", "hall.b")


def test_sight_does_not_go_round_a_bend_or_over_a_hole():
    lines = drawn(a=box(0, 0, 100, 300), b=box(0, 300, 500, 400), c=box(400, 0, 500, 300))
    assert not Terrain.of(map_of(lines), {}).sees("hall.a", "hall.c")
    assert Terrain.of(map_of([*lines, "sight a c: clear"]), {"hall.a hall.b": "wall"}).sees("hall.a", "hall.c")


@pytest.mark.parametrize("seed", range(6))
def test_sight_after_borders_change_is_that_of_a_map_drawn_so(seed):
    rng = random.Random(seed)
    lines = drawn(
        **{"abcdefghi"[n]: box(n % 3 * 200, n // 3 * 200, n % 3 * 200 + 200, n // 3 * 200 + 200) for n in range(9)}
    )
    bare_map = map_of(lines)
    walls = rng.sample(sorted(neighbours(bare_map)), 4)
    walled = Terrain.of(map_of([*lines, *(f"border {a} {b}: wall" for a, b in walls)]), {})
    changed = Terrain.of(bare_map, {f"hall.{a} hall.{b}": "wall" for a, b in walls})
    pairs = list(combinations(walled.spaces, 2))
    assert [changed.sees(*pair) for pair in pairs] == [walled.sees(*pair) for pair in pairs]
    assert not all(changed.sees(*pair) for pair in pairs)


def test_a_travel_map_may_be_polygons():
    travel = "".join(f"  {line}\n" for line in drawn(hall=A, yard=B))
    text = f"{source(['| a', 'space a a: start'])}page yard\n  entry start: end win\ntravel world\n{travel}"
    (world,) = compile_sources(
        [from_text("story.book", text.replace("yard: start", "yard"))], effort=0
    ).book.board.travel
    assert [(each.one, each.other) for each in world.borders] == [("hall", "yard")] and not world.sightlines


@pytest.mark.parametrize(
    "damage",
    [
        lambda map: map.update(canvas=[1200]),
        lambda map: map.update(canvas=[]),
        lambda map: map["spaces"][0].update(outline=[0, 0, 5, 5]),
        lambda map: map["spaces"][0].update(label_point=[0, 801]),
        lambda map: map["sightlines"][0].update(crosses=[1]),
        lambda map: map["sightlines"][0].update(one="nowhere"),
    ],
)
def test_a_compiled_map_that_does_not_add_up_is_refused(damage):
    document = json.loads(book_json.dumps(report_of(drawn(a=A, b=B)).book))
    assert book_json.loads(json.dumps(document)).pages[0].map.sightlines
    damage(document["pages"][0]["map"])
    with pytest.raises(BookcError):
        book_json.loads(json.dumps(document))


def test_a_book_of_grids_never_loads_shapely(tmp_path):
    (tmp_path / "story.book").write_text(source(["| a", "space a a: start"]) + "  on exit a: end win\n")
    script = "import sys, bookc; bookc.compile(sys.argv[1]); print({'shapely', 'numpy', 'PIL'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True) == "set()\n"


def test_threads_can_compile_one_map_at_once():
    """The studio does, and they share its cached shapes."""
    text = (ROOT / "books" / "aftermath" / "places" / "platform.book").read_text(encoding="utf-8")
    lines = [line for line in text.split("\n") if line.split()[:1] in (["canvas"], ["space"], ["shape"])]
    drawn = either_game.source("aftermath", map="\n".join(line.strip() for line in lines))
    with ThreadPoolExecutor(4) as threads:
        for width in range(3):
            fresh = re.sub(r"canvas (\d+)", lambda old, more=width: f"canvas {int(old[1]) + 1 + more}", drawn)
            books = [report.book for report in threads.map(check, [fresh] * 4)]
            assert len({repr(next(page.map for page in book.pages if page.map).sightlines) for book in books}) == 1

"""The one drawing of a map: its geometry, its colours and what it lets in."""

import io
import math
import re
from dataclasses import replace
from itertools import combinations
from random import Random
from xml.etree import ElementTree

import pytest
import typst
from PIL import Image, ImageChops, ImageStat

from bookc.export.drawing import ICONS, PALETTES, border_sample, icon_svg, map_svg, outlines
from bookc.export.drawing.borders import SIGNS, STYLES
from bookc.export.drawing.layout import lay_out
from bookc.export.drawing.terrains import TERRAINS
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.vocabulary import geometry, look
from tests.export.maps import book_with_map, map_of

AT = m.Place("t.book", 1, 1, 1)
PAIR = ("| a b", "space a west: start", "space b east")


def grown_map(seed):
    """Spaces grown at random on a grid, with holes and corners that only just touch."""
    chance = Random(seed)
    cells = [(y, x) for y in range(chance.randint(2, 5)) for x in range(6)]
    grid = dict(zip(chance.sample(cells, 5), "abcde", strict=True))
    for _ in range(60):
        y, x = chance.choice(sorted(grid))
        if (cell := chance.choice([(y + 1, x), (y - 1, x), (y, x + 1), (y, x - 1)])) in cells:
            grid.setdefault(cell, grid[y, x])
    rows = tuple(tuple(grid.get((y, x), ".") for x in range(6)) for y in range(cells[-1][0] + 1))
    spaces = tuple(m.Space(id, id, (), AT, terrain=chance.choice(["", "water", "grass"])) for id in "abcde")
    borders = tuple(m.Border(*sorted(pair), "open", AT) for pair in sorted(geometry.touching(grid), key=sorted))
    return m.Map("p", None, rows, spaces, borders, (), AT)


def in_grey(svgs):
    """Each at the same size, on mid grey, as Typst draws it."""
    pages = "#pagebreak()".join(f"#image(bytes(`{svg}`.text), height: 26pt)" for svg in svgs)
    source = f"#set page(width: auto, height: auto, margin: 0pt, fill: gray)\n{pages}"
    return [Image.open(io.BytesIO(png)).convert("L") for png in typst.compile(source.encode(), format="png", ppi=144)]


def difference(one, other):
    """The share of pixels that are plainly another shade."""
    return ImageStat.Stat(ImageChops.difference(one, other).point(lambda shade: shade > 40)).mean[0]


def test_every_word_of_the_language_has_a_look():
    assert set(look.TERRAINS) == set(TERRAINS) and set(look.PALETTES) == set(PALETTES)
    assert set(geometry.BORDERS.split("|")) == set(STYLES)
    drawn = {getattr(row, "draws", None) for row in vars(v.events).values()} - {None, ""}
    assert drawn and {*v.properties.MARKERS.split("|"), *drawn, "action"} <= set(ICONS)


@pytest.mark.parametrize("seed", range(12))
def test_outlines_tile_the_grid_and_neighbours_share_a_line(seed):
    map = grown_map(seed)
    layout = lay_out(map, 1.5)
    across, down = (layout.width - 48) / 6, (layout.height - 48) / len(map.cells)
    for y, row in enumerate(map.cells):
        for x, letter in enumerate(row):
            middle = 24 + (x + 0.5) * across, 24 + (y + 0.5) * down
            assert ([id for id, it in layout.spaces.items() if outlines.contains(it.rings, middle)] or ["."]) == [
                letter
            ]
    assert all(outlines.contains(space.rings, space.label_point) for space in layout.spaces.values())
    for border, _, is_ladder, (place, *_) in layout.borders:
        ends = [outlines.shifted(place[:2], math.radians(place.onward), step) for step in (-3, 3)]
        assert not is_ladder
        assert outlines.contains(layout.spaces[border.one].rings, ends[0])
        assert outlines.contains(layout.spaces[border.other].rings, ends[1])


def test_a_space_may_surround_another():
    map = map_of(book_with_map("| a a a", "| a b a", "| a a a", "space a shore: start", "space b isle"))
    shore, isle = map_svg(map).spaces.values()
    assert [set(hole) for hole in shore.holes] == [set(isle.outline)]
    assert not outlines.contains(isle.rings, shore.label_point)


def test_water_wanders_but_a_wall_is_straight():
    def on_the_middle(*lines):
        west, east = map_svg(map_of(book_with_map(*PAIR, "terrain west, east: water", *lines))).spaces.values()
        return {round(x) for x, _ in set(west.outline) & set(east.outline)}

    assert len(on_the_middle()) > 3 and on_the_middle("border west east: wall") == {360}


def test_each_terrain_is_small_repeatable_and_made_of_plain_shapes():
    map = map_of(
        book_with_map("| a b", 'space a west "<b>Secret</b>": start', "space b east", "border west east: door")
    )
    pictures = set()
    for terrain in ("", *TERRAINS):
        painted = replace(map, spaces=tuple(replace(space, terrain=terrain) for space in map.spaces))
        pictures.add(svg := map_svg(painted).svg)
        assert len(svg) < 130_000 and "Secret" not in svg and "href" not in svg
        tags = {element.tag.partition("}")[2] for element in ElementTree.fromstring(svg).iter()}
        assert tags <= {"svg", "g", "path", "rect", "circle", "clipPath"}
    assert len(pictures) == len(TERRAINS) + 1
    assert map_svg(replace(painted, at=AT)).svg == svg


def test_over_art_only_the_lines_are_drawn():
    map = replace(map_of(book_with_map(*PAIR, "terrain west: water", "border west east: gap")), art="a.png")
    picture = map_svg(map)
    assert set(re.findall(r'fill="([^"]*)"', picture.svg)) == {"none"}
    assert (picture.width, picture.height) == (720, 360)


def test_spaces_that_do_not_touch_are_joined_by_a_ladder_that_lands_in_each():
    lines = "| a . b", "space a west: start", "space b east", "border east west: rope one way"
    layout = lay_out(map_of(book_with_map(*lines, more="border rope\n")), 1.5)
    [(_, path, is_ladder, places)] = layout.borders
    start = tuple(map(float, re.findall(r"[\d.]+", path)[:2]))
    assert is_ladder and outlines.contains(layout.spaces["p.east"].rings, start)
    assert math.cos(math.radians(places[0].onward)) < -0.9


def test_a_sign_keeps_clear_of_a_narrow_spaces_label():
    rows = ["| a a a a a a a b"] * 4
    layout = lay_out(map_of(book_with_map(*rows, *PAIR[1:], "border west east: locked door")), 1.5)
    assert abs(layout.borders[0].places[0].y - layout.spaces["p.east"].label_point[1]) > 40


def test_a_ladder_that_cannot_be_crossed_says_so():
    def drawn(like):
        lines = "| a . b", "space a west: start", "space b east", "border east west: rope"
        return map_svg(map_of(book_with_map(*lines, more=f"border rope\n  like {like}\n"))).svg

    assert [SIGNS["no way"].markup in drawn(like) for like in ("open", "gap")] == [False, True]


def test_borders_differ_in_greyscale_along_their_length_and_by_their_signs():
    kinds = ("red", "green", "blue", "yellow", "open", "gap", "wall")
    samples = dict(zip(kinds, in_grey(map(border_sample, kinds)), strict=True))
    for one, other in combinations(kinds, 2):
        for part in ((16, 21, 44, 31), (52, 14, 76, 38)):
            assert difference(samples[one].crop(part), samples[other].crop(part)) > 0.2, (one, other, part)


def test_icons_differ_in_greyscale():
    for one, other in combinations(in_grey(map(icon_svg, ICONS)), 2):
        assert difference(one, other) > 0.08


def test_an_edge_that_is_no_border_is_drawn_as_the_rim():
    shapes = ("shape west: 0 0, 100 0, 100 100, 0 100", "shape east: 100 0, 200 0, 200 100, 100 100")
    lines = ("canvas 200 by 100", "space a west: start", "space b east", *shapes)

    def rim(*more):
        return sum(outlines.length(line) for _, line in lay_out(map_of(book_with_map(*lines, *more)), 2).rim)

    assert rim("touch west east: no") == pytest.approx(rim() * 8 / 6, rel=0.01)

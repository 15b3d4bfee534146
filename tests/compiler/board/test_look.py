"""The `terrain` and `palette` lines."""

import pytest

import bookc
from tests.export.maps import book_with_map, map_of, source_with_map
from tests.support import ROOT, check, compiled

THREE = ("| a b c", "space a pond: start", "space b ditch", "space c bank")
COMAZONES = """book "T"
  rules comanauts
  draft
  palette rust
comazone z
  palette night
  start one
  demon d
demon d
  defense 1
  action 1..6 "Hit": speed 1
  clue
    > Cold.
  ending
    > Gone.
"""


def test_terrain_is_given_to_the_spaces_that_a_line_names():
    map = map_of(book_with_map(*THREE, "terrain Pond, ditch: Water"))
    assert [space.terrain for space in map.spaces] == ["water", "water", ""]


@pytest.mark.parametrize(
    ("line", "message", "help"),
    [
        ("terrain dich: grass", "this map has no space `dich`", "Did you mean `ditch`?"),
        ("terrain bank, bank: grass", "`bank` already has a terrain", "Keep one of the two."),
        ("terrain bank: gras", "`gras` isn't a word that can stand here", "Did you mean `grass`?"),
    ],
)
def test_a_slip_in_a_terrain_line_gets_one_message(line, message, help):
    [error] = check(source_with_map(*THREE, line)).errors
    assert (error.message, error.help, error.at.line) == (message, help, 11)


def test_the_nearest_palette_wins():
    def page(name, on_page="", on_map=""):
        return (
            f"page {name}\n  in z\n{on_page}  map\n    | a\n    space a here: start\n{on_map}"
            + "  entry start\n    > Here.\n  on turn end: end loss\n"
        )

    pages = page("one") + page("two", "  palette sea\n") + page("three", "  palette sea\n", "    palette Candy\n")
    pages = pages.replace("end loss", "turn to two", 1).replace("end loss", "turn to three", 1)
    pages = pages.replace("on turn end: end loss", "on turn end: encounter demon d")

    def palettes(source):
        return [page.map.palette for page in compiled(source + pages).pages if page.map]

    assert palettes(COMAZONES) == ["night", "sea", "candy"]
    assert palettes(COMAZONES.replace("  palette night\n", "")) == ["rust", "sea", "candy"]


def test_the_tables_view_names_a_borders_own_kind_for_a_screen_to_draw():
    engine = bookc.Engine(bookc.compile(ROOT / "books" / "mechanics" / "11_borders_of_your_own.book"), players=1)
    while not engine.view()["map"]:
        engine.answer(engine.question.answers[0])
    assert {border.get("own") for border in engine.view()["map"]["borders"]} == {None, "ice", "ladder"}

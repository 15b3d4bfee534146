"""A blank where a cell could be is never closed up in silence, and even spacing of any width is the same map."""

import pytest

from bookc.compiler.board.dialect import dialect_of
from bookc.dsl.formatting.layout import Unformattable, formatted
from tests.support import check, compiled


def with_map(*rows, second="b"):
    grid = "".join(f"    {row}\n" for row in rows)
    return (
        f'book "X"\n  rules aftermath\n  draft\n  start hall\npage hall\n  map\n{grid}'
        f"    space a floor: start\n    space {second} ledge\n  entry start: end win\n"
    )


@pytest.mark.parametrize(
    "row", ["| a a b", "|aab", "| aab", "|  a   a   b", "| a | a | b |", "| a\ta\tb", "| a a  b", "|     a a b"]
)
def test_even_spacing(row):
    assert compiled(with_map(row, row)).pages[0].map.cells == (("a", "a", "b"),) * 2


def test_wide_letters_line_up_with_narrow_ones():
    book = compiled(with_map("| 門 門 a  a", "| a  a  a  a", second="門"))
    assert book.pages[0].map.cells == (("門", "門", "a", "a"), ("a",) * 4)


@pytest.mark.parametrize("row", ["| a a   b", "|aa b", "| a\ta\t\tb", "| a | a |   | b |"])
def test_a_blank_column_is_reported_and_not_formatted_away(row):
    text = with_map(row, row)
    assert [(error.at.line, "room for a cell" in error.message) for error in check(text).errors] == [
        (7, True),
        (8, True),
    ]
    with pytest.raises(Unformattable):
        formatted("a.book", text, dialect_of("aftermath"))


def test_a_row_that_begins_with_a_blank_is_reported():
    (error,) = check(with_map("| a a b", "|   a a b")).errors
    assert (error.at.line, "room for a cell" in error.message) == (8, True)

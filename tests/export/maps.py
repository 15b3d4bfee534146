"""Tiny books for the tests of map drawing."""

from tests.support import compiled


def source_with_map(*lines, more=""):
    body = "".join(f"    {line}\n" for line in lines)
    header = 'book "T"\n  rules aftermath\n  start p\n  draft\n'
    return f"{header}{more}page p\n  map\n{body}  entry start\n    > Here.\n  on turn end: end win\n"


def book_with_map(*lines, more=""):
    return compiled(source_with_map(*lines, more=more))


def map_of(book):
    return next(page.map for page in book.pages if page.map)

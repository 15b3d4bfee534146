"""Tiny books for the tests of map drawing."""

from tests.support import compiled


def source_with_map(*lines, more=""):
    body = "".join(f"    {line}\n" for line in lines)
    return f'book "T"\n  rules aftermath\n  start p\n  draft\n{more}page p\n  map\n{body}  on turn end: end win\n'


def book_with_map(*lines, more=""):
    return compiled(source_with_map(*lines, more=more))


def map_of(book):
    return next(page.map for page in book.pages if page.map)

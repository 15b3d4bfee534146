"""The shipped books, as the editor server holds them."""

from functools import cache

from bookc.lsp.library import Library
from tests.support import ROOT

BOOKS = ROOT / "books"
HEADERS = {"ferry": "ferry.book", "comanauts": "comanauts/book.book", "aftermath": "aftermath/book.book"}


def utf16(text):
    return len(text.encode("utf-16-le")) // 2


def opened(path, text=None, roots=()):
    library = Library(roots, utf16)
    library.open(path.as_uri(), path.read_text(encoding="utf-8") if text is None else text, 1)
    return library.book_of(path)


@cache
def shipped(name):
    """With its packs."""
    return opened((BOOKS / HEADERS[name]).resolve(), roots=[BOOKS.resolve()])

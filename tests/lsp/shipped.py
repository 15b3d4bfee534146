"""The shipped books, as the editor server holds them."""

from functools import cache

from bookc.lsp.open_books import OpenBooks
from tests.support import ROOT

BOOKS = ROOT / "books"
HEADERS = {"ferry": "ferry.book", "comanauts": "comanauts/book.book", "aftermath": "aftermath/book.book"}


def utf16(text):
    return len(text.encode("utf-16-le")) // 2


def opened(path, text=None, roots=()):
    open_books = OpenBooks(roots, utf16)
    open_books.open(path.as_uri(), path.read_text(encoding="utf-8") if text is None else text, 1)
    return open_books.book_of(path)


@cache
def shipped(name):
    """With its packs."""
    return opened((BOOKS / HEADERS[name]).resolve(), roots=[BOOKS.resolve()])

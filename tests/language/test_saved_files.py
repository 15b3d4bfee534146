"""However an editor saved a book, it compiles to the same thing, or the message names the cause."""

import re
import unicodedata

import pytest

from tests.support import FERRY, check, compiled, in_entry, placeless

BOOK = FERRY.replace("chandlery", "épicerie").replace("Only the weir", "Only the “weir”\xa0")


def indented(unit):
    return re.sub(r"(?m)^(?:  )+", lambda match: unit * (len(match[0]) // 2), BOOK)


def commands(change):
    return re.sub(r"(?m)^( *)([^>\n]+)$", lambda match: match[1] + change(match[2]), BOOK)


def outside_labels(change):
    return commands(lambda line: re.sub(r'(".*")|[^"]+', lambda match: match[1] or change(match[0]), line))


SAVED = {
    **{encoding: BOOK.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")},
    "Windows-1252": BOOK.encode("cp1252"),
    "CRLF": BOOK.replace("\n", "\r\n").encode(),
    "CR": BOOK.replace("\n", "\r").encode(),
    "tabs": indented("\t"),
    "four spaces": indented("    "),
    "tabs, then spaces": indented("\t").replace("\t\t\t", "\t\t  "),
    "non-breaking indents": indented("\xa0 "),
    "non-breaking spaces in commands": outside_labels(lambda text: text.replace(" ", "\xa0")),
    "curly quotes": commands(lambda line: re.sub(r'"(.*)"', r"“\1”", line)),
    "half-curled quotes": commands(lambda line: re.sub(r'"(.*)"', r'"\1”', line)),
    "trailing spaces": BOOK.replace("\n", " \t\n"),
    "no final newline": BOOK.rstrip(),
    "capitalized commands": re.sub(r"(?m)^ *[a-z]", lambda match: match[0].upper(), BOOK),
    "upper-case commands": re.sub(r"(?m)^ *[a-z]+", lambda match: match[0].upper(), BOOK),
    "NFD": unicodedata.normalize("NFD", BOOK).encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_the_same_book(form):
    assert SAVED[form] != BOOK
    assert placeless(compiled(SAVED[form])) == placeless(compiled(BOOK))
    assert check(SAVED[form]).diagnostics == ()


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (in_entry("> café").encode() + "# café".encode("cp1252"), 8, "mixes two encodings"),
        (in_entry("> переправа").encode("cp1251"), 5, "neither Unicode nor Windows-1252"),
        (in_entry("").encode("utf-16")[:-1], 7, "damaged"),
        (b"PK\x03\x04word/document.xml", 1, "word processor"),
        (b"{\\rtf1 book}", 1, "rich text"),
        (bytes(1000), 1, "isn't text"),
        (b"", 1, "no `book` header"),
        (b"\x1b[32m" + in_entry("").encode(), 1, "U+001B"),
        (in_entry("if first time\n  > a\n  > b").replace("      > b", "\t> b").encode(), 7, "tab"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(content, line, cause):
    assert [(error.code, error.at.line, cause in error.message + error.help) for error in check(content).errors][
        :1
    ] == [("syntax", line, True)]

"""However an editor saved a book, it compiles to the same thing, or the message names the cause."""

import re
import unicodedata

import pytest

from bookc.dsl.source import decode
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
        (in_entry("> Дверь закрыта.").encode() + b"# \xe9", 8, "mixes two encodings"),
        (in_entry("> a").encode("utf-8-sig") + b"# \xe9", 8, "mixes two encodings"),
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


WESTERN = [
    *["Café", "It’s late.", "Wait — no.", "“Stop,” she said.", "It costs £5.", "5 €", "½ a loaf", "2 × 3", "a\xa0b"],
    *[
        "Straße",
        "Città",
        "voilà",
        "però",
        "Señor",
        "« Où ? »",
        "Cœur de l’île",
        "Perché è così?",
        "Ægir",
        "“CAFÉ” déjà più però",
    ],
]
WRITTEN_IN = [
    *((encoding, text) for encoding in ("utf-8", "cp1252") for text in WESTERN),
    *((encoding, "扉が開いた。") for encoding in ("shift_jis", "euc_jp", "utf-16", "utf-16-be", "utf-32-le")),
    ("cp1250", "Żółta łódź płynie."),
    ("cp1250", "Příliš žluťoučký kůň."),
    ("mac_roman", "Le café est fermé."),
    ("mac_roman", "“Stop,” she said. It’s late."),
    ("cp1251", "переправа"),
    ("gbk", "门已经关上了，我们走吧。"),
    ("utf-8", "+AGE- ~{<meta charset=koi8-r>~}"),
]


@pytest.mark.parametrize(("encoding", "text"), WRITTEN_IN)
def test_letters_are_read_as_they_were_typed(encoding, text):
    short = in_entry(f"> {text}")
    late = in_entry("> The road goes on.\n" * 12_000 + f"> {text}")
    repeated = in_entry("\n".join(f"> {text} {number}" for number in range(30)))
    for book in (short, late, repeated):
        assert decode("a.book", book.encode(encoding)).text == book


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_place_is_found_in_the_file_as_saved(encoding):
    lines = [unicodedata.normalize("NFD", line) for line in ("é x", "plain x", "한글 \ufeffệ x", "x é")]
    source = decode("a.book", "\r\n".join(lines).encode(encoding)).renamed("b.book")
    for number, (saved, read) in enumerate(zip(lines, source.text.split("\n"), strict=True), 1):
        assert source.as_saved(number, read.index("x") + 1) == (number, saved.index("x") + 1)
        assert source.as_saved(number, len(read) + 1) == (number, len(saved) + 1)
    assert source.as_saved(9, 2) == (9, 2)

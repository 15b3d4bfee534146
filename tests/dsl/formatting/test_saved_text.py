"""`bookc fmt` changes a file's layout, and never the bytes of its words."""

from pathlib import Path

import pytest

from tests.cli.conftest import bookc, desk, write  # noqa: F401
from tests.support import in_entry

# ruff: noqa: F811


def untidy(data):
    return data.replace(b"page ", b"page   ")


def tidy(bookc, write, prose):
    write("a.book", in_entry("> WORDS"))
    bookc("fmt", "a.book")
    return Path("a.book").read_bytes().replace(b"WORDS", prose)


@pytest.mark.parametrize(
    ("encoding", "prose"),
    [("cp1250", "Żółta łódź płynie."), ("shift_jis", "表の扉が開いた。ああ"), ("mac_roman", "“Stop,” she said.")],
)
def test_a_file_stays_in_its_encoding(bookc, write, encoding, prose):
    wanted = tidy(bookc, write, prose.encode(encoding))
    bookc("fmt", write("a.book", untidy(wanted)))
    assert Path("a.book").read_bytes() == wanted


@pytest.mark.parametrize(
    "prose",
    ["Oh, ol".encode("cp850") + b"\xa0", "扉が開いた。".encode("cp932") + b"\x87\x90"],
    ids=["a letter that reads as a space", "a sign that has two spellings"],
)
def test_a_file_that_could_lose_a_byte_is_left_alone(bookc, write, prose):
    data = untidy(tidy(bookc, write, prose))
    assert "Save it as UTF-8" in bookc("fmt", write("a.book", data), status=1).stderr
    assert Path("a.book").read_bytes() == data

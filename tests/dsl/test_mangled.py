"""Mangled source gives diagnostics that render, and never an exception."""

import re

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bookc.runtime.persistence import book_json
from tests.support import FERRY, check, rendered, source_of

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
ODDITIES = [*'\t\n\r\x00\x1b\xa0\u0301\u2028\u3000\ufeff“”"\\*{|}:#>-.(²٣＞', "else", "not", "allow", "if", "1-2", "d0"]
PIECES = sorted({*re.findall(r"\w+|\S", FERRY), *ODDITIES})
places = st.integers(0, 10**6)


def assert_handled(content):
    report = check(content)
    assert report.book is not None or report.errors
    lines = source_of(content).text.split("\n")
    for diagnostic in report.diagnostics:
        assert 1 <= diagnostic.at.column <= diagnostic.at.end
        assert source_of(content).problem or 1 <= diagnostic.at.line <= len(lines)
    text = rendered(content, report)
    assert bool(text) == bool(report.diagnostics)
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", text.replace("\t", ""))
    if report.book is not None:
        assert book_json.loads(book_json.dumps(report.book).encode()).start == report.book.start
    return report


@seeded
@given(st.sampled_from(["utf-8", "utf-16"]), st.lists(st.tuples(places, st.integers(0, 9), st.binary(max_size=4))))
def test_mangled_bytes(encoding, edits):
    data = bytearray(FERRY.encode(encoding))
    for place, length, replacement in edits:
        start = place % len(data)
        data[start : start + length] = replacement
    assert_handled(bytes(data))


@seeded
@given(st.lists(st.tuples(places, st.sampled_from(["drop", "copy", "swap", "indent"]), places), min_size=1))
def test_mangled_lines(edits):
    lines = FERRY.split("\n")
    for place, edit, other in edits:
        here, there = place % len(lines), other % len(lines)
        if edit == "drop":
            lines[here] = ""
        elif edit == "copy":
            lines.insert(here, lines[there])
        elif edit == "swap":
            lines[here], lines[there] = lines[there], lines[here]
        else:
            lines[here] = " " * (other % 13) + lines[here].lstrip()
    assert_handled("\n".join(lines))


@seeded
@given(st.lists(st.tuples(places, st.sampled_from(PIECES) | st.sampled_from(["", *ODDITIES])), min_size=1))
def test_mangled_words(edits):
    pieces = re.findall(r"\w+|\s+|\S", FERRY)
    for place, piece in edits:
        pieces[place % len(pieces)] = piece
    assert_handled("".join(pieces))

"""A backslash escapes a sign. Before anything else it is the writer's text."""

import pytest

from bookc.dsl.formatting.layout import formatted
from tests.support import compiled, in_entry


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (r"C:\new\1990 \é \u201c a \ b", r"C:\new\1990 \é \u201c a \ b"),
        (r"\*a\* \{b\} \| \\n \"c\" \“d\”", r'*a* {b} | \n "c" “d”'),
        ("one\\\n> two", "one\ntwo"),
    ],
)
def test_in_prose(typed, read):
    text = in_entry(f"> {typed}")
    for each in (text, formatted("a.book", text)):
        assert compiled(each).pages[0].entries[0].body[0].parts == (read,)


def test_in_a_label():
    text = in_entry(r'note "C:\new \u201c \"a\" \\"')
    for each in (text, formatted("a.book", text)):
        assert compiled(each).pages[0].entries[0].body[0].text == 'C:\\new \\u201c "a" \\'

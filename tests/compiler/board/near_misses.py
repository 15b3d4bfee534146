"""A small book with one fault, and the small edits that each mend it."""

import textwrap
from typing import NamedTuple

import pytest

from tests.support import check

AFTERMATH = """\
book "X"
  rules aftermath
  start hall
  later games start hall
  draft
"""
COMANAUTS = """\
book "X"
  rules comanauts
  draft
comazone attic
  start hall
  demon moth
demon moth
  defense 5
  action 1..6 "Flutter": speed 2, strength 4
  ending
    > You wake.
"""
RAT = """\
enemy rat
  life 1
  defense 3
  action 1..3 "Bite": speed 2, strength 3
"""
_HALL = """\
page hall
  map
    | a b c
    space a porch: start
    space b floor: enemies
    space c pantry
  entry start
  on threat: end loss
"""


def edited(text, *edits):
    for old, new in edits:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


def _book(header, hall, on_page, cards):
    return header + hall + textwrap.indent(textwrap.dedent(on_page), "  ") + "\n" + textwrap.dedent(cards) + "\n"


def aftermath(on_page="", cards=""):
    """A sound book of one map page, with more lines on that page and more declarations."""
    return _book(AFTERMATH, _HALL, on_page, cards)


def comanauts(on_page="", cards=""):
    return _book(COMANAUTS, edited(_HALL, ("  map\n", "  in attic\n  map\n")), on_page, cards)


def setting(line):
    return "  draft\n", f"  draft\n  setting {line}\n"


class Fault(NamedTuple):
    code: str
    book: str
    on: str
    """How the line that the diagnostic stands on begins."""
    says: str
    mends: list
    """Each is an edit, or a list of edits, after which there is nothing to report."""


def each_fault(faults):
    return pytest.mark.parametrize("fault", faults.values(), ids=faults)


def assert_found_and_mended(fault):
    diagnostics = check(fault.book).diagnostics
    assert [found.code for found in diagnostics] == [fault.code], diagnostics
    assert fault.book.split("\n")[diagnostics[0].at.line - 1].strip().startswith(fault.on)
    assert fault.says in diagnostics[0].message
    assert fault.mends
    for mend in fault.mends:
        text = edited(fault.book, *(mend if isinstance(mend, list) else [mend]))
        assert check(text).diagnostics == (), mend

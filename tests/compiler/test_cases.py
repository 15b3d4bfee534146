"""Each file in tests/cases is a small book whose `# expect: CODE` comments say what checking it reports.

Errors must match by line. In a subfolder, warnings must match too.
"""

import re

import pytest

from bookc.project import find_book
from tests.support import ROOT

CASES = ROOT / "tests" / "cases"


def expected_in(text):
    return [
        (number, code)
        for number, line in enumerate(text.split("\n"), 1)
        for codes in re.findall(r"# expect: ([a-z, -]+)", line)
        for code in re.findall(r"[a-z-]+", codes)
    ]


@pytest.mark.parametrize("path", sorted(CASES.rglob("*.book")), ids=lambda path: path.relative_to(CASES).as_posix())
def test_case(path):
    report = find_book(path).check(1)
    diagnostics = report.errors if path.parent == CASES else report.diagnostics
    assert sorted((d.at.line, d.code) for d in diagnostics) == sorted(expected_in(path.read_text(encoding="utf-8")))

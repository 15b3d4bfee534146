"""Every numbered rule, and every worked example, has a test that names it."""

import re
from pathlib import Path

RULES_IN_SECTION = {1: 9, 2: 11, 3: 5, 4: 10, 5: 13, 6: 6, 7: 15, 8: 8, 9: 9, 10: 6, 11: 7, 12: 8, 13: 4}
RULES = {f"C{section}.{rule}" for section, count in RULES_IN_SECTION.items() for rule in range(1, count + 1)}
UNTESTED = {
    "C1.2": "It counts the cards in the retail box, and a book brings its own.",
    "C1.3": "It counts the tokens in the retail box, and bookc's never run out.",
}
TESTS = [
    name
    for path in Path(__file__).parent.glob("test_*.py")
    for name in re.findall(r"^def (test_\w+)", path.read_text(encoding="utf-8"), re.MULTILINE)
]


def test_each_rule_has_a_test_or_a_reason():
    named = {f"C{section}.{rule}" for name in TESTS for section, rule in re.findall(r"_c(\d+)_(\d+)(?=_)", name)}
    assert named == RULES - UNTESTED.keys()


def test_each_example_is_a_test():
    numbers = [int(found[1]) for name in TESTS if (found := re.match(r"test_example_(\d+)_", name))]
    assert numbers == list(range(1, 13))

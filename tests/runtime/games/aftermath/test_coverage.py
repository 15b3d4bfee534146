"""Fails when a rule, a worked example or a spelling has no test."""

import importlib
import re
from pathlib import Path

from tests.runtime.table.modules import EITHER_GAME
from tests.runtime.table.vocabulary import unexercised, unimplemented

RULES_IN_EACH_SECTION = {1: 10, 2: 10, 3: 6, 4: 11, 5: 8, 6: 7, 7: 13, 8: 9, 9: 7, 10: 12, 11: 11, 12: 2}
RULES = {f"A{section}.{n + 1}" for section, count in RULES_IN_EACH_SECTION.items() for n in range(count)}
WITHOUT_BEHAVIOUR = {
    "A1.2": "It counts the retail box's cards, and a book brings its own.",
    "A1.3": "It counts the retail box's tokens; A1.7 says how many bookc has.",
}
MODULES = [importlib.import_module(f"{__package__}.{path.stem}") for path in Path(__file__).parent.glob("test_*.py")]


def names_of_tests():
    return " ".join(name for module in MODULES for name in vars(module) if name.startswith("test_"))


def test_every_rule_has_a_test_or_a_reason():
    named = {f"A{section}.{n}" for section, n in re.findall(r"_a(\d+)_(\d+)(?=_)", names_of_tests())}
    assert named == RULES - WITHOUT_BEHAVIOUR.keys()


def test_every_worked_example_has_a_test():
    assert set(map(int, re.findall(r"_example_(\d+)_", names_of_tests()))) == set(range(1, 13))


def test_every_spelling_is_implemented_and_exercised():
    assert unimplemented("aftermath") == []
    assert unexercised("aftermath", [*MODULES, *EITHER_GAME]) == []

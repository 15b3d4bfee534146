"""Each book in tests/cases/board names its near misses, as `# near miss: OLD -> NEW`. They must be proved sound."""

import re
from inspect import cleandoc

import pytest

from bookc.compiler.catalog import CODES
from bookc.compiler.pipeline import compile_sources
from tests.compiler.board.near_misses import edited
from tests.support import ROOT, source_of

CASES = {path.stem: path.read_text(encoding="utf-8") for path in sorted((ROOT / "tests/cases/board").glob("*.book"))}


def proved(text, confirm=False):
    report = compile_sources([source_of(text)], confirm=confirm)
    assert report.proof == "complete", report.diagnostics
    return report.diagnostics


@pytest.mark.parametrize("name", CASES)
def test_near_misses_are_sound(name):
    edits = re.findall(r"^# near miss: (.*) -> (.*)$", CASES[name], re.MULTILINE)
    assert edits
    for edit in edits:
        assert proved(edited(re.sub(r" *#.*", "", CASES[name]), edit)) == (), edit


@pytest.mark.parametrize(
    ("name", "code", "says"),
    [
        ("table_dependent_fault", "table-dependent", "depending on the table"),
        ("table_dependent_way_out", "table-dependent", "the only way on needs"),
        ("unwinnable_with_two", "unwinnable-comazone", "when it holds the Prime, with 2 players"),
        ("mission_needs_company", "impossible-mission", "can't be completed, with 1 player"),
        ("no_mission_on_offer", "dead-end", "no main mission on offer"),
    ],
)
def test_the_message_names_the_cause(name, code, says):
    assert any(found.code == code and says in found.message for found in proved(CASES[name]))


def test_a_missed_goal_comes_with_its_route():
    (fault,) = proved(CASES["missable_goal"])
    assert fault.witness[-1] == 'do "Go home"'
    assert 'do "Search the shed"' not in fault.witness


@pytest.mark.parametrize(
    "code",
    [code for code in CODES.values() if "rules " in code.example and not code.blocking],
    ids=lambda code: code.name,
)
def test_a_board_example_shows_its_fault_alone(code):
    assert {found.code for found in proved(cleandoc(code.example), "unconfirmed" in code.name)} == {code.name}

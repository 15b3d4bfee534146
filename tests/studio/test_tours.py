"""Problems, and stepping through witnesses and walkthroughs."""

import pytest

from bookc.project import find_book
from bookc.proving import Proof
from tests.studio.support import Writer
from tests.support import ROOT

CASES = ROOT / "tests" / "cases"


def prove(writer):
    build = writer.desk.latest
    report = build.project.check(1)
    beyond = tuple(problem for problem in report.diagnostics if problem not in build.report.diagnostics)
    writer.desk.take_proof(build, Proof(report.diagnostics, beyond, report.undecided, report.proof, report.never_read))
    return writer.state["checks"]["problems"]


@pytest.mark.parametrize(
    "case",
    ["options_run_out", "runs_out", "missable_goal", "one_try_only", "board/second_visit_trap", "board/missable_goal"],
)
def test_a_witness_can_be_followed_to_its_end(case):
    writer = Writer(CASES / f"{case}.book", proves=True)
    witnessed = [problem for problem in prove(writer) if problem["witness"]]
    assert witnessed
    for problem in witnessed:
        writer.desk.tour_witness(problem["key"], len(problem["witness"]))
        tour = writer.state["tour"]
        assert (tour["made"], tour["failure"]) == (len(problem["witness"]), None)
        assert problem["code"] != "dead-end" or writer.scene["log"]["steps"][-1]["events"][-1]["type"] == "stuck"


def test_a_tour_leaves_the_writers_own_game_alone(copy):
    writer = Writer(copy("garden"), proves=True)
    writer.go_to_the_actions()
    own = writer.scene["table"]
    (problem,) = prove(writer)
    writer.desk.tour_witness(problem["key"], 3)
    assert (writer.scene["page"], writer.scene["table"]) == ("shed", None)
    assert [space["id"] for space in writer.scene["map"]["spaces"]] == ["shed.sill", "shed.shelf", "shed.rafter"]
    writer.answer("cleared")
    assert writer.state["tour"]["strayed"]
    writer.undo()
    writer.undo()
    assert (writer.state["tour"]["made"], writer.state["tour"]["strayed"]) == (2, False)
    writer.desk.leave_tour()
    assert writer.scene["table"] == own


def test_an_old_proofs_findings_stay_until_the_new_one_ends(copy):
    book = copy("cellar")
    writer = Writer(book, proves=True)
    (problem,) = prove(writer)
    writer.desk.tour_witness(problem["key"], 1)
    outdated = writer.desk.latest
    writer.edit(book, "    lose key\n", "")
    writer.desk.take_proof(outdated, "a proof of an earlier build counts for nothing")
    checks = writer.state["checks"]
    assert (checks["proof"], [each["stale"] for each in checks["problems"]]) == ("running", [True])
    assert not writer.state["tour"]["problem"]["mended"]
    assert prove(writer) == []
    assert writer.state["tour"]["problem"]["mended"] and "Go down" in writer.labels


def test_a_witness_says_where_an_edit_has_cut_it_short(copy):
    book = copy("cellar")
    writer = Writer(book, proves=True)
    writer.desk.tour_witness(prove(writer)[0]["key"], 1)
    writer.edit(book, "Open the pantry", "Open the larder")
    tour = writer.state["tour"]
    assert (tour["made"], tour["possible"]) == (0, 0)
    assert tour["failure"].startswith('Expected to be able to `do "Open the pantry"`')


def test_walkthroughs_are_run_after_each_build_and_can_be_followed_to_a_failure(copy):
    book = copy("cellar")
    book.write_text(book.read_text() + '\nwalkthrough "down"\n  do "Go down"\n  expect text "cold"\n')
    writer = Writer(book)
    for failure, (old, new) in [(False, ("Dust", "Soot")), (True, ("is cold", "is warm"))]:
        writer.edit(book, old, new)
        while writer.desk.try_a_walkthrough():
            pass
        (result,) = writer.state["checks"]["walkthroughs"]
        assert bool(result["failure"]) == failure
    assert result["failure"]["at"]["line"] == find_book(book).check().walkthroughs[0].steps[-1].at.line
    writer.desk.tour_walkthrough(result["key"], 99)
    tour = writer.state["tour"]
    assert (tour["lines"], tour["made"]) == (['do "Go down"', 'expect text "cold"'], 1)
    assert "It is warm down here" in tour["failure"]
    writer.edit(book, 'walkthrough "down"', 'walkthrough "below"')
    assert writer.state["tour"] is None and "no longer has that walkthrough" in writer.scene["notices"][0]

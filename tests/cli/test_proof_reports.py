"""How `bookc check` reports a proof that is skipped, partial or complete."""

import json

import pytest

import bookc as api
from bookc import schemas
from bookc.cli.render import progress
from bookc.compiler.catalog import CODES
from bookc.compiler.proof import budget
from tests.support import FERRY, ROOT, with_header

PROVED = ["dead-entry", "dead-branch", "dead-end", "soft-lock", "broken-assert", "broken-promise"]
# Ignoring conditions, `cellar` is a dead end. In truth nobody gets there.
CELLAR = with_header("""
    flag lit
    entry aside: > Unheard.
    page hall
      entry start
        set lit
        if not lit: goto cellar
        end win
      entry cellar: read aside
""")


@pytest.fixture
def report(bookc):
    def report(*arguments, status=0):
        found = json.loads(bookc("check", "--format", "json", *arguments, status=status).stdout)
        assert schemas.first_problem("report", found) is None
        return found

    return report


def codes(report):
    return [diagnostic["code"] for diagnostic in report["diagnostics"]]


def test_quick_skips_the_proof_and_says_so(bookc, report):
    assert report("--quick", "--strict")["proof"] == "skipped"
    shown = bookc("check", "--quick").stdout
    assert "The proof is skipped" in shown and "no problems" not in shown


@pytest.mark.parametrize("effort", ["1", "4"])
def test_quick_with_effort_is_a_wrong_call(bookc, effort):
    assert "use one or the other" in bookc("check", "--quick", "--effort", effort, status=2).stderr


def test_a_complete_proof_replaces_the_quick_verdicts(report, write):
    write("ferry.book", CELLAR)
    quick, proved = report("--quick", status=1), report(status=1)
    assert (codes(quick), quick["never_read"]) == (["dead-end"], [])
    assert (codes(proved), proved["proof"]) == (["dead-entry"], "complete")


def test_never_read_lists_folded_shared_unreachable_and_allowed_entries(report, write):
    write("ferry.book", f'{CELLAR}  entry 7: end\nallow dead-entry "Later"\n')
    found = report(status=1)
    assert (codes(found), sorted(found["never_read"])) == (["unreachable-entry"], ["aside", "hall.7", "hall.cellar"])


@pytest.mark.parametrize("code", PROVED)
def test_allow_silences_a_verdict_of_the_proof(report, write, code):
    text = with_header(CODES[code].example)
    before = codes(report(write("a.book", text), "--strict", status=1))
    write("a.book", f'{text}allow {code} "Meant"\n')
    assert (set(before), codes(report("a.book", "--strict"))) == ({code}, [])


@pytest.mark.parametrize("code", PROVED)
def test_only_a_complete_proof_calls_an_allow_unused(report, write, monkeypatch, code):
    write("ferry.book", f'{FERRY}allow {code} "Meant"\n')
    assert (codes(report()), codes(report("--quick"))) == (["unused-allow"], [])
    monkeypatch.setattr(budget, "WORK", 1)
    assert codes(report(status=3)) == []


def test_an_allow_undecided_that_is_not_needed_is_unused(report, write):
    write("ferry.book", f'{FERRY}allow undecided "Once it was"\n')
    assert (codes(report()), codes(report("--quick"))) == (["unused-allow"], [])


@pytest.mark.parametrize("work", [4**power for power in range(5, 11)])
def test_no_budget_makes_a_false_alarm(report, monkeypatch, work):
    monkeypatch.setattr(budget, "WORK", work)
    found = report(status=3 if api.check("ferry.book").undecided else 0)
    assert (codes(found), found["never_read"], found["proof"] == "partial") == ([], [], bool(found["undecided"]))


class TestAPartialProof:
    @pytest.fixture(autouse=True)
    def small_budget(self, monkeypatch):
        monkeypatch.setattr(budget, "WORK", 3000)

    def test_is_never_called_clean(self, bookc, report):
        shown, first = bookc("check", status=3).stdout, report(status=3)["undecided"][0]
        assert f"ferry.book:{first['line']}: {first['message']}" in shown
        assert "The proof is partial" in shown and "no problems" not in shown

    def test_is_told_in_every_format(self, bookc, report):
        questions = [(each["line"], each["message"]) for each in report(status=3)["undecided"]]
        (run,) = json.loads(bookc("check", "--format", "sarif", status=3).stdout)["runs"]
        summary, *lines = bookc("check", "--format", "github", status=3).stdout.splitlines()
        annotations = [line for line in lines if line.startswith("::error")]
        assert questions and "The proof is partial" in summary
        for (line, question), result, annotation in zip(questions, run["results"], annotations, strict=True):
            assert (result["ruleId"], result["level"]) == ("undecided", "error")
            assert question in result["message"]["text"]
            assert question in annotation and f"line={line}," in annotation and "title=undecided" in annotation

    @pytest.mark.parametrize("command", ["check --strict", "export web --strict", "why 3.1"])
    def test_has_a_status_of_its_own(self, bookc, monkeypatch, command):
        monkeypatch.setattr(budget, "WORK", 1)
        assert "ran out of budget" in bookc(*command.split(), status=3).output

    def test_gives_way_to_an_error_in_any_book(self, bookc, write):
        write("other.book", with_header("page hall\n  entry start: goto gone"))
        assert "The proof is partial" in bookc("check", status=1).stdout

    def test_can_be_accepted(self, bookc, report, write):
        write("ferry.book", f'{FERRY}allow undecided "A large hub"\n')
        found, shown = report("--strict"), bookc("check", "--strict").stdout
        assert found["proof"] == "partial" and {each["accepted"] for each in found["undecided"]} == {True}
        assert "open, which the book allows" in shown and "no problems" not in shown
        assert "::" not in bookc("check", "--format", "github").stdout
        assert codes(report("--strict", "--effort", "1000")) == []

    def test_is_accepted_only_in_the_block_that_allows_it(self, report, write):
        start = "  entry start\n"
        write("ferry.book", FERRY.replace(start, f'{start}    allow undecided "Known"\n'))
        found = report(status=3)["undecided"]
        assert {each["accepted"] for each in found} == {True, False}

    def test_is_completed_by_effort(self, report):
        assert (report(status=3)["proof"], report("--strict", "--effort", "1000")["proof"]) == ("partial", "complete")

    def test_advises_more_effort_than_was_given(self, bookc, monkeypatch):
        monkeypatch.setattr(budget, "WORK", 1)
        assert "Try --effort 16," in bookc("check", "--effort", "4", status=3).stdout

    @pytest.mark.parametrize("work", [3_000, 20_000])
    @pytest.mark.parametrize("name", ["comazone", "mission"])
    def test_of_a_board_book_is_in_the_writers_words(self, monkeypatch, name, work):
        monkeypatch.setattr(budget, "WORK", work)
        questions = api.check(ROOT / "tests" / "formats" / f"{name}.book").undecided
        assert questions and [text for _, text in questions if "@" in text] == []

    def test_keeps_the_quick_verdicts(self, report, write, monkeypatch):
        monkeypatch.setattr(budget, "WORK", 1)
        found = report(write("a.book", with_header(CODES["dead-end"].example)), status=1)
        assert (found["proof"], codes(found)) == ("partial", ["dead-end"])


@pytest.mark.parametrize(("seconds", "shown"), [(0, True), (10**9, False)])
def test_a_long_proof_shows_progress_on_standard_error(bookc, monkeypatch, seconds, shown):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LOG_LINES", seconds)
    monkeypatch.setattr(budget, "_REPORT_EVERY", 100)
    result = bookc("check", "--format", "json")
    assert (result.stderr.startswith("Proving: "), json.loads(result.stdout)["proof"]) == (shown, "complete")

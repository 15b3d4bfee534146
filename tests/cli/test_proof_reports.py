"""How `bookc check` reports a proof that is skipped, partial or complete."""

import json

import pytest

from bookc import schemas
from bookc.cli import progress
from bookc.compiler.catalog import CODES
from bookc.compiler.proof import budget
from tests.support import FERRY, with_header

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
    assert codes(report()) == []


@pytest.mark.parametrize("work", [4**power for power in range(5, 11)])
def test_no_budget_makes_a_false_alarm(report, monkeypatch, work):
    monkeypatch.setattr(budget, "WORK", work)
    found = report()
    assert (codes(found), found["never_read"], found["proof"] == "partial") == ([], [], bool(found["undecided"]))


class TestAPartialProof:
    @pytest.fixture(autouse=True)
    def small_budget(self, monkeypatch):
        monkeypatch.setattr(budget, "WORK", 3000)

    def test_is_never_called_clean(self, bookc, report):
        shown, first = bookc("check").stdout, report()["undecided"][0]
        assert f"ferry.book:{first['line']}: {first['message']}" in shown
        assert "The proof is partial" in shown and "no problems" not in shown

    def test_is_told_in_every_format(self, bookc, report):
        questions = [question["message"] for question in report()["undecided"]]
        (run,) = json.loads(bookc("check", "--format", "sarif").stdout)["runs"]
        notes = [note["message"]["text"] for note in run["invocations"][0]["toolExecutionNotifications"]]
        *annotations, summary = bookc("check", "--format", "github").stdout.splitlines()
        assert questions and notes == [f"Undecided: {question}" for question in questions]
        assert [line.partition("title=undecided::")[2] for line in annotations] == questions
        assert "The proof is partial" in summary

    @pytest.mark.parametrize("format", ["text", "json", "sarif", "github"])
    def test_fails_under_strict(self, bookc, format):
        assert bookc("check", "--strict", "--format", format, status=1).stdout

    def test_is_completed_by_effort(self, report):
        assert (report()["proof"], report("--strict", "--effort", "1000")["proof"]) == ("partial", "complete")

    def test_advises_more_effort_than_was_given(self, bookc, monkeypatch):
        monkeypatch.setattr(budget, "WORK", 1)
        assert "Try --effort 16," in bookc("check", "--effort", "4").stdout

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

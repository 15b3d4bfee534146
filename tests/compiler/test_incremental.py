"""A check that keeps its work from edit to edit gives just the diagnostics and the book of a cold check.

Set BOOKC_EDIT_SEEDS to try more sessions.
"""

import cProfile
import os
from pathlib import Path
from random import Random

import pytest

from benchmarks import story
from bookc.compiler.board.dialect import dialect_of, rules_of
from bookc.compiler.incremental import Checker
from bookc.compiler.pipeline import compile_sources
from bookc.dsl.parser import parse
from bookc.dsl.source import from_text
from bookc.project import find_book
from bookc.runtime.persistence import book_json
from tests.compiler.edits import session
from tests.support import FERRY, HEADER, ROOT, source_of

SEEDS = range(int(os.environ.get("BOOKC_EDIT_SEEDS", "1")))
SHORT_PAGES = HEADER.replace("hall", "p0") + "flag lit\ncounter coins 0..9\nentry aside: > {if lit: Lit. | {coins}}\n"
SHORT_PAGES += "".join(
    f"""page p{n}
  flag own
  entry start
    read aside
    set own
    roll d6
      1..3: goto other
      4..6: raise coins
  entry other
    if p{n}.own: set lit
  on action "On" repeat: {f"turn to p{n + 1}" if n < 19 else "end win"}
"""
    for n in range(20)
)


def _starter(rules):
    folder = ROOT / "books" / "starter" / rules
    texts = {path.stem: path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.jinja"))}
    return {name: text.replace("{{ label }}", '"X"') for name, text in texts.items()}


BOOKS = {
    "ferry": {"ferry.book": FERRY},
    "short pages": {"a.book": SHORT_PAGES},
    "tabs": {"a.book": SHORT_PAGES.replace("  ", "\t")},
    "two files": dict(zip(["a.book", "b.book"], SHORT_PAGES.replace("page p9", "\0page p9").split("\0"), strict=True)),
    "comanauts": _starter("comanauts"),
    "aftermath": _starter("aftermath"),
}


def assert_same(checker, texts):
    sources = [from_text(name, text) for name, text in texts.items()]
    cold, warm = compile_sources(sources, effort=0), checker.check(sources)
    assert warm.diagnostics == cold.diagnostics
    assert (warm.book and book_json.dumps(warm.book)) == (cold.book and book_json.dumps(cold.book))
    assert (repr(warm.walkthroughs), warm.never_read) == (repr(cold.walkthroughs), cold.never_read)
    return cold.diagnostics


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("book", BOOKS)
def test_random_edits(book, seed):
    checker, codes = Checker(), set()
    assert assert_same(checker, BOOKS[book]) == ()
    for step, texts in enumerate(session(BOOKS[book], Random(f"{book} {seed}"), steps=30)):
        codes.update(diagnostic.code for diagnostic in assert_same(checker, texts))
        if step % 6 == 0:
            sources = [from_text(name, text) for name, text in texts.items()]
            dialect = (rules := rules_of(sources)) and dialect_of(rules)
            assert checker.syntax(sources) == [parse(source, "top", dialect)[0] for source in sources]
    assert codes


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("flag lit", "item lit", "type-mismatch"),
        ("flag lit", "flag lit\nflag own", "duplicate-name"),
        ("entry aside:", "entry beside:", "unknown-name"),
        ("page p7\n  flag own\n  entry start", "page p7\n  flag own\n  entry begin", "unknown-name"),
        ("page p0\n", "page p3\n  flag own\n  entry start\n  entry other\npage p0\n", "duplicate-name"),
        ("> {if lit: Lit. | {coins}}", "end loss", "unreachable-statement"),
        ("4..6: raise coins\n  entry other\n    if p9", "3..6: raise coins\n  entry other\n    if p9", "type-mismatch"),
        ("  entry other\n    if p9", "entry other\n    if p9", "syntax"),
        ("  start p0\n", "  start p0\n  rules comanauts\n", "too-few-cards"),
    ],
)
def test_an_edit_reaches_the_pages_that_were_kept(old, new, code):
    checker, edited = Checker(), SHORT_PAGES.replace(old, new)
    assert assert_same(checker, {"a.book": SHORT_PAGES}) == ()
    assert code in {diagnostic.code for diagnostic in assert_same(checker, {"a.book": edited})}
    assert_same(checker, {"a.book": "\n\n" + edited})
    assert assert_same(checker, {"a.book": SHORT_PAGES}) == ()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("flag lit", "flag lit\nentry 1: stop\nentry extra: stop"),
        ("page p3\n", "page 2\n  entry 1: stop\npage p3\n"),
        ("page p3\n", "page p3\n  entry first: stop\n"),
    ],
)
def test_what_was_kept_is_numbered_and_placed_anew(old, new):
    checker, book = Checker(), SHORT_PAGES + 'promise never lit\nwalkthrough "w"\n  roll 1\n  expect not lit\n'
    for text in (book, book.replace(old, new), book):
        assert_same(checker, {"a.book": text})
        assert checker.check([from_text("a.book", text)]).book is not None


def test_listing_attributes_reaches_the_tests_that_were_kept():
    checker, book = Checker(), HEADER + "page hall\n  entry start\n    test wits 3\n      pass: stop\n    end win\n"
    before = assert_same(checker, {"a.book": book})
    assert assert_same(checker, {"a.book": book.replace("page", "  attributes might\npage")}) != before


def test_pages_can_be_added_at_one_spot_for_ever():
    checker = Checker()
    for count in range(80):
        added = "".join(f"flag f{n}\n" for n in range(count))
        found = checker.diagnose([source_of(f"{HEADER}{added}page hall\n  entry start: end win\n")])
        assert [diagnostic.at.line for diagnostic in found] == list(range(3, 3 + count))


def _calls(work):
    with cProfile.Profile() as profile:
        work()
    return {stat.code.co_name: stat.callcount for stat in profile.getstats() if not isinstance(stat.code, str)}


@pytest.mark.parametrize("line", ["    > A new line.", "    sett", "flag fresh"])
def test_adding_a_line_parses_and_lowers_only_what_is_near_it(line):
    checker, text = Checker(), story.as_book(story.generate(1, 300))
    cold = _calls(lambda: checker.diagnose([source_of(text)]))
    edited = source_of(text.replace("\n\npage page_3\n", f"\n{line}\n\npage page_3\n"))
    warm = _calls(lambda: checker.diagnose([edited]))
    assert 0 < warm["_add_command"] < cold["_add_command"] / 4
    assert warm.get("_entry", 0) <= 10 < cold["_entry"]


def test_buffers_stand_in_for_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("book").mkdir()
    Path("book/a.book").write_text(HEADER + "page hall\n  entry start: end win\n")
    buffers = {
        tmp_path / "book" / "a.book": HEADER + "page hall\n  entry start: turn to yard\n",
        Path("book/new/attic.book"): "page yard\r\n  entry start: goto nowhere\r\n",
    }
    project, checker = find_book("book", buffers), Checker()
    [problem] = project.diagnose(checker)
    assert (problem.code, problem.at[:2]) == ("unknown-name", ("book/new/attic.book", 2))
    assert project.check().diagnostics == (problem,)
    assert [node.line for node in project.syntax(checker)["book/a.book"].nodes] == [1, 3]
    assert find_book("book").diagnose(checker) == ()

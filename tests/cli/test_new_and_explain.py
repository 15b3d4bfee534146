from pathlib import Path

import pytest

import bookc as api
from bookc.compiler.catalog import CODES
from bookc.runtime import codec
from tests.support import ROOT


@pytest.mark.parametrize(
    ("folder", "title"), [("deep/my-first_book", "My First Book"), ("l’île {{ x }} #1 “a”", "L’île {{ X }} #1 “a”")]
)
def test_a_new_book_checks_clean_and_passes_its_tests(bookc, folder, title):
    bookc("new", folder)
    assert "no problems" in bookc("check", "--strict", folder).stdout
    assert "1 passed, 0 failed" in bookc("test", folder).stdout
    assert api.compile(folder).title == title
    assert "${{ vars.BOOKC_SOURCE }}" in Path(folder, ".github/workflows/check.yml").read_text(encoding="utf-8")


@pytest.mark.parametrize("existing", ["mine/README.md", "mine/other.book", "mine/OTHER.BOOK", "mine", "mine/.github"])
def test_new_writes_nothing_where_something_is_in_the_way(bookc, write, existing):
    write(existing, "mine")
    before = sorted(Path().rglob("*"))
    assert Path(existing).name in bookc("new", "mine", status=2).stderr
    assert (Path(existing).read_text(), sorted(Path().rglob("*"))) == ("mine", before)


@pytest.mark.parametrize(("rules", "shipped"), [("story", "ferry.book"), ("aftermath", "aftermath")])
def test_an_example_is_the_shipped_book_and_overwrites_nothing(bookc, rules, shipped):
    bookc("new", "mine", "--example", "--rules", rules)
    assert codec.dumps(api.compile("mine")) == codec.dumps(api.compile(ROOT / "books" / shipped))
    assert "already exists" in bookc("new", "mine", "--example", "--rules", "comanauts", status=2).stderr


def test_the_current_folder_is_called_by_its_name(bookc, monkeypatch):
    bookc("new", "mine")
    monkeypatch.chdir("mine")
    assert bookc("check").stdout.startswith("mine: no problems")


def test_explain_covers_every_code(bookc):
    listing = bookc("explain").stdout.split()
    for name, code in CODES.items():
        assert name in listing
        assert " ".join(code.fix.split()) in " ".join(bookc("explain", name.upper()).stdout.split())


def test_explain_suggests_a_near_code(bookc):
    assert "did you mean `soft-lock`?" in bookc("explain", "softlock", status=2).stderr

import json
import re
from pathlib import Path

import pytest

import bookc as api
from bookc.compiler.catalog import CODES
from bookc.runtime.persistence import book_json
from tests.support import ROOT


@pytest.mark.parametrize(
    ("folder", "title"), [("deep/my-first_book", "My First Book"), ("l’île {{ x }} #1 “a”", "L’île {{ X }} #1 “a”")]
)
def test_a_new_book_checks_clean_and_passes_its_tests(bookc, folder, title):
    bookc("new", folder)
    assert "no problems" in bookc("check", "--strict", folder).stdout
    assert "1 passed, 0 failed" in bookc("test", folder).stdout
    assert api.compile(folder).title == title


COMMIT = "0123456789abcdef" * 2 + "01234567"


def from_git(url, **more):
    return json.dumps({"url": url, "vcs_info": {"vcs": "git", "commit_id": COMMIT}, **more})


@pytest.mark.parametrize(
    ("record", "address"),
    [
        (from_git("https://example.org/a/bookc.git"), "git+https://example.org/a/bookc.git@{}"),
        (from_git("https://me:hush@example.org:8443/a?token=hush"), "git+https://example.org:8443/a@{}"),
        (from_git("https://${hush}@example.org/a", subdirectory="b"), "git+https://example.org/a@{}#subdirectory=b"),
        (from_git("ssh://git@example.org:2222/a/bookc.git"), "git+https://example.org/a/bookc.git@{}"),
        (from_git("ssh://hush@example.org/home/hush/bookc"), ""),
        (from_git("ssh://git@hush/a/bookc"), ""),
        (from_git("file:///home/hush/bookc"), ""),
        (from_git("http://127.0.0.1:8000/hush"), ""),
        (from_git("http://hush.local/bookc"), ""),
        (from_git("https://example.org/'}}${{hush"), ""),
        (json.dumps({"url": "file:///home/hush/bookc", "dir_info": {}}), ""),
        (json.dumps({"url": "https://example.org/hush/bookc.whl", "archive_info": {}}), ""),
        ("[hush", ""),
        (None, ""),
    ],
)
def test_the_workflow_installs_the_same_commit_and_gives_nothing_away(bookc, write, monkeypatch, record, address):
    write("site/bookc-1.dist-info/METADATA", "Name: bookc\nVersion: 1\n")
    if record:
        write("site/bookc-1.dist-info/direct_url.json", record)
    monkeypatch.syspath_prepend(Path("site").resolve())
    said = bookc("new", "mine").stdout
    workflow, readme = (Path("mine", name).read_text("utf-8") for name in (".github/workflows/check.yml", "README.md"))
    assert f"BOOKC_SOURCE: ${{{{ vars.BOOKC_SOURCE || '{address.format(COMMIT)}' }}}}\n" in workflow
    assert ("Before you push" in said, "before you push" in readme) == (not address, not address)
    assert "hush" not in said + workflow + readme


@pytest.mark.parametrize("rules", ["story", "comanauts", "aftermath"])
def test_the_workflows_own_commands_pass_in_a_new_folder(bookc, monkeypatch, rules):
    bookc("new", "mine", "--rules", rules)
    monkeypatch.chdir("mine")
    commands = re.findall(r"run: bookc (.*)", Path(".github/workflows/check.yml").read_text("utf-8"))
    assert [bookc(*command.split()).exit_code for command in commands] == [0, 0]


@pytest.mark.parametrize("existing", ["mine/README.md", "mine/other.book", "mine/OTHER.BOOK", "mine", "mine/.github"])
def test_new_writes_nothing_where_something_is_in_the_way(bookc, write, existing):
    write(existing, "mine")
    before = sorted(Path().rglob("*"))
    assert Path(existing).name in bookc("new", "mine", status=2).stderr
    assert (Path(existing).read_text(), sorted(Path().rglob("*"))) == ("mine", before)


@pytest.mark.parametrize(("rules", "shipped"), [("story", "ferry.book"), ("aftermath", "aftermath")])
def test_an_example_is_the_shipped_book_and_overwrites_nothing(bookc, rules, shipped):
    bookc("new", "mine", "--example", "--rules", rules)
    assert book_json.dumps(api.compile("mine")) == book_json.dumps(api.compile(ROOT / "books" / shipped))
    assert "already exists" in bookc("new", "mine", "--example", "--rules", "comanauts", status=2).stderr


@pytest.mark.parametrize("rules", ["comanauts", "aftermath"])
def test_an_example_comes_with_its_pictures(bookc, rules):
    bookc("new", "mine", "--example", "--rules", rules)
    copied, shipped = (
        {path.name: path.read_bytes() for path in folder.glob("art/*")}
        for folder in (Path("mine"), ROOT / "books" / rules)
    )
    assert copied == shipped != {}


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

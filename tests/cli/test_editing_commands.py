"""`bookc fmt`, `bookc check --watch`, shell completion and the pre-commit hooks."""

import codecs
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from bookc.cli import formatting
from tests.cli.conftest import bookc, desk, write  # noqa: F401
from tests.lsp.rename.test_renaming import TWO_SHEDS
from tests.support import FERRY, ROOT

# ruff: noqa: F811 (the fixtures above)

MESSY = FERRY.replace("raise tide", "raise   tide")


def test_fmt_rewrites_only_what_needs_it(bookc, write):
    write("messy.book", MESSY)
    untouched = Path("ferry.book").stat()
    assert (
        bookc("fmt", "--check", status=1).stdout
        == "Would format messy.book\n1 file to format and 1 file already canonical.\n"
    )
    assert "-  raise   tide\n+  raise tide\n" in bookc("fmt", "--diff", status=1).stdout
    assert Path("messy.book").read_text(encoding="utf-8") == MESSY
    assert (
        bookc("fmt", ".", "messy.book").stdout
        == "Formatted messy.book\n1 file formatted and 1 file already canonical.\n"
    )
    assert Path("messy.book").read_text(encoding="utf-8") == FERRY
    assert Path("ferry.book").stat().st_mtime_ns == untouched.st_mtime_ns
    bookc("fmt", "--check")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (b"", "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
        (b"", "cp1252"),
    ],
)
def test_fmt_saves_a_file_as_it_was_saved(bookc, write, mark, encoding, line_end):
    text = "# Café “Rose”\nflag a\n".replace("\n", line_end)
    write("a.book", mark + text.replace("flag", "flag ").encode(encoding))
    bookc("fmt", "a.book")
    assert Path("a.book").read_bytes() == mark + text.encode(encoding)


def test_fmt_settles_mixed_line_ends_on_the_commonest(bookc, write):
    bookc("fmt", write("a.book", "flag a\r\nflag b\nflag c\r\n"))
    assert Path("a.book").read_bytes() == b"flag a\r\nflag b\r\nflag c\r\n"


@pytest.mark.parametrize(
    ("content", "reason"),
    [(MESSY.replace("set hinted", "set"), "bad.book:"), (b"%PDF-1.4", "is a PDF")],
    ids=["syntax", "pdf"],
)
def test_fmt_leaves_what_it_cannot_read_and_goes_on(bookc, write, content, reason):
    before = Path(write("bad.book", content)).read_bytes()
    errors = bookc("fmt", "bad.book", write("messy.book", MESSY), status=1).stderr
    assert reason in errors
    assert "bad.book is left alone." in errors
    assert (Path("bad.book").read_bytes(), Path("messy.book").read_text(encoding="utf-8")) == (before, FERRY)


def test_fmt_reads_one_file_of_a_folder_by_its_books_rules(bookc, write):
    header = write("sheds/book.book", TWO_SHEDS)
    for path in (
        write("sheds/cards/deep/rat.book", "enemy  rat\n"),
        write("packs/a/rat.book", 'pack a\n for "Sheds"\nenemy  rat\n'),
    ):
        for named in (path, str(Path(path).parent)):
            bookc("fmt", "--check", named, status=1)
        bookc("fmt", path)
        assert Path(path).read_text(encoding="utf-8").endswith("enemy rat\n")
    assert Path(header).read_text(encoding="utf-8") == TWO_SHEDS


def test_fmt_writes_nothing_that_would_compile_otherwise(bookc, monkeypatch):
    monkeypatch.setattr(formatting, "formatted", lambda name, text, dialect: text.replace("starts 2", "starts 3"))
    assert "would change the compiled book" in bookc("fmt", status=1).stderr
    assert Path("ferry.book").read_text(encoding="utf-8") == FERRY


def test_fmt_keeps_a_save_made_while_it_works(bookc, write, monkeypatch):
    monkeypatch.setattr(formatting, "_placeless", lambda project: write("ferry.book", "# Newer\n"))
    assert "was saved while" in bookc("fmt", write("ferry.book", MESSY), status=2).stderr
    assert Path("ferry.book").read_text(encoding="utf-8") == "# Newer\n"


@pytest.mark.parametrize("command", [["fmt"], ["check", "--watch"]])
def test_a_missing_path_is_named(bookc, command):
    assert "can't read nowhere: no such file" in bookc(*command, "nowhere", status=2).stderr


@pytest.mark.parametrize("rules", ["story", "comanauts", "aftermath"])
def test_a_new_book_is_canonical(bookc, rules):
    bookc("new", "mine", "--rules", rules)
    assert "already canonical" in bookc("fmt", "--check", "mine").stdout


@pytest.mark.parametrize("watched", ["ferry.book", "."])
def test_watch_checks_again_at_each_save_and_outlives_a_missing_file(write, watched):
    command = [sys.executable, "-m", "bookc", "check", "--quick", "--watch", watched]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        preexec_fn=lambda: (signal.signal(signal.SIGINT, signal.SIG_DFL), signal.alarm(120)),
    ) as process:

        def says(words):
            return any(words in line for line in process.stdout)

        try:
            assert says("nothing found") and says("Waiting for a change")
            for slip in ("goto conter", "goto kounter"):
                Path(write("draft.tmp", FERRY.replace("goto counter", slip))).replace("ferry.book")
                assert says(f"has no entry `{slip.split()[1]}`")
            write(os.fsdecode(b"caf\xe9.txt"), "Its name isn't UTF-8.")
            Path("ferry.book").unlink()
            assert says("error: ")
            write("ferry.book", FERRY)
            assert says("nothing found") and says("Waiting for a change")
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stdout.read()
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("bookc f", "fmt"), ("bookc check --w", "--with --watch"), ("bookc new --rules a", "aftermath")],
)
def test_the_shell_completes(typed, offered):
    asking = {"_BOOKC_COMPLETE": "complete_bash", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    run = subprocess.run([sys.executable, "-m", "bookc"], env=os.environ | asking, capture_output=True, text=True)
    assert run.stdout.split() == offered.split()


def test_each_pre_commit_hook_passes_a_folder_book_of_which_one_file_changed(bookc, write):
    write("inn/book.book", 'book "Inn"\n  start hall\n')
    changed = write("inn/rooms/hall.book", "page hall\n  entry start: end win\n")
    hooks = re.split(r"^- ", (ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]
    assert len(hooks) == 3
    for hook in hooks:
        assert "stages: [pre-commit, pre-merge-commit, pre-push, manual]" in hook
        _, *arguments = shlex.split(re.search(r"entry: (.*)", hook)[1])
        bookc(*arguments, *[changed] * ("pass_filenames: false" not in hook))


def test_a_header_outside_the_repository_claims_none_of_its_files(bookc, write):
    write("outer/book.book", TWO_SHEDS)
    card = write("outer/mine/rat.book", "enemy rat\n")
    bookc("fmt", card)
    write("outer/mine/.git/HEAD", "")
    assert "is left alone" in bookc("fmt", card, status=1).stderr

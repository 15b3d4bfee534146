"""The compiler's record of names: kept through edits, and made of whatever can be read."""

from random import Random

import pytest
from lsprotocol import types

from bookc.compiler.lowering import symbols
from bookc.lsp.open_books import OpenBooks
from tests.lsp.rename.test_renaming import TWO_SHEDS
from tests.lsp.shipped import opened, utf16
from tests.support import FERRY, check


def meanings(names):
    return [
        (name.line, name.span, name.text, [each[1:3] for each in names.meanings(name)]) for name in names.all_mentions()
    ]


def line_declaring(book, path, marked):
    above = book.documents[path].text.partition(marked.replace("|", ""))[0] + marked.partition("|")[0]
    name = book.names.at(path, above.count("\n") + 1, len(above.rpartition("\n")[2]) + 1)
    declared = book.names.declaration(name)
    return book.documents[declared.path].line(declared.line).strip()


@pytest.mark.parametrize("text", [FERRY, TWO_SHEDS], ids=["story", "board"])
def test_after_each_edit_the_names_are_those_of_a_fresh_start(tmp_path, text):
    (tmp_path / ".git").mkdir()
    random, path, open_books = Random(1), tmp_path / "a.book", OpenBooks([], utf16)
    open_books.open(path.as_uri(), text, 1)
    lines, earlier = text.split("\n"), open_books.book_of(path).names
    for version in range(2, 30):
        edited, here, there = list(lines), random.randrange(3, len(lines)), random.randrange(3, len(lines))
        edited[here : here + 1] = random.choice(
            [[], [lines[here], lines[there]], [f"{lines[here]}x"], ["", lines[here]]]
        )
        open_books.change(path.as_uri(), [types.TextDocumentContentChangeWholeDocument("\n".join(edited))], version)
        book = open_books.book_of(path)
        book.family[0].diagnose(open_books.checkers[path])
        assert meanings(book.names) == meanings(opened(path, "\n".join(edited)).names) != []
    assert meanings(earlier) == meanings(opened(path, text).names)


def test_a_plain_check_records_nothing(monkeypatch):
    monkeypatch.setattr(symbols, "Mention", None)
    assert check(FERRY).book and check(TWO_SHEDS).book


def test_names_are_found_in_a_file_with_too_many_mistakes_to_check(tmp_path):
    book = opened(path := tmp_path / "a.book", FERRY + "flag ?\n" * 150)
    assert line_declaring(book, path, "set |hinted") == "flag hinted lasts visit"


def test_names_are_found_in_a_pack_without_its_book(tmp_path):
    pack = 'pack p\n  for "Lost"\ndiscovery twine\n  flag cut\n  on nest: set cut\n'
    pack += "extend page yard\n  on nest: gain twine\n"
    (tmp_path / ".git").mkdir()
    book = opened(path := tmp_path / "a.book", pack)
    assert line_declaring(book, path, "gain |twine") == "discovery twine"
    assert line_declaring(book, path, "set |cut") == "flag cut"


def test_a_picked_name_is_that_of_the_nearest_pick_around_it(tmp_path):
    inner = "      pick walker from enemies\n        remove walker\n      move walker to shed\n"
    book = opened(path := tmp_path / "a.book", TWO_SHEDS.replace("walkthrough", f"{inner}walkthrough"))
    assert line_declaring(book, path, "remove |walker") == "pick walker from enemies"
    assert line_declaring(book, path, "move |walker to") == "each walker in characters"

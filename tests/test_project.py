"""Which files make a book."""

import pytest

from bookc.compiler.fragments import title_in
from bookc.files import FileError
from bookc.project import find_book, find_books
from tests.support import HEADER, source_of

PAGE = "page hall\n  entry start: end win\n"
WHOLE = HEADER + PAGE


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    ("files", "books"),
    [
        ({"a.book": WHOLE, "b.book": WHOLE}, [["a.book"], ["b.book"]]),
        ({"z.book": HEADER, "act one/é.BOOK": PAGE}, [["act one/é.BOOK", "z.book"]]),
        ({"front/a.book": HEADER, "pages/b.book": PAGE}, [["front/a.book", "pages/b.book"]]),
        ({"a.book": HEADER, "b.book": PAGE, "sequel/c.book": WHOLE}, [["a.book", "b.book"], ["sequel/c.book"]]),
        ({"x/a.book": HEADER, "x/b.book": PAGE, "y/a.book": WHOLE}, [["x/a.book", "x/b.book"], ["y/a.book"]]),
        ({"a.book": WHOLE, "._a.book": "?", "~$a.book": "?", ".git/b.book": "?", "notes.txt": "?"}, [["a.book"]]),
        ({"a.book": HEADER.upper(), "b.book": PAGE + '# book "Y"\n'}, [["a.book", "b.book"]]),
        (
            {"a.book": HEADER.replace("book", "ｂｏｏｋ"), "b.book": PAGE, "c/d.book": WHOLE},
            [["a.book", "b.book"], ["c/d.book"]],
        ),
    ],
)
def test_discovery(tmp_path, files, books):
    write(tmp_path, files)
    projects = find_books(tmp_path)
    assert [sorted(file.path.relative_to(tmp_path).as_posix() for file in p.files) for p in projects] == books
    assert [project.check().diagnostics for project in projects] == [()] * len(books)


def test_prose_that_lost_its_mark_is_no_header(tmp_path):
    write(tmp_path, {"a.book": HEADER, "b.book": PAGE + "Book after book lines the walls.\n"})
    (error,) = find_book(tmp_path).check().errors
    assert (error.at.file, error.at.line) == ((tmp_path / "b.book").as_posix(), 3)


def test_a_broken_header_still_makes_a_book(tmp_path):
    write(tmp_path, {"a.book": WHOLE.replace('"X"', "The Ferry"), "b.book": WHOLE})
    assert [len(project.check().errors) for project in find_books(tmp_path)] == [1, 0]


def test_a_file_between_two_books_is_not_dropped(tmp_path):
    write(tmp_path, {"a.book": WHOLE, "b.book": WHOLE, "c.book": PAGE})
    messages = [error.message for project in find_books(tmp_path) for error in project.check().errors]
    assert messages == ["there is no `book` header"]


def test_a_duplicate_across_files_names_both(tmp_path):
    write(tmp_path, {"a.book": WHOLE, "b.book": PAGE})
    (error,) = find_book(tmp_path).check().errors
    assert (error.code, error.at.file[-6:], error.related[0].at.file[-6:]) == ("duplicate-name", "b.book", "a.book")


def test_a_linked_folder_is_not_followed_in_circles(tmp_path):
    write(tmp_path, {"a.book": WHOLE})
    (tmp_path / "again").symlink_to(tmp_path)
    assert len(find_books(tmp_path)) == 1


@pytest.mark.parametrize(
    ("files", "name", "message"),
    [({}, ".", "no .book files"), ({}, "gone", "can't read"), ({"a.book": WHOLE, "b.book": WHOLE}, ".", "several")],
)
def test_no_single_book(tmp_path, files, name, message):
    write(tmp_path, files)
    with pytest.raises(FileError, match=message):
        find_book(tmp_path / name)


def test_a_title_is_read_from_the_header_alone():
    mistakes = "page p\n  entry start\n" + "    sett x\n    stop\n" * 200
    assert title_in(source_of(f'{mistakes}book "Tides"\n  start p\n{mistakes}')) == "Tides"
    assert title_in(source_of(f'# A pack\npack rookery\n  for "Tides"\n{mistakes}')) == "Tides"

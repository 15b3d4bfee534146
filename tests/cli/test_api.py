import pytest

import bookc as api
from tests.support import in_entry


def test_a_built_book_plays_like_its_source(bookc):
    bookc("build")
    built, source = (api.Game(book, seed=1) for book in (api.load("book.json"), api.compile("ferry.book")))
    assert built.answer("go to the chandlery") == source.answer("Go to the chandlery")
    assert built.save() == source.save()


def test_check_reports_what_compile_raises(write):
    path = write("a.book", in_entry("goto gone"))
    assert [error.code for error in api.check(path).errors] == ["unknown-name"]
    with pytest.raises(api.BookcError, match=r"a\.book:5:10: unknown-name"):
        api.compile(path)


@pytest.mark.parametrize("function", [api.check, api.compile, api.load])
@pytest.mark.parametrize("path", ["gone", "x" * 5000, "a\0b"], ids=["missing", "long", "nul"])
def test_a_bad_path_is_a_bookc_error(function, path):
    with pytest.raises(api.BookcError, match="can't read"):
        function(path)


def test_load_refuses_a_source():
    with pytest.raises(api.FormatError, match=r"ferry\.book: this isn't a compiled book"):
        api.load("ferry.book")

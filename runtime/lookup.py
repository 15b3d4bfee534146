"""Finds a book's entries, variables and values by names that a person typed."""

from collections.abc import Iterable
from difflib import get_close_matches

from bookc.runtime import model as m
from bookc.runtime.errors import BookcError
from bookc.runtime.state import Held
from bookc.runtime.text import fold

_YES_OR_NO = dict.fromkeys(("yes", "true", "set", "on", "1"), True) | dict.fromkeys(
    ("no", "false", "clear", "off", "0"), False
)


def by_fold(names: Iterable[str]) -> dict[str, str]:
    return {fold(name): name for name in names}


def suggestion(name: str, candidates: Iterable[str]) -> str:
    spellings = by_fold(candidates)
    close = get_close_matches(fold(name), spellings, n=1)
    return f"; did you mean `{spellings[close[0]]}`?" if close else ""


def find_entry(book: m.Book, name: str) -> m.Entry:
    """By `page.entry`, `100-23`, a shared entry's name, or a page's name for its `start`."""
    ids, wanted = by_fold(book.entry_by_id), fold(name).replace("-", ".")
    found = ids.get(wanted) or ids.get(f"{wanted}.start")
    if found is None:
        raise BookcError(f"this book has no entry `{name}`{suggestion(name, book.entry_by_id)}")
    return book.entry_by_id[found]


def find_variable(book: m.Book, name: str) -> m.Variable:
    """By its id, or by its bare name if only one page declares that."""
    wanted = fold(name)
    found = [variable for variable in book.variables if wanted in (fold(variable.id), fold(variable.id).split(".")[-1])]
    if len(found) > 1:
        raise BookcError(f"several pages declare `{name}`; write it as `{found[0].id}`")
    if not found:
        raise BookcError(f"this book declares no `{name}`{suggestion(name, book.variable_by_id)}")
    return found[0]


def read_value(variable: m.Variable, given: Held) -> Held:
    text = fold(str(given))
    if isinstance(variable, m.Counter):
        if text.removeprefix("-").isdecimal() and len(text) < 20 and variable.low <= int(text) <= variable.high:
            return int(text)
        allowed = f"a number from {variable.low} to {variable.high}"
    elif isinstance(variable, m.State):
        if value := by_fold(variable.values).get(text):
            return value
        allowed = "one of " + ", ".join(variable.values)
    elif text in _YES_OR_NO:
        return _YES_OR_NO[text]
    else:
        allowed = "yes or no"
    raise BookcError(f"`{variable.id}` can't be `{given}`: it is {allowed}")

"""Finds a book's entries, variables and values by names that a person typed."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from bookc.runtime.errors import BookcError
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Held
from bookc.runtime.text import bare, fold

_YES_OR_NO = dict.fromkeys(("yes", "true", "set", "on", "1"), True) | dict.fromkeys(
    ("no", "false", "clear", "off", "0"), False
)
_OPEN_BUILTINS = ("players", "insight", "comazone", "mission", "allowance", "clue", "situation")


def is_open(book: m.Book, id: str) -> bool:
    """Whether players may see a variable. What the table keeps is no secret, but the story's copy is never right."""
    if book.board is None:
        return id not in book.secrets
    if id in book.secrets or id in book.board.table_keeps:
        return False
    return not book.variable_by_id[id].at.made or id.removeprefix("@") in _OPEN_BUILTINS


def builtin(book: m.Book, name: str) -> str | None:
    """The id of a board game's own variable, which gives up its name if the book uses that."""
    found = (book.variable_by_id.get(id) for id in (name, f"@{name}"))
    return next((variable.id for variable in found if variable and variable.at.made), None)


def changed_by(book: m.Book, change: m.Phrase) -> str:
    """The variable of a `change`. That gives a page's or a card's id, or else a bare name that a pack may share."""
    kept = book.board.table_keeps if book.board else ()
    named = [id for id in kept if change.name("variable") == (id if "/" in id or "." in id else bare(id))]

    def nearness(id: str) -> tuple[bool, bool]:
        return _unit(book.variable_by_id[id].at) == _unit(change.at), ":" not in id

    return max(named, key=nearness, default=change.name("variable"))


def _unit(at: m.Place) -> str:
    return at.file.partition("/")[0] if at.file.startswith("pack ") else ""


def without_pack(id: str) -> str:
    return re.sub(r"[^./]*:", "", id)


def by_fold(names: Iterable[str]) -> dict[str, str]:
    return {fold(name): name for name in names}


def suggestion(name: str, candidates: Iterable[str]) -> str:
    spellings = by_fold(candidates)
    close = get_close_matches(fold(name), spellings, n=1)
    return f"; did you mean `{spellings[close[0]]}`?" if close else ""


def find_entry(book: m.Book, name: str) -> m.Entry:
    """By `page.entry`, `100-23`, a shared entry's name, or a page's name for its `start`."""
    ids, wanted = by_fold(book.entry_by_id), fold(name).replace("-", ".")
    ids = {without_pack(key): id for key, id in ids.items()} | ids
    found = ids.get(wanted) or ids.get(f"{wanted}.start")
    if found is None:
        written = (entry.id for entry in book.written_entries)
        raise BookcError(f"this book has no entry `{name}`{suggestion(name, written)}")
    return book.entry_by_id[found]


def find_variable(book: m.Book, name: str) -> m.Variable:
    """By its id, or by its bare name if only one page declares that."""
    wanted = fold(name)
    found = [variable for variable in book.variables if wanted in (fold(variable.id), fold(bare(variable.id)))]
    if len(found) > 1:
        raise BookcError(f"several pages declare `{name}`; write it as `{found[0].id}`")
    if not found:
        written = (variable.id for variable in book.variables if not variable.at.made)
        raise BookcError(f"this book declares no `{name}`{suggestion(name, written)}")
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

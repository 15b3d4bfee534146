"""Names as `renamed` lines write them, and what the compiler says that they lead to."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, get_args, get_type_hints

from bookc.dsl import syntax as s
from bookc.lsp.names.index import Name, Names
from bookc.runtime.text import fold

_KINDS = get_args(get_type_hints(s.Renamed)["kind"])


class FullName(NamedTuple):
    """After the names of its owners."""

    path: Path
    """A file of the book or pack that it belongs to."""
    kind: str
    words: tuple[str, ...]

    def __str__(self) -> str:
        return ".".join(self.words)


def full_name(declared: Name) -> FullName | None:
    """None for a kind of name that a `renamed` line can't be about."""
    symbol = declared.symbol
    return FullName(declared.path, symbol.kind, symbol.path) if symbol.kind in _KINDS else None


def today(names: Names, name: FullName) -> Name | None:
    """The declaration that has this name, or had it."""
    symbol = names.resolution.former_names.today(names.scope(name.path).home.prefix, name.kind, name.words)
    return names.declared(names.files[name.path].unit, symbol)


def given_up_at(names: Names, name: FullName) -> tuple[Path, int] | None:
    """The line that gives this as the old name."""
    at = names.resolution.former_names.given_up_at(names.scope(name.path).home.prefix, name.kind, name.words)
    return names.place(at) if at else None


def after(names: Names, begun: FullName) -> Iterator[Name]:
    """What can be written next in a new name that begins with these words."""
    unit, keys = names.files[begun.path].unit, tuple(map(fold, begun.words))
    for declared in names.anywhere(unit, begun.kind) if begun.kind in _KINDS else ():
        words = declared.symbol.path
        if declared.unit != unit or tuple(map(fold, words[:-1]))[: len(keys)] != keys:
            continue
        if len(words) == len(keys) + 1:
            yield declared
            continue
        is_a_state = begun.kind == "value" and len(words) == len(keys) + 2
        owner = FullName(begun.path, "variable" if is_a_state else declared.symbol.owner_kind, words[: len(keys) + 1])
        # A pack may add to a page of the book's.
        if found := today(names, owner) or today(names, owner._replace(path=next(iter(names.files)))):
            yield found

"""The names of each kind that a scope can see, nearest first."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from bookc.compiler.board.typecheck.mentions import NAME_SLOTS, symbol_in_slot
from bookc.compiler.lowering.mentions import Symbol
from bookc.compiler.lowering.symbols import Namespace, Scope
from bookc.dsl import syntax as s
from bookc.runtime.model import book as m
from bookc.runtime.text import bare, fold


class Visible(NamedTuple):
    text: str
    symbol: Symbol


class _Unresolved(Exception):
    def __init__(self, near: Iterable[str]) -> None:
        self.near = list(near)


class _Probe(Scope):
    """Asks the compiler about a name that isn't in the book, and so reports nothing."""

    def unknown(self, line: int, word: s.Word, message: str, near: Iterable[str] = (), help: str = "") -> None:
        raise _Unresolved(near)

    def mismatch(self, line: int, span: s.Span, message: str, help: str = "", about: m.Variable | None = None) -> None:
        raise _Unresolved(())


def visible(scope: Scope, kind: str) -> Iterator[Visible]:
    """`kind` is a variable's, `page`, `entry`, `own_entry` (for `goto`), or that of a blank in the vocabulary."""
    symbols, homes = scope.symbols, (scope.home, scope.symbols.top)
    if kind in ("flag", "counter", "state", "held"):
        fitting = (variable for variable in variables_in(scope) if variable.op == ("item" if kind == "held" else kind))
        yield from (Visible(bare(variable.id), scope.symbol_of(variable)) for variable in fitting)
    elif kind in ("entry", "own_entry"):
        for home in homes[:1] if kind == "own_entry" and scope.home.page else homes:
            yield from entries_of(home)
    elif kind == "page":
        pages = (home.page for home in symbols.pages.values() if home.page)
        yield from (Visible(bare(page.id), page.symbol("page")) for page in pages)
    elif symbols.phrases and (kind in NAME_SLOTS or kind in ("attribute", "roll", "deed")):
        yield from sorted(_in_a_slot(scope, kind), key=lambda each: each.symbol.kind == "builtin")
    elif kind == "attribute":
        yield from (Visible(name, Symbol("attribute", key)) for key, name in (symbols.attributes or {}).items())


def variables_in(scope: Scope) -> Iterator[m.Variable]:
    """A walkthrough sees those of every page and card."""
    owned = scope.symbols.page_variables.values() if scope.in_walkthrough else ()
    return chain(scope.home.variables.values(), scope.symbols.top.variables.values(), *owned)


def entries_of(home: Namespace) -> Iterator[Visible]:
    return (Visible(bare(entry.id), entry.symbol("entry")) for entry in home.entries.values())


def values_of(scope: Scope, state: m.State) -> Iterator[Visible]:
    return (Visible(bare(value), scope.symbol_of_value(state, value)) for value in state.values if value[0] != "@")


def meaning_in_slot(scope: Scope, name: str, kind: str) -> Symbol | None:
    with suppress(_Unresolved):
        return symbol_in_slot(scope, name, kind, _resolved(scope, name, kind))
    return None


def words_of_the_rules(scope: Scope) -> set[str]:
    """Those that a book's own variable, card or tag would hide."""
    if scope.symbols.phrases is None:
        return set()
    named = (each for kind in ("thing", "member") for each in _in_a_slot(scope._replace(on_card=True), kind))
    return {*scope.phrases.builtins, *(fold(text) for text, symbol in named if symbol.kind == "builtin")}


def _resolved(scope: Scope, name: str, kind: str) -> str:
    return scope.phrases.resolve(_Probe(*scope), 0, s.Word(name, (0, 0)), kind)


def _in_a_slot(scope: Scope, kind: str) -> Iterator[Visible]:
    """The names that the compiler would pick a "did you mean" from, less those that it would refuse here."""
    try:
        _resolved(scope, "?", kind)
    except _Unresolved as unresolved:
        for name in dict.fromkeys([*unresolved.near, *["this"] * (kind == "thing")]):
            if symbol := meaning_in_slot(scope, name, kind):
                yield Visible(name, symbol)

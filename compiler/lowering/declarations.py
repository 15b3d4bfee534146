"""The first pass: gathers every declaration, so that their order doesn't matter."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bookc.compiler.lowering.mentions import Symbol
from bookc.compiler.lowering.symbols import Declared, Namespace, Scope, Symbols
from bookc.compiler.lowering.titles import check_distinct, lower_title
from bookc.dsl import syntax as s
from bookc.runtime.model import book as m
from bookc.runtime.text import fold

_MAY_DECLARE = {"", "flag", "counter", "state", "item", "entry", "page", "attributes"}


class WrittenPage(NamedTuple):
    scope: Scope
    node: s.Node


def declare(symbols: Symbols, files: Sequence[s.File], damaged: bool) -> list[WrittenPage]:
    """Fills `symbols`. `damaged` says that some line has a syntax error."""
    for file in files if damaged else ():
        doubt(symbols, file.nodes)
    declare_top(symbols, files)
    return declare_pages(symbols, files)


def doubt(symbols: Symbols, nodes: Sequence[s.Node]) -> None:
    """Notes the names that broken lines may have declared."""
    symbols.doubtful.update(map(fold, _doubtful_words(nodes)))


def declare_top(symbols: Symbols, files: Sequence[s.File]) -> None:
    for file in files:
        declare_members(Scope(symbols, file.name, symbols.top), file.nodes)


def declare_pages(symbols: Symbols, files: Sequence[s.File]) -> list[WrittenPage]:
    return [
        WrittenPage(_declare_page(symbols, file.name, node, name), node)
        for file in files
        for node in file.nodes
        if (name := page_name(node))
    ]


def _doubtful_words(nodes: Sequence[s.Node]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node.head, s.Broken) and node.head.keyword in _MAY_DECLARE:
            yield from node.head.words
            # `entry the cellar` is as likely to be linked to as `the_cellar`.
            yield "_".join(node.head.words[1:])
        yield from _doubtful_words(node.children)


def page_name(node: s.Node) -> s.Word | None:
    if isinstance(node.head, s.Broken) and node.head.keyword == "page":
        return s.Word("".join(node.head.words[1:2]) or "?", node.span)
    return node.head.name if isinstance(node.head, s.Page) else None


def _declare_page(symbols: Symbols, file: str, node: s.Node, name: s.Word) -> Scope:
    home, damaged = symbols.made_from(node, _namespace, symbols, file, node, name)
    if damaged and "start" not in home.entries:
        symbols.doubtful.add("start")
    first = symbols.pages.setdefault(fold(name.text), home)
    if symbols.mentions is not None and first.page and isinstance(node.head, s.Page):
        Scope(symbols, file, home).note(node.line, name, first.page.symbol("page"), "page")
    if first.page and home.page and first is not home:
        symbols.doubtful.update(home.entries, first.entries, first.variables)
        if isinstance(node.head, s.Page) and fold(name.text) not in symbols.doubtful:
            symbols.duplicate(f"there is already a page `{first.page.id}`", home.page.at, first.page.at)
    return Scope(symbols, file, home)


def _namespace(symbols: Symbols, file: str, page: s.Node, name: s.Word) -> tuple[Namespace, bool]:
    """With whether any line directly under the page is broken."""
    home = Namespace(Declared(symbols.top.qualified(name.text), m.Place(file, page.line, *name.span)))
    declare_members(Scope(symbols, file, home), page.children)
    return home, any(isinstance(child.head, s.Broken) for child in page.children)


def declare_members(scope: Scope, nodes: Sequence[s.Node]) -> None:
    symbols, home = scope.symbols, scope.home
    for node in nodes:
        head = node.head
        if not isinstance(head, s.Entry) and not isinstance(head, s.Variable):
            continue
        key, at = symbols.key(head.name.text), scope.place(node.line, head.name.span)
        if isinstance(head, s.Entry):
            if other := home.entries.get(key) or symbols.top.entries.get(key):
                symbols.duplicate(f"there is already an entry `{other.id}`", at, other.at)
            home.entries.setdefault(key, Declared(home.qualified(head.name.text), at))
        elif rival := scope.visible(key):
            symbols.duplicate(f"`{head.name.text}` is already declared", at, rival.at)
            symbols.doubtful.add(key)
        else:
            home.variables[key] = _variable(scope, node.line, head, at)
        if symbols.mentions is not None:
            _note_member(scope, node.line, head, key)


def _note_member(scope: Scope, line: int, head: s.Entry | s.Variable, key: str) -> None:
    """A name that is declared twice stands for the first of the two."""
    if isinstance(head, s.Entry):
        scope.note(line, head.name, scope.home.entries[key].symbol("entry"), "entry")
    elif variable := scope.visible(key):
        scope.note(line, head.name, scope.symbol_of(variable), type(head).__name__.lower())
        first: dict[str, str] = {}
        for word in head.values if isinstance(head, s.State) else ():
            value = first.setdefault(fold(word.text), word.text)
            scope.note(line, word, Symbol("value", f"{variable.id}={value}"), "value")


def _variable(scope: Scope, line: int, head: s.Variable, at: m.Place) -> m.Variable:
    id = scope.home.qualified(head.name.text)
    if isinstance(head, s.Item):
        return m.Item(id, (head.title or head.name).text, "game", at)
    lasts = head.lasts or "game"
    scope.check_lifetime(line, head.name.span, lasts)
    title = lower_title(scope, line, head.title)
    if isinstance(head, s.Flag):
        return m.Flag(id, lasts, at, title, head.secret)
    if isinstance(head, s.State):
        values = tuple(distinct(scope, line, head.values).values())
        return m.State(id, values, lasts, at, title, _value_titles(scope, line, head), head.secret)
    low, high, starts = head.low.value, head.high.value, head.starts or head.low
    if low > high:
        scope.mismatch(
            line,
            (head.low.span[0], head.high.span[1]),
            "this range runs backwards",
            f"Write `{high}..{low}`.",
        )
    elif not low <= starts.value <= high:
        scope.mismatch(
            line,
            starts.span,
            f"`{head.name.text}` can't start at {starts.value}: it runs from {low} to {high}",
        )
    return m.Counter(id, low, high, starts.value, lasts, at, title, head.secret)


def _value_titles(scope: Scope, line: int, state: s.State) -> tuple[str, ...]:
    if not any(state.value_titles):
        return ()
    check_distinct(scope, ((line, *pair) for pair in zip(state.values, state.value_titles, strict=True)), "value")
    return tuple(lower_title(scope, line, title) for title in state.value_titles)


def distinct(scope: Scope, line: int, words: Sequence[s.Word]) -> dict[str, str]:
    """The words of a list by their folded forms, reporting any that is listed twice."""
    first: dict[str, s.Word] = {}
    for word in words:
        earlier = first.setdefault(fold(word.text), word)
        if earlier is not word:
            scope.symbols.duplicate(
                f"`{word.text}` is listed twice",
                scope.place(line, word.span),
                scope.place(line, earlier.span),
            )
    return {key: word.text for key, word in first.items()}

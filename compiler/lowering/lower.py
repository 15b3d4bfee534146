"""The second pass: resolves and types the whole book, and builds the compiled tree."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple, Protocol

from bookc.compiler.demands import Demands
from bookc.compiler.lowering import keys
from bookc.compiler.lowering.declarations import WrittenPage, declare, distinct
from bookc.compiler.lowering.expressions import Expressions
from bookc.compiler.lowering.labels import lower_label, refuse_values
from bookc.compiler.lowering.mentions import Symbol
from bookc.compiler.lowering.renames import Declarations, lower_renames
from bookc.compiler.lowering.statements import Body, check_labels, having
from bookc.compiler.lowering.symbols import Scope, Symbols
from bookc.compiler.lowering.walkthroughs import lower_steps
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Diagnostic, Location
from bookc.dsl.mistake import SYNTAX
from bookc.dsl.wording import names as listed
from bookc.runtime.model import book as m
from bookc.runtime.registry import GAMES
from bookc.runtime.text import fold
from bookc.runtime.walkthroughs.script_steps import Walkthrough

_HEADER_HELP = 'A book begins with a line such as `book "The Night Ferry"`, and under it `start` and its first page.'


class Origins(Protocol):
    """Gives the lines that a `use` stands for the places where the writer can see them."""

    def placed(self, diagnostics: Iterable[Diagnostic], blocking: bool = False) -> Iterator[Diagnostic]: ...

    def at_the_use(self, at: Location) -> Location: ...


class Lowered(NamedTuple):
    book: m.Book
    """Holds stand-ins, and must not be played, if there was any error."""
    walkthroughs: tuple[Walkthrough, ...]
    diagnostics: list[Diagnostic]
    demands: Demands | None = None
    mentioned: frozenset[str] = frozenset()
    """Variables that only cards or the table's effects use."""
    findings: tuple[Diagnostic, ...] = ()
    """What the board's checks found. These don't stop the book from being built."""
    origins: Origins | None = None
    allowances: Sequence[Any] = ()
    """Those that stand in named rules."""


class Header(NamedTuple):
    title: str
    start: str


def lower(files: Sequence[s.File], damaged: bool) -> Lowered:
    """`damaged` says that some line has a syntax error."""
    symbols = Symbols()
    written_pages = declare(symbols, files, damaged)
    return lower_pages(symbols, files, lower_header(symbols, files), written_pages)


def lower_pages(
    symbols: Symbols, files: Sequence[s.File], header: Header, written_pages: Sequence[WrittenPage]
) -> Lowered:
    """All that follows the header, once every name is declared."""
    top = _top(symbols, files)
    # A shared entry is read beside any page's, so its number must be none of theirs.
    given = (int(key) for page in symbols.pages.values() for key in page.entries if is_number(key))
    shared = lower_entries(top, taken=given)
    shared_numbers = {entry.number for entry in shared}
    page_numbers = numbers_for([page.scope.home.page.id for page in written_pages if page.scope.home.page], taken=())
    pages = tuple(
        symbols.made_from(page.node, _page, page, number, shared_numbers)
        for page, number in zip(written_pages, page_numbers, strict=True)
    )
    check_titles(top)
    promises, walkthroughs = [], []
    for scope, node in top:
        head = node.head
        if isinstance(head, s.Promise):
            at = scope.place(node.line, node.span)
            promises.append(m.Promise(head.never and Expressions(scope, node.line).condition(head.never), at))
        elif isinstance(head, s.Walkthrough):
            at = scope.place(node.line, node.span)
            walkthroughs.append(Walkthrough(head.title.text, lower_steps(scope, node.children), at))
    namespaces = (symbols.top, *symbols.pages.values())
    variables = tuple(variable for namespace in namespaces for variable in namespace.variables.values())
    entries = (entry for holder in (shared, *(page.entries for page in pages)) for entry in holder)
    renames = lower_renames([top], Declarations(pages, entries, variables))
    book = m.Book(header.title, "story", header.start, variables, shared, pages, tuple(promises), renames=renames)
    return Lowered(book, tuple(walkthroughs), symbols.diagnostics)


def check_titles(top: Iterable[tuple[Scope, s.Node]]) -> None:
    for scope, node in top:
        head = node.head
        if type(head) is s.Header:
            refuse_values(scope, node.line, head.title, "a book's title")
        elif type(head) is s.Item:
            refuse_values(scope, node.line, head.title, "an item's title")


def _top(symbols: Symbols, files: Sequence[s.File]) -> list[tuple[Scope, s.Node]]:
    return [
        (scope, node) for file in files for scope in [Scope(symbols, file.name, symbols.top)] for node in file.nodes
    ]


def lower_header(symbols: Symbols, files: Sequence[s.File]) -> Header:
    top, first_file = _top(symbols, files), files[0].name
    headers = [(scope, node, node.head) for scope, node in top if isinstance(node.head, s.Header)]
    if not headers:
        if not any(isinstance(node.head, s.Broken) and node.head.keyword in ("book", "") for _, node in top):
            symbols.diagnostics.append(SYNTAX.at((first_file, 1, 1, 1), "there is no `book` header", help=_HEADER_HELP))
        return Header("", "")
    (scope, node, header), *others = headers
    for other_scope, other, _ in others:
        at, first = other_scope.place(other.line, other.span), scope.place(node.line, node.span)
        symbols.duplicate("this book already has a header", at, first, "Give each book a file or a folder of its own.")
    start = None
    for child in node.children:
        match child.head:
            case s.Start(target):
                start = scope.destination(child.line, target)
            case s.Attributes(words):
                symbols.attributes = distinct(scope, child.line, words)
                for word in words:
                    scope.note(child.line, word, Symbol("attribute", fold(word.text)), "attribute")
            case s.Rules(name) if fold(name.text) != "story":
                scope.unknown(
                    child.line,
                    name,
                    f"this bookc has no rules called `{name.text}`",
                    help=f"Write {listed(('story', *GAMES), 'or')}.",
                )
    return Header(header.title.text, start or "")


def _page(written: WrittenPage, number: int, shared_numbers: set[int]) -> m.Page:
    scope, node = written
    assert scope.home.page is not None
    id, at = scope.home.page
    written_actions = having(node.children, s.Action)
    check_labels(
        scope,
        [(child.line, action.label) for child, action in written_actions],
        "this page already has the action",
    )
    actions = [scope.symbols.made_from(child, _action, scope, id, child, action) for child, action in written_actions]
    title = node.head.title if isinstance(node.head, s.Page) else None
    entries = lower_entries([(scope, child) for child in node.children], shared_numbers)
    return m.Page(
        id, number, title and title.text, entries, tuple(actions), at, parts=lower_label(scope, node.line, title)
    )


def _action(scope: Scope, page: str, node: s.Node, head: s.Action) -> m.Offer:
    key = f"{fold(page)}/{keys.label_key(head.label.text)}"
    return Body(scope, key, node.children).offer(node, head, key)


def lower_entries(members: Sequence[tuple[Scope, s.Node]], taken: Iterable[int]) -> tuple[m.Entry, ...]:
    names = [node.head.name.text for _, node in members if isinstance(node.head, s.Entry)]
    numbers, entries = numbers_for(names, taken if names else ()), []
    for scope, node in members:
        head = node.head
        if isinstance(head, s.Entry):
            entries.append(scope.symbols.made_from(node, _entry, scope, node, head.name, next(numbers)))
        elif isinstance(head, s.Broken) and (head.keyword == "entry" or (head.keyword == "on" and scope.home.page)):
            # Lowered only for the mistakes that it may hold.
            Body(scope.within_an_entry(), "", node.children).block(node.children)
    return tuple(entries)


def _entry(outside: Scope, node: s.Node, name: s.Word, number: int) -> m.Entry:
    id = outside.home.qualified(name.text)
    body = Body(outside.within_an_entry(), id, node.children).block(node.children)
    return m.Entry(id, number, body, outside.place(node.line, name.span))


def is_number(name: str) -> bool:
    return name.isdecimal() and len(name) < 10


def numbers_for(names: Sequence[str], taken: Iterable[int]) -> Iterator[int]:
    """Numbers for print. Those that the writer gave are kept, and names get the lowest that are free."""
    given = {name: int(name) for name in names if is_number(name)}
    used = {*given.values(), *taken}
    free = (number for number in count(1) if number not in used)
    return (given[name] if name in given else next(free) for name in names)

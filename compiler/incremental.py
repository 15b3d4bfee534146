"""Checks a book again after an edit, redoing only what the edit touched."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import chain
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from bookc.compiler.board.dialect import dialect_of, rules_of
from bookc.compiler.checks.unchecked import PictureFault
from bookc.compiler.lowering import declarations
from bookc.compiler.lowering.lower import Lowered, lower_header, lower_pages
from bookc.compiler.lowering.mentions import Mention
from bookc.compiler.lowering.symbols import ATTRIBUTES, Namespace, Symbols
from bookc.compiler.pipeline import Remarks, Report, Stages, collector_paused, remarks_on
from bookc.compiler.positions import Placer
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Diagnostic, Label, Location
from bookc.dsl.document import Document
from bookc.dsl.patterns import Dialect
from bookc.dsl.source import Source
from bookc.runtime.model import book as m
from bookc.runtime.text import fold

if TYPE_CHECKING:
    from bookc.compiler.names.resolution import Resolution

_T = TypeVar("_T")


class Checker:
    """Keep one for each book that is being edited. Threads that share it take turns."""

    def __init__(self, for_an_editor: bool = False) -> None:
        """One `for_an_editor` also records what each name stands for, and can be asked for `names`."""
        self._stages = _Remembering(for_an_editor)
        self._placer = Placer(self._stages.true_line)
        self._turn = Lock()

    def check(
        self, sources: Sequence[Source], packs: Sequence[Sequence[Source]] = (), pictures: PictureFault | None = None
    ) -> Report:
        """What `compile_sources` gives without the proof."""
        with self._turn, collector_paused():
            report = self._stages.run(sources, packs, pictures=pictures)
            if report.book is None or report.book.board:
                return report
            book, walkthroughs = self._placer.placed(report.book, report.walkthroughs)
        return replace(report, book=book, walkthroughs=walkthroughs)

    def diagnose(
        self, sources: Sequence[Source], packs: Sequence[Sequence[Source]] = (), pictures: PictureFault | None = None
    ) -> tuple[Diagnostic, ...]:
        """The diagnostics of `check`, without the cost of copying what has moved in the book."""
        with self._turn:
            return self._stages.run(sources, packs, pictures=pictures).diagnostics

    def syntax(self, sources: Sequence[Source], packs: Sequence[Sequence[Source]] = ()) -> list[s.File]:
        """Each source's tree, as `parse` gives it."""
        rules = rules_of(sources)
        with self._turn:
            self._stages.parse([*sources, *chain(*packs)], dialect_of(rules) if rules else None)
            return [document.placed() for document in self._stages.documents.values()]

    def names(self, rules: str | None, sources: Sequence[Source], packs: Sequence[Sequence[Source]]) -> "Resolution":
        """As the game with these `rules` reads the book, whatever its header says."""
        from bookc.compiler.names import resolution  # It needs the board's compiler, which a story's check doesn't.

        with self._turn, collector_paused():
            stages = self._stages
            stages.update([*sources, *chain(*packs)], dialect_of(rules) if rules else None)
            units = [[stages.documents[source.name].outline() for source in unit] for unit in (sources, *packs)]
            if rules:
                return resolution.of_a_board_book(rules, units)
            lowered = stages.lower([outline.file for outline in units[0]], damaged=True)
            return resolution.of_a_story(stages.symbols, lowered.book, list(chain(*units)))


class _Kept(NamedTuple):
    node: s.Node
    made: Any
    names: set[str] | None
    """Every name that was looked up to make it; None if it had a fault, whose wording may depend on any name."""
    inner: "dict[int, _Kept]"
    mentions: list[Mention] | None


@dataclass
class _Memory(Symbols):
    """Symbols that give back what was made from a node before, unless a name that it used has changed its meaning."""

    before: dict[int, _Kept] = field(default_factory=dict)
    """By the id of the node."""
    now: dict[int, _Kept] = field(default_factory=dict)
    changed: set[str] = field(default_factory=set)

    def begin(self, before: dict[int, _Kept], changed: set[str]) -> dict[int, _Kept]:
        """Starts a pass. What it returns is filled as the pass goes, and is the `before` of the next check."""
        self.before, self.now, self.changed = before, {}, changed
        return self.now

    def made_from(self, node: s.Node, make: Callable[..., _T], *arguments: Any) -> _T:
        kept = self.before.get(id(node))
        if kept is None or kept.names is None or not kept.names.isdisjoint(self.changed):
            outer, faults = (self.before, self.now, self.asked, self.mentions), self.faults
            self.mentions = None if self.mentions is None else []
            self.before, self.now, self.asked = kept.inner if kept else {}, {}, set()
            made = make(*arguments)
            self.asked.update(*(inner.names or () for inner in self.now.values()))
            kept = _Kept(node, made, self.asked if self.faults == faults else None, self.now, self.mentions)
            self.before, self.now, self.asked, self.mentions = outer
        if self.mentions is not None:
            self.mentions += kept.mentions or ()
        self.now[id(node)] = kept
        result: _T = kept.made
        return result


class _Remembering(Stages):
    def __init__(self, records_names: bool) -> None:
        super().__init__()
        self._records_names = records_names
        self.documents: dict[str, Document] = {}
        self.symbols = Symbols()
        self._declared: dict[int, _Kept] = {}
        self._lowered: dict[int, _Kept] = {}
        self._remarks: dict[int, tuple[s.Node, Remarks]] = {}

    def update(self, sources: Sequence[Source], dialect: Dialect | None) -> None:
        known = {name: document for name, document in self.documents.items() if document.dialect is dialect}
        self.documents = {source.name: known.get(source.name) or Document(source.name, dialect) for source in sources}
        for source in sources:
            self.documents[source.name].update(source)

    def parse(self, sources: Sequence[Source], dialect: Dialect | None) -> list[tuple[s.File, list[Diagnostic]]]:
        self.update(sources, dialect)
        # A board book is lowered whole, as its frame draws on every card and page.
        return [(each.placed() if dialect else each.file, each.problems) for each in self.documents.values()]

    def lower(self, files: Sequence[s.File], damaged: bool) -> Lowered:
        old, symbols = self.symbols, _Memory(true_line=self.true_line, mentions=[] if self._records_names else None)
        for document in self.documents.values():
            declarations.doubt(symbols, document.damaged)
        declarations.declare_top(symbols, files)
        changed = {name for name, _ in set(_meanings(old.top)) ^ set(_meanings(symbols.top))}
        declared = symbols.begin(self._declared, changed)
        pages = declarations.declare_pages(symbols, files)
        changed |= _changed_pages(old.pages, symbols.pages, pages)
        lowered = symbols.begin(self._lowered, changed)
        header = lower_header(symbols, files)
        if symbols.attributes != old.attributes:
            changed.add(ATTRIBUTES)
        result = lower_pages(symbols, files, header, pages)
        symbols.begin({}, set())
        self.symbols, self._declared, self._lowered = symbols, declared, lowered
        return result

    def remarks(self, files: Sequence[s.File]) -> Remarks:
        known, self._remarks = self._remarks, {}
        for file in files:
            for node in file.nodes:
                self._remarks[id(node)] = known.get(id(node)) or (node, remarks_on([file._replace(nodes=(node,))]))
        each = [remarks for _, remarks in self._remarks.values()]
        return Remarks([w for remarks in each for w in remarks.warnings], [a for r in each for a in r.allowances])

    def placed(self, diagnostic: Diagnostic) -> Diagnostic:
        return replace(
            diagnostic,
            at=self._true(diagnostic.at),
            related=tuple([Label(self._true(at), text) for at, text in diagnostic.related]),
            covers=tuple(map(self._true, diagnostic.covers)),
        )

    def _true(self, at: Location) -> Location:
        return Location(at.file, self.true_line(at.file, at.line), at.column, at.end)

    def true_line(self, file: str, line: int) -> int:
        return self.documents[file].true_line(line) if file in self.documents else line


def _meanings(home: Namespace) -> Iterator[tuple[str, object]]:
    """Each name, with all that is declared of it but its place."""
    for name, entry in home.entries.items():
        yield name, entry.id
    for name, variable in home.variables.items():
        yield name, (variable.op, *[getattr(variable, slot) for slot in _FIELDS[type(variable)]])


_FIELDS = {
    kind: [each.name for each in fields(kind) if each.name != "at"] for kind in (m.Flag, m.Counter, m.State, m.Item)
}


def _changed_pages(
    old: dict[str, Namespace], new: dict[str, Namespace], written: Sequence[declarations.WrittenPage]
) -> set[str]:
    def meaning(home: Namespace) -> object:
        return home.page and home.page.id, set(_meanings(home))

    edited = {name for name, home in new.items() if old.get(name, home) is not home}
    changed = (old.keys() ^ new.keys()) | {name for name in edited if meaning(old[name]) != meaning(new[name])}
    if len(written) > len(new):
        # A page's name no longer means that page itself once a twin stands above it.
        homes = [page.scope.home for page in written]
        changed |= {fold(home.page.id) for home in homes if home.page and new[fold(home.page.id)] is not home}
    return changed

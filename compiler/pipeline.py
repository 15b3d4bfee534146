"""Sources in; a compiled book and diagnostics out."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from bookc.compiler import allow
from bookc.compiler.catalog import CODES
from bookc.compiler.checks import links, pitfalls, stuck, variables
from bookc.compiler.flow import Flow
from bookc.compiler.graph import StoryGraph
from bookc.compiler.lower import lower
from bookc.compiler.proof.budget import Budget, Progress
from bookc.compiler.usage import Usage
from bookc.compiler.verdicts import codes
from bookc.dsl.diagnostic import Diagnostic, Label
from bookc.dsl.parser import parse
from bookc.dsl.source import Source
from bookc.runtime.model import Book
from bookc.runtime.walkthrough import Walkthrough

ProofStatus = Literal["complete", "partial", "skipped"]

_PROVED_CODES = [
    code.name
    for code in (
        stuck.DEAD_END,
        stuck.SOFT_LOCK,
        codes.DEAD_ENTRY,
        codes.DEAD_BRANCH,
        codes.BROKEN_ASSERT,
        codes.BROKEN_PROMISE,
    )
]


@dataclass(frozen=True)
class Report:
    """What checking a book found."""

    book: Book | None
    """None if an error of syntax, names or types left it with no meaning."""
    diagnostics: tuple[Diagnostic, ...]
    proof: ProofStatus = "skipped"
    never_read: tuple[str, ...] = ()
    undecided: tuple[Label, ...] = ()
    walkthroughs: tuple[Walkthrough, ...] = ()

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return tuple(diagnostic for diagnostic in self.diagnostics if diagnostic.severity == "error")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Compiling makes many objects and no cycles, so collecting them only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def compile_sources(sources: Sequence[Source], effort: int = 1, progress: Progress | None = None) -> Report:
    """`effort` multiplies the proof's budget; 0 skips the proof."""
    parsed = [parse(source) for source in sources]
    files = [file for file, _ in parsed]
    found = [problem for _, problems in parsed for problem in problems]
    if not all(file.whole for file in files):
        return Report(None, _ordered(found))
    book, walkthroughs, problems = lower(files, damaged=bool(found))
    allowed = [allowance for file in files for allowance in allow.allowances(file.name, file.nodes)]
    graph = StoryGraph(book)
    found += [*problems, *allow.unknown_codes(allowed, CODES), *links.read_cycles(graph)]
    if found:
        return Report(None, _ordered(found))

    for file in files:
        found += [*pitfalls.single_use_exits(file), *pitfalls.detached_prose(file.name, file.nodes)]
    del parsed, files
    flow, usage, unreachable = Flow(graph), Usage(graph), links.unreachable_entries(graph)
    found += [
        *links.report_unreachable(graph, unreachable),
        *pitfalls.unreachable_statements(flow),
        *variables.unused_names(book, usage),
        *variables.report_never_set(book, usage),
        *variables.counters_starting_empty(book, usage),
    ]
    quick = [*stuck.dead_ends(graph, flow), *stuck.soft_locks(graph, flow)]
    proof: ProofStatus = "skipped"
    never_read, undecided = unreachable, list[Label]()
    if effort:
        from bookc.compiler.verdicts.judgement import judge

        proved, never_read, undecided = judge(graph, flow, usage, unreachable, Budget(effort, progress))
        proof = "partial" if undecided else "complete"
        # What the proof said of a kind of fault is exact; the quick verdicts only stand in where it was cut short.
        said = {diagnostic.code for diagnostic in proved}
        quick = [diagnostic for diagnostic in quick if undecided and diagnostic.code not in said]
        found += proved
    kept = allow.apply(allowed, found + quick, unchecked=() if proof == "complete" else _PROVED_CODES)
    return Report(book, _ordered(kept), proof, tuple(entry.id for entry in never_read), tuple(undecided), walkthroughs)


def _ordered(diagnostics: list[Diagnostic]) -> tuple[Diagnostic, ...]:
    return tuple(sorted(dict.fromkeys(diagnostics), key=lambda diagnostic: diagnostic.at))

"""Sources in; a compiled book and diagnostics out."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from bookc.compiler import allow
from bookc.compiler.board.dialect import dialect_of, rules_of
from bookc.compiler.catalog import CODES
from bookc.compiler.checks import links, pitfalls, stuck, variables
from bookc.compiler.demands import Demands
from bookc.compiler.flow import Flow
from bookc.compiler.graph import StoryGraph
from bookc.compiler.lower import Lowered, lower
from bookc.compiler.proof.budget import Budget, Progress
from bookc.compiler.usage import Usage
from bookc.compiler.verdicts import codes
from bookc.dsl.diagnostic import Code, Diagnostic, Label
from bookc.dsl.lines import parse_line
from bookc.dsl.mistake import SYNTAX
from bookc.dsl.parser import parse
from bookc.dsl.source import Source
from bookc.runtime.model import Book
from bookc.runtime.walkthrough import Walkthrough

ProofStatus = Literal["complete", "partial", "skipped"]

_PROVED_CODES = [
    code.name for code in (stuck.DEAD_END, stuck.SOFT_LOCK, *vars(codes).values()) if isinstance(code, Code)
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
def compile_sources(
    sources: Sequence[Source],
    effort: int = 1,
    progress: Progress | None = None,
    packs: Sequence[Sequence[Source]] = (),
) -> Report:
    """`effort` multiplies the proof's budget; 0 skips the proof."""
    lowered, allowed, found = _read(sources, packs)
    parse_line.cache_clear()
    if lowered is None:
        return Report(None, _ordered(found))
    book, graph = lowered.book, StoryGraph(lowered.book)
    if blocking := [*lowered.diagnostics, *allow.unknown_codes(allowed, CODES), *links.read_cycles(graph)] + [
        problem for problem in found if CODES[problem.code].blocking
    ]:
        return Report(None, _ordered(blocking))

    flow, usage, unreachable = Flow(graph), Usage(graph), links.unreachable_entries(graph)
    usage.mentioned |= lowered.mentioned
    found += [
        *lowered.findings,
        *links.report_unreachable(graph, unreachable),
        *pitfalls.unreachable_statements(flow),
        *variables.unused_names(book, usage),
        *variables.report_never_set(book, usage),
        *variables.counters_starting_empty(book, usage),
    ]
    # With conditions ignored, a frame lets anything happen, so there would be nothing to find.
    quick = [] if book.board else [*stuck.dead_ends(graph, flow), *stuck.soft_locks(graph, flow)]
    proof: ProofStatus = "skipped"
    never_read, undecided = unreachable, list[Label]()
    if effort:
        from bookc.compiler.verdicts.judgement import judge

        budget, demands = Budget(effort, progress), lowered.demands or Demands()
        proved, never_read, undecided = judge(graph, flow, usage, unreachable, budget, demands)
        proof = "partial" if undecided else "complete"
        # What the proof said of a kind of fault is exact; the quick verdicts only stand in where it was cut short.
        said = {diagnostic.code for diagnostic in proved}
        quick = [diagnostic for diagnostic in quick if undecided and diagnostic.code not in said]
        found += proved
    if book.board:
        from bookc.compiler.board.compile import for_the_writer, shown_label

        found, undecided = for_the_writer(book, found), list(dict.fromkeys(map(shown_label, undecided)))
    kept = allow.apply(allowed, found + quick, unchecked=() if proof == "complete" else _PROVED_CODES)
    unread = tuple(entry.id for entry in never_read if not entry.at.made)
    return Report(book, _ordered(kept), proof, unread, tuple(undecided), lowered.walkthroughs)


def _read(
    sources: Sequence[Source], packs: Sequence[Sequence[Source]]
) -> tuple[Lowered | None, list[allow.Allowance], list[Diagnostic]]:
    """Everything that needs the syntax trees, which can then be let go."""
    rules = rules_of(sources)
    if packs and rules is None:
        message = "only a Comanauts or an Aftermath book can have packs"
        return None, [], [SYNTAX.at((packs[0][0].name, 1, 1, 1), message)]
    dialect = rules and dialect_of(rules)
    parsed = [[parse(source, "top", dialect) for source in unit] for unit in (sources, *packs)]
    units = [[file for file, _ in unit] for unit in parsed]
    files, found = [file for unit in units for file in unit], [p for unit in parsed for _, ps in unit for p in ps]
    if rules is None and found:
        from bookc.compiler.board.wrong_rules import written_for_a_board

        if instead := written_for_a_board(sources, found):
            return None, [], instead
    if not all(file.whole for file in files):
        return None, [], found
    if rules is None:
        lowered = lower(files, damaged=bool(found))
    else:
        from bookc.compiler.board.compile import compile_board

        lowered = compile_board(rules, units[0], units[1:], damaged=bool(found))
    for file in files:
        found += [*pitfalls.single_use_exits(file), *pitfalls.detached_prose(file.name, file.nodes)]
    return lowered, [allowance for file in files for allowance in allow.allowances(file.name, file.nodes)], found


def _ordered(diagnostics: list[Diagnostic]) -> tuple[Diagnostic, ...]:
    return tuple(sorted(dict.fromkeys(diagnostics), key=lambda diagnostic: diagnostic.at))

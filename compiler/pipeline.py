"""Sources in; a compiled book and diagnostics out."""

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Literal, NamedTuple

from bookc.compiler.board.dialect import dialect_of, rules_of
from bookc.compiler.checks import allow, links, pitfalls, stuck, variables
from bookc.compiler.checks.flow import Flow
from bookc.compiler.checks.graph import StoryGraph
from bookc.compiler.checks.unchecked import MISSING_PICTURE, UNDECIDED, PictureFault, missing_pictures
from bookc.compiler.checks.usage import Usage
from bookc.compiler.confirm.codes import UNCONFIRMED_ENTRY, UNCONFIRMED_WAY
from bookc.compiler.confirm.tally import PlayTally
from bookc.compiler.demands import Demands
from bookc.compiler.lowering.lower import Lowered, lower
from bookc.compiler.proof.budget import Budget, Progress
from bookc.compiler.proof.explain import codes
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Code, Diagnostic, Label
from bookc.dsl.mistake import SYNTAX
from bookc.dsl.parser import parse
from bookc.dsl.parsing.lines import parse_line
from bookc.dsl.patterns import Dialect
from bookc.dsl.source import Source
from bookc.runtime.model.book import Book
from bookc.runtime.walkthroughs.script_steps import Walkthrough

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
    accepted: tuple[Label, ...] = ()
    """Those of the `undecided` that an `allow undecided` covers."""
    played: PlayTally | None = None
    """What real games showed of a board book."""

    @property
    def unaccepted(self) -> tuple[Label, ...]:
        accepted = set(self.accepted)
        return tuple(question for question in self.undecided if question not in accepted)

    def status(self, strict: bool = False) -> Literal[0, 1, 3]:
        """As `bookc check` exits."""
        return 1 if self.errors or (strict and self.diagnostics) else 3 if self.unaccepted else 0

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return tuple(diagnostic for diagnostic in self.diagnostics if diagnostic.severity == "error")


def all_codes() -> Mapping[str, Code]:
    """Listing them loads every check of a board book, which a clean story is spared."""
    from bookc.compiler.catalog import CODES

    return CODES


@contextmanager
def collector_paused() -> Iterator[None]:
    """Compiling makes many objects and no cycles, so collecting them only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Remarks(NamedTuple):
    """What is read off the syntax tree, having left no trace in the compiled book."""

    warnings: list[Diagnostic]
    allowances: list[allow.Allowance]


def remarks_on(files: Sequence[s.File]) -> Remarks:
    remarks = Remarks([], [])
    for file in files:
        remarks.warnings.extend([*pitfalls.single_use_exits(file), *pitfalls.detached_prose(file.name, file.nodes)])
        remarks.allowances.extend(allow.allowances(file.name, file.nodes))
    return remarks


def compile_sources(
    sources: Sequence[Source],
    effort: int = 1,
    progress: Progress | None = None,
    packs: Sequence[Sequence[Source]] = (),
    pictures: PictureFault | None = None,
    confirm: bool = True,
) -> Report:
    """`effort` multiplies the budgets; 0 skips the proof, and with it the games that `confirm` a board book."""
    return Stages().run(sources, packs, effort, progress, pictures, confirm)


class Stages:
    """The compiler's stages, in order. incremental.py overrides the first four, to keep work from run to run."""

    def __init__(self) -> None:
        self._graph: StoryGraph | None = None
        self._flow: Flow | None = None
        self._usage: Usage | None = None

    def parse(self, sources: Sequence[Source], dialect: Dialect | None) -> list[tuple[s.File, list[Diagnostic]]]:
        return [parse(source, "top", dialect) for source in sources]

    def lower(self, files: Sequence[s.File], damaged: bool) -> Lowered:
        return lower(files, damaged)

    def remarks(self, files: Sequence[s.File]) -> Remarks:
        return remarks_on(files)

    def placed(self, diagnostic: Diagnostic) -> Diagnostic:
        """With its lines numbered as the writer sees them."""
        return diagnostic

    @collector_paused()
    def run(
        self,
        sources: Sequence[Source],
        packs: Sequence[Sequence[Source]],
        effort: int = 0,
        progress: Progress | None = None,
        pictures: PictureFault | None = None,
        confirm: bool = True,
    ) -> Report:
        lowered, allowed, found = self._read(sources, packs)
        parse_line.cache_clear()
        if lowered is None:
            return Report(None, self._ordered(found))
        book = lowered.book
        graph = self._graph = StoryGraph(book, self._graph)
        if blocking := [
            *lowered.diagnostics,
            *(allow.unknown_codes(allowed, all_codes()) if allowed else ()),
            *links.read_cycles(graph),
        ] + [problem for problem in found if all_codes()[problem.code].blocking]:
            return Report(None, self._ordered(lowered.origins.placed(blocking, True) if lowered.origins else blocking))

        flow = self._flow = Flow(graph, earlier=self._flow)
        usage = self._usage = Usage(graph, self._usage)
        usage.mentioned |= lowered.mentioned
        unreachable = links.unreachable_entries(graph)
        found += [
            *lowered.findings,
            *links.report_unreachable(graph, unreachable),
            *pitfalls.unreachable_statements(flow),
            *variables.unused_names(book, usage),
            *variables.report_never_set(book, usage),
            *variables.counters_starting_empty(book, usage),
            *(missing_pictures(book, pictures) if pictures else ()),
        ]
        proved, never_read, undecided = list[Diagnostic](), unreachable, list[Label]()
        tally = limits = None
        if effort:
            from bookc.compiler.proof.explain.verdicts import judge

            budget, demands = Budget(effort, progress), lowered.demands or Demands()
            proved, never_read, undecided, limits = judge(graph, flow, usage, unreachable, budget, demands)
        # Play would only come up against these errors again.
        confirm = confirm and not any(each.severity == "error" for each in allow.apply(allowed, found, ()))
        found += proved
        if limits and confirm:
            from bookc.compiler.confirm import report

            told = partial(progress or (lambda *_: None), "playing by the full rules")
            found, unplayed, tally = report.confirm(
                book, limits, {*never_read}, found, lowered.walkthroughs, effort, told
            )
            undecided += unplayed
        proof: ProofStatus = "skipped" if not effort else "partial" if undecided else "complete"
        if book.board:
            from bookc.compiler.board.compile import for_the_writer, shown_label

            # With conditions ignored, a frame lets anything happen, so the quick verdicts would find nothing.
            found, undecided = for_the_writer(book, found), list(dict.fromkeys(map(shown_label, undecided)))
        elif proof != "complete":
            # What the proof said of a kind of fault is exact; the quick verdicts only stand in where it was cut short.
            said = {diagnostic.code for diagnostic in proved}
            quick = [*stuck.dead_ends(graph, flow), *stuck.soft_locks(graph, flow)]
            found += [diagnostic for diagnostic in quick if diagnostic.code not in said]
        # A book may need its `allow undecided` at the usual effort, though not at a greater one.
        unchecked = [*(() if proof == "complete" else _PROVED_CODES), *([UNDECIDED.name] if effort != 1 else ())]
        unchecked += [] if pictures else [MISSING_PICTURE.name]
        unchecked += [] if tally and effort == 1 else [UNCONFIRMED_WAY.name, UNCONFIRMED_ENTRY.name]
        questions = {UNDECIDED.at(*question): question for question in undecided}
        kept = dict.fromkeys(allow.apply(allowed, [*found, *questions], unchecked))
        accepted = [question for asked, question in questions.items() if asked not in kept]
        found = [diagnostic for diagnostic in kept if diagnostic not in questions]
        if origins := lowered.origins:
            found = list(origins.placed(found))
            undecided, accepted = (
                [Label(origins.at_the_use(at), text) for at, text in each] for each in (undecided, accepted)
            )
        diagnostics = self._ordered(found)
        unread = tuple(entry.id for entry in never_read if not entry.at.made)
        return Report(book, diagnostics, proof, unread, tuple(undecided), lowered.walkthroughs, tuple(accepted), tally)

    def _read(
        self, sources: Sequence[Source], packs: Sequence[Sequence[Source]]
    ) -> tuple[Lowered | None, list[allow.Allowance], list[Diagnostic]]:
        """Everything that needs the syntax trees, which can then be let go."""
        rules = rules_of(sources)
        if packs and rules is None:
            message = "only a Comanauts or an Aftermath book can have packs"
            return None, [], [SYNTAX.at((packs[0][0].name, 1, 1, 1), message)]
        parsed = self.parse([*sources, *chain(*packs)], dialect_of(rules) if rules else None)
        files, found = [file for file, _ in parsed], [problem for _, problems in parsed for problem in problems]
        if rules is None and found:
            from bookc.compiler.board.wrong_rules import written_for_a_board

            if instead := written_for_a_board(sources, found):
                return None, [], instead
        if not all(file.whole for file in files):
            return None, [], found
        if rules is None:
            lowered = self.lower(files, damaged=bool(found))
        else:
            from bookc.compiler.board.compile import compile_board

            in_order = iter(files)
            own, *of_packs = [list(islice(in_order, len(unit))) for unit in (sources, *packs)]
            lowered = compile_board(rules, own, of_packs, damaged=bool(found))
        warnings, allowed = self.remarks(files)
        return lowered, [*allowed, *lowered.allowances], found + warnings

    def _ordered(self, diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
        return tuple(sorted(dict.fromkeys(map(self.placed, diagnostics)), key=lambda diagnostic: diagnostic.at))

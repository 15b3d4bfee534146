"""Puts a report's verdicts on the nodes and edges that they are about."""

from collections import defaultdict

from bookc.compiler.pipeline import Report
from bookc.dsl.diagnostic import Diagnostic, Location
from bookc.dsl.wording import counted
from bookc.export.graph.chart import ENDINGS, Chart, ChartEdge, ChartNode, Mark
from bookc.export.graph.sources import Sources

_DEAD = ("dead-entry", "dead-branch", "unreachable-entry")
_OWN_MARKS: dict[str, Mark] = {"dead-end": "dead-end", "soft-lock": "soft-lock"}


def mark(chart: Chart, report: Report, sources: Sources) -> None:
    chart.proof, chart.verdict = report.proof, _verdict(report)
    questions = [
        Diagnostic("undecided", "warning", at, f"the proof didn't decide {what}") for at, what in report.undecided
    ]
    chart.problems = [*report.diagnostics, *questions]
    holders = {
        (node.at.file, node.at.line): node
        for node in (*chart.pages.values(), *chart.nodes)
        if node.at and node.kind not in ENDINGS
    }

    def holder_of(at: Location) -> ChartNode | None:
        return next(filter(None, (holders.get((at.file, line)) for line in (at.line, *sources.above(at)))), None)

    dead_places = set[Location]()
    for index, problem in enumerate(chart.problems):
        is_dead = problem.code in _DEAD
        for at in (problem.at, *map(sources.located, problem.covers)):
            node = holder_of(at)
            if node is None and problem.code in _OWN_MARKS:
                # The frame's own faults are laid at the header or at a card, which are not drawn.
                node = next((edge.source for edge in chart.edges if at in edge.arms), chart.start)
            elif node is None and problem.witness and problem.related:
                node = holder_of(problem.related[0].at)  # A promise stands on no page, but its turning point does.
            if is_dead:
                dead_places.add(at)
            if node:
                node.marks.add("dead" if is_dead and at == node.at else _mark_for(problem))
                node.problems += [] if index in node.problems else [index]
    locks = {problem.at for problem in report.diagnostics if problem.code == "soft-lock"}
    for edge in chart.edges:
        edge.dead |= not dead_places.isdisjoint(edge.arms)
        from_action = edge.source.kind in ("action", "trigger") and edge.source.at in locks
        edge.locks = from_action or not locks.isdisjoint(edge.arms)
    _spread_death(chart, set(report.never_read))
    _sum_up_pages(chart)


def _mark_for(problem: Diagnostic) -> Mark:
    return "undecided" if problem.code == "undecided" else _OWN_MARKS.get(problem.code, problem.severity)


def _spread_death(chart: Chart, never_read: set[str]) -> None:
    """The report names dead entries, but not the actions and endings that only they lead to."""
    into: dict[ChartNode, list[ChartEdge]] = defaultdict(list)
    out_of: dict[ChartNode, list[ChartEdge]] = defaultdict(list)
    for edge in chart.edges:
        into[edge.target].append(edge)
        out_of[edge.source].append(edge)
    visited = {node.page for node in chart.nodes if node.kind == "entry" and node.id not in never_read}

    def is_dead(node: ChartNode) -> bool:
        if node.kind in ENDINGS:
            return all(edge.dead for edge in into[node])
        if node.kind == "entry":
            return node.id in never_read
        unvisited = node.page is not None and node.page not in visited and chart.pages[node.page].at is not None
        return unvisited or "dead" in node.marks

    for node in sorted(chart.nodes, key=lambda node: node.kind in ENDINGS):
        if is_dead(node):
            node.marks.add("dead")
            for edge in (*into[node], *out_of[node]):
                edge.dead = True


def _sum_up_pages(chart: Chart) -> None:
    members: dict[str | None, list[ChartNode]] = defaultdict(list)
    for node in chart.nodes:
        members[node.page].append(node)
    for page in chart.pages.values():
        kinds: list[str] = [node.kind for node in members[page.id]]
        nouns = (("entry", "entries"), ("action", "actions"), ("trigger", "triggers"))
        page.caption = ", ".join(counted(kinds.count(one), one, many) for one, many in nouns if one in kinds)
        page.marks.update(*(node.marks for node in members[page.id]))


def _verdict(report: Report) -> str:
    if report.proof == "complete":
        return "The proof is complete: the marks hold over every playthrough."
    if report.proof == "partial":
        return f"The proof is partial, with {counted(len(report.undecided), 'question')} open: faults may be unmarked."
    return "The proof was skipped: only faults that need no conditions are marked."

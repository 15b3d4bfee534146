"""A chart as the JSON values that the page's scripts read. Nodes are named by their index, pages first."""

import textwrap

from bookc.dsl.diagnostic import Diagnostic, Location
from bookc.export.graph.chart import ENDINGS, MARK_WORDS, Chart, ChartNode
from bookc.export.graph.sources import Sources


def data_of(chart: Chart, sources: Sources, pages_only: bool) -> dict[str, object]:
    index = {node: number for number, node in enumerate((*chart.pages.values(), *chart.nodes))}
    return {
        "title": chart.title,
        "start": index[chart.start],
        "closed": pages_only,
        "markWords": MARK_WORDS,
        "nodes": [
            _node(node, sources) | {"page": index[chart.pages[node.page]] if node.page else None} for node in index
        ],
        "edges": [
            [index[edge.source], index[edge.target], edge.verb, edge.label, edge.outer_label, edge.dead, edge.locks]
            for edge in chart.edges
        ],
        "problems": [_problem(problem, sources) for problem in chart.problems],
    }


def _node(node: ChartNode, sources: Sources) -> dict[str, object]:
    quoted = sources.block(node.at) if node.at and node.kind not in ("page", *ENDINGS) else []
    return {
        "id": node.id,
        "kind": node.kind,
        "title": node.title,
        "caption": node.caption,
        "at": node.at and _place(node.at, sources),
        "passages": node.passages,
        "source": textwrap.dedent("\n".join(quoted)),
        "marks": node.ordered_marks,
        "problems": node.problems,
    }


def _problem(problem: Diagnostic, sources: Sources) -> dict[str, object]:
    return {
        "code": problem.code,
        "severity": problem.severity,
        "at": _place(problem.at, sources),
        "message": problem.message,
        "label": problem.label,
        "related": [{"at": _place(at, sources), "text": text} for at, text in problem.related],
        "help": problem.help,
        "witness": problem.witness,
    }


def _place(at: Location, sources: Sources) -> dict[str, object]:
    return {"file": sources.names[at.file], "line": at.line}

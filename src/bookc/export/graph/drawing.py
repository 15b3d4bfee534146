"""Draws a checked book as HTML, DOT or Mermaid."""

import json
from collections.abc import Callable, Mapping
from functools import cache, partial
from importlib.resources import files

from markupsafe import Markup

from bookc.compiler.pipeline import Report
from bookc.export.graph.chart import Chart
from bookc.export.graph.data import data_of
from bookc.export.graph.diagram import diagram_of, dot_text, mermaid_text
from bookc.export.graph.marking import mark
from bookc.export.graph.sources import Sources
from bookc.export.graph.tracing import trace
from bookc.export.job import Exported, ExportError, Loss
from bookc.export.limits import within_limits
from bookc.export.templates import render
from bookc.project import Project

_SCRIPTS = ("layers", "layout", "rows", "book", "scene", "paint", "camera", "panel", "main")
_MERMAID_EDGES, _MERMAID_CHARACTERS = 500, 50_000


def chart_of(project: Project, report: Report) -> Chart:
    if report.book is None:
        raise ExportError(f"{project.name} can't be drawn until its errors are mended")
    sources = Sources(project)
    chart = trace(report.book, sources)
    mark(chart, report, sources)
    return chart


@cache
def script() -> str:
    """The page's one script. It is the same for every book, so a Content-Security-Policy can name its hash."""
    return '"use strict";\n(() => {\n' + "\n".join(_static(f"{name}.js") for name in _SCRIPTS) + "})();"


def _static(name: str, package: str = "graph") -> str:
    return files(f"bookc.export.{package}").joinpath("static", name).read_text(encoding="utf-8")


def _render(project: Project, name: str, context: Mapping[str, object], **filters: Callable[..., str]) -> str:
    return within_limits(project, "graph", partial(render, project, f"graph/{name}", context, filters=filters))


def as_html(project: Project, report: Report, pages_only: bool = False) -> str:
    chart = chart_of(project, report)
    data = json.dumps(data_of(chart, Sources(project), pages_only), ensure_ascii=False, separators=(",", ":"))
    context = {
        "title": chart.title,
        "proof": chart.proof,
        "verdict": chart.verdict,
        "style": Markup(_static("look/base.css", "web") + _static("graph.css")),
        "data": Markup(data.replace("<", "\\u003c")),
        "script": Markup(script()),
    }
    return _render(project, "graph.html", context)


def as_dot(project: Project, report: Report, pages_only: bool = False) -> str:
    diagram = diagram_of(chart_of(project, report), pages_only)
    return _render(project, "graph.dot", diagram._asdict(), text=dot_text)


def as_mermaid(project: Project, report: Report, pages_only: bool = False) -> Exported:
    diagram = diagram_of(chart_of(project, report), pages_only)
    text = _render(project, "graph.mmd", diagram._asdict(), text=mermaid_text)
    if len(diagram.arrows) <= _MERMAID_EDGES and len(text) <= _MERMAID_CHARACTERS:
        return Exported(text)
    message = (
        f"this has {len(diagram.arrows):,} edges and {len(text):,} characters, and Mermaid may refuse more than "
        f"{_MERMAID_EDGES} or {_MERMAID_CHARACTERS:,} unless its `maxEdges` and `maxTextSize` are raised; "
        f"try {'' if pages_only else '--pages, or '}an .html file"
    )
    return Exported(text, (Loss(None, message),))

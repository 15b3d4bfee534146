"""A chart as boxes and arrows, for Graphviz and Mermaid to lay out."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from bookc.export.graph.chart import ENDINGS, MARK_WORDS, Chart, ChartEdge, ChartNode

_WIDTH, _MOST_LABELS = 32, 4
_RESULTS = {"win": "win", "loss": "loss", "end": "ending"}
# Mermaid reads Markdown, HTML, maths and icons in a label, finds `direction TB` anywhere in a line, and uses the four
# letters as its own placeholders. So only what is plainly harmless is left unescaped.
_UNSAFE_IN_MERMAID = re.compile(r"[^\w ,'?.\u00a1-\U0010ffff]|[_ﬂ°¶ß\u2028\u2029]|\.(?=\S)|(?<=\d)\.|(?<=direction) ")


class Box(NamedTuple):
    id: str
    kind: str
    lines: list[str]
    mark: str
    """Its gravest, if it has any."""
    is_start: bool


class Arrow(NamedTuple):
    source: str
    target: str
    verb: str
    lines: list[str]
    mark: str


class Cluster(NamedTuple):
    id: str
    title: str
    boxes: list[Box]


class Diagram(NamedTuple):
    title: str
    verdict: str
    clusters: list[Cluster]
    boxes: list[Box]
    """Those on no page."""
    arrows: list[Arrow]


def diagram_of(chart: Chart, pages_only: bool) -> Diagram:
    def shown(node: ChartNode) -> ChartNode:
        return chart.pages[node.page] if pages_only and node.page and node.kind not in ENDINGS else node

    ids = {node: f"n{number}" for number, node in enumerate(dict.fromkeys(map(shown, chart.nodes)))}
    boxes: dict[str | None, list[Box]] = defaultdict(list)
    for node, id in ids.items():
        boxes[None if pages_only else node.page].append(_box(id, node, node is shown(chart.start)))
    ways: dict[tuple[ChartNode, ChartNode], list[ChartEdge]] = defaultdict(list)
    for edge in chart.edges:
        source, target = shown(edge.source), shown(edge.target)
        if source is not target or source.kind != "page":
            ways[source, target].append(edge)
    arrows = [
        _arrow(ids[source], ids[target], edges, source.kind == "page") for (source, target), edges in ways.items()
    ]
    pages = () if pages_only else enumerate(chart.pages.values())
    clusters = [Cluster(f"cluster{number}", page.title, boxes[page.id]) for number, page in pages]
    return Diagram(chart.title, chart.verdict, clusters, boxes[None], arrows)


def _box(id: str, node: ChartNode, is_start: bool) -> Box:
    marks = node.ordered_marks
    notes = [*["start"] * is_start, *filter(None, [_RESULTS.get(node.kind)]), *(MARK_WORDS[mark] for mark in marks)]
    is_loose = node.kind in ("action", "trigger") and node.page in (None, "@cards")
    lines = [node.title, node.caption if is_loose or node.kind == "page" else "", f"({', '.join(notes)})" * bool(notes)]
    return Box(id, node.kind, _wrapped(lines), marks[0] if marks else "", is_start)


def _arrow(source: str, target: str, edges: list[ChartEdge], from_page: bool) -> Arrow:
    labels = [*dict.fromkeys(edge.outer_label if from_page else edge.label for edge in edges)]
    labels = [label or "by default" for label in labels] if len(labels) > 1 else labels
    if len(labels) > _MOST_LABELS:
        labels[_MOST_LABELS - 1 :] = [f"and {len(labels) - _MOST_LABELS + 1} more"]
    verbs = {edge.verb for edge in edges}
    mark = "dead" if all(edge.dead for edge in edges) else "soft-lock" if any(edge.locks for edge in edges) else ""
    lines = _wrapped(labels if len(labels) == 1 else [f"• {label}" for label in labels])
    return Arrow(source, target, verbs.pop() if len(verbs) == 1 else "goto", lines, mark)


def _wrapped(texts: Iterable[str]) -> list[str]:
    return [
        line for text in texts for line in textwrap.wrap(text, _WIDTH, break_long_words=False, break_on_hyphens=False)
    ]


def dot_text(lines: str | list[str]) -> str:
    """Graphviz reads entities and backslashes in a label, and older ones refuse a very long string."""
    text = lines if isinstance(lines, str) else "\n".join(lines)
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n"})
    return " + ".join(f'"{text[at : at + 2000].translate(escapes)}"' for at in range(0, len(text) or 1, 2000))


def mermaid_text(lines: str | list[str]) -> str:
    lines = [lines] if isinstance(lines, str) else lines
    escaped = (_UNSAFE_IN_MERMAID.sub(lambda found: f"#{ord(found[0])};", line) for line in lines)
    return f'"{"<br>".join(escaped).strip() or "#32;"}"'

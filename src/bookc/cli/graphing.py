"""`bookc graph`."""

import sys
from collections.abc import Sequence
from pathlib import Path

from bookc.cli import checking, outputs
from bookc.cli.render.progress import proof_progress
from bookc.cli.render.terminal import Terminal
from bookc.cli.writing import find_source, warn_of
from bookc.export.graph import drawing
from bookc.export.job import Exported
from bookc.files import FileError

_DRAWERS = {
    ".html": (drawing.as_html, outputs.GRAPH_PAGE),
    ".dot": (drawing.as_dot, outputs.GRAPH_DOT),
    ".mmd": (drawing.as_mermaid, outputs.GRAPH_MERMAID),
}


def graph(path: Path, file: Path, pages_only: bool, effort: int, packs: Sequence[Path], force: bool) -> int:
    """A book with faults is still drawn, as showing them is the point."""
    if file.suffix.lower() not in _DRAWERS:
        raise FileError(f"{file} doesn't say which format to draw; name an .html, .dot or .mmd file")
    draw, kind = _DRAWERS[file.suffix.lower()]
    project, terminal = find_source(path, packs), Terminal(sys.stderr)
    output = outputs.Output(file, kind, [project], force)
    with proof_progress() as progress:
        report = project.check(effort, progress)
    checking.show(terminal, project, report, effort)
    if report.book is None:
        terminal.say("Nothing was drawn.", "bold", "red")
        return 1
    drawn = draw(project, report, pages_only)
    assert isinstance(drawn, str | Exported)
    content, losses = Exported(drawn) if isinstance(drawn, str) else drawn
    output.write(content)
    warn_of(losses, project, terminal)
    terminal.say(f"Drew {file}.")
    return 0

"""`bookc graph`."""

import sys
from collections.abc import Sequence
from pathlib import Path

from bookc.cli import checking
from bookc.cli.progress import proof_progress
from bookc.cli.terminal import Terminal
from bookc.cli.writing import find_source, spare_sources, warn_of
from bookc.export.graph import drawing
from bookc.export.job import Exported
from bookc.files import FileError, write_atomically

_DRAWERS = {".html": drawing.as_html, ".dot": drawing.as_dot, ".mmd": drawing.as_mermaid}


def graph(path: Path, output: Path, pages_only: bool, effort: int, packs: Sequence[Path]) -> int:
    """A book with faults is still drawn, as showing them is the point."""
    draw = _DRAWERS.get(output.suffix.lower())
    if draw is None:
        raise FileError(f"{output} doesn't say which format to draw; name an .html, .dot or .mmd file")
    project, terminal = find_source(path, packs), Terminal(sys.stderr)
    spare_sources(output, project)
    with proof_progress() as progress:
        report = project.check(effort, progress)
    checking.show(terminal, project, report, effort)
    if report.book is None:
        terminal.say("Nothing was drawn.", "bold", "red")
        return 1
    drawn = draw(project, report, pages_only)
    assert isinstance(drawn, str | Exported)
    content, losses = Exported(drawn) if isinstance(drawn, str) else drawn
    write_atomically(output, content)
    warn_of(losses, project, terminal)
    terminal.say(f"Drew {output}.")
    return 0

"""Prose with every alternative shown at once."""

from collections.abc import Iterator

from bookc.export.graph.chart import StyledText
from bookc.export.graph.sources import Sources
from bookc.runtime.messages.spelling import spell
from bookc.runtime.model import book as m
from bookc.runtime.text import bare


def runs_of(parts: tuple[m.Part, ...], sources: Sources, style: str = "") -> Iterator[StyledText]:
    for part in parts:
        if isinstance(part, str):
            yield StyledText(part, style)
        elif isinstance(part, m.Show):
            # What the table keeps is shown through a guess, which is named after it.
            yield StyledText(
                f"{{{bare(part.variable.removesuffix(' ?').replace('·', '.').replace('∕', '/'))}}}", "code"
            )
        elif isinstance(part, m.Styled):
            yield from runs_of(part.parts, sources, f"{style} {part.style}".strip())
        else:
            at = part.condition.at
            yield StyledText(f"{{if {spell(part.condition) if at.made else sources.words(at)}: ", "code")
            yield from runs_of(part.then.parts, sources, style)
            if part.otherwise:
                yield StyledText(" | ", "code")
                yield from runs_of(part.otherwise.parts, sources, style)
            yield StyledText("}", "code")

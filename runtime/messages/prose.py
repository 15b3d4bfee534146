"""Turns a compiled paragraph into the text that players read now."""

import re
from collections.abc import Iterator
from itertools import groupby

from bookc.runtime.messages.events import Paragraph, Run
from bookc.runtime.messages.labels import value_text
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Memory

_AROUND_BREAK = re.compile(r" *\n *")


def unchanging(prose: m.Prose) -> Paragraph | None:
    """The paragraph, if it is plain text."""
    if len(prose.parts) == 1 and isinstance(text := prose.parts[0], str) and "\n" not in text:
        return Paragraph(text, (Run(text),))
    return None


def render(prose: m.Prose, book: m.Book, memory: Memory, first_time: bool) -> Paragraph | None:
    """None when conditions leave nothing to read."""

    def runs(parts: tuple[m.Part, ...], emphasis: bool, strong: bool) -> Iterator[Run]:
        for part in parts:
            if isinstance(part, str):
                yield Run(part, emphasis, strong)
            elif isinstance(part, m.Show):
                yield Run(value_text(book, part.variable, memory.values), emphasis, strong)
            elif isinstance(part, m.Styled):
                yield from runs(part.parts, emphasis or part.style == "emphasis", strong or part.style == "strong")
            elif arm := part.then if memory.holds(part.condition, first_time) else part.otherwise:
                yield from runs(arm.parts, emphasis, strong)

    if plain := unchanging(prose):
        return plain
    tidy = _tidied(runs(prose.parts, False, False))
    return Paragraph("".join(run.text for run in tidy), tidy) if tidy else None


def _tidied(runs: Iterator[Run]) -> tuple[Run, ...]:
    """Joins runs of one style, without the spaces that an empty arm or a line break leaves behind."""
    kept: list[Run] = []
    for run in runs:
        text = run.text.lstrip(" ") if not kept or kept[-1].text[-1] in " \n" else run.text
        if text:
            kept.append(Run(text, run.emphasis, run.strong))
    while kept and not kept[-1].text.strip(" \n"):
        kept.pop()
    if kept:
        kept[-1] = Run(kept[-1].text.rstrip(" \n"), kept[-1].emphasis, kept[-1].strong)
    return tuple(
        Run(_AROUND_BREAK.sub("\n", "".join(run.text for run in alike)), *style)
        for style, alike in groupby(kept, lambda run: (run.emphasis, run.strong))
    )

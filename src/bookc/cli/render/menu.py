"""A decision's options, numbered, with their notes and odds."""

from collections.abc import Mapping
from math import ceil

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from bookc.cli.render.piece_signs import tinted
from bookc.cli.render.screen import plain
from bookc.runtime.table.state.decisions import Decision, Option

_FEWEST_IN_COLUMNS = 5
_NUMBER_WIDTH, _GAP = 5, 1


def numbered(question: Decision) -> dict[int, Option]:
    """At the setup, 2 has to mean two players."""
    first = question.options[0].number if question.kind == "setup" else None
    return dict(enumerate(question.options, first or 1))


def menu(question: Decision, asides: Mapping[str, str], width: int) -> list[RenderableType]:
    """Short options share their lines. `asides` has more to say of some, by label."""
    entries = {number: _entry(option, asides.get(option.label, "")) for number, option in numbered(question).items()}
    if max(entry.cell_len for entry in entries.values()) + _NUMBER_WIDTH > width:
        wrapped = Table.grid(padding=(0, 1))
        wrapped.add_column(justify="right", min_width=_NUMBER_WIDTH - 1, style="bold cyan")
        wrapped.add_column(overflow="fold")
        for number, entry in entries.items():
            wrapped.add_row(f"{number}.", entry)
        return [wrapped]
    cells = [Text.assemble((f"{number:>3}. ", "bold cyan"), entry) for number, entry in entries.items()]
    for count in (3, 2) if len(cells) >= _FEWEST_IN_COLUMNS else ():
        rows = ceil(len(cells) / count)
        columns = [cells[start : start + rows] for start in range(0, len(cells), rows)]
        widths = [max(cell.cell_len for cell in column) + _GAP for column in columns]
        if sum(widths) - _GAP <= width:
            return [_row(cells[row::rows], widths) for row in range(rows)]
    return [*cells]


def _row(cells: list[Text], widths: list[int]) -> Text:
    for cell, width in zip(cells[:-1], widths, strict=False):
        cell.pad_right(width - cell.cell_len)
    return Text.assemble(*cells)


def _entry(option: Option, aside: str) -> Text:
    notes = "; ".join(filter(None, (aside, option.note or _usual_note(option))))
    entry = Text.assemble(tinted(option.label) if option.pay and not option.space else plain(option.label))
    if notes:
        entry.append(tinted(f" ({notes})", "dim") if option.verb == "move" else plain(f" ({notes})", "dim"))
    if option.odds is not None:
        entry.append(f" {percentage(option.odds)}", "green" if option.odds >= 0.5 else "yellow")
    return entry


def _usual_note(option: Option) -> str:
    if option.attribute and option.number is not None:
        return f"tests {option.attribute} {option.number}"
    return f"{option.number} in all" if option.verb == "play" and option.number is not None else ""


def percentage(odds: float) -> str:
    """Only what is certain is rounded to 0 or 100."""
    return f"{round(odds * 100) if odds in (0, 1) else min(99, max(1, round(odds * 100)))}%"

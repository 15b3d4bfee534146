"""Diagnostics as a writer reads them: the message, the source, and what to do."""

import textwrap
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from bookc.cli.render.terminal import Terminal, printable
from bookc.dsl.diagnostic import Diagnostic, Label, Location
from bookc.dsl.wording import listing

_WIDTH = 100
_WITNESS_LINES = 30


class Excerpts:
    def __init__(self, terminal: Terminal, texts: Mapping[str, str]) -> None:
        self.terminal = terminal
        self._texts = texts
        self._lines: dict[str, list[str]] = {}

    def diagnostics(self, diagnostics: Iterable[Diagnostic]) -> None:
        """The same message in several places is usually one mistake, so it is shown once, unless each has a witness."""
        alike: dict[object, list[Diagnostic]] = {}
        for diagnostic in diagnostics:
            key = (diagnostic.code, diagnostic.message, diagnostic.label, diagnostic.help, diagnostic.related)
            apart = diagnostic.code == "syntax" or diagnostic.witness is not None
            alike.setdefault(diagnostic if apart else key, []).append(diagnostic)
        for first, *others in alike.values():
            self._diagnostic(first, [other.at for other in others])

    def _diagnostic(self, diagnostic: Diagnostic, also: Sequence[Location]) -> None:
        terminal, color = self.terminal, "red" if diagnostic.severity == "error" else "yellow"
        heading = terminal.styled(f"{diagnostic.severity}[{diagnostic.code}]", "bold", color)
        terminal.write(heading, terminal.styled(f": {diagnostic.message}", "bold"))
        self.show(Label(diagnostic.at, diagnostic.label), diagnostic.related, color)
        if also:
            self._paragraph(f"The same goes for {listing([f'{at.file}:{at.line}' for at in also], most=20)}.")
        if diagnostic.witness is not None and not diagnostic.code.startswith("unconfirmed"):
            self._witness(diagnostic.witness)
        more = (
            "" if diagnostic.code in ("syntax", "unknown-name") else f"More:\xa0bookc\xa0explain\xa0{diagnostic.code}"
        )
        if advice := f"{diagnostic.help} {more}".strip():
            self._paragraph(advice)
        terminal.say()

    def _paragraph(self, text: str) -> None:
        lines = textwrap.wrap(printable(text), _WIDTH - 2, break_long_words=False, break_on_hyphens=False)
        self.terminal.say(textwrap.indent("\n".join(lines).replace("\xa0", " "), "  "))

    def _witness(self, moves: Sequence[str]) -> None:
        if not moves:
            self.terminal.say("  It happens before the first move.")
            return
        self.terminal.say("  To see it happen:")
        if len(moves) > _WITNESS_LINES:
            half = _WITNESS_LINES // 2
            gap = f"# ... {len(moves) - 2 * half:,} more moves; --format json lists them all"
            moves = [*moves[:half], gap, *moves[-half:]]
        for move in moves:
            self.terminal.say(f"      {move}", "cyan")

    def show(self, primary: Label, related: Sequence[Label] = (), color: str = "red") -> None:
        terminal = self.terminal
        labels = [primary, *related]
        gutter = max(len(str(label.at.line)) for label in labels) + 1
        previous: Location | None = None
        for (file, line), together in groupby(labels, lambda label: label.at[:2]):
            on_line = list(together)
            at = on_line[0].at
            if previous is None or previous.file != file or not 0 < line - previous.line < 3:
                terminal.write(
                    terminal.styled(f"{'':{gutter}} ┌─ ", "blue"),
                    terminal.styled(f"{file}:{line}:{at.column}"),
                )
            elif line - previous.line == 2:
                self._source_line(gutter, line - 1, self._visible(at._replace(line=line - 1, column=1))[0])
            text, skipped = self._visible(at)
            self._source_line(gutter, line, text)
            for label in on_line:
                start = max(0, label.at.column - 1 - skipped)
                marks = ("^" if label is primary else "-") * max(1, _cells(text[start : label.at.end - 1 - skipped]))
                terminal.write(
                    terminal.styled(f"{'':{gutter}} │ ", "blue"),
                    " " * _cells(text[:start]),
                    terminal.styled(f"{marks} {label.text}".rstrip(), color if label is primary else "blue"),
                )
            previous = at

    def _source_line(self, gutter: int, line: int, text: str) -> None:
        self.terminal.write(self.terminal.styled(f"{line:>{gutter}} │ ", "blue"), text.replace("\t", "    ").rstrip())

    def _visible(self, at: Location) -> tuple[str, int]:
        """The part of a line around a place, and how many characters were dropped before it."""
        if at.file not in self._lines:
            self._lines[at.file] = self._texts.get(at.file, "").split("\n")
        text = "".join(self._lines[at.file][at.line - 1 : at.line])
        skipped = at.column - _WIDTH // 3 if at.column > _WIDTH * 2 // 3 and len(text) > _WIDTH else 0
        shown = text[skipped : skipped + _WIDTH] + "…" * (len(text) > skipped + _WIDTH)
        return printable("…" + shown[1:] if skipped else shown), skipped


def _cells(text: str) -> int:
    """How wide a terminal draws the text."""
    return sum(
        4 if character == "\t"
        else 0 if unicodedata.category(character) in ("Mn", "Me", "Cf")
        else 2 if unicodedata.east_asian_width(character) in "WF"
        else 1
        for character in text
    )  # fmt: skip

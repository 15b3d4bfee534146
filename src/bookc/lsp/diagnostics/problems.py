"""Puts the compiler's diagnostics in the protocol's terms, and carries the proof's across edits."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from lsprotocol import types

from bookc.dsl.diagnostic import Diagnostic, Label, Location
from bookc.dsl.parser import parse
from bookc.dsl.parsing.outline import rows_of
from bookc.lsp.documents import Document
from bookc.lsp.open_books import Snapshot
from bookc.lsp.workspace import dialect_for
from bookc.project import Project
from bookc.runtime.text import quoted

UNDECIDED = "undecided"
AS_LAST_SAVED = " (as of the last save)"

_Severity = types.DiagnosticSeverity
_UNNECESSARY = ("unused-name", "unreachable-statement", "unused-allow")
_WITNESS_LINES = 30


def undecided(question: Label) -> Diagnostic:
    message = f"the proof ran out of budget, and didn't decide this: {question.text}"
    return Diagnostic(UNDECIDED, "warning", question.at, message, help="Try `bookc check --effort 4`.")


def of_a_stray_pack(book: Snapshot, pack: Project) -> tuple[Diagnostic, ...]:
    """Without its book, only a pack's syntax can be checked."""
    dialect, found = dialect_for(book.family), []
    for path, source in pack.files:
        found += parse(source.renamed(path.as_posix()), "top", dialect)[1]
    reason = f"its book, {quoted(pack.title)}, isn't here" if pack.title else "it doesn't say which book it is `for`"
    path, source = next(file for file in pack.files if file.source.is_pack_header)
    rows = rows_of(source.text)
    line = next(row.number for row in rows if not row.indent and row.text[row.start :].lower().startswith("pack"))
    at, help = Location(path.as_posix(), line, 1, 1 + len("pack")), "Open a folder that holds the pack and its book."
    return *found, Diagnostic("stray-pack", "warning", at, f"this pack's names can't be checked: {reason}", help=help)


def carried(found: Diagnostic, then: Mapping[Path, Document], now: Mapping[Path, Document]) -> Iterator[Diagnostic]:
    """At the place that its line has moved to. Nothing, if that line has been edited or removed."""

    def moved(at: Location) -> Location | None:
        document = now.get(Path(at.file))
        line = document and document.line_now(then[Path(at.file)], at.line)
        return at._replace(line=line) if line else None

    if at := moved(found.at):
        related = tuple(Label(place, text) for old, text in found.related if (place := moved(old)))
        yield replace(found, at=at, related=related, message=found.message + AS_LAST_SAVED)


def for_the_editor(book: Snapshot, found: Diagnostic) -> types.Diagnostic:
    def location(at: Location) -> types.Location:
        return book.location(Path(at.file), at.line, (at.column, at.end))

    severity = _Severity.Error if found.severity == "error" else _Severity.Warning
    return types.Diagnostic(
        location(found.at).range,
        "\n".join(filter(None, (found.message, found.label, found.help, _witness(found)))),
        severity=_Severity.Information if found.code == UNDECIDED else severity,
        code=found.code,
        source="bookc",
        tags=[types.DiagnosticTag.Unnecessary] if found.code in _UNNECESSARY else None,
        related_information=[types.DiagnosticRelatedInformation(location(at), text) for at, text in found.related]
        or None,
    )


def _witness(found: Diagnostic) -> str:
    if found.witness is None:
        return ""
    if not found.witness:
        return "It happens before the first move."
    if any(line.startswith("decide ") for line in found.witness):
        return "A recorded game leads here. Keep it with the quick fix, and take over with `bookc play --walkthrough`."
    left_out = len(found.witness) - _WITNESS_LINES
    moves = [f"# ... after {left_out:,} moves"] * (left_out > 0) + list(found.witness[-_WITNESS_LINES:])
    return "\n  ".join(["To see it happen:", *moves])

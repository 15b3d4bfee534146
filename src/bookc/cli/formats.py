"""`bookc check`'s findings for other programs: JSON, SARIF and GitHub's annotations."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bookc import __version__
from bookc.compiler.catalog import CODES
from bookc.compiler.pipeline import Report
from bookc.dsl.diagnostic import Diagnostic, Label, Location


def as_json(book: Path, report: Report) -> dict[str, Any]:
    return {
        "book": book.as_posix(),
        "proof": report.proof,
        "never_read": report.never_read,
        "undecided": [_label_json(label) for label in report.undecided],
        "diagnostics": [
            {
                "code": diagnostic.code,
                "severity": diagnostic.severity,
                **_label_json(Label(diagnostic.at, diagnostic.message)),
                "label": diagnostic.label,
                "help": diagnostic.help,
                "related": [_label_json(label) for label in diagnostic.related],
                **({} if diagnostic.witness is None else {"witness": diagnostic.witness}),
            }
            for diagnostic in report.diagnostics
        ],
    }


def _label_json(label: Label) -> dict[str, Any]:
    file, line, column, end = label.at
    return {"file": file, "line": line, "column": column, "end_column": end, "message": label.text}


def as_sarif(reports: Sequence[Report]) -> dict[str, Any]:
    rules = [
        {
            "id": code.name,
            "fullDescription": {"text": " ".join(code.meaning.split())},
            "help": {"text": " ".join(code.fix.split())},
            "defaultConfiguration": {"level": code.severity},
        }
        for code in CODES.values()
    ]
    results = [
        {
            "ruleId": diagnostic.code,
            "level": diagnostic.severity,
            "message": {"text": _full_text(diagnostic)},
            "locations": [_sarif_location(diagnostic.at)],
            "relatedLocations": [
                {"id": index, "message": {"text": label.text}, **_sarif_location(label.at)}
                for index, label in enumerate(diagnostic.related)
            ],
        }
        for report in reports
        for diagnostic in report.diagnostics
    ]
    undecided = [
        {
            "level": "warning",
            "message": {"text": f"Undecided: {label.text}"},
            "locations": [_sarif_location(label.at)],
        }
        for report in reports
        for label in report.undecided
    ]
    run = {
        "tool": {"driver": {"name": "bookc", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": undecided}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _sarif_location(at: Location) -> dict[str, Any]:
    uri = Path(at.file).as_uri() if Path(at.file).is_absolute() else quote(at.file, errors="surrogateescape")
    region = {"startLine": at.line, "startColumn": at.column, "endColumn": at.end}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def as_github(report: Report) -> Iterator[str]:
    for diagnostic in report.diagnostics:
        yield _annotation(diagnostic.severity, diagnostic.at, diagnostic.code, _full_text(diagnostic))
    for label in report.undecided:
        yield _annotation("warning", label.at, "undecided", label.text)


def _annotation(level: str, at: Location, title: str, text: str) -> str:
    file = _escaped(at.file).replace(":", "%3A").replace(",", "%2C")
    return f"::{level} file={file},line={at.line},col={at.column},endColumn={at.end},title={title}::{_escaped(text)}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _full_text(diagnostic: Diagnostic) -> str:
    headline = f"{diagnostic.message} ({diagnostic.label})" if diagnostic.label else diagnostic.message
    lines = [headline, *(f"{at.file}:{at.line}: {text}" for at, text in diagnostic.related)]
    if diagnostic.witness:
        lines += ["To see it happen:", *(f"    {move}" for move in diagnostic.witness)]
    return "\n".join([*lines, diagnostic.help]).strip()

"""`bookc check`'s findings for other programs: JSON, SARIF and GitHub's annotations."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from bookc import __version__
from bookc.compiler.checks.unchecked import UNDECIDED
from bookc.compiler.pipeline import Report, all_codes
from bookc.dsl.diagnostic import Code, Diagnostic, Label, Location
from bookc.project import Project

_ANNOTATIONS_SHOWN = 10
"""Of each level, by GitHub, in one step."""


class Finding(NamedTuple):
    diagnostic: Diagnostic
    """With its places as they are in the saved files."""
    source_line: str
    accepted: bool


def findings(project: Project, report: Report) -> Iterator[Finding]:
    """The diagnostics, and the open questions as diagnostics too."""
    accepted = set(report.accepted)
    questions = [
        (UNDECIDED.at(at, f"the proof didn't decide {text}", help=_joined(UNDECIDED.fix)), (at, text) in accepted)
        for at, text in report.undecided
    ]
    lines = {file: text.split("\n") for file, text in project.texts.items()} if report.diagnostics or questions else {}
    for each, is_accepted in (*((diagnostic, False) for diagnostic in report.diagnostics), *questions):
        line = "".join(lines.get(each.at.file, [])[each.at.line - 1 : each.at.line])
        related = tuple(Label(project.as_saved(at), text) for at, text in each.related)
        yield Finding(replace(each, at=project.as_saved(each.at), related=related), line, is_accepted)


def as_json(project: Project, report: Report) -> dict[str, Any]:
    def labelled(label: Label) -> dict[str, Any]:
        file, line, column, end = project.as_saved(label.at)
        return {"file": file, "line": line, "column": column, "end_column": end, "message": label.text}

    accepted = set(report.accepted)
    return {
        "book": project.subject.as_posix(),
        "proof": report.proof,
        **(
            {"played": {key: getattr(report.played, key) for key in ("players", "confirmed", "unconfirmed")}}
            if report.played
            else {}
        ),
        "never_read": report.never_read,
        "undecided": [labelled(label) | {"accepted": label in accepted} for label in report.undecided],
        "diagnostics": [
            {
                "code": diagnostic.code,
                "severity": diagnostic.severity,
                **labelled(Label(diagnostic.at, diagnostic.message)),
                "label": diagnostic.label,
                "help": diagnostic.help,
                "related": [labelled(label) for label in diagnostic.related],
                **({} if diagnostic.witness is None else {"witness": diagnostic.witness}),
            }
            for diagnostic in report.diagnostics
        ],
    }


def as_sarif(found: Sequence[Finding]) -> dict[str, Any]:
    import hashlib  # Loading OpenSSL would delay every other check.

    alike: Counter[str] = Counter()
    results = []
    for diagnostic, source_line, accepted in found:
        # Made of the line's words and not its number, so that an alert outlives edits above it.
        identity = "\0".join((diagnostic.code, diagnostic.at.file, *source_line.split()))
        digest = hashlib.sha256(identity.encode("utf-8", "backslashreplace")).hexdigest()[:16]
        alike[digest] += 1
        results.append(
            {
                "ruleId": diagnostic.code,
                "level": "note" if accepted else diagnostic.severity,
                "message": _sarif_message(_full_text(diagnostic)),
                "locations": [_sarif_location(diagnostic.at)],
                "relatedLocations": [
                    {"id": index, "message": _sarif_message(label.text), **_sarif_location(label.at)}
                    for index, label in enumerate(diagnostic.related)
                ],
                "partialFingerprints": {"primaryLocationLineHash": f"{digest}:{alike[digest]}"},
                **({"suppressions": [{"kind": "inSource"}]} if accepted else {}),
            }
        )
    partial = any(each.diagnostic.code == UNDECIDED.name for each in found)
    notes = [{"level": "warning", "message": _sarif_message("The proof is partial.")}] * partial
    run = {
        "tool": {
            "driver": {"name": "bookc", "version": __version__, "rules": list(map(_sarif_rule, all_codes().values()))}
        },
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _sarif_rule(code: Code) -> dict[str, Any]:
    meaning = _joined(code.meaning)
    return {
        "id": code.name,
        "shortDescription": _sarif_message(meaning.partition(". ")[0].removesuffix(".") + "."),
        "fullDescription": _sarif_message(meaning),
        "help": _sarif_message(_joined(code.fix)),
        "defaultConfiguration": {"level": code.severity},
    }


def _joined(text: str) -> str:
    return " ".join(text.split())


def _sarif_message(text: str) -> dict[str, str]:
    """A single brace would begin a placeholder, and square brackets before a parenthesis a link."""
    if "](" in text:
        text = text.replace("[", "\\[").replace("]", "\\]")
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _sarif_location(at: Location) -> dict[str, Any]:
    uri = Path(at.file).as_uri() if Path(at.file).is_absolute() else quote(at.file, errors="surrogateescape")
    region = {"startLine": at.line, "startColumn": at.column, "endLine": at.line, "endColumn": at.end}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def as_github(found: Sequence[Finding]) -> Iterator[str]:
    """Faults come before open questions, as GitHub shows only the first few."""
    counts: Counter[str] = Counter()
    told = (finding.diagnostic for finding in found if not finding.accepted)
    for each in sorted(told, key=lambda diagnostic: diagnostic.code == UNDECIDED.name):
        counts[each.severity] += 1
        # The log, where the rest must be read, doesn't show an annotation's place.
        place = f"{each.at.file}:{each.at.line}: " if counts[each.severity] > _ANNOTATIONS_SHOWN else ""
        yield _annotation(each.severity, each.at, each.code, place + _full_text(each))
    if more := sum(max(0, count - _ANNOTATIONS_SHOWN) for count in counts.values()):
        yield f"::notice title=bookc::GitHub shows ten errors and ten warnings. This step's log has {more:,} more."


def _annotation(level: str, at: Location, title: str, text: str) -> str:
    file = _escaped(at.file).replace(":", "%3A").replace(",", "%2C")
    return f"::{level} file={file},line={at.line},col={at.column},endColumn={at.end},title={title}::{_escaped(text)}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _full_text(diagnostic: Diagnostic) -> str:
    headline = f"{diagnostic.message} ({diagnostic.label})" if diagnostic.label else diagnostic.message
    lines = [headline, *(f"{at.file}:{at.line}: {text}" for at, text in diagnostic.related)]
    if diagnostic.witness and not diagnostic.code.startswith("unconfirmed"):
        lines += ["To see it happen:", *(f"    {move}" for move in diagnostic.witness)]
    return "\n".join([*lines, diagnostic.help]).strip()

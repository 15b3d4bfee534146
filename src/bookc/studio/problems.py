"""Diagnostics and walkthroughs' results, each with the lines that it is about."""

from typing import NamedTuple

from bookc.compiler.catalog import CODES
from bookc.dsl.diagnostic import Diagnostic, Label
from bookc.runtime.walkthroughs import runner
from bookc.studio.builds import Build, Json
from bookc.studio.tours import rows_of

MOST_LISTED = 200
_LINES_AROUND = 1
_LONGEST_LINE = 2_000


class Found(NamedTuple):
    problem: Diagnostic
    build: Build
    """The one that it was found in, which is an earlier one until the proof has caught up."""

    @property
    def key(self) -> str:
        return f"{self.build.number} {self.problem.code} {self.problem.at} {self.problem.message}"


def problem_of(found: Found, latest: Build) -> Json:
    problem, build = found
    code = CODES[problem.code]
    return {
        **{name: getattr(problem, name) for name in ("code", "severity", "message", "help")},
        "witness": None if problem.witness is None else ["\n".join(row) for row in rows_of(problem.witness)],
        "key": found.key,
        "stale": build is not latest,
        "blocking": code.blocking,
        "meaning": " ".join(code.meaning.split()),
        "excerpts": [excerpt_of(label, build) for label in (Label(problem.at, problem.label), *problem.related)],
    }


def excerpt_of(label: Label, build: Build) -> Json:
    at, spot = label.at, build.spot(label.at)
    first = max(1, at.line - _LINES_AROUND)
    lines = [line[:_LONGEST_LINE] for line in build.lines[spot["file"]][first - 1 : at.line + _LINES_AROUND]]
    # What a game's frame made has no end of its own.
    end = at.end or _LONGEST_LINE
    if first + len(lines) - 1 > at.line and not lines[-1].strip():
        lines.pop()
    return {"at": spot, "column": at.column, "end": end, "label": label.text, "first": first, "lines": lines}


def result_of(key: str, build: Build) -> Json:
    """Runs a walkthrough as `bookc test` does."""
    script = build.walkthroughs[key]
    run = runner.run(script, build.book)
    result: Json = {"key": key, "title": script.title, "at": build.place(script.at), "failure": None}
    result |= {"by_the_rules": script.by_the_rules, "advice": run.advice}
    if failure := run.failure:
        words = f"expected {failure.expected}, but {failure.happened}"
        result["failure"] = excerpt_of(Label(build.project.locate(failure.at), words), build)
    return result

"""Hands the vocabulary to the parser."""

import re
from collections.abc import Sequence
from functools import cache

from bookc.dsl.patterns import REPORT, Dialect, pattern
from bookc.dsl.source import Source
from bookc.runtime.registry import GAMES
from bookc.runtime.vocabulary.rows import WRITTEN

_RULES = re.compile(r"[\n\v\x85\u2028][^\S\n]++rules[^\S\n]++(\w++)", re.IGNORECASE)

REPORTS = {
    "table another {name:picked} is yes|no": "Says whether a `pick` or an `each` finds one more.",
    "table colony lost is yes|no": "Answers a question about the table.",
    "table {about:condition} is yes|no": "Answers a question about the table.",
    "table {about:value} is {answer:number}": "Answers a question about the table.",
    "table {about:condition} is {answer:state_value}": "Answers a question about the table.",
    "task {task:task}": "Completes a task.",
    "next game": "Begins the next game of the campaign.",
    "end campaign": "Ends the campaign between games.",
    "[before] {event:event}": "",
}
"""What the free text of a move can be, and its meaning. Play only compares that text, but an editor looks into it."""


def rules_of(sources: Sequence[Source]) -> str | None:
    """The board game that the header names. It decides how every line is read, so it is found first."""
    named = (found[1].lower() for source in sources if source.has_header and (found := _RULES.search(source.text)))
    first = next(named, None)
    return next((rules for rules in GAMES if rules == first), None)


@cache
def dialect_of(rules: str) -> Dialect:
    """Other games' rows come last, so that using one is a type error that names it, not a puzzle."""
    rows = sorted(WRITTEN, key=lambda row: not GAMES[rules].has(row))
    reports = [pattern(written, REPORT, written, "") for written in REPORTS]
    return Dialect([*(pattern(row.id, row.kind, row.pattern, row.opens) for row in rows), *reports])

"""Hands the vocabulary to the parser."""

import re
from collections.abc import Sequence
from functools import cache

from bookc.dsl.patterns import Dialect, pattern
from bookc.dsl.source import Source
from bookc.runtime.registry import GAMES
from bookc.runtime.vocabulary.rows import WRITTEN

_RULES = re.compile(r"[\n\v\x85\u2028][^\S\n]++rules[^\S\n]++(\w++)", re.IGNORECASE)


def rules_of(sources: Sequence[Source]) -> str | None:
    """The board game that the header names. It decides how every line is read, so it is found first."""
    named = (found[1].lower() for source in sources if source.has_header and (found := _RULES.search(source.text)))
    first = next(named, None)
    return first if first in GAMES else None


@cache
def dialect_of(rules: str) -> Dialect:
    """Other games' rows come last, so that using one is a type error that names it, not a puzzle."""
    rows = sorted(WRITTEN, key=lambda row: not GAMES[rules].has(row))
    return Dialect(pattern(row.id, row.kind, row.pattern, row.opens) for row in rows)

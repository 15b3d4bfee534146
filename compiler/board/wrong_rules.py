"""Notices a board book whose header doesn't name its game, where every other line would be a mistake."""

import re
from collections.abc import Sequence

from bookc.compiler.board.dialect import dialect_of
from bookc.compiler.lowering.symbols import UNKNOWN_NAME
from bookc.dsl.diagnostic import Diagnostic
from bookc.dsl.errors.rejected_board_lines import BoardComplaints
from bookc.dsl.mistake import SYNTAX
from bookc.dsl.parser import parse
from bookc.dsl.source import Source
from bookc.dsl.wording import names, nearest
from bookc.runtime.registry import GAMES

_RULES = re.compile(r"^[^\S\n]++rules[^\S\n]++(\w++)", re.IGNORECASE | re.MULTILINE)
_MOST_SUSPECTS = 10


def written_for_a_board(sources: Sequence[Source], found: Sequence[Diagnostic]) -> list[Diagnostic]:
    """What to report in place of a story book's syntax errors; nothing if they don't come of board lines."""
    # Each dialect reads every game's lines, so any will do.
    dialect, lines = dialect_of(next(iter(GAMES))), {source.name: source.text.split("\n") for source in sources}
    board = BoardComplaints(dialect)
    suspects = [
        problem.at
        for problem in sorted(found, key=lambda problem: problem.at)[:_MOST_SUSPECTS]
        if any(map(board.is_a_board_line, lines[problem.at.file][problem.at.line - 1 : problem.at.line]))
    ]
    if not suspects:
        return []
    remaining = [problem for source in sources for problem in parse(source, "top", dialect)[1]]
    faulty = {(problem.at.file, problem.at.line) for problem in remaining}
    at = next((at for at in suspects if (at.file, at.line) not in faulty), None)
    if at is None:
        return []
    line = lines[at.file][at.line - 1]
    headers = names((f"rules {game}" for game in GAMES), "or")
    cause = _misnamed_rules(sources) or SYNTAX.at(
        (at.file, at.line, len(line) - len(line.lstrip()) + 1, len(line.rstrip()) + 1),
        "this is a line of a board book, but the header names no board game",
        help=f"Write {headers} under the `book` line. If this is prose, begin it with `>`.",
    )
    return [cause, *remaining]


def _misnamed_rules(sources: Sequence[Source]) -> Diagnostic | None:
    for source in sources:
        if source.has_header and (named := _RULES.search(source.text)) and named[1].lower() != "story":
            before = source.text[: named.start(1)].split("\n")
            column, meant = len(before[-1]) + 1, nearest(named[1], GAMES)
            return UNKNOWN_NAME.at(
                (source.name, len(before), column, column + len(named[1])),
                f"this bookc has no rules called `{named[1]}`",
                help=f"Did you mean `{meant}`?" if meant else f"Write {names(('story', *GAMES), 'or')}.",
            )
    return None

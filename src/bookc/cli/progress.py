"""Tells the writer that a long proof is still going."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from bookc.cli.terminal import Terminal
from bookc.compiler.proof.budget import Progress

_QUIET_SECONDS = 1.5
_SECONDS_BETWEEN_LOG_LINES = 10


@contextmanager
def proof_progress() -> Iterator[Progress]:
    """On standard error: one line that is redrawn in a terminal, or a line now and then in a log."""
    terminal, redraws = Terminal(sys.stderr), sys.stderr.isatty()
    due, drawn = time.monotonic() + (_QUIET_SECONDS if redraws else _SECONDS_BETWEEN_LOG_LINES), 0

    def show(doing: str, spent: float) -> None:
        nonlocal due, drawn
        if time.monotonic() < due:
            return
        line = f"Proving: {doing} ({spent:.0%} of the budget spent)"
        if redraws:
            drawn = max(drawn, len(line))
            print(f"\r{line:<{drawn}}", end="", file=sys.stderr, flush=True)
        else:
            due = time.monotonic() + _SECONDS_BETWEEN_LOG_LINES
            terminal.say(line)

    try:
        yield show
    finally:
        if drawn:
            print(f"\r{'':<{drawn}}\r", end="", file=sys.stderr, flush=True)

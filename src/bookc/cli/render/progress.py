"""Tells the writer that long work is still going."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bookc.cli.render.terminal import Terminal
from bookc.compiler.proof.budget import Progress

_QUIET_SECONDS = 1.5
_SECONDS_BETWEEN_LOG_LINES = 10


@contextmanager
def proof_progress() -> Iterator[Progress]:
    with status_line() as say:
        yield lambda doing, spent: say(f"Proving: {doing} ({spent:.0%} of the budget spent)")


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """On standard error: one line that is redrawn in a terminal, or a line now and then in a log."""
    terminal, redraws = Terminal(sys.stderr), sys.stderr.isatty()
    due, drawn = time.monotonic() + (_QUIET_SECONDS if redraws else _SECONDS_BETWEEN_LOG_LINES), 0

    def show(line: str) -> None:
        nonlocal due, drawn
        if time.monotonic() < due:
            return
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

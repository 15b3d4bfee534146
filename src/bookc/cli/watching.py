"""`bookc check --watch`."""

import gc
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event

from bookc.cli.render.terminal import Terminal
from bookc.files import trouble_with
from bookc.runtime.errors import BookcError
from bookc.studio.watching import changes

_CLEAR_SCREEN = "\x1b[H\x1b[2J\x1b[3J"


def keep_checking(paths: Sequence[Path], check: Callable[[], object], redraw: bool) -> None:
    """Calls `check` now, and whenever a source or picture under `paths` changes, until the writer interrupts it."""
    for path in paths:
        with trouble_with(path, "read"):
            path.stat()
    with suppress(KeyboardInterrupt):
        for _ in changes([path.absolute() for path in paths], stop=Event()):
            _check_once(check, redraw)


def _check_once(check: Callable[[], object], redraw: bool) -> None:
    notes = Terminal(sys.stderr)
    if redraw and sys.stdout.isatty():
        Terminal().write(_CLEAR_SCREEN)
    try:
        check()
    except BookcError as error:
        notes.write(notes.styled("error", "bold", "red"), notes.styled(f": {error}"))
    notes.say(f"Checked at {time.strftime('%H:%M:%S')}. Waiting for a change; Ctrl-C stops.", "dim")
    gc.collect()  # `check` runs with the collector off.

"""`bookc check --watch`."""

import gc
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from watchfiles import Change, watch

from bookc.cli.terminal import Terminal
from bookc.files import trouble_with
from bookc.runtime.errors import BookcError

_CLEAR_SCREEN = "\x1b[H\x1b[2J\x1b[3J"
_FIRST_WAKE_MS = 200


def keep_checking(paths: Sequence[Path], check: Callable[[], object], redraw: bool) -> None:
    """Calls `check` now, and whenever a source under `paths` changes, until the writer interrupts it."""
    for path in paths:
        with trouble_with(path, "read"):
            path.stat()
    targets = [path.resolve() for path in paths]
    # Many editors save by replacing the file, which would end a watch on the file itself.
    folders = {target if target.is_dir() else target.parent for target in targets}
    batches = watch(
        *folders,
        watch_filter=lambda change, name: _concerns(targets, change, Path(name)),
        recursive=any(target.is_dir() for target in targets),
        rust_timeout=_FIRST_WAKE_MS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    with suppress(KeyboardInterrupt):
        # The first check waits for the watch to begin, so that no save falls between the two.
        for number, changes in enumerate(batches):
            if changes or number == 0:
                _check_once(check, redraw)


def _concerns(targets: Iterable[Path], change: Change, path: Path) -> bool:
    for target in targets:
        if path == target:
            return True
        if target in path.parents and not any(part.startswith((".", "~$")) for part in path.relative_to(target).parts):
            # A folder that comes or goes takes its files with it, and they aren't always reported.
            was_folder = change == Change.deleted and not path.suffix
            return path.suffix.lower() == ".book" or was_folder or (change == Change.added and path.is_dir())
    return False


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

"""Says when a book's files may have changed, even if its folder goes and comes back."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from pathlib import Path

from watchfiles import Change, awatch

_SUFFIXES = ("", ".book", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".html")
"""A folder's, a source's, a picture's and the graph template's."""
_QUIET_MS, _LONGEST_BURST_MS, _LOOK_UP_MS = 30, 400, 250


async def changes(targets: Sequence[Path], stop: asyncio.Event) -> AsyncIterator[None]:
    """Also yields as each watch begins, so that no save falls between a reading and a watch."""
    while not stop.is_set():
        folders = _folders(targets)
        try:
            async for _ in _while_they_stay(targets, folders, stop):
                yield
        except (OSError, RuntimeError):
            # With no watch to be had, as when the system's limit is reached, the files are simply read again.
            yield
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), 4 * _LOOK_UP_MS / 1000)


async def _while_they_stay(
    targets: Sequence[Path], folders: dict[Path, int], stop: asyncio.Event
) -> AsyncIterator[None]:
    if not folders:
        raise FileNotFoundError
    batches = awatch(
        *folders,
        watch_filter=None,
        recursive=any(target.is_dir() for target in targets),
        step=_QUIET_MS,
        debounce=_LONGEST_BURST_MS,
        rust_timeout=_LOOK_UP_MS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
        stop_event=stop,
    )
    begun = False
    async for batch in batches:
        # A folder that is made anew can get the number that the old one had.
        if _folders(targets) != folders or any((Change.deleted, str(folder)) in batch for folder in folders):
            await batches.aclose()
            return
        if not begun or any(_concerns(Path(name), folders) for _, name in batch):
            yield
        begun = True


def _folders(targets: Sequence[Path]) -> dict[Path, int]:
    """Those that exist, with their inodes. Many editors save by replacing a file, which would end a watch on it."""
    found = {}
    for target in targets:
        with suppress(OSError):
            folder = (target if target.is_dir() else target.resolve().parent).resolve()
            found[folder] = folder.stat().st_ino
    return found


def _concerns(path: Path, folders: dict[Path, int]) -> bool:
    inside = (path.relative_to(folder).parts for folder in folders if path.is_relative_to(folder))
    in_sight = any(not any(part.startswith((".", "~$")) for part in parts) for parts in inside)
    return in_sight and (path.suffix.lower() in _SUFFIXES or not path.is_file())

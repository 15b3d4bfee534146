"""Bounds the time and memory that a book's own templates can take, and outlives an export that runs out of memory.

Neither Jinja2 nor Typst can be stopped from within, and Typst aborts when it can't allocate. So such an export runs
in a process of its own.
"""

import math
import os
import pickle
import re
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryDirectory
from typing import TypeVar, cast

from bookc.export.folder import OVERRIDES, folder_of
from bookc.export.job import ExportError
from bookc.project import Project
from bookc.runtime.errors import BookcError

SECONDS, BYTES = 30, 2 << 30
"""Allowed for each `_SHARE` characters of the book's source, or part of that."""
_SHARE = 250_000
_PICKLING_DEPTH = 10_000
_NO_MEMORY = 2
_KILLED = -9
"""As Linux ends a process when the machine, or a container, has no memory left."""
_FAILED_ALLOCATION = re.compile(rb"memory allocation of|allocate (?:stack|memory)|out of memory", re.IGNORECASE)
_HAS_LIMITS = sys.platform != "win32"

_Result = TypeVar("_Result")


def within_limits(project: Project, target: str, work: Callable[[], _Result], slower: int = 1) -> _Result:
    """`work` and its result must pickle. Only a book's own templates are limited; `slower` multiplies the time."""
    own = folder_of(project) / OVERRIDES / target
    is_limited = os.path.lexists(own)
    if not is_limited and target != "pdf":
        return work()
    shares = 1 + sum(map(len, project.texts.values())) // _SHARE
    seconds, memory = SECONDS * shares * slower, BYTES * shares
    # A process that is killed can't clear up, so its temporary files go in a folder of ours.
    with TemporaryDirectory(prefix="bookc-") as scratch:
        try:
            child = subprocess.run(
                [sys.executable, "-P", "-m", __name__, *([str(seconds), str(memory)] if is_limited else [])],
                input=_pickled(work),
                capture_output=True,
                env=os.environ | {"TMPDIR": scratch, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                timeout=seconds if is_limited and not _HAS_LIMITS else None,
                check=False,
            )
        except subprocess.TimeoutExpired:
            child = None
    if child and child.returncode == 1:
        raise RuntimeError(f"the export's own process failed:\n{child.stderr.decode(errors='replace')}")
    if child and child.returncode and not is_limited:
        raise ExportError(f"{project.name}: {_why_it_stopped(child)}")
    if not child or child.returncode:
        raise ExportError(
            f"{own}: the export was stopped, as it may take {seconds} s and {memory >> 20:,} MiB at most; "
            "look in these templates for a loop, or a value, that grows without end"
        )
    result = pickle.loads(child.stdout)
    if isinstance(result, BookcError):
        raise result
    return cast(_Result, result)


def _why_it_stopped(child: subprocess.CompletedProcess[bytes]) -> str:
    if child.returncode in (_NO_MEMORY, _KILLED) or _FAILED_ALLOCATION.search(child.stderr):
        return "the export ran out of memory; a PDF takes about 0.4 MB for each entry"
    said = child.stderr.decode(errors="replace").strip()
    return f"the export stopped with status {child.returncode}" + (f": {said}" if said else "")


def _pickled(work: object) -> bytes:
    """Pickling takes several calls for each level of a compiled book."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, _PICKLING_DEPTH))
    try:
        return pickle.dumps(work)
    finally:
        sys.setrecursionlimit(usual)


def _limit_this_process(seconds: int, memory: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    def out_of_time(*_: object) -> None:
        raise ExportError(f"the export took more than {seconds} s; look for a loop that runs too long")

    # The signal stops Python at a template's line. Native code doesn't hear it, and is killed a second later.
    signal.signal(signal.SIGXCPU, out_of_time)
    end = math.ceil(sum(os.times()[:2])) + seconds
    for kind, soft, hard in (
        (resource.RLIMIT_CPU, end, end + 1),
        (resource.RLIMIT_DATA, memory, memory),
        (resource.RLIMIT_CORE, 0, 0),
    ):
        with suppress(ValueError, OSError):  # The system has a lower limit already, or none of this kind.
            resource.setrlimit(kind, (soft, hard))


def _do_the_work(limits: list[int]) -> None:
    try:
        work = pickle.load(sys.stdin.buffer)
        if limits:
            _limit_this_process(*limits)
        result = work()
    except BookcError as error:
        result = error
    except MemoryError:
        sys.exit(_NO_MEMORY)
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    _do_the_work([int(limit) for limit in sys.argv[1:]])

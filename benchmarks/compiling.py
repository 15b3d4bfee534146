"""`bookc build` and `bookc check` on the long story: beside inkjs, and beside themselves on a tenth of it."""

import json
from collections.abc import Callable, Mapping
from functools import partial
from itertools import product
from pathlib import Path

from benchmarks import inkjs, proof, story
from benchmarks.table import Table, Target, figure
from benchmarks.timing import BOOKC, Job, Run, Settings, interleaved, last_line

_FASTER_AND_SMALLER = Target(time_ratio=0.6, memory_ratio=0.5)
BUILD_TARGETS = {10: Target(), 1_000: _FASTER_AND_SMALLER, 10_000: _FASTER_AND_SMALLER}
"""By number of entries."""
CHECK_TARGETS = {10: Target(time_ratio=1.5), 1_000: Target(time_ratio=1), 10_000: Target(time_ratio=1)}
SCALED = ("build", "check")
_SMALL, _LARGE = 10_000, 100_000
_GROWTH_TARGET = Target(time_ratio=12, memory_ratio=12)

_JobMaker = Callable[[story.Story, Path], Job]


def building(settings: Settings) -> Table:
    return _beside_inkjs("bookc build", _build, BUILD_TARGETS, settings)


def checking(settings: Settings) -> Table:
    return _beside_inkjs("bookc check, with a complete proof", _check, CHECK_TARGETS, settings)


def _beside_inkjs(title: str, job: _JobMaker, targets: Mapping[int, Target], settings: Settings) -> Table:
    table = Table(title)
    for size, seed in product(map(int, settings.cases), settings.seeds):
        tale = story.generate(seed, size)
        jobs = [job(tale, settings.folder), inkjs.job(tale, settings.folder)]
        ours, theirs = interleaved(jobs, settings.repeats, settings.timeout)
        table.add(settings.named(f"{size:,} entries", seed), ours, theirs, targets[size])
    return table


def scaling(settings: Settings) -> Table:
    columns = ("Command", f"{_SMALL:,} s", f"{_LARGE:,} s", "Time ratio", f"{_SMALL:,} MB", f"{_LARGE:,} MB")
    table = Table(f"{_LARGE:,} entries against {_SMALL:,}", (*columns, "Memory ratio"))
    for seed in settings.seeds:
        tales = [story.generate(seed, size) for size in (_SMALL, _LARGE)]
        for command in settings.cases:
            jobs = [{"build": _build, "check": _check}[command](tale, settings.folder) for tale in tales]
            small, large = interleaved(jobs, settings.repeats, settings.timeout)
            limits = _GROWTH_TARGET.limits(large, small)
            table.add_row(
                settings.named(f"`bookc {command}`", seed),
                *(figure(small.seconds), figure(large.seconds), figure(large.seconds / small.seconds, 1)),
                *(figure(small.megabytes, 0), figure(large.megabytes, 0), figure(large.megabytes / small.megabytes, 1)),
                target=", ".join(limits),
                failure=small.problem or large.problem or ", ".join(limit for limit in limits if not limits[limit]),
            )
    return table


def _written(tale: story.Story, folder: Path) -> Path:
    source = folder / f"story-{len(tale.entries)}.book"
    source.write_text(story.as_book(tale), encoding="utf-8")
    return source


def _build(tale: story.Story, folder: Path) -> Job:
    entries, source = len(tale.entries), _written(tale, folder)
    output = source.with_suffix(".json")

    def judge(run: Run) -> str:
        if run.status or not output.exists():
            return f"the build failed: {last_line(run.stderr or run.stdout)}"
        built = sum(len(page["entries"]) for page in json.loads(output.read_bytes())["pages"])
        output.unlink()
        return "" if built == entries else f"only {built:,} entries were built"

    return Job(f"bookc build {entries:,}", (*BOOKC, "build", source, "-o", output), judge)


def _check(tale: story.Story, folder: Path) -> Job:
    command = (*BOOKC, "check", _written(tale, folder), "--format", "json")
    return Job(f"bookc check {len(tale.entries):,}", command, partial(proof.judge, []))

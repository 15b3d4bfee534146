"""`bookc build` beside inkjs, on the same story."""

import json
from collections.abc import Sequence
from pathlib import Path

from benchmarks import inkjs, story
from benchmarks.table import Table, Target
from benchmarks.timing import BOOKC, Job, Run, interleaved, last_line

FASTER_AND_SMALLER = Target(time_ratio=0.8, memory_ratio=0.5)
TARGETS = {10: Target(), 1_000: FASTER_AND_SMALLER, 10_000: FASTER_AND_SMALLER}
"""By number of entries."""


def measure(sizes: Sequence[int], seeds: Sequence[int], repeats: int, timeout: float, folder: Path) -> Table:
    table = Table("bookc build")
    for size in sizes:
        for seed in seeds:
            tale = story.generate(seed, size)
            ours, theirs = interleaved([_job(tale, folder), inkjs.job(tale, folder)], repeats, timeout)
            table.add(f"{size:,} entries, seed {seed}", ours, theirs, TARGETS[size])
    return table


def _job(tale: story.Story, folder: Path) -> Job:
    entries = len(tale.entries)
    source, output = folder / f"story-{entries}.book", folder / f"story-{entries}.json"
    source.write_text(story.as_book(tale), encoding="utf-8")

    def judge(run: Run) -> str:
        if run.status or not output.exists():
            return f"the build failed: {last_line(run.stderr or run.stdout)}"
        built = sum(len(page["entries"]) for page in json.loads(output.read_bytes())["pages"])
        output.unlink()
        return "" if built == entries else f"only {built:,} entries were built"

    return Job(f"bookc build {entries:,}", (*BOOKC, "build", source, "-o", output), judge)
